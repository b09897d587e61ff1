/* The real program in a shell, for pipes, redirections and limits. */
#ifndef TESTS_SUPPORT_SHELL_H
#define TESTS_SUPPORT_SHELL_H

#include "tests/support/check.h"

/* ASan reserves terabytes of address space. gcc and clang tell of it in different ways. */
#ifndef __has_feature
#define __has_feature(name) 0 /* NOLINT(bugprone-reserved-identifier) */
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#define CAN_CAP_MEMORY false
#else
#define CAN_CAP_MEMORY true
#endif

/* A PATH in which `islet` is the program under test, as NAME=VALUE. */
const char *path_with_islet(void);
/* Runs a script under that PATH. */
Outcome run_shell(const char *script);

/* For input that is large or deep. */
const char *repeated(const char *text, size_t times);

#endif
