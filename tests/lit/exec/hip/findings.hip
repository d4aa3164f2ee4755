// Each fault is shown at its line of this file, whether HIP's functions are inlined or called.
// RUN: hipcc --offload-arch=gfx900 -O2 -g -w %s -o %t.inlined
// RUN: hipcc --offload-arch=gfx1030 -O0 -g -w %s -o %t.called
// RUN: wavesim exec --races -- %t.inlined 2> %t.err | FileCheck %s --check-prefix PRINTS --match-full-lines
// RUN: wavesim exec --races -- %t.called 2> %t.err | FileCheck %s --check-prefix PRINTS --match-full-lines
// RUN: grep "note: machine code shows no wave barriers" %t.err | count 1
// RUN: exits 1 wavesim exec --races -- %t.inlined wrong > %t.out 2> %t.err && FileCheck %s < %t.err
// RUN: FileCheck %s --check-prefix GOES-ON --implicit-check-not assertion < %t.out
// RUN: exits 1 wavesim exec --races -- %t.called wrong 2>&1 > /dev/null | FileCheck %s
// RUN: wavesim exec --profile -- %t.inlined 2>&1 | FileCheck %s --check-prefix PROFILE
// RUN: wavesim exec --profile -- %t.called 2>&1 | FileCheck %s --check-prefix PROFILE
// RUN: exits 3 wavesim exec --checker restrict -O0 -- %t.inlined 2>&1 | FileCheck %s --check-prefix NO-IR
// NO-IR: warning: -O, -D, -I and --cflag have no effect
// NO-IR: @count: inconclusive: --checker restrict needs IR
#include <cassert>
#include <hip/hip_runtime.h>

__global__ void count(int *bins, int last)
{
    // CHECK-DAG: findings.hip:[[@LINE+1]]:5: error: atomic of 4 bytes at offset 512 of bins, which has 512 bytes [out-of-bounds]
    atomicAdd(&bins[min((int)threadIdx.x + 1, last)], 1);
}

__global__ void exchange(int *values, bool waits)
{
    __shared__ int staged[128];
    // CHECK-DAG: findings.hip:[[@LINE+1]]:
    staged[threadIdx.x] = values[threadIdx.x];
    if (waits)
        __syncthreads();
    // CHECK-DAG: findings.hip:[[@LINE+1]]:
    values[threadIdx.x] = staged[127 - threadIdx.x];
}

__global__ void clear(int *value)
{
    // CHECK-DAG: findings.hip:[[@LINE+1]]:12: error: store of 4 bytes at 0x{{.*}}, which is in no object; it may be the host's own memory
    *value = 0;
}

__global__ void report(const int *values, unsigned most)
{
    // CHECK-DAG: findings.hip:[[@LINE+2]]:5: error: an assertion fails: {{.*}}`threadIdx.x <= most'{{.*}} [trap]
    // CHECK-DAG: wave 0, lane 2
    assert(threadIdx.x <= most);
    // PROFILE: @count: ok: 1 launch, {{.*}}; {{100.0|9[0-9]\.[0-9]}}% of lanes used
    // PROFILE: Worst branches
    // PROFILE: findings.hip:[[@LINE+1]] in @report split 1 of 1 time: if (threadIdx.x != 1)
    if (threadIdx.x != 1)
        printf("%s %u has %d, in a text that is longer than the seven words of one call: %.2f\n",
               threadIdx.x ? "lane" : "the first lane", (unsigned)threadIdx.x, values[threadIdx.x], 0.25);
}

// PRINTS: before
// PRINTS-NEXT: the first lane 0 has 2, in a text that is longer than the seven words of one call: 0.25
// PRINTS-NEXT: lane 2 has 1, in a text that is longer than the seven words of one call: 0.25
// PRINTS-NEXT: hipSuccess, then hipSuccess
// GOES-ON: hipErrorLaunchFailure, then hipSuccess
int main(int is_wrong, char **)
{
    int *values;
    is_wrong--;
    hipMalloc(&values, 512);
    hipMemset(values, 0, 512);
    count<<<1, 128>>>(values, 127 + is_wrong);
    exchange<<<1, 128>>>(values, !is_wrong);
    clear<<<1, 1>>>(is_wrong ? &is_wrong : values + 1);
    puts("before");
    report<<<1, 3>>>(values, 2 - is_wrong);
    hipError_t first = hipDeviceSynchronize();
    printf("%s, then %s\n", hipGetErrorName(first), hipGetErrorName(hipDeviceSynchronize()));
}
