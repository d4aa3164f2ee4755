; Only one element of the readfirstlane is needed. Its scalar replacement is put at the shuffle,
; after the xor that uses it, and the IR is invalid.
target triple = "amdgcn-amd-amdhsa"

declare <2 x i32> @llvm.amdgcn.readfirstlane.v2i32(<2 x i32>)

define <2 x i32> @k(<2 x i32> %pair, <2 x i32> %other) convergent {
entry:
  %first = call <2 x i32> @llvm.amdgcn.readfirstlane.v2i32(<2 x i32> %pair)
  %mixed = xor <2 x i32> %first, %other
  %picked = shufflevector <2 x i32> %mixed, <2 x i32> %pair, <2 x i32> <i32 0, i32 2>
  ret <2 x i32> %picked
}
