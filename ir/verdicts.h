// What some compiler claims about the values of a module. It holds claims and no rules, so the
// simulator and the analysis can both use it and stay independent.
#ifndef IR_VERDICTS_H
#define IR_VERDICTS_H

#include "ir/function.h"

typedef struct Verdicts Verdicts;

// Starts with every value divergent, which claims nothing.
Verdicts *verdicts_new(const IrModule *module);
void verdicts_free(Verdicts *verdicts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdicts, verdicts_free)

// For an argument or a result: equal in all lanes that execute it together. For a terminator: all
// those lanes go the same way.
bool verdicts_uniform(const Verdicts *verdicts, const IrValue *value);
void verdicts_set(Verdicts *verdicts, const IrValue *value, bool uniform);

// Why the compiler's word on a function is missing or means nothing; NULL if it can be judged.
const char *verdicts_withheld(const Verdicts *verdicts, const IrFunction *function);

// Records that reason, and takes back the function's claims.
void verdicts_withhold(Verdicts *verdicts, const IrFunction *function, const char *reason);

// Whether a verdict on this value says anything: it has a result or is a conditional branch.
bool verdicts_apply_to(const IrValue *value);

#endif
