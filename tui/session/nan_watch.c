#include "tui/session/nan_watch.h"

#include "dialects/runtime/explain.h"

static const char *const names[] = {[HAS_INFINITY] = "an infinity", [HAS_NAN] = "a NaN"};

static Finiteness finiteness_of(const Tensor *tensor) {
    return tensor ? tensor_finiteness(tensor) : ALL_FINITE;
}

static void describe(NanWatch *watch, const Value *value, const char *verb, const Tensor *tensor) {
    Buf *out = &watch->sentence;
    watch->node = node_of_value((Value *)value);
    write_value_name(out, value);
    Summary summary = numbers_summarize(numbers_of_tensor(tensor), NULL);
    buf_printf(out, " %s %s", verb, names[tensor_finiteness(tensor)]);
    if (summary.count > 1)
        buf_printf(out, " in %zu of %zu places", summary.nans ? summary.nans : summary.infinities,
                   summary.count);
}

static void describe_inputs(Buf *out, const Task *task) {
    for (uint32_t i = 0; i < task->node->data_count; i++) {
        const Tensor *input = task->inputs[i];
        Summary summary = numbers_summarize(numbers_of_tensor(input), NULL);
        buf_puts(out, i ? " and " : ", from ");
        if (input->count > 1 && summary.finite)
            buf_printf(out, "[%.4g … %.4g%s]", summary.least, summary.most,
                       summary.infinities ? ", ±inf" : "");
        else
            token_print(out, input);
    }
}

void nan_watch_note(NanWatch *watch, const Task *task) {
    const Node *node = task->node;
    if (watch->node.op || !node->row || row_has(node->row, TFOP_CALLS))
        return;
    for (uint32_t i = 0; i < MIN(node->output_count - 1, node->inner->result_count); i++) {
        Finiteness made = finiteness_of(node->outputs[i]), given = ALL_FINITE;
        for (uint32_t k = 0; made && k < node->data_count; k++) {
            Finiteness input = finiteness_of(task->inputs[k]);
            given = MAX(given, input);
        }
        if (made > given) {
            describe(watch, &node->inner->results[i], node->data_count ? "gave" : "holds",
                     node->outputs[i]);
            describe_inputs(&watch->sentence, task);
            if (task_tag(task).frame)
                buf_printf(&watch->sentence, ", in iteration %llu",
                           (unsigned long long)task_tag(task).iteration);
            return;
        }
    }
}

void nan_watch_note_feeds(NanWatch *watch, const Run *run) {
    vec_each (feed, &run->feeds)
        if (!watch->node.op && tensor_finiteness(feed->tensor) &&
            run_node(run, node_of_value(feed->value)))
            describe(watch, feed->value, "was fed", feed->tensor);
}
