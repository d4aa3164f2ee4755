// RUN: rm -rf %t && mkdir -p '%t/odd name' && echo '#define BASE 40' > '%t/odd name/base.h'
// DEFINE: %{run} = wavesim run %s '-I%t/odd name' --block 64 --arg out=i32:4
// RUN: %{run} -DMORE=2 | FileCheck %s -DWAVE=64
// RUN: %{run} -D MORE=2 -O 0 --mcpu gfx1100 | FileCheck %s -DWAVE=32
// RUN: %{run} -DMORE=2 --mcpu gfx1100 --cflag -mwavefrontsize64 | FileCheck %s -DWAVE=64
// CHECK: out[0]: 42 [[WAVE]] [[WAVE]] 1

// RUN: exits 1 %{run} -O1 -DMORE=2 -DPLACE=4 | FileCheck %s --check-prefix REPLAY
// REPLAY: replay: {{.*}} -O1 -DMORE=2 -DPLACE=4 -I'{{.*}}odd name'

// RUN: exits 2 %{run} 2>&1 | FileCheck %s --check-prefix BROKEN
// RUN: exits 2 wavesim run %t/absent.cl 2>&1 | FileCheck %s --check-prefix ABSENT
// ABSENT: absent.cl: cannot open
// RUN: exits 2 %{run} --mcpu gfx9000 2>&1 | FileCheck %s --check-prefix GPU
// GPU: unknown GPU 'gfx9000'
// RUN: exits 2 env HIP_DEVICE_LIB_PATH=%t %{run} 2>&1 | FileCheck %s --check-prefix LIBRARIES
// LIBRARIES: (Debian: rocm-device-libs)
// RUN: (echo '#!/bin/sh'; echo echo LLVM version 7.0.0) > %t/opt && chmod +x %t/opt
// RUN: exits 2 wavesim check %s --opt %t/opt 2>&1 | FileCheck %s --check-prefix CLANG
// CLANG: (Debian: clang-7)

// Only the user's functions are reported.
// RUN: wavesim check %s '-I%t/odd name' -DMORE=2 -O0 | FileCheck %s --check-prefix OWN --implicit-check-not=@
// OWN-DAG: @sum: ok
// OWN-DAG: @settings: ok
#include "base.h"
#ifndef PLACE
#define PLACE 3
#endif

inline int sum(int a, int b)
{
    return a + b;
}

kernel void settings(global int *out)
{
    // BROKEN: options.cl:[[@LINE+1]]:{{.*}} error: use of undeclared identifier 'MORE'
    out[0] = sum(BASE, MORE);
    out[1] = __builtin_amdgcn_wavefrontsize();
    out[2] = sub_group_reduce_add(1);
    out[PLACE] = get_work_dim();
}
