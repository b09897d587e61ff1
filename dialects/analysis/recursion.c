/* Tarjan's search for strongly connected components, over the calls. */
#include "dialects/analysis/recursion.h"

#include "dialects/tf/calls.h"

typedef struct Caller {
    const Op *function;
    size_t number;       /* in the order of discovery */
    size_t lowest;       /* the least number among the open functions that it reaches */
    size_t first_callee; /* on the stack of those that are still to be followed */
    uint64_t size;       /* see expanded_size */
    bool is_open;        /* its component is not complete */
    bool is_recursive;
} Caller;

typedef struct Search {
    Recursion *known;
    Vec(Caller *) path, open;
    OpList callees;
} Search;

static Caller *discover(Search *search, const Op *function) {
    Recursion *known = search->known;
    size_t number = known->functions.count;
    Caller *caller = arena_new(&known->arena, Caller);
    *caller = (Caller){function, number, number, search->callees.count, .is_open = true};
    table_put(&known->functions, pointer_slot(&known->functions, function), caller);
    vec_push(&search->path, caller);
    vec_push(&search->open, caller);
    each_nested (op, function) {
        caller->size++;
        for (uint32_t i = 0; i < callee_count(op); i++)
            vec_push(&search->callees, callee_of(op, i));
    }
    return caller;
}

/* An open function leads back to the path, so a call of it closes a cycle. */
static void note_call(Caller *caller, const Caller *callee) {
    if (callee->is_open) {
        caller->lowest = MIN(caller->lowest, callee->lowest);
        caller->is_recursive = true;
    } else if (!callee->is_recursive) {
        caller->size = MIN(caller->size + callee->size, UINT32_MAX);
    }
}

static void follow(Search *search, const Op *function) {
    const Caller *callee =
        function ? pointer_slot(&search->known->functions, function)->item : NULL;
    if (callee)
        note_call(vec_last(&search->path), callee);
    else if (function)
        discover(search, function);
}

static void retreat(Search *search) {
    const Caller *done = vec_pop(&search->path);
    while (done->lowest == done->number && done->is_open)
        vec_pop(&search->open)->is_open = false;
    if (search->path.count)
        note_call(vec_last(&search->path), done);
}

static const Caller *examine(Recursion *known, const Op *function) {
    Search search = {known};
    const Caller *start = pointer_slot(&known->functions, function)->item;
    if (!start)
        start = discover(&search, function);
    while (search.path.count) {
        if (search.callees.count > vec_last(&search.path)->first_callee)
            follow(&search, vec_pop(&search.callees));
        else
            retreat(&search);
    }
    vec_free(&search.path);
    vec_free(&search.open);
    vec_free(&search.callees);
    return start;
}

bool calls_itself(Recursion *known, const Op *function) {
    return examine(known, function)->is_recursive;
}

uint64_t expanded_size(Recursion *known, const Op *function) {
    return examine(known, function)->size;
}

void recursion_free(Recursion *known) {
    table_free(&known->functions);
    arena_free(&known->arena);
}
