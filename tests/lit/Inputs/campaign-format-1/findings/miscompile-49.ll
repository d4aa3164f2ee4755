; RUN: wavesim diff %s --builtin --scalarize --block 64 --seed 535 --runs 1
;
; miscompile: %out[32] was 0 and is now poison
; Compiler: the built-in compiler (wavesim 0.1.0)
; Origin: wavesim 0.1.0 (generator 1), seed 0, kernel 49
; Replay: wavesim diff miscompile-49.ll --builtin --scalarize --block 64 --seed 535 --runs 1

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) "target-cpu"="gfx1030" "target-features"="+wavefrontsize64" {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr [16 x i64], ptr addrspace(1) %out, i32 %id
  %odd = trunc i32 %id to i1
  br i1 %odd, label %b2, label %b1

b1:
  br label %b2

b2:
  %phi1 = phi i32 [ 0, %entry ], [ poison, %b1 ]
  store i32 %phi1, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
