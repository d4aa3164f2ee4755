// The variables behind the objects of an IR run: what their author calls them, and what their bytes
// are for.
#ifndef ANALYSIS_DIAGNOSE_VARIABLES_H
#define ANALYSIS_DIAGNOSE_VARIABLES_H

#include "ir/records.h"
#include "sim/llvm/program.h"

typedef struct {
    const char *name;      // as objects have it: "%sum" or "@k.tile"
    const IrValue *alloca; // NULL unless it is one
    uint64_t size;
    bool is_declared_as_records;
    GArray *layouts; // the types that its memory is known to hold
} ObjectVariable;

typedef struct ObjectVariables ObjectVariables;

ObjectVariables *object_variables_new(const IrModule *module);
void object_variables_free(ObjectVariables *variables);

// This must hear of each alloca and each getelementptr that runs. Memory that is declared without a
// struct gets those that the kernel takes it for.
void object_variables_note_pointer(ObjectVariables *variables, const Sample *sample);

const ObjectVariable *object_variable_of(ObjectVariables *variables, const Wave *wave,
                                         const Object *object);

// Where its types disagree, the role that is most likely to stay unwritten.
ByteRole object_variable_role(const ObjectVariables *variables, const ObjectVariable *variable,
                              uint64_t offset);

// "sum" or "tile" for an object's name in compiled source, and NULL for a temporary. In IR the name
// stays as it is. Free with g_free.
char *source_name_of_object(const IrModule *module, const char *name);

#endif
