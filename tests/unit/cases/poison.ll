; Where poison starts and stops, apart from the flags that arithmetic_test.c covers.

@table = addrspace(1) global [2 x i32] [i32 1, i32 2], align 16

define internal i32 @odd_poison() {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %r = lshr exact i32 %id, 1
  ret i32 %r
}

define i32 @survives_and_with_zero() "gives"="0 poison 0 poison" {
  %x = call i32 @odd_poison()
  %r = and i32 %x, 0
  ret i32 %r
}

define i32 @select_takes_only_the_chosen_side() "gives"="0 poison 7 7" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x = call i32 @odd_poison()
  %low = icmp ult i32 %id, 2
  %r = select i1 %low, i32 %x, i32 7
  ret i32 %r
}

define i32 @select_on_poison() "gives"="7 poison 7 poison" {
  %x = call i32 @odd_poison()
  %c = icmp eq i32 %x, 0
  %r = select i1 %c, i32 7, i32 7
  ret i32 %r
}

define i32 @freeze_gives_one_value() "gives"="0 0 0 0" "judged"="0 undef 0 undef" {
  %x = call i32 @odd_poison()
  %f = freeze i32 %x
  %r = sub i32 %f, %f
  ret i32 %r
}

define i32 @through_memory_by_byte() "gives"="5 poison 5 poison" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %cell = alloca [2 x i32], addrspace(5)
  store [2 x i32] [i32 5, i32 5], ptr addrspace(5) %cell
  %last = getelementptr i8, ptr addrspace(5) %cell, i32 7
  store i8 poison, ptr addrspace(5) %last
  %odd = and i32 %id, 1
  %at = getelementptr i32, ptr addrspace(5) %cell, i32 %odd
  %r = load i32, ptr addrspace(5) %at
  ret i32 %r
}

define i32 @by_vector_element() "gives"="1 poison 3 poison" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %r = extractelement <3 x i32> <i32 1, i32 poison, i32 3>, i32 %id
  ret i32 %r
}

define i32 @insert_beyond_the_vector() "gives"="9 1 poison poison" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %v = insertelement <2 x i32> <i32 1, i32 2>, i32 9, i32 %id
  %r = extractelement <2 x i32> %v, i32 0
  ret i32 %r
}

define i32 @bitcast_merges_elements() "gives"="poison 3 poison poison" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %v = bitcast <4 x i16> <i16 1, i16 poison, i16 3, i16 0> to <2 x i32>
  %r = extractelement <2 x i32> %v, i32 %id
  ret i32 %r
}

define i1 @inbounds_allows_one_past_the_end() "gives"="true true true poison" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr inbounds i32, ptr addrspace(1) @table, i32 %id
  %r = icmp ne ptr addrspace(1) %p, null
  ret i1 %r
}

define i1 @inbounds_before_the_start() "gives"="poison true true true" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %index = sub i32 %id, 1
  %p = getelementptr inbounds i32, ptr addrspace(1) @table, i32 %index
  %r = icmp ne ptr addrspace(1) %p, null
  ret i1 %r
}

define i1 @no_flag_goes_anywhere() "gives"="true true true true" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %index = sub i32 %id, 1000
  %p = getelementptr i32, ptr addrspace(1) @table, i32 %index
  %r = icmp ne ptr addrspace(1) %p, null
  ret i1 %r
}

define i1 @inbounds_on_null() "gives"="true poison poison poison" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr inbounds i8, ptr addrspace(1) null, i32 %id
  %r = icmp eq ptr addrspace(1) %p, null
  ret i1 %r
}

define i1 @pointer_nuw() "gives"="poison true true true" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %index = sub i32 %id, 1
  %p = getelementptr nuw i8, ptr addrspace(1) @table, i32 %index
  %r = icmp ne ptr addrspace(1) %p, null
  ret i1 %r
}

define i32 @pointer_nusw_wraps_the_address() "gives"="-2 -1 poison poison" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr nusw i8, ptr addrspace(3) inttoptr (i32 -2 to ptr addrspace(3)), i32 %id
  %r = ptrtoint ptr addrspace(3) %p to i32
  ret i32 %r
}

define i32 @pointer_nusw_truncates_the_index() "gives"="0 poison poison poison" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %wide = zext i32 %id to i64
  %index = shl i64 %wide, 32
  %p = getelementptr nusw i8, ptr addrspace(3) null, i64 %index
  %r = ptrtoint ptr addrspace(3) %p to i32
  ret i32 %r
}

; Neither index wraps, and nor does the address, but the sum of the offsets does.
define i32 @pointer_nusw_sums_offsets() "gives"="2147483646 2147483647 poison poison" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr nusw [2 x i8], ptr addrspace(3) null, i32 1073741823, i32 %id
  %r = ptrtoint ptr addrspace(3) %p to i32
  ret i32 %r
}

define internal i32 @ranged(i32 range(i32 1, 3) %x) {
  ret i32 %x
}

define internal range(i32 3, 1) i32 @wrapped_range(i32 %x) {
  ret i32 %x
}

define i32 @argument_range() "gives"="poison 1 2 poison" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %r = call i32 @ranged(i32 %id)
  ret i32 %r
}

define i32 @result_range() "gives"="0 poison poison 3" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %r = call i32 @wrapped_range(i32 %id)
  ret i32 %r
}

define i32 @range_metadata() "gives"="0 poison 2 poison" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %cell = alloca i32, addrspace(5)
  store i32 %id, ptr addrspace(5) %cell
  %r = load i32, ptr addrspace(5) %cell, !range !{i32 0, i32 1, i32 2, i32 3}
  ret i32 %r
}

define internal i64 @promised(ptr addrspace(1) nonnull align 2 %p) {
  %r = ptrtoint ptr addrspace(1) %p to i64
  ret i64 %r
}

define i64 @nonnull_and_align() "gives"="poison poison 2 poison" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = inttoptr i32 %id to ptr addrspace(1)
  %r = call i64 @promised(ptr addrspace(1) %p)
  ret i64 %r
}

define internal float @not_zero(float nofpclass(zero) %x) {
  ret float %x
}

define float @nofpclass() "gives"="poison 1 2 3" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x = uitofp i32 %id to float
  %r = call float @not_zero(float %x)
  ret float %r
}

define float @nnan_on_select_is_about_the_result() "gives"="poison 1 1 1" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = icmp eq i32 %id, 0
  %r = select nnan i1 %first, float 0x7FF8000000000000, float 1.0
  ret float %r
}

define float @nnan_on_phi() "gives"="poison 1 1 1" {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = icmp eq i32 %id, 0
  br i1 %first, label %then, label %join
then:
  br label %join
join:
  %r = phi nnan float [ 0x7FF8000000000000, %then ], [ 1.0, %entry ]
  ret float %r
}

define half @ninf_on_fptrunc() "gives"="0 30000 60000 poison" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x = uitofp i32 %id to float
  %y = fmul float %x, 30000.0
  %r = fptrunc ninf float %y to half
  ret half %r
}
