/* The files in which one islet keeps its unsaved edits of one document. It holds a lock on the
 * script for as long as it lives, so files that can be locked are those of an islet that is gone.
 * docs/files.md gives the format, which later releases must go on reading. */
#ifndef TUI_SESSION_KEPT_FILES_H
#define TUI_SESSION_KEPT_FILES_H

#include "dialects/formats/document.h"

/* A script that ends in this line has nothing to restore. */
#define ALL_IS_SAVED "# all is saved\n"

/* All zeroes is none. */
typedef struct KeptFiles {
    const char *stem; /* of their paths */
    int script;       /* open and locked */
    Arena arena;
} KeptFiles;

/* Makes an empty script, under a name that no other islet has. */
bool kept_create(KeptFiles *kept, const char *document_path, Buf *error);
/* Takes the latest files that another islet has left for the document, if there are any. */
bool kept_find_abandoned(KeptFiles *kept, const char *document_path);
/* Deletes the abandoned files, of any document, that have nothing to restore. */
void kept_clear_needless(void);

const char *kept_script(KeptFiles *kept);
/* The document as it was opened, once that is nowhere else. */
const char *kept_original(KeptFiles *kept);
/* An edited stage, as MLIR. */
const char *kept_copy(KeptFiles *kept, size_t stage_index);

/* The line that tells one state of the document's file from another. */
void kept_write_heading(Buf *out, const Document *document);

/* These let go of the files. */
void kept_delete(KeptFiles *kept);
void kept_delete_but_copies(KeptFiles *kept);
void kept_close(KeptFiles *kept);

#endif
