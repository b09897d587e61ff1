/* The values that the user gives to nodes: typed, or from NumPy files. */
#include "dialects/formats/numpy/numpy.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/literal.h"
#include "tui/commands/handlers.h"

/* Takes over the tensor. */
static void put(NamedFeeds *feeds, Str node, Tensor *tensor) {
    vec_each (old, feeds) {
        if (str_eq(old->node, node)) {
            tensor_store(&old->tensor, tensor);
            return;
        }
    }
    vec_push(feeds, (NamedFeed){node, tensor});
}

static bool find_fed_node(Session *s, Str name, NodeRef *node) {
    return session_find_node(s, name, node) &&
           ((node->value && dtypes[dtype_of(node->value->type)].size) ||
            fail(&s->error, "%.*s cannot be fed: it gives neither numbers nor strings",
                 STR_ARG(name)));
}

static bool add_literal(Session *s, NodeRef node, Str text, NamedFeeds *feeds) {
    const Type *type = type_without_ref(session_module(s), node.value->type);
    const Attr *value = parse_tensor_literal(session_module(s), text, type, true, &s->error);
    Tensor *tensor = value ? tensor_from_attr(value) : NULL;
    if (!tensor)
        return value && fail(&s->error, "that value is too large for a run");
    put(feeds, running_name(s, node), tensor);
    return true;
}

static bool has_shape_for(const Tensor *tensor, const Type *type, Buf *error) {
    Shape wanted = shape_of_type(type);
    if (shape_merge(&wanted, &tensor->shape))
        return true;
    buf_puts(error, "its shape is ");
    shape_print(error, &tensor->shape);
    buf_puts(error, ", and not ");
    shape_print(error, &wanted);
    return false;
}

static bool add_array(Session *s, NodeRef node, const NumpyArray *array, const char *path,
                      NamedFeeds *feeds) {
    Str name = running_name(s, node);
    Dtype dtype = dtype_of(node.value->type);
    Buf cause = {0};
    Tensor *tensor = has_shape_for(array->tensor, node.value->type, &cause)
                         ? numpy_convert(array, dtype, &cause)
                         : NULL;
    if (tensor)
        put(feeds, name, tensor);
    else
        fail(&s->error, "cannot feed %s from %s: %s", name.ptr, path, buf_cstr(&cause));
    if (tensor && !array->is_raw && numpy_holds_bits_of(array, dtype)) {
        s->remark_matters = true;
        session_remark(s, "The integers for %s were taken as the bits of %s numbers.", name.ptr,
                       dtype_name(dtype));
    }
    buf_free(&cause);
    return tensor != NULL;
}

const NumpyArray *array_for_node(Session *s, const NumpyFile *file, const char *path,
                                 NodeRef node) {
    Str name = running_name(s, node);
    const NumpyArray *found = numpy_find(file, name);
    NodeRef other;
    vec_each (array, &file->arrays)
        if (!found && session_find_node(s, array->name, &other) && other.value == node.value)
            found = array;
    s->error.len = 0;
    if (!found)
        fail(&s->error, "%s has no array for %s", path, name.ptr);
    return found;
}

static bool add_from_file(Session *s, Str name, const NumpyFile *file, const char *path,
                          NamedFeeds *feeds) {
    NodeRef node;
    if (!find_fed_node(s, name, &node))
        return false;
    const NumpyArray *array =
        file->arrays.count == 1 ? file->arrays.items : array_for_node(s, file, path, node);
    return array && add_array(s, node, array, path, feeds);
}

static bool add_archive(Session *s, const NumpyFile *file, const char *path, NamedFeeds *feeds) {
    if (!file->is_archive)
        return fail(&s->error, "the array in %s has no name, so write NODE=@%s", path, path);
    if (!file->arrays.count)
        return fail(&s->error, "%s has no arrays", path);
    NodeRef node;
    vec_each (array, &file->arrays) {
        if (str_is(array->name, "arr_0") && !session_find_node(s, array->name, &node)) {
            s->error.len = 0;
            return fail(&s->error,
                        "the arrays in %s have no names; save them as in "
                        "numpy.savez(path, **{'NODE': array})",
                        path);
        }
        if (!find_fed_node(s, array->name, &node) || !add_array(s, node, array, path, feeds))
            return false;
    }
    return true;
}

bool file_argument(Session *s, Str word, Buf *path) {
    path_argument(path, str_skip(word, 1));
    if (s->untrusted_depth)
        return fail(&s->error, "a lesson or a recovery file may not read other files");
    if (s->screen && str_is(buf_str(path), "-"))
        return fail(&s->error, "standard input cannot be read on the screen");
    return path->len || fail(&s->error, "expected a path after @");
}

/* With no name, each array is for the node that it is named after. */
static bool add_file(Session *s, Str name, Str word, NamedFeeds *feeds) {
    Buf path = {0};
    NumpyFile file = {0};
    bool ok = file_argument(s, word, &path) && numpy_read(path.data, &file, &s->error) &&
              (name.len ? add_from_file(s, name, &file, path.data, feeds)
                        : add_archive(s, &file, path.data, feeds));
    numpy_free(&file);
    buf_free(&path);
    return ok;
}

bool feeds_add(Session *s, Str setting, NamedFeeds *feeds) {
    Str name, text;
    NodeRef node;
    if (str_starts(setting, STR("@")))
        return add_file(s, STR(""), setting, feeds);
    if (!split_setting(s, setting, &name, &text))
        return false;
    /* After '=', a word still has its quotes and backslashes. */
    if (str_starts(text, STR("@")))
        return add_file(s, name, command_take_word(&s->running.arena, &text), feeds);
    return find_fed_node(s, name, &node) && add_literal(s, node, text, feeds);
}

void feeds_move(NamedFeeds *to, NamedFeeds *from) {
    vec_each (feed, from)
        put(to, feed->node, feed->tensor);
    vec_free(from);
}

void feeds_free(NamedFeeds *feeds) {
    vec_each (feed, feeds)
        tensor_release(feed->tensor);
    vec_free(feeds);
}

Tensor *array_in_dtype_of(const NumpyArray *array, const Value *value) {
    Buf ignored = {0};
    Dtype dtype = dtype_of(value->type);
    Tensor *tensor = dtypes[dtype].size ? numpy_convert(array, dtype, &ignored) : NULL;
    buf_free(&ignored);
    return tensor ? tensor : tensor_share(array->tensor);
}
