#include "ir/module.h"

#include "ir/name_index.h"

static const OpDef file_def = {
    .name = "file", .regions = EXACTLY(1), .traits = TRAIT_ISOLATED | TRAIT_SYMBOL_TABLE};

static void define_aliases(Module *module, const Dialect *dialect) {
    for (const OpAlias *alias = dialect->aliases; alias && alias->alias; alias++) {
        OpKind *kind = module_kind(module, str_of(alias->name));
        map_pair(&module->kinds, &module->arena, str_of(alias->alias))->value = kind;
    }
}

static Conventions gather_conventions(const Dialect *const *dialects) {
    Conventions all = {.example_op = "dialect.op", .example_terminator = "a return"};
    for (; *dialects; dialects++) {
        Conventions own = (*dialects)->conventions;
        all.name_attribute = own.name_attribute ? own.name_attribute : all.name_attribute;
        all.example_op = own.example_op ? own.example_op : all.example_op;
        all.example_terminator =
            own.example_terminator ? own.example_terminator : all.example_terminator;
    }
    return all;
}

Module *module_create(const Dialect *const *dialects) {
    Module *module = mem_zeroed(1, sizeof *module);
    module->dialects = dialects;
    module->conventions = gather_conventions(dialects);
    module->first_line = 1;
    module->journal.version = 1;
    module->unknown_type = type_intern(module, &(Type){.text = STR("?"), .kind = TYPE_UNKNOWN});
    module->no_attrs = attr_dict(module, NULL, 0);
    for (; *dialects; dialects++)
        define_aliases(module, *dialects);

    OpKind *file = arena_new(&module->arena, OpKind);
    *file = (OpKind){
        .name = STR("file"), .module = module, .def = &file_def, .traits = file_def.traits};
    module->root = op_create(&(OpSpec){.kind = file, .region_count = 1});
    module->root->flags = OP_LIVE;
    region_add_block(op_regions(module->root));
    return module;
}

void module_free(Module *module) {
    if (!module)
        return;
    journal_free(&module->journal);
    name_index_free(module);
    buf_free(&module->source);
    buf_free(&module->scratch);
    vec_free(&module->alias_order);
    vec_free(&module->listed);
    vec_free(&module->ancestors);
    vec_free(&module->pinned);
    vec_free(&module->usual_outputs);
    vec_free(&module->unstated_attrs);
    vec_free(&module->location_numbers);
    vec_free(&module->locations);
    vec_free(&module->location_names);
    vec_free(&module->leads);
    vec_free(&module->trailers);
    table_free(&module->blobs);
    vec_free(&module->syntax_errors);
    vec_free(&module->source_faults);
    vec_free(&module->line_starts);
    Table *tables[] = {&module->aliases, &module->kinds,     &module->types,     &module->attrs,
                       &module->symbols, &module->constants, &module->name_lists};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        table_free(tables[i]);
    arena_free(&module->arena);
    free(module);
}

/* A file may have a location alias for every op. Many jobs read none, and the others are faster for
 * indexing them all at once. */
static void index_aliases(Module *module) {
    Alias **all = module->alias_order.items;
    size_t count = module->alias_order.count;
    table_reserve(&module->aliases, count);
    for (size_t i = module->aliases.count; i < count; i++)
        table_put(&module->aliases, map_slot(&module->aliases, all[i]->name), all[i]);
}

const Alias *module_alias(Module *module, Str name) {
    if (module->aliases.count < module->alias_order.count)
        index_aliases(module);
    return map_get(&module->aliases, name);
}

Str module_keep(Module *module, Str text) {
    if (!text.len)
        return STR("");
    bool in_source = (uintptr_t)text.ptr - (uintptr_t)module->source.data < module->source.len;
    return in_source ? text : arena_str(&module->arena, text);
}

const Dialect *module_dialect(const Module *module, Str name) {
    for (const Dialect *const *dialect = module->dialects; *dialect; dialect++)
        if (str_is(name, (*dialect)->name))
            return *dialect;
    return NULL;
}

static const OpDef *find_def(OpKind *kind) {
    const Dialect *dialect = kind->dialect;
    for (const OpDef *def = dialect->ops; def && def->name; def++)
        if (str_is(kind->name, def->name))
            return def;
    return dialect->find_op ? dialect->find_op(kind->module, kind->short_name, &kind->info) : NULL;
}

OpKind *module_kind(Module *module, Str name) {
    OpKind *kind = map_value(&module->kinds, name);
    if (kind)
        return kind;
    kind = arena_new(&module->arena, OpKind);
    kind->module = module;
    kind->id = (uint32_t)module->kinds.count + 1;
    kind->name = kind->short_name = arena_str(&module->arena, name);
    if (str_find(name, STR(".")))
        kind->dialect = module_dialect(module, str_cut(&kind->short_name, '.'));
    kind->def = kind->dialect ? find_def(kind) : NULL;
    kind->traits = kind->def ? kind->def->traits : 0;
    map_pair(&module->kinds, &module->arena, kind->name)->value = kind;
    if (kind->def && kind->def->terminator)
        kind->terminator = module_kind(module, str_of(kind->def->terminator));
    if (kind->def && kind->def->parent)
        kind->parent = module_kind(module, str_of(kind->def->parent));
    return kind;
}

void module_index_lines(Module *module, uint32_t offset) {
    Str source = buf_str(&module->source);
    if (!module->line_starts.count)
        vec_push(&module->line_starts, 0);
    /* The last start lies past the offset, or else past the source. */
    for (uint32_t start = 0;
         (start = vec_last(&module->line_starts)) <= offset && start < source.len;) {
        Str rest = str_skip(source, start);
        str_cut(&rest, '\n');
        vec_push(&module->line_starts, (uint32_t)(source.len - rest.len + !rest.len));
    }
}

Position module_position(Module *module, uint32_t offset) {
    module_index_lines(module, offset);
    size_t low = 0, high = module->line_starts.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(module->line_starts.items[middle] <= offset ? &low : &high) = middle;
    }
    return (Position){module->first_line + (uint32_t)low,
                      offset - module->line_starts.items[low] + 1};
}

void op_set_location(const Op *op, Str location) {
    Module *module = op_module(op);
    Str last = module->locations.count ? vec_last(&module->locations) : (Str){0};
    if (location.len && (location.ptr != last.ptr || location.len != last.len))
        vec_push(&module->locations, location);
    *vec_reach(&module->location_numbers, op->id) =
        location.len ? (uint32_t)module->locations.count : 0;
}

/* Most ops follow one line break and their indentation. */
static uint32_t usual_lead(const Op *op) {
    const char *source = op_module(op)->source.data;
    uint32_t lead = op->start;
    if (op->flags & OP_WRAPPED)
        return lead;
    while (lead && source[lead - 1] == ' ')
        lead--;
    lead -= lead && source[lead - 1] == '\n';
    return lead - (lead && source[lead - 1] == '\r');
}

uint32_t op_lead(const Op *op) {
    const Module *module = op_module(op);
    uint32_t noted = op->id < module->leads.count ? module->leads.items[op->id] : 0;
    return noted ? noted - 1 : usual_lead(op);
}

void op_set_lead(const Op *op, uint32_t lead) {
    if (lead != usual_lead(op))
        *vec_reach(&op_module(op)->leads, op->id) = lead + 1;
}

uint32_t op_ancestor_id(const Op *op) {
    const Module *module = op_module(op);
    uint32_t ancestor = op->id < module->ancestors.count ? module->ancestors.items[op->id] : 0;
    return ancestor ? ancestor : op->id;
}

void op_inherit(const Op *successor, const Op *old) {
    Module *module = op_module(successor);
    uint32_t ancestor = op_ancestor_id(old);
    *vec_reach(&module->ancestors, successor->id) = ancestor;
}

void op_pin(const Op *op) {
    *vec_reach(&op_module(op)->pinned, op_ancestor_id(op_inner(op))) = true;
}

static bool is_flagged(const Op *op, const bool *flags, size_t count) {
    uint32_t id = count ? op_ancestor_id(op_inner(op)) : 0;
    return id < count && flags[id];
}

bool op_is_pinned(const Op *op) {
    return is_flagged(op, op_module(op)->pinned.items, op_module(op)->pinned.count);
}

void op_mark_usual_output(const Op *op) {
    *vec_reach(&op_module(op)->usual_outputs, op_ancestor_id(op_inner(op))) = true;
}

bool op_is_usual_output(const Op *op) {
    return is_flagged(op, op_module(op)->usual_outputs.items, op_module(op)->usual_outputs.count);
}

Op *op_function(const Op *op) {
    while (op && (!op_has(op, TRAIT_ISOLATED) || op_has(op, TRAIT_SYMBOL_TABLE)))
        op = op_parent(op);
    return (Op *)op;
}

bool *find_edited_functions(const Module *module) {
    bool *edited = mem_zeroed(module->op_count, sizeof *edited);
    vec_each (change, &module->journal.changes) {
        const Block *left = change->kind == CHANGE_PLACE ? change->other.place.block : NULL;
        const Op *functions[] = {op_function(change->op),
                                 left ? op_function(block_op(left)) : NULL};
        for (size_t i = 0; i < COUNT_OF(functions); i++)
            if (functions[i])
                edited[functions[i]->id] = true;
    }
    return edited;
}
