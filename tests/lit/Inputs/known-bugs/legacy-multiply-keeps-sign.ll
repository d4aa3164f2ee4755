; fmul.legacy by a finite, non-zero constant becomes fmul, which gives -0 for x = -0 where the legacy product is +0.
target triple = "amdgcn-amd-amdhsa"
define float @f(float %x) {
  %r = call float @llvm.amdgcn.fmul.legacy(float %x, float 3.0)
  ret float %r
}
declare float @llvm.amdgcn.fmul.legacy(float, float)
