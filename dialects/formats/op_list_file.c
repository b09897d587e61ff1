#include "dialects/formats/op_list_file.h"

#include "dialects/formats/document.h"
#include "dialects/formats/graphdef/proto.h"
#include "ir/support/file.h"

#include <ctype.h>

enum { MOST_NAMED_IN_WARNING = 5, LONGEST_QUOTE = 40 };

typedef struct ListReader {
    TargetList *list;
    Table by_name; /* of Pair: ListedOp */
    Arena scratch;
    Buf *warning, *error;
    size_t unknown_count, lower_case_count; /* of names; the second of the unknown ones */
} ListReader;

static bool is_op_name(Str word) {
    for (size_t i = 0; i < word.len; i++)
        if (!isalnum((unsigned char)word.ptr[i]) && word.ptr[i] != '_' && word.ptr[i] != '>')
            return false;
    return word.len && !isdigit((unsigned char)word.ptr[0]);
}

/* A later one replaces an earlier, as in TensorFlow's histories of its ops. */
static ListedOp *add_op(ListReader *r, Str name) {
    ListedOp *op = arena_new(&r->scratch, ListedOp);
    *op = (ListedOp){arena_str(&r->list->arena, name).ptr};
    return map_pair(&r->by_name, &r->scratch, str_of(op->name))->value = op;
}

static int compare_listed(const void *a, const void *b) {
    return strcmp(((const ListedOp *)a)->name, ((const ListedOp *)b)->name);
}

static void sort_ops(ListReader *r) {
    TargetList *list = r->list;
    ListedOp *ops = arena_array(&list->arena, ListedOp, r->by_name.count);
    for (size_t i = 0; i < r->by_name.capacity; i++)
        if (r->by_name.slots[i].item)
            ops[list->count++] = *(ListedOp *)((Pair *)r->by_name.slots[i].item)->value;
    qsort(ops, list->count, sizeof *ops, compare_listed);
    list->ops = ops;
}

/* An OpList. */

static void add_allowed_values(Arena *arena, ListedAttr *attr, const AttrList *allowed) {
    for (size_t i = 0; i < allowed->n_type; i++)
        attr->types |= (unsigned)allowed->type[i] < DTYPE_COUNT ? 1U << allowed->type[i] : 1U;
    Str *choices = arena_array(arena, Str, allowed->n_s);
    for (size_t i = 0; i < allowed->n_s; i++)
        choices[i] = arena_str(arena, bytes_str(allowed->s[i]));
    attr->choices = choices;
    attr->choice_count = allowed->n_s;
}

static void add_signature(ListReader *r, const OpSignature *signature) {
    Arena *arena = &r->list->arena;
    ListedAttr *attrs = arena_array(arena, ListedAttr, signature->n_attr);
    for (size_t i = 0; i < signature->n_attr; i++) {
        const AttrDef *def = signature->attr[i];
        attrs[i] =
            (ListedAttr){arena_str(arena, str_of(def->name)).ptr, .minimum = def->minimum,
                         .has_minimum = def->has_minimum, .is_required = !def->default_value};
        if (def->allowed_values && def->allowed_values->value_case == ATTR_VALUE__VALUE_LIST)
            add_allowed_values(arena, &attrs[i], def->allowed_values->list);
    }
    ListedOp *op = add_op(r, str_of(signature->name));
    op->attrs = attrs;
    op->attr_count = signature->n_attr;
    /* An OpList that gives only names says nothing of attributes. */
    r->list->has_attrs |= signature->n_attr || signature->n_input_arg || signature->n_output_arg;
}

static bool add_signatures(ListReader *r, const SignatureList *signatures) {
    for (size_t i = 0; i < signatures->n_op; i++) {
        if (!is_op_name(str_of(signatures->op[i]->name)))
            return fail(r->error, "op number %zu of this OpList has no valid name", i + 1);
        add_signature(r, signatures->op[i]);
    }
    return true;
}

/* NULL if the bytes are something else. */
static const SignatureList *unpack_signatures(ListReader *r, Str bytes) {
    Buf ignored = {0};
    const Schema *schema = &signature_list__descriptor;
    const SignatureList *signatures = proto_scan(schema, bytes, &ignored)
                                          ? (void *)proto_unpack(&r->scratch, schema, bytes)
                                          : NULL;
    buf_free(&ignored);
    bool is_op_list = signatures && signatures->n_op && !signatures->base.n_unknown_fields &&
                      is_op_name(str_of(signatures->op[0]->name));
    return is_op_list ? signatures : NULL;
}

/* Text. */

/* Names are ASCII, so any other character can become a space. Leaves other text as it is. */
static void narrow_utf16(Buf *text) {
    Str all = buf_str(text);
    bool has_mark = str_starts(all, STR("\xFF\xFE")) || str_starts(all, STR("\xFE\xFF"));
    if (!has_mark && !format_looks_utf16(all))
        return;
    size_t low = all.ptr[0] == '\xFE' || !all.ptr[0];
    text->len /= 2;
    for (size_t i = 0; i < text->len; i++) {
        char c = all.ptr[2 * i + low];
        text->data[i] = all.ptr[2 * i + 1 - low] || !isascii(c) ? (char)' ' : c;
    }
}

/* Bytes beyond ASCII come from curly quotes, bullets and non-breaking spaces. */
static bool is_separator(char c) {
    return !isascii(c) || isspace(c) || (c && strchr(",;\"'`[](){}|*-", c));
}

static bool begins_comment(Str text) {
    return str_starts(text, STR("#")) || str_starts(text, STR("//"));
}

/* Empty at the end. */
static Str take_word(Str *text) {
    while (text->len && (is_separator(*text->ptr) || begins_comment(*text))) {
        bool in_comment = begins_comment(*text);
        do
            *text = str_skip(*text, 1);
        while (in_comment && text->len && *text->ptr != '\n' && *text->ptr != '\r');
    }
    const char *start = text->ptr;
    while (text->len && !is_separator(*text->ptr) && !begins_comment(*text))
        *text = str_skip(*text, 1);
    return str_between(start, text->ptr);
}

static Str without_prefixes(Str word) {
    static const char *const prefixes[] = {"tf.", "tf_executor.", "compat.v1.", "raw_ops."};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (str_starts(word, str_of(prefixes[i])))
            word = str_skip(word, strlen(prefixes[i]));
    return str_starts(word, STR("NextIteration.")) ? STR("NextIteration") : word;
}

static void note_unknown_name(ListReader *r, Str name) {
    r->lower_case_count += islower((unsigned char)*name.ptr) != 0;
    if (r->unknown_count++ >= MOST_NAMED_IN_WARNING)
        return;
    if (r->unknown_count == 1)
        buf_printf(r->warning,
                   "%s names ops that TensorFlow lacks:", target_label(&r->list->target));
    buf_printf(r->warning, "%s %.*s", r->unknown_count == 1 ? "" : ",",
               (int)MIN(name.len, LONGEST_QUOTE), name.ptr);
    Str nearest = tf_similar_op(name);
    if (nearest.len)
        buf_printf(r->warning, " (did you mean %.*s?)", STR_ARG(nearest));
}

static bool refuse_word(ListReader *r, Str text, Str word) {
    size_t line = 1;
    for (const char *at = text.ptr; at < word.ptr; at++)
        line += *at == '\n';
    return fail(r->error, "this is no list of ops: line %zu has \"%.*s\"", line,
                (int)MIN(word.len, LONGEST_QUOTE), word.ptr);
}

static bool add_names(ListReader *r, Str text) {
    for (Str rest = text, word = take_word(&rest); word.len; word = take_word(&rest)) {
        Str name = without_prefixes(word);
        if (!is_op_name(name))
            return refuse_word(r, text, word);
        if (!map_get(&r->by_name, name) && !tf_op_named(name))
            note_unknown_name(r, name);
        add_op(r, name);
    }
    if (r->unknown_count > MOST_NAMED_IN_WARNING)
        buf_printf(r->warning, " and %zu more", r->unknown_count - MOST_NAMED_IN_WARNING);
    buf_puts(r->warning, r->unknown_count ? "." : "");
    if (r->unknown_count == r->by_name.count || r->lower_case_count * 2 > r->by_name.count)
        return fail(r->error, "this is no list of ops: %s",
                    r->unknown_count ? buf_cstr(r->warning) : "it names none");
    return true;
}

static bool add_text(ListReader *r, Buf *contents) {
    narrow_utf16(contents);
    buf_cstr(contents);
    Str text = str_without_bom(buf_str(contents)), rest = text, first = take_word(&rest);
    if (format_looks_binary(text) || memchr(text.ptr, 0, text.len))
        return fail(r->error, "this is no list of ops: it is neither text nor a whole OpList");
    if (!str_is(first, "op") && !str_is(first, "op:"))
        return add_names(r, text);
    const Message *message =
        proto_parse_text(&r->scratch, &signature_list__descriptor, text, r->error);
    return message && add_signatures(r, (const SignatureList *)message);
}

TargetList *read_target_list(const char *path, Buf *warning, Buf *error) {
    ListReader r = {target_list_create(path), .warning = warning, .error = error};
    Buf contents = {0};
    bool ok = file_read(path, &contents, error);
    if (ok) {
        const SignatureList *signatures = unpack_signatures(&r, buf_str(&contents));
        ok = signatures ? add_signatures(&r, signatures) : add_text(&r, &contents);
    }
    ok = ok && (r.by_name.count || fail(error, "this is no list of ops: it names none"));
    if (ok)
        sort_ops(&r);
    else
        target_list_free(r.list);
    buf_free(&contents);
    table_free(&r.by_name);
    arena_free(&r.scratch);
    return ok ? r.list : NULL;
}
