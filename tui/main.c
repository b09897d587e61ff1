/* The command line, and commands without a screen. */
#include "ir/support/escape.h"
#include "rewrite/passes/passes.h"
#include "tui/commands/handlers.h"
#include "tui/screen/screen.h"

#include <errno.h>
#include <getopt.h>
#include <locale.h>
#include <unistd.h>

enum Status { STATUS_OK, STATUS_FAILED, STATUS_UNUSABLE };
enum { RESERVE_SIZE = 16 << 20 };

static const char usage[] =
    "usage: islet FILE|DIR|-            open the screen\n"
    "       islet -c 'CMD; CMD' FILE    run commands with no screen\n"
    "       islet -x SCRIPT FILE        the same, one command a line\n"
    "       islet --learn [LESSON]      take a built-in lesson, or one from a file\n"
    "\n"
    "  --log LOG    mark the nodes that a converter's error log names\n"
    "  --json       write diagnostics as JSON Lines\n"
    "  --commands   list every command and key\n"
    "  --help, --version\n";

typedef struct Options {
    const char *file;
    Buf opening; /* commands that options stand for */
    Buf commands;
    bool has_commands, json, learns;
} Options;

/* For out_of_memory, which takes no arguments: whose edits to keep, and room to do that in. */
static Session *session_on_screen;
static void *reserve;

/* `file` is what the message is about, or NULL. A mere remark has no severity. */
static void tell(bool json, const char *severity, const char *file, Str message) {
    Buf out = {.sink = stderr};
    fflush(stdout);
    if (json) {
        buf_printf(&out, "{\"severity\":\"%s\",\"file\":", severity);
        escape_as_json(&out, str_of(file ? file : ""));
        buf_puts(&out, ",\"message\":");
        escape_as_json(&out, message);
        buf_char(&out, '}');
    } else {
        escape_for_terminal(&out, str_of(file ? file : "islet"));
        buf_printf(&out, severity ? ": %s: " : ": ", severity);
        escape_for_terminal(&out, message);
    }
    buf_char(&out, '\n');
    buf_flush(&out);
    buf_free(&out);
}

static void write_results(Session *s) {
    Buf out = {.sink = stdout};
    vec_each (line, &s->results.lines) {
        strip_markup(&out, line->text);
        buf_char(&out, '\n');
    }
    buf_flush(&out);
    buf_free(&out);
    listing_free(&s->results);
}

static void write_outcome(Session *s, bool ok) {
    if (ok && s->remark.len && (s->remark_matters || (!s->json && isatty(STDERR_FILENO))))
        tell(s->json, s->remark_matters ? "warning" : NULL, NULL, buf_str(&s->remark));
    if (!ok)
        tell(s->json, "error", NULL, buf_str(&s->error));
    s->remark_matters = false;
    s->remark.len = s->error.len = 0;
}

static enum Status run_commands(Session *s, Str commands) {
    bool ok = true;
    write_outcome(s, true);
    while (ok && commands.len && !s->quitting) {
        ok = command_run(s, command_take(&commands));
        write_results(s);
        if (ok && (fflush(stdout) != 0 || ferror(stdout)))
            ok = fail(&s->error, "cannot write to standard output: %s", strerror(errno));
        write_outcome(s, ok);
    }
    return ok && !s->found_errors ? STATUS_OK : STATUS_FAILED;
}

static void keep_edits_and_say_where(Session *s) {
    s->remark.len = s->error.len = 0;
    write_outcome(s, end_edit_log(s));
}

void out_of_memory(void) {
    /* Memory may run out again on the way, and then there is nothing more to try. */
    Session *s = session_on_screen;
    session_on_screen = NULL;
    if (s)
        free(reserve);
    terminal_stop();
    fputs("islet: out of memory\n", stderr);
    if (s)
        keep_edits_and_say_where(s);
    exit(STATUS_UNUSABLE);
}

static bool run_screen(Session *s, Buf *opening, Buf *error) {
    if (!s->lesson.steps.count && has_unsaved_edits(s))
        buf_puts(opening, "\nrecover");
    reserve = malloc(RESERVE_SIZE);
    session_on_screen = s;
    bool ok = screen_run(s, buf_str(opening), error);
    session_on_screen = NULL;
    free(reserve);
    keep_edits_and_say_where(s);
    return ok;
}

static bool open_session(Session *s, Options *options, Buf *error) {
    if (!options->learns)
        return options->has_commands ? document_open(&s->document, options->file, error)
                                     : open_with_edit_log(s, options->file, error);
    bool ok = open_lesson(&s->document, &s->lesson, options->file ? options->file : "1", error);
    bool only_lists = !options->file && !options->has_commands && !isatty(STDOUT_FILENO);
    buf_puts(&options->opening, only_lists ? "" : "lesson\n");
    buf_puts(&options->opening, options->file ? "" : "lessons");
    options->has_commands |= only_lists;
    return ok;
}

static enum Status run_script(Session *s, const Options *options) {
    /* A mistake in a lesson is an error like one in a graph: the commands still run. */
    bool is_sound = !s->lesson.mistakes.len;
    if (!is_sound)
        write_outcome(s, require_sound_lesson(s));
    enum Status status = run_commands(s, buf_str(&options->opening));
    if (status == STATUS_OK)
        status = run_commands(s, buf_str(&options->commands));
    return is_sound ? status : STATUS_FAILED;
}

static enum Status run(Options *options) {
    Session session = {.pass = &canonicalize_pass, .json = options->json};
    enum Status status = STATUS_UNUSABLE;
    Buf error = {0};
    if (!open_session(&session, options, &error))
        tell(options->json, "error", options->file, buf_str(&error));
    else if (options->has_commands)
        status = run_script(&session, options);
    else if (run_screen(&session, &options->opening, &error))
        status = STATUS_OK;
    else
        tell(options->json, "error", NULL, buf_str(&error));
    buf_free(&error);
    session_free(&session);
    return status;
}

static bool add_script(Options *options, const char *path) {
    Buf error = {0};
    bool ok = read_plain_text(path, &options->commands, &error);
    if (!ok)
        tell(options->json, "error", path, buf_str(&error));
    buf_free(&error);
    return ok;
}

static void add_opening(Options *options, const char *command, const char *word) {
    buf_printf(&options->opening, "%s ", command);
    command_quote_word(&options->opening, str_of(word));
    buf_char(&options->opening, '\n');
}

static void print_reference(void) {
    Buf out = {.sink = stdout};
    write_command_reference(&out);
    buf_flush(&out);
    buf_free(&out);
}

/* Returns false if there is nothing left to do, with the status to exit with. */
static bool read_options(int argc, char **argv, Options *options, enum Status *status) {
    static const struct option long_options[] = {
        {"json", no_argument, NULL, 'j'},
        {"log", required_argument, NULL, 'l'},
        {"commands", no_argument, NULL, 'r'},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'V'},
        {"learn", no_argument, NULL, 'L'},
        {0},
    };
    for (int option = 0; (option = getopt_long(argc, argv, "c:x:h", long_options, NULL)) != -1;) {
        options->json |= option == 'j';
        options->learns |= option == 'L';
        options->has_commands |= option == 'c' || option == 'x';
        *status = strchr("hVr", option) ? STATUS_OK : STATUS_UNUSABLE;
        if (option == 'c')
            buf_puts(&options->commands, optarg);
        else if (option == 'x' && !add_script(options, optarg))
            return false;
        else if (option == 'l')
            add_opening(options, "errors", optarg);
        else if (option == 'r')
            print_reference();
        else if (option == 'V')
            puts("islet " ISLET_VERSION);
        else if (option == 'h' || option == '?')
            fputs(usage, option == 'h' ? stdout : stderr);
        if (strchr("hVr?", option))
            return false;
        buf_char(&options->commands, '\n');
    }
    options->file = optind + 1 == argc ? argv[optind] : NULL;
    bool is_complete = options->file || (options->learns && optind == argc);
    if (!is_complete)
        fputs(usage, stderr);
    return is_complete;
}

int main(int argc, char **argv) {
    mem_prepare_heap();
    setlocale(LC_CTYPE, "");
    /* A write past the limit on file size then fails as on a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    Options options = {0};
    enum Status status = STATUS_UNUSABLE;
    if (read_options(argc, argv, &options, &status))
        status = run(&options);
    buf_free(&options.opening);
    buf_free(&options.commands);
    return (int)status;
}
