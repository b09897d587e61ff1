#include "ir/support/memory.h"

#include <malloc.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    FIRST_CHUNK = 1 << 10,   /* a pass may make an arena for each node */
    LARGEST_PAGE = 64 << 10, /* of the ordinary ones, on any machine */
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
    madvise(memory, size, MADV_HUGEPAGE);
    return memory;
}

/* In pages: the address space, and the part of it that is in memory. */
static bool read_usage(size_t *mapped, size_t *resident) {
    char line[128], *rest = NULL;
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file)
        return false;
    bool ok = fgets(line, sizeof line, file);
    (void)fclose(file);
    *mapped = ok ? strtoul(line, &rest, 10) : 0;
    *resident = ok ? strtoul(rest, NULL, 10) : 0;
    return ok;
}

bool mem_has_room(size_t size) {
    size_t mapped = 0, resident = 0;
    struct rlimit limit;
    if (size < HUGE_PAGE || !read_usage(&mapped, &resident) || getrlimit(RLIMIT_AS, &limit) != 0)
        return true;
    size_t page = (size_t)sysconf(_SC_PAGESIZE), more = size / page;
    return resident + more <= (size_t)sysconf(_SC_PHYS_PAGES) / 4 * 3 &&
           mapped + more <= limit.rlim_cur / page / 4 * 3;
}

/* A large heap is mostly arrays that double, each time into fresh pages. The first megabytes stay
 * in ordinary pages, so a small job does not pay for clearing a huge one. */
void mem_prepare_heap(void) {
    enum { STEP = 32 << 20 };
    mallopt(M_TOP_PAD, STEP);
    mallopt(M_MMAP_THRESHOLD, STEP / 2);
    mallopt(M_TRIM_THRESHOLD, 2 * STEP);
    free(mem_bulk(HUGE_PAGE));
    char *end = sbrk(0), *start = end - STEP;
    start += -(uintptr_t)start % HUGE_PAGE;
    madvise(start, (size_t)(end - start), MADV_HUGEPAGE);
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

/* Fresh pages are zeroed already, and clearing them again costs as much as the first time. */
static ArenaChunk *map_chunk(size_t size) {
    char *start =
        mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        out_of_memory();
    size_t slack = -(uintptr_t)start % HUGE_PAGE;
    munmap(start, slack);
    munmap(start + slack + size, HUGE_PAGE - slack);
    madvise(start + slack, size, MADV_HUGEPAGE);
    return (ArenaChunk *)(void *)(start + slack);
}

void arena_refill(Arena *arena, size_t size) {
    size_t usual = MIN(MAX(arena->total * 2, (size_t)FIRST_CHUNK), (size_t)HUGE_PAGE);
    size_t chunk_size = MAX(usual, size + 2 * sizeof(ArenaChunk));
    if (chunk_size >= HUGE_PAGE)
        chunk_size += -chunk_size % LARGEST_PAGE;
    ArenaChunk *chunk = chunk_size < HUGE_PAGE ? mem_zeroed(1, chunk_size) : map_chunk(chunk_size);
    *chunk = (ArenaChunk){arena->chunks, chunk_size};
    arena->chunks = chunk;
    arena->next = (char *)(chunk + 1);
    arena->left = chunk_size - sizeof *chunk;
    arena->total += chunk_size;
    ASAN_POISON_MEMORY_REGION(arena->next, arena->left);
}

void arena_free(Arena *arena) {
    while (arena->chunks) {
        ArenaChunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        ASAN_UNPOISON_MEMORY_REGION(chunk, chunk->size);
        if (chunk->size >= HUGE_PAGE)
            munmap(chunk, chunk->size);
        else
            free(chunk);
    }
    *arena = (Arena){0};
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}
