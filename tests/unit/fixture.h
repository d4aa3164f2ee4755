// Set-up that the unit tests share.
#ifndef TESTS_FIXTURE_H
#define TESTS_FIXTURE_H

#include "ir/function.h"

#include <criterion/criterion.h>

// Parses formatted IR text, and fails the test if it is invalid.
IrModule *parse(const char *format, ...) G_GNUC_PRINTF(1, 2);

// The value or block with this name; fails the test if there is none.
IrValue *value_named(const IrFunction *function, const char *name);
IrBlock *block_named(const IrFunction *function, const char *name);

#endif
