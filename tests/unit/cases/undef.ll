; Undef is followed bit by bit.

define i32 @arithmetic_spreads_it() "gives"="undef undef undef undef" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %r = add i32 undef, %id
  ret i32 %r
}

define i32 @and_defines_bits() "gives"="0 undef undef undef" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %r = and i32 undef, %id
  ret i32 %r
}

define i32 @or_defines_bits() "gives"="-1 undef undef undef" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mask = xor i32 %id, -1
  %r = or i32 undef, %mask
  ret i32 %r
}

define i8 @a_bit_field_is_set() "gives"="0 1 2 3" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %cleared = and i32 undef, -65281
  %field = shl i32 %id, 8
  %word = or i32 %cleared, %field
  %down = lshr i32 %word, 8
  %r = trunc i32 %down to i8
  ret i8 %r
}

define i8 @its_neighbours_stay_undef() "gives"="undef 0 undef undef" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %cleared = and i32 undef, -65281
  %amount = mul i32 %id, 8
  %down = lshr i32 %cleared, %amount
  %r = trunc i32 %down to i8
  ret i8 %r
}

define i8 @a_bit_field_in_memory() "gives"="0 1 2 3" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %cell = alloca i8, addrspace(5)
  %old = load i8, ptr addrspace(5) %cell
  %cleared = and i8 %old, -4
  %field = trunc i32 %id to i8
  %new = or i8 %cleared, %field
  store i8 %new, ptr addrspace(5) %cell
  %back = load i8, ptr addrspace(5) %cell
  %r = and i8 %back, 3
  ret i8 %r
}

define i32 @zext_adds_defined_bits() "gives"="0 0 0 0" {
  %wide = zext i8 undef to i32
  %r = lshr i32 %wide, 8
  ret i32 %r
}

define i32 @sext_adds_undef_bits() "gives"="undef undef undef undef" {
  %wide = sext i8 undef to i32
  %r = lshr i32 %wide, 8
  ret i32 %r
}

define i32 @undef_shift_amount() "gives"="undef undef undef undef" {
  %amount = and i32 undef, 1
  %r = shl i32 1, %amount
  ret i32 %r
}

define i1 @a_defined_bit_decides_equality() "gives"="undef false undef false" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %even = and i32 undef, -2
  %r = icmp eq i32 %even, %id
  ret i1 %r
}

define i16 @bitcast_keeps_elements_apart() "gives"="1 undef 3 4" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %word = bitcast <4 x i16> <i16 1, i16 undef, i16 3, i16 4> to i64
  %back = bitcast i64 %word to <4 x i16>
  %r = extractelement <4 x i16> %back, i32 %id
  ret i16 %r
}

define i8 @padding_is_undef() "gives"="1 undef 2 0" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %cell = alloca { i8, i16 }, addrspace(5)
  store i32 -1, ptr addrspace(5) %cell, align 2
  store { i8, i16 } { i8 1, i16 2 }, ptr addrspace(5) %cell
  %at = getelementptr i8, ptr addrspace(5) %cell, i32 %id
  %r = load i8, ptr addrspace(5) %at
  ret i8 %r
}

define i32 @memcpy_carries_marks() "gives"="7 undef 7 undef" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = alloca [2 x i32], addrspace(5)
  %to = alloca [2 x i32], addrspace(5)
  store i32 7, ptr addrspace(5) %from
  store [2 x i32] zeroinitializer, ptr addrspace(5) %to
  call void @llvm.memcpy(ptr addrspace(5) %to, ptr addrspace(5) %from, i32 8, i1 false)
  %odd = and i32 %id, 1
  %at = getelementptr i32, ptr addrspace(5) %to, i32 %odd
  %r = load i32, ptr addrspace(5) %at
  ret i32 %r
}

define i32 @a_new_lifetime_forgets() "gives"="undef undef undef undef" {
  %cell = alloca i32, addrspace(5)
  call void @llvm.lifetime.start(ptr addrspace(5) %cell)
  store i32 1, ptr addrspace(5) %cell
  call void @llvm.lifetime.end(ptr addrspace(5) %cell)
  call void @llvm.lifetime.start(ptr addrspace(5) %cell)
  %r = load i32, ptr addrspace(5) %cell
  ret i32 %r
}

define i32 @an_inactive_lane_is_undef() "gives"="undef undef undef undef" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %r = call i32 @llvm.amdgcn.readlane(i32 %id, i32 4)
  ret i32 %r
}

define i32 @marks_cross_lanes() "gives"="5 undef 5 5" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %zero = icmp eq i32 %id, 0
  %x = select i1 %zero, i32 undef, i32 5
  %partner = xor i32 %id, 1
  %address = shl i32 %partner, 2
  %r = call i32 @llvm.amdgcn.ds.bpermute(i32 %address, i32 %x)
  ret i32 %r
}

define i64 @ballot_has_one_undef_bit() "gives"="undef 1 1 1" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %zero = icmp eq i32 %id, 0
  %vote = select i1 %zero, i1 undef, i1 true
  %all = call i64 @llvm.amdgcn.ballot.i64(i1 %vote)
  %lane = zext i32 %id to i64
  %down = lshr i64 %all, %lane
  %r = and i64 %down, 1
  ret i64 %r
}
