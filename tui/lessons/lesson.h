/* A lesson: an MLIR file or a program whose comments hold its parts. docs/lessons.md gives the
 * format. */
#ifndef TUI_LESSONS_LESSON_H
#define TUI_LESSONS_LESSON_H

#include "ir/support/memory.h"
#include "ir/support/str.h"

/* One part. A keyword that it has several times gives a line for each. */
typedef struct LessonStep {
    Buf text, hints;
    Buf focus;    /* the nodes that the text speaks of, with white space between them */
    Buf solution; /* commands */
    Buf goals, kept, until;
    Buf question, answers, reason;

    size_t hints_given;
    bool is_answered, is_passed;
} LessonStep;

/* All zeroes is no lesson. */
typedef struct Lesson {
    Buf name, text; /* as it was asked for, and its whole file */
    Buf graph;      /* the file, with empty lines in place of the lesson's comments */
    bool is_program;
    Buf title, setup, kept;
    Vec(LessonStep) steps;
    Buf mistakes; /* of its author, one a line; they do not keep it from opening */

    bool has_begun;
    size_t current;
} Lesson;

typedef struct BuiltInLesson {
    const char *name, *text;
} BuiltInLesson;

/* In the order to take them. Ends with one that has no name. */
extern const BuiltInLesson built_in_lessons[];

/* By name or number; NULL if there is none. */
const BuiltInLesson *lesson_built_in(Str name);
/* Call lesson_free even if it fails. */
bool lesson_parse(Lesson *lesson, Str text, Buf *error);
void lesson_free(Lesson *lesson);

static inline bool lesson_step_awaits_answer(const LessonStep *step) {
    return step->question.len && !step->is_answered;
}

/* Whether it asks for a change to the graph. */
static inline bool lesson_step_is_exercise(const LessonStep *step) {
    return step->goals.len > 0;
}

/* The one that was last asked for, with its number; nothing before the first. */
void lesson_write_hint(Buf *out, const LessonStep *step);
/* Takes the first word off a list of nodes. */
Str lesson_take_word(Str *words);

/* A point of a run, as `until` gives it. */
typedef struct Milestone {
    enum { UNTIL_FIRED, UNTIL_DEAD, UNTIL_ITERATION, UNTIL_DONE } kind;
    Str node;
    uint32_t count;
} Milestone;

bool milestone_parse(Str text, Milestone *milestone);

/* spelling.c. Whether `word: text` is a slip for `keyword: text`, and no ordinary comment. */
bool lesson_misspells(Str word, Str keyword, Str text);

#endif
