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
    GArray *layouts; // the types that its memory is known to hold
} SourceVariable;

typedef struct SourceVariables SourceVariables;

SourceVariables *source_variables_new(const IrModule *module);
void source_variables_free(SourceVariables *variables);

// These must hear of each alloca that runs, and of one access of each instruction that does. Memory
// that is declared without a struct gets those that the kernel accesses it as.
void source_variables_note_alloca(SourceVariables *variables, const Sample *sample);
void source_variables_note_access(SourceVariables *variables, const Wave *wave,
                                  const Access *access);

const SourceVariable *source_variable_of(SourceVariables *variables, const Wave *wave,
                                         const Object *object);

// Where its types disagree, the role that is most likely to stay unwritten.
ByteRole source_variable_role(const SourceVariables *variables, const SourceVariable *variable,
                              uint64_t offset);

// "sum" or "tile" for an object's name in compiled source, and NULL for a temporary. In IR the name
// stays as it is. Free with g_free.
char *source_name_of_object(const IrModule *module, const char *name);

#endif
