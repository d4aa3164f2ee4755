define amdgpu_kernel void @"<k>&\1B[31m\FF"() {
"<b> & 'c'":
  %"</text>" = call i32 @llvm.amdgcn.workitem.id.x()
  %low = icmp ult i32 %"</text>", 3
  br i1 %low, label %a.block.whose.name.is.much.too.long.for.the.column.of.labels, label %exit
a.block.whose.name.is.much.too.long.for.the.column.of.labels:
  br label %exit
exit:
  %marked = phi i32 [ poison, %a.block.whose.name.is.much.too.long.for.the.column.of.labels ], [ undef, %"<b> & 'c'" ]
  ret void
}
