#include "tests/support/random.h"

#include "ir/support/random.h"

uint32_t random_below(Random *random, size_t bound) {
    return (uint32_t)((random_next(&random->state) >> 32) % bound);
}

typedef Vec(const char *) Names;

typedef struct Maker {
    Random *random;
    Buf text;
    Names values;
    int indent, serial, notes;
} Maker;

static bool one_in(Maker *m, size_t chances) {
    return random_below(m->random, chances) == 0;
}

static void PRINTF_LIKE(2) line(Maker *m, const char *format, ...) {
    if (one_in(m, 6))
        buf_printf(&m->text, "%*s// note %d.\n", m->indent, "", m->notes++);
    va_list arguments;
    va_start(arguments, format);
    buf_spaces(&m->text, (size_t)m->indent);
    buf_vprintf(&m->text, format, arguments);
    va_end(arguments);
    if (one_in(m, 6))
        buf_printf(&m->text, " // note %d.", m->notes++);
    buf_char(&m->text, '\n');
}

static const char *pick(Maker *m, const Names *names) {
    return names->items[random_below(m->random, names->count)];
}

static const char *some_controls(Maker *m, const Names *controls) {
    if (!controls->count || one_in(m, 2))
        return "";
    return one_in(m, 2) ? pick(m, controls)
                        : text_of("%s, %s", pick(m, controls), pick(m, controls));
}

/* Names go by how many are in scope, so sibling scopes use the same ones. */
static const char *fresh_name(const Maker *m) {
    return text_of("%%v%zu", m->values.count);
}

static void add_graph(Maker *m, int depth);

static void add_island_body(Maker *m, int depth, bool yields) {
    size_t visible = m->values.count;
    m->indent += 2;
    for (uint32_t ops = random_below(m->random, 3); ops; ops--) {
        if (depth < 2 && one_in(m, 4)) {
            add_graph(m, depth + 1);
            continue;
        }
        line(m, "%s = \"tf.Op%d\"(%s) {k = [1, \"x\"]} : (F) -> F", fresh_name(m), m->serial++,
             pick(m, &m->values));
        vec_push(&m->values, fresh_name(m));
    }
    if (yields)
        line(m, "tf_executor.yield %s : F", pick(m, &m->values));
    else if (one_in(m, 2))
        line(m, "tf_executor.yield");
    m->indent -= 2;
    m->values.count = visible;
    line(m, "}");
}

static void add_node(Maker *m, int depth, Names *controls) {
    const char *after = some_controls(m, controls), *comma = *after ? ", " : "",
               *input = pick(m, &m->values);
    const char *name = fresh_name(m), *control = text_of("%%c%d", m->serial++);
    uint32_t kind = random_below(m->random, 12);
    if (kind == 0) {
        line(m, "%s = tf_executor.ControlTrigger %s", control, after);
    } else if (kind < 3) {
        line(m, "%s = tf_executor.island(%s) {", control, after);
        add_island_body(m, depth, false);
    } else if (kind < 6) {
        line(m, "%s, %s = tf_executor.island(%s) {", name, control, after);
        add_island_body(m, depth, true);
    } else if (kind < 8) {
        line(m, "%s, %s = tf_executor.island(%s) wraps \"tf.Op\"(%s) : (F) -> F loc(\"n%d\")", name,
             control, after, input, m->serial);
    } else if (kind == 8) {
        line(m, "%s:2, %s = tf_executor.Switch %s, %%p%s%s : F", name, control, input, comma,
             after);
        name = text_of("%s#1", name);
    } else if (kind == 9) {
        line(m, "%s:2, %s = tf_executor.Merge %s, %%a%s%s : F", name, control, input, comma, after);
    } else if (kind == 10) {
        line(m, "%s, %s = tf_executor.Enter %s%s%s frame \"f\" constant : F", name, control, input,
             comma, after);
    } else {
        line(m, "%s:2, %s = tf_executor.NextIteration.Source : F", name, control);
        line(m, "tf_executor.NextIteration.Sink[%s#1] %s%s%s : F", name, input, comma, after);
    }
    if (kind >= 3)
        vec_push(&m->values, name);
    vec_push(controls, control);
}

static void add_graph(Maker *m, int depth) {
    const char *name = fresh_name(m);
    size_t visible = m->values.count;
    Names controls = {0};
    line(m, "%s = tf_executor.graph {", name);
    m->indent += 2;
    for (uint32_t nodes = random_below(m->random, one_in(m, 2) ? 3 : 9); nodes; nodes--)
        add_node(m, depth, &controls);
    if (controls.count && one_in(m, 3))
        line(m, "tf_executor.fetch %s, %s : F, C", pick(m, &m->values), pick(m, &controls));
    else
        line(m, "tf_executor.fetch %s : F", pick(m, &m->values));
    m->indent -= 2;
    line(m, "}");
    m->values.count = visible;
    vec_push(&m->values, name);
    vec_free(&controls);
}

const char *random_executor_module(Random *random) {
    Maker m = {.random = random};
    vec_push(&m.values, "%a");
    line(&m, "func.func @main(%%a: F, %%p: tensor<i1>) -> F {");
    m.indent = 2;
    for (uint32_t graphs = 1 + random_below(random, 3); graphs; graphs--)
        add_graph(&m, 0);
    line(&m, "return %s : F", vec_last(&m.values));
    m.indent = 0;
    line(&m, "}");
    vec_free(&m.values);
    return abbreviated(kept(&m.text));
}

const char *random_damage(Random *random, const char *text) {
    static const char *const debris[] = {"",    "",   "",  "{", "}",  "(",    ")", "\"",
                                         "%",   "%a", ":", "=", ",",  "<",    ">", "\n",
                                         "^bb", "#",  "!", "@", "//", "loc(", "7"};
    for (uint32_t slips = 1 + random_below(random, 3); slips && *text; slips--) {
        size_t length = strlen(text), from = random_below(random, length);
        size_t span = random_below(random, random_below(random, 4) ? 4 : 120);
        size_t to = MIN(from + span, length);
        bool repeats = random_below(random, 6) == 0;
        text =
            text_of("%.*s%s%s", (int)(repeats ? to : from), text,
                    debris[random_below(random, COUNT_OF(debris))], text + (repeats ? from : to));
    }
    return text;
}
