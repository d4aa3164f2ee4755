// What captures store of a program. It is gathered when the program is built, since an application
// may change or delete its headers before it launches anything.
#ifndef ANALYSIS_CAPTURE_PACK_H
#define ANALYSIS_CAPTURE_PACK_H

#include "ir/module.h"
#include "sim/isa/object/code_object.h"

#include <jansson.h>

typedef struct {
    char *name;    // from the capture's folder
    GBytes *bytes; // NULL for a folder
    char *saved;   // its path in an earlier capture, or NULL
} PackedFile;

typedef struct {
    json_t *code;  // the manifest's member of that name
    GArray *files; // PackedFile
} CodePack;

// `flags` are all that an OpenCL module was compiled with, or NULL. It is packed as IR unless its
// source can be compiled again with them.
CodePack *code_pack_of_module(const IrModule *module, char *const *flags);
// `file` is the one that the object was loaded from.
CodePack *code_pack_of_object(const CodeObject *object, GBytes *file);
void code_pack_free(CodePack *pack);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CodePack, code_pack_free)

#endif
