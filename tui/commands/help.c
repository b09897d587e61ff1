/* Help on everything, or on one word. */
#include "ir/support/suggest.h"
#include "tui/commands/handlers.h"
#include "tui/commands/help_tables.h"
#include "tui/session/fuzzy.h"
#include "tui/session/op_help.h"

static void add_heading(Listing *out, const char *title) {
    if (out->lines.count)
        listing_end_line(out);
    listing_add(out, STYLE_STRUCTURE, "%s", title);
}

/* Choosing it gives the help on `more`, unless that is NULL. */
static void add_entry(Listing *out, const char *left, Str help, const char *more) {
    enum { LEFT_WIDTH = 24 };
    styledf(&out->draft, STYLE_STRONG, "  %s", left);
    buf_spaces(&out->draft, 1 + LEFT_WIDTH - MIN(text_width(str_of(left)), LEFT_WIDTH));
    buf_char(&out->draft, MARKUP_HANG);
    listing_add(out, STYLE_PLAIN, "%.*s", STR_ARG(help))->command =
        more ? command_line(&out->arena, "help", str_of(more)) : NULL;
}

static bool is_available(const Session *s, const Command *command) {
    return command && (s->screen || !command_has(command, CMD_NEEDS_SCREEN));
}

static void list_command(Session *s, const Command *command) {
    Buf left = {0};
    bool has_keys = s->screen && command->keys;
    if (has_keys)
        buf_printf(&left, "%s  ", command->keys);
    if (!has_keys || !command_has(command, CMD_NEEDS_SCREEN))
        buf_printf(&left, "%s%s %s", s->screen ? ":" : "", command->name, command->usage);
    add_entry(&s->results, buf_cstr(&left), str_of(command->help), command->name);
    buf_free(&left);
}

static void list_topic(Listing *out, const Topic *topic) {
    add_entry(out, topic->name, str_of(topic->summary), topic->name);
}

static void list_sign(Listing *out, const Sign *sign) {
    add_entry(out, sign->look, str_of(sign->meaning), NULL);
}

static void list_signs(Listing *out, unsigned places) {
    static const char *const titles[] = {
        [IN_TREE] = "Signs in the tree", [IN_DRAWING] = "Signs in the drawing"};
    for (unsigned place = IN_TREE; place <= IN_DRAWING; place++) {
        if (places & place)
            add_heading(out, titles[place]);
        for (const Sign *sign = all_signs; sign->look; sign++)
            if (sign->places & places & place)
                list_sign(out, sign);
    }
}

static void explain_topic(Session *s, const Topic *topic) {
    add_heading(&s->results, topic->summary);
    if (topic->text) {
        buf_char(&s->results.draft, MARKUP_HANG);
        listing_add(&s->results, STYLE_PLAIN, "%s", topic->text);
    }
    for (Str names = str_of(topic->commands); names.len;) {
        const Command *command = command_find(str_cut(&names, ' '));
        if (is_available(s, command))
            list_command(s, command);
    }
    list_signs(&s->results, topic->signs);
}

static void explain_command(Listing *out, const Command *command) {
    listing_add(out, STYLE_STRONG, "%s %s", command->name, command->usage);
    listing_add(out, STYLE_PLAIN, "%s", command->help);
    if (command->keys)
        listing_add(out, STYLE_PLAIN, "Keys: %s", command->keys);
    if (command_has(command, CMD_NEEDS_SCREEN))
        listing_add(out, STYLE_PLAIN, "It works only on the screen.");
    listing_add(out, STYLE_PLAIN, "Example: %s",
                command->example ? command->example : command->name);
}

static void list_everything(Session *s) {
    Listing *out = &s->results;
    const Topic *here = s->screen ? topic_of_view(s->screen) : NULL;
    if (here)
        explain_topic(s, here);
    each_command (command, group) {
        if (is_available(s, command) && command == group->commands)
            add_heading(out, group->title);
        if (is_available(s, command))
            list_command(s, command);
    }
    add_heading(out, "Topics, for `help TOPIC`; `help Conv2D` explains an op");
    for (const Topic *topic = all_topics; topic->name; topic++)
        list_topic(out, topic);
    add_heading(out, "Words");
    add_entry(out, "NODE",
              STR("A node's name (while/Exit, split:1, ^init, add@function), a %value, or . for "
                  "the cursor."),
              "nodes");
    if (here)
        list_signs(out, ~here->signs);
}

/* In the singular too, and without its article. */
static const Topic *topic_named(Str word) {
    for (const Topic *topic = all_topics; topic->name; topic++) {
        Str name = str_of(topic->name);
        Str bare = str_skip(name, str_starts(name, STR("the-")) ? strlen("the-") : 0);
        if (str_eq(word, name) || str_eq(word, bare) ||
            (str_ends(name, STR("s")) && str_eq(word, (Str){name.ptr, name.len - 1})))
            return topic;
    }
    return NULL;
}

/* As the op spells it, or empty. */
static Str op_named(Str word) {
    word = str_skip(word, memchr(word.ptr, '.', word.len) ? strcspn(word.ptr, ".") + 1 : 0);
    for (size_t i = 0; op_help_name(i).len; i++)
        if (str_eq(op_help_name(i), word))
            return word;
    return STR("");
}

static void offer_instances(Listing *out, Str kind) {
    listing_end_line(out);
    listing_add(out, STYLE_FAINT, "→ the nodes of this kind")->command =
        arena_printf(&out->arena, "find op=%.*s", STR_ARG(kind)).ptr;
}

static bool mentions(const Fuzzy *sought, const char *text) {
    return text && fuzzy_find_exact(sought, str_of(text));
}

/* Returns whether any help has the word. */
static bool list_mentions(Session *s, Str word) {
    Listing *out = &s->results;
    Fuzzy sought = {0};
    fuzzy_set(&sought, word);
    size_t before = out->lines.count;
    add_heading(out, arena_printf(&out->arena, "Where the help has \"%s\"", word.ptr).ptr);
    size_t first = out->lines.count;
    for (const Topic *topic = all_topics; topic->name; topic++)
        if (mentions(&sought, topic->name) || mentions(&sought, topic->summary) ||
            mentions(&sought, topic->text))
            list_topic(out, topic);
    each_command (command, group)
        if (is_available(s, command) &&
            (mentions(&sought, command->name) || mentions(&sought, command->help) ||
             mentions(&sought, command->usage)))
            list_command(s, command);
    for (const Sign *sign = all_signs; sign->look; sign++)
        if (mentions(&sought, sign->look) || mentions(&sought, sign->meaning))
            list_sign(out, sign);
    for (size_t i = 0; op_help_name(i).len; i++) {
        const char *name = op_help_name(i).ptr;
        Str summary = help_on_op(str_of(name));
        if (mentions(&sought, name) || fuzzy_find_exact(&sought, summary))
            add_entry(out, name, summary, name);
    }
    if (out->lines.count == first)
        out->lines.count = before;
    return out->lines.count > before;
}

static bool report_unknown_word(Session *s, Str word) {
    Suggestion suggestion = {.typed = word};
    each_command (command, group)
        suggestion_consider(&suggestion, str_of(command->name));
    for (const Topic *topic = all_topics; topic->name; topic++)
        suggestion_consider(&suggestion, str_of(topic->name));
    for (size_t i = 0; op_help_name(i).len; i++)
        suggestion_consider(&suggestion, op_help_name(i));
    fail(&s->error, "the help has nothing on %s", word.ptr);
    return suggestion_offer(&suggestion, &s->error);
}

static bool explain_word(Session *s, Str word) {
    const Command *command = command_find(str_skip(word, word.len > 1 && word.ptr[0] == ':'));
    const Topic *topic = topic_named(word);
    command = command ? command : command_for_key(word.ptr);
    if (command)
        explain_command(&s->results, command);
    if (topic)
        explain_topic(s, topic);
    /* A key may be a sign as well. */
    for (const Sign *sign = all_signs; command && word.len == 1 && sign->look; sign++)
        if (str_ends(str_of(sign->look), word))
            list_sign(&s->results, sign);
    if (command || topic)
        return true;
    bool is_op = list_op_help(&s->results, word);
    if (!is_op || !op_named(word).len)
        return list_mentions(s, word) || is_op || report_unknown_word(s, word);
    if (s->screen)
        offer_instances(&s->results, op_named(word));
    return true;
}

bool cmd_help(Session *s, Args args) {
    if (args.count)
        return explain_word(s, args.count == 1 ? args.words[0]
                                               : arena_str(&s->results.arena, args.typed));
    list_everything(s);
    if (s->screen)
        session_remark(s, "/ searches this help, and Enter tells more of a line.");
    return true;
}
