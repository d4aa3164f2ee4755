; Buffer resources and masked accesses.

@data = addrspace(1) global [8 x i32] [i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 16, i32 17], align 32

define internal ptr addrspace(8) @resource(i16 %stride, i64 %records, i32 %flags) {
  %r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) @data, i16 %stride, i64 %records, i32 %flags)
  ret ptr addrspace(8) %r
}

define internal i32 @offset() {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %offset = shl i32 %id, 2
  ret i32 %offset
}

define internal i32 @own_word() {
  %offset = call i32 @offset()
  %at = getelementptr i8, ptr addrspace(1) @data, i32 %offset
  %word = load i32, ptr addrspace(1) %at
  ret i32 %word
}

define internal i32 @load_raw(i64 %records, i32 %flags, i32 %scalar) {
  %r = call ptr addrspace(8) @resource(i16 0, i64 %records, i32 %flags)
  %offset = call i32 @offset()
  %v = call i32 @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %r, i32 %offset, i32 %scalar, i32 0)
  ret i32 %v
}

define i32 @out_of_range_reads_zero() "gives"="10 11 0 0" {
  %v = call i32 @load_raw(i64 8, i32 0, i32 0)
  ret i32 %v
}

define i32 @scalar_offset_is_checked() "gives"="14 15 0 0" {
  %v = call i32 @load_raw(i64 24, i32 0, i32 16)
  ret i32 %v
}

define i32 @in_range_but_outside_the_object() "gives"="out-of-bounds" {
  %v = call i32 @load_raw(i64 36, i32 0, i32 20)
  ret i32 %v
}

define i32 @gfx11_checks_the_offset() "target-cpu"="gfx1100" "gives"="10 11 0 0" {
  %v = call i32 @load_raw(i64 8, i32 u0x30000000, i32 0)
  ret i32 %v
}

define i32 @gfx11_checks_only_for_empty() "target-cpu"="gfx1100" "gives"="10 11 12 13" {
  %v = call i32 @load_raw(i64 1, i32 u0x20000000, i32 0)
  ret i32 %v
}

define i32 @swizzling_is_not_guessed() "gives"="undef undef undef undef" {
  %r = call ptr addrspace(8) @resource(i16 u0x8004, i64 4, i32 0)
  %v = call i32 @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %r, i32 0, i32 0, i32 0)
  ret i32 %v
}

define <4 x i32> @each_word_is_checked() "block"="1" "gives"="11 12 0 0" {
  %r = call ptr addrspace(8) @resource(i16 0, i64 12, i32 0)
  %v = call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %r, i32 4, i32 0, i32 0)
  ret <4 x i32> %v
}

define <2 x i32> @a_masking_offset_does_not_wrap() "block"="1" "gives"="0 0" {
  %r = call ptr addrspace(8) @resource(i16 0, i64 32, i32 0)
  %v = call <2 x i32> @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %r, i32 -4, i32 0, i32 0)
  ret <2 x i32> %v
}

define i32 @index_is_checked() "gives"="11 13 15 0" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %r = call ptr addrspace(8) @resource(i16 8, i64 3, i32 0)
  %number = ptrtoint ptr addrspace(8) %r to i128
  %words = bitcast i128 %number to <4 x i32>
  %v = call i32 @llvm.amdgcn.struct.buffer.load(<4 x i32> %words, i32 %id, i32 4, i32 0, i32 0)
  ret i32 %v
}

define i32 @out_of_range_stores_are_dropped() "gives"="7 7 7 13" {
  %r = call ptr addrspace(8) @resource(i16 0, i64 12, i32 0)
  %offset = call i32 @offset()
  call void @llvm.amdgcn.raw.ptr.buffer.store(i8 7, ptr addrspace(8) %r, i32 %offset, i32 0, i32 0)
  %word = call i32 @own_word()
  ret i32 %word
}

define <2 x i32> @atomics() "gives"="10 15 11 16 0 12 0 13" {
  %r = call ptr addrspace(8) @resource(i16 0, i64 8, i32 0)
  %offset = call i32 @offset()
  %old = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.add(i32 5, ptr addrspace(8) %r, i32 %offset, i32 0, i32 0)
  %word = call i32 @own_word()
  %first = insertelement <2 x i32> poison, i32 %old, i32 0
  %both = insertelement <2 x i32> %first, i32 %word, i32 1
  ret <2 x i32> %both
}

define i32 @compare_and_swap() "gives"="10 99 12 13" {
  %r = call ptr addrspace(8) @resource(i16 0, i64 8, i32 0)
  %offset = call i32 @offset()
  %old = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.cmpswap(i32 99, i32 11, ptr addrspace(8) %r, i32 %offset, i32 0, i32 0)
  %word = call i32 @own_word()
  ret i32 %word
}

define <4 x i32> @masked_load_may_overhang() "block"="1" "gives"="16 17 3 4" {
  %at = getelementptr i32, ptr addrspace(1) @data, i32 6
  %v = call <4 x i32> @llvm.masked.load(ptr addrspace(1) %at, <4 x i1> <i1 1, i1 1, i1 0, i1 0>, <4 x i32> <i32 1, i32 2, i32 3, i32 4>)
  ret <4 x i32> %v
}

define <4 x i32> @masked_load_overruns() "block"="1" "gives"="out-of-bounds" {
  %at = getelementptr i32, ptr addrspace(1) @data, i32 6
  %v = call <4 x i32> @llvm.masked.load(ptr addrspace(1) %at, <4 x i1> <i1 1, i1 1, i1 1, i1 0>, <4 x i32> poison)
  ret <4 x i32> %v
}

define i32 @masked_store() "gives"="1 11 12 4" {
  call void @llvm.masked.store(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, ptr addrspace(1) @data, <4 x i1> <i1 1, i1 0, i1 0, i1 1>)
  %word = call i32 @own_word()
  ret i32 %word
}

define <2 x i32> @gather_with_a_mask_per_lane() "block"="2" "gives"="17 2 17 12" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %id to i1
  %mask = insertelement <2 x i1> splat (i1 1), i1 %odd, i32 1
  %at = getelementptr i32, ptr addrspace(1) @data, <2 x i32> <i32 7, i32 2>
  %v = call <2 x i32> @llvm.masked.gather(<2 x ptr addrspace(1)> %at, <2 x i1> %mask, <2 x i32> <i32 1, i32 2>)
  ret <2 x i32> %v
}

define i32 @scatter_in_element_order() "gives"="10 11 3 13" {
  %at = getelementptr i32, ptr addrspace(1) @data, <3 x i32> <i32 2, i32 99, i32 2>
  call void @llvm.masked.scatter(<3 x i32> <i32 1, i32 2, i32 3>, <3 x ptr addrspace(1)> %at, <3 x i1> <i1 1, i1 0, i1 1>)
  %word = call i32 @own_word()
  ret i32 %word
}
