// Lets a build on LLVM 22 read what later LLVMs print.
#ifndef IR_VERSION_SYNTAX_H
#define IR_VERSION_SYNTAX_H

#include <glib.h>

// The first major version with the syntax that is rewritten here, and with triples that name a GPU.
enum { IR_NEWER_SYNTAX_MAJOR = 23 };

// The text with float literals and attributes spelled as wavesim's LLVM spells them, and every line
// in its place. NULL if there is nothing to rewrite. What has no older spelling is left as it is.
GBytes *ir_respell_newer_syntax(GBytes *text);

// The first attribute in the text that respelling would not keep for a later LLVM, or NULL. Free
// with g_free.
char *ir_find_newer_attribute(GBytes *text);

#endif
