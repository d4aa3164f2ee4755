// Where the IR text of LLVM 22 and of later LLVMs differs.
#ifndef IR_VERSION_SYNTAX_H
#define IR_VERSION_SYNTAX_H

#include <glib.h>
#include <stdbool.h>

// The first major version with the syntax that is rewritten here, and with triples that name a GPU.
enum { IR_NEWER_SYNTAX_MAJOR = 23 };

// The text with float literals and attributes spelled as wavesim's LLVM spells them, and every line
// in its place. NULL if there is nothing to rewrite. What has no older spelling is left as it is.
GBytes *ir_respell_newer_syntax(GBytes *text);

// The first attribute in the text that respelling would not keep for a later LLVM, or NULL. Free
// with g_free.
char *ir_find_newer_attribute(GBytes *text);

// Whether the text may hold an attribute that a later LLVM upgrades in bitcode but ignores in text.
bool ir_has_older_attribute(GBytes *text);

// Whether the text has an intrinsic or metadata that an earlier LLVM parses, but calls invalid.
bool ir_has_newer_operands(GBytes *text);

#endif
