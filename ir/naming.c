#include "ir/naming.h"

#include "ir/symbols.h"
#include "ir/text/print.h"
#include "ir/text/scan.h"

/* Aliases may refer to each other in a circle, or fan out without bound. */
enum { MAX_ALIASES_FOLLOWED = 64 };

static Str alias_text(Module *module, const char *at, const char **end, int *budget) {
    *end = scan_while(at + 1, CHAR_NAME);
    const Alias *alias = module_alias(module, str_between(at, *end));
    if (!alias || !alias->text.len || --*budget < 0)
        return (Str){0};
    const char *open = strchr(alias->text.ptr, '(');
    return str_between(open + 1, str_end(alias->text) - 1);
}

/* A string followed by a colon is a file, and one that ends in a colon is the kind of op. */
static Str find_name(Module *module, Str text, int *budget) {
    for (const char *at = text.ptr, *end = NULL; at && at < str_end(text); at = end) {
        end = at + 1;
        if (*at == '#') {
            Str name = find_name(module, alias_text(module, at, &end, budget), budget);
            if (name.len)
                return name;
        } else if (*at == '"' || *at == '<') {
            end = *at == '"' ? scan_string(at) : scan_brackets(at, text.len);
            if (end && *at == '"' && end - at > 2 && *end != ':' && end[-2] != ':')
                return str_between(at + 1, end - 1);
        }
    }
    return (Str){0};
}

static Str unescaped(Module *module, Str text) {
    if (!str_find(text, STR("\\")))
        return text;
    Buf bytes = {0};
    string_decode(&bytes, text);
    Str kept = attr_string(module, buf_str(&bytes))->text;
    buf_free(&bytes);
    return kept;
}

Str location_name(Module *module, Str location) {
    int budget = MAX_ALIASES_FOLLOWED;
    Str name = find_name(module, location, &budget);
    return unescaped(module, str_cut(&name, '@'));
}

static void expand(Buf *out, Module *module, Str text, int *budget) {
    for (const char *at = text.ptr, *end = NULL; at < str_end(text); at = end) {
        end = *at == '"' ? scan_string(at) : NULL;
        end = end ? end : at + 1;
        Str inside = *at == '#' ? alias_text(module, at, &end, budget) : (Str){0};
        if (inside.len)
            expand(out, module, inside, budget);
        else
            buf_add(out, str_between(at, end));
    }
}

void location_expand(Buf *out, Module *module, Str location) {
    int budget = MAX_ALIASES_FOLLOWED;
    expand(out, module, location, &budget);
}

static Str name_in_location(const Op *op) {
    uint32_t number = op_location_number(op);
    if (!number)
        return (Str){0};
    Str *name = vec_reach(&op_module(op)->location_names, number - 1);
    if (!name->ptr) {
        Str found = location_name(op_module(op), op_location(op));
        *name = found.len ? found : STR("");
    }
    return *name;
}

Str op_node_name(const Op *op) {
    const Op *inner = op_inner(op);
    if (op_has(op, TRAIT_ISOLATED))
        return (Str){0};
    Str name = name_in_location(inner);
    if (!name.len)
        name = name_in_location(op_outer(op));
    const char *attribute = op_module(op)->conventions.name_attribute;
    return name.len || !attribute ? name : attr_to_str(op_attr(inner, attribute));
}

Str argument_name(const Value *argument) {
    const Block *block = value_block(argument);
    const Op *function = block_op(block);
    if (block != op_body(function))
        return (Str){0};
    Str name = {0};
    for (const Dialect *const *dialect = op_module(function)->dialects; *dialect; dialect++)
        if (!name.len && (*dialect)->name_argument)
            name = (*dialect)->name_argument(function, argument->index);
    if (!name.len && block->head->arg_locations)
        name = location_name(op_module(function), block->head->arg_locations[argument->index]);
    return name;
}

void op_label(Buf *out, const Op *op) {
    const Op *outer = op_outer(op);
    Str name = op_has(op, TRAIT_TERMINATOR) ? (Str){0} : op_node_name(op);
    if (op_symbol(op).len) {
        buf_char(out, '@');
        buf_add(out, op_symbol(op));
    } else if (name.len) {
        buf_add(out, name);
    } else if (outer->result_count && !op_has(op, TRAIT_TERMINATOR)) {
        size_t start = out->len;
        print_value_to(out, op_module(op), outer->results);
        const char *hash = memchr(out->data + start, '#', out->len - start);
        out->len = hash ? (size_t)(hash - out->data) : out->len;
    } else {
        buf_add(out, op->kind->name);
    }
}

void value_label(Buf *out, Module *module, const Value *value) {
    const Op *op = value_op(value);
    Str name = op                             ? op_node_name(op)
               : value->definer == FROM_BLOCK ? argument_name(value)
                                              : (Str){0};
    if (value_wanted(value))
        name = str_of(value_wanted(value));
    if (!name.len) {
        const Op *outer = op ? op_outer(op) : NULL;
        print_value_to(out, module,
                       outer && outer != op && value->index < outer->result_count
                           ? &outer->results[value->index]
                           : value);
        return;
    }
    buf_add(out, name);
    if (op && value->index && value->type->kind != TYPE_DIALECT)
        buf_printf(out, ":%u", value->index);
}
