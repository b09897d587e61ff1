/* Applies a pass one rewrite at a time. */
#ifndef REWRITE_DRIVER_H
#define REWRITE_DRIVER_H

#include "ir/diagnostic.h"

#include <signal.h>

typedef Vec(const struct Pattern *) PatternList;

/* What the patterns of one run share. */
typedef struct Rewriter {
    Module *module;
    const struct Pass *pass;
    Op *only;                          /* the op that the pass is confined to, or NULL */
    void *state;                       /* the pass's own */
    const volatile sig_atomic_t *stop; /* set by Ctrl-C; or NULL */
    Pace *pace;                        /* of the search for matches; or NULL */
    OpList *worklist;                  /* while pass_run is at work; else NULL */
    bool runs_to_end;                  /* not stepping, so one rewrite may do the work of several */
    bool only_explains; /* no pattern will be tried, so `begin` may skip what they need */
    /* If set, the pass gives TensorFlow's result even where that behaves differently, and warns of
     * those places here. */
    Diagnostics *hazards;
    const struct Target *target; /* that `adapt` works towards */
    struct RecipeBook *recipes;  /* that it takes recipes from; or NULL */
    PatternList *inexact;        /* gets each such pattern that is applied, once; or NULL */
} Rewriter;

typedef struct Pattern {
    const char *name;
    const char *why_safe;
    bool (*matches)(Rewriter *rewriter, const Op *op);
    /* Edits through the journal. */
    void (*apply)(Rewriter *rewriter, Op *op);
    bool is_inexact; /* it approximates, or changes behaviour; `why_safe` says how */
} Pattern;

/* How a pass goes over the ops. A pattern can ask for one more visit with rewriter_revisit. */
enum Visits {
    VISITS_UNTIL_SETTLED, /* in the order of the text, and again around each change */
    VISITS_ONCE,
    VISITS_ONCE_BACKWARDS,
};

typedef struct Pass {
    const char *name;        /* TensorFlow's, where it has one */
    const char *command;     /* the short name */
    const Pattern *patterns; /* ends with one that has no name */
    enum Visits visits;
    bool confines_itself; /* applies `only` itself, to the loop or cond around that op */
    bool needs_target;
    /* Optional. Rules most ops out at once, where asking each pattern would be slow. */
    bool (*may_match)(const Op *op);
    /* Optional. Makes and frees `state`. */
    void (*begin)(Rewriter *rewriter);
    void (*end)(Rewriter *rewriter);
    /* Optional. Reports what the pass leaves undone, and why. */
    void (*explain)(Rewriter *rewriter, Diagnostics *d);
    /* Optional. If no op is one that the pass should have removed, there is nothing to explain. */
    bool (*is_left_over)(const Op *op);
    /* In place of patterns: passes that it runs in turn, until none applies. Ends with NULL. */
    const struct Pass *const *parts;
    /* In place of a table of patterns: these serve for any that `find` gives. */
    const Pattern *(*find)(Rewriter *rewriter, const Op *op);
    void (*apply)(Rewriter *rewriter, Op *op);
} Pass;

typedef struct Match {
    const Pattern *pattern;
    Op *op;
    const Pass *owner; /* the pass, or the part of it, that has the pattern */
} Match;

typedef Vec(Match) MatchList;

/* Whether the pass is to work on this op: it is not confined to another. */
bool rewriter_covers(const Rewriter *rewriter, const Op *op);
/* Warns that TensorFlow's result behaves differently. The message continues a sentence about `op`.
 */
void rewriter_warn(const Rewriter *rewriter, Op *op, const char *message);
/* For a pattern that has applied another. */
void rewriter_note_applied(const Rewriter *rewriter, const Pattern *pattern);
/* For a pattern that has enabled another on an op that it did not touch. `op` may be NULL. */
void rewriter_revisit(Rewriter *rewriter, Op *op);
/* Replaces the list with the rewrites that apply now, in the order of the text. */
void pass_find_matches(Rewriter rewriter, MatchList *matches);
void pass_apply_match(Rewriter rewriter, Match match);
/* Applies up to `limit` rewrites and returns how many. `last` receives the last one. */
size_t pass_run(Rewriter rewriter, size_t limit, Match *last);

void pass_explain(Rewriter rewriter, Diagnostics *d);

#endif
