; A uniform bit becomes the carry of s_addc by a test of its whole lane mask. The xor of a vector
; carry and a scalar comparison has ones in the idle lanes.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %a, i32 %b, i32 %c) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %id to i1
  br i1 %odd, label %some, label %done

some:
  %pair = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %carry = extractvalue { i32, i1 } %pair, 1
  %other = icmp ne i32 %c, 7
  %differ = xor i1 %carry, %other
  %bit = zext i1 %differ to i32
  %r = add i32 %c, %bit
  store i32 %r, ptr addrspace(1) %out
  br label %done

done:
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)
