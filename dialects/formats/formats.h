/* The table of file formats: how each is recognised, loaded and saved. */
#ifndef DIALECTS_FORMATS_FORMATS_H
#define DIALECTS_FORMATS_FORMATS_H

#include "dialects/formats/document.h"

/* One request to save the current stage. */
typedef struct Save {
    Document *document;
    Stage *stage;
    const char *path; /* of the file */
    bool as_folder;   /* the user named the folder that it is in */
    bool in_place;    /* it is the file that the stage was read from */
    bool is_extract;
    Arena arena;
    Buf *remarks, *error;

    /* What the format finds as it saves. */
    bool changes_behaviour; /* some stage that it writes may no longer compute what it did */
    bool wrote_all_stages;  /* of the file that was opened, and not just the current one */
} Save;

/* Some ops of a module. */
typedef struct Selection {
    Module *module;
    const bool *chosen; /* by op, each with all that is inside it; or NULL for all */
    size_t chosen_count;
} Selection;

/* Any of the functions may be NULL, but a format with `sniff` has `open` and `load` too. */
struct Format {
    const char *name;
    const char *file_names[2]; /* globs; a file's name may also have ".gz" after them */
    /* Whether a file with these contents is for this row to read. */
    bool (*sniff)(Str contents);
    /* Adds a stage for each module in the file, starting from a copy of `stage`. The file is in the
     * document's `contents`, which it may take. */
    bool (*open)(Document *document, Stage stage, Buf *error);
    /* Gives a stage its module. It may take the contents, which are empty if the stage has its
     * container already. */
    bool (*load)(Document *document, Stage *stage, Buf *contents, Buf *error);
    bool (*save)(Save *save);
    bool (*save_selection)(const char *path, const Selection *selection, Buf *error);
    const FormatRules *rules; /* that it puts on a module, or NULL */
    bool wraps_graph;         /* it has signatures and variables around the graph */
};

/* Never NULL: what no other format claims is taken for MLIR. */
const Format *format_of_contents(Str contents, const char *path);
/* These return NULL if there is none. */
const Format *format_of_path(const char *path);
const Format *format_named(const char *name);
const Format *format_mlir(void);

/* The file's name without its folder or ".gz". */
Str format_file_name(const char *path);

/* Says what the terminated text is, and fails, unless it may be MLIR. */
bool format_reject_other_text(Str text, const char *path, Buf *error);

/* The functions that the table names, by the file that defines them. */

/* mlir.c */
bool mlir_open(Document *document, Stage stage, Buf *error);
/* Removes `> ` marks, fences and typography from terminated text. What stood outside the fences
 * becomes comments. */
void mlir_unwrap(Buf *text);
bool mlir_load(Document *document, Stage *stage, Buf *contents, Buf *error);
bool mlir_save(Save *save);
/* protobuf.c */
bool protobuf_sniff(Str contents);
bool protobuf_open(Document *document, Stage stage, Buf *error);
bool protobuf_load(Document *document, Stage *stage, Buf *contents, Buf *error);
bool protobuf_save_graphdef(Save *save);
bool protobuf_save_meta_graph(Save *save);
bool protobuf_save_saved_model(Save *save);
/* program/program.c */
bool program_sniff(Str contents);
bool program_open(Document *document, Stage stage, Buf *error);
bool program_load(Document *document, Stage *stage, Buf *contents, Buf *error);
/* dot.c */
bool dot_save(Save *save);
bool dot_save_selection(const char *path, const Selection *selection, Buf *error);

#endif
