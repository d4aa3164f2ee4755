; Address spaces, memory intrinsics and atomics.

@global = addrspace(1) global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@constant = addrspace(4) constant [4 x i32] [i32 5, i32 6, i32 7, i32 8]
@narrow = addrspace(6) constant [4 x i32] [i32 5, i32 6, i32 7, i32 8]
@local = addrspace(3) global [4 x i32] poison
@cell = addrspace(1) global i64 0

define internal ptr @one_space_for_each_lane(ptr addrspace(5) %private) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %flat = addrspacecast ptr addrspace(5) %private to ptr
  %all = insertelement <4 x ptr> <ptr addrspacecast (ptr addrspace(1) @global to ptr), ptr addrspacecast (ptr addrspace(4) @constant to ptr), ptr addrspacecast (ptr addrspace(3) @local to ptr), ptr null>, ptr %flat, i32 3
  %r = extractelement <4 x ptr> %all, i32 %id
  ret ptr %r
}

define i32 @flat_reaches_every_space() "gives"="1 5 20 33" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %private = alloca i32, addrspace(5)
  %mine = add i32 %id, 30
  store i32 %mine, ptr addrspace(5) %private
  store i32 20, ptr addrspace(3) @local
  %p = call ptr @one_space_for_each_lane(ptr addrspace(5) %private)
  %r = load i32, ptr %p
  ret i32 %r
}

define <2 x i8> @flat_knows_its_space() "gives"="0 0 0 0 1 0 0 1" {
  %private = alloca i32, addrspace(5)
  %p = call ptr @one_space_for_each_lane(ptr addrspace(5) %private)
  %shared = call i1 @llvm.amdgcn.is.shared(ptr %p)
  %own = call i1 @llvm.amdgcn.is.private(ptr %p)
  %v = insertelement <2 x i1> poison, i1 %shared, i32 0
  %both = insertelement <2 x i1> %v, i1 %own, i32 1
  %r = zext <2 x i1> %both to <2 x i8>
  ret <2 x i8> %r
}

define i32 @flat_null_is_all_ones_in_local_memory() "gives"="-1" "block"="1" {
  %p = addrspacecast ptr null to ptr addrspace(3)
  %r = ptrtoint ptr addrspace(3) %p to i32
  ret i32 %r
}

define i32 @through_an_integer_and_back() "gives"="1 2 3 4" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %base = ptrtoint ptr addrspace(1) @global to i64
  %wide = zext i32 %id to i64
  %offset = shl i64 %wide, 2
  %sum = add i64 %base, %offset
  %p = inttoptr i64 %sum to ptr addrspace(1)
  %r = load i32, ptr addrspace(1) %p
  ret i32 %r
}

define i32 @constant_32_bit() "gives"="5 6 7 8" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(6) @narrow, i32 %id
  %r = load i32, ptr addrspace(6) %at
  ret i32 %r
}

define i32 @local_is_shared() "gives"="3 2 1 0" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(3) @local, i32 %id
  store i32 %id, ptr addrspace(3) %mine
  %mirror = xor i32 %id, 3
  %theirs = getelementptr i32, ptr addrspace(3) @local, i32 %mirror
  %r = load i32, ptr addrspace(3) %theirs
  ret i32 %r
}

define i32 @local_is_bounded() "gives"="out-of-bounds" "block"="5" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(3) @local, i32 %id
  store i32 %id, ptr addrspace(3) %mine
  ret i32 0
}

define i32 @private_is_bounded() "gives"="out-of-bounds" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %three = alloca [3 x i32], addrspace(5)
  %mine = getelementptr i32, ptr addrspace(5) %three, i32 %id
  store i32 %id, ptr addrspace(5) %mine
  ret i32 0
}

define i64 @private_access_across_words() "gives"="1 2 3 4" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %bytes = alloca [12 x i8], addrspace(5)
  %at = getelementptr i8, ptr addrspace(5) %bytes, i32 %id
  %wide = zext i32 %id to i64
  %x = add i64 %wide, 1
  store i64 %x, ptr addrspace(5) %at, align 1
  %r = load i64, ptr addrspace(5) %at, align 1
  ret i64 %r
}

define i32 @alloca_of_a_size_for_each_lane() "gives"="0 1 2 3" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %count = add i32 %id, 1
  %array = alloca i32, i32 %count, addrspace(5)
  %last = getelementptr i32, ptr addrspace(5) %array, i32 %id
  store i32 %id, ptr addrspace(5) %last
  %r = load i32, ptr addrspace(5) %last
  ret i32 %r
}

define i32 @memset_of_a_length_for_each_lane() "gives"="0 1 257 65793" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %word = alloca i32, addrspace(5)
  store i32 0, ptr addrspace(5) %word
  call void @llvm.memset(ptr addrspace(5) %word, i8 1, i32 %id, i1 false)
  %r = load i32, ptr addrspace(5) %word
  ret i32 %r
}

define <4 x i32> @memmove_overlaps() "gives"="5 5 6 7" "block"="1" {
  call void @llvm.memcpy(ptr addrspace(3) @local, ptr addrspace(4) @constant, i32 16, i1 false)
  call void @llvm.memmove(ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @local, i32 1), ptr addrspace(3) @local, i32 12, i1 false)
  %r = load <4 x i32>, ptr addrspace(3) @local, align 4
  ret <4 x i32> %r
}

; Each lane sees what the lower lanes left.
define i32 @atomic_xchg() "gives"="9 0 1 2" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 9, ptr addrspace(1) @cell
  %r = atomicrmw xchg ptr addrspace(1) @cell, i32 %id monotonic
  ret i32 %r
}

define i32 @atomic_add() "gives"="9 9 10 12" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 9, ptr addrspace(1) @cell
  %r = atomicrmw add ptr addrspace(1) @cell, i32 %id monotonic
  ret i32 %r
}

define i32 @atomic_sub() "gives"="9 9 8 6" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 9, ptr addrspace(1) @cell
  %r = atomicrmw sub ptr addrspace(1) @cell, i32 %id monotonic
  ret i32 %r
}

define i32 @atomic_and() "gives"="7 7 6 4" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 7, ptr addrspace(1) @cell
  %not = xor i32 %id, -1
  %r = atomicrmw and ptr addrspace(1) @cell, i32 %not monotonic
  ret i32 %r
}

define i32 @atomic_nand() "gives"="7 -1 -2 -3" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 7, ptr addrspace(1) @cell
  %r = atomicrmw nand ptr addrspace(1) @cell, i32 %id monotonic
  ret i32 %r
}

define i32 @atomic_or() "gives"="8 8 9 11" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 8, ptr addrspace(1) @cell
  %r = atomicrmw or ptr addrspace(1) @cell, i32 %id monotonic
  ret i32 %r
}

define i32 @atomic_xor() "gives"="1 1 0 2" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 1, ptr addrspace(1) @cell
  %r = atomicrmw xor ptr addrspace(1) @cell, i32 %id monotonic
  ret i32 %r
}

define i32 @atomic_max() "gives"="-5 0 1 2" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 -5, ptr addrspace(1) @cell
  %r = atomicrmw max ptr addrspace(1) @cell, i32 %id monotonic
  ret i32 %r
}

define i32 @atomic_umax() "gives"="-5 -5 -5 -5" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 -5, ptr addrspace(1) @cell
  %r = atomicrmw umax ptr addrspace(1) @cell, i32 %id monotonic
  ret i32 %r
}

define i32 @atomic_min() "gives"="1 -1 -2 -3" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 1, ptr addrspace(1) @cell
  %not = xor i32 %id, -1
  %r = atomicrmw min ptr addrspace(1) @cell, i32 %not monotonic
  ret i32 %r
}

define i32 @atomic_umin() "gives"="1 1 1 1" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 1, ptr addrspace(1) @cell
  %not = xor i32 %id, -1
  %r = atomicrmw umin ptr addrspace(1) @cell, i32 %not monotonic
  ret i32 %r
}

define i32 @atomic_uinc_wrap() "gives"="1 2 0 1" {
  store i32 1, ptr addrspace(1) @cell
  %r = atomicrmw uinc_wrap ptr addrspace(1) @cell, i32 2 monotonic
  ret i32 %r
}

define i32 @atomic_udec_wrap() "gives"="1 0 5 4" {
  store i32 1, ptr addrspace(1) @cell
  %r = atomicrmw udec_wrap ptr addrspace(1) @cell, i32 5 monotonic
  ret i32 %r
}

define i32 @atomic_usub_cond() "gives"="5 3 1 1" {
  store i32 5, ptr addrspace(1) @cell
  %r = atomicrmw usub_cond ptr addrspace(1) @cell, i32 2 monotonic
  ret i32 %r
}

define i32 @atomic_usub_sat() "gives"="5 3 1 0" {
  store i32 5, ptr addrspace(1) @cell
  %r = atomicrmw usub_sat ptr addrspace(1) @cell, i32 2 monotonic
  ret i32 %r
}

define float @atomic_fadd() "gives"="0.5 2.5 4.5 6.5" {
  store float 0.5, ptr addrspace(1) @cell
  %r = atomicrmw fadd ptr addrspace(1) @cell, float 2.0 monotonic
  ret float %r
}

define double @atomic_fsub() "gives"="0.5 -1.5 -3.5 -5.5" {
  store double 0.5, ptr addrspace(1) @cell
  %r = atomicrmw fsub ptr addrspace(1) @cell, double 2.0 monotonic
  ret double %r
}

define float @atomic_fmax() "gives"="0.5 0.5 0.5 0.5" {
  store float 0.5, ptr addrspace(1) @cell
  %r = atomicrmw fmax ptr addrspace(1) @cell, float 0x7FF8000000000000 monotonic
  ret float %r
}

define half @atomic_fmin() "gives"="0.5 -1 -1 -1" {
  store half 0.5, ptr addrspace(1) @cell
  %r = atomicrmw fmin ptr addrspace(1) @cell, half -1.0 monotonic
  ret half %r
}

define float @atomic_fmaximum() "gives"="-0 0 0 0" {
  store float -0.0, ptr addrspace(1) @cell
  %r = atomicrmw fmaximum ptr addrspace(1) @cell, float 0.0 monotonic
  ret float %r
}

define float @atomic_fminimum() "gives"="0 -0 -0 -0" {
  store float 0.0, ptr addrspace(1) @cell
  %r = atomicrmw fminimum ptr addrspace(1) @cell, float -0.0 monotonic
  ret float %r
}

define <2 x half> @atomic_on_a_vector() "gives"="0 0 1 2" "block"="2" {
  %r = atomicrmw fadd ptr addrspace(1) @cell, <2 x half> <half 1.0, half 2.0> monotonic
  ret <2 x half> %r
}

define i32 @one_lane_wins_a_compare_exchange() "gives"="100 10 10 10" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = add i32 %id, 10
  %pair = cmpxchg ptr addrspace(1) @cell, i32 0, i32 %mine monotonic monotonic
  %old = extractvalue { i32, i1 } %pair, 0
  %won = extractvalue { i32, i1 } %pair, 1
  %r = select i1 %won, i32 100, i32 %old
  ret i32 %r
}

define i32 @vector_registers_are_not_modelled() "gives"="undef undef undef undef" {
  %r = load i32, ptr addrspace(13) null
  ret i32 %r
}
