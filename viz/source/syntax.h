// As much of C's syntax as is needed to say, in the author's words, what stands at the position
// that clang gave an instruction.
#ifndef VIZ_SOURCE_SYNTAX_H
#define VIZ_SOURCE_SYNTAX_H

#include "viz/source/text.h"

typedef enum {
    CHOICE_PLAIN, // an `if`, `?:`, `&&` or `||`
    CHOICE_LOOP,
    CHOICE_BREAK, // an `if` that leaves its loop
} ChoiceKind;

// A place where a condition decides what runs next.
typedef struct {
    ChoiceKind kind;
    TokenRange head; // where its branches may be positioned
    TokenRange condition;
    TokenRange when_true, when_false; // what runs only then; either may be empty
} Choice;

// The Choices whose heads hold a token, the innermost first.
GPtrArray *source_choices_at(SourceText *text, uint32_t token);

// What a load at a token reads, such as "mask[tid]" or "node->next"; empty if that cannot be told.
// The load of a pointer is not the last in "table[i][j]".
TokenRange source_operand_at(const SourceText *text, uint32_t token, bool is_pointer);

// The call or member whose name is the token, such as "get_global_id(0)" or "threadIdx.x"; or
// empty.
TokenRange source_call_at(const SourceText *text, uint32_t token);

#endif
