/* Tells a misspelt keyword from a comment that happens to begin with a word and a colon. */
#include "ir/support/suggest.h"
#include "tui/commands/command.h"

#include <ctype.h>

/* What people write in comments, one slip away from a keyword. */
static const char ordinary_words[] =
    "lessons lessen setups steps stop stem steep seep sep shows shown showy slow shot shop shoe "
    "chow snow stow how sow goals goad goat coal foal hints int hit hind hilt hunt lint mint pint "
    "tint locus keeps kept keen keel deep beep weep as asks task mask cask bask ark ash asm ack "
    "answers util untie";

static bool is_ordinary(Str word) {
    for (Str words = str_of(ordinary_words); words.len;)
        if (str_eq(word, lesson_take_word(&words)))
            return true;
    return false;
}

static bool is_lower_case(Str word) {
    for (size_t i = 0; i < word.len; i++)
        if (!islower((unsigned char)word.ptr[i]))
            return false;
    return true;
}

/* One alone could be the start of a sentence, as in "run it twice". */
static bool looks_like_commands(Str text) {
    bool is_code = str_find(text, STR("=")) || str_find(text, STR(";"));
    Str first = command_take(&text);
    return command_find(lesson_take_word(&first)) && (is_code || !first.len);
}

static bool has_form_of(Str keyword, Str text) {
    Milestone milestone;
    if (str_is(keyword, "goal"))
        return str_find(text, STR("=")) &&
               (str_find(text, STR("->")) || str_starts(text, STR("has ")) ||
                str_starts(text, STR("no ")));
    if (str_is(keyword, "until"))
        return milestone_parse(text, &milestone);
    return (str_is(keyword, "show") || str_is(keyword, "setup")) && looks_like_commands(text);
}

bool lesson_misspells(Str word, Str keyword, Str text) {
    Suggestion slips = {.typed = word};
    suggestion_consider(&slips, keyword);
    return has_form_of(keyword, text) ||
           (slips.distance == 1 && is_lower_case(word) && !is_ordinary(word));
}
