define void @f(ptr dead_on_return(4) %p) prefalign(16) noipa { ; half 1.5
  store <2 x half> <half f0x3C00, half -qnan>, ptr %p
  %a = fadd float +snan(0x1), 0x1.8p3
  %b = fadd fp128 -inf, 1.0e-3
  %c = uitofp nnan nneg i8 1 to double
  %r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p0.i32(ptr %p, i16 0, i32 %n, i32 0)
}
attributes #0 = { denormal_fpenv(preservesign|ieee, float: dynamic) memory(target_mem: read) "x" }
!0 = distinct !{!0, i1 true}
