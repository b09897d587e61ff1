#include "tui/screen/graph_caption.h"

#include "tui/session/shape_text.h"
#include "tui/tree/detail.h"

enum { ROOMY_WIDTH = 120 };

/* Its box has only the end of its name. If there is too little room, the name gives way first. */
static void write_full_name(Buf *out, const Session *s, NodeRef node, int width) {
    Buf name = {0}, rest = {0};
    if (node_is_argument(node))
        styled_value(&name, STYLE_STRONG, session_module(s), node.value);
    else
        styled_op(&name, STYLE_STRONG, node.op);
    buf_puts(&rest, "  ");
    if (node.value && !type_is_control(node.value->type))
        styled_inferred_type(&rest, &s->inference, node.value);
    buf_puts(&rest, "  ");
    if (session_run(s))
        write_run_value(&rest, session_run(s), node);
    styled_shortened(out, buf_str(&name), MAX(width - (int)text_width(buf_str(&rest)), width / 3));
    buf_add(out, buf_str(&rest));
    buf_free(&name);
    buf_free(&rest);
}

static void write_legend(Buf *out, const Caption *caption) {
    if (caption->width >= ROOMY_WIDTH || (!caption->above && !caption->below)) {
        styled(out, STYLE_PLAIN, STR("── data  "));
        styled(out, STYLE_CONTROL, STR("╌╌ control  "));
    }
    styled(out, STYLE_WARNING, STR("══ back  "));
    styled(out, STYLE_FAINT, STR("⋮ more"));
    if (caption->diagram->omits_constants && caption->width >= ROOMY_WIDTH)
        styled(out, STYLE_FAINT, STR("  constants left out"));
}

static void write_key(Buf *out, const char *key, const char *meaning) {
    styledf(out, STYLE_STRONG, "  %s", key);
    styledf(out, STYLE_FAINT, " %s", meaning);
}

static void write_part_keys(Buf *out, const Caption *caption) {
    const Part *part = caption->selected->part;
    if (caption->width >= ROOMY_WIDTH)
        styled(out, STYLE_FAINT, STR("weights and control edges left out"));
    write_key(out, "⏎", part_is_group(part) ? "opens" : "tree");
    if (part->parent->parent)
        write_key(out, "-", "collapses");
}

static void write_part_path(Buf *out, const Part *part) {
    if (part->parent->parent) {
        write_part_path(out, part->parent);
        styled(out, STYLE_FAINT, STR(" › "));
    }
    styled(out, STYLE_STRONG, part->name);
}

static void write_selected(Buf *out, const Session *s, const Figure *box, int width) {
    Buf text = {0};
    if (!box->is_folded) {
        write_full_name(out, s, box->node, width);
    } else if (box->part) {
        write_part_path(&text, box->part);
        styled_shortened(out, buf_str(&text), width);
    } else {
        buf_add(out, box->label);
        styled(out, STYLE_STRONG, STR("  ⏎ opens  "));
    }
    buf_free(&text);
}

void write_caption(Buf *out, const Caption *caption, const Session *s) {
    Buf right = {0};
    if (caption->selected->part)
        write_part_keys(&right, caption);
    else
        write_legend(&right, caption);
    if (caption->above)
        styledf(&right, STYLE_WARNING, "  %zu above", caption->above);
    if (caption->below)
        styledf(&right, STYLE_WARNING, "  %zu below", caption->below);
    write_selected(out, s, caption->selected,
                   MAX(caption->width - 3 - (int)text_width(buf_str(&right)), caption->width / 2));
    buf_char(out, MARKUP_RIGHT);
    buf_add(out, buf_str(&right));
    buf_free(&right);
}
