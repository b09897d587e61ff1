#include "tui/commands/complete.h"

#include "ir/naming.h"
#include "ir/symbols.h"
#include "rewrite/edits/edits.h"
#include "rewrite/passes/passes.h"
#include "tui/commands/command.h"

#include <ctype.h>
#include <dirent.h>

enum { MOST_CHOICES = 24 };

typedef struct Candidates {
    Str typed;
    Buf common; /* what all of them begin with */
    bool several;
    Table seen;
    Arena arena;
    Buf *choices;
    Str earlier; /* the words between the command and this one */
} Candidates;

/* Like a shell, it offers one level of a name at a time. */
static void offer(Candidates *c, Str candidate) {
    if (!candidate.len || !str_starts(candidate, c->typed))
        return;
    if (!c->seen.count)
        buf_add(&c->common, candidate);
    c->several |= !str_eq(candidate, buf_str(&c->common));
    while (!str_starts(candidate, buf_str(&c->common)))
        c->common.len--;
    const char *slash = memchr(candidate.ptr + c->typed.len, '/', candidate.len - c->typed.len);
    const char *level = memrchr(candidate.ptr, '/', c->typed.len);
    Str shown =
        str_between(level ? level + 1 : candidate.ptr, slash ? slash + 1 : str_end(candidate));
    if (c->seen.count > MOST_CHOICES || map_get(&c->seen, shown))
        return;
    map_pair(&c->seen, &c->arena, arena_str(&c->arena, shown));
    buf_printf(c->choices, "%.*s  ", STR_ARG(c->seen.count > MOST_CHOICES ? STR("…") : shown));
}

static void offer_commands(Candidates *c, Session *s, const Command *current) {
    each_command (command, group)
        if (current || !command_has(command, CMD_NEEDS_SCREEN) || *command->usage)
            offer(c, str_of(command->name));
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
        offer(c, str_of((*pass)->command));
        offer(c, str_of((*pass)->name));
    }
}

static void offer_nodes(Candidates *c, Session *s, const Command *command) {
    const char *at_sign = str_find(c->typed, STR("@"));
    c->typed = at_sign ? str_between(at_sign + 1, str_end(c->typed))
                       : str_skip(c->typed, str_starts(c->typed, STR("^")));
    each_nested (op, session_module(s)->root) {
        if (op_outer(op) == op)
            offer(c, at_sign ? op_symbol(op) : op_node_name(op));
        for (uint32_t i = 0; !at_sign && op_body(op) && i < op_body(op)->head->arg_count; i++)
            offer(c, argument_name(&op_body(op)->head->args[i]));
    }
}

static void offer_operands(Candidates *c, Session *s, const Command *command) {
    Str rest = strstr(command->usage, " KIND") ? str_trim(c->earlier) : STR("");
    bool is_past_first = command_take_word(&c->arena, &rest).len;
    Str kind = command_take_word(&c->arena, &rest);
    const TfOp *signature = tf_op_named(kind) ? tf_op_named(kind) : converter_op_named(kind);
    for (size_t i = 0; is_past_first && !kind.len && tf_op_at(i); i++)
        offer(c, str_of(tf_op_at(i)->name));
    for (size_t i = 0; signature && i < signature->attrs.count; i++)
        if (!tf_attr_describes(&signature->inputs, str_of(signature->attrs.items[i].name)))
            offer(c, arena_printf(&c->arena, "%s=", signature->attrs.items[i].name));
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
        bool is_folder = file_is_folder(arena_printf(&c->arena, "%s%s", path.data, name).ptr);
        if (name[0] != '.' || c->typed.len)
            offer(c, arena_printf(&c->arena, "%s%s", name, is_folder ? "/" : ""));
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

void complete_line(Session *s, Str line, Buf *addition, Buf *choices) {
    static void (*const by_kind[])(Candidates *, Session *, const Command *) = {
        [COMPLETE_USAGE] = offer_usage,          [COMPLETE_NODE] = offer_nodes,
        [COMPLETE_PATH] = offer_paths,           [COMPLETE_PASS] = offer_passes,
        [COMPLETE_CHECK] = offer_checks,         [COMPLETE_COMMAND] = offer_commands,
        [COMPLETE_TARGET] = offer_targets,       [COMPLETE_OPERAND] = offer_operands,
        [COMPLETE_CONVERTER] = offer_converters,
    };
    for (Str rest = line; command_take(&rest), rest.len || str_ends(line, STR(";")); line = rest) {
    }
    Buf word = {0};
    Str before = str_trim(str_between(line.ptr, last_word(&word, line)));
    Candidates c = {.typed = buf_str(&word), .choices = choices};
    const Command *command =
        before.len ? command_named(s, arena_str(&c.arena, str_cut(&before, ' '))) : NULL;
    c.earlier = before;
    const char *path = command ? path_after_at_sign(command, c.typed) : NULL;
    if (path)
        c.typed = str_between(path, str_end(c.typed));
    if (command)
        by_kind[path ? COMPLETE_PATH : command->completion](&c, s, command);
    else if (!s->error.len)
        offer_commands(&c, s, NULL);
    s->error.len = 0;
    bool is_setting = !path && c.common.len > c.typed.len && command &&
                      command->completion == COMPLETE_OPERAND &&
                      str_ends(buf_str(&c.common), STR("="));
    c.common.len -= is_setting;
    if (c.seen.count)
        command_quote_word(addition, str_skip(buf_str(&c.common), c.typed.len));
    if (c.seen.count && !c.several && !str_ends(buf_str(&c.common), STR("/")))
        buf_char(addition, is_setting ? '=' : ' ');
    if (!c.several)
        choices->len = 0;
    buf_free(&word);
    buf_free(&c.common);
    table_free(&c.seen);
    arena_free(&c.arena);
}
