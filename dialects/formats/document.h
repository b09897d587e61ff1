/* What the user opened: one module, or a list of stages that are loaded when they are visited. */
#ifndef DIALECTS_FORMATS_DOCUMENT_H
#define DIALECTS_FORMATS_DOCUMENT_H

#include "dialects/formats/graphdef/container.h"
#include "dialects/formats/graphdef/graphdef.h"
#include "ir/support/file.h"

typedef struct Format Format;

/* One module: a file, a part of a log, or one MetaGraph of a SavedModel. */
typedef struct Stage {
    const char *title;
    const Format *format; /* may be NULL until it is loaded */
    const char *path;     /* that it is read from; "-" for standard input */
    const char *home;     /* where `save` writes by default, or NULL */
    FileStamp stamp;      /* of `home`, when islet last read or wrote it */

    Str excerpt; /* its part of the document's `contents`, if that is a log */
    uint32_t first_line;
    bool is_fragment;      /* an op without what is around it */
    bool has_bare_returns; /* for line ends; the module's source has line feeds in their place */

    Str program; /* the Python that the module was compiled from, with line feeds; or empty */

    Container *container; /* if it is a GraphDef; the document owns it */
    size_t graph_index;
    GraphSource source;

    Module *module; /* NULL until it is loaded */
    uint64_t saved_state;
} Stage;

typedef struct Document {
    const char *path;
    Vec(Stage) stages;
    size_t current;
    Buf contents; /* of the file, unless a module or a container has taken them */
    Vec(Container *) containers;
    Vec(struct Checkpoint *) checkpoints;
    Arena arena;
} Document;

/* Opens a file, a folder, a checkpoint's prefix or "-", and loads its first stage. Call
 * document_close even if it fails.
 */
bool document_open(Document *document, const char *path, Buf *error);
/* The same, as if its file had these contents. With NULL, the file is read. */
bool document_open_as(Document *document, const char *path, Str contents, Buf *error);
/* The same for MLIR text that has no file to be saved to. */
bool document_open_text(Document *document, const char *name, Str text, Buf *error);
void document_close(Document *document);
/* Makes sure that the stage has its module. */
bool document_load(Document *document, Stage *stage, Buf *error);
/* Frees the module of a stage that has no history, unless it is the current one. */
void document_unload(Document *document, Stage *stage);

static inline Stage *document_stage(const Document *document) {
    return &document->stages.items[document->current];
}

/* NULL if it is not part of one. */
static inline const MetaGraph *stage_meta_graph(const Stage *stage) {
    return stage->container ? container_meta_graph(stage->container, stage->graph_index) : NULL;
}

bool stage_is_modified(const Stage *stage);
bool document_is_modified(const Document *document);
/* Whether another program has changed the file at `home`. */
bool stage_is_stale(const Stage *stage);

/* Writes the current stage in the format that the path calls for. `remarks` gets what the user
 * should know about a save that worked. */
bool document_save(Document *document, const char *path, Buf *remarks, Buf *error);
/* The same for a module that is cut down to an extract: nothing is written that its ops do not
 * use, and the stage does not count as saved. */
bool document_save_extract(Document *document, const char *path, Buf *remarks, Buf *error);
/* The same for a copy of the whole stage, which does not count as saving it either. */
bool document_save_copy(Document *document, const char *path, Buf *error);
/* Writes the stage as MLIR, which does not count as saving it. */
bool stage_write_mlir(const Stage *stage, const char *path, Buf *error);
/* The file that saving to `path` would replace: for a folder, the saved_model.pb in it. */
const char *document_target(Document *document, const char *path);

/* Adds a script, a lesson or a log to `text`, without a byte order mark or codes for a terminal,
 * and terminates it. */
bool read_plain_text(const char *path, Buf *text, Buf *error);
/* Reads a file for error_log_read. */
bool read_log(const char *path, Buf *text, Buf *error);

/* Between the files of this folder. */

#define OLD_CHECKPOINT                                                                        \
    "a checkpoint in the single-file format of TensorFlow 0.11 and earlier; restore it with " \
    "tf.compat.v1.train.Saver and save it again"

/* Says what a file is, and fails, if it is a format that islet does not read. */
bool format_reject_foreign(Str contents, Str name, Buf *error);
bool format_looks_binary(Str contents);
/* Without a byte order mark. */
bool format_looks_utf16(Str contents);
/* Copies the module's terminated text, without the aliases and resources that nothing in it uses.
 */
void mlir_copy_without_unused_data(Buf *out, Module *module, Str text);
/* Adds a stage for each piece of IR in the text, unless it is just one MLIR file. */
void stages_find_in_text(Document *document, Str text);
/* Whether its first line is the title of a pass dump. The text must be terminated. */
bool starts_as_dump(Str text);
bool stages_find_in_folder(Document *document, Buf *error);

#endif
