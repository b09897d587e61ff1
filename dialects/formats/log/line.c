#include "dialects/formats/log/line.h"

#include "ir/text/scan.h"

enum { LONGEST_TERM = 16, LEVEL_WITHIN_WORDS = 6, LONGEST_GIST = 400 };

static const struct {
    unsigned roles;
    const char *terms;
} vocabulary[] = {
    {WORD_NODE, "node nodes nodedef tensor tensors array variable placeholder node_name"},
    {WORD_OP, "op ops operation operations operator operators layer layers opkernel"},
    {WORD_TYPE, "type types op_type optype kernel"},
    {WORD_NAME, "name named names"},
    {WORD_PREPOSITION, "of for at in from on to"},
    {WORD_VERB, "is was has had does expects failed cannot with of which must"},
    {WORD_TROUBLE, "fail fails failed failure cannot unable unsupported invalid must incompatible "
                   "mismatch illegal unimplemented lacking unexpected unrecognized unhandled"},
    {WORD_DOUBT, "no not t unknown missing expects expected requires"},
    {WORD_SUPPORT, "unsupported supported implemented unimplemented registered legalize"},
    {WORD_FILLER, "the detected defined most recent call last graph execution root found s user "
                  "code original stack trace while errors count occurred details"},
    {WORD_INFO, "info debug verbose note remark"},
    {WORD_WARNING, "warning warn"},
    {WORD_ERROR, "error fatal critical exception"},
};

/* A term is kept as its place in the table above, where a blank or a NUL ends it. */
static bool is_term(const void *item, const void *key) {
    const char *term = item;
    const Str *word = key;
    return strncasecmp(term, word->ptr, word->len) == 0 && term[word->len] <= ' ';
}

static Slot *term_slot(Table *terms, Str word) {
    uint32_t ends = ((uint8_t)word.ptr[0] | 32U) << 8 | ((uint8_t)word.ptr[word.len - 1] | 32U);
    return table_find(terms, hash_mix(0, ends << 8 | word.len), is_term, &word);
}

static void index_vocabulary(Table *terms) {
    enum { ROOM = 2048 }; /* sparse, so that most other words meet a free slot at once */
    table_reserve(terms, ROOM);
    for (size_t i = 0; i < COUNT_OF(vocabulary); i++) {
        for (Str rest = str_of(vocabulary[i].terms); rest.len;) {
            Str term = str_cut(&rest, ' ');
            Slot *slot = term_slot(terms, term);
            slot->tag = (slot->item ? slot->tag : 0) | vocabulary[i].roles;
            table_put(terms, slot, (void *)term.ptr);
        }
    }
}

static bool is_exception_class(Str word) {
    return word.len > strlen("Error") &&
           (str_ends(word, STR("Error")) || str_ends(word, STR(".error")) ||
            str_ends(word, STR("Exception")));
}

static unsigned roles_of(LogLine *line, Str word) {
    const Slot *slot = word.len <= LONGEST_TERM ? term_slot(&line->vocabulary, word) : NULL;
    if (slot && slot->item)
        return slot->tag;
    if (*str_end(word) != ':')
        return 0;
    return is_exception_class(word)         ? WORD_ERROR
           : str_ends(word, STR("Warning")) ? WORD_WARNING
                                            : 0;
}

static bool is_alphanumeric(char c) {
    return char_is(c, CHAR_LETTER | CHAR_DIGIT);
}

/* A word has the characters of a node's name, but does not end as a sentence does. */
static Str next_word(const char *at, const char *end) {
    while (at < end && !is_alphanumeric(*at) && *at != '/')
        at++;
    const char *stop = at;
    while (stop < end && (char_is(*stop, CHAR_NAME) || *stop == '/'))
        stop++;
    while (stop > at + 1 && (stop[-1] == '.' || stop[-1] == '-'))
        stop--;
    return str_between(at, stop);
}

/* Abseil begins with a letter for the level, as in "W0102" or "E file.cc:12]"; others have "[E]".
 */
static LogLevel level_of_letter(Str word) {
    const char *end = str_end(word);
    if (scan_while(word.ptr + 1, CHAR_DIGIT) != end || (word.len != 1 && word.len != 5))
        return LOG_PLAIN;
    if (*end != ']' && (*end != ' ' || (word.len == 1 && end[1 + strcspn(end + 1, " /\n")] != '/')))
        return LOG_PLAIN;
    return strchr("IDV", word.ptr[0])  ? LOG_INFO
           : word.ptr[0] == 'W'        ? LOG_WARNING
           : strchr("EF", word.ptr[0]) ? LOG_ERROR
                                       : LOG_PLAIN;
}

static LogLevel level_stated_by(LogWord word, size_t index) {
    bool has_colon = *str_end(word.text) == ':';
    bool is_tag =
        has_colon || (index < LEVEL_WITHIN_WORDS && word.text.ptr[word.text.len - 1] < 'a');
    if (word.roles & WORD_ERROR)
        return is_exception_class(word.text) ? LOG_EXCEPTION : LOG_ERROR;
    if (is_tag && (word.roles & (WORD_INFO | WORD_WARNING)))
        return word.roles & WORD_INFO ? LOG_INFO : LOG_WARNING;
    return index < LEVEL_WITHIN_WORDS && word.text.ptr[0] < 'a' ? level_of_letter(word.text)
                                                                : LOG_PLAIN;
}

static void read_words(LogLine *line) {
    const char *end = str_end(line->text);
    for (Str text = next_word(line->text.ptr, end); text.len;
         text = next_word(str_end(text), end)) {
        LogWord word = {text, roles_of(line, text)};
        if (line->level == LOG_PLAIN)
            line->level = level_stated_by(word, line->words.count);
        /* A note after a complaint on its line is a part of it. */
        if (line->level == LOG_INFO && (line->roles & WORD_TROUBLE))
            line->level = LOG_ERROR;
        if (line->level == LOG_INFO)
            return;
        line->roles |= word.roles;
        vec_push(&line->words, word);
    }
}

static bool is_python_frame(Str text) {
    const char *file = str_find(text, STR("File \""));
    return file && str_find(str_between(file, str_end(text)), STR("\", line "));
}

/* IPython's numbered source, a frame of Java, JavaScript or C++, IR, or a printed NodeDef. */
static bool is_listing(Str text, bool is_indented) {
    static const char *const starts[] = {"%",     "^",      "\"func.",   "func.func ",  "#loc",
                                         "->",    "-->",    "--->",      "---->",       ">>> ",
                                         "$ ",    "File ",  "Cell In",   "name: \"",    "op: \"",
                                         "// --", "@     ", "input: \"", "Traceback (", "raise "};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text.ptr[0] == starts[i][0] && str_starts(text, str_of(starts[i])))
            return true;
    const char *after_number = scan_while(text.ptr, CHAR_DIGIT);
    return is_indented && (str_starts(text, STR("at ")) || str_find(text, STR("\"(%")) ||
                           (after_number > text.ptr && *after_number == ' '));
}

void log_line_read(LogLine *line, Str text) {
    if (!line->vocabulary.count)
        index_vocabulary(&line->vocabulary);
    bool is_source = line->source_follows && str_starts(text, STR("    "));
    line->text = str_trim(text);
    line->words.count = line->roles = 0;
    line->source_follows = is_python_frame(text);
    bool is_skipped = !line->text.len || is_source || line->source_follows ||
                      is_listing(line->text, line->text.ptr != text.ptr);
    line->level = is_skipped ? LOG_LISTING : LOG_PLAIN;
    if (!is_skipped)
        read_words(line);
    line->states_level = line->level > LOG_PLAIN;
    /* TensorFlow puts nodes in double brackets only when it reports an error. */
    if (line->level == LOG_PLAIN &&
        ((line->roles & WORD_TROUBLE) || str_starts(line->text, STR("[[")) ||
         ((line->roles & WORD_NODE) && str_find(text, STR("{{node ")))))
        line->level = LOG_ERROR;
}

/* The text after the first `lead`, unless that leaves nothing. */
static Str after(Str text, const char *lead) {
    const char *at = str_find(text, str_of(lead));
    Str rest = at ? str_trim(str_between(at + strlen(lead), str_end(text))) : (Str){0};
    return rest.len ? rest : text;
}

/* "(0) INVALID_ARGUMENT: " and the like. */
static Str without_status(Str text) {
    const char *at = text.ptr + strspn(text.ptr, "(0123456789) ");
    const char *end = at + strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_");
    bool is_status = end > at + strlen("OK") && *end == ':' && end + 1 < str_end(text);
    return is_status ? str_trim(str_between(end + 1, str_end(text))) : text;
}

Str log_line_gist(Str text) {
    static const char *const leads[] = {"ERROR ]",      "ERROR - ",    "ERROR: ", "Error: ",
                                        "traceback): ", "Exception: ", "error: ", ": error: "};
    const char *source = str_find(text, STR(".cc:"));
    if (source && *scan_while(source + strlen(".cc:"), CHAR_DIGIT) == ']')
        text = after(str_between(source, str_end(text)), "]");
    if (str_starts(text, STR("OP_REQUIRES")))
        text = after(text, " : ");
    for (size_t i = 0; i < COUNT_OF(leads); i++)
        text = after(text, leads[i]);
    text = without_status(text);
    if (str_starts(text, STR("{{function_node ")))
        text = after(text, "}}");
    const char *close =
        str_starts(text, STR("loc(")) ? scan_brackets(text.ptr + strlen("loc"), text.len) : NULL;
    if (close && close + 1 < str_end(text))
        text = str_trim(str_between(close + 1, str_end(text)));
    size_t length = MIN(text.len, LONGEST_GIST);
    while (length && length < text.len && (text.ptr[length] & 0xC0) == 0x80)
        length--;
    return (Str){text.ptr, length};
}

void log_line_free(LogLine *line) {
    vec_free(&line->words);
    table_free(&line->vocabulary);
}
