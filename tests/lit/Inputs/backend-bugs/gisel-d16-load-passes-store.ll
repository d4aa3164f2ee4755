; GlobalISel folds a byte load into the insertion that uses it, and so moves it below a store to the
; same address.

target triple = "amdgcn-amd-amdhsa"

define <2 x i16> @swap(ptr addrspace(1) %p, <2 x i16> %pair) {
  %byte = load i8, ptr addrspace(1) %p
  %wide = sext i8 %byte to i16
  %low = extractelement <2 x i16> %pair, i32 0
  store i16 %low, ptr addrspace(1) %p
  %r = insertelement <2 x i16> %pair, i16 %wide, i32 0
  ret <2 x i16> %r
}
