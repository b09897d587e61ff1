/* A model's loader runs its initialisers before anything else, and so does each run. */
#include "dialects/analysis/setup.h"
#include "dialects/runtime/engine.h"

static Tensor *path_tensor(const char *path) {
    Tensor *tensor = tensor_zeros(DTYPE_STRING, &SHAPE_SCALAR);
    *(Str *)tensor->data = str_of(path);
    tensor_own_strings(tensor);
    return tensor;
}

static Run *create_setup_run(const Run *run, const Setup *setup) {
    Vec(NodeRef) targets = {0};
    FeedList feeds = {0};
    vec_each (node, &setup->initializers)
        vec_push(&targets, (NodeRef){*node, control_result(*node)});
    vec_each (asset, &setup->assets)
        vec_push(&feeds, (Feed){asset->value, path_tensor(asset->path)});
    Run *first = run_create(&(RunSpec){op_function(setup->initializers.items[0]), targets.items,
                                       targets.count, feeds.items, feeds.count,
                                       .stop = run->spec.stop, .is_setup = true});
    vec_each (feed, &feeds)
        tensor_release(feed->tensor);
    vec_free(&feeds);
    vec_free(&targets);
    return first;
}

/* Returns whether they all ran. */
static bool run_initializers(Run *run) {
    Module *module = op_module(run->spec.function);
    const SavedResources *saved = module->saved_resources;
    Setup setup = run->spec.is_setup ? (Setup){0} : find_setup(module);
    Run *first = setup.initializers.count ? create_setup_run(run, &setup) : NULL;
    bool ok = !first || run_to_end(first);
    if (first && ok) {
        SWAP(run->store, first->store);
        run->store.printed.len = 0;
    } else if (first && saved && saved->prefix) {
        buf_printf(&run->error, "the model cannot be initialised: %s", buf_cstr(&first->error));
        run->failed = first->failed;
    }
    run_free(first);
    setup_free(&setup);
    return ok;
}

void run_set_up(Run *run) {
    Initialized *kept = run->spec.initialized;
    if (kept && kept->is_filled) {
        SWAP(run->store, kept->store);
    } else if (run_initializers(run) && kept) {
        *kept = (Initialized){true, .copy = store_copy(&run->store), .arena = run->store.arena};
        run->store.arena = (Arena){0};
    }
}

void run_leave_store(Run *run) {
    Initialized *kept = run->spec.initialized;
    if (kept && kept->is_filled) {
        store_restore(&run->store, &kept->copy);
        arena_free(&run->store.arena);
        SWAP(run->store, kept->store);
    }
    store_free(&run->store);
}

void initialized_free(Initialized *initialized) {
    store_free(&initialized->store);
    store_copy_free(&initialized->copy);
    arena_free(&initialized->arena);
}
