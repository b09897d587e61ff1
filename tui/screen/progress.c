#include "tui/screen/progress.h"

#include "ir/support/str.h"

#include <curses.h>
#include <errno.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <term.h>
#include <unistd.h>

enum { FIRST_TICK_US = 500000, PROMPT_TICK_US = 8000, TICK_US = 200000 };
enum { LONGEST_COUNT = sizeof "18,446,744,073,709,551,615" - 1, WIDTH_FOR_COUNT = 72 };

/* The handler may not call curses, so its line is made beforehand. The last byte spins. */
static Buf notice;
static bool is_prompt;
static volatile sig_atomic_t has_notice, ticks;
static const volatile uint64_t *volatile counter;
static const char *volatile counter_unit;

/* Backwards from the end, since printf may not be called either. */
static char *write_count(char *end, uint64_t count) {
    for (int digits = 0; !digits || count; count /= 10, digits++) {
        if (digits && digits % 3 == 0)
            *--end = ',';
        *--end = (char)('0' + count % 10);
    }
    return end;
}

static void tick(int number) {
    /* A signal that was held back may come after the timer has stopped. */
    if (!has_notice)
        return;
    int saved = errno;
    notice.data[notice.len - 1] = "|/-\\"[ticks++ % 4];
    const volatile uint64_t *count = COLS >= WIDTH_FOR_COUNT ? counter : NULL;
    char text[LONGEST_COUNT], *end = text + sizeof text,
                              *start = write_count(end, count ? *count : 0);
    const char *unit = counter_unit;
    struct iovec parts[] = {{notice.data, notice.len},
                            {"  ", 2},
                            {(char *)unit, unit ? strlen(unit) : 0},
                            {": ", 2},
                            {start, (size_t)(end - start)}};
    ssize_t written = writev(STDOUT_FILENO, parts, count ? COUNT_OF(parts) : 1);
    (void)written;
    errno = saved;
}

static int add_byte(int byte) {
    buf_char(&notice, (char)byte);
    return byte;
}

void progress_count(const uint64_t *count, const char *unit) {
    counter = NULL;
    counter_unit = unit;
    counter = count;
}

void progress_be_prompt(bool wanted) {
    is_prompt = wanted;
}

bool progress_is_shown(void) {
    return ticks > 0;
}

static void stop_ticking(void) {
    has_notice = false;
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    buf_free(&notice);
}

static void prepare_notice(const char *how_to_stop) {
    stop_ticking();
    tputs(tiparm(cursor_address, LINES - 1, 0), 1, add_byte);
    if (clr_eol)
        tputs(clr_eol, 1, add_byte);
    /* A line that wrapped would scroll the screen. */
    buf_printf(&notice, " Working; %.*s  ", MAX(COLS - (int)sizeof " Working;   ", 0), how_to_stop);
    has_notice = true;
}

static void start_ticking(long delay_us) {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, TICK_US}, {0, delay_us}}, NULL);
}

void progress_start(void) {
    progress_stop();
    prepare_notice("Ctrl-C stops");
    start_ticking(is_prompt ? PROMPT_TICK_US : FIRST_TICK_US);
}

void progress_tell(const char *how_to_stop) {
    prepare_notice(how_to_stop);
    tick(SIGALRM);
    start_ticking(TICK_US);
}

void progress_stop(void) {
    stop_ticking();
    if (ticks) {
        /* Curses knows neither what is on that line now, nor that the cursor has moved. */
        mvcur(-1, -1, getcury(curscr), getcurx(curscr));
        wredrawln(stdscr, LINES - 1, 1);
    }
    ticks = 0;
}
