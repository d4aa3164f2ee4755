// Reads what `opt -passes='print<uniformity>'` prints, in the formats of LLVM 16 and later.
#ifndef ANALYSIS_COMPILER_VERDICT_TEXT_H
#define ANALYSIS_COMPILER_VERDICT_TEXT_H

#include "ir/verdicts.h"

// Verdicts are matched to instructions by position and cross-checked against their text. Whatever
// does not match is an error, and never a claim. `origin` names the text in messages.
Verdicts *verdict_text_parse(const IrModule *module, const char *text, const char *origin,
                             GError **error);

// The same for verdicts that were printed after the pass instnamer, which left the module as
// `named`. NULL if they do not match.
Verdicts *verdict_text_parse_named(const IrModule *module, const char *text, const char *named);

#endif
