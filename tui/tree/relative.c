/* On the screen, a row leaves out of its names the scope that a row above it has said. */
#include "ir/naming.h"
#include "tui/tree/tree.h"

static Str without_end(Str text, Str end) {
    return (Str){text.ptr, text.len - (str_ends(text, end) ? end.len : 0)};
}

Str row_scope(const Row *row) {
    if (row->kind == ROW_GROUP)
        return without_end(row->of.group->name, STR("/"));
    if (row->kind == ROW_LAYER)
        return row->of.layer->path;
    /* TensorFlow names a frame after the scope of its loop, in one of these two ways. */
    if (row->kind == ROW_LOOP || row->kind == ROW_COND)
        return without_end(without_end(row->of.context->name, STR("/while_context")), STR("/"));
    return row->kind == ROW_OP ? op_node_name(row->op) : STR("");
}

/* A name begins after a style mark, or after that and a sign. */
static size_t name_start(Str text, size_t mark) {
    Str rest = str_skip(text, mark + 2);
    bool has_sign = str_starts(rest, STR("↻ ")) || str_starts(rest, STR("◇ "));
    return mark + 2 + (has_sign ? strlen("↻ ") : 0);
}

static size_t said_length(const Row *row, Str name) {
    enum { MOST_LEVELS = 32 };
    size_t longest = 0;
    int level = 0;
    for (row = row->parent; row && row->parent && level++ < MOST_LEVELS; row = row->parent) {
        Str scope = row_scope(row);
        if (scope.len && name.len > scope.len + 1 && name.ptr[scope.len] == '/' &&
            name.ptr[scope.len + 1] != MARKUP_STYLE && str_starts(name, scope))
            longest = MAX(longest, scope.len + 1);
    }
    return longest;
}

static void drop_said_scopes(Buf *cell, const Row *row) {
    Str text = buf_str(cell);
    Buf shorter = {0};
    size_t copied = 0;
    for (size_t i = 0; i + 1 < text.len; i++) {
        if (text.ptr[i] != MARKUP_STYLE)
            continue;
        size_t start = name_start(text, i);
        buf_add(&shorter, str_between(text.ptr + copied, text.ptr + start));
        copied = start + said_length(row, str_skip(text, start));
        i = copied - 1;
    }
    buf_add(&shorter, str_skip(text, copied));
    SWAP(*cell, shorter);
    buf_free(&shorter);
}

void row_relative_text(Tree *tree, Row *row, RowText *text) {
    row_text(tree, row, text);
    if (row->kind != ROW_GROUP)
        drop_said_scopes(&text->name, row);
    drop_said_scopes(&text->what, row);
    drop_said_scopes(&text->controls, row);
}
