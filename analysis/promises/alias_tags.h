// What the metadata of two accesses says about whether they can overlap.
#ifndef ANALYSIS_PROMISES_ALIAS_TAGS_H
#define ANALYSIS_PROMISES_ALIAS_TAGS_H

#include "ir/function.h"

// These take !tbaa tags. The rule is that of "'tbaa' Metadata" in LLVM's language reference.
bool type_tags_exclude(LLVMValueRef first, LLVMValueRef second);

// These take the lists of !alias.scope of one access and of !noalias of another; either may be
// NULL.
bool scopes_exclude(LLVMValueRef scopes, LLVMValueRef excluded);

#endif
