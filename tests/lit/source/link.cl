// IR that still calls the libraries is linked with them, under each code object version.
// DEFINE: %{compile} = clang -x cl -cl-std=CL1.2 -target amdgcn-amd-amdhsa -nogpulib -O2 -S -emit-llvm %s -o %t.ll
// DEFINE: %{run} = wavesim run %t.ll --grid 2,3 --block 4,5 --arg 0=i32:10 --arg 1=f32:1
// RUN: %{compile} -mcpu=gfx900 -mcode-object-version=4 && %{run} | FileCheck %s
// RUN: %{compile} -mcpu=gfx90a -mcode-object-version=5 && %{run} | FileCheck %s
// RUN: %{compile} -mcpu=gfx1100 -mcode-object-version=6 && %{run} | FileCheck %s
// CHECK: last of 120
// CHECK: 0[0]: 8 15 4 5 2 3 2 0
// CHECK: 0[8]: 120 14
// CHECK: 1[0]: 8

// The compiler under test sees the file as it was written, and only its kernel is reported.
// RUN: wavesim check %t.ll | FileCheck %s --check-prefix OWN --implicit-check-not=@
// RUN: wavesim diff %t.ll --passes 'default<O3>' | FileCheck %s --check-prefix OWN --implicit-check-not=@
// OWN: @shape: ok
// RUN: wavesim analyze %t.ll | not grep __ockl

// A fault in a library is shown at the user's call.
// RUN: exits 1 wavesim run %t.ll --arg 0=i32:8 | FileCheck %s --check-prefix FAULT
// FAULT: .ll:[[#LINE:]]: error: atomic of 4 bytes
// FAULT-NEXT: [[#LINE]] | {{.*}} call {{.*}}atomic_inc

// RUN: exits 2 env HIP_DEVICE_LIB_PATH=%t.none %{run} 2>&1 | FileCheck %s --check-prefix ABSENT
// ABSENT: is called but not defined{{.*}}(Debian: rocm-device-libs)
kernel void shape(global int *out, global float *power)
{
    if (atomic_inc(out + 8) != 119)
        return;
    printf("last of %d\n", 120);
    for (int i = 0; i < 2; i++) {
        out[i] = get_global_size(i);
        out[2 + i] = get_local_size(i);
        out[4 + i] = get_num_groups(i);
    }
    out[6] = get_work_dim();
    out[7] = get_global_offset(0);
    out[9] = get_global_size(1) - 1;
    *power = pow(out[4], 3.0f);
}
