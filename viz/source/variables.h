// The variables of a source program, from debug records: where each gets a value, and which.
#ifndef VIZ_SOURCE_VARIABLES_H
#define VIZ_SOURCE_VARIABLES_H

#include "viz/source/formula.h"

// Once the instruction `at` has run, the variable has the formula's value.
typedef struct {
    const IrValue *at;
    Formula formula;
} Assignment;

// Those of one name in one function count as one.
typedef struct {
    char *name;
    uint32_t line; // of its first declaration
    bool is_users; // it is declared in the file that was compiled
    bool is_unsigned;
    unsigned width;          // of an integer, in bits; otherwise 0
    GHashTable *assignments; // Assignment, by its `at`
} DebugVariable;

typedef struct DebugVariables DebugVariables;

// Those of these IrFunctions.
DebugVariables *debug_variables_new(const GPtrArray *functions);
void debug_variables_free(DebugVariables *variables);

// The first of this name, and one of the user's before any other; or NULL.
const DebugVariable *debug_variable_named(const DebugVariables *variables, const char *name);

// The variable whose value an instruction gives, loads or stores, or NULL. The instruction's
// integer may be wider than the variable.
const DebugVariable *debug_variable_of(const DebugVariables *variables, const IrValue *value);

// The names of the user's, with commas between. Free with g_free.
char *debug_variables_list(const DebugVariables *variables);

static inline const Assignment *debug_assignment(const DebugVariable *variable, const IrValue *at)
{
    return g_hash_table_lookup(variable->assignments, at);
}

#endif
