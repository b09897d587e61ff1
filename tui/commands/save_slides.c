/* Saves the drawing, or a whole run in it, as SVG. */
#include "dialects/runtime/explain.h"
#include "dialects/runtime/stepping.h"
#include "ir/support/escape.h"
#include "ir/support/file.h"
#include "tui/commands/handlers.h"
#include "tui/drawing/slides.h"
#include "tui/screen/views.h"

#include <strings.h>

/* Steps that are not in the drawing make no frame. */
enum { MOST_FRAMES = 500, MOST_STEPS = 1000000 };

#define SUFFIX ".svg"

bool path_is_picture(Str path) {
    size_t length = strlen(SUFFIX);
    return path.len >= length && strncasecmp(str_end(path) - length, SUFFIX, length) == 0;
}

static const Figure *box_that_fired(const Diagram *d, const Run *run) {
    const FiringList *history = run_history(run);
    if (run_has_failed(run) || !history->count)
        return NULL;
    NodeRef subject = diagram_subject(node_ref(vec_last(history).node));
    return subject.op ? diagram_find(d, subject) : NULL;
}

static void write_results(Buf *out, Session *s, const Run *run) {
    Outputs outputs = {0};
    running_outputs(s, run, &outputs);
    buf_puts(out, " Finished.");
    vec_each (output, &outputs) {
        buf_char(out, ' ');
        write_run_output(out, run, output->name, output->node, ELEMENTS_AT_A_GLANCE);
    }
    vec_free(&outputs);
}

static void write_run_caption(Buf *out, Session *s, const Run *run) {
    Buf line = {0};
    RunPosition position = run_position(run);
    buf_puts(&line, "Moment ");
    write_run_moment(&line, run, vec_last(&position));
    buf_puts(&line, position.count > 1 ? " in " : "");
    write_call_stack(&line, run, true);
    escape_for_terminal(out, buf_str(&line));
    buf_char(out, '\n');
    line.len = 0;
    if (run_has_failed(run))
        buf_printf(&line, "The run fails: %.*s", STR_ARG(buf_str(&run->error)));
    else
        explain_firing(&line, run);
    if (!run_has_failed(run) && !run_ready_count(run))
        write_results(&line, s, run);
    escape_for_terminal(out, buf_str(&line));
    vec_free(&position);
    buf_free(&line);
}

static void add_moment(Slides *slides, Session *s) {
    const Run *run = session_run(s);
    Buf caption = {0};
    if (run)
        write_run_caption(&caption, s, run);
    slides_add(slides, s, run ? box_that_fired(slides->diagram, run) : NULL, buf_str(&caption));
    buf_free(&caption);
}

static void add_firings(Slides *slides, Session *s, Run *run) {
    const Firing *firing = NULL;
    for (size_t step = 0; run_ready_count(run) && !run_has_failed(run) && !interrupted; step++) {
        if (step == MOST_STEPS || slides->captions.count == MOST_FRAMES)
            return;
        bool goes_on = run_step_in(run, NULL, &firing) && run_ready_count(run);
        if (!goes_on || (firing && box_that_fired(slides->diagram, run)))
            add_moment(slides, s);
    }
}

/* Films a run of its own, with the settings and the choices of the session's. */
static bool add_run(Slides *slides, Session *s, Buf *remarks) {
    Running *running = &s->running;
    const Run *shown = session_bare_run(s);
    RunPlan plan = {0};
    bool ok = shown || run_plan_make(s, &running->targets, &running->feeds, &plan);
    Run *run = !ok ? NULL : shown ? run_create_like(shown) : run_create(&plan.spec);
    run_plan_free(&plan);
    if (!run)
        return false;
    uint64_t version = session_module(s)->journal.version;
    SWAP(running->run, run);
    SWAP(running->version, version);
    add_moment(slides, s);
    add_firings(slides, s, running->run);
    SWAP(running->run, run);
    running->version = version;
    if (run_has_failed(run))
        buf_printf(remarks, "In the last, the run fails: %s", buf_cstr(&run->error));
    else if (run_ready_count(run))
        buf_puts(remarks, "The run is too long, so these are only its start.");
    run_free(run);
    return !interrupted || session_fail_interrupted(s);
}

/* One frame, or all of them as an animation. */
typedef struct Picture {
    Slides *slides;
    size_t frame;
    bool is_animation;
} Picture;

static void write_svg(Buf *out, const void *subject) {
    const Picture *picture = subject;
    Buf svg = {0};
    if (picture->is_animation)
        slides_write_animation(picture->slides, &svg);
    else
        slides_write_one(picture->slides, picture->frame, &svg);
    buf_add(out, buf_str(&svg));
    buf_free(&svg);
}

static bool write_picture(Session *s, const char *path, Picture picture, bool must_finish) {
    sigset_t usual = session_make_stoppable(s);
    bool ok = file_write_contents(
        path, (FileContents){write_svg, &picture, .must_finish = must_finish}, &s->error);
    signals_release(&usual);
    return ok;
}

static const char *frame_path(Arena *arena, const char *path, size_t frame) {
    int stem = (int)(strlen(path) - strlen(SUFFIX));
    return arena_printf(arena, "%.*s-%03zu%s", stem, path, frame, path + stem).ptr;
}

/* One question does for all the frames. */
static bool may_write_frames(Session *s, Slides *slides, const char *path, bool is_forced) {
    for (size_t i = 0; i < slides->captions.count; i++) {
        const char *frame = frame_path(&slides->arena, path, i);
        if (!may_write_picture(s, frame, is_forced))
            return false;
        is_forced |= file_exists(frame);
    }
    return true;
}

/* New files come first, and go again on a failure. Once an old one is replaced, all must be. */
static bool write_frames(Session *s, Slides *slides, const char *path) {
    size_t count = slides->captions.count;
    bool *is_new = arena_array(&slides->arena, bool, count), ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const char *frame = frame_path(&slides->arena, path, i);
        is_new[i] = !file_exists(frame);
        ok = !is_new[i] || write_picture(s, frame, (Picture){slides, i}, false);
    }
    for (size_t i = 0, replaced = 0; ok && i < count; i++)
        ok = is_new[i] || write_picture(s, frame_path(&slides->arena, path, i),
                                        (Picture){slides, i}, replaced++);
    for (size_t i = 0; !ok && i < count; i++)
        if (is_new[i])
            remove(frame_path(&slides->arena, path, i));
    return ok;
}

static bool save_frames(Session *s, Slides *slides, const char *path, bool is_forced) {
    size_t count = slides->captions.count;
    bool ok = may_write_frames(s, slides, path, is_forced) && write_frames(s, slides, path);
    if (ok)
        session_remark(s, "Saved %zu frame%s, %s to %s.", count, plural(count),
                       frame_path(&slides->arena, path, 0),
                       frame_path(&slides->arena, path, count - 1));
    return ok;
}

static bool save_one_file(Session *s, Slides *slides, const char *path, bool is_forced) {
    if (!may_write_picture(s, path, is_forced))
        return false;
    size_t count = slides->captions.count;
    bool ok = write_picture(s, path, (Picture){slides, .is_animation = count > 1}, false);
    if (ok && count > 1)
        session_remark(s, "Saved %zu frames in %s.", count, path);
    else if (ok)
        session_remark(s, "Saved the drawing in %s.", path);
    return ok;
}

static bool save_diagram(Session *s, const Diagram *d, const char *path, Str what, bool is_forced) {
    Slides slides = {d};
    Buf remarks = {0};
    if (!what.len)
        add_moment(&slides, s);
    bool ok = (!what.len || add_run(&slides, s, &remarks)) &&
              (str_is(what, "frames") ? save_frames : save_one_file)(s, &slides, path, is_forced);
    if (ok && remarks.len) {
        session_remark(s, "%s", buf_cstr(&remarks));
        s->remark_matters = true;
    }
    slides_free(&slides);
    buf_free(&remarks);
    return ok;
}

bool save_picture(Session *s, const char *path, Str what, bool is_forced) {
    if (what.len && !str_is(what, "run") && !str_is(what, "frames"))
        return fail(&s->error, "usage: save PATH.svg [run|frames]");
    Diagram *shown = s->screen ? graph_view_diagram(s->screen) : NULL;
    if (shown) {
        int box_height = shown->box_height;
        diagram_label(shown, session_shapes(s));
        diagram_place(shown, BORDERED);
        bool ok = save_diagram(s, shown, path, what, is_forced);
        diagram_place(shown, box_height ? box_height : BORDERED);
        return ok;
    }
    Diagram d = {0};
    Parts parts = {0};
    bool ok = draw_again(s, &d, &parts, what.len > 0) && save_diagram(s, &d, path, what, is_forced);
    diagram_free(&d);
    parts_free(&parts);
    return ok;
}
