/* `adapt TARGET` */
#include "tui/commands/handlers.h"

bool cmd_adapt(Session *s, Args args) {
    return session_choose_target(s, args.words[0]) && cmd_own_pass(s, (Args){args.command});
}
