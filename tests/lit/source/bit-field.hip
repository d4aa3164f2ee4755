// Setting one bit-field defines it, and not its neighbour.
// RUN: wavesim run %s -O0 -DFIELD=set
// RUN: exits 1 wavesim run %s -O0 -DFIELD=unset | FileCheck %s
struct Flags { unsigned set : 3, unset : 5; };

__global__ void fields(int *out)
{
    Flags flags;
    flags.set = 5;
    // CHECK: bit-field.hip:[[@LINE+1]]:{{.*}} error: a branch rests on an uninitialised value
    if (flags.FIELD == 5)
        *out = 1;
}
