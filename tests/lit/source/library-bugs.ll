; A function that a release of the device libraries gets wrong. This file has its own copy, so that
; the test does not depend on the release that is installed.
; RUN: sed s/RESULT/0xH7E00/ %s > %t.wrong.ll
; RUN: sed s/RESULT/0xH3ABB/ %s > %t.right.ll
; RUN: wavesim run %t.wrong.ll --kernel calls | FileCheck %s
; RUN: exits 1 wavesim run %t.wrong.ll --kernel calls --strict
; RUN: wavesim run %t.wrong.ll --kernel does_not --strict
; RUN: wavesim run %t.right.ll --kernel calls --strict
; CHECK: warning: this device library's sin of a half gives NaN for every argument{{.*}} [library-bug]

; With the installed one, the warning comes exactly if the result is wrong, even after inlining.
; RUN: echo '#pragma OPENCL EXTENSION cl_khr_fp16 : enable' > %t.cl
; RUN: echo 'kernel void k(global half2 *x) { *x = F(*x); }' >> %t.cl
; RUN: wavesim run %t.cl --block 1 --arg x=f16:2:iota -DF=sin | FileCheck %s --check-prefix SOURCE
; RUN: wavesim run %t.cl --block 1 --arg x=f16:2:iota -DF=cos --strict
; SOURCE: x[0]: {{(nan +nan[[:space:]].*\.cl:2:39: warning: .*library-bug|0 +0.84[0-9]*[[:space:]].*\.cl: @k: ok)}}

define half @__ocml_sin_f16(half %x) {
  ret half RESULT
}

define amdgpu_kernel void @calls(ptr addrspace(1) %out) {
  %y = call half @__ocml_sin_f16(half 1.0)
  store half %y, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @does_not(ptr addrspace(1) %out) {
  store half 1.0, ptr addrspace(1) %out
  ret void
}
