// Offload bundles, in which clang writes the IR of the host and of each GPU into one file.
#ifndef IR_BUNDLE_H
#define IR_BUNDLE_H

#include "ir/support/error.h"

// The part for `cpu`, or with NULL for the only GPU. Text keeps its line numbers. What is no bundle
// is returned as it is.
GBytes *ir_unbundle(const char *path, GBytes *file, const char *cpu, GError **error);
// Whether a file is a bundle of machine code.
bool ir_bundle_holds_elf(GBytes *file);

#endif
