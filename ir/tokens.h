// Convergence tokens, as LLVM's "Convergent Operation Semantics" defines them.
//
// Lanes meet at a call only if they hold the same token. Within the token's cycle the order of the
// blocks sees to that. A use outside it *extends* the cycle: lanes that left in different rounds
// stay apart for as long as the token is live.
#ifndef IR_TOKENS_H
#define IR_TOKENS_H

#include "ir/function.h"

// Whether it calls llvm.experimental.convergence.entry, anchor or loop.
bool ir_is_token(const IrValue *value);
// The token in a call's "convergencectrl" bundle, or NULL.
const IrValue *ir_control_token(const IrValue *value);
// The entry or anchor from which that token descends, or NULL.
const IrValue *ir_root_token(const IrValue *value);

// Where the tokens of a function are live. NULL if none extends a cycle.
typedef struct IrLiveTokens IrLiveTokens;
IrLiveTokens *ir_live_tokens_new(const IrFunction *function);
void ir_live_tokens_free(IrLiveTokens *live);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IrLiveTokens, ir_live_tokens_free)

// The tokens that may keep lanes apart at an instruction. Holds IrValue.
GPtrArray *ir_tokens_before(const IrLiveTokens *live, const IrValue *instruction);
// Whether it is the next convergent call of its block after the last use of one of those.
bool ir_lanes_rejoin_at(const IrLiveTokens *live, const IrValue *instruction);

#endif
