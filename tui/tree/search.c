#include "tui/tree/search.h"

#include "ir/text/print.h"

enum { ROWS_AT_ONCE = 256 };

static char lower_case(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static void end_row(SearchColumn *column) {
    buf_char(&column->text, '\n');
    Str line = str_skip(buf_str(&column->text), column->lower_case.len);
    char *folded = buf_extend(&column->lower_case, line.len);
    for (size_t i = 0; i < line.len; i++) {
        folded[i] = lower_case(line.ptr[i]);
        column->counts[(uint8_t)line.ptr[i]]++;
    }
    vec_push(&column->ends, column->text.len);
}

static void add_row(SearchIndex *index, Row *row) {
    vec_push(&index->rows, row);
    row->place = (uint32_t)index->rows.count;
    row_search_text(&index->names.text, row);
    const Value *value = row->kind <= ROW_ARGUMENT ? row_node(row).value : NULL;
    if (value)
        print_value_to(&index->values.text, op_module(row->op), value);
    end_row(&index->names);
    end_row(&index->values);
}

/* Returns whether any rows were added. */
static bool extend(SearchIndex *index, Tree *tree, Pace *pace) {
    size_t added = 0;
    while (added < ROWS_AT_ONCE && pace_step(pace) && !index->is_complete) {
        Row *row = index->rows.count ? tree_next(tree, vec_last(&index->rows), REACH_ALL)
                                     : tree_first(tree);
        index->is_complete = !row;
        if (row)
            add_row(index, row);
        added += row != NULL;
    }
    return added > 0;
}

void search_prepare(SearchIndex *index, Tree *tree, Pace *pace) {
    while (extend(index, tree, pace)) {
    }
}

typedef struct Search {
    SearchIndex *index;
    Tree *tree;
    Pace *pace;
    Str wanted;
    const SearchColumn *column;
    const Buf *text;
} Search;

static size_t frequency(const Search *search, char c) {
    const size_t *counts = search->column->counts;
    bool is_folded = search->text != &search->column->text && c >= 'a' && c <= 'z';
    return counts[(uint8_t)c] + (is_folded ? counts[c - 'a' + 'A'] : 0);
}

/* Names are much alike, so it skips from one place of the rarest wanted byte to the next. */
static const char *find_wanted(const Search *search, Str text) {
    Str wanted = search->wanted;
    size_t rarest = 0;
    for (size_t i = 1; i < wanted.len; i++)
        if (frequency(search, wanted.ptr[i]) < frequency(search, wanted.ptr[rarest]))
            rarest = i;
    while (text.len >= wanted.len) {
        const char *at = memchr(text.ptr + rarest, wanted.ptr[rarest], text.len - wanted.len + 1);
        if (!at || memcmp(at - rarest, wanted.ptr, wanted.len) == 0)
            return at ? at - rarest : NULL;
        text = str_between(at - rarest + 1, str_end(text));
    }
    return NULL;
}

/* The first match among the indexed rows from `from` up to `to`; or `to`. */
static size_t match_between(const Search *search, size_t from, size_t to) {
    if (from >= to)
        return to;
    const size_t *ends = search->column->ends.items;
    const char *text = search->text->data;
    const char *found =
        find_wanted(search, str_between(text + (from ? ends[from - 1] : 0), text + ends[to - 1]));
    while (found && from < to) {
        size_t middle = (from + to) / 2;
        if (text + ends[middle] > found)
            to = middle;
        else
            from = middle + 1;
    }
    return to;
}

static Row *first_match(const Search *search, size_t from, size_t to) {
    SearchIndex *index = search->index;
    while (from < to && pace_step(search->pace) &&
           (from < index->rows.count || extend(index, search->tree, search->pace))) {
        size_t end = MIN(MIN(to, index->rows.count), from + ROWS_AT_ONCE);
        from = match_between(search, from, end);
        if (from < end)
            return index->rows.items[from];
    }
    return NULL;
}

static Row *last_match(const Search *search, size_t from, size_t to) {
    SearchIndex *index = search->index;
    if (to > index->rows.count)
        search_prepare(index, search->tree, search->pace);
    Row *last = NULL;
    for (to = MIN(to, index->rows.count); !last && from < to && pace_step(search->pace);) {
        size_t start = to - MIN(to - from, ROWS_AT_ONCE);
        for (size_t at = start; (at = match_between(search, at, to)) < to; at++)
            last = index->rows.items[at];
        to = start;
    }
    return last;
}

Row *search_rows(SearchIndex *index, Tree *tree, const Row *from, int direction, Str text,
                 Pace *pace) {
    bool has_capitals = false;
    for (size_t i = 0; i < text.len; i++)
        has_capitals |= lower_case(text.ptr[i]) != text.ptr[i];
    const SearchColumn *column = str_starts(text, STR("%")) ? &index->values : &index->names;
    Search search = {index, tree,   pace,
                     text,  column, has_capitals ? &column->text : &column->lower_case};
    while (from && from->is_repeat)
        from = from->parent;
    while (from && !from->place && extend(index, tree, pace)) {
    }
    size_t after = from ? from->place : 0, before = MAX(after, 1) - 1;
    Row *row =
        direction > 0 ? first_match(&search, after, SIZE_MAX) : last_match(&search, 0, before);
    if (!row)
        row =
            direction > 0 ? first_match(&search, 0, after) : last_match(&search, before, SIZE_MAX);
    return pace_is_stopped(pace) ? NULL : row;
}

static void clear_column(SearchColumn *column) {
    column->text.len = column->lower_case.len = column->ends.count = 0;
    memset(column->counts, 0, sizeof column->counts);
}

void search_clear(SearchIndex *index) {
    index->rows.count = 0;
    clear_column(&index->names);
    clear_column(&index->values);
    index->is_complete = false;
}

static void free_column(SearchColumn *column) {
    buf_free(&column->text);
    buf_free(&column->lower_case);
    vec_free(&column->ends);
}

void search_free(SearchIndex *index) {
    vec_free(&index->rows);
    free_column(&index->names);
    free_column(&index->values);
    index->is_complete = false;
}
