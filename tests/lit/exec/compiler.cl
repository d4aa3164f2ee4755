// --check and --backend hold the compiler against an application's launches.

// REQUIRES: llvm-22
// RUN: rm -rf %t && mkdir %t && cd %t && cc %S/Inputs/host.c -lOpenCL -o host

// RUN: wavesim exec --check --backend -- ./host %s 128 64 add_up add_up 2>&1 | FileCheck %s --check-prefix=CLEAN --implicit-check-not=note:
// CLEAN: done, sum 8256
// CLEAN: done, sum 16512
// CLEAN: @add_up: ok: 2 launches, {{.*}}; {{[0-9]+}} of {{[0-9]+}} uniform verdicts confirmed; the machine code gave the IR's 256 results in 2 launches
// CLEAN: wavesim: 2 launches of 1 kernel against {{.*}}: 1 ok
kernel void add_up(global int *out, global const int *in)
{
    if (in[get_global_id(0)] >= 0)
        out[get_global_id(0)] += in[get_global_id(0)] + in[1];
}

// An opt that calls everything uniform.
// RUN: printf '#!/bin/bash\nopt "$@" 2> >(sed "s/DIVERGENT:/          /" >&2)\nwait $!\n' > opt-trusting && chmod +x opt-trusting
// RUN: exits 1 wavesim exec --check --opt ./opt-trusting -- ./host %s 128 64 add_up add_up 2>&1 | FileCheck %s --check-prefix=FALSE
// FALSE: done, sum 16512
// FALSE: is called uniform, but lanes differ [false-uniform]
// FALSE: in launch 1 of the program
// FALSE: replay: wavesim exec --opt ./opt-trusting --check -- ./host

// LLVM 22 folds x | -1 to x here. The program gets what the IR gives.
// RUN: exits 1 wavesim exec --backend -- ./host %s 64 64 set_bits 2>&1 | FileCheck %s --check-prefix=WRONG
// WRONG: done, sum 16320
kernel void set_bits(global uint2 *out, global const int *in)
{
    // WRONG: .cl:[[#@LINE+3]]:{{[0-9]+}}: error: out[1] should be -1 but the machine code gives 0 [miscompile]
    // WRONG: first guilty pass: si-fold-operands
    // WRONG: in launch 1 of the program
    out[get_local_id(0)] |= (uint2)(256, ~0u);
}

// RUN: exits 3 wavesim exec --backend -- ./host %s 64 64 idle 2>&1 | FileCheck %s --check-prefix=IDLE
// IDLE: @idle: inconclusive: --backend could not judge launch 1: nothing was compared
kernel void idle(global int *out, global const int *in)
{
}
