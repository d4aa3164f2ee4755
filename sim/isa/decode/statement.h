// One instruction as LLVM's disassembler prints it, taken apart. It says nothing of meanings.
#ifndef SIM_ISA_DECODE_STATEMENT_H
#define SIM_ISA_DECODE_STATEMENT_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// The scalar registers by number. Up to exec these are the hardware's.
enum {
    SGPR_VCC = 106,
    SGPR_TRAP = 108,
    SGPR_M0 = 124,
    SGPR_EXEC = 126,
    SGPR_FLAT_SCRATCH = 128,
    SGPR_XNACK_MASK = 130,
    SGPR_LOCAL_BASE = 132,
    SGPR_PRIVATE_BASE = 134,
    SGPR_SCC = 136,
    SGPR_ZERO = 138,    // what null reads as
    SGPR_DISCARD = 140, // and where writes to it go
    SGPR_COUNT = 160,
};

typedef enum __attribute__((packed)) {
    OPERAND_OFF,
    OPERAND_SGPR,
    OPERAND_VGPR,
    OPERAND_AGPR,
    OPERAND_INLINE, // a small integer
    OPERAND_LITERAL,
    OPERAND_FLOAT,
    OPERAND_OTHER,
} OperandKind;

typedef enum __attribute__((packed)) { HALF_NONE, HALF_LOW, HALF_HIGH } RegisterHalf;

typedef struct {
    OperandKind kind;
    RegisterHalf half;
    bool negated, absolute, sign_extended;
    unsigned first, count; // of registers
    int64_t integer;
    double real;
} AsmOperand;

enum { MAX_ASM_OPERANDS = 6, MAX_ASM_MODIFIERS = 12 };

typedef struct {
    const char *name, *value; // "offset" and "16"; the value of a flag is empty
    bool is_taken;
} AsmModifier;

typedef struct {
    const char *mnemonic; // without _e32, _e64, _dpp, _sdwa and dual_
    bool is_dpp, is_sdwa;
    AsmOperand operands[MAX_ASM_OPERANDS];
    unsigned operand_count;
    AsmModifier modifiers[MAX_ASM_MODIFIERS];
    unsigned modifier_count;
} Statement;

#define PAIR_SEPARATOR " :: " // between the two statements of a VOPD instruction

// Cuts `text` into the pieces that the statement points to. False if it has too many.
bool statement_parse(char *text, Statement *statement);

// One operand, such as "v[2:3]". This may change the text too.
AsmOperand statement_parse_operand(char *text);

// A modifier's value, or NULL. Whatever gives a statement its meaning must take all its modifiers.
const char *statement_take(Statement *statement, const char *name);
int64_t statement_take_number(Statement *statement, const char *name);
// "[1,0,1]" as bits, the first lowest.
unsigned statement_take_bits(Statement *statement, const char *name, unsigned otherwise);
// `names` has spaces between. True if it has any of them.
bool statement_take_any(Statement *statement, const char *names);
bool statement_is_all_taken(const Statement *statement);

// Whether the first `length` characters of `word` are one of `words`, which have spaces between.
bool words_contain(const char *words, const char *word, size_t length);

#endif
