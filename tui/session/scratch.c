#include "tui/session/scratch.h"

#include "ir/support/folder.h"
#include "tui/session/session.h"

#include <errno.h>

bool scratch_create(Scratch *scratch, Buf *error) {
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    /* The path has to hold wherever the converter goes. */
    char *whole = realpath(parent, NULL);
    Buf pattern = {0};
    buf_printf(&pattern, "%s/islet-XXXXXX", whole ? whole : parent);
    free(whole);
    buf_cstr(&pattern);
    scratch->usual_signals = hold_interruption();
    scratch->folder = mkdtemp(pattern.data);
    if (scratch->folder)
        return watcher_start(&scratch->watcher, scratch->folder, error);
    fail(error, "cannot make a folder for the copy in %s: %s", parent, strerror(errno));
    buf_free(&pattern);
    signals_release(&scratch->usual_signals);
    return false;
}

void scratch_remove(Scratch *scratch) {
    if (!scratch->folder)
        return;
    folder_remove(scratch->folder);
    watcher_dismiss(&scratch->watcher);
    free(scratch->folder);
    scratch->folder = NULL;
    signals_release(&scratch->usual_signals);
}
