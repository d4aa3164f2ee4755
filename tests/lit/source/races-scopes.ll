; The scopes and annotations that only IR can spell.
; DEFINE: %{run} = wavesim run - --mcpu gfx942 --races --arg out=i32:256

; RUN: for scope in '' one-as agent agent-one-as cluster cluster-one-as; do \
; RUN:   sed "s/\"wavefront\"/\"$scope\"/" %s | %{run} --kernel count --grid 2 --block 128 || exit 1; done
; RUN: for as in '' -one-as; do \
; RUN:   sed "s/\"wavefront\"/\"workgroup$as\"/" %s | %{run} --kernel count --grid 1 --block 128 && \
; RUN:   sed "s/\"wavefront\"/\"workgroup$as\"/" %s | exits 1 %{run} --kernel count --grid 2 --block 1 && \
; RUN:   sed "s/\"wavefront\"/\"wavefront$as\"/" %s | %{run} --kernel count --grid 1 --block 64 && \
; RUN:   sed "s/\"wavefront\"/\"wavefront$as\"/" %s | exits 1 %{run} --kernel count --grid 1 --block 65 && \
; RUN:   sed "s/\"wavefront\"/\"singlethread$as\"/" %s | %{run} --kernel count --grid 1 --block 1 && \
; RUN:   sed "s/\"wavefront\"/\"singlethread$as\"/" %s | exits 1 %{run} --kernel count --grid 1 --block 2 || exit 1; done
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @count(ptr addrspace(1) %out) {
  %old = atomicrmw add ptr addrspace(1) %out, i32 1 syncscope("wavefront") monotonic
  ret void
}

; Global memory, both, a tag of another kind, local memory, and that by its older name.
; DEFINE: %{exchange} = sed "s/mmra !0/mmra !$n/" %s | exits $status %{run} --kernel exchange --grid 1 --block 128
; RUN: status=0; for n in 0 2 3; do %{exchange} || exit 1; done
; RUN: status=1; for n in 1 4; do %{exchange} | grep 'barrier orders only local memory' || exit 1; done
define amdgpu_kernel void @exchange(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 1, ptr addrspace(1) %own
  fence syncscope("workgroup") release, !mmra !0
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %partner = xor i32 %id, 64
  %other = getelementptr i32, ptr addrspace(1) %out, i32 %partner
  %value = load i32, ptr addrspace(1) %other
  ret void
}

!0 = !{!"amdgpu-synchronize-as", !"global"}
!1 = !{!"amdgpu-synchronize-as", !"local"}
!2 = !{!0, !1}
!3 = !{!"another", !"local"}
!4 = !{!"amdgpu-as", !"local"}
