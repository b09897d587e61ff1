#include "dialects/dialects.h"

/* Grappler's dialect. Its ops stay text, and this is only what it takes to tell them apart. */
static const Dialect tfg_dialect = {
    .name = "tfg", .is_default_inside = true, .control_suffix = ".ctl"};

const Dialect *const all_dialects[] = {
    &builtin_dialect,  &func_dialect,   &tf_dialect,     &tf_type_dialect,
    &executor_dialect, &arith_dialect,  &device_dialect, &saved_model_dialect,
    &fallback_dialect, &corert_dialect, &tfg_dialect,    NULL,
};
