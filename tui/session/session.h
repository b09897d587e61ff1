/* What commands work on, with or without a screen. */
#ifndef TUI_SESSION_SESSION_H
#define TUI_SESSION_SESSION_H

#include "dialects/analysis/shapes/inference.h"
#include "dialects/checks/checks.h"
#include "dialects/checks/targets/op_list.h"
#include "dialects/formats/document.h"
#include "dialects/formats/error_log.h"
#include "ir/support/signals.h"
#include "rewrite/recipes/book.h"
#include "tui/lessons/lesson.h"
#include "tui/session/exploring.h"
#include "tui/session/history.h"
#include "tui/session/listing.h"
#include "tui/session/running.h"

typedef struct Screen Screen;

/* A target with its check. It lasts as long as the session, since problems point into it. */
typedef struct ChosenTarget {
    Check check;
    TargetList *list; /* if it came from a file */
    struct ChosenTarget *earlier;
} ChosenTarget;

typedef enum Drawn { DRAWN_DEFAULT, DRAWN_NODE, DRAWN_CONSTRUCT } Drawn;

typedef struct Session {
    Document document;
    Document retired; /* the one before, kept because the command that replaced it still uses it */
    Lesson lesson;
    Running running;
    Exploring exploring;
    StageHistory history;
    NodeRef cursor;
    Drawn drawn;      /* what was last asked for without a screen, at the cursor */
    const Pass *pass; /* that `step` takes its rewrites from */
    RecipeBook recipes;
    Flow flow;
    Inference inference;

    const Check *check;   /* that `problems` is about; or DEFAULT_CHECKS */
    ChosenTarget *chosen; /* the latest, or NULL */
    ErrorLog log;
    Buf last_conversion, converter_log; /* the words of `convert`, and all that it wrote */
    Diagnostics problems;
    uint64_t problems_version; /* of the journal; 0 if they are out of date */

    /* The pass whose obstacles are listed with the problems, until the next change. */
    const Pass *explaining;
    Op *explained_op;
    uint64_t explained_version;

    Vec(bool) marked;   /* by op */
    Buf draft;          /* text that did not parse */
    const Op *draft_op; /* that it was meant for, or NULL */

    /* How a script would repeat the current command, if not by its words. */
    Buf replay, replay_prefix;
    bool keeps_partial_result; /* if it is interrupted */
    uint32_t first_id;         /* of the ops that repeating it makes */
    struct EditLog *edit_log;  /* NULL without a screen, and in a lesson */

    /* Above 0 while the commands come from a lesson or a recovery file, and not from the user. */
    unsigned untrusted_depth;

    /* What the current command has to say. */
    Listing results;
    Buf remark, error;
    PatternList inexact;    /* that it has applied */
    bool changes_behaviour; /* overrides the command's CMD_KEEPS_BEHAVIOUR */
    bool remark_matters;    /* print it even under -c and -x, which are otherwise silent */

    Screen *screen; /* NULL under -c and -x */
    bool json;
    bool is_quiet;     /* a lesson is being replayed, so problems are not written out */
    bool found_errors; /* some `verify` has found errors */
    bool knows_file_is_stale;
    bool quitting;
} Session;

/* Set by Ctrl-C. Anything slow polls it. */
extern volatile sig_atomic_t interrupted;
Pace until_interrupted(void);
/* Code below tui/ knows of Ctrl-C only as a signal that waits. These hold the signals, so that it
 * does, even if Ctrl-C has come already; signals_release ends that. The second holds nothing
 * without a screen, where a signal may as well end islet at once. */
sigset_t hold_interruption(void);
sigset_t session_make_stoppable(const Session *s);
/* document_open, which Ctrl-C stops. */
bool session_open_document(const Session *s, Document *document, const char *path, Buf *error);

static inline Module *session_module(const Session *s) {
    return document_stage(&s->document)->module;
}

/* The Python that the module was compiled from, or nothing. */
static inline Str session_program(const Session *s) {
    return document_stage(&s->document)->program;
}

/* Whether a lesson or a program is open, whose reader may be new to dataflow. */
static inline bool session_is_for_learning(const Session *s) {
    return s->lesson.steps.count || session_program(s).len;
}

/* The file's name for messages. */
const char *session_file(const Session *s);
/* For when another stage becomes the current one. */
void session_forget_module(Session *s);
/* Takes over the document. */
void session_replace_document(Session *s, Document document);
bool session_problems_are_current(const Session *s);
/* Brings the problems up to date, or returns false if the pace stops that. */
bool session_check(Session *s, Pace *pace);
/* The same for the loops and conds. */
bool session_analyse(Session *s, Pace *pace);
/* The same for the shapes. */
bool session_infer(Session *s, Pace *pace);
/* For what only shows shapes. It is out of date, and so gives the stated types, if Ctrl-C is
 * pressed or the screen has yet to get through a large module. */
const Inference *session_shapes(Session *s);
/* These bring an analysis up to date and return it. */
const Diagnostics *session_problems(Session *s);
const Flow *session_flow(Session *s);
/* By its name, or the path of a list of ops. From now on the problems are about it too. */
bool session_choose_target(Session *s, Str word);
/* The one that was last chosen, or NULL. */
const Target *session_target(const Session *s);
void session_free_targets(Session *s);
Rewriter session_rewriter(Session *s, const Pass *pass);
bool session_find_node(Session *s, Str text, NodeRef *node);
/* The same, but a name means the node in the function of `near` if that has one. */
bool session_find_node_near(Session *s, NodeRef near, Str text, NodeRef *node);

/* A sentence on how the command went. */
void session_remark(Session *s, const char *format, ...) PRINTF_LIKE(2);
/* For a command that Ctrl-C has stopped: drops what it had to say, and fails. */
bool session_fail_interrupted(Session *s);
/* Asks on the screen. Without one, the answer is yes. */
bool session_confirm(Session *s, const char *format, ...) PRINTF_LIKE(2);

void session_free(Session *s);

#endif
