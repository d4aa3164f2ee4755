; Without flat scratch the stack pointer counts the bytes of a whole wave. An alloca outside the entry
; block uses it as a lane's address, so an access with an index misses what one without has stored.

target triple = "amdgcn-amd-amdhsa"

define i32 @pick(i32 %index, i1 %wanted) {
  br i1 %wanted, label %look, label %done
look:
  %pair = alloca [2 x i32], addrspace(5)
  store volatile i32 5, ptr addrspace(5) %pair
  %second = getelementptr i32, ptr addrspace(5) %pair, i32 1
  store volatile i32 6, ptr addrspace(5) %second
  %bit = and i32 %index, 1
  %at = getelementptr i32, ptr addrspace(5) %pair, i32 %bit
  %found = load volatile i32, ptr addrspace(5) %at
  br label %done
done:
  %r = phi i32 [ %found, %look ], [ 0, %0 ]
  ret i32 %r
}
