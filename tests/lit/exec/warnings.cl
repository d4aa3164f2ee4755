// clang's warnings are in a program's build log, also from the cache, and -Werror makes them errors.
// RUN: rm -rf %t && mkdir %t && cd %t && cc %S/Inputs/build-log.c -lOpenCL -o host
// RUN: export WAVESIM_CACHE=%t/cache
// RUN: wavesim exec -- ./host %s -DSLIP > first && wavesim exec -- ./host %s -DSLIP | diff - first
// RUN: FileCheck %s -DSTATUS=0 -DKIND=warning < first
// RUN: wavesim exec -- ./host %s '-DSLIP -Werror' | FileCheck %s -DSTATUS=-11 -DKIND=error

// Nothing else is: not wavesim's own prelude, nor what it asks clang to list.
// RUN: wavesim exec -- ./host %s '-Wall -Wextra -Werror' | xargs | grep -x 'status 0'
// RUN: wavesim exec -- ./host %s '-DSLIP -w' | xargs | grep -x 'status 0'

// CHECK: status [[STATUS]]
kernel void k(global int *out)
{
#ifdef SLIP
    // CHECK: .cl:[[#@LINE+1]]:{{[0-9]+}}: [[KIND]]: equality comparison result unused
    *out == 1;
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
    *out = 2;
}
