/* Types and attributes. */
#include "ir/dense.h"
#include "ir/text/printer.h"
#include "ir/text/scan.h"

enum { LONGEST_SHOWN_CONSTANT = 200 };

void print_quoted(Buf *out, Str bytes) {
    buf_char(out, '"');
    string_encode(out, bytes);
    buf_char(out, '"');
}

static void print_word_or_string(Printer *p, Str text) {
    if (is_bare_word(text))
        buf_add(p->out, text);
    else
        print_quoted(p->out, text);
}

void print_symbol(Printer *p, Str name) {
    buf_char(p->out, '@');
    print_word_or_string(p, name);
}

static void print_dialect_name(Printer *p, Str name) {
    Str rest = name;
    const Dialect *dialect =
        p->spelling.old_types ? module_dialect(p->module, str_cut(&rest, '.')) : NULL;
    if (dialect && dialect->old_name && rest.len)
        buf_printf(p->out, "%s.%.*s", dialect->old_name, STR_ARG(rest));
    else
        buf_add(p->out, name);
}

void print_type(Printer *p, const Type *type) {
    const char *at = type->text.ptr;
    for (const char *sigil = NULL; p->spelling.old_types && (sigil = strchr(at, '!'));) {
        buf_add(p->out, str_between(at, sigil + 1));
        at = scan_while(sigil + 1, CHAR_WORD);
        print_dialect_name(p, str_between(sigil + 1, at));
    }
    buf_add(p->out, str_between(at, str_end(type->text)));
}

void print_entry(Printer *p, const Entry *entry) {
    print_word_or_string(p, entry->name);
    if (entry->value->kind == ATTR_UNIT)
        return;
    print_text(p, " = ");
    print_attr(p, entry->value);
}

static void print_entries(Printer *p, const Attr *attr, char open, char close) {
    buf_char(p->out, open);
    each_entry (entry, attr) {
        if (entry > attr->entries)
            print_text(p, ", ");
        if (attr->kind == ATTR_DICT)
            print_entry(p, entry);
        else
            print_attr(p, entry->value);
    }
    buf_char(p->out, close);
}

static void print_payload(Printer *p, Str text) {
    if (p->elide_constants && text.len > LONGEST_SHOWN_CONSTANT)
        buf_printf(p->out, "%.*s...", LONGEST_SHOWN_CONSTANT / 2, text.ptr);
    else
        buf_add(p->out, text);
}

static bool print_todays_spelling(Printer *p, const Attr *attr) {
    for (const Dialect *const *dialect = p->module->dialects; *dialect; dialect++)
        if (p->form != FORM_SOURCE && (*dialect)->respell && (*dialect)->respell(p->out, attr))
            return true;
    return false;
}

static void print_attr_value(Printer *p, const Attr *attr) {
    switch (attr->kind) {
    case ATTR_UNIT:
        print_text(p, "unit");
        break;
    case ATTR_STRING:
        print_quoted(p->out, attr->text);
        break;
    case ATTR_SYMBOL:
        print_symbol(p, attr->text);
        break;
    case ATTR_ARRAY:
        print_entries(p, attr, '[', ']');
        break;
    case ATTR_DICT:
        print_entries(p, attr, '{', '}');
        break;
    case ATTR_DENSE:
        print_text(p, attr->name.len ? "dense_resource<" : "dense<");
        if (attr->name.len)
            print_word_or_string(p, attr->name);
        else if (attr->is_raw)
            dense_print_raw(p->out, attr, p->elide_constants);
        else
            print_payload(p, attr->text);
        buf_char(p->out, '>');
        break;
    case ATTR_DIALECT:
        buf_char(p->out, '#');
        print_dialect_name(p, attr->name);
        if (attr->count)
            print_entries(p, attr, '<', '>');
        print_payload(p, attr->text);
        break;
    default:
        if (attr->kind != ATTR_OTHER || !print_todays_spelling(p, attr))
            print_payload(p, attr->text);
    }
}

void print_attr(Printer *p, const Attr *attr) {
    print_attr_value(p, attr);
    if (!attr->type)
        return;
    if (attr->kind != ATTR_TYPE)
        print_text(p, " : ");
    print_type(p, attr->type);
}

static bool is_listed(Str name, const char *const *names) {
    for (; names && *names; names++)
        if (str_is(name, *names))
            return true;
    return false;
}

void print_attrs(Printer *p, const Op *op, const char *prefix, const char *const *shown_elsewhere) {
    bool any = false;
    each_entry (entry, op->attrs) {
        if (entry->placement == IN_SUCCESSORS || is_listed(entry->name, shown_elsewhere))
            continue;
        print_text(p, any ? "," : prefix);
        print_text(p, any ? " " : " {");
        print_entry(p, entry);
        any = true;
    }
    if (any)
        buf_char(p->out, '}');
}

void print_attr_to(Buf *out, Module *module, const Attr *attr) {
    print_attr(&(Printer){.out = out, .module = module, .form = FORM_CUSTOM}, attr);
}

void print_attr_excerpt(Buf *out, Module *module, const Attr *attr) {
    print_attr(
        &(Printer){.out = out, .module = module, .form = FORM_CUSTOM, .elide_constants = true},
        attr);
}
