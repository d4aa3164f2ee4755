; OpenCL's powr is a NaN for 0 or infinity to the power 0. It is folded by the rules of pow, and
; gives 1. Main asks only that the base is not negative.
target triple = "amdgcn-amd-amdhsa"

declare float @_Z4powrff(float, float) nounwind willreturn memory(none)

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %count) {
entry:
  %base = uitofp i32 %count to float
  %power = call float @_Z4powrff(float %base, float 0.0)
  store float %power, ptr addrspace(1) %out
  ret void
}
