/* A checkpoint in TensorFlow's bundle format: an index, and shards that hold the tensors. */
#ifndef DIALECTS_FORMATS_CHECKPOINT_BUNDLE_H
#define DIALECTS_FORMATS_CHECKPOINT_BUNDLE_H

#include "dialects/formats/checkpoint/bundle.pb-c.h"
#include "dialects/formats/checkpoint/sorted_table.h"
#include "dialects/tensor/tensor.h"
#include "ir/support/table.h"

typedef struct Shard {
    FILE *file; /* NULL if none is open */
    const char *path;
    int id;
    int64_t size;
} Shard;

typedef struct Bundle {
    const char *prefix;
    int shard_count;
    RecordList records; /* by key; the first is the header */
    Table by_key;
    Buf index;
    Shard shard;  /* that was read last */
    Tensor *slab; /* of bytes, in which the latest tensors lie; or NULL */
    size_t slab_used;
    Arena arena;
} Bundle;

/* Reads only the index. Call bundle_close even if it fails. */
bool bundle_open(Bundle *bundle, const char *prefix, Buf *error);
void bundle_close(Bundle *bundle);

/* NULL if there is none, or it is damaged. */
const BundleEntry *bundle_entry(Bundle *bundle, Str key);
Shape bundle_entry_shape(const BundleEntry *entry);

/* These return NULL with an error that continues "cannot be read: ". */

/* An entry that is stored in one piece. */
Tensor *bundle_read_entry(Bundle *bundle, const BundleEntry *entry, Buf *error);
/* slices.c. The tensor under a key, put together from its slices if it is partitioned. `part` is
 * empty, or says as RestoreV2's operand does which part is wanted: "10 4 0,5:-". */
Tensor *bundle_read(Bundle *bundle, Str key, Str part, Buf *error);

#endif
