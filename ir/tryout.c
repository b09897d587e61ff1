#include "ir/tryout.h"

#include "ir/name_index.h"
#include "ir/symbols.h"

static bool changes_a_symbol(const Journal *journal, size_t mark) {
    for (size_t i = mark; i < journal->changes.count; i++)
        if (op_symbol(journal->changes.items[i].op).len)
            return true;
    return false;
}

void tryout_take_back(Module *module, Tryout tryout) {
    Journal *journal = &module->journal;
    size_t end = journal->changes.count;
    JournalPosition before = journal_position(journal), *symbols = &module->symbols_position;
    bool keeps_symbols =
        journal_follows_on(journal, *symbols) && !changes_a_symbol(journal, tryout.mark);
    journal_rollback(journal, tryout.mark);
    journal->version = tryout.version;
    if (keeps_symbols)
        *symbols = (JournalPosition){MIN(symbols->changes, tryout.mark),
                                     journal_position(journal).reversals};
    name_index_follow_rollback(module, before.reversals, end);
}
