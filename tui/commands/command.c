/* Splits a line into commands and words, and runs a command. */
#include "tui/commands/command.h"

#include "ir/digest.h"
#include "ir/order.h"
#include "ir/support/suggest.h"
#include "ir/symbols.h"
#include "rewrite/edits/edits.h"
#include "tui/commands/handlers.h"
#include "tui/session/edit_log.h"
#include "tui/session/targets.h"

#include <ctype.h>

typedef Vec(Str) Words;

const Command *command_for_key(const char *key) {
    each_command (command, group)
        for (Str keys = str_of(command->keys ? command->keys : ""); keys.len;)
            if (str_is(str_cut(&keys, ' '), key))
                return command;
    return NULL;
}

const Command *command_find(Str name) {
    each_command (command, group)
        if (str_is(name, command->name))
            return command;
    return NULL;
}

/* Another word for a command. A list of them ends with one that has none. */
typedef struct CommandAlias {
    const char *word, *name;
} CommandAlias;

static const CommandAlias vi_names[] = {{"e", "open"},
                                        {"q", "quit"},
                                        {"qa", "quit"},
                                        {"w", "save"},
                                        {"write", "save"},
                                        {"wq", "save-and-quit"},
                                        {"wqa", "save-and-quit"},
                                        {"x", "save-and-quit"},
                                        {0}};

static const Command *command_of_vi(Str word) {
    for (const CommandAlias *alias = vi_names; alias->word; alias++)
        if (str_is(word, alias->word))
            return command_find(str_of(alias->name));
    return NULL;
}

static void report_unknown_command(Session *s, Str name) {
    Suggestion suggestion = {.typed = name};
    each_command (command, group)
        suggestion_consider(&suggestion, str_of(command->name));
    fail(&s->error, "there is no command called %.*s", STR_ARG(name));
    if (str_find(name, NO_BREAK_SPACE))
        buf_puts(&s->error, "; it has a no-break space, so type its spaces again");
    else
        suggestion_offer(&suggestion, &s->error);
}

static const Command *command_spelled(const Session *s, Str name) {
    const Command *command = command_find(name);
    if (command || !s->screen)
        return command;
    command = command_of_vi(name);
    if (command || name.len != 1)
        return command;
    /* Any other letter is short for the command of that key. */
    const char key[] = {name.ptr[0], '\0'};
    return command_for_key(key);
}

static bool is_forced(Str name) {
    return name.len > 1 && str_ends(name, STR("!"));
}

const Command *command_named(Session *s, Str name) {
    const Command *command = command_spelled(s, (Str){name.ptr, name.len - is_forced(name)});
    if (is_forced(name) && !command_has(command, CMD_MAY_BE_FORCED))
        command = NULL;
    if (!command)
        report_unknown_command(s, name);
    if (!command_has(command, CMD_NEEDS_SCREEN) || s->screen)
        return command;
    fail(&s->error, "%s works only on the screen", command->name);
    return NULL;
}

/* The length of the quoted text, the escape or the one character that begins `text`. */
static size_t unit_length(Str text) {
    char quote = text.ptr[0];
    if (quote != '"' && quote != '\'')
        return quote == '\\' && text.len > 1 && text.ptr[1] != '\n' ? 2 : 1;
    for (size_t i = 1; i < text.len && text.ptr[i] != '\n';
         i += text.ptr[i] == '\\' && quote == '"' ? 2 : 1)
        if (text.ptr[i] == quote)
            return i + 1;
    return 1;
}

Str command_take(Str *line) {
    Str rest = *line;
    bool at_word_start = true;
    while (rest.len && rest.ptr[0] != ';' && rest.ptr[0] != '\n') {
        /* A comment has a space after its mark, which #tf_type.shape<> does not. */
        if (at_word_start && rest.ptr[0] == '#' &&
            (rest.ptr == line->ptr || rest.len == 1 || isspace((unsigned char)rest.ptr[1]))) {
            Str command = str_between(line->ptr, rest.ptr);
            str_cut(&rest, '\n');
            *line = rest;
            return str_trim(command);
        }
        at_word_start = isspace((unsigned char)rest.ptr[0]);
        rest = str_skip(rest, unit_length(rest));
    }
    Str command = str_between(line->ptr, rest.ptr);
    *line = str_skip(rest, rest.len > 0);
    return str_trim(command);
}

/* White space does not end a word inside brackets, or beside the '=' and ':' of `x = 1 : i32`. */
static bool word_goes_on(Str word, Str rest) {
    rest = str_trim(rest);
    return rest.len && (rest.ptr[0] == '=' || rest.ptr[0] == ':' || str_ends(word, STR("=")) ||
                        str_ends(word, STR(":")));
}

/* Quotes and backslashes are the shell's in a name or a path, and MLIR's after '=' or a bracket. */
Str command_take_word(Arena *arena, Str *text) {
    Buf word = {0};
    bool literal = false;
    for (int depth = 0; text->len;) {
        Str unit = {text->ptr, unit_length(*text)};
        char c = unit.ptr[0];
        if (isspace((unsigned char)c) && depth <= 0 &&
            !word_goes_on(str_trim(buf_str(&word)), *text))
            break;
        *text = str_skip(*text, unit.len);
        depth += (strchr("([{<", c) != NULL) -
                 (strchr(")]}>", c) && !(c == '>' && str_ends(buf_str(&word), STR("-"))));
        literal |= depth > 0 || c == '=';
        if (!literal && unit.len > 1)
            unit = (Str){unit.ptr + 1, unit.len - (c == '\\' ? 1 : 2)};
        buf_add(&word, unit);
    }
    *text = str_trim(*text);
    Str kept = arena_str(arena, buf_str(&word));
    buf_free(&word);
    return kept;
}

static bool fits_usage(const Command *command, size_t count) {
    size_t least = 0, most = 0;
    for (Str usage = str_of(command->usage); usage.len; most++)
        least += str_cut(&usage, ' ').ptr[0] != '[';
    return count >= least && (count <= most || strstr(command->usage, "..."));
}

/* A script has no cursor and no marks, so it gets the nodes that they stood for. */
static void write_word_for_script(Session *s, Str word, Str typed) {
    Str rest = word, node = str_trim(str_cut(&rest, '='));
    NodeRefs nodes = {0};
    if ((str_is(node, ".") || str_is(node, "marked")) && session_find_targets(s, node, &nodes))
        typed = str_skip(word, node.len);
    vec_each (each, &nodes) {
        buf_puts(&s->replay, each > nodes.items ? "," : "");
        write_node_word(&s->replay, *each);
    }
    buf_add(&s->replay, typed);
    s->error.len = 0;
    vec_free(&nodes);
}

static void write_for_script(Session *s, const Command *command, const Words *words,
                             const Words *typed) {
    buf_puts(&s->replay, command->name);
    for (size_t i = 1; i < words->count; i++) {
        buf_char(&s->replay, ' ');
        write_word_for_script(s, words->items[i], str_trim(typed->items[i]));
    }
    if (words->count == 1 && command_has(command, CMD_EDITS_CURSOR) && s->cursor.op) {
        buf_char(&s->replay, ' ');
        write_node_word(&s->replay, s->cursor);
    }
}

static bool dispatch(Session *s, const Command *command, const Words *words, const Words *typed) {
    if (command_has(command, CMD_REACHES_OUTSIDE) && s->untrusted_depth)
        return fail(&s->error,
                    "a lesson or a recovery file may not use %s, which can act outside islet",
                    command->name);
    if (!fits_usage(command, words->count - 1))
        return fail(&s->error, "usage: %s%s%s", command->name, *command->usage ? " " : "",
                    command->usage);
    write_for_script(s, command, words, typed);
    Str after_first =
        words->count > 2 ? str_between(typed->items[2].ptr, str_end(vec_last(typed))) : STR("");
    Str all =
        words->count > 1 ? str_between(typed->items[1].ptr, str_end(vec_last(typed))) : STR("");
    Module *module = session_module(s);
    size_t mark = journal_mark(&module->journal);
    bool ok = command->run(s, (Args){command, words->items + 1, words->count - 1, after_first, all,
                                     is_forced(words->items[0])});
    if (ok && journal_has_uncommitted(&module->journal) && command_has(command, CMD_SORTS_OPS))
        order_sort_changed_blocks(module, mark);
    return ok && (!journal_has_uncommitted(&module->journal) ||
                  changes_can_be_written(module, mark, &s->error));
}

static void notice_change_on_disk(Session *s) {
    bool is_stale = s->screen && stage_is_stale(document_stage(&s->document));
    if (is_stale && !s->knows_file_is_stale)
        session_remark(s, "The file has changed on disk; :reload reads it again.");
    s->knows_file_is_stale = is_stale;
}

static Str function_at_cursor(const Session *s) {
    const Op *function = s->cursor.op ? op_function(s->cursor.op) : NULL;
    return function ? op_symbol(function) : STR("");
}

/* Makes a revision of the command's changes, if there are any, and logs it. */
static void commit(Session *s, const Command *command, Module *module, Str function) {
    buf_add(&s->replay_prefix, buf_str(&s->replay));
    if (!journal_commit(module, buf_str(&s->replay_prefix)))
        return;
    vec_last(&module->journal.revisions).keeps_behaviour =
        command_has(command, CMD_KEEPS_BEHAVIOUR) && !s->changes_behaviour;
    if (s->edit_log)
        edit_log_add(s->edit_log, &s->document, buf_str(&s->replay_prefix),
                     &(EditContext){s->first_id, module->op_count, digest_of_last_revision(module),
                                    function});
}

static void log_undo_or_redo(Session *s, const Command *command, size_t before, size_t after) {
    if (!s->edit_log || before == after || (command->run != cmd_undo && command->run != cmd_redo))
        return;
    Buf line = {0};
    buf_printf(&line, "%s %zu", command->name, MAX(before, after) - MIN(before, after));
    edit_log_add(s->edit_log, &s->document, buf_str(&line), NULL);
    buf_free(&line);
}

bool command_run(Session *s, Str text) {
    Arena arena = {0};
    Words words = {0}, typed = {0};
    for (Str rest = text; rest.len;) {
        const char *start = rest.ptr;
        vec_push(&words, command_take_word(&arena, &rest));
        vec_push(&typed, str_between(start, rest.ptr));
    }
    s->replay.len = s->replay_prefix.len = 0;
    s->changes_behaviour = s->keeps_partial_result = false;
    s->inexact.count = 0;
    Module *module = session_module(s);
    size_t revisions = module->journal.revisions.count;
    Str function = function_at_cursor(s);
    s->first_id = module->op_count;
    interrupted = false;
    const Command *command = words.count ? command_named(s, words.items[0]) : NULL;
    bool ok = !words.count || (command && dispatch(s, command, &words, &typed));
    if (ok && interrupted && !s->keeps_partial_result && journal_has_uncommitted(&module->journal))
        ok = fail(&s->error, "interrupted; nothing was changed");
    load_recipes_in_script(s);
    if (ok)
        commit(s, command, module, function);
    else
        journal_abandon(&module->journal);
    if (command)
        log_undo_or_redo(s, command, revisions, module->journal.revisions.count);
    write_edit_log(s);
    if (s->cursor.op && !op_is_live(s->cursor.op))
        s->cursor = (NodeRef){0};
    notice_change_on_disk(s);
    vec_free(&words);
    vec_free(&typed);
    arena_free(&arena);
    return ok;
}

bool command_run_untrusted(Session *s, Str lines) {
    enum { DEEPEST = 16 };
    if (s->untrusted_depth >= DEEPEST)
        return fail(&s->error, "the lesson's commands run themselves again and again");
    s->untrusted_depth++;
    Buf copy = {0};
    buf_add(&copy, lines);
    bool ok = true;
    for (lines = buf_str(&copy); ok && lines.len;) {
        s->remark.len = 0;
        ok = command_run(s, command_take(&lines));
    }
    buf_free(&copy);
    s->untrusted_depth--;
    return ok;
}

bool count_argument(Session *s, Args args, size_t *count) {
    uint32_t number = 1;
    bool all = args.count && str_is(args.words[0], "all");
    if (args.count && !all && (!str_to_count(args.words[0], &number) || !number))
        return fail(&s->error, "%s takes a number from 1 up, or all", args.command->name);
    *count = all ? SIZE_MAX : number;
    return true;
}

Str shell_argument(Buf *line, Str typed) {
    bool is_quoted = typed.len > 1 && typed.ptr[0] != '\\' && unit_length(typed) == typed.len;
    bool has_escapes = is_quoted && typed.ptr[0] == '"';
    Str text = is_quoted ? (Str){typed.ptr + 1, typed.len - 2} : typed;
    for (size_t i = 0; i < text.len; i++) {
        i += has_escapes && text.ptr[i] == '\\' && strchr("\"\\", text.ptr[i + 1]);
        buf_char(line, text.ptr[i]);
    }
    return str_of(buf_cstr(line));
}

const char *path_argument(Buf *path, Str word) {
    const char *home = getenv("HOME");
    bool from_home = home && str_starts(word, STR("~/"));
    buf_puts(path, from_home ? home : "");
    buf_add(path, str_skip(word, from_home));
    return buf_cstr(path);
}

void command_quote_word(Buf *out, Str word) {
    for (size_t i = 0; i < word.len; i++) {
        if (strchr(" \t\"';\\#=()[]{}<>", word.ptr[i]))
            buf_char(out, '\\');
        buf_char(out, (unsigned char)word.ptr[i] < ' ' ? '?' : word.ptr[i]);
    }
}

const char *command_line(Arena *arena, const char *name, Str word) {
    Buf line = {0};
    buf_printf(&line, "%s ", name);
    command_quote_word(&line, word);
    const char *text = arena_str(arena, buf_str(&line)).ptr;
    buf_free(&line);
    return text;
}
