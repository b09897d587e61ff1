#include "dialects/tf/ops/store.h"

#include "dialects/tf/variables.h"
#include "ir/naming.h"

Resource *store_add(OpContext *ctx, const void *identity) {
    Resource *resource = arena_new(&ctx->store->arena, Resource);
    *resource = (Resource){identity, (Value *)ctx->op->results, .element = SHAPE_UNRANKED};
    vec_push(&ctx->store->resources, resource);
    return resource;
}

static Slot *identity_slot(Store *store, ResourceKind kind, const void *identity) {
    return pointer_slot(kind == RESOURCE_TABLE ? &store->tables : &store->variables, identity);
}

static void register_resource(Store *store, Resource *resource) {
    table_put(resource->kind == RESOURCE_TABLE ? &store->tables : &store->variables,
              identity_slot(store, resource->kind, resource->identity), resource);
}

static Resource *named_resource(OpContext *ctx, ResourceKind kind) {
    const Op *op = ctx->op;
    const void *identity = variable_identity(op);
    if (identity == op && attr_is_true(op_attr(op, "use_node_name_sharing")))
        identity = op_node_name(op).len ? attr_string(op_module(op), op_node_name(op)) : identity;
    Resource *resource = identity_slot(ctx->store, kind, identity)->item;
    if (!resource) {
        resource = store_add(ctx, identity);
        resource->kind = kind;
        register_resource(ctx->store, resource);
    }
    return resource;
}

typedef struct Found {
    const Op *op;
    const Attr *attrs; /* which differ from call to call in a generic function */
    Resource *resource;
} Found;

Resource *store_find(OpContext *ctx, ResourceKind kind) {
    Store *store = ctx->store;
    Slot *slot = pointer_slot(&store->by_op, ctx->op);
    Found *found = slot->item;
    if (!found)
        table_put(&store->by_op, slot, found = arena_new(&store->arena, Found));
    if (!found->resource || found->attrs != ctx->op->attrs)
        *found = (Found){ctx->op, ctx->op->attrs, named_resource(ctx, kind)};
    return found->resource;
}

bool ctx_saved_values(OpContext *ctx, SavedValues *values) {
    SavedResources *saved = op_module(ctx->op)->saved_resources;
    Buf error = {0};
    *values = (SavedValues){0};
    bool ok = !saved || !saved->prefix || saved->read(saved, ctx->op, values, &error) ||
              ctx_fail(ctx, "cannot be restored: %s", buf_cstr(&error));
    buf_free(&error);
    return ok;
}

void resource_clear(Resource *resource) {
    tensor_store(&resource->value, NULL);
    tensor_store(&resource->unknown, NULL);
    tensor_list_free(&resource->items);
    vec_free(&resource->states);
    table_free(&resource->index.entries);
    arena_free(&resource->index.arena);
    resource->index = (KeyIndex){0};
}

static void keep_only_first(Store *store, size_t count) {
    while (store->resources.count > count)
        resource_clear(vec_pop(&store->resources));
    table_free(&store->variables);
    table_free(&store->tables);
    table_free(&store->by_op);
}

void store_free(Store *store) {
    keep_only_first(store, 0);
    vec_free(&store->resources);
    arena_free(&store->arena);
    buf_free(&store->printed);
}

void store_forget_touched(const OpContext *ctx) {
    bool only_reads = tf_has(ctx->op, TF_KNOWN_EFFECTS) && !tf_has(ctx->op, TF_WRITES);
    for (uint32_t i = 0; !only_reads && i < ctx->in_count; i++) {
        const Tensor *input = ctx->in[i];
        if (input->kind == TENSOR_HANDLE || input->kind == TENSOR_REF)
            tensor_store(&input->about.resource->unknown,
                         tensor_unknown(input->about.resource->creator));
    }
}

/* Copies. */

static Resource resource_copy(const Resource *resource) {
    Resource copy = *resource;
    tensor_share_if_any(copy.value);
    tensor_share_if_any(copy.unknown);
    copy.items = (TensorList){0};
    copy.states = (__typeof__(copy.states)){0};
    copy.index = (KeyIndex){0};
    vec_each (item, &resource->items)
        vec_push(&copy.items, tensor_share_if_any(*item));
    vec_each (state, &resource->states)
        vec_push(&copy.states, *state);
    return copy;
}

StoreCopy store_copy(const Store *store) {
    StoreCopy copy = {.printed = store->printed.len};
    vec_each (resource, &store->resources)
        vec_push(&copy.resources, resource_copy(*resource));
    return copy;
}

static bool index_suits(const Resource *table, const Resource *copy) {
    size_t seen = table->index.items_seen;
    for (size_t i = 0; i < seen; i++)
        if (i == copy->items.count || table->items.items[i] != copy->items.items[i])
            return false;
    return true;
}

static void resource_restore(Resource *resource, const Resource *copy) {
    Resource restored = resource_copy(copy);
    if (index_suits(resource, copy))
        SWAP(restored.index, resource->index);
    resource_clear(resource);
    *resource = restored;
}

void store_restore(Store *store, const StoreCopy *copy) {
    keep_only_first(store, copy->resources.count);
    store->printed.len = copy->printed;
    for (size_t i = 0; i < copy->resources.count; i++) {
        Resource *resource = store->resources.items[i];
        resource_restore(resource, &copy->resources.items[i]);
        if (resource->identity && resource->kind != RESOURCE_ARRAY)
            register_resource(store, resource);
    }
}

void store_copy_free(StoreCopy *copy) {
    vec_each (resource, &copy->resources)
        resource_clear(resource);
    vec_free(&copy->resources);
}

/* Handles. */

Tensor *resource_token(TensorKind kind, Resource *resource) {
    Tensor *token = tensor_token(kind, kind == TENSOR_HANDLE ? DTYPE_RESOURCE : DTYPE_NONE);
    token->shape.rank = UNRANKED;
    token->about.resource = resource;
    return token;
}

Tensor *resource_read(const Resource *resource) {
    Tensor *value = resource->unknown ? resource->unknown : resource->value;
    return value ? tensor_share(value) : tensor_unknown(resource->creator);
}

Tensor *token_read(Tensor *token, bool as_alias) {
    if (!tensor_follows_variable(token))
        return tensor_share(token);
    Tensor *value = resource_read(token->about.resource);
    if (!tensor_is_dense(value) || (token->kind == TENSOR_REF && !as_alias))
        return value;
    /* A value of another size has gone to new memory. */
    bool is_left_behind = token->kind != TENSOR_REF && value->count != token->count;
    Tensor *view = tensor_view(is_left_behind ? token : value,
                               token->kind == TENSOR_REF ? &value->shape : &token->shape, 0);
    view->about.resource = as_alias && !is_left_behind ? token->about.resource : NULL;
    tensor_release(value);
    return view;
}

Resource *ctx_resource(const OpContext *ctx, uint32_t input, ResourceKind kind) {
    const Tensor *token = ctx->in[input];
    bool is_handle = token->kind == TENSOR_HANDLE || token->kind == TENSOR_REF;
    return is_handle && token->about.resource->kind == kind ? token->about.resource : NULL;
}

Resource *ctx_known_resource(OpContext *ctx, ResourceKind kind, uint32_t needed, bool writes) {
    Resource *resource = ctx_resource(ctx, 0, kind);
    Tensor *unknown = resource ? resource->unknown : ctx->in[0];
    for (uint32_t i = 1; !unknown && i < needed; i++)
        unknown = tensor_is_dense(ctx->in[i]) ? NULL : ctx->in[i];
    if (!unknown)
        return resource;
    if (resource && writes && !resource->unknown)
        resource->unknown = tensor_unknown(unknown->kind == TENSOR_UNKNOWN ? unknown->about.cause
                                                                           : resource->creator);
    ctx_give_unknown(ctx, unknown);
    return NULL;
}

/* The oldest handles are strings. */
bool ctx_give_handle(OpContext *ctx, Resource *resource) {
    ctx->out[0] = resource_token(TENSOR_HANDLE, resource);
    ctx->out[0]->dtype = ctx->dtypes[0];
    return true;
}

bool close_resource(OpContext *ctx) {
    if (ctx->in[0]->kind == TENSOR_HANDLE) {
        resource_clear(ctx->in[0]->about.resource);
        ctx->in[0]->about.resource->is_closed = true;
    }
    return true;
}

bool ctx_give_unknown(OpContext *ctx, const Tensor *like) {
    Value *cause = like->kind == TENSOR_UNKNOWN ? like->about.cause : NULL;
    for (uint32_t i = 0; cause && i < ctx->op->result_count; i++) {
        if (!ctx->out[i]) {
            ctx->out[i] = tensor_abstract(ctx->dtypes[i], &ctx->shapes[i]);
            ctx->out[i]->about.cause = cause;
        }
    }
    return true;
}

/* In a generic function, a variant stands for any dtype. */
bool ctx_match_dtype(OpContext *ctx, Dtype used, Dtype held, const char *holder) {
    return !used || !held || used == held || used == DTYPE_VARIANT || held == DTYPE_VARIANT ||
           ctx_fail(ctx, "uses %s of %s as one of %s", holder, dtype_name(held), dtype_name(used));
}
