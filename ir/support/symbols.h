// The symbol of a function or a variable as the source spells it. One that is not mangled stays as
// it is.
#ifndef IR_SUPPORT_SYMBOLS_H
#define IR_SUPPORT_SYMBOLS_H

#include <stdbool.h>

// "ns::scan<int>", and the same with its parameters. Free with g_free.
char *symbol_label(const char *symbol);
char *symbol_full_label(const char *symbol);

// Whether `name` is a spelling of it: with or without its namespaces, template arguments and
// parameters.
bool symbol_answers_to(const char *symbol, const char *name);

// The type of one of a function's `count` parameters: "float const*". NULL if the symbol does not
// tell that many. Free with g_free.
char *symbol_parameter_type(const char *symbol, unsigned position, unsigned count);

#endif
