/* What clicks and the wheel do. A click selects; a click on what is selected acts as Enter. */
#include "tui/screen/panels.h"
#include "tui/screen/views.h"

enum { WHEEL_ROWS = 3 };

static void click_in_list(Screen *screen, Pager *pager, int y, int x) {
    size_t item = 0;
    if (!pager_item_at(pager, y, x, &item))
        return;
    if (item == pager->selected)
        screen->view->choose(screen);
    else
        screen->view->move(screen, (long)item - (long)pager->selected);
}

static Row *row_at(Screen *screen, int y) {
    Row *row = screen->top;
    for (int i = screen->area.y; row && i < y; i++)
        row = tree_next(&screen->tree, row, REACH_VISIBLE);
    return row;
}

static void click_in_tree(Screen *screen, int y, int x) {
    size_t line = 0;
    const Box details = screen->detail_pager.shown.box;
    if (pager_item_at(&screen->detail_pager, y, x, &line)) {
        NodeRef node = screen->detail_lines.lines.items[line].node;
        if (node.op)
            screen_jump(screen, node);
        return;
    }
    bool is_on_details = details.width && y >= details.y - 1 && x >= details.x - 1;
    if (is_on_details || (screen->view == &tree_view && screen->change.lines.count &&
                          y >= screen->area.y + screen->area.height / 2 - 1))
        return;
    Row *row = row_at(screen, y);
    if (!screen_close_view(screen) && row == screen->cursor)
        tree_view.choose(screen);
    else
        screen_set_cursor(screen, row);
}

static void click(Screen *screen, int y, int x) {
    if (program_panel_click(screen, y, x) || y < screen->area.y ||
        y >= screen->area.y + screen->area.height)
        return;
    if (screen->view->click)
        screen->view->click(screen, y, x);
    else if (screen->view == &tree_view || screen->view == &detail_view)
        click_in_tree(screen, y, x);
    else if (screen->view == &source_view && x < screen->pager.shown.box.x - 1)
        screen_set_cursor(screen, row_at(screen, y));
    else
        click_in_list(screen, &screen->pager, y, x);
}

bool screen_handle_mouse(Screen *screen, Key key) {
    bool is_up = strcmp(key.name, "WheelUp") == 0;
    if (is_up || strcmp(key.name, "WheelDown") == 0)
        screen->view->move(screen, is_up ? -WHEEL_ROWS : WHEEL_ROWS);
    else if (strcmp(key.name, "Click") == 0)
        click(screen, key.y, key.x);
    else
        return false;
    return true;
}
