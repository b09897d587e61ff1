/* Going to single precision, and telling what that has changed for the model's callers. */
#include "rewrite/edits/precision.h"

#include "dialects/tf/inputs.h"
#include "ir/naming.h"
#include "rewrite/guard.h"
#include "tui/commands/handlers.h"

enum { MOST_NAMED = 8 };

typedef struct Port {
    const Value *value;
    const Type *type; /* before the change */
} Port;

typedef Vec(Port) PortList;

static void list_inputs(const Op *main, PortList *ports) {
    ValueList inputs = {0};
    if (main)
        list_function_inputs(main, &inputs);
    vec_each (input, &inputs)
        vec_push(ports, (Port){*input, (*input)->type});
    vec_free(&inputs);
}

static void tell_inputs(Session *s, const PortList *ports) {
    Buf names = {0};
    size_t count = 0;
    vec_each (port, ports)
        if (port->type != port->value->type && count++ < MOST_NAMED) {
            buf_printf(&names, "%s", count > 1 ? ", " : "");
            value_label(&names, session_module(s), port->value);
        }
    if (count)
        session_remark(s, "Feed single precision to %.*s%s from now on.", STR_ARG(buf_str(&names)),
                       count > MOST_NAMED ? " and the other inputs" : "");
    buf_free(&names);
}

static void tell_ops(Session *s, const OpList *ops, const char *what) {
    Buf names = {0};
    for (size_t i = 0; i < MIN(ops->count, MOST_NAMED); i++) {
        buf_printf(&names, "%s", i ? ", " : "");
        op_label(&names, ops->items[i]);
    }
    if (ops->count)
        session_remark(s, "%s: %.*s%s.", what, STR_ARG(buf_str(&names)),
                       ops->count > MOST_NAMED ? " and more" : "");
    buf_free(&names);
}

static void tell_change(Session *s, const PrecisionChange *change, const PortList *inputs) {
    session_remark(s,
                   "%zu op%s now give%s f32 or c64, as the outputs do; the numbers will differ by "
                   "rounding.",
                   change->retyped, plural(change->retyped), change->retyped == 1 ? "s" : "");
    tell_inputs(s, inputs);
    tell_ops(s, &change->kept, "These need their types, and have Casts around them");
    tell_ops(s, &change->out_of_range, "A number has become infinite or zero in");
    s->remark_matters = true;
}

bool cmd_float32(Session *s, Args args) {
    Module *module = session_module(s);
    size_t mark = journal_mark(&module->journal);
    PrecisionChange change = {0};
    PortList inputs = {0};
    list_inputs(main_function(module), &inputs);
    bool ok = precision_make_single(module, &change, &s->error) &&
              guard_check_changes(module, mark, &s->error);
    if (ok && journal_mark(&module->journal) == mark)
        session_remark(s, "Nothing has the type f64, f16, bf16 or c128.");
    else if (ok)
        tell_change(s, &change, &inputs);
    precision_change_free(&change);
    vec_free(&inputs);
    return ok;
}
