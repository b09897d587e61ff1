/* Loading, listing and applying recipes. */
#include "tui/commands/handlers.h"
#include "tui/session/targets.h"

static void list_dtypes(Buf *line, const Recipe *recipe) {
    const Attr *listed = op_attr(recipe->function, "dtypes");
    for (uint32_t i = 0; listed && i < listed->count; i++)
        styledf(line, STYLE_TYPE, " %s", dtype_name(dtype_of(listed->entries[i].value->type)));
    if (!listed && recipe->written)
        styledf(line, STYLE_TYPE, " like %s", dtype_name(recipe->written));
}

static void list_replacement(Listing *listing, const Replacement *replacement) {
    const Recipe *recipe = recipe_of(replacement);
    styledf(&listing->draft, STYLE_KIND, "%-22s ", replacement->kind);
    styledf(&listing->draft, STYLE_STRONG, "%s", replacement->pattern.name);
    if (recipe)
        list_dtypes(&listing->draft, recipe);
    styledf(&listing->draft, STYLE_PLAIN, "  %s", replacement->pattern.why_safe);
    listing_end_line(listing);
}

static void warn_of_custom_kind(Session *s, const char *kind) {
    if (tf_op_named(str_of(kind)) || !tf_similar_op(str_of(kind)).len)
        return;
    session_remark(s, "%s is taken for a custom op; did you mean %.*s?", kind,
                   STR_ARG(tf_similar_op(str_of(kind))));
    s->remark_matters = true;
}

static bool load_recipes(Session *s, Str word) {
    Buf path = {0};
    const RecipeFile *file = book_load(&s->recipes, path_argument(&path, word), &s->error);
    buf_free(&path);
    if (!file)
        return false;
    session_remark(s, "Loaded %zu recipe%s.", file->recipes.count, plural(file->recipes.count));
    vec_each (recipe, &file->recipes)
        warn_of_custom_kind(s, (*recipe)->replacement.kind);
    s->problems_version = 0;
    return true;
}

bool cmd_recipes(Session *s, Args args) {
    if (args.count)
        return load_recipes(s, args.words[0]);
    ReplacementList all = {0};
    book_list(&s->recipes, (Str){0}, &all);
    vec_each (each, &all)
        list_replacement(&s->results, *each);
    vec_free(&all);
    return true;
}

static void tell_replaced(Session *s, ReplaceRequest *request) {
    session_remark(s, "Replaced %zu node%s.", request->replaced, plural(request->replaced));
    tell_inexact(s, NULL);
    if (!request->skipped)
        return;
    session_remark(s, "Skipped %zu: %s.", request->skipped, buf_cstr(&request->obstacle));
    s->remark_matters = true;
}

bool cmd_replace(Session *s, Args args) {
    ReplaceRequest request = {args.words[0]};
    NodeRefs targets = {0};
    bool ok = true;
    for (size_t i = 1; ok && i < args.count; i++)
        ok = session_find_targets(s, args.words[i], &targets);
    vec_each (target, &targets)
        vec_push(&request.nodes, target->op);
    ok = ok && replace_by_hand(session_rewriter(s, NULL), &request, &s->error);
    if (ok)
        tell_replaced(s, &request);
    vec_free(&targets);
    vec_free(&request.nodes);
    buf_free(&request.obstacle);
    return ok;
}

void load_recipes_in_script(Session *s) {
    bool needs_them = false;
    vec_each (pattern, &s->inexact)
        needs_them |= book_has_loaded(&s->recipes, *pattern);
    vec_each (file, &s->recipes.loaded) {
        if (!needs_them || file->is_superseded)
            continue;
        buf_puts(&s->replay_prefix, "recipes ");
        command_quote_word(&s->replay_prefix, str_of(file->path));
        buf_puts(&s->replay_prefix, "; ");
    }
}
