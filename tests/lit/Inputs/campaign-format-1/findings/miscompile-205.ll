; RUN: wavesim diff %s --builtin --scalarize --block 40 --seed 700 --runs 1
;
; miscompile: %out[128] was false and is now poison
; Compiler: the built-in compiler (wavesim 0.1.0)
; Origin: wavesim 0.1.0 (generator 1), seed 0, kernel 205
; Replay: wavesim diff miscompile-205.ll --builtin --scalarize --block 40 --seed 700 --runs 1

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) "target-cpu"="gfx1100" "target-features"="+wavefrontsize64" {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr [16 x i64], ptr addrspace(1) %out, i32 %id
  %odd = trunc i32 %id to i1
  br i1 %odd, label %b2, label %b1

b1:
  br label %b2

b2:
  %phi1 = phi i1 [ false, %entry ], [ poison, %b1 ]
  store i1 %phi1, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
