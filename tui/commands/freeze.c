/* Freezing a model, and telling what became of its variables. */
#include "rewrite/edits/freeze/freeze.h"

#include "dialects/analysis/dependence.h"
#include "dialects/builtin/func.h"
#include "dialects/formats/checkpoint/checkpoint.h"
#include "dialects/formats/graphdef/edit_map.h"
#include "dialects/tf/variables.h"
#include "ir/naming.h"
#include "ir/order.h"
#include "ir/tryout.h"
#include "rewrite/guard.h"
#include "tui/commands/handlers.h"

enum { MOST_NAMED = 8 };

static NodeRef node_of_tensor(Session *s, const TensorInfo *info) {
    NodeRef node = {0};
    Str name = session_tensor_name(s, info);
    nodes_lookup_in(main_function(session_module(s)), &name, 1, &node);
    return node;
}

static bool is_fetched(NodeRef node) {
    for (const Use *use = node.value ? node.value->uses : NULL; use; use = use->next)
        if (executor_op(use->user) == EXEC_FETCH)
            return true;
    return false;
}

/* Whoever calls a signature feeds all its inputs, even one that the outputs do not need. */
static void keep_signature_inputs(Session *s, const ServingSignature *signature, OpList *kept) {
    bool is_declared = signature && signature->n_outputs;
    for (size_t i = 0; is_declared && i < signature->n_outputs; i++)
        is_declared = is_fetched(node_of_tensor(s, signature->outputs[i]->value));
    for (size_t i = 0; is_declared && i < signature->n_inputs; i++) {
        NodeRef input = node_of_tensor(s, signature->inputs[i]->value);
        if (input.op && !node_is_argument(input))
            vec_push(kept, input.op);
    }
}

static void tell_states(Session *s, const Freezing *freezing) {
    for (size_t i = 0; i < MIN(freezing->states.count, MOST_NAMED); i++)
        session_remark(s,
                       "%.*s is written, so it is now an input that defaults to its saved value; "
                       "the output %.*s is what to feed it next.",
                       STR_ARG(op_node_name(freezing->states.items[i].input)),
                       STR_ARG(op_node_name(freezing->states.items[i].output)));
    if (freezing->states.count > MOST_NAMED)
        session_remark(s, "So are %zu more, which `info` lists.",
                       freezing->states.count - MOST_NAMED);
}

static void tell_frozen(Session *s, const Freezing *freezing) {
    const SavedResources *saved = freezing->module->saved_resources;
    size_t count = freezing->constant_count + freezing->states.count;
    if (freezing->byte_count)
        session_remark(s, "Froze %zu variable%s with the values in %s.", count, plural(count),
                       saved->prefix);
    else
        session_remark(s, "Froze %zu variable%s.", count, plural(count));
    tell_states(s, freezing);
    if (freezing->has_tables)
        session_remark(s, "Run " TABLE_INITIALIZER " once to fill its tables.");
    vec_each (asset, &freezing->assets)
        if (op_is_live(*asset))
            session_remark(s, "It still reads the file that %.*s names.",
                           STR_ARG(op_node_name(*asset)));
    s->remark_matters = freezing->states.count || freezing->has_tables;
}

bool cmd_freeze(Session *s, Args args) {
    Module *module = session_module(s);
    const MetaGraph *meta = stage_meta_graph(document_stage(&s->document));
    SavedResources *before = module->saved_resources;
    size_t mark = journal_mark(&module->journal);
    Freezing freezing = {module, .stop = &interrupted};
    for (size_t i = 0; meta && main_function(module) && i < meta->n_signature_def; i++)
        keep_signature_inputs(s, meta->signature_def[i]->value, &freezing.kept);
    bool ok = checkpoint_choose(&s->document, document_stage(&s->document),
                                args.count ? args.words[0].ptr : NULL, &s->error) &&
              freeze_module(&freezing, &s->error);
    if (ok)
        order_sort_changed_blocks(module, mark);
    ok = ok && guard_check_changes(module, mark, &s->error);
    if (ok)
        tell_frozen(s, &freezing);
    else
        module->saved_resources = before;
    freezing_free(&freezing);
    return ok;
}

static uint32_t output_count(const Module *module) {
    return op_body(function_graph(main_function(module)))->last->operand_count;
}

static bool try_to_freeze(Session *s, bool may_add_outputs) {
    Module *module = session_module(s);
    Tryout tryout = tryout_begin(module);
    size_t outputs = output_count(module), said = s->remark.len;
    bool mattered = s->remark_matters;
    if (cmd_freeze(s, (Args){0}) && (may_add_outputs || output_count(module) <= outputs))
        return true;
    tryout_take_back(module, tryout);
    s->remark.len = said;
    s->remark_matters = mattered;
    s->error.len = 0;
    return false;
}

bool take_as_converter_does(Session *s, Freeze freeze) {
    Module *module = session_module(s);
    const Op *main = main_function(module), *graph = main ? function_graph(main) : NULL;
    if (!graph || !sound_body(graph, EXEC_GRAPH))
        return false;
    Tryout tryout = tryout_begin(module);
    if (graph_lacks_outputs(graph) && !declare_usual_signature(s)) {
        tryout_take_back(module, tryout);
        s->error.len = 0;
        return false;
    }
    return (freeze == FREEZE_ALWAYS || (module->saved_resources && module_has_variables(module))) &&
           try_to_freeze(s, freeze != FREEZE_SAVED_UNWRITTEN);
}
