#include "rewrite/passes/passes.h"

const Pass *const all_passes[] = {
    &canonicalize_pass, &coarsen_pass, &split_pass,    &prune_pass,    &unwrap_pass,
    &wrap_pass,         &inline_pass,  &fold_pass,     &simplify_pass, &functionalize_pass,
    &lower_pass,        &infer_pass,   &optimize_pass, &adapt_pass,    NULL};

const Pass *pass_named(Str name) {
    for (const Pass *const *pass = all_passes; *pass; pass++)
        if (str_is(name, (*pass)->name) || str_is(name, (*pass)->command))
            return *pass;
    return NULL;
}
