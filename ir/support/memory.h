/* Allocation that cannot return NULL, growable arrays and arenas. */
#ifndef IR_SUPPORT_MEMORY_H
#define IR_SUPPORT_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* gcc and clang tell of AddressSanitizer in different ways. */
#if defined(__SANITIZE_ADDRESS__)
#define HAS_ASAN 1
#elif defined(__has_feature)
#define HAS_ASAN __has_feature(address_sanitizer)
#else
#define HAS_ASAN 0
#endif

#if HAS_ASAN
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define SWAP(a, b)                \
    do {                          \
        __typeof__(a) held = (a); \
        (a) = (b);                \
        (b) = held;               \
    } while (0)
/* For what shrinks to a few instructions once its arguments are constants. */
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Defined by the program, which alone knows how to unwind and what to tell the user. */
_Noreturn void out_of_memory(void);

void *mem_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *mem_resize(void *memory, size_t size) __attribute__((returns_nonnull));
/* Uninitialised, and backed by huge pages when it is large. Release it with free. */
void *mem_bulk(size_t size) __attribute__((returns_nonnull));
/* Whether with so many more bytes the process would keep within three quarters of the machine's
 * memory, and of its own limit. There is always room for a few. */
bool mem_has_room(size_t size);

/* For the program to call at its start. It makes malloc's own memory cheaper to come by. */
void mem_prepare_heap(void);

static ALWAYS_INLINE void mem_prefetch(const void *start, size_t size) {
    enum { CACHE_LINE = 64 };
    for (size_t offset = 0; offset < size; offset += CACHE_LINE)
        __builtin_prefetch((const char *)start + offset);
}

/* A growable array. All zeroes is an empty one. */
#define Vec(Item)        \
    struct {             \
        Item *items;     \
        size_t count;    \
        size_t capacity; \
    }

void *vec_grow(void *items, size_t *capacity, size_t wanted, size_t item_size)
    __attribute__((returns_nonnull));

#define vec_reserve(vec, wanted)                                                    \
    ((wanted) > (vec)->capacity                                                     \
         ? (void)((vec)->items = vec_grow((vec)->items, &(vec)->capacity, (wanted), \
                                          sizeof(__typeof__(*(vec)->items))))       \
         : (void)0)
/* The item is evaluated first, so computing it may itself push to the array. */
#define vec_push(vec, ...)                                \
    do {                                                  \
        __typeof__(*(vec)->items) pushed = (__VA_ARGS__); \
        vec_reserve(vec, (vec)->count + 1);               \
        (vec)->items[(vec)->count++] = pushed;            \
    } while (0)
/* Adds items of all zeroes until there is one at `index`, and gives its address. */
#define vec_reach(vec, index)                                                                 \
    ((size_t)(index) < (vec)->count                                                           \
         ? (void)0                                                                            \
         : (vec_reserve(vec, (size_t)(index) + 1),                                            \
            memset((vec)->items + (vec)->count, 0,                                            \
                   ((size_t)(index) + 1 - (vec)->count) * sizeof(__typeof__(*(vec)->items))), \
            (void)((vec)->count = (size_t)(index) + 1)),                                      \
     (vec)->items + (index))
#define vec_pop(vec) ((vec)->items[--(vec)->count])
#define vec_last(vec) ((vec)->items[(vec)->count - 1])
/* The items from `index` on. */
#define vec_from(vec, index) ((vec)->items ? (vec)->items + (index) : NULL)
#define vec_free(vec) (free((vec)->items), (vec)->items = NULL, (vec)->count = (vec)->capacity = 0)
#define vec_sort(vec, compare)                                                                    \
    ((vec)->count ? qsort((vec)->items, (vec)->count, sizeof(__typeof__(*(vec)->items)), compare) \
                  : (void)0)
/* The array must not grow inside the loop. */
#define vec_each(item, vec)                              \
    for (__typeof__(&*(vec)->items) item = (vec)->items; \
         item && item < (vec)->items + (vec)->count; item++)

/* Memory that is handed out piece by piece and freed at once. All zeroes is an empty arena. */
typedef struct Arena {
    struct ArenaChunk *chunks;
    char *next;
    size_t left;
    size_t total; /* decides the size of the next chunk */
} Arena;

void arena_refill(Arena *arena, size_t size);
void arena_free(Arena *arena);

/* Spares an arena that will take about this much the small chunks, whose pages are slow to get. */
static inline void arena_expect(Arena *arena, size_t size) {
    arena->total += size;
}

/* Zeroed and aligned for pointers and doubles. Under ASan a poisoned gap follows each piece. */
static inline void *arena_alloc(Arena *arena, size_t size) {
    enum { GAP = HAS_ASAN ? 32 : 0 };
    size_t taken = (size + GAP + 7) & ~(size_t)7;
    if (taken >= arena->left)
        arena_refill(arena, taken);
    void *memory = arena->next;
    arena->next += taken;
    arena->left -= taken;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void *arena_copy(Arena *arena, const void *data, size_t size) __attribute__((returns_nonnull));

#define arena_new(arena, Item) ((Item *)arena_alloc(arena, sizeof(Item)))
#define arena_array(arena, Item, count) ((Item *)arena_alloc(arena, sizeof(Item) * (count)))

#endif
