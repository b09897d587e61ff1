/* Seeded programs: their graphs give what evaluating them directly does, under any schedule. */
#include "tests/support/random.h"

enum { PROGRAMS = 60, RUNS = 3, VARIABLES = 3, DEEPEST = 3, MOST_TURNS = 3 };

typedef enum Term {
    NUMBER,
    VARIABLE,
    NEGATE,
    ABS,
    NOT,
    ADD,
    SUBTRACT,
    MULTIPLY,
    MINIMUM,
    QUOTIENT,
    REMAINDER,
    AND,
    OR,
    BETWEEN,
    CHOICE,
    CALL,
    TERMS
} Term;

typedef enum Action { ASSIGN, INCREASE, EXCHANGE, PRINT, IF, WHILE, FOR, ACTIONS } Action;

/* A, B and C stand for expressions, V and W for variables, and K for a counter of its own. */
static const char *const terms[] = {
    [VARIABLE] = "V",
    [NEGATE] = "-A",
    [ABS] = "abs(A)",
    [NOT] = "int(not A)",
    [ADD] = "(A + B)",
    [SUBTRACT] = "(A - B)",
    [MULTIPLY] = "(A * B % 23)",
    [MINIMUM] = "min(A, B)",
    [QUOTIENT] = "(V and A // V)",
    [REMAINDER] = "(A % V if V != 0 else B)",
    [AND] = "(A and B)",
    [OR] = "(A or B)",
    [BETWEEN] = "int(A < B <= C)",
    [CHOICE] = "(A if B else C)",
    [CALL] = "shown(A)",
};

/* Each line begins with '>' for its indent. T and E stand for blocks. */
static const char *const actions[] = {
    [ASSIGN] = ">V = A % 19 - 6\n",
    [INCREASE] = ">V += 1\n",
    [EXCHANGE] = ">V, W = W, V\n",
    [PRINT] = ">print(A)\n",
    [IF] = ">if A < B:\nT>else:\nE",
    [WHILE] = ">K = 3\n>while K and A:\n> K -= 1\nT",
    [FOR] = ">for V in range(A % 4, B % 4, C % 4 - 2 or 2):\nT",
};

typedef struct Phrase {
    int kind, number, v, w;
    struct Phrase *parts[3], *blocks[2], *next;
} Phrase;

static Phrase *new_phrase(Random *random, Arena *arena, size_t kinds) {
    Phrase *p = arena_new(arena, Phrase);
    p->kind = (int)random_below(random, kinds);
    p->number = (int)random_below(random, 9) - 3;
    p->v = (int)random_below(random, VARIABLES);
    p->w = (int)random_below(random, VARIABLES);
    return p;
}

static Phrase *random_term(Random *random, Arena *arena, int depth) {
    Phrase *term = new_phrase(random, arena, depth ? TERMS : NEGATE);
    for (size_t i = 0; depth && i < COUNT_OF(term->parts); i++)
        term->parts[i] = random_term(random, arena, (int)random_below(random, (size_t)depth));
    return term;
}

static Phrase *random_block(Random *random, Arena *arena, int depth) {
    Phrase *action = new_phrase(random, arena, depth ? ACTIONS : IF);
    for (size_t i = 0; i < COUNT_OF(action->parts); i++)
        action->parts[i] = random_term(random, arena, (int)random_below(random, 3));
    for (size_t i = 0; action->kind >= IF && i < COUNT_OF(action->blocks); i++)
        action->blocks[i] = random_block(random, arena, depth - 1);
    if (random_below(random, 10) < 3 + (uint32_t)depth)
        action->next = random_block(random, arena, depth);
    return action;
}

static void write_phrase(Buf *out, const Phrase *p, const char *const *forms, int indent) {
    if (!forms[p->kind])
        buf_int(out, p->number);
    for (const char *at = forms[p->kind]; at && *at; at++) {
        if (*at >= 'A' && *at <= 'C')
            write_phrase(out, p->parts[*at - 'A'], terms, 0);
        else if (*at == 'T' || *at == 'E')
            write_phrase(out, p->blocks[*at == 'E'], actions, indent + 1);
        else if (*at == 'V' || *at == 'W')
            buf_char(out, "abc"[*at == 'V' ? p->v : p->w]);
        else if (*at == 'K')
            buf_printf(out, "k%d", indent);
        else if (*at == '>')
            buf_spaces(out, (size_t)indent);
        else
            buf_char(out, *at);
    }
    if (p->next)
        write_phrase(out, p->next, forms, indent);
}

/* The direct evaluation. */

typedef struct Machine {
    int variables[VARIABLES];
    Buf printed;
} Machine;

static int modulo(int a, int b) {
    return (a % b + b) % b;
}

static int show(Machine *m, int value) {
    buf_printf(&m->printed, "%d\n", value);
    return value;
}

static int evaluate(Machine *m, const Phrase *term);

static int part(Machine *m, const Phrase *p, int index) {
    return evaluate(m, p->parts[index]);
}

static int evaluate_after_first(Machine *m, const Phrase *term, int a) {
    switch (term->kind) {
    case NEGATE:
        return -a;
    case ABS:
        return abs(a);
    case NOT:
        return !a;
    case AND:
        return a ? part(m, term, 1) : a;
    case OR:
        return a ? a : part(m, term, 1);
    case CALL:
        return show(m, a);
    default:
        break;
    }
    int b = part(m, term, 1);
    switch (term->kind) {
    case ADD:
        return a + b;
    case SUBTRACT:
        return a - b;
    case MULTIPLY:
        return modulo(a * b, 23);
    case MINIMUM:
        return MIN(a, b);
    default:
        return a < b && b <= part(m, term, 2);
    }
}

static int evaluate(Machine *m, const Phrase *term) {
    int v = m->variables[term->v];
    if (term->kind == NUMBER || term->kind == VARIABLE)
        return term->kind == NUMBER ? term->number : v;
    if (term->kind == CHOICE)
        return part(m, term, part(m, term, 1) ? 0 : 2);
    if (term->kind == REMAINDER)
        return v ? modulo(part(m, term, 0), v) : part(m, term, 1);
    if (term->kind != QUOTIENT)
        return evaluate_after_first(m, term, part(m, term, 0));
    int a = v ? part(m, term, 0) : 0;
    return v ? (a - modulo(a, v)) / v : 0;
}

static void execute(Machine *m, const Phrase *action);

static void execute_for(Machine *m, const Phrase *loop) {
    int start = modulo(part(m, loop, 0), 4);
    int stop = modulo(part(m, loop, 1), 4);
    int step = modulo(part(m, loop, 2), 4) - 2;
    step = step ? step : 2;
    for (int i = start; step > 0 ? i < stop : i > stop; i += step) {
        m->variables[loop->v] = i;
        execute(m, loop->blocks[0]);
    }
}

static void execute(Machine *m, const Phrase *action) {
    int *v = &m->variables[action->v];
    if (action->kind == ASSIGN) {
        *v = modulo(part(m, action, 0), 19) - 6;
    } else if (action->kind == INCREASE) {
        ++*v;
    } else if (action->kind == EXCHANGE) {
        SWAP(*v, m->variables[action->w]);
    } else if (action->kind == PRINT) {
        show(m, part(m, action, 0));
    } else if (action->kind == IF) {
        int left = part(m, action, 0);
        execute(m, action->blocks[left >= part(m, action, 1)]);
    } else if (action->kind == WHILE) {
        for (int turn = 0; turn < MOST_TURNS && part(m, action, 0); turn++)
            execute(m, action->blocks[0]);
    } else {
        execute_for(m, action);
    }
    if (action->next)
        execute(m, action->next);
}

static void check_program(Random *random, const Phrase *body) {
    Buf text = {0}, commands = {0};
    buf_puts(&text, "def shown(x):\n print(x)\n return x\ndef f(a, b, c):\n");
    write_phrase(&text, body, actions, 1);
    buf_puts(&text, " return a, b, c\nf(0, 0, 0)\n");
    Machine m = {0};
    buf_puts(&commands, "verify");
    for (int run = 0; run < RUNS; run++) {
        for (int i = 0; i < VARIABLES; i++) {
            m.variables[i] = (int)random_below(random, 11) - 4;
            buf_printf(&commands, "; feed %c=%d", "abc"[i], m.variables[i]);
        }
        buf_printf(&commands, "; shuffle %d; run", run + 1);
        execute(&m, body);
        for (int i = 0; i < VARIABLES; i++)
            buf_printf(&m.printed, "%c_out = dense<%d> : tensor<i32>\n", "abc"[i], m.variables[i]);
    }
    const char *program = kept(&text), *wanted = kept(&m.printed);
    const char *found = output_of(kept(&commands), scratch_file("random.py", program));
    if (strcmp(found, wanted) != 0)
        fail_msg("%s\ngave\n%s\nand not\n%s", program, found, wanted);
}

static void graphs_compute_what_their_programs_do(void **state) {
    Random random = {23};
    Arena arena = {0};
    for (int i = 0; i < PROGRAMS; i++)
        check_program(&random, random_block(&random, &arena, DEEPEST));
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(graphs_compute_what_their_programs_do)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
