/* All that the picker can find, and the best matches among it. Both are worked out a slice at a
 * time, so that no key waits for a large module. */
#ifndef TUI_SCREEN_CATALOGUE_H
#define TUI_SCREEN_CATALOGUE_H

#include "tui/commands/command.h"
#include "tui/commands/help_tables.h"
#include "tui/session/fuzzy.h"

typedef enum FindableKind {
    FINDABLE_COMMAND,
    FINDABLE_TOPIC,
    FINDABLE_OP_KIND,
    FINDABLE_FUNCTION,
    FINDABLE_SCOPE,
    FINDABLE_ARGUMENT,
    FINDABLE_NODE,
} FindableKind;

typedef struct Findable {
    Str name;
    uint64_t letters;
    union {
        const Command *command;
        const Topic *topic;
        Op *op; /* of a scope, one of its nodes */
        Value *argument;
    } of;
    uint32_t count; /* of an op kind: its instances */
    uint8_t kind;
    bool is_on_path; /* of a scope: the model's outputs need a node in it */
} Findable;

typedef struct Hit {
    uint32_t entry;
    int score;
} Hit;

/* All zeroes is a catalogue of no module. */
typedef struct Catalogue {
    Module *module;
    uint64_t version;
    Vec(Findable) entries;
    Arena arena;
    Table scopes, kinds;  /* by name; a slot's tag is the index of the entry */
    Op *next;             /* to be entered */
    OpList needed;        /* by the model's outputs, and yet to be followed */
    Vec(bool) is_on_path; /* by op */
    bool path_has_scopes;

    Fuzzy fuzzy;
    size_t ranked, match_count; /* how many entries have been tried, and how many matched */
    Vec(Hit) hits;              /* the best of those, in order */
} Catalogue;

/* Begins anew, unless it is of the module as that is now. */
void catalogue_open(Catalogue *catalogue, Module *module);
/* The text is not copied. With none, there are no hits but those that are suggested. */
void catalogue_ask(Catalogue *catalogue, Str text);
/* Adds a command, a topic or an op kind to the hits, if there is such a one. */
void catalogue_suggest(Catalogue *catalogue, FindableKind kind, Str name);
/* Returns false if nothing was left to do. */
bool catalogue_work(Catalogue *catalogue);
/* No op, unless it is of the module. */
NodeRef entry_node(const Findable *entry);
void catalogue_free(Catalogue *catalogue);

#endif
