/* Writes the parts of a folder as a whole or not at all. They are gathered in a draft, which takes
 * their place once all of it is on disk. */
#ifndef IR_SUPPORT_FOLDER_H
#define IR_SUPPORT_FOLDER_H

#include "ir/support/file.h"

typedef struct FolderPlan {
    const char *target;
    const char *source; /* the folder that parts are copied from, or NULL */
    /* The names that belong to the whole. Those that the target has are replaced or removed, in
     * this order, and nothing else in it is touched. */
    PathList parts;
    PathList copied; /* the parts to copy, where the source has them */
    /* The part that is written and not copied. Readers should look for it first, since it is
     * absent while the others are being replaced. */
    const char *name;
    FileContents contents;
} FolderPlan;

bool folder_write(const FolderPlan *plan, Buf *error);
/* With all that is in it. Links are not followed. */
void folder_remove(const char *root);

#endif
