; The format's entry gives the string 8 bytes, but only its 4 letters are stored, and the number
; follows at once. So the host takes the number for more letters, and prints what lies behind it.
target triple = "amdgcn-amd-amdhsa"

@format = private addrspace(4) constant [7 x i8] c"%s %d\0A\00"
@word = private addrspace(4) constant [5 x i8] c"wave\00"

declare i32 @printf(ptr addrspace(4), ...)

define amdgpu_kernel void @k() {
  %r = call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @format, ptr addrspace(4) @word, i32 65)
  ret void
}
