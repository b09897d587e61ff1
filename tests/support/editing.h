/* Commands run in the test's own process, so that a test can go on after one has failed. */
#ifndef TESTS_SUPPORT_EDITING_H
#define TESTS_SUPPORT_EDITING_H

#include "tests/support/random.h"
#include "tui/session/session.h"

/* The session ends with the test. */
Session *opened(const char *path);
/* Opens abbreviated text as a file of this name. */
Session *opened_text(const char *name, const char *text);

/* The example with one piece of its text replaced. */
Session *example_with(const char *old, const char *replacement);
/* Saves under this name, and opens what was saved. */
Session *saved_as(Session *s, const char *name);

/* Returns the error of the first command that fails, or "". */
const char *attempt(Session *s, const char *commands);
/* Runs commands that must work, and returns all that the last one says. */
const char *perform(Session *s, const char *commands);
/* Runs a command that must fail and change nothing, and returns its error. */
const char *refusal(Session *s, const char *command);

/* The line as Tab leaves it. */
const char *completed(Session *s, const char *line);

/* The module as `print` gives it. */
const char *text_now(Session *s);
const char *problems_now(Session *s);
/* A line for each node of every graph, as in "y = Mul(x, s:1, ^init)". */
const char *nodes_now(Session *s);

/* An edit or a pass, with no regard for whether it makes sense. */
const char *random_edit(Random *random, Module *module);

#endif
