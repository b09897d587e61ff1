#include "tests/support/shell.h"

#include "ir/support/file.h"

const char *path_with_islet(void) {
    const char *program = islet_path();
    return text_of("PATH=%.*s:%s", (int)(file_base_name(program) - program), program,
                   getenv("PATH"));
}

Outcome run_shell(const char *script) {
    return run_program("/dev/null", (const char *[]){"env", "--default-signal", path_with_islet(),
                                                     "/bin/sh", "-c", script, NULL});
}

const char *repeated(const char *text, size_t times) {
    Buf all = {0};
    for (size_t i = 0; i < times; i++)
        buf_puts(&all, text);
    return kept(&all);
}
