#include "tui/session/cost_text.h"

#include "tui/drawing/canvas.h"

enum { NAME_WIDTH = 34, COUNT_WIDTH = 13, BYTES_WIDTH = 11, PRODUCTS_WIDTH = 18, MOST_ROWS = 1000 };

void write_count(Buf *out, int64_t count) {
    if (count >= 1000) {
        write_count(out, count / 1000);
        buf_printf(out, ",%03d", (int)(count % 1000));
    } else {
        buf_int(out, count);
    }
}

void write_bytes(Buf *out, int64_t bytes) {
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB", "EB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 999.95; unit++)
        amount /= 1000;
    buf_printf(out, "%.*f %s", unit > 0, amount, units[unit]);
}

typedef struct Figure {
    int64_t amount, left_out;
    void (*write)(Buf *out, int64_t amount);
} Figure;

/* At the right of its column. It is a lower bound if it leaves something out. */
static void write_figure(Buf *out, size_t width, Figure figure) {
    Buf text = {0};
    buf_puts(&text, !figure.left_out ? "" : figure.amount ? ">" : "?");
    if (figure.amount || !figure.left_out)
        figure.write(&text, figure.amount);
    buf_spaces(out, 2 + width - MIN(text.len + 2, width));
    styled(out, figure.amount || figure.left_out ? STYLE_PLAIN : STYLE_FAINT, buf_str(&text));
    buf_free(&text);
}

static Figure parameters_of(const Cost *cost) {
    return (Figure){cost->parameters, cost->unsized_parameters, write_count};
}

static Figure bytes_of(const Cost *cost) {
    return (Figure){cost->bytes, cost->unsized_parameters, write_bytes};
}

static Figure products_of(const Cost *cost) {
    return (Figure){cost->multiply_adds, cost->unsized_products, write_count};
}

static void list_unsized(Listing *out, int64_t count, const char *noun) {
    if (count)
        listing_add(out, STYLE_FAINT, "  This leaves out %lld %s%s whose sizes are not known.",
                    (long long)count, noun, plural((size_t)count));
}

void list_total_costs(Listing *out, const Costs *costs) {
    const Cost *cost = &costs->all.cost;
    Buf *line = &out->draft;
    write_figure(line, PRODUCTS_WIDTH, parameters_of(cost));
    styledf(line, STYLE_PLAIN, "  parameter%s", plural((size_t)cost->parameters));
    if (costs->in_variables) {
        styled(line, STYLE_FAINT, STR(", "));
        if (costs->in_variables < cost->parameters)
            write_count(line, costs->in_variables);
        buf_puts(line, costs->in_variables < cost->parameters ? " of them in variables"
                                                              : "all in variables");
    }
    listing_end_line(out);
    write_figure(line, PRODUCTS_WIDTH, bytes_of(cost));
    listing_add(out, STYLE_PLAIN, "  of parameters");
    write_figure(line, PRODUCTS_WIDTH, products_of(cost));
    styledf(line, STYLE_PLAIN, "  multiply-add%s", plural((size_t)cost->multiply_adds));
    listing_add(out, STYLE_FAINT, "%s", costs->assumes_batch ? " for a batch of 1" : "");
    if (costs->has_control_flow && cost->multiply_adds)
        listing_add(out, STYLE_FAINT, "  Each branch counts, and one iteration of each loop.");
    list_unsized(out, cost->unsized_parameters, "variable");
    list_unsized(out, cost->unsized_products, "product");
    if (costs->is_partial)
        listing_add(out, STYLE_FAINT, "  This leaves out calls that cannot be followed.");
}

/* Scopes. */

/* A layer, with one product and its weights, is one row however many scopes it has inside. */
static bool holds_layers(const Scope *scope) {
    size_t with_products = 0;
    for (const Scope *inner = scope->first; inner; inner = inner->next) {
        with_products += inner->cost.multiply_adds || inner->cost.unsized_products;
        if (with_products > 1 || holds_layers(inner))
            return true;
    }
    return false;
}

static void list_scope(Listing *out, const Scope *scope, size_t depth) {
    Buf *line = &out->draft, name = {0};
    styled(&name, holds_layers(scope) ? STYLE_STRONG : STYLE_PLAIN, scope->name);
    buf_spaces(line, 2 * depth);
    styled_shortened(line, buf_str(&name), NAME_WIDTH - 2 * (int)depth);
    buf_spaces(line, NAME_WIDTH - MIN(text_width(buf_str(line)), NAME_WIDTH));
    write_figure(line, COUNT_WIDTH, parameters_of(&scope->cost));
    write_figure(line, BYTES_WIDTH, bytes_of(&scope->cost));
    write_figure(line, PRODUCTS_WIDTH, products_of(&scope->cost));
    listing_end_line(out)->node = node_of_op(scope->op);
    buf_free(&name);
}

/* A scope that has all of a model's costs is opened in any case. */
static void list_inner_scopes(Listing *out, const Scope *outer, size_t depth, bool is_whole,
                              size_t last_line) {
    is_whole &= outer->first == outer->last;
    for (const Scope *scope = outer->first; scope && out->lines.count < last_line;
         scope = scope->next) {
        list_scope(out, scope, depth);
        if (holds_layers(scope) || (is_whole && scope->first != scope->last))
            list_inner_scopes(out, scope, depth + 1, is_whole, last_line);
    }
}

void list_scope_costs(Listing *out, const Costs *costs) {
    if (!costs->all.first)
        return;
    listing_end_line(out);
    styledf(&out->draft, STYLE_STRUCTURE, "%-*s", NAME_WIDTH, "Scopes");
    listing_add(out, STYLE_FAINT, "%*s%*s%*s", COUNT_WIDTH, "parameters", BYTES_WIDTH, "bytes",
                PRODUCTS_WIDTH, "multiply-adds");
    size_t last_line = out->lines.count + MOST_ROWS;
    list_inner_scopes(out, &costs->all, 1, true, last_line);
    if (out->lines.count == last_line)
        listing_add(out, STYLE_FAINT, "  … and more");
}
