/* Reading a whole file, and replacing one so that a failure leaves the old one whole. */
#ifndef IR_SUPPORT_FILE_H
#define IR_SUPPORT_FILE_H

#include "ir/support/str.h"

/* Protobuf's own limit, and offsets into a source fit 32 bits with room to spare. */
#define MAX_FILE_SIZE ((size_t)2 << 30)

/* Reads `path` ("-" is standard input) into an empty buffer, and unpacks it if it is gzip.
 * The contents are a private, terminated copy. */
bool file_read(const char *path, Buf *contents, Buf *error);

typedef void FileWriter(Buf *out, const void *subject);

/* Creates or replaces `path` with what `write` produces, packed if the name ends in ".gz".
 * Symbolic links, hard links, permissions, ACLs and ownership are kept. A signal meanwhile makes it
 * fail, and takes effect once the temporary file is gone. */
bool file_write(const char *path, FileWriter *write, const void *subject, Buf *error);
bool file_write_bytes(const char *path, Str bytes, Buf *error);

typedef struct FileContents {
    FileWriter *write;
    const void *subject;
    const char *original; /* the file that they come from, or NULL; if private, so is a new copy */
    bool packed;
    bool must_finish; /* even if a signal is waiting */
} FileContents;

bool file_write_contents(const char *path, FileContents contents, Buf *error);
/* Writes to a descriptor, syncs it and closes it. On failure errno has the first cause. */
bool file_fill(int fd, const FileContents *contents);
/* errno, in words. */
const char *file_failure(void);
/* All of one open file into another. On failure errno has the cause. */
bool file_copy_bytes(int from, int to);
/* Makes the folder's entries outlast a crash, where it can be read and its file system allows. */
void folder_sync(const char *path);

typedef Vec(const char *) PathList;

/* Adds the regular files in a folder and below it, by name, as paths from that folder. Links to
 * folders are followed, but not in a circle. */
bool folder_list(const char *folder, PathList *files, Arena *arena, Buf *error);

bool file_exists(const char *path);
bool file_is_folder(const char *path);
bool file_same(const char *a, const char *b);
/* Creates a folder and those above it. */
bool file_make_folder(const char *path, unsigned mode, Buf *error);
/* What follows the last slash. */
const char *file_base_name(const char *path);
/* What precedes it, or ".". */
const char *file_folder(Arena *arena, const char *path);

/* Tells one state of a file from a later one. All zeroes stands for no file. */
typedef struct FileStamp {
    int64_t size, seconds, nanoseconds, inode;
} FileStamp;

FileStamp file_stamp(const char *path);

#endif
