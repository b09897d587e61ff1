/* Offers on the prompt the command that most likely changes a node, filled in as it is now. */
#include "dialects/tf/op_table.h"
#include "ir/text/print.h"
#include "rewrite/edits/results.h"
#include "tui/commands/handlers.h"
#include "tui/screen/screen.h"
#include "tui/session/node_changes.h"
#include "tui/session/targets.h"

enum { MOST_ELEMENTS = 64 };

static void begin_line(Buf *line, const char *command, NodeRef node) {
    buf_printf(line, "%s ", command);
    write_node_word(line, node);
    buf_char(line, ' ');
}

static void write_shape(Buf *line, Integers sizes) {
    buf_puts(line, !sizes.items ? "*" : !sizes.count ? "scalar" : "");
    for (size_t i = 0; sizes.items && i < sizes.count; i++) {
        buf_puts(line, i ? "x" : "");
        if (sizes.items[i] < 0)
            buf_char(line, '?');
        else
            buf_printf(line, "%lld", (long long)sizes.items[i]);
    }
}

/* Those that are the op's own, and do not follow from its inputs. */
static void write_settings(Buf *out, const Op *op) {
    each_entry (entry, op->attrs) {
        const TfAttr *known = tf_attr_named(node_signature(op), entry->name);
        if (str_starts(entry->name, STR("_")) || str_is(entry->name, "device") ||
            attr_is(entry->value, ATTR_DENSE) || (known && known->role == ROLE_DERIVED))
            continue;
        buf_printf(out, "%s%.*s=", out->len ? " " : "", STR_ARG(entry->name));
        if (known && (attr_is(entry->value, ATTR_INTEGER) || attr_is(entry->value, ATTR_FLOAT)))
            buf_add(out, entry->value->text);
        else
            print_attr_to(out, op_module(op), entry->value);
    }
}

static void write_likely_edit(Buf *line, NodeRef node) {
    const Op *op = op_inner(node.op);
    if (op_has(op, TRAIT_CONSTANT)) {
        begin_line(line, "set", node);
        buf_puts(line, "value=");
        write_small_constant(line, op_attr(op, "value"), MOST_ELEMENTS);
    } else if (declares_shape(op)) {
        begin_line(line, "shape", node);
        write_shape(line, attr_integers(op_attr(op, "shape")));
    } else {
        Buf settings = {0};
        write_settings(&settings, op);
        begin_line(line, settings.len ? "set" : "kind", node);
        buf_add(line, settings.len ? buf_str(&settings) : op->kind->short_name);
        buf_free(&settings);
    }
}

bool cmd_change(Session *s, Args args) {
    NodeRef node;
    if (!s->screen)
        return fail(&s->error, "change works only on the screen; use set, shape, kind or edit");
    if (!session_find_node(s, args.count ? args.words[0] : STR("."), &node))
        return false;
    const Op *op = op_inner(node.op);
    bool is_plain_node = session_module(s)->rules.names_every_node && !op->region_count;
    if (!op_has(op, TRAIT_CONSTANT) && !is_plain_node)
        return cmd_edit(s, args);
    Buf line = {0};
    write_likely_edit(&line, node_of_op(node.op));
    if (prompt_read(s->screen, PROMPT_COMMAND, NULL, NULL, &line))
        buf_add(&s->screen->queued, buf_str(&line));
    buf_free(&line);
    return true;
}
