/* Judges a student's graph, run and answers. Where one falls short, these return false with a
 * sentence in the session's `error`. */
#ifndef TUI_LESSONS_EXERCISE_H
#define TUI_LESSONS_EXERCISE_H

#include "tui/session/session.h"

/* A run that goes on for longer is taken to be endless. */
enum { MOST_FIRINGS_OF_AN_ANSWER = 100000 };

/* model.c: the lesson as its author would do it. */

/* Call document_close even if it fails. */
bool lesson_open_graph(const Lesson *lesson, Document *document, Buf *error);
/* Runs the setup and the solutions of the first parts, whatever fails, and drops what they say. */
void lesson_replay(Session *s, const Lesson *lesson, size_t part_count);
/* A session of its own in which that has been done. Call session_free even if it fails. */
bool lesson_open_model(Session *model, const Lesson *lesson, size_t part_count, Buf *error);

/* goals.c */

/* Whether the session's graph does a part. It is compared with the model after `part_count`. */
bool exercise_check(Session *s, const Lesson *lesson, const LessonStep *step, size_t part_count);

/* kept.c */

/* Whether these nodes are as the lesson opened with them, in all that the model leaves alone. */
bool exercise_keeps_nodes(Session *s, Session *opened, Session *model, Str words);

/* milestones.c */

/* Whether the session's run has reached all of a part's `until` lines. */
bool milestones_check(Session *s, Str lines);
/* Fires until it has, or can go no further. Returns how many ops fired. */
uint64_t milestones_advance(Session *s, Run *run, Str lines);

/* questions.c */

/* Adds the accepted answers, one a line. */
bool question_answers(Session *s, const LessonStep *step, Buf *answers);
bool question_accepts(Str answers, Str given);

/* progress.c: how many parts of each lesson the student has passed, kept in the state folder. */

size_t lesson_progress_recall(Str lesson_name);
void lesson_progress_remember(Str lesson_name, size_t parts_passed);

#endif
