#include "tui/session/state.h"

#include "ir/support/file.h"

bool state_folder(Buf *path) {
    const char *base = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (base && *base)
        buf_printf(path, "%s/islet", base);
    else if (home && *home)
        buf_printf(path, "%s/.local/state/islet", home);
    return path->len > 0;
}

bool state_path(Buf *path, const char *name) {
    Buf ignored = {0};
    bool exists = state_folder(path) && file_make_folder(buf_cstr(path), 0700, &ignored);
    buf_free(&ignored);
    buf_printf(path, "/%s", name);
    return exists;
}
