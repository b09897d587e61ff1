/* The targets for libFuzzer. ISLET_FUZZ names the one to run. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "ir/support/str.h"

/* libFuzzer's own mutations. */
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

/* fuzzer.c */

/* Ends the process, which makes libFuzzer keep the input. */
_Noreturn void found_fault(const char *format, ...) PRINTF_LIKE(1);
/* Of a file in a private folder. That is left behind after a fault, for islet itself to open. */
const char *scratch_path(const char *name);
/* Returns that path. */
const char *scratch_write(const char *name, Str contents);
void add_seed(Str contents);
/* Calls `visit` for each file that fits a pattern, which may have braces. */
void visit_files(const char *pattern, void (*visit)(const char *path));
void read_or_abort(const char *path, Buf *contents);

/* sessions.c */

/* Opens a file and runs the commands, whether or not they fail. Undo must then lead back. */
void try_commands(const char *path, const char *format, ...) PRINTF_LIKE(2);
void fuzz_graph(Str input);
void fuzz_commands(Str input);
void fuzz_text_proto(Str input);
void fuzz_adapt(Str input);
void fuzz_program(Str input);
void fuzz_recipes(Str input);
void fuzz_op_list(Str input);
void fuzz_log(Str input);
void seed_commands(const char *path);
void seed_text_proto(const char *path);
void seed_program(const char *path);
void seed_recipes(const char *path);
void seed_op_list(const char *path);
void seed_log(const char *path);

/* checkpoint.c */
void fuzz_checkpoint(Str input);
void seed_checkpoint(const char *index_path);
/* False if the input is too damaged to be taken apart. */
bool mutate_checkpoint(Str input, uint64_t random, Buf *out);

/* numpy.c */
void fuzz_numpy(Str input);

/* kernels.c */
void fuzz_kernels(Str input);
void seed_kernels(void);
bool mutate_kernels(Str input, uint64_t random, Buf *out);

#endif
