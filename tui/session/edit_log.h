/* Writes each edit to disk as it is made, as a script that leads from the file as it was opened to
 * the modules as they are. An edit costs one short write, whatever the size of the module. */
#ifndef TUI_SESSION_EDIT_LOG_H
#define TUI_SESSION_EDIT_LOG_H

#include "tui/session/kept_files.h"

/* What a command's meaning depends on, besides its words and the module; and its outcome. */
typedef struct EditContext {
    uint32_t first_id, end_id; /* of the ops that it made, which later commands may name */
    uint32_t digest;           /* of its changes */
    Str function;              /* that the cursor was in, where names are sought first */
} EditContext;

typedef struct EditLog {
    const char *document_path; /* the document's own pointer, which tells it from its successor */
    KeptFiles files;           /* none until they are needed */
    Buf script, heading;
    size_t written; /* of the script */
    size_t stage;   /* that its last command is about */
    int opened;     /* the file as it was read, even once another has its name; or -1 */
    FileStamp stamp;
    bool has_edits, has_original, has_failed;
} EditLog;

EditLog *edit_log_start(const Document *document);
/* Deletes the files, unless they are to be kept. NULL is no log. */
void edit_log_end(EditLog *log, bool keeps_files);

/* A command on the current stage. Undo and redo have no context. */
void edit_log_add(EditLog *log, const Document *document, Str command, const EditContext *context);
/* Reads the comment that gives the next command's context, if the line is one. */
bool edit_context_read(EditContext *context, Str line, Arena *arena);
/* Brings the files up to date. What cannot be written now is tried again the next time. */
bool edit_log_write(EditLog *log, const Document *document, Buf *error);

/* These give the log the document as it was opened: from memory, or from a file that is about to be
 * overwritten in place. */
bool edit_log_keep_contents(EditLog *log, Str contents, Buf *error);
void edit_log_prepare_for_save(EditLog *log, const char *path);

#endif
