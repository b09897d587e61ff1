/* Follows a log's messages from line to line, and ranks the nodes and kinds that they mention. */
#include "dialects/formats/error_log.h"

#include "dialects/formats/log/mentions.h"
#include "dialects/formats/log/text.h"

enum { MOST_FINDINGS = 1000, MOST_OTHERS = 7, LINES_OF_A_MESSAGE = 8, WORDS_OF_A_REASON = 2 };

/* A node, or a kind, that the log complains of. */
typedef struct Suspect {
    const void *subject;
    bool is_kind;
    bool is_aside; /* a kind that only a message's later lines mention */
    bool has_own_reason;
    LogLevel level;
    Emphasis emphasis;
    size_t order;
    Str line, reason;
    OpList others;
} Suspect;

/* A complaint, and the lines that continue it. */
typedef struct Message {
    LogLevel level;
    int lines_left;
    bool is_about_ops;
    Str reason;
} Message;

typedef struct Reader {
    LogNames names;
    LogLine line;
    Mentions mentions;
    Message message;
    Str previous; /* the line before */
    Table by_subject;
    Vec(Suspect *) suspects, awaiting_reason;
    size_t counts[LOG_EXCEPTION + 1]; /* of suspects, by their first level */
    Arena arena;
} Reader;

/* TensorFlow names the node below the reason, in double brackets. */
static bool is_trailer(const LogLine *line) {
    return str_starts(line->text, STR("[["));
}

static bool gives_reason(const Reader *r) {
    return r->mentions.other_words >= WORDS_OF_A_REASON && !is_trailer(&r->line);
}

/* Returns NULL if the line adds nothing to what is known of the subject. */
static Suspect *suspect(Reader *r, const void *subject, LogLevel level, Emphasis emphasis) {
    Slot *slot = pointer_slot(&r->by_subject, subject);
    Suspect *s = slot->item;
    if (!s && r->counts[level] == MOST_FINDINGS)
        return NULL;
    if (!s) {
        s = arena_new(&r->arena, Suspect);
        *s = (Suspect){subject, .order = r->suspects.count};
        table_put(&r->by_subject, slot, s);
        vec_push(&r->suspects, s);
        r->counts[level]++;
    }
    bool is_graver = MIN(level, LOG_ERROR) > s->level, is_reason = gives_reason(r);
    s->level = MAX(s->level, level);
    s->emphasis = MAX(s->emphasis, emphasis);
    if (!is_graver && (s->has_own_reason || (s->reason.len && !is_reason)))
        return NULL;
    s->line = r->line.text;
    s->has_own_reason = is_reason;
    s->reason = is_reason ? r->line.text : r->message.reason;
    if (!s->reason.len)
        vec_push(&r->awaiting_reason, s);
    return s;
}

static void add_other(Suspect *s, Op *op) {
    vec_each (known, &s->others)
        if (*known == op)
            return;
    if (op != s->subject && s->others.count < MOST_OTHERS)
        vec_push(&s->others, op);
}

/* A line is about the first of the nodes that it stresses most. */
static void suspect_mentions(Reader *r, LogLevel level) {
    const Mention *best = NULL;
    vec_each (mention, &r->mentions.nodes)
        best = !best || mention->emphasis > best->emphasis ? mention : best;
    bool is_aside = r->line.level == LOG_PLAIN;
    if (!best || (best->emphasis == EMPHASIS_CALLER && r->mentions.kinds.count)) {
        vec_each (kind, &r->mentions.kinds) {
            Suspect *s = suspect(r, *kind, level, EMPHASIS_BARE);
            if (s)
                s->is_kind = true, s->is_aside = is_aside;
        }
        return;
    }
    /* Progress may go on after an error, and name nodes without complaint. */
    if (is_aside && best->emphasis == EMPHASIS_BARE)
        level = LOG_WARNING;
    Suspect *s = suspect(r, best->op, level, best->emphasis);
    for (size_t i = 0; s && i < r->mentions.nodes.count; i++)
        add_other(s, r->mentions.nodes.items[i].op);
}

/* Returns the level at which the line complains, or LOG_PLAIN if it does not. */
static LogLevel follow_message(Reader *r) {
    const LogLine *line = &r->line;
    Message *message = &r->message;
    bool has_doubt = line->roles & (WORD_TROUBLE | WORD_DOUBT);
    if (line->level == LOG_INFO || (line->level == LOG_WARNING && !has_doubt)) {
        *message = (Message){0};
        return LOG_PLAIN;
    }
    bool continues = message->lines_left > 0;
    message->lines_left -= continues;
    if (line->level == LOG_PLAIN && continues && (message->level > LOG_WARNING || has_doubt))
        return message->level;
    if (line->level == LOG_PLAIN && !has_doubt)
        return LOG_PLAIN;
    LogLevel level = MAX(line->level, LOG_WARNING);
    if (!continues || level == LOG_EXCEPTION ||
        (level > LOG_WARNING) != (message->level > LOG_WARNING)) {
        *message =
            (Message){level, .reason = is_trailer(line) && !continues ? r->previous : (Str){0}};
        r->awaiting_reason.count = 0;
    }
    message->lines_left = LINES_OF_A_MESSAGE;
    return line->states_level ? level : message->level;
}

static void keep_reason(Reader *r) {
    if (r->line.states_level || !r->message.reason.len)
        r->message.reason = r->line.text;
    vec_each (s, &r->awaiting_reason)
        (*s)->reason = (*s)->reason.len ? (*s)->reason : r->line.text;
    r->awaiting_reason.count = 0;
}

static void read_line(Reader *r, Str text) {
    r->previous = r->line.text;
    log_line_read(&r->line, text);
    LogLevel level = r->line.level == LOG_LISTING ? LOG_PLAIN : follow_message(r);
    if (level == LOG_PLAIN)
        return;
    r->message.is_about_ops |= (r->line.roles & (WORD_OP | WORD_SUPPORT)) != 0;
    mentions_find(&r->mentions, &r->names, &r->line, r->message.is_about_ops);
    if (gives_reason(r))
        keep_reason(r);
    else if (r->mentions.kinds.count)
        r->message.lines_left = LINES_OF_A_MESSAGE; /* a list goes on */
    suspect_mentions(r, level);
}

static int by_rank(const void *a, const void *b) {
    const Suspect *x = *(Suspect *const *)a, *y = *(Suspect *const *)b;
    int order = (y->level > LOG_WARNING) - (x->level > LOG_WARNING);
    order = order ? order : x->is_kind - y->is_kind;
    order = order ? order : (int)y->emphasis - (int)x->emphasis;
    order = order ? order : (int)y->level - (int)x->level;
    return order ? order : (x->order > y->order) - (x->order < y->order);
}

static const char *message_of(ErrorLog *log, const Suspect *s) {
    return arena_str(&log->arena, log_line_gist(s->reason.len ? s->reason : s->line)).ptr;
}

static void add_instances(ErrorLog *log, Module *module, const Suspect *s) {
    const char *message = message_of(log, s);
    each_nested_paced (op, module->root, log->pace)
        if (op_inner(op)->kind == s->subject && log_may_name(op) &&
            log->findings.count < MOST_FINDINGS)
            vec_push(&log->findings, (Finding){op, message, .is_by_kind = true});
}

/* Warnings count only where there is no error, and a kind only where none of its nodes is named. */
static void add_findings(ErrorLog *log, Reader *r) {
    Table named_kinds = {0};
    vec_sort(&r->suspects, by_rank);
    vec_each (item, &r->suspects) {
        Suspect *s = *item;
        if (log->findings.count == MOST_FINDINGS ||
            (s->level == LOG_WARNING && r->suspects.items[0]->level > LOG_WARNING))
            break;
        if (!s->is_kind) {
            vec_push(&log->findings, (Finding){(Op *)s->subject, message_of(log, s), s->others});
            s->others = (OpList){0};
            set_add(&named_kinds, op_inner(s->subject)->kind);
        } else if (!set_slot(&named_kinds, s->subject)->item &&
                   !(s->is_aside && named_kinds.count)) {
            add_instances(log, r->names.module, s);
        }
    }
    table_free(&named_kinds);
}

static void reader_free(Reader *r) {
    vec_each (s, &r->suspects)
        vec_free(&(*s)->others);
    vec_free(&r->suspects);
    vec_free(&r->awaiting_reason);
    table_free(&r->by_subject);
    mentions_free(&r->mentions);
    log_line_free(&r->line);
    log_names_free(&r->names);
    arena_free(&r->arena);
}

void error_log_read(ErrorLog *log, Module *module, const char *model_path, Str text) {
    Reader reader = {0};
    Buf plain = {0};
    log_text_recover(&plain, text, log->pace);
    log_names_index(&reader.names, module, model_path, log->pace);
    for (Str rest = buf_str(&plain); rest.len && pace_step(log->pace);)
        read_line(&reader, str_cut(&rest, '\n'));
    add_findings(log, &reader);
    reader_free(&reader);
    buf_free(&plain);
}

void error_log_report(Diagnostics *d, const ErrorLog *log) {
    d->check = "log";
    vec_each (finding, &log->findings) {
        if (!op_is_live(finding->op))
            continue;
        /* The log is about the model as it was, and cannot tell whether an edit has cured it. */
        Diagnostic *diagnostic = as_warning(
            d, report(d, finding->op, "is %s in the log: %s",
                      finding->is_by_kind ? "of a kind named" : "named", finding->message));
        vec_each (other, &finding->others)
            if (op_is_live(*other))
                add_note(d, diagnostic, *other, "so is %s", label_of(d, *other));
    }
}

void error_log_free(ErrorLog *log) {
    vec_each (finding, &log->findings)
        vec_free(&finding->others);
    vec_free(&log->findings);
    arena_free(&log->arena);
}
