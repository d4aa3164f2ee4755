; For an odd %b the vector must be <0, 2>. Both elements are selected by the test for a clear bit.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %b) {
entry:
  %bit = and i32 %b, 1
  %even = icmp eq i32 %bit, 0
  br i1 %even, label %idle, label %write
write:
  %index = and i32 %b, 1
  %pair = insertelement <2 x i32> zeroinitializer, i32 2, i32 %index
  store <2 x i32> %pair, ptr addrspace(1) %out
  ret void
idle:
  br i1 false, label %idle, label %done
done:
  ret void
}
