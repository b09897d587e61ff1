#include "tui/session/op_help.h"

#include <strings.h>

#include "dialects/checks/targets/target.h"
#include "dialects/tensor/dtype.h"
#include "dialects/tf/ops/row.h"
#include "dialects/tf_executor/executor.h"

/* Names. */

static Str without_dialect(Str name) {
    static const char *const prefixes[] = {"tf.", "tf_executor."};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (str_starts(name, str_of(prefixes[i])))
            return str_skip(name, strlen(prefixes[i]));
    return name;
}

static Str executor_name(size_t which) {
    return without_dialect(str_of(executor_ops[which].name));
}

static const OpDef *executor_def(Str name) {
    if (str_is(name, "NextIteration"))
        return &executor_ops[EXEC_SINK];
    for (size_t i = 0; i < NOT_EXECUTOR; i++)
        if (str_eq(executor_name(i), name))
            return &executor_ops[i];
    return NULL;
}

Str op_help_name(size_t index) {
    if (index < NOT_EXECUTOR)
        return executor_name(index);
    const TfOp *signature = tf_op_at(index - NOT_EXECUTOR);
    return signature ? str_of(signature->name) : (Str){0};
}

/* As the tables spell it; empty if they lack it. */
static Str spelling_of(Str name) {
    Str found = {0};
    for (size_t i = 0; op_help_name(i).len; i++) {
        Str known = op_help_name(i);
        if (str_eq(known, name))
            return known;
        if (!found.len && known.len == name.len && !strncasecmp(known.ptr, name.ptr, name.len))
            found = known;
    }
    return found;
}

const char *op_summary(Str name) {
    const OpDef *def = executor_def(without_dialect(name));
    return def ? def->summary : tf_op_summary(without_dialect(name));
}

const char *op_kind_summary(const OpKind *kind) {
    if (kind->def && kind->def->summary)
        return kind->def->summary;
    if (kind->traits & TRAIT_CONSTANT)
        return tf_op_summary(STR("Const"));
    return kind->dialect == &tf_dialect ? op_summary(kind->short_name) : NULL;
}

void write_plain_literal(Buf *out, Str literal) {
    static const char *const noise[] = {" : i64", " : i32", " : f32", " : f64", "!tf_type."};
    bool is_quoted = false;
    while (literal.len) {
        size_t skipped = 0;
        for (size_t i = 0; i < COUNT_OF(noise) && !is_quoted; i++)
            if (str_starts(literal, str_of(noise[i])))
                skipped = strlen(noise[i]);
        size_t kept = skipped ? 0 : MIN(literal.len, 1U + (*literal.ptr == '\\'));
        is_quoted ^= *literal.ptr == '"';
        buf_add(out, (Str){literal.ptr, kept});
        literal = str_skip(literal, skipped + kept);
    }
}

/* The page. */

static Buf *start_line(Listing *out, const char *heading) {
    styledf(&out->draft, STYLE_FAINT, "%-9s", heading);
    buf_char(&out->draft, MARKUP_HANG);
    return &out->draft;
}

static void write_dtype(Buf *line, Dtype dtype) {
    styled_element_type(line, dtypes[dtype].name);
}

static void list_arguments(Listing *out, const char *heading, const TfArgs *args) {
    vec_each (arg, args) {
        Buf *line = start_line(out, arg == args->items ? heading : "");
        styledf(line, STYLE_PLAIN, "%s  ", arg->name);
        styledf(line, STYLE_FAINT, "%s%s", arg->is_list ? "a list of " : "",
                arg->is_ref ? "ref " : "");
        if (arg->type_attr)
            styled(line, STYLE_TYPE, str_of(arg->type_attr));
        else if (arg->dtype > DTYPE_NONE && arg->dtype < DTYPE_COUNT)
            write_dtype(line, (Dtype)arg->dtype);
        listing_end_line(out);
    }
}

static void write_choices(Buf *line, const TfAttr *attr) {
    const char *choices = attr->registry.choices ? attr->registry.choices : attr->dialect.choices;
    const char *separator = ": ";
    for (Str rest = str_of(choices ? choices : ""); rest.len; separator = ", ") {
        Str choice = str_cut(&rest, '|');
        styledf(line, STYLE_FAINT, "%s%.*s", separator, STR_ARG(choice));
    }
    for (Dtype dtype = DTYPE_F32; dtype < DTYPE_COUNT; dtype++) {
        if (attr->types >> dtype & 1) {
            styled(line, STYLE_FAINT, str_of(separator));
            write_dtype(line, dtype);
            separator = ", ";
        }
    }
}

static void list_attrs(Listing *out, const TfOp *signature) {
    vec_each (attr, &signature->attrs) {
        Buf *line = start_line(out, attr == signature->attrs.items ? "attrs" : "");
        styled(line, STYLE_PLAIN, str_of(attr->name));
        if (attr->default_value) {
            buf_puts(line, " = ");
            write_plain_literal(line, str_of(attr->default_value));
        }
        styledf(line, STYLE_FAINT, "  %s", attr->kind);
        write_choices(line, attr);
        listing_end_line(out);
    }
}

static const char *what_islet_does(const OpRow *row, bool is_executor) {
    if (is_executor || (row && row->kernel) || row_has(row, TFOP_CALLS | TFOP_PASSES_ON))
        return "runs it, and infers its shapes";
    if (row_has(row, TFOP_INPUT))
        return "runs it when it is fed";
    return row && row->shape ? "infers its shapes; in a run its results are unknown"
                             : "cannot run it: its results are unknown";
}

static void list_targets(Listing *out, const char *name) {
    for (const Target *const *target = builtin_targets; *target; target++) {
        styledf(start_line(out, target == builtin_targets ? "targets" : ""), STYLE_PLAIN, "%-8s%s",
                (*target)->name, (*target)->has_kind(*target, name) ? "has it" : "lacks it");
        listing_end_line(out);
    }
    start_line(out, "");
    listing_add(out, STYLE_FAINT,
                "`verify TARGET` judges each node, with its types and what is folded away.");
}

bool list_op_help(Listing *out, Str name) {
    name = spelling_of(without_dialect(name));
    if (!name.len)
        return false;
    const OpDef *def = executor_def(name);
    Str rest = name;
    const TfOp *signature = tf_op_named(str_cut(&rest, '.'));
    styled(&out->draft, STYLE_STRONG, name);
    listing_add(out, STYLE_KIND, "  %s", def ? "an op of the executor" : "an op of TensorFlow");
    if (op_summary(name))
        listing_add(out, STYLE_PLAIN, "%s", op_summary(name));
    if (signature) {
        list_arguments(out, "inputs", &signature->inputs);
        list_arguments(out, "outputs", &signature->outputs);
        list_attrs(out, signature);
    }
    start_line(out, "islet");
    listing_add(out, STYLE_PLAIN, "%s", what_islet_does(op_row_named(name), def));
    /* A converter takes the executor's ops as whole loops and conds, or not at all. */
    if (signature && !def)
        list_targets(out, signature->name);
    return true;
}
