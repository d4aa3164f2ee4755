; With %p set and %q clear the path is entry, first, else, join, so %b must be stored.
target triple = "amdgcn-amd-amdpal"

define amdgpu_cs void @k(ptr addrspace(1) %out, i32 inreg %b, i1 inreg %p, i1 inreg %q) {
entry:
  br i1 %p, label %first, label %second
first:
  br i1 %q, label %join, label %else
second:
  br label %else
else:
  %same = freeze i32 %b
  br label %join
join:
  %value = phi i32 [ 2, %first ], [ %same, %else ]
  store i32 %value, ptr addrspace(1) %out
  ret void
}
