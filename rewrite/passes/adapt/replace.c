/* Replaces an op that the target refuses with a subgraph that it takes. A replacement is tried, and
 * what it makes is judged, so none has to know a target. */
#include "ir/tryout.h"
#include "rewrite/passes/adapt/adapt.h"
#include "rewrite/recipes/book.h"

/* How far the ops of a replacement are replaced in turn, and how many ops that may try. */
enum { DEEPEST_REPLACEMENT = 3, MOST_OPS_IN_TURN = 1 << 19 };

const Replacement *const replacement_families[] = {
    identity_replacements,
    item_replacements,
    rank_replacements,
    resize_replacements,
    color_replacements,
    count_replacements,
    spectrum_replacements,
    einsum_replacements,
    cell_replacements,
    window_replacements,
    suppression_replacements,
    move_replacements,
    scan_replacements,
    channel_replacements,
    version_replacements,
    indexing_replacements,
    scaffolding_replacements,
    widening_replacements,
    NULL,
};

static const Replacement *replace_op(Adapting *adapting, Op *node, const Emitter *outer, int depth);

static bool settle_new_ops(Adapting *adapting, Emitter *e, int depth) {
    if (!depth)
        adapting->last_op = (size_t)e->module->op_count + MOST_OPS_IN_TURN;
    vec_each (node, &e->made)
        if (adapting_refusal(adapting, *node) &&
            (e->module->op_count > adapting->last_op || !replace_op(adapting, *node, e, depth + 1)))
            return false;
    return true;
}

static bool try_replacement(Adapting *adapting, const Replacement *replacement, Op *node,
                            const Emitter *outer, int depth) {
    Tryout tryout = tryout_begin(op_module(node));
    size_t used = adapting->used.count;
    vec_push(&adapting->used, &replacement->pattern);
    Emitter e = outer ? emitter_within(outer, node)
                      : emitter_for(node, &adapting->flow, &adapting->inference);
    bool ok = emitter_check_node(&e) && replacement->build(&e, replacement) && emitter_finish(&e) &&
              settle_new_ops(adapting, &e, depth);
    emitter_free(&e);
    if (!ok) {
        tryout_take_back(e.module, tryout);
        adapting->used.count = used;
    }
    return ok;
}

/* Gives the replacement that it has made, or NULL. */
static const Replacement *replace_op(Adapting *adapting, Op *node, const Emitter *outer,
                                     int depth) {
    Str kind = op_inner(node)->kind->short_name;
    /* A node may lack its kind, for which the book would list all that it has. */
    if (!kind.len || depth >= DEEPEST_REPLACEMENT)
        return NULL;
    ReplacementList candidates = {0};
    book_list(adapting->recipes, kind, &candidates);
    if (tf_signature(op_inner(node)))
        book_list(NULL, STR(ANY_KIND), &candidates);
    const Replacement *made = NULL;
    for (size_t i = 0; !made && i < candidates.count; i++)
        if (try_replacement(adapting, candidates.items[i], node, outer, depth))
            made = candidates.items[i];
    vec_free(&candidates);
    return made;
}

/* A custom op counts, since the user may have a recipe for it. */
bool is_replaceable(const Op *node) {
    const Op *op = is_node(node) ? op_wrapped(node) : op_outer(node) == node ? node : NULL;
    return op && op->kind->dialect == &tf_dialect && !(op->flags & (OP_VERBATIM | OP_BROKEN)) &&
           !op->region_count && (op == node || has_flexible_operands(node));
}

static bool needs_replacing(Adapting *adapting, const Op *node) {
    return adapting_refusal(adapting, node) ||
           judge_mistranslation(&adapting->judge, op_inner(node));
}

static const Pattern *find(Rewriter *rewriter, const Op *node) {
    if (!needs_replacing(rewriter->state, node))
        return NULL;
    Tryout tryout = tryout_begin(rewriter->module);
    const Replacement *replacement = replace_op(rewriter->state, (Op *)node, NULL, 0);
    tryout_take_back(rewriter->module, tryout);
    return replacement ? &replacement->pattern : NULL;
}

static void apply(Rewriter *rewriter, Op *node) {
    Adapting *adapting = rewriter->state;
    adapting->used.count = 0;
    replace_op(adapting, node, NULL, 0);
    vec_each (pattern, &adapting->used)
        rewriter_note_applied(rewriter, *pattern);
}

/* Backwards, the inputs of each op are still those that inference knows. */
const Pass replace_part = {"replace",
                           "replace",
                           .find = find,
                           .apply = apply,
                           .visits = VISITS_ONCE_BACKWARDS,
                           .may_match = is_replaceable,
                           .begin = adapting_begin,
                           .end = adapting_end};
