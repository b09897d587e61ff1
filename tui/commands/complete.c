#include "tui/commands/complete.h"

#include "ir/naming.h"
#include "ir/symbols.h"
#include "rewrite/edits/edits.h"
#include "rewrite/passes/passes.h"
#include "tui/commands/command.h"
#include "tui/commands/help_tables.h"
#include "tui/session/fuzzy.h"
#include "tui/session/shape_text.h"

#include <ctype.h>
#include <dirent.h>

enum { MOST_CHOICES = 500 };

typedef struct Candidates {
    Str typed;
    Fuzzy sought; /* the same, to be found inside names */
    Buf common;   /* what all that begin with it begin with */
    bool several;
    Table seen, seen_inside;
    Offers inside;
    Completions *out;
    Str earlier; /* the words between the command and this one */
} Candidates;

/* Returns NULL if the list has it already, or is full. */
static Offer *add_choice(Candidates *c, bool is_inside, Str name, Str word) {
    Offers *choices = is_inside ? &c->inside : &c->out->choices;
    Table *seen = is_inside ? &c->seen_inside : &c->seen;
    Arena *arena = &c->out->arena;
    if (map_get(seen, name))
        return NULL;
    if (choices->count == MOST_CHOICES) {
        c->out->has_more = true;
        return NULL;
    }
    Buf label = {0}, quoted = {0};
    styled(&label, STYLE_PLAIN, name);
    command_quote_word(&quoted, word);
    vec_push(choices,
             (Offer){arena_str(arena, buf_str(&label)), arena_str(arena, buf_str(&quoted))});
    map_pair(seen, arena, arena_str(arena, name));
    buf_free(&label);
    buf_free(&quoted);
    return &vec_last(choices);
}

/* Like a shell, it offers one level of a name at a time. Returns the choice if that is new and
 * stands for the whole candidate, so that the caller may describe it. */
static Offer *offer(Candidates *c, Str candidate) {
    if (!candidate.len)
        return NULL;
    if (!str_starts(candidate, c->typed)) {
        if (c->inside.count == MOST_CHOICES && c->out->has_more)
            return NULL;
        if (c->sought.text.len != c->typed.len)
            fuzzy_set(&c->sought, c->typed);
        return fuzzy_find_exact(&c->sought, candidate) ? add_choice(c, true, candidate, candidate)
                                                       : NULL;
    }
    if (!c->seen.count)
        buf_add(&c->common, candidate);
    c->several |= !str_eq(candidate, buf_str(&c->common));
    while (!str_starts(candidate, buf_str(&c->common)))
        c->common.len--;
    const char *slash = memchr(candidate.ptr + c->typed.len, '/', candidate.len - c->typed.len);
    const char *level = memrchr(candidate.ptr, '/', c->typed.len);
    const char *end = slash ? slash + 1 : str_end(candidate);
    Offer *choice = add_choice(c, false, str_between(level ? level + 1 : candidate.ptr, end),
                               str_between(candidate.ptr, end));
    return slash ? NULL : choice;
}

static void describe(Candidates *c, Offer *choice, Buf *description) {
    choice->description = arena_str(&c->out->arena, buf_str(description));
    buf_free(description);
}

static void offer_with_help(Candidates *c, const char *candidate, Str help) {
    Offer *choice = offer(c, str_of(candidate));
    Buf description = {0};
    if (!choice)
        return;
    styled(&description, STYLE_FAINT, help);
    describe(c, choice, &description);
}

static void offer_node(Candidates *c, Session *s, Str name, NodeRef node) {
    Offer *choice = offer(c, name);
    Buf description = {0};
    if (!choice)
        return;
    styled_kind_and_type(&description, &s->inference, node);
    describe(c, choice, &description);
}

static void offer_op_kinds(Candidates *c) {
    for (size_t i = 0; tf_op_at(i); i++)
        offer_with_help(c, tf_op_at(i)->name, help_on_op(str_of(tf_op_at(i)->name)));
}

static void offer_commands(Candidates *c, Session *s, const Command *current) {
    each_command (command, group)
        if (current || !command_has(command, CMD_NEEDS_SCREEN) || *command->usage)
            offer_with_help(c, command->name, str_of(command->help));
}

/* Ops come last, so that they do not crowd out the few names. */
static void offer_help(Candidates *c, Session *s, const Command *command) {
    offer_commands(c, s, command);
    for (const Topic *topic = all_topics; topic->name; topic++)
        offer_with_help(c, topic->name, str_of(topic->summary));
    if (!c->seen.count)
        offer_op_kinds(c);
}

static void offer_usage(Candidates *c, Session *s, const Command *command) {
    for (const char *at = command->usage; *at; at++) {
        size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz-");
        offer(c, (Str){at, length});
        at += length - (length > 0);
    }
}

static void offer_passes(Candidates *c, Session *s, const Command *command) {
    for (const Pass *const *pass = all_passes; *pass; pass++) {
        const Command *own = command_find(str_of((*pass)->command));
        offer_with_help(c, (*pass)->command, str_of(own ? own->help : ""));
        offer_with_help(c, (*pass)->name, str_of(own ? own->help : ""));
    }
}

static void offer_nodes(Candidates *c, Session *s, const Command *command) {
    Pace pace = until_interrupted();
    const char *at_sign = str_find(c->typed, STR("@"));
    c->typed = at_sign ? str_between(at_sign + 1, str_end(c->typed))
                       : str_skip(c->typed, str_starts(c->typed, STR("^")));
    each_nested_paced (op, session_module(s)->root, &pace) {
        if (op_outer(op) == op)
            offer_node(c, s, at_sign ? op_symbol(op) : op_node_name(op), node_of_op(op));
        for (uint32_t i = 0; !at_sign && op_body(op) && i < op_body(op)->head->arg_count; i++)
            offer_node(c, s, argument_name(&op_body(op)->head->args[i]),
                       node_of_value(&op_body(op)->head->args[i]));
        /* The list is full, and no further name could change what is certain. */
        if (c->out->choices.count == MOST_CHOICES && c->out->has_more &&
            c->common.len == c->typed.len)
            return;
    }
}

static void offer_operands(Candidates *c, Session *s, const Command *command) {
    Str rest = strstr(command->usage, " KIND") ? str_trim(c->earlier) : STR("");
    bool is_past_first = command_take_word(&c->out->arena, &rest).len;
    Str kind = command_take_word(&c->out->arena, &rest);
    const TfOp *signature = tf_op_named(kind) ? tf_op_named(kind) : converter_op_named(kind);
    if (is_past_first && !kind.len)
        offer_op_kinds(c);
    for (size_t i = 0; signature && i < signature->attrs.count; i++)
        if (!tf_attr_describes(&signature->inputs, str_of(signature->attrs.items[i].name)))
            offer(c, arena_printf(&c->out->arena, "%s=", signature->attrs.items[i].name));
    if (!is_past_first || kind.len)
        offer_nodes(c, s, command);
}

static void offer_paths(Candidates *c, Session *s, const Command *command) {
    const char *slash = c->typed.len ? memrchr(c->typed.ptr, '/', c->typed.len) : NULL;
    Str folder = slash ? str_between(c->typed.ptr, slash + 1) : STR("./");
    c->typed = slash ? str_skip(c->typed, folder.len) : c->typed;
    Buf path = {0};
    struct dirent **entries = NULL;
    int count = scandir(path_argument(&path, folder), &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        bool is_folder = file_is_folder(arena_printf(&c->out->arena, "%s%s", path.data, name).ptr);
        if (name[0] != '.' || c->typed.len)
            offer(c, arena_printf(&c->out->arena, "%s%s", name, is_folder ? "/" : ""));
        free(entries[i]);
    }
    free(entries);
    buf_free(&path);
}

/* Files come second, so that they do not crowd out the few names. */
static void offer_targets(Candidates *c, Session *s, const Command *command) {
    for (const Target *const *target = builtin_targets; *target; target++)
        offer(c, str_of((*target)->name));
    if (!c->seen.count)
        offer_paths(c, s, command);
}

static void offer_converters(Candidates *c, Session *s, const Command *command) {
    offer(c, STR("tflite"));
    offer(c, STR("xla"));
    if (c->typed.len)
        offer_paths(c, s, command);
}

static void offer_checks(Candidates *c, Session *s, const Command *command) {
    for (const Check *check = all_checks; check->name; check++)
        offer(c, str_of(check->name));
    offer_targets(c, s, command);
}

/* The word being typed, without its backslashes. Returns where it begins. */
static const char *last_word(Buf *word, Str text) {
    const char *start = text.ptr;
    for (size_t i = 0; i < text.len; i++) {
        if (isspace((unsigned char)text.ptr[i])) {
            word->len = 0;
            start = text.ptr + i + 1;
        } else {
            i += text.ptr[i] == '\\' && i + 1 < text.len;
            buf_char(word, text.ptr[i]);
        }
    }
    buf_cstr(word);
    return start;
}

/* Where the path begins in @PATH or NODE=@PATH, if the command takes one; or NULL. */
static const char *path_after_at_sign(const Command *command, Str word) {
    const char *setting = str_find(word, STR("=@"));
    if (!strstr(command->usage, "@PATH") && command->completion != COMPLETE_OPERAND)
        return NULL;
    return str_starts(word, STR("@")) ? word.ptr + 1 : setting ? setting + 2 : NULL;
}

/* Where the last `length` bytes of a word begin in its quoted text. */
static const char *quoted_tail(Str quoted, Str word, size_t length) {
    const char *at = quoted.ptr;
    for (size_t i = length; i < word.len; i++)
        at += *at == '\\' ? 2 : 1;
    return MIN(at, str_end(quoted));
}

static void end_word(Completions *out, bool may_be_setting) {
    Buf *word = &out->certain;
    if (may_be_setting && str_ends(buf_str(word), STR("\\=")))
        word->data[--word->len - 1] = '=';
    else if (!str_ends(buf_str(word), STR("/")))
        buf_char(word, ' ');
}

/* `typed` is as it stands in the line. */
static void conclude(Candidates *c, Str typed, bool may_be_setting) {
    Completions *out = c->out;
    bool is_sole = c->seen.count ? !c->several : c->inside.count == 1;
    buf_add(&out->certain, is_sole && !c->seen.count ? c->inside.items[0].word : typed);
    if (c->seen.count)
        command_quote_word(&out->certain, str_skip(buf_str(&c->common), c->typed.len));
    vec_each (choice, &c->inside)
        vec_push(&out->choices, *choice);
    vec_each (choice, &out->choices)
        if (may_be_setting && str_ends(choice->word, STR("\\=")))
            choice->word =
                arena_printf(&out->arena, "%.*s=", (int)choice->word.len - 2, choice->word.ptr);
    if (is_sole) {
        out->choices.count = 0;
        end_word(out, may_be_setting);
    }
}

void complete_line(Session *s, Str line, Completions *out) {
    const char *line_start = line.ptr;
    static void (*const by_kind[])(Candidates *, Session *, const Command *) = {
        [COMPLETE_USAGE] = offer_usage,          [COMPLETE_NODE] = offer_nodes,
        [COMPLETE_PATH] = offer_paths,           [COMPLETE_PASS] = offer_passes,
        [COMPLETE_CHECK] = offer_checks,         [COMPLETE_COMMAND] = offer_help,
        [COMPLETE_TARGET] = offer_targets,       [COMPLETE_OPERAND] = offer_operands,
        [COMPLETE_CONVERTER] = offer_converters,
    };
    for (Str rest = line; command_take(&rest), rest.len || str_ends(line, STR(";")); line = rest) {
    }
    Buf word = {0};
    Str quoted = str_between(last_word(&word, line), str_end(line));
    Str before = str_trim(str_between(line.ptr, quoted.ptr));
    Candidates c = {.typed = buf_str(&word), .out = out};
    const Command *command =
        before.len ? command_named(s, arena_str(&out->arena, str_cut(&before, ' '))) : NULL;
    c.earlier = before;
    const char *path = command ? path_after_at_sign(command, c.typed) : NULL;
    if (path)
        c.typed = str_between(path, str_end(c.typed));
    if (command)
        by_kind[path ? COMPLETE_PATH : command->completion](&c, s, command);
    else if (!s->error.len)
        offer_commands(&c, s, NULL);
    s->error.len = 0;
    Str typed = str_between(quoted_tail(quoted, buf_str(&word), c.typed.len), str_end(line));
    out->start = (size_t)(typed.ptr - line_start);
    conclude(&c, typed, !path && command && command->completion == COMPLETE_OPERAND);
    buf_free(&word);
    buf_free(&c.common);
    table_free(&c.seen);
    table_free(&c.seen_inside);
    vec_free(&c.inside);
}

void completions_free(Completions *completions) {
    buf_free(&completions->certain);
    vec_free(&completions->choices);
    arena_free(&completions->arena);
    *completions = (Completions){0};
}
