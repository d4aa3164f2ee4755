; Each lane reads another lane's %value, so %pulled differs. wave.shuffle is called uniform if both
; of its operands are arguments, even divergent ones.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.wave.shuffle.i32(i32, i32)

define i32 @k(i32 %value, i32 %source) convergent {
entry:
  %pulled = call i32 @llvm.amdgcn.wave.shuffle.i32(i32 %value, i32 %source)
  %tripled = mul i32 %pulled, 3
  ret i32 %tripled
}
