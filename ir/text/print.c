/* Ops, regions and whole modules, written afresh. */
#include "ir/text/printer.h"
#include "ir/text/scan.h"

void print_new_line(Printer *p) {
    if (!p->at_start)
        buf_add(p->out, p->spelling.crlf ? STR("\r\n") : STR("\n"));
    buf_spaces(p->out, (size_t)p->indent);
    p->at_start = p->line_is_closed = false;
}

static bool keeps_names(const Printer *p, const Op *op) {
    return op->results->name && !(dirty_flags(&p->dirty, op) & DIRTY_RENAMED);
}

/* An op without names goes by its id, which is stable across edits and never clashes. */
static void print_number_of(Printer *p, const Op *op) {
    buf_char(p->out, '%');
    buf_int(p->out, (int64_t)(p->module->first_free_number + op->id));
}

static void print_name(Printer *p, const char *name) {
    buf_char(p->out, '%');
    buf_add(p->out, scan_name(name));
}

void print_value(Printer *p, const Value *value) {
    const Op *op = value_op(value);
    uint32_t pack = value->pack;
    if (op && !keeps_names(p, op)) {
        print_number_of(p, op);
        pack = op->result_count > 1 ? value->index + 1 : 0;
    } else if (value->name) {
        print_name(p, value->name);
    } else {
        print_text(p, value->definer == FROM_BLOCK ? "%arg" : "%missing");
        buf_int(p->out, value->index);
    }
    if (pack) {
        buf_char(p->out, '#');
        buf_int(p->out, pack - 1);
    }
}

static bool any_result_used(const Op *op) {
    each_result (value, op)
        if (value->uses)
            return true;
    return false;
}

static void print_pack_size(Printer *p, uint32_t size) {
    buf_char(p->out, ':');
    buf_int(p->out, size);
}

void print_results(Printer *p, const Op *op) {
    if (!op->result_count || (!op->results->name && op->end && !any_result_used(op)))
        return;
    if (!keeps_names(p, op)) {
        print_number_of(p, op);
        if (op->result_count > 1)
            print_pack_size(p, op->result_count);
    }
    for (uint32_t i = 0; keeps_names(p, op) && i < op->result_count; i++) {
        const Value *value = &op->results[i];
        if (value->pack <= 1) {
            print_text(p, i ? ", " : "");
            print_name(p, value->name);
        }
        if (value->pack && (i + 1 == op->result_count || value[1].pack <= 1))
            print_pack_size(p, value->pack);
    }
    print_text(p, " = ");
}

void print_operands(Printer *p, const Op *op, uint32_t from, uint32_t to) {
    for (uint32_t i = from; i < to; i++) {
        if (i > from)
            print_text(p, ", ");
        print_value(p, op->operands[i].value);
    }
}

void print_operand_types(Printer *p, const Op *op, uint32_t from, uint32_t to) {
    for (uint32_t i = from; i < to; i++) {
        if (i > from)
            print_text(p, ", ");
        print_type(p, op->operands[i].type);
    }
}

void print_typed_operands(Printer *p, const Op *op) {
    if (!op->operand_count)
        return;
    buf_char(p->out, ' ');
    print_operands(p, op, 0, op->operand_count);
    print_text(p, " : ");
    print_operand_types(p, op, 0, op->operand_count);
}

bool print_terminator(Printer *p, const Op *op) {
    if (op->attrs->count)
        return false;
    print_op_name(p, op);
    print_typed_operands(p, op);
    return true;
}

void print_result_types(Printer *p, const Op *op) {
    each_result (value, op) {
        if (value->index)
            print_text(p, ", ");
        print_type(p, value->type);
    }
}

void print_signature(Printer *p, const Op *op) {
    bool bare = op->result_count == 1 && op->results->type->kind != TYPE_FUNCTION;
    buf_char(p->out, '(');
    print_operand_types(p, op, 0, op->operand_count);
    print_text(p, bare ? ") -> " : ") -> (");
    print_result_types(p, op);
    print_text(p, bare ? "" : ")");
}

void print_argument(Printer *p, const Value *argument) {
    print_value(p, argument);
    print_text(p, ": ");
    print_type(p, argument->type);
}

static void print_location(Printer *p, Str location) {
    if (!location.len || p->elide_constants)
        return;
    buf_char(p->out, ' ');
    buf_add(p->out, location);
}

void print_argument_location(Printer *p, const Value *argument) {
    const Str *locations = value_block(argument)->head->arg_locations;
    if (locations)
        print_location(p, locations[argument->index]);
}

void print_block_label(Printer *p, const Block *block) {
    const BlockHead *head = block->head;
    int indent = p->indent;
    p->indent = MAX(indent - 2, 0);
    print_new_line(p);
    p->indent = indent;
    buf_char(p->out, '^');
    /* Later blocks are usually called bb1 and up, but may be called bb0. */
    buf_add(p->out, head->label.len ? head->label : block->next ? STR("entry_block") : STR("bb0"));
    for (uint32_t i = 0; i < head->arg_count; i++) {
        print_text(p, i ? ", " : "(");
        print_argument(p, &head->args[i]);
        print_argument_location(p, &head->args[i]);
    }
    print_text(p, head->arg_count ? "):" : ":");
}

static bool needs_label(const Block *block, unsigned style) {
    if (block != block->region->first)
        return true;
    if (style & ARGUMENTS_DECLARED)
        return block->head->label.len && block->head->arg_count;
    return block->head->arg_count || !block->first;
}

static bool is_left_out(const Printer *p, const Op *op, unsigned style) {
    if (op_has(op, TRAIT_OBSOLETE))
        return p->form != FORM_SOURCE;
    return (style & TERMINATOR_OPTIONAL) && (op->flags & OP_IMPLICIT) && !op->operand_count &&
           !op->attrs->count;
}

void print_blocks(Printer *p, const Region *region, unsigned style) {
    each_block (block, region) {
        if (!print_source_block_label(p, block) && region_op(region)->block &&
            needs_label(block, style))
            print_block_label(p, block);
        each_op (op, block) {
            if (p->out->sink && ferror_unlocked(p->out->sink))
                return;
            if (is_left_out(p, op, style) || print_source_op(p, op))
                continue;
            print_new_line(p);
            print_statement(p, op);
            p->line_is_closed = true;
        }
    }
}

void print_region(Printer *p, const Region *region, unsigned style) {
    if (p->elide_regions) {
        print_text(p, "{...}");
    } else if (!print_source_region(p, region, style)) {
        int indent = p->indent;
        buf_char(p->out, '{');
        p->indent += 2;
        print_blocks(p, region, style);
        p->indent = indent;
        print_new_line(p);
        buf_char(p->out, '}');
    }
}

static Str old_name_of(const OpKind *kind) {
    for (const OpAlias *alias = kind->dialect ? kind->dialect->aliases : NULL;
         alias && alias->alias; alias++)
        if (str_is(kind->name, alias->name))
            return str_of(alias->alias);
    return kind->name;
}

/* Today a name may do without its dialect only inside an op of that dialect. */
void print_op_name(Printer *p, const Op *op) {
    const OpKind *kind = op->kind;
    const Op *parent = op_parent(op);
    Str name = p->form == FORM_SOURCE ? kind->spelling : (Str){0};
    bool prefix_implied = !parent || !parent->block || parent->kind->dialect == kind->dialect;
    if (!name.len)
        name = p->spelling.old_ops ? old_name_of(kind) : kind->name;
    else if (str_eq(name, kind->short_name) && !prefix_implied && !p->spelling.old_ops)
        name = kind->name;
    buf_add(p->out, name);
}

static void print_verbatim(Printer *p, const Op *op) {
    const Use *operand = op->operands;
    const Region *region = op_regions(op);
    for (const Piece *piece = op_pieces(op);; piece++) {
        buf_add(p->out, piece->text);
        if (piece->hole == HOLE_END)
            return;
        if (piece->hole == HOLE_OPERAND)
            print_value(p, operand++->value);
        else
            print_region(p, region++,
                         op->flags & OP_GENERIC ? 0 : ARGUMENTS_DECLARED | TERMINATOR_OPTIONAL);
    }
}

static bool print_custom(Printer *p, const Op *op) {
    const OpDef *def = op->kind->def;
    if (p->form == FORM_GENERIC || !def || !def->print ||
        (p->form == FORM_SOURCE && (op->flags & OP_GENERIC)))
        return false;
    bool only_misnamed = (op->flags & OP_BROKEN) && !(op->flags & OP_GENERIC);
    return (only_misnamed ? op_fits_its_kind(op) : op_is_well_formed(op)) && def->print(p, op);
}

void print_wrapped_op(Printer *p, const Op *op) {
    bool copied = (op->flags & OP_WRAPPED) && print_source_op_text(p, op);
    if (!copied && (op->flags & OP_VERBATIM)) {
        print_verbatim(p, op);
    } else if (!copied) {
        print_generic(p, op);
        print_location(p, op_location(op));
    }
    p->located = op_parent(op);
}

void print_statement(Printer *p, const Op *op) {
    p->at_start = false;
    print_results(p, op);
    if (op->flags & OP_VERBATIM) {
        print_verbatim(p, op);
        return;
    }
    if (!print_custom(p, op))
        print_generic(p, op);
    if (p->located != op)
        print_location(p, op_location(op));
}

static void print_aliases(Printer *p, bool locations) {
    vec_each (item, &p->module->alias_order) {
        const Alias *alias = *item;
        if ((alias->attr == NULL) != locations)
            continue;
        print_new_line(p);
        buf_add(p->out, alias->name);
        print_text(p, " = ");
        if (alias->attr)
            print_attr(p, alias->attr);
        else
            buf_add(p->out, alias->text);
    }
}

static void print_file(Printer *p) {
    print_aliases(p, false);
    print_blocks(p, op_regions(p->module->root), 0);
    print_aliases(p, true);
    vec_each (trailer, &p->module->trailers) {
        print_new_line(p);
        buf_add(p->out, *trailer);
    }
    print_new_line(p);
}

void print_module(Buf *out, Module *module, Form form) {
    Printer printer = {.out = out, .module = module, .form = form, .at_start = true};
    printer.tails = print_cache_create();
    dirty_compute(&printer.dirty, module);
    if (form == FORM_SOURCE)
        printer.spelling = module->spelling;
    if (form == FORM_SOURCE && module->source.len)
        print_source_file(&printer);
    else
        print_file(&printer);
    dirty_free(&printer.dirty);
    print_cache_free(printer.tails);
}

void print_op_excerpt(Buf *out, const Op *op, bool brief) {
    print_statement(&(Printer){.out = out,
                               .module = op_module(op),
                               .form = FORM_CUSTOM,
                               .elide_constants = true,
                               .elide_regions = brief},
                    op);
}

void print_value_to(Buf *out, Module *module, const Value *value) {
    print_value(&(Printer){.out = out, .module = module}, value);
}

void print_op_text(Buf *out, const Op *op) {
    Module *module = op_module(op);
    print_statement(&(Printer){.out = out,
                               .module = module,
                               .form = FORM_CUSTOM,
                               .spelling = {module->spelling.old_ops, module->spelling.old_types}},
                    op);
}
