// What the libFuzzer targets share.
#ifndef TESTS_FUZZ_FUZZER_H
#define TESTS_FUZZ_FUZZER_H

#include "ir/module.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// The module that fuzzed verdicts and arguments are read against.
static inline IrModule *fuzzer_module(void)
{
    return ir_module_parse_text(
        "fuzz.ll",
        "define i32 @f(ptr addrspace(1) %out, ptr addrspace(3) %local, i32 inreg %n,\n"
        "              <2 x half> %pair, i128 %wide, i1 %\"a flag\", double %0) {\n"
        "entry:\n"
        "  %low = trunc i128 %wide to i32\n"
        "  switch i32 %low, label %done [ i32 1, label %one ]\n"
        "one:\n"
        "  store i32 %n, ptr addrspace(1) %out\n"
        "  br label %done\n"
        "done:\n"
        "  %r = phi i32 [ 0, %entry ], [ %n, %one ]\n"
        "  ret i32 %r\n"
        "}\n",
        NULL, NULL);
}

#endif
