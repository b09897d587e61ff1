#include "dialects/formats/op_list_file.h"

#include "dialects/formats/document.h"

TargetList *read_target_list(const char *path, Buf *error) {
    Buf text = {0};
    TargetList *list = read_plain_text(path, &text, error) ? target_list_create(path) : NULL;
    for (Str rest = buf_str(&text); list && rest.len;)
        target_list_add(list, str_trim(str_cut(&rest, '\n')));
    buf_free(&text);
    return list;
}
