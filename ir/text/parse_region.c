/* Regions and their blocks. */
#include "ir/text/parser.h"

static BlockHead *define_arguments(Parser *p, Block *block, const Argument *arguments,
                                   size_t count) {
    BlockHead *head = block_head_create(p->module, block, NULL, count);
    Str *locations = arena_array(&p->module->arena, Str, count);
    for (size_t i = 0; i < count; i++) {
        head->args[i].type = arguments[i].type;
        head->args[i].name = arguments[i].name;
        locations[i] = arguments[i].location;
        names_define(p, scan_name(head->args[i].name), &head->args[i]);
    }
    head->arg_locations = locations;
    block->head = head;
    return head;
}

static void parse_label(Parser *p, Block *block, const char *lead) {
    ArgumentList arguments = {0};
    const char *start = p->at;
    Str label = scan_name(start + 1);
    parse_advance(p, str_end(label));
    for (bool more = parse_sees(p, '(') && parse_open(p, '(', ')'); more;
         more = parse_next(p, ')')) {
        Argument argument = parse_argument(p);
        argument.location = parse_optional_location(p);
        if (*argument.name)
            vec_push(&arguments, argument);
    }
    parse_expect(p, ':');
    if (p->error && !p->too_deep) {
        parse_complain(p, p->error_at, "%s", p->error);
        p->error = NULL;
        parse_advance(p, scan_line(start));
    }
    BlockHead *head = define_arguments(p, block, arguments.items, arguments.count);
    head->label = label;
    head->lead = parse_offset(p, lead);
    head->end = parse_offset(p, p->last_end);
    vec_free(&arguments);
}

static void parse_blocks(Parser *p, Region *region) {
    Block *block = region->first;
    while (*p->at && *p->at != '}' && !p->too_deep) {
        const char *lead = scan_trailing_comment(p->last_end);
        if (!block || *p->at == '^') {
            Block *next = block_create(p->module);
            *(block ? &block->next : &region->first) = next;
            block = next;
        }
        if (*p->at == '^')
            parse_label(p, block, lead);
        else
            parse_op(p, block, lead);
        if (!pace_step(p->pace)) {
            p->too_deep = true;
            parse_fail(p, "interrupted");
        }
    }
}

Block *parse_region(Parser *p, const Argument *arguments, size_t count) {
    const char *open = p->at;
    if (p->regions.count - p->draft->regions == UINT16_MAX)
        parse_fail(p, "an op has at most %d regions", UINT16_MAX);
    parse_expect(p, '{');
    if (!parse_enter(p))
        return NULL;
    Region region = {.open = parse_offset(p, open)};
    Scope outer = names_open_scope(p, p->draft->kind);
    if (count) {
        region.first = block_create(p->module);
        define_arguments(p, region.first, arguments, count);
    }
    const Dialect *outer_dialect = p->default_dialect, *dialect = p->draft->kind->dialect;
    p->default_dialect = dialect && dialect->is_default_inside ? dialect : NULL;
    parse_blocks(p, &region);
    p->default_dialect = outer_dialect;
    names_close_scope(p, &outer);
    parse_leave(p);
    region.tail = parse_offset(p, scan_trailing_comment(p->last_end));
    if (!parse_accept(p, '}'))
        parse_complain(p, open, "this '{' is never closed");
    region.close = MAX(parse_offset(p, p->last_end), region.tail);
    vec_push(&p->regions, region);
    return region.first;
}
