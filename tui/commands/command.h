/* The one table of commands. Keys, the prompt, -c, scripts, completion, help and the command
 * reference all come from it. */
#ifndef TUI_COMMANDS_COMMAND_H
#define TUI_COMMANDS_COMMAND_H

#include "tui/session/session.h"

typedef struct Command Command;

typedef struct Args {
    const Command *command;
    const Str *words; /* unquoted and terminated */
    size_t count;
    Str after_first; /* all that follows the first word, as it was typed */
    Str typed;       /* all the words, as they were typed */
    bool is_forced;  /* its name ended in '!', so it asks nothing */
} Args;

/* Returns false with a sentence in the session's `error`; its changes are then rolled back. */
typedef bool Handler(Session *s, Args args);

typedef enum Completion {
    COMPLETE_USAGE, /* the lower-case words of its usage */
    COMPLETE_NODE,
    COMPLETE_OPERAND, /* a node or @PATH; and if the usage has a KIND, that and its attributes */
    COMPLETE_PATH,
    COMPLETE_PASS,
    COMPLETE_CHECK,
    COMPLETE_TARGET,
    COMPLETE_CONVERTER,
    COMPLETE_COMMAND,
} Completion;

typedef enum CommandFlag {
    CMD_NEEDS_SCREEN = 1 << 0,
    /* It changes neither the module nor which one is current, so a background check goes on. */
    CMD_ONLY_LOOKS = 1 << 1,
    /* It moves the cursor to a node. A view that follows the cursor stays open. */
    CMD_JUMPS = 1 << 2,
    /* With no words it edits the node at the cursor, whose name a script then needs. */
    CMD_EDITS_CURSOR = 1 << 3,
    /* It may leave a use before its definition, so the blocks that it changed are sorted. */
    CMD_SORTS_OPS = 1 << 4,
    /* Every node that is left computes what it did before. */
    CMD_KEEPS_BEHAVIOUR = 1 << 5,
    /* It may write or delete a file, start a program or fill the clipboard, so a lesson or a
     * recovery file may not run it. */
    CMD_REACHES_OUTSIDE = 1 << 6,
    /* As in vi, a '!' after its name has it replace a file or drop changes without asking. */
    CMD_MAY_BE_FORCED = 1 << 7,
    /* It opens a lesson or goes through one, so it is left out when solutions are replayed. */
    CMD_LEADS_LESSON = 1 << 8,
} CommandFlag;

/* Down the screen, or along the edges; and the opposite. */
typedef enum Direction { BACKWARD = -1, FORWARD = 1 } Direction;

struct Command {
    const char *name;
    const char *usage; /* says how many words it takes: `[...]` is optional, `...` repeats */
    const char *keys;  /* separated by spaces, or NULL */
    Handler *run;
    const char *help;
    const char *example; /* or NULL */
    Completion completion;
    unsigned flags;      /* of CommandFlag */
    Direction direction; /* for each of a pair, such as `up` and `down` */
    const Pass *pass;    /* for cmd_own_pass */
};

static inline bool command_has(const Command *command, CommandFlag flag) {
    return command && (command->flags & flag);
}

typedef struct CommandGroup {
    const char *title;
    const Command *commands; /* ends with one that has no name */
} CommandGroup;

/* The commands of a group agree in this. */
static inline bool group_needs_screen(const CommandGroup *group) {
    return command_has(group->commands, CMD_NEEDS_SCREEN);
}

/* Ends with one that has no title. */
extern const CommandGroup command_groups[];

#define each_command(command, group)                                        \
    for (const CommandGroup *group = command_groups; group->title; group++) \
        for (const Command *command = group->commands; command->name; command++)

/* These return NULL if there is none. */
const Command *command_for_key(const char *key);
const Command *command_find(Str name);
/* The command that a user means by `name`, or NULL with a sentence in the session's `error`. */
const Command *command_named(Session *s, Str name);

/* Takes the first command off a line, up to a semicolon or a line break. */
Str command_take(Str *line);
/* Takes the first word off a command, and unquotes it. */
Str command_take_word(Arena *arena, Str *text);
/* Runs one command, and makes one revision of what it changes. */
bool command_run(Session *s, Str text);

/* Runs the commands of a lesson or a recovery file, up to the first that fails. */
bool command_run_untrusted(Session *s, Str lines);
/* Reads an optional count that is at least 1, or "all" as SIZE_MAX. */
bool count_argument(Session *s, Args args, size_t *count);

/* The arguments as a line for the shell: as they were typed, or, if they are one quoted text, what
 * is in the quotes. The result lives in `line`. */
Str shell_argument(Buf *line, Str typed);

/* The word with a leading ~/ expanded. The result lives in `path`. */
const char *path_argument(Buf *path, Str word);

/* A command with one word, quoted so that text from a file stays one word. */
const char *command_line(Arena *arena, const char *name, Str word);
void command_quote_word(Buf *out, Str word);

#endif
