// How a variable's value follows from IR values: the DWARF expression of a debug record. When the
// optimizer removes an instruction, it leaves the arithmetic there.
#ifndef VIZ_SOURCE_FORMULA_H
#define VIZ_SOURCE_FORMULA_H

#include "ir/function.h"

enum { MAX_FORMULA_OPERANDS = 4, MAX_FORMULA_STEPS = 12 };

typedef enum __attribute__((packed)) {
    FORMULA_OPERAND,
    FORMULA_CONSTANT,
    FORMULA_SIGNED, // takes so many bits
    FORMULA_UNSIGNED,
    FORMULA_ADD,
    FORMULA_SUBTRACT,
    FORMULA_MULTIPLY,
    FORMULA_AND,
    FORMULA_OR,
    FORMULA_XOR,
    FORMULA_SHIFT_LEFT,
} FormulaOperation;

typedef struct {
    FormulaOperation operation;
    uint64_t number;
} FormulaStep;

// A program for a stack. It has no operands if the value is gone, or needs more than these steps.
typedef struct {
    LLVMValueRef operands[MAX_FORMULA_OPERANDS];
    FormulaStep steps[MAX_FORMULA_STEPS];
    uint8_t operand_count, step_count;
} Formula;

Formula formula_of_value(LLVMValueRef value);
Formula formula_of_record(LLVMContextRef context, LLVMDbgRecordRef record);

// Whether it gives its one operand, or the low bits of that.
bool formula_is_plain(const Formula *formula);

// For integers.
uint64_t formula_evaluate(const Formula *formula, const uint64_t *operands);

#endif
