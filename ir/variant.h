// A variant of a module, in which some branches go a way that is random in each lane. The text is
// edited, so that any opt which reads the module reads the variant too.
#ifndef IR_VARIANT_H
#define IR_VARIANT_H

#include "ir/function.h"

// The conditional branches and switches of the module's own functions, as IrValue. A branch's
// number is its position in this list, from 1.
GPtrArray *ir_list_branches(const IrModule *module);

// Whether it decides by a value, and by none that the intrinsics of annotated control flow give.
bool ir_can_randomize(const IrValue *branch);

// `numbers` is a list such as "2,5". The variant has the module's lines, functions and blocks. Each
// of those branches is preceded by a call of a function that is only declared, which gives its
// condition.
IrModule *ir_variant_new(const IrModule *module, const char *numbers, GError **error);

// Whether a value of a variant is such a call.
bool ir_is_random_condition(const IrValue *value);

// The value of the module that one of its variant stands for; for such a call, its branch.
const IrValue *ir_variant_original(const IrModule *module, const IrValue *value);

#endif
