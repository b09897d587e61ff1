/* A node's attributes, its signature and its place in the source. */
#include "dialects/builtin/func.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/verify.h"
#include "ir/dense.h"
#include "ir/naming.h"
#include "ir/symbols.h"
#include "ir/text/print.h"
#include "tui/session/op_help.h"
#include "tui/tree/detail_parts.h"

static bool preview_dense(Buf *out, const Attr *attr) {
    enum { MOST_ELEMENTS = 6 };
    Dense dense;
    bool ok = attr->kind == ATTR_DENSE && dense_decode(attr, MOST_ELEMENTS, &dense, NULL);
    if (ok)
        dense_print(out, &dense);
    if (attr->kind == ATTR_DENSE)
        dense_free(&dense);
    return ok;
}

void preview_attr(Buf *out, Module *module, const Attr *attr) {
    Buf text = {0};
    if (!preview_dense(&text, attr))
        print_attr_excerpt(&text, module, attr);
    detail_cut(out, STYLE_PLAIN, &text);
}

static Op *symbol_named_by(const Op *op, const Attr *attr) {
    const Attr *symbol = attr->kind == ATTR_DIALECT && attr->count ? attr->entries[0].value : attr;
    return symbol->kind == ATTR_SYMBOL ? symbol_lookup(op, symbol->text) : NULL;
}

static bool is_no_device(const Entry *entry) {
    return str_is(entry->name, "device") && attr_is(entry->value, ATTR_STRING) &&
           !entry->value->text.len;
}

static void describe_all_attrs(Detail *detail, const Op *op, const Attr *dict) {
    for (uint32_t i = 0; i < MIN(dict->count, detail->most_edges); i++) {
        const Entry *entry = &dict->entries[i];
        if (is_no_device(entry))
            continue;
        Buf *line = detail_line(detail);
        styled(line, STYLE_PLAIN, entry->name);
        styled(line, STYLE_FAINT, STR(" = "));
        preview_attr(line, detail_module(detail), entry->value);
        detail_end(detail, node_of_op(symbol_named_by(op, entry->value)));
    }
}

/* In brief. */

static void write_readable(Buf *out, Module *module, const Attr *attr) {
    Buf text = {0};
    if (attr_is_shape(attr) && attr->text.len > strlen("<>")) {
        buf_add(out, (Str){attr->text.ptr + 1, attr->text.len - strlen("<>")});
    } else if (attr_is_shape(attr)) {
        buf_puts(out, "scalar");
    } else if (attr->kind == ATTR_FLOAT) {
        buf_printf(out, "%g", attr_to_double(attr, 0));
    } else if (!preview_dense(out, attr)) {
        print_attr_excerpt(&text, module, attr);
        write_plain_literal(out, buf_str(&text));
    }
    buf_free(&text);
}

/* Equal values may be spelt differently, as 1 and 1 : i64 are. */
static bool is_default(Module *module, const TfAttr *declared, const Attr *value) {
    const Attr *usual = tf_default(module, declared);
    if (!usual || usual == value || usual->kind != value->kind)
        return usual == value;
    if (value->kind == ATTR_FLOAT)
        return (float)attr_to_double(usual, 0) == (float)attr_to_double(value, 0);
    Buf a = {0}, b = {0};
    write_readable(&a, module, usual);
    write_readable(&b, module, value);
    bool is_same = str_eq(buf_str(&a), buf_str(&b));
    buf_free(&a);
    buf_free(&b);
    return is_same;
}

/* Whether other lines tell it, or it is TensorFlow's note to itself. */
static bool is_told_elsewhere(const Op *op, Str name) {
    static const char *const told[] = {
        "name",         "sym_name",          "function_type",       "arg_attrs",
        "res_attrs",    "tf.entry_function", "operandSegmentSizes", "resultSegmentSizes",
        "is_stateless", "output_shapes"};
    for (size_t i = 0; i < COUNT_OF(told); i++)
        if (str_is(name, told[i]))
            return true;
    if (call_kind(op) && callee_count(op) &&
        (str_is(name, "config_proto") || str_is(name, callee_attr_name(op, 0)) ||
         str_is(name, callee_attr_name(op, callee_count(op) - 1))))
        return true;
    return (str_starts(name, STR("_")) && !str_starts(name, STR("_Xla"))) ||
           str_starts(name, STR("tf._"));
}

static bool is_worth_a_glance(const Op *op, const Entry *entry) {
    const TfOp *signature = detail_signature(op);
    const TfAttr *declared = signature ? tf_attr_named(signature, entry->name) : NULL;
    if (is_no_device(entry) || is_told_elsewhere(op, entry->name))
        return false;
    return !declared || !(tf_attr_describes(&signature->inputs, entry->name) ||
                          tf_attr_describes(&signature->outputs, entry->name) ||
                          is_default(op_module(op), declared, entry->value));
}

/* They share lines, as far as they fit. One that leads to a function has its own. */
static void describe_chosen_attrs(Detail *detail, const Op *op, const Attr *dict) {
    enum { GAP = 3 };
    Buf *line = &detail->out->draft, item = {0};
    for (uint32_t i = 0; i < MIN(dict->count, detail->most_edges); i++) {
        const Entry *entry = &dict->entries[i];
        if (!is_worth_a_glance(op_inner(op), entry))
            continue;
        Op *symbol = symbol_named_by(op, entry->value);
        Buf value = {0};
        item.len = 0;
        write_readable(&value, detail_module(detail), entry->value);
        styled(&item, STYLE_KIND, entry->name);
        styled(&item, STYLE_FAINT, STR(" = "));
        detail_cut(&item, STYLE_PLAIN, &value);
        size_t width = text_width(buf_str(line)) + GAP + text_width(buf_str(&item));
        if (line->len && (symbol || width > (size_t)detail->width))
            detail_end(detail, (NodeRef){0});
        if (line->len)
            buf_spaces(line, GAP);
        else
            detail_line(detail);
        buf_add(line, buf_str(&item));
        if (symbol)
            detail_end(detail, node_of_op(symbol));
    }
    if (line->len)
        detail_end(detail, (NodeRef){0});
    buf_free(&item);
}

void describe_attrs(Detail *detail, const Op *op, const Attr *dict) {
    if (!dict)
        return;
    (detail->shows_all ? describe_all_attrs : describe_chosen_attrs)(detail, op, dict);
    if (dict->count > detail->most_edges)
        detail_say_more(detail);
}

/* In full. */

void describe_signature(Detail *detail, const Op *op) {
    const TfOp *signature = tf_signature(op);
    if (!signature)
        return;
    Buf *line = detail_section(detail, "takes");
    const TfArgs *sides[] = {&signature->inputs, &signature->outputs};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        styled(line, STYLE_FAINT, str_of(i ? ") → (" : "("));
        vec_each (arg, sides[i])
            buf_printf(line, "%s%s%s%s", arg > sides[i]->items ? ", " : "",
                       arg->is_ref ? "ref " : "", arg->name, arg->is_list ? "…" : "");
    }
    buf_char(line, ')');
    detail_end(detail, (NodeRef){0});
    vec_each (attr, &signature->attrs) {
        if (attr->default_value && attr->role != ROLE_DERIVED && !op_attr(op, attr->name)) {
            styledf(detail_line(detail), STYLE_FAINT, "%s = %s by default", attr->name,
                    attr->default_value);
            detail_end(detail, (NodeRef){0});
        }
    }
    detail->heading = "traits";
    for (const TraitInfo *info = tf_traits; info->name; info++) {
        if (signature->traits & info->trait) {
            /* The names are long, so a pane that is only glanced at leaves them out. */
            Buf *text = detail_line(detail);
            if (detail->most_edges > EDGES_AT_A_GLANCE)
                styledf(text, STYLE_PLAIN, "%s: ", info->name);
            listing_add(detail->out, STYLE_FAINT, "%s", info->meaning);
        }
    }
}

void describe_source(Detail *detail, const Op *op) {
    Buf text = {0};
    if (op->flags & OP_VERBATIM) {
        print_op_excerpt(&text, op, true);
        detail_cut(detail_section(detail, "text"), STYLE_PLAIN, &text);
        detail_end(detail, (NodeRef){0});
    }
    detail->heading = "source";
    if (op_position(op).line) {
        styledf(detail_line(detail), STYLE_PLAIN, "line %u", op_position(op).line);
        detail_end(detail, (NodeRef){0});
    }
    if (op_location(op).len) {
        location_expand(&text, detail_module(detail), op_location(op));
        detail_cut(detail_line(detail), STYLE_FAINT, &text);
        detail_end(detail, (NodeRef){0});
    }
}
