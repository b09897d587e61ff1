#include "tui/session/process.h"

#include "ir/support/signals.h"
#include "tui/screen/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { POLL_MS = 10, GRACE_MS = 500, READ_SIZE = 1 << 16, SHELL_SIGNAL_BASE = 128 };
#define KEPT_AT_EACH_END ((size_t)4 << 20)

typedef struct Process {
    pid_t id;
    int output; /* or -1 after its end */
    Buf *log;
} Process;

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Starting. */

static bool is_overridden(const char *inherited, const char *const *variables) {
    size_t length = strcspn(inherited, "=") + 1;
    for (const char *const *own = variables; *own; own++)
        if (strncmp(*own, inherited, length) == 0)
            return true;
    return false;
}

static int spawn_shell(const ProcessSpec *spec, const posix_spawn_file_actions_t *files,
                       const posix_spawnattr_t *attributes, pid_t *id) {
    Vec(char *) variables = {0};
    for (char **inherited = environ; *inherited; inherited++)
        if (!is_overridden(*inherited, spec->variables))
            vec_push(&variables, *inherited);
    for (const char *const *own = spec->variables; *own; own++)
        vec_push(&variables, (char *)*own);
    vec_push(&variables, NULL);
    /* The shell itself tells the watcher of its group, since islet might die before it could. */
    Buf line = {0};
    buf_printf(&line, "%s%s", spec->watcher ? "(echo $$ >&0); exec </dev/null; " : "", spec->line);
    char *arguments[] = {"sh", "-c", (char *)buf_cstr(&line), NULL};
    int cause = posix_spawn(id, "/bin/sh", files, attributes, arguments, variables.items);
    vec_free(&variables);
    buf_free(&line);
    return cause;
}

/* A session of its own is a process group too, and has no terminal to draw on or to wait for.
 * It writes to a new pipe or socket, `ends`, and islet keeps the first end. Returns 0 or an errno.
 */
static int start(const ProcessSpec *spec, const int ends[2], pid_t *id) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, ends[1], STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&files, spec->watcher ? spec->watcher->socket : ends[1],
                                     STDIN_FILENO);
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    /* Were it inherited as ignored, there would be no status to wait for. */
    signal(SIGCHLD, SIG_DFL);
    int cause = spawn_shell(spec, &files, &attributes, id);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    close(ends[1]);
    if (cause)
        close(ends[0]);
    return cause;
}

static bool cannot_start(int cause, Buf *error) {
    return fail(error, "cannot start the shell: %s", strerror(cause));
}

static int reap(pid_t id) {
    int status = 0;
    while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

/* The watcher. */

/* Each line on the socket is the group that now runs, or is empty. A process that is being killed
 * may still write a file, so the removal is tried twice. */
static const char watcher_script[] =
    "exec >/dev/null 2>&1; while read -r line; do group=$line; done; "
    "[ -z \"$group\" ] || kill -s KILL -- \"-$group\"; "
    "clear() { chmod -R u+rwx \"$ISLET_FOLDER\"; rm -rf \"$ISLET_FOLDER\"; }; "
    "clear || { sleep 1; clear; }";

bool watcher_start(Watcher *watcher, const char *folder, Buf *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return cannot_start(errno, error);
    Buf variable = {0};
    buf_printf(&variable, "ISLET_FOLDER=%s", folder);
    ProcessSpec spec = {watcher_script, (const char *[]){buf_cstr(&variable), NULL}};
    pid_t id = 0;
    int cause = start(&spec, ends, &id);
    buf_free(&variable);
    *watcher = (Watcher){cause ? 0 : id, ends[0]};
    return !cause || cannot_start(cause, error);
}

void watcher_dismiss(Watcher *watcher) {
    if (!watcher->id)
        return;
    kill(watcher->id, SIGKILL);
    reap(watcher->id);
    close(watcher->socket);
    *watcher = (Watcher){0};
}

/* Waiting. */

static void drop_middle(Buf *log) {
    const Str gap = STR("\n[The middle of the log is left out.]\n");
    char *middle = log->data + KEPT_AT_EACH_END;
    memcpy(middle, gap.ptr, gap.len);
    memmove(middle + gap.len, log->data + log->len - KEPT_AT_EACH_END, KEPT_AT_EACH_END);
    log->len = 2 * KEPT_AT_EACH_END + gap.len;
}

/* Returns whether there was anything to read. */
static bool read_output(Process *process, int wait_ms) {
    if (poll(&(struct pollfd){process->output, POLLIN}, 1, wait_ms) <= 0)
        return false;
    Buf *log = process->log;
    ssize_t size = read(process->output, buf_extend(log, READ_SIZE), READ_SIZE);
    log->len -= READ_SIZE - (size_t)MAX(size, 0);
    if (size == 0) {
        close(process->output);
        process->output = -1;
    }
    if (log->len > 3 * KEPT_AT_EACH_END)
        drop_middle(log);
    return size > 0;
}

/* It is not yet reaped, so that the number of its group cannot go to another. */
static bool has_ended(const Process *process) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)process->id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

static ProcessEnd await_end(Process *process, double began, const ProcessSpec *spec) {
    static uint64_t shown_seconds; /* the progress line reads it in a signal handler */
    progress_count(&shown_seconds, spec->progress ? spec->progress : "seconds");
    ProcessEnd end = PROCESS_EXITED;
    while (end == PROCESS_EXITED && !has_ended(process)) {
        double seconds = seconds_now() - began;
        shown_seconds = (uint64_t)seconds;
        if (signals_are_waiting())
            end = PROCESS_INTERRUPTED;
        else if (spec->most_seconds > 0 && seconds > spec->most_seconds)
            end = PROCESS_TIMED_OUT;
        else
            read_output(process, POLL_MS);
    }
    progress_count(NULL, NULL);
    return end;
}

/* Ends the group, politely at first, and returns the status of the shell. */
static int finish(Process *process, const Watcher *watcher) {
    double deadline = seconds_now() + GRACE_MS / 1e3;
    kill(-process->id, SIGTERM);
    while ((!has_ended(process) || process->output >= 0) && seconds_now() < deadline)
        read_output(process, has_ended(process) ? POLL_MS : 1);
    kill(-process->id, SIGKILL);
    send(watcher->socket, "\n", 1, MSG_NOSIGNAL);
    int status = reap(process->id);
    if (process->output >= 0)
        close(process->output);
    return status;
}

/* The shell reports a program that a signal has ended by a status above 128. */
static void note_status(ProcessResult *result, int status) {
    int code = WIFSIGNALED(status) ? SHELL_SIGNAL_BASE + WTERMSIG(status) : WEXITSTATUS(status);
    bool is_signal = code > SHELL_SIGNAL_BASE && code < SHELL_SIGNAL_BASE + NSIG;
    result->end = is_signal ? PROCESS_SIGNALLED : PROCESS_EXITED;
    result->code = is_signal ? code - SHELL_SIGNAL_BASE : code;
}

bool process_run(const ProcessSpec *spec, ProcessResult *result, Buf *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return cannot_start(errno, error);
    Process process = {.output = ends[0], .log = &result->log};
    double began = seconds_now();
    int cause = start(spec, ends, &process.id);
    if (cause)
        return cannot_start(cause, error);
    result->end = await_end(&process, began, spec);
    result->seconds = seconds_now() - began;
    int status = finish(&process, spec->watcher);
    if (result->end == PROCESS_EXITED)
        note_status(result, status);
    return true;
}

void process_describe_end(Buf *out, const ProcessResult *result) {
    if (process_succeeded(result))
        buf_puts(out, "succeeded");
    else if (result->end == PROCESS_EXITED)
        buf_printf(out, "failed with status %d", result->code);
    else if (result->end == PROCESS_SIGNALLED)
        buf_printf(out, "crashed (%s)", strsignal(result->code));
    else
        buf_puts(out, result->end == PROCESS_TIMED_OUT ? "ran out of time" : "was interrupted");
}
