/* Gives the boxes their labels, and sees that no two are the same. */
#include "ir/naming.h"
#include "tui/drawing/diagram.h"
#include "tui/drawing/labels.h"
#include "tui/tree/scopes.h"

enum { MOST_SCOPES_TRIED = 16 };

typedef struct Name {
    Figure *box;
    Buf path;  /* the scopes around it, each with a slash; the tried ones are taken off */
    Str scope; /* the one that is being tried */
    Buf shown; /* the scopes that tell it apart */
    Buf label, plain;
    struct Name *first_twin, *next_twin;
} Name;

static void write_part_path(Buf *out, const Part *group) {
    if (!group || !group->parent)
        return;
    write_part_path(out, group->parent);
    buf_add(out, group->name);
    buf_char(out, '/');
}

static void write_path(Buf *out, const Figure *box) {
    if (box->part) {
        write_part_path(out, box->part->parent);
    } else if (!node_is_argument(box->node)) {
        Str name = op_node_name(box->node.op);
        const char *slash = name.len ? memrchr(name.ptr, '/', name.len) : NULL;
        buf_add(out, slash ? str_between(name.ptr, slash + 1) : STR(""));
    }
}

static void write_label(Name *name, const Diagram *d) {
    const Figure *box = name->box;
    Str scopes = buf_str(&name->shown);
    name->label.len = name->plain.len = 0;
    if (box->branch && box->branch != box->fold.context)
        write_branch_badge(&name->label, box->branch);
    if (box->part)
        write_part_label(&name->label, box->part, scopes);
    else if (box->is_folded)
        write_fold_label(&name->label, &box->fold, d->has_partial_folds);
    else
        write_node_label(&name->label, box->node, d->omits_constants, scopes);
    strip_markup(&name->plain, buf_str(&name->label));
}

/* Chains the names that read the same. Returns whether there are any. */
static bool find_twins(Name *names, size_t count) {
    Table labels = {0};
    Arena arena = {0};
    for (size_t i = count; i--;) {
        Pair *pair = map_pair(&labels, &arena, buf_str(&names[i].plain));
        names[i].next_twin = pair->value;
        pair->value = &names[i];
    }
    for (size_t i = 0; i < count; i++)
        names[i].first_twin = map_value(&labels, buf_str(&names[i].plain));
    bool has_twins = labels.count < count;
    table_free(&labels);
    arena_free(&arena);
    return has_twins;
}

static void take_scope(Name *name) {
    name->scope = name_last_part(buf_str(&name->path));
    name->path.len -= name->scope.len;
}

static bool scope_tells_apart(const Name *name) {
    for (const Name *twin = name->first_twin; twin; twin = twin->next_twin)
        if (!str_eq(twin->scope, name->scope))
            return true;
    return false;
}

static void show_scope(Name *name, const Diagram *d) {
    Buf shown = {0};
    buf_add(&shown, name->scope);
    buf_add(&shown, buf_str(&name->shown));
    SWAP(shown, name->shown);
    buf_free(&shown);
    write_label(name, d);
}

static void number_twins(Name *first) {
    int number = 1;
    for (Name *twin = first; twin && first->next_twin; twin = twin->next_twin)
        styledf(&twin->label, STYLE_FAINT, " #%d", number++);
}

void diagram_name_boxes(Diagram *d) {
    size_t count = d->boxes.count;
    Name *names = mem_zeroed(count + 1, sizeof *names), *end = names + count;
    for (size_t i = 0; i < count; i++) {
        names[i].box = d->boxes.items[i];
        write_path(&names[i].path, names[i].box);
        write_label(&names[i], d);
    }
    for (int tried = 0; find_twins(names, count) && tried < MOST_SCOPES_TRIED; tried++) {
        for (Name *name = names; name < end; name++)
            take_scope(name);
        for (Name *name = names; name < end; name++)
            if (scope_tells_apart(name))
                show_scope(name, d);
    }
    for (Name *name = names; name < end; name++) {
        if (name->first_twin == name)
            number_twins(name);
        name->box->label = arena_str(&d->arena, buf_str(&name->label));
        buf_free(&name->path);
        buf_free(&name->shown);
        buf_free(&name->label);
        buf_free(&name->plain);
    }
    free(names);
}
