#include "ir/support/memory.h"

#include <sys/mman.h>

enum {
    FIRST_CHUNK = 16 << 10,
    HUGE_PAGE = 2 << 20,
    LARGEST_COPIED = 2 << 20, /* a larger array grows in place, and is never there twice */
};

typedef struct ArenaChunk {
    struct ArenaChunk *next;
    size_t size;
} ArenaChunk;

static void *checked(void *memory) {
    if (!memory)
        out_of_memory();
    return memory;
}

void *mem_zeroed(size_t count, size_t size) {
    return checked(calloc(MAX(count, 1), size));
}

void *mem_resize(void *memory, size_t size) {
    return checked(realloc(memory, MAX(size, 1)));
}

/* Page faults would otherwise be a third of the time that a large file takes to load. */
void *mem_bulk(size_t size) {
    if (size % HUGE_PAGE >= HUGE_PAGE / 4 * 3)
        size += HUGE_PAGE - size % HUGE_PAGE;
    if (size < HUGE_PAGE)
        return mem_resize(NULL, size);
    void *memory = NULL;
    if (posix_memalign(&memory, HUGE_PAGE, size) != 0)
        out_of_memory();
#ifdef MADV_HUGEPAGE
    madvise(memory, size, MADV_HUGEPAGE);
#endif
    return memory;
}

void *vec_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    size_t grown = MAX(wanted, MAX(*capacity * 2, 8));
    if (grown > SIZE_MAX / item_size)
        out_of_memory();
    size_t old_size = *capacity * item_size;
    if (grown * item_size >= HUGE_PAGE && old_size <= LARGEST_COPIED) {
        void *moved = mem_bulk(grown * item_size);
        if (old_size)
            memcpy(moved, items, old_size);
        free(items);
        items = moved;
    } else {
        items = mem_resize(items, grown * item_size);
    }
    *capacity = grown;
    return items;
}

void arena_refill(Arena *arena, size_t size) {
    size_t usual = MIN(MAX(arena->total * 2, (size_t)FIRST_CHUNK), (size_t)HUGE_PAGE);
    size_t chunk_size = MAX(usual, size + 2 * sizeof(ArenaChunk));
    ArenaChunk *chunk = memset(mem_bulk(chunk_size), 0, chunk_size);
    *chunk = (ArenaChunk){arena->chunks, chunk_size};
    arena->chunks = chunk;
    arena->next = (char *)(chunk + 1);
    arena->left = chunk_size - sizeof *chunk;
    arena->total += chunk_size;
}

void arena_free(Arena *arena) {
    while (arena->chunks) {
        ArenaChunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        free(chunk);
    }
    *arena = (Arena){0};
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}
