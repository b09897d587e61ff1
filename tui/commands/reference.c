/* The command reference, as Markdown. */
#include "tui/commands/handlers.h"

static void write_code_cell(Buf *out, Str text) {
    buf_char(out, '`');
    while (text.len) {
        buf_add(out, str_cut(&text, '|'));
        buf_puts(out, text.len ? "\\|" : "");
    }
    buf_char(out, '`');
}

static void write_reference_row(Buf *out, const Command *command) {
    Buf synopsis = {0};
    buf_printf(&synopsis, "%s %s", command->name, command->usage);
    buf_puts(out, "| ");
    write_code_cell(out, str_trim(buf_str(&synopsis)));
    buf_puts(out, " |");
    for (Str keys = str_of(command->keys ? command->keys : ""); keys.len;) {
        buf_char(out, ' ');
        write_code_cell(out, str_cut(&keys, ' '));
    }
    buf_printf(out, " | %s", command->help);
    if (command_has(command, CMD_REACHES_OUTSIDE))
        buf_puts(out, " Not in a lesson or a recovery file.");
    if (command->example)
        buf_printf(out, " Example: `%s`", command->example);
    buf_puts(out, " |\n");
    buf_free(&synopsis);
}

void write_command_reference(Buf *out) {
    buf_puts(out,
             "# Commands and keys\n\n"
             "`islet --commands` prints this page. [The command line](command-line.md) explains "
             "the words in capitals.\n");
    each_command (command, group) {
        if (command == group->commands)
            buf_printf(out, "\n## %s\n\n%s| Command | Keys | Does |\n| --- | --- | --- |\n",
                       group->title, group_needs_screen(group) ? "These need the screen.\n\n" : "");
        write_reference_row(out, command);
    }
}
