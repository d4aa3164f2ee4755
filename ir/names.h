// What the author of a source file calls its functions and their arguments.
#ifndef IR_NAMES_H
#define IR_NAMES_H

#include "ir/function.h"

// A function's name in reports. In compiled source that is "ns::scan<int>", with the parameters if
// it is overloaded; in IR, the name that stands there. The module owns it.
const char *ir_function_label(const IrFunction *function);

// An argument's name in the source, without "%": clang renames some and leaves others nameless. The
// module owns it.
const char *ir_argument_label(const IrValue *argument);

// Whether a function is the callable copy that clang makes of this OpenCL kernel.
bool ir_is_kernel_copy(const IrFunction *function, const IrFunction *kernel);

// Whether a function is none of the user's concern: it comes from a library or, in compiled source,
// from a header, or it is the callable copy that clang makes of an OpenCL kernel.
bool ir_function_is_incidental(const IrFunction *function);

// The argument's entry in metadata such as "kernel_arg_name", or NULL. Free with g_free.
char *ir_argument_record(const IrValue *argument, const char *kind);

#endif
