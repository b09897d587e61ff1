/* The picker: one line to type in, and the best matches among all that islet knows. It reads its
 * own keys, since they are letters and not commands. */
#include "ir/symbols.h"
#include "tui/commands/handlers.h"
#include "tui/screen/catalogue.h"
#include "tui/screen/keys.h"
#include "tui/screen/views.h"
#include "tui/session/shape_text.h"
#include "tui/session/short_names.h"

#include <wchar.h>

enum {
    SLICES_FOR_A_KEY = 16,
    SLICES_BETWEEN_DRAWINGS = 256,
    LABEL_WIDTH = 9,
    LEAST_NAME_WIDTH = 20,
    ROWS_AROUND_LIST = 5,
};

typedef struct Picker {
    Catalogue catalogue;
    uint64_t generation; /* of the tree, when the catalogue was begun */
    Buf typed;
    const Topic *topic; /* of the view that it covers */
    size_t top, selected;
    Box list;
    bool is_working, is_chosen;
} Picker;

static const Findable *hit_at(const Picker *picker, size_t index) {
    const Catalogue *c = &picker->catalogue;
    return index < c->hits.count ? &c->entries.items[c->hits.items[index].entry] : NULL;
}

static void write_place(Buf *out, NodeRef node) {
    const Op *function = op_function(node.op);
    if (function && !str_is(op_symbol(function), "main"))
        styledf(out, STYLE_FAINT, "%sin @%.*s", out->len ? "  " : "", STR_ARG(op_symbol(function)));
}

static void describe(Buf *out, Session *s, const Findable *entry) {
    NodeRef node = entry_node(entry);
    if (entry->kind == FINDABLE_COMMAND) {
        styled(out, STYLE_PLAIN, str_of(entry->of.command->help));
    } else if (entry->kind == FINDABLE_TOPIC) {
        styled(out, STYLE_PLAIN, str_of(entry->of.topic->summary));
    } else if (entry->kind == FINDABLE_OP_KIND) {
        if (entry->count)
            styledf(out, STYLE_KIND, "%u here  ", entry->count);
        styled(out, STYLE_PLAIN, help_on_op(entry->name));
    } else if (entry->kind == FINDABLE_FUNCTION) {
        styled(out, STYLE_FAINT, symbol_is_public(node.op) ? STR("public") : STR("private"));
    } else {
        if (entry->kind != FINDABLE_SCOPE)
            styled_kind_and_type(out, &s->inference, node);
        write_place(out, node);
    }
}

static Str lit_name(Arena *arena, Picker *picker, const Findable *entry) {
    bool is_scope = entry->kind == FINDABLE_SCOPE;
    Style style = is_scope ? STYLE_STRUCTURE : STYLE_PLAIN;
    Buf text = {0};
    fuzzy_write(&text, &picker->catalogue.fuzzy, style, entry->name);
    styled(&text, style, is_scope ? STR("/") : STR(""));
    Str name = arena_str(arena, buf_str(&text));
    buf_free(&text);
    return name;
}

static void write_first_key(Buf *out, const Command *command) {
    Str keys = str_of(command->keys ? command->keys : "");
    buf_char(out, MARKUP_RIGHT);
    styled(out, STYLE_STRONG, str_cut(&keys, ' '));
}

/* `names` are those of the whole page. */
static void draw_entry(Screen *screen, size_t index, const Rivals *names, int name_width) {
    static const char *const labels[] = {
        [FINDABLE_COMMAND] = "command",   [FINDABLE_TOPIC] = "help",  [FINDABLE_OP_KIND] = "op",
        [FINDABLE_FUNCTION] = "function", [FINDABLE_SCOPE] = "scope", [FINDABLE_ARGUMENT] = "node",
        [FINDABLE_NODE] = "node",
    };
    Picker *picker = screen->picker;
    const Findable *entry = hit_at(picker, index);
    Highlight highlight = index == picker->selected ? SELECTED : NO_HIGHLIGHT;
    int y = picker->list.y + (int)(index - picker->top);
    int x = picker->list.x + LABEL_WIDTH, rest = picker->list.width - LABEL_WIDTH - name_width - 2;
    Buf text = {0};
    styled(&text, STYLE_FAINT, str_of(labels[entry->kind]));
    draw_line(y, picker->list.x, picker->list.width, buf_str(&text), highlight);
    text.len = 0;
    shorten_name(&text, names->items[index - picker->top], names, name_width);
    if (entry->kind == FINDABLE_COMMAND)
        write_first_key(&text, entry->of.command);
    draw_line(y, x, name_width, buf_str(&text), highlight);
    text.len = 0;
    describe(&text, screen->session, entry);
    if (rest > 0)
        draw_line(y, x + name_width + 2, rest, buf_str(&text), highlight);
    buf_free(&text);
}

static void draw_list(Screen *screen, Box box) {
    Picker *picker = screen->picker;
    size_t count = picker->catalogue.hits.count, rows = (size_t)MAX(box.height, 1);
    picker->list = box;
    picker->selected = MIN(picker->selected, MAX(count, 1) - 1);
    picker->top = picker->selected / rows * rows;
    size_t end = MIN(count, picker->top + rows), width = LEAST_NAME_WIDTH;
    Arena arena = {0};
    Rivals names = {0};
    for (size_t i = picker->top; i < end; i++) {
        vec_push(&names, lit_name(&arena, picker, hit_at(picker, i)));
        width = MAX(width, text_width(vec_last(&names)));
    }
    width = MIN(width, (size_t)(box.width - LABEL_WIDTH) * 3 / 5);
    for (size_t i = 0; i < names.count; i++)
        draw_entry(screen, picker->top + i, &names, (int)width);
    vec_free(&names);
    arena_free(&arena);
    if (!count && !picker->is_working)
        draw_line(box.y, box.x, box.width, STR("Nothing matches."), NO_HIGHLIGHT);
}

/* The selected entry in full, since its row may be cut. */
static void draw_selected(Screen *screen, Box box) {
    const Findable *entry = hit_at(screen->picker, screen->picker->selected);
    if (!entry)
        return;
    Buf text = {0}, description = {0};
    styled(&text, STYLE_STRONG, entry->name);
    if (entry->kind == FINDABLE_COMMAND && *entry->of.command->usage)
        styledf(&text, STYLE_STRONG, " %s", entry->of.command->usage);
    describe(&description, screen->session, entry);
    buf_printf(&text, "  %s", buf_cstr(&description));
    draw_wrapped(box, buf_str(&text), NO_HIGHLIGHT);
    buf_free(&text);
    buf_free(&description);
}

/* Returns the column after what is typed. */
static int draw_typed(const Picker *picker, Box box) {
    const Catalogue *c = &picker->catalogue;
    Buf line = {0};
    styled(&line, STYLE_STRONG, STR("> "));
    styled(&line, STYLE_PLAIN, buf_str(&picker->typed));
    int column = box.x + MIN((int)text_width(buf_str(&line)), box.width - 1);
    if (picker->typed.len) {
        buf_char(&line, MARKUP_RIGHT);
        styledf(&line, STYLE_FAINT, "%zu of %zu%s", MIN(picker->selected + 1, c->hits.count),
                c->match_count, picker->is_working ? "…" : "");
    } else {
        styled(&line, STYLE_FAINT, STR("a layer, a node, a function, an op, a command or a topic"));
    }
    draw_line(box.y, box.x, box.width, buf_str(&line), NO_HIGHLIGHT);
    buf_free(&line);
    return column;
}

static void draw(Screen *screen, Box box) {
    Box list = {box.y + 2, 1, box.height - 2, box.width - 2};
    draw_rule((Box){box.y + 1, 0, 1, box.width});
    bool has_room = box.height > 2 * ROWS_AROUND_LIST;
    list.height -= has_room ? 3 : 0;
    draw_list(screen, list);
    if (has_room)
        draw_selected(screen, draw_split_below(&box, 2));
}

static void move(Screen *screen, long distance) {
    Picker *picker = screen->picker;
    Pager pager = {.selected = picker->selected};
    pager_move(&pager, picker->catalogue.hits.count, distance);
    picker->selected = pager.selected;
}

static void choose(Screen *screen) {
    screen->picker->is_chosen = true;
}

static void click(Screen *screen, int y, int x) {
    Picker *picker = screen->picker;
    size_t index = picker->top + (size_t)(y - picker->list.y);
    if (y < picker->list.y || y >= picker->list.y + picker->list.height || !hit_at(picker, index))
        return;
    picker->is_chosen = index == picker->selected;
    picker->selected = index;
}

const View picker_view = {
    .title = "find anything",
    .hints = "Up/Down move  ⏎ choose  Ctrl-U clear  Esc close",
    .draw = draw,
    .move = move,
    .choose = choose,
    .click = click,
};

static void work(Picker *picker, int slices) {
    while (slices-- && (picker->is_working = catalogue_work(&picker->catalogue))) {
    }
}

static void suggest(Screen *screen) {
    Catalogue *c = &screen->picker->catalogue;
    for (Str names = str_of(screen->picker->topic->commands); names.len;) {
        Str name = str_cut(&names, ' ');
        if (!str_is(name, "picker") && !str_is(name, "choose"))
            catalogue_suggest(c, FINDABLE_COMMAND, name);
    }
    NodeRef cursor = screen->session->cursor;
    if (cursor.op && !node_is_argument(cursor))
        catalogue_suggest(c, FINDABLE_OP_KIND, op_inner(cursor.op)->kind->short_name);
    for (const Topic *topic = all_topics; topic->name; topic++)
        catalogue_suggest(c, FINDABLE_TOPIC, str_of(topic->name));
}

static void ask(Screen *screen) {
    Picker *picker = screen->picker;
    catalogue_ask(&picker->catalogue, buf_str(&picker->typed));
    if (!picker->catalogue.fuzzy.text.len)
        suggest(screen);
    picker->selected = 0;
    work(picker, SLICES_FOR_A_KEY);
}

static void show(Screen *screen) {
    screen_draw(screen);
    Box area = screen->area;
    if (area.height)
        terminal_place_cursor(area.y,
                              draw_typed(screen->picker, (Box){area.y, 1, 1, area.width - 2}));
    terminal_show();
}

static Key await_key(Screen *screen) {
    Picker *picker = screen->picker;
    show(screen);
    for (int slices = 1; picker->is_working && !interrupted && !keys_are_due(); slices++) {
        work(picker, 1);
        if (!picker->is_working || slices % SLICES_BETWEEN_DRAWINGS == 0)
            show(screen);
    }
    return interrupted ? (Key){.kind = KEY_IS_INTERRUPT} : keys_read();
}

static bool is_key(const Key *key, const char *name) {
    return strcmp(key->name, name) == 0;
}

/* Returns false if the key is not one for editing. */
static bool edit(Buf *typed, const Key *key) {
    if (is_key(key, "Backspace")) {
        while (typed->len && (typed->data[--typed->len] & 0xC0) == 0x80) {
        }
    } else if (is_key(key, "Ctrl-W")) {
        for (typed->len -= typed->len > 0;
             typed->len && !strchr(" /", typed->data[typed->len - 1]);)
            typed->len--;
    } else if (is_key(key, "Ctrl-U")) {
        typed->len = 0;
    } else if (key->kind == KEY_IS_CHARACTER && key->character >= ' ') {
        buf_printf(typed, "%lc", (wint_t)key->character);
    } else {
        return false;
    }
    return true;
}

/* Returns NULL if the user gives up. */
static const Findable *pick(Screen *screen) {
    Picker *picker = screen->picker;
    while (!picker->is_chosen) {
        Key key = await_key(screen);
        if (key.kind >= KEY_IS_INTERRUPT || is_key(&key, "Esc"))
            return NULL;
        if (edit(&picker->typed, &key))
            ask(screen);
        else if (!screen_handle_mouse(screen, key))
            move(screen, key_distance(&key, picker->list.height));
        if (!is_key(&key, "Enter"))
            continue;
        /* Whoever types ahead means the best match, and not the best so far. */
        while (picker->typed.len && !picker->selected && picker->is_working && !interrupted) {
            work(picker, 1);
            keys_listen();
        }
        picker->is_chosen = !interrupted && hit_at(picker, picker->selected);
    }
    return hit_at(picker, picker->selected);
}

static void run_command(Screen *screen, const Command *command) {
    const View *view = screen->view;
    if (*command->usage && *command->usage != '[') {
        buf_printf(&screen->queued, "%s ", command->name);
        styledf(&screen->message, STYLE_FAINT, "%s %s  %s", command->name, command->usage,
                command->help);
        prompt_read(screen, PROMPT_COMMAND, NULL, NULL, &screen->queued);
        screen->message.len = 0;
    } else if (!view->take_command || !view->take_command(screen, command)) {
        buf_puts(&screen->queued, command->name);
    }
}

/* The outermost row at or around this one that lies within the scope. */
static Row *row_of_scope(Row *row, Str scope) {
    for (Row *above = row; above; above = above->parent) {
        Str name = row_scope(above);
        if (str_starts(name, scope) && (name.len == scope.len || name.ptr[scope.len] == '/'))
            row = above;
    }
    return row;
}

static void go_to(Screen *screen, const Findable *entry) {
    const View *view = screen->view;
    Row *row = tree_find(&screen->tree, entry_node(entry));
    screen_jump_to_row(screen,
                       entry->kind == FINDABLE_SCOPE ? row_of_scope(row, entry->name) : row);
    if (view == &graph_view || view == &source_view)
        screen->view = view;
}

static void act_on(Screen *screen, const Findable *entry) {
    if (entry->kind == FINDABLE_COMMAND) {
        run_command(screen, entry->of.command);
    } else if (entry->kind <= FINDABLE_OP_KIND) {
        /* Of an op that the model has, the nodes are what is wanted; its line is on the screen. */
        buf_puts(&screen->queued, entry->count && screen->picker->typed.len ? "find op=" : "help ");
        command_quote_word(&screen->queued, entry->name);
    } else {
        go_to(screen, entry);
    }
}

bool cmd_picker(Session *s, Args args) {
    Screen *screen = s->screen;
    Picker *picker = screen->picker =
        screen->picker ? screen->picker : mem_zeroed(1, sizeof *picker);
    const View *covered = screen->view;
    picker->topic = topic_of_view(screen);
    picker->typed.len = 0;
    picker->is_chosen = false;
    buf_add(&picker->typed, args.typed);
    /* Another module may lie where the last one did. */
    if (picker->generation != screen->tree.generation)
        picker->catalogue.module = NULL;
    picker->generation = screen->tree.generation;
    catalogue_open(&picker->catalogue, session_module(s));
    screen->view = &picker_view;
    screen->message.len = 0;
    ask(screen);
    const Findable *entry = pick(screen);
    terminal_place_cursor(-1, 0);
    interrupted = false;
    screen->view = covered;
    if (entry)
        act_on(screen, entry);
    return true;
}

void picker_free(Screen *screen) {
    if (!screen->picker)
        return;
    catalogue_free(&screen->picker->catalogue);
    buf_free(&screen->picker->typed);
    free(screen->picker);
}
