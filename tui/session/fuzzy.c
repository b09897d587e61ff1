#include "tui/session/fuzzy.h"

enum {
    FOR_LETTER = 16,
    FOR_PART_START = 10, /* of the name, or after a slash */
    FOR_WORD_START = 8,
    FOR_RUN = 8,
    FOR_WORD_END = 4,
    FOR_LAST_PART = 6,
    FOR_WHOLE_NAME = 12,
    GAP_START = 5,
    GAP_BYTE = 1,
    LONGEST_SCORED = 512, /* of a longer name, only the end counts */
};

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_continuation(char c) {
    return (c & 0xC0) == 0x80;
}

static char lowered(char c) {
    return (char)(is_upper(c) ? c - 'A' + 'a' : c);
}

static bool is_in_word(char c) {
    return (lowered(c) >= 'a' && lowered(c) <= 'z') || is_digit(c) || (c & 0x80);
}

static bool agree(const Fuzzy *fuzzy, char typed, char c) {
    return typed == (fuzzy->minds_case ? c : lowered(c));
}

uint64_t fuzzy_letters(Str name) {
    uint64_t letters = 0;
    for (size_t i = 0; i < name.len; i++)
        letters |= (uint64_t)(name.ptr[i] != ' ') << ((lowered(name.ptr[i]) - ' ') & 63);
    return letters;
}

void fuzzy_set(Fuzzy *fuzzy, Str text) {
    fuzzy->text = text;
    fuzzy->letters = fuzzy_letters(text);
    fuzzy->minds_case = false;
    for (size_t i = 0; i < text.len; i++)
        fuzzy->minds_case |= is_upper(text.ptr[i]);
}

static int start_bonus(Str name, size_t at) {
    if (!at || name.ptr[at - 1] == '/')
        return FOR_PART_START;
    char before = name.ptr[at - 1], c = name.ptr[at];
    bool starts_word = !is_in_word(before) || !is_in_word(c) ||
                       (is_upper(c) && !is_upper(before)) || (is_digit(c) && !is_digit(before));
    return starts_word ? FOR_WORD_START : 0;
}

static int end_bonus(Str name, size_t at, size_t last_part) {
    bool ends_word = at + 1 == name.len || start_bonus(name, at + 1);
    return (ends_word ? FOR_WORD_END : 0) + (at >= last_part ? FOR_LAST_PART : 0);
}

static bool has_in_order(const Fuzzy *fuzzy, Str word, Str name) {
    size_t found = 0;
    for (size_t i = 0; i < name.len && found < word.len; i++)
        found += agree(fuzzy, word.ptr[found], name.ptr[i]);
    return found == word.len;
}

/* Gives each place the best score with this letter there. `above` is the previous letter's row. */
static void score_letter(const Fuzzy *fuzzy, char letter, Str name, const int *above, int *row) {
    int twin = fuzzy->minds_case || letter < 'a' || letter > 'z' ? letter : letter - 'a' + 'A';
    int after_gap = NO_MATCH;
    for (size_t at = 0; at < name.len; at++) {
        if (above && at > 1)
            after_gap = MAX(after_gap - GAP_BYTE, above[at - 2] - GAP_START);
        row[at] = NO_MATCH;
        if (name.ptr[at] != letter && name.ptr[at] != twin)
            continue;
        int bonus = start_bonus(name, at);
        int in_run = above && at ? above[at - 1] + MAX(bonus, FOR_RUN) : NO_MATCH;
        int best = !above                    ? 2 * bonus
                   : is_continuation(letter) ? in_run
                                             : MAX(in_run, after_gap + bonus);
        if (best > NO_MATCH / 2)
            row[at] = best + FOR_LETTER;
    }
}

/* Fills the table of scores, and finds the best place for the last letter. */
static int score_word(Fuzzy *fuzzy, Str word, Str name, size_t *end) {
    if (!has_in_order(fuzzy, word, name))
        return NO_MATCH;
    vec_reserve(&fuzzy->scores, word.len * name.len);
    int *row = fuzzy->scores.items, best = NO_MATCH;
    score_letter(fuzzy, word.ptr[0], name, NULL, row);
    for (size_t i = 1; i < word.len; i++, row += name.len)
        score_letter(fuzzy, word.ptr[i], name, row, row + name.len);
    const char *slash = memrchr(name.ptr, '/', name.len - 1);
    size_t last_part = slash ? (size_t)(slash - name.ptr) : 0;
    for (size_t at = 0; at < name.len; at++) {
        int score = row[at] == NO_MATCH ? NO_MATCH : row[at] + end_bonus(name, at, last_part);
        if (score > best) {
            best = score;
            *end = at;
        }
    }
    return best + (best != NO_MATCH && word.len == name.len ? FOR_WHOLE_NAME : 0);
}

static Str scored_part(Str name) {
    return str_skip(name, name.len - MIN(name.len, LONGEST_SCORED));
}

int fuzzy_score(Fuzzy *fuzzy, Str name) {
    int total = 0;
    for (Str rest = fuzzy->text; rest.len;) {
        Str word = str_cut(&rest, ' ');
        int score = word.len ? score_word(fuzzy, word, scored_part(name), &(size_t){0}) : 0;
        if (score == NO_MATCH)
            return NO_MATCH;
        total += score;
    }
    return total;
}

/* Where the letter before the one at `at` was matched. */
static size_t trace_back(Str name, const int *above, size_t at) {
    size_t from = at - 1;
    int bonus = start_bonus(name, at), best = above[from] + MAX(bonus, FOR_RUN);
    for (size_t i = at - 1; !is_continuation(name.ptr[at]) && i-- > 0;) {
        int score = above[i] - GAP_START - (int)(at - 2 - i) * GAP_BYTE + bonus;
        if (score > best) {
            best = score;
            from = i;
        }
    }
    return from;
}

static void light_word(Fuzzy *fuzzy, Str word, Str name, bool *is_lit) {
    size_t at = 0;
    if (!word.len || score_word(fuzzy, word, name, &at) == NO_MATCH)
        return;
    is_lit[at] = true;
    for (size_t letter = word.len - 1; letter > 0; letter--) {
        at = trace_back(name, fuzzy->scores.items + (letter - 1) * name.len, at);
        is_lit[at] = true;
    }
}

void fuzzy_write(Buf *out, Fuzzy *fuzzy, Style style, Str name) {
    bool is_lit[LONGEST_SCORED] = {0};
    Str part = scored_part(name);
    styled(out, style, part.len < name.len ? STR("…") : STR(""));
    for (Str rest = fuzzy->text; rest.len;)
        light_word(fuzzy, str_cut(&rest, ' '), part, is_lit);
    for (size_t from = 0, to = 0; from < part.len; from = to) {
        while (to < part.len && is_lit[to] == is_lit[from])
            to++;
        styled(out, is_lit[from] ? STYLE_MATCH : style, (Str){part.ptr + from, to - from});
    }
}

const char *fuzzy_find_exact(const Fuzzy *fuzzy, Str text) {
    Str wanted = fuzzy->text;
    for (size_t at = 0; wanted.len && at + wanted.len <= text.len; at++) {
        size_t same = 0;
        while (same < wanted.len && agree(fuzzy, wanted.ptr[same], text.ptr[at + same]))
            same++;
        if (same == wanted.len)
            return text.ptr + at;
    }
    return NULL;
}

void fuzzy_free(Fuzzy *fuzzy) {
    vec_free(&fuzzy->scores);
}
