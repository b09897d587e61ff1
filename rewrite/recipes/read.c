/* Reads a file of recipes, and finds all the faults that do not depend on the node to replace. */
#include "rewrite/recipes/recipe.h"

#include "dialects/builtin/func.h"
#include "dialects/tf/instantiation.h"
#include "ir/support/file.h"
#include "ir/support/suggest.h"
#include "ir/symbols.h"
#include "ir/text/parse.h"
#include "ir/verify.h"

#include <math.h>

enum { FORMAT_VERSION = 1, LARGEST_CONSTANT = 1 << 20 };

static const char *const fields[] = {
    "replaces", "why",      "dtypes",        "when",           "relative_error", "absolute_error",
    "version",  "sym_name", "function_type", "sym_visibility", "arg_attrs",      "res_attrs",
};

/* The heading. */

static void report_unknown(Diagnostics *d, Op *op, const char *what, Str name, Str similar) {
    Buf offer = {0};
    suggestion_offer(&(Suggestion){.best = similar}, &offer);
    report(d, op, "%s %.*s%s", what, STR_ARG(name), buf_cstr(&offer));
    buf_free(&offer);
}

static void check_fields(Diagnostics *d, Op *function) {
    each_entry (entry, function->attrs) {
        Suggestion suggestion = {.typed = entry->name};
        bool is_known = false;
        for (size_t i = 0; i < COUNT_OF(fields); i++) {
            is_known |= str_is(entry->name, fields[i]);
            suggestion_consider(&suggestion, str_of(fields[i]));
        }
        if (!is_known)
            report_unknown(d, function, "has the unknown field", entry->name, suggestion.best);
    }
}

static double read_error(Diagnostics *d, Op *function, const char *name) {
    double error = attr_to_double(op_attr(function, name), op_attr(function, name) ? -1 : 0);
    if (error < 0 || !isfinite(error))
        report(d, function, "needs a number such as 1.0e-6 for %s", name);
    return error;
}

static TypeSet class_of(Dtype written) {
    TypeSet set = 0;
    for (int dtype = 1; dtype < DTYPE_COUNT; dtype++)
        if (dtype == (int)written ||
            (dtype_is_number(written) && dtypes[dtype].class == dtypes[written].class))
            set |= (TypeSet)1 << dtype;
    return set;
}

static TypeSet read_dtypes(Diagnostics *d, Op *function, Dtype written) {
    const Attr *list = optional_attr(d, function, "dtypes", ATTR_ARRAY);
    if (!list)
        return class_of(written);
    TypeSet set = 0;
    each_entry (entry, list) {
        Dtype dtype = attr_is(entry->value, ATTR_TYPE) ? dtype_of(entry->value->type) : DTYPE_NONE;
        set |= (TypeSet)1 << dtype;
    }
    if (!set || set & (TypeSet)1 << DTYPE_NONE)
        report(d, function, "needs a list such as [f32, f64] for dtypes");
    return set;
}

/* The author's sentence, and how far the recipe can be trusted. */
static Pattern pattern_for(const Recipe *recipe, Str why) {
    Arena *arena = &op_module(recipe->function)->arena;
    double relative = recipe->relative_error, absolute = recipe->absolute_error;
    bool approximates = relative > 0 || absolute > 0;
    Buf text = {0};
    buf_add(&text, why);
    if (approximates)
        buf_printf(&text, " It approximates %s, to within ", recipe->replacement.kind);
    if (relative > 0)
        buf_printf(&text, "%g of the value%s", relative, absolute > 0 ? " plus " : ".");
    if (absolute > 0)
        buf_printf(&text, "%g.", absolute);
    if (recipe->path)
        buf_printf(&text, " It is from %s, and is taken on trust.", file_base_name(recipe->path));
    Pattern pattern = {arena_str(arena, op_symbol(recipe->function)).ptr,
                       arena_str(arena, str_trim(buf_str(&text))).ptr,
                       .is_inexact = approximates || recipe->path};
    buf_free(&text);
    return pattern;
}

static void read_heading(Diagnostics *d, Op *function, Recipe *recipe) {
    Arena *arena = &op_module(function)->arena;
    const BlockHead *head = op_body(function)->head;
    check_fields(d, function);
    Str kind = attr_to_str(require_attr(d, function, "replaces", ATTR_STRING));
    Str why = attr_to_str(optional_attr(d, function, "why", ATTR_STRING));
    kind = str_skip(kind, str_starts(kind, STR("tf.")) ? strlen("tf.") : 0);
    if (!kind.len && !d->errors)
        report(d, function, "names no kind of op in `replaces`");
    recipe->written = head->arg_count ? dtype_of(head->args->type) : DTYPE_NONE;
    recipe->dtypes = read_dtypes(d, function, recipe->written);
    recipe->conditions = optional_attr(d, function, "when", ATTR_DICT);
    recipe->relative_error = read_error(d, function, "relative_error");
    recipe->absolute_error = read_error(d, function, "absolute_error");
    recipe->replacement =
        (Replacement){arena_str(arena, kind).ptr, .build = recipe_build, .variant = recipe};
    recipe->replacement.pattern = pattern_for(recipe, why);
}

/* The heading against the op that it replaces. A custom op may have any form. */

static void check_count(Diagnostics *d, Op *function, const TfOp *replaced, const TfArgs *args,
                        size_t count, const char *what) {
    vec_each (arg, args)
        if (arg->is_list || arg->count_attr)
            return;
    if (count != args->count)
        report(d, function, "has %zu %s%s, but %s has %zu", count, what, plural(count),
               replaced->name, args->count);
}

static void check_attr_name(Diagnostics *d, Op *op, const TfOp *owner, Str name) {
    if (!owner || tf_attr_named(owner, name) || str_starts(name, STR("_")))
        return;
    Suggestion suggestion = {.typed = name};
    vec_each (attr, &owner->attrs)
        suggestion_consider(&suggestion, str_of(attr->name));
    const char *what =
        arena_printf(&d->arena, "names an attribute that %s does not have:", owner->name).ptr;
    report_unknown(d, op, what, name, suggestion.best);
}

static void check_heading(Diagnostics *d, Op *function, const Recipe *recipe,
                          const TfOp *replaced) {
    const Type *type = function_type(function);
    for (uint32_t i = 0; i < type->part_count; i++)
        if (type->parts[i]->kind != TYPE_TENSOR || !dtype_of(type->parts[i]))
            report(d, function, "has the type %s, where it needs a tensor such as tensor<*xf32>",
                   type->parts[i]->text.ptr);
    if (type->part_count == type->input_count)
        report(d, function, "has no result");
    for (uint32_t i = 0; recipe->conditions && i < recipe->conditions->count; i++)
        check_attr_name(d, function, replaced, recipe->conditions->entries[i].name);
    if (!replaced)
        return;
    check_count(d, function, replaced, &replaced->inputs, type->input_count, "argument");
    check_count(d, function, replaced, &replaced->outputs, type->part_count - type->input_count,
                "result");
}

/* The body. */

static bool has_placeholder(const Op *op) {
    each_entry (entry, op->attrs)
        if (attr_placeholder(entry->value).len)
            return true;
    return false;
}

static void check_constant(Diagnostics *d, Op *op) {
    const Attr *value = op_attr(op, "value");
    if (value && value->type && type_element_count(value->type) > LARGEST_CONSTANT) {
        report(d, op, "has more than the %d elements that a recipe's constant may have",
               LARGEST_CONSTANT);
        return;
    }
    Tensor *tensor = tensor_from_attr(value);
    if (!tensor && !(value && has_placeholder(op)))
        report(d, op, "needs a dense value or a placeholder");
    tensor_release(tensor);
}

static void check_step(Diagnostics *d, Op *op, const TfOp *replaced) {
    if (!tf_signature(op)) {
        report_unknown(d, op, "is not among the ops of", STR("TensorFlow"),
                       tf_similar_op(op->kind->short_name));
        return;
    }
    if (op->region_count || !op->result_count || tf_has(op, TF_NAMES_FUNCTIONS))
        report(d, op, "cannot be in a recipe, whose ops give results and call no function");
    if (op_has(op, TRAIT_CONSTANT))
        check_constant(d, op);
    each_entry (entry, op->attrs) {
        if (!str_is(entry->name, "device"))
            check_attr_name(d, op, tf_signature(op), entry->name);
        if (attr_placeholder(entry->value).len)
            check_attr_name(d, op, replaced, attr_placeholder(entry->value));
    }
}

static void check_body(Diagnostics *d, const Block *body, const TfOp *replaced) {
    each_op (op, body) {
        each_operand (use, op)
            if (use->value->definer == FROM_NOWHERE ||
                (value_op(use->value) && value_op(use->value)->id >= op->id))
                report(d, op, "uses a value that no earlier line defines");
        if (op != body->last)
            check_step(d, op, replaced);
        else if (!op_is(op, "func.return"))
            report(d, op, "ends a recipe, which `return` must do");
    }
}

/* The file. */

static void read_recipe(Diagnostics *d, Op *function, RecipeFile *file) {
    const Block *body = function_type(function) ? op_body(function) : NULL;
    if (!body || !body->first || body->next) {
        report(d, function, "is not a recipe, which is a func.func with one block");
        return;
    }
    if (op_attr(function, "version") &&
        attr_to_int(op_attr(function, "version"), 0) != FORMAT_VERSION) {
        report(d, function, "is not in version %d of the format, which this islet reads",
               FORMAT_VERSION);
        return;
    }
    Recipe *recipe = arena_copy(
        &file->module->arena, &(Recipe){.function = function, .path = file->path}, sizeof *recipe);
    read_heading(d, function, recipe);
    const TfOp *replaced = tf_op_named(str_of(recipe->replacement.kind));
    check_heading(d, function, recipe, replaced);
    check_body(d, body, replaced);
    vec_push(&file->recipes, recipe);
}

/* The dialect cannot judge an op until its placeholders have values. */
static const Diagnostic *first_error(const Diagnostics *d, bool excuses_placeholders) {
    vec_each (each, &d->list)
        if ((*each)->severity == SEVERITY_ERROR &&
            !(excuses_placeholders && !((*each)->op->flags & OP_BROKEN) &&
              has_placeholder((*each)->op)))
            return *each;
    return NULL;
}

static bool read_recipes(RecipeFile *file, const char *name, Buf *error) {
    Diagnostics ir = {0}, own = {0};
    verify_ir(&ir, file->module);
    diagnostics_sort(&ir);
    const Diagnostic *fault = first_error(&ir, true);
    const Block *top = op_body(file->module->root);
    if (top->first && !top->first->next && op_has(top->first, TRAIT_SYMBOL_TABLE) &&
        op_body(top->first))
        top = op_body(top->first);
    for (Op *op = top->first; op && !fault; op = op->next) {
        read_recipe(&own, op, file);
        fault = first_error(&own, false);
    }
    bool ok = !fault && file->recipes.count;
    if (fault)
        fail(error, "%s:%u: %s", name,
             (fault->offset ? module_position(file->module, fault->offset) : op_position(fault->op))
                 .line,
             fault->message);
    else if (!ok)
        fail(error, "%s holds no recipe", name);
    diagnostics_free(&ir);
    diagnostics_free(&own);
    return ok;
}

bool recipe_file_read(RecipeFile *file, Str text, const char *path, Buf *error) {
    Module *module = module_create(all_dialects);
    *file = (RecipeFile){module, path ? arena_str(&module->arena, str_of(path)).ptr : NULL};
    buf_add(&module->source, text);
    buf_cstr(&module->source);
    module->first_line = 1;
    if (parse_module(module, error) && read_recipes(file, path ? path : "built-in", error))
        return true;
    recipe_file_free(file);
    return false;
}

void recipe_file_free(RecipeFile *file) {
    module_free(file->module);
    vec_free(&file->recipes);
}
