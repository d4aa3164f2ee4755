// LLVM's tests keep values alive by accesses through a literal undef pointer. Passes take those for
// undefined behaviour, and in machine code they go anywhere.
#ifndef IR_UNDEF_POINTERS_H
#define IR_UNDEF_POINTERS_H

#include <glib.h>
#include <stdbool.h>

#define IR_UNDEF_POINTER "@undef.pointer."
#define IR_UNDEF_POINTER_NOTE "each access through an undef pointer was given a variable of its own"

// Gives each such access a variable whose name starts with IR_UNDEF_POINTER, and keeps all lines.
// NULL if the text has none.
GBytes *ir_replace_undef_pointers(GBytes *text, bool in_local_memory_too);

#endif
