/* The format's row, and the way back from a node to its line. */
#include "dialects/formats/program/program.h"

#include "ir/text/scan.h"

/* A location reads loc("name"("file":LINE:COLUMN)). */
static uint32_t line_in_location(Str location) {
    const char *file_end = str_find(location, STR("\":"));
    Str rest = file_end ? str_between(file_end + 2, str_end(location)) : (Str){0};
    uint32_t line = 0;
    return str_to_count(str_cut(&rest, ':'), &line) ? line : 0;
}

uint32_t program_line(const Op *op) {
    uint32_t line = line_in_location(op_location(op_inner(op)));
    return line ? line : line_in_location(op_location(op_outer(op)));
}
