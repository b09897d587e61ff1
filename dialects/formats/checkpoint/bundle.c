#include "dialects/formats/checkpoint/bundle.h"

#include "dialects/formats/checkpoint/encoding.h"
#include "dialects/formats/graphdef/proto.h"
#include "ir/support/file.h"

#include <errno.h>

enum { BUNDLE_VERSION = 1 };
enum { SMALLEST_IN_SLAB = 8 << 10, SLAB_SIZE = 32 << 20, ALIGNMENT = 64 };

static void *unpack(Bundle *bundle, const Schema *schema, Str bytes) {
    Buf unused = {0};
    bool is_sound = proto_scan(schema, bytes, &unused);
    buf_free(&unused);
    return is_sound ? proto_unpack(&bundle->arena, schema, bytes) : NULL;
}

static bool read_header(Bundle *bundle, const char *path, Buf *error) {
    const Record *first = bundle->records.count ? bundle->records.items : NULL;
    const BundleHeader *header =
        first && !first->key.len ? unpack(bundle, &bundle_header__descriptor, first->value) : NULL;
    if (!header || header->num_shards < 0)
        return fail(error, "%s is not the index of a checkpoint", path);
    if (header->endianness)
        return fail(error, "%s was written on a big-endian machine", path);
    if (header->version && header->version->min_consumer > BUNDLE_VERSION)
        return fail(error, "%s is in a newer format than islet reads", path);
    bundle->shard_count = header->num_shards;
    return true;
}

bool bundle_open(Bundle *bundle, const char *prefix, Buf *error) {
    *bundle = (Bundle){0};
    bundle->prefix = arena_str(&bundle->arena, str_of(prefix)).ptr;
    const char *path = arena_printf(&bundle->arena, "%s.index", prefix).ptr;
    Buf reason = {0};
    bool ok =
        file_read(path, &bundle->index, &reason) || fail(error, "%s: %s", path, buf_cstr(&reason));
    buf_free(&reason);
    if (!ok)
        return false;
    if (!sorted_table_read(buf_str(&bundle->index), &bundle->records, &bundle->arena))
        return fail(error, "%s is damaged, or is not the index of a checkpoint", path);
    vec_each (record, &bundle->records)
        table_put(&bundle->by_key, map_slot(&bundle->by_key, record->key), record);
    return read_header(bundle, path, error);
}

static void close_shard(Bundle *bundle) {
    if (bundle->shard.file)
        fclose(bundle->shard.file);
    bundle->shard = (Shard){0};
}

void bundle_close(Bundle *bundle) {
    close_shard(bundle);
    tensor_store(&bundle->slab, NULL);
    vec_free(&bundle->records);
    table_free(&bundle->by_key);
    buf_free(&bundle->index);
    arena_free(&bundle->arena);
}

const BundleEntry *bundle_entry(Bundle *bundle, Str key) {
    const Record *record = key.len ? map_get(&bundle->by_key, key) : NULL;
    return record ? unpack(bundle, &bundle_entry__descriptor, record->value) : NULL;
}

Shape bundle_entry_shape(const BundleEntry *entry) {
    size_t rank = entry->shape ? entry->shape->n_dim : 0;
    Shape shape = shape_of_rank((int64_t)rank);
    for (int axis = 0; entry->shape && axis < shape.rank; axis++)
        if (entry->shape->dim[axis]->size >= 0)
            shape.dims[axis] = entry->shape->dim[axis]->size;
    return shape;
}

/* The elements. */

/* All the lengths come first, then their checksum, and then the strings. */
static bool decode_strings(Str bytes, Tensor *tensor, uint32_t *crc) {
    Str *strings = tensor->data;
    for (size_t i = 0; i < tensor->count; i++) {
        uint64_t length = 0;
        if (!take_varint(&bytes, &length))
            return false;
        strings[i].len = length;
        *crc = crc_extend(*crc, (Str){(const char *)&length, length > UINT32_MAX ? 8 : 4});
    }
    *crc = crc_extend(*crc, bytes);
    uint32_t crc_of_lengths = 0;
    bool ok = take_fixed32(&bytes, &crc_of_lengths);
    for (size_t i = 0; ok && i < tensor->count; i++)
        ok = take_bytes(&bytes, strings[i].len, &strings[i]);
    if (ok)
        tensor_own_strings(tensor);
    return ok;
}

static bool read_elements(FILE *shard, const BundleEntry *entry, Tensor *tensor) {
    size_t size = (size_t)entry->size;
    bool is_text = tensor->dtype == DTYPE_STRING;
    char *bytes = is_text ? mem_bulk(size + 1) : tensor->data;
    bool ok =
        !size || (fseeko(shard, entry->offset, SEEK_SET) == 0 && fread(bytes, size, 1, shard) == 1);
    uint32_t crc = ok && !is_text ? crc_extend(0, (Str){bytes, size}) : 0;
    if (is_text) {
        ok = ok && decode_strings((Str){bytes, size}, tensor, &crc);
        free(bytes);
    }
    for (size_t i = 0; ok && tensor->dtype == DTYPE_BOOL && i < size; i++)
        ((uint8_t *)tensor->data)[i] = ((uint8_t *)tensor->data)[i] != 0;
    return ok && crc_masked(crc) == entry->crc32c;
}

/* Most weights are too small for huge pages of their own, and small pages take thrice as long to
 * fill. */
static Tensor *allocate_in_slab(Bundle *bundle, Dtype dtype, const Shape *shape, size_t size) {
    if (dtype == DTYPE_STRING || size < SMALLEST_IN_SLAB || size > SLAB_SIZE / 4)
        return tensor_allocate(NULL, dtype, shape);
    if (!bundle->slab || bundle->slab_used + size > bundle->slab->count) {
        int64_t room = MIN(bundle->shard.size + ALIGNMENT, (int64_t)SLAB_SIZE);
        tensor_release(bundle->slab);
        bundle->slab = tensor_allocate(NULL, DTYPE_U8, &(Shape){.rank = 1, .dims = {room}});
        bundle->slab_used = 0;
    }
    Tensor *tensor = tensor_view(bundle->slab, shape, bundle->slab_used);
    if (tensor)
        tensor->dtype = dtype;
    bundle->slab_used += size + -size % ALIGNMENT;
    return tensor;
}

static Tensor *allocate_for(Bundle *bundle, const BundleEntry *entry, Buf *error) {
    Dtype dtype =
        entry->dtype > 0 && entry->dtype < (int)DTYPE_COUNT ? (Dtype)entry->dtype : DTYPE_NONE;
    Shape shape = bundle_entry_shape(entry);
    int64_t count = shape_count(&shape), size = (int64_t)dtypes[dtype].size;
    Tensor *tensor = NULL;
    if (!size)
        fail(error, "it holds neither numbers nor strings");
    else if (!shape_is_known(&shape) || !size_is_known(count) ||
             (dtype == DTYPE_STRING ? count > entry->size
                                    : size_multiply(count, size) != entry->size))
        fail(error, "its shape does not fit its size in the index");
    else if (!(tensor = allocate_in_slab(bundle, dtype, &shape, (size_t)entry->size)))
        fail(error, "it has more than %lld elements", (long long)LARGEST_TENSOR);
    return tensor;
}

static bool open_shard(Bundle *bundle, int id, Buf *error) {
    if (bundle->shard.file && bundle->shard.id == id)
        return true;
    close_shard(bundle);
    const char *path = arena_printf(&bundle->arena, "%s.data-%05d-of-%05d", bundle->prefix, id,
                                    bundle->shard_count)
                           .ptr;
    int64_t size = file_stamp(path).size;
    bundle->shard = (Shard){fopen(path, "rbe"), path, id, size};
    return bundle->shard.file || fail(error, "%s: %s", path, strerror(errno));
}

static Tensor *read_from_shard(Bundle *bundle, const BundleEntry *entry, Buf *error) {
    const Shard *shard = &bundle->shard;
    if (entry->offset < 0 || entry->size < 0 || entry->offset > shard->size - entry->size) {
        fail(error, "%s is cut short", shard->path);
        return NULL;
    }
    Tensor *tensor = allocate_for(bundle, entry, error);
    if (tensor && !read_elements(shard->file, entry, tensor)) {
        fail(error, "its checksum is wrong, so %s is damaged or belongs to another index",
             shard->path);
        tensor_store(&tensor, NULL);
    }
    return tensor;
}

Tensor *bundle_read_entry(Bundle *bundle, const BundleEntry *entry, Buf *error) {
    if (!open_shard(bundle, entry->shard_id, error))
        return NULL;
    Tensor *tensor = read_from_shard(bundle, entry, error);
    /* The user may mend the file, and try again. */
    if (!tensor)
        close_shard(bundle);
    return tensor;
}
