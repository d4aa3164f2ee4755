; An irreducible cycle: odd lanes enter at %ping and even lanes at %pong. Each visit adds to a
; counter that starts at 0 on both entries, yet it is divergent where the two groups meet.
;
;   wavesim run irreducible-cycle.ll --block 8 --arg out=u32:8 --arg n=2 --print out
;   wavesim analyze irreducible-cycle.ll --why %at.pong
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @irreducible_cycle(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %limit = and i32 %n, 15
  %odd = trunc i32 %id to i1
  br i1 %odd, label %ping, label %pong

ping:
  %at.ping = phi i32 [ 0, %entry ], [ %after.pong, %pong ]
  %after.ping = add i32 %at.ping, 1
  br label %pong

pong:
  %at.pong = phi i32 [ 0, %entry ], [ %after.ping, %ping ]
  %after.pong = add i32 %at.pong, 2
  %again = icmp ule i32 %after.pong, %limit
  br i1 %again, label %ping, label %exit

exit:
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %after.pong, ptr addrspace(1) %slot
  ret void
}
