#include "tui/lessons/lesson.h"

#include "ir/support/suggest.h"

#include <ctype.h>

const BuiltInLesson built_in_lessons[] = {
#include "lessons.inc"
    {0},
};

const BuiltInLesson *lesson_built_in(Str name) {
    uint32_t number = 0;
    bool is_number = str_to_count(name, &number);
    for (const BuiltInLesson *each = built_in_lessons; each->name; each++)
        if (is_number ? each - built_in_lessons + 1 == number : str_is(name, each->name))
            return each;
    return NULL;
}

void lesson_write_hint(Buf *out, const LessonStep *step) {
    Vec(Str) hints = {0};
    for (Str rest = buf_str(&step->hints); rest.len;)
        vec_push(&hints, str_cut(&rest, '\n'));
    if (hints.count && step->hints_given) {
        size_t index = (step->hints_given - 1) % hints.count;
        buf_printf(out, "Hint %zu of %zu: %.*s", index + 1, hints.count,
                   STR_ARG(hints.items[index]));
    }
    vec_free(&hints);
}

Str lesson_take_word(Str *words) {
    Str all = str_trim(*words), word = {all.ptr, 0};
    while (word.len < all.len && !isspace((unsigned char)all.ptr[word.len]))
        word.len++;
    *words = str_trim(str_skip(all, word.len));
    return word;
}

bool milestone_parse(Str text, Milestone *milestone) {
    Str first = lesson_take_word(&text), second = lesson_take_word(&text);
    *milestone = (Milestone){UNTIL_FIRED, first, 1};
    if (str_is(second, "fired"))
        return !text.len || str_to_count(text, &milestone->count);
    if (str_is(second, "dead")) {
        milestone->kind = UNTIL_DEAD;
        return !text.len;
    }
    *milestone = (Milestone){second.len ? UNTIL_ITERATION : UNTIL_DONE};
    if (!second.len)
        return str_is(first, "done");
    return str_is(first, "iteration") && !text.len && str_to_count(second, &milestone->count);
}

typedef struct Reader {
    Lesson *lesson;
    size_t line_number;
    Buf *field;     /* that the next comment continues, or NULL */
    bool is_hiding; /* the comments that go on from a misspelt keyword */
} Reader;

typedef struct Keyword {
    const char *word;
    Buf *field;        /* NULL where it has no meaning */
    bool at_any_depth; /* the others are plain words on an indented line */
} Keyword;

static void note_mistake(Reader *reader, Str sentence) {
    buf_printf(&reader->lesson->mistakes, "line %zu: %.*s\n", reader->line_number,
               STR_ARG(sentence));
}

static void note_misspelling(Reader *reader, Str word, Suggestion *nearest) {
    Buf sentence = {0};
    fail(&sentence, "there is no keyword %.*s", STR_ARG(word));
    suggestion_offer(nearest, &sentence);
    note_mistake(reader, buf_str(&sentence));
    buf_free(&sentence);
    reader->field = NULL;
    reader->is_hiding = true;
}

/* Where the text after `word:` goes; NULL if that is no keyword here. */
static Buf *field_for(Reader *reader, Str word, Str text, bool is_indented) {
    Lesson *lesson = reader->lesson;
    if (str_is(word, "step"))
        vec_push(&lesson->steps, (LessonStep){0});
    LessonStep *step = lesson->steps.count ? &vec_last(&lesson->steps) : NULL;
    bool asks = step && step->question.len;
    Milestone milestone;
    const Keyword keywords[] = {
        {"lesson", &lesson->title, true},
        {"setup", &lesson->setup, true},
        {"step", step ? &step->text : NULL, true},
        {"show", step ? &step->solution : NULL, true},
        {"goal", step ? &step->goals : NULL, true},
        {"hint", step ? &step->hints : NULL},
        {"focus", step ? &step->focus : NULL},
        {"keep", step ? &step->kept : &lesson->kept},
        {"until", step && milestone_parse(text, &milestone) ? &step->until : NULL},
        {"ask", step ? &step->question : NULL},
        {"answer", asks ? &step->answers : NULL},
        {"because", asks ? &step->reason : NULL},
    };
    Suggestion nearest = {.typed = word};
    for (const Keyword *each = keywords; each < keywords + COUNT_OF(keywords); each++) {
        if (str_is(word, each->word))
            return each->at_any_depth || !is_indented ? each->field : NULL;
        suggestion_consider(&nearest, str_of(each->word));
    }
    if (!is_indented && nearest.best.len && lesson_misspells(word, nearest.best, text))
        note_misspelling(reader, word, &nearest);
    return NULL;
}

/* Takes what follows the comment's mark, and returns whether it belongs to the lesson. */
static bool read_comment(Reader *reader, Str comment) {
    bool is_indented = str_starts(comment, STR("  ")) || str_starts(comment, STR(" \t"));
    Str text = comment = str_trim(comment), word = str_cut(&text, ':');
    Buf *named =
        word.len < comment.len ? field_for(reader, word, str_trim(text), is_indented) : NULL;
    if (named || !comment.len) {
        reader->field = named;
        reader->is_hiding = false;
    }
    if (reader->field) {
        buf_puts(reader->field, !reader->field->len ? "" : named ? "\n" : " ");
        buf_add(reader->field, named ? str_trim(text) : comment);
    }
    return reader->field || reader->is_hiding;
}

/* Trimmed, and without the no-break spaces of a web page, which would hide a keyword. */
static Str plain_line(Buf *room, Str line) {
    room->len = 0;
    buf_add_with_plain_spaces(room, line);
    return str_trim(buf_str(room));
}

static void read_comments(Lesson *lesson, Str text, Str mark) {
    Reader reader = {lesson};
    Buf plain = {0};
    for (bool is_ours = false; text.len;) {
        const char *start = text.ptr;
        Str line = str_cut(&text, '\n'), trimmed = plain_line(&plain, line);
        reader.line_number++;
        if (str_starts(trimmed, mark)) {
            is_ours = read_comment(&reader, str_skip(trimmed, mark.len)) ||
                      (is_ours && trimmed.len == mark.len);
        } else {
            reader.field = NULL;
            is_ours = reader.is_hiding = false;
        }
        buf_add(&lesson->graph, is_ours ? STR("") : line);
        buf_puts(&lesson->graph, start + line.len < text.ptr ? "\n" : "");
    }
    buf_free(&plain);
}

/* With nothing to answer, a question is only more of the text. */
static void settle_question(LessonStep *step) {
    if (!step->question.len || step->answers.len)
        return;
    buf_printf(&step->text, " %s", buf_cstr(&step->question));
    step->question.len = 0;
}

static bool has_part(Str text, Str mark) {
    Buf plain = {0};
    bool is_found = false;
    while (text.len && !is_found) {
        Str line = plain_line(&plain, str_cut(&text, '\n'));
        is_found =
            str_starts(line, mark) && str_starts(str_trim(str_skip(line, mark.len)), STR("step:"));
    }
    buf_free(&plain);
    return is_found;
}

bool lesson_parse(Lesson *lesson, Str text, Buf *error) {
    text = str_without_bom(text);
    buf_add(&lesson->text, text);
    lesson->is_program = !has_part(text, STR("//")) && has_part(text, STR("#"));
    read_comments(lesson, text, lesson->is_program ? STR("#") : STR("//"));
    vec_each (step, &lesson->steps)
        settle_question(step);
    Str mistakes = buf_str(&lesson->mistakes), first = str_cut(&mistakes, '\n');
    return lesson->steps.count ||
           fail(error, "this is not a lesson: no comment begins with step:%s%.*s",
                first.len ? " In " : "", STR_ARG(first));
}

static void free_all(Buf *const *buffers) {
    while (*buffers)
        buf_free(*buffers++);
}

void lesson_free(Lesson *lesson) {
    vec_each (step, &lesson->steps)
        free_all((Buf *[]){&step->text, &step->hints, &step->focus, &step->solution, &step->goals,
                           &step->kept, &step->until, &step->question, &step->answers,
                           &step->reason, NULL});
    vec_free(&lesson->steps);
    free_all((Buf *[]){&lesson->name, &lesson->text, &lesson->graph, &lesson->title, &lesson->setup,
                       &lesson->kept, &lesson->mistakes, NULL});
    *lesson = (Lesson){0};
}
