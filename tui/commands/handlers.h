/* The functions that the command table names, by the file that defines them. */
#ifndef TUI_COMMANDS_HANDLERS_H
#define TUI_COMMANDS_HANDLERS_H

#include "dialects/analysis/shapes/costs.h"
#include "dialects/analysis/trace.h"
#include "tui/commands/command.h"
#include "tui/drawing/diagram.h"

/* files.c */
Handler cmd_print, cmd_save, cmd_extract, cmd_script, cmd_open, cmd_quit, cmd_save_and_quit;
/* change.c */
Handler cmd_change;
/* recovery.c */
Handler cmd_recover;
/* inspect.c */
Handler cmd_verify, cmd_errors, cmd_why, cmd_goto, cmd_show, cmd_tree;
/* rewrites.c */
Handler cmd_rewrites, cmd_preview, cmd_apply, cmd_step, cmd_pass, cmd_own_pass, cmd_undo, cmd_redo,
    cmd_changes;
/* Remarks on each inexact pattern that the command has applied, but for `told`, which may be NULL.
 */
void tell_inexact(Session *s, const Pattern *told);
/* overview.c */
Handler cmd_info, cmd_instances, cmd_signature;
/* convert.c */
Handler cmd_convert, cmd_log;
/* freeze.c */
Handler cmd_freeze;
Handler cmd_reduce, cmd_reduced, cmd_blank;
/* precision.c */
Handler cmd_float32;
/* optimize.c */
Handler cmd_optimize;

/* recipes.c */
Handler cmd_recipes, cmd_replace;
/* If the command has applied one of the user's recipes, a script must load the same files. */
void load_recipes_in_script(Session *s);
/* adapt.c */
Handler cmd_adapt;
/* value.c */
Handler cmd_value;
/* stages.c */
Handler cmd_stages, cmd_stage, cmd_adjacent_stage, cmd_tags, cmd_history;
/* edits.c */
Handler cmd_outputs, cmd_inputs, cmd_bind, cmd_rewire, cmd_wait, cmd_unwait, cmd_bypass, cmd_delete,
    cmd_insert, cmd_add, cmd_duplicate, cmd_kind, cmd_set, cmd_unset, cmd_type, cmd_shape,
    cmd_rename, cmd_fix, cmd_mark, cmd_unmark;
/* edit_text.c */
Handler cmd_edit, cmd_editor;
/* run.c */
Handler cmd_run, cmd_start, cmd_continue, cmd_fire, cmd_unfire, cmd_into, cmd_out, cmd_wave,
    cmd_iterate, cmd_moment, cmd_pick, cmd_stop;
/* run_settings.c */
Handler cmd_feed, cmd_unfeed, cmd_shuffle, cmd_limit, cmd_break, cmd_unbreak;
/* dump.c */
Handler cmd_dump;
/* run_reports.c */
Handler cmd_counts, cmd_ready, cmd_timeline;
/* check.c */
Handler cmd_check;
/* lessons.c */
Handler cmd_lessons, cmd_lesson, cmd_restart;
/* lesson_parts.c */
Handler cmd_next_step, cmd_previous_step, cmd_answer, cmd_hint;
/* show_me.c */
Handler cmd_show_me;
/* grade.c */
Handler cmd_grade;
/* find.c */
Handler cmd_find, cmd_select, cmd_filter, cmd_group, cmd_trivia;
/* trace.c */
Handler cmd_trace, cmd_path, cmd_callees, cmd_callers;
/* shapes.c */
Handler cmd_shapes, cmd_origin;
/* diff.c */
Handler cmd_diff, cmd_first;
/* views.c */
Handler cmd_draw, cmd_draw_loop, cmd_source, cmd_copy, cmd_mouse;
/* help.c */
Handler cmd_help;
/* view_picker.c, among the views */
Handler cmd_picker;
/* navigate.c */
Handler cmd_move_row, cmd_move_page, cmd_move_to_end, cmd_choose, cmd_collapse, cmd_expand,
    cmd_collapse_all, cmd_expand_all, cmd_pane, cmd_details, cmd_edge, cmd_back, cmd_search,
    cmd_search_again, cmd_next_problem, cmd_problems, cmd_close, cmd_prompt, cmd_keymap;

/* A line that names a node, says what it is and leads to it. */
Line *list_node(Session *s, NodeRef node);
/* The start of a line on a way along edges. */
void write_step(Buf *out, const Inference *inference, Arc arc, bool is_first);
/* For `i` and `o`. Returns false, having gone nowhere, if no edge of the cursor's crosses a call.
 */
bool follow_edge_through_call(Session *s, bool to_users);
/* Lists the calls, loops and conds around a node's function or region, unless there are none. */
bool list_why_called(Session *s, NodeRef node);
/* Free the query even if it fails. */
bool parse_query(Session *s, Args args, Query *query);
/* The nodes that match all the words, as terms of a query. */
bool find_matches(Session *s, Args args, NodeRefs *matches);
/* NAME=VALUE */
bool split_setting(Session *s, Str word, Str *name, Str *value);
/* To standard error. `check` picks those of one kind, or is NULL. */
void write_problems(const Session *s, const Diagnostics *problems, const char *check);
/* Lists the nodes that a log names with the problems, goes to the first, and returns how many there
 * are. `model_path` is what the log would call the module's file. */
size_t mark_what_log_names(Session *s, const char *model_path, Str text);
/* Its second half, for findings that are in the session's log already. */
size_t go_to_findings(Session *s);
/* Of the current problems, a line for each kind of op that the chosen check refuses. */
void list_refused_kinds(Session *s);
/* It is not the file that is open, and on the screen the user agrees to replace it. */
bool may_write_copy(Session *s, const char *path);
bool may_write_picture(Session *s, const char *path, bool is_forced);
bool path_is_picture(Str path);
/* `what` is empty for the present moment, or else "run" or "frames". */
bool save_picture(Session *s, const char *path, Str what, bool is_forced);
/* Places what was last drawn without a screen, or else what `draw` would print. The caller frees
 * the diagram and the parts. */
bool draw_again(Session *s, Diagram *d, Parts *parts, bool is_for_run);
bool go_to_stage(Session *s, size_t index);
/* With the rewrites of `adapt`: those of one node, or of all if it is NULL. */
bool cure_refusals(Session *s, Op *only);
/* Makes a script choose this check before it repeats the command. */
void replay_verify(Session *s, const char *check);
/* A line of the list of rewrites, and what choosing it would do. */
void write_match(Buf *out, size_t number, Match match);
void write_preview(Listing *out, Session *s, Match match);
/* The command reference, as Markdown. */
void write_command_reference(Buf *out);
/* overview.c. What a signature's tensor is called after the edits; it lasts as long as the results.
 */
Str session_tensor_name(Session *s, const TensorInfo *info);
/* As `signature` does, with the default one. Fails without a sentence if there is none. */
bool declare_usual_signature(Session *s);
typedef enum Freeze {
    FREEZE_ALWAYS,
    FREEZE_SAVED,           /* only if there are variables and a checkpoint */
    FREEZE_SAVED_UNWRITTEN, /* and not if that would add inputs and outputs */
} Freeze;
/* What a converter does first with a saved model: declares the usual signature unless there are
 * outputs, and freezes it. A step that fails is left out in silence. Returns whether it froze. */
bool take_as_converter_does(Session *s, Freeze freeze);
/* Counts what the model's outputs need, as far as those are known. That leaves out training, saving
 * and the other signatures. Returns the name of the signature that it went by, or NULL. */
const char *count_model_costs(Session *s, const Op *main, Costs *costs, Pace *pace);

/* The session's run, begun if there is none; or NULL, with an error. */
Run *require_run(Session *s);
/* The same, but it begins none. */
Run *existing_run(Session *s);
/* Traces a node's state in a run back to its cause. */
void list_causes(Listing *out, const Run *run, NodeRef ref);
/* By name, number or path. Both must be freed even if it fails. */
bool open_lesson(Document *document, Lesson *lesson, const char *name, Buf *error);
/* Opens it in place of the session's, where the student left off. */
bool go_to_lesson(Session *s, const char *name);
bool require_lesson(Session *s);
/* Fails with the mistakes of the lesson's author. */
bool require_sound_lesson(Session *s);
/* NULL, with an error, if no lesson is open. */
LessonStep *current_part(Session *s);
/* Whether the graph meets its goals, if it has any. */
bool part_is_solved(Session *s, const LessonStep *step);
/* A remark on the screen, and a line of output without one. */
void lesson_say(Session *s, const char *start, Str text);
/* Nothing on the screen, which keeps the reason for an answer with the part's text. */
Str lesson_reason_to_say(const Session *s, const LessonStep *step);

/* islet numbers what has no name as it goes, so such a number may mean another op next time.
 * Only those for ids from `least_id` up count. */
bool has_made_up_number(const Module *module, const char *command, uint32_t least_id);
/* Opens the session's first document, for the screen. */
bool open_with_edit_log(Session *s, const char *path, Buf *error);
/* After each command. It warns once if the edits cannot be kept. */
void write_edit_log(Session *s);
/* Keeps the unsaved edits, and says where, unless the user has quit. */
bool end_edit_log(Session *s);
/* Whether an earlier islet has left any. */
bool has_unsaved_edits(const Session *s);

#endif
