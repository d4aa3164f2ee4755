; Each undefined behaviour, next to a twin that just avoids it.

@table = addrspace(1) global [4 x i32] [i32 1, i32 2, i32 3, i32 4], align 16
@fixed = addrspace(1) constant i32 1

define i32 @divide_by_zero() "gives"="undefined-behaviour" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %r = udiv i32 12, %id
  ret i32 %r
}

define i32 @remainder_by_zero() "gives"="undefined-behaviour" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %r = srem i32 12, %id
  ret i32 %r
}

define i32 @zero_divisor_in_an_inactive_lane() "gives"="0 12 6 4" {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %safe = icmp ne i32 %id, 0
  br i1 %safe, label %then, label %join
then:
  %q = udiv i32 12, %id
  br label %join
join:
  %r = phi i32 [ %q, %then ], [ 0, %entry ]
  ret i32 %r
}

define i32 @zero_in_one_element() "gives"="undefined-behaviour" {
  %v = udiv <2 x i32> splat (i32 4), <i32 1, i32 0>
  %r = extractelement <2 x i32> %v, i32 0
  ret i32 %r
}

define i32 @division_overflows() "gives"="undefined-behaviour" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x = add i32 %id, -2147483648
  %r = sdiv i32 %x, -1
  ret i32 %r
}

define i32 @remainder_overflows() "gives"="undefined-behaviour" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x = add i32 %id, -2147483648
  %r = srem i32 %x, -1
  ret i32 %r
}

define i32 @division_just_fits() "gives"="2147483647 2147483646 2147483645 2147483644" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x = add i32 %id, -2147483647
  %r = sdiv i32 %x, -1
  ret i32 %r
}

define i32 @poison_divisor() "gives"="poison" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %r = udiv i32 %id, poison
  ret i32 %r
}

define i32 @poison_dividend() "gives"="poison poison poison poison" {
  %r = udiv i32 poison, 3
  ret i32 %r
}

define i32 @undef_divisor() "gives"="uninitialised" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %r = udiv i32 %id, undef
  ret i32 %r
}

define i32 @branch_on_poison() "gives"="poison" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %half = lshr exact i32 %id, 1
  %c = icmp eq i32 %half, 0
  br i1 %c, label %done, label %done
done:
  ret i32 0
}

define i32 @switch_on_poison() "gives"="poison" {
  switch i32 poison, label %done [ i32 0, label %done ]
done:
  ret i32 0
}

define i32 @branch_on_undef() "gives"="uninitialised" {
  br i1 undef, label %done, label %done
done:
  ret i32 0
}

define i32 @branch_on_frozen_poison() "gives"="0 0 0 0" "judged"="uninitialised" {
  %c = freeze i1 poison
  br i1 %c, label %done, label %done
done:
  ret i32 0
}

define i32 @unreachable_in_one_lane() "gives"="undefined-behaviour" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %last = icmp eq i32 %id, 3
  br i1 %last, label %never, label %done
never:
  unreachable
done:
  ret i32 0
}

define i32 @false_assumption() "gives"="undefined-behaviour" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %holds = icmp ult i32 %id, 3
  call void @llvm.assume(i1 %holds)
  ret i32 0
}

define i32 @true_assumption() "gives"="0 0 0 0" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %holds = icmp ult i32 %id, 4
  call void @llvm.assume(i1 %holds)
  ret i32 0
}

define internal i32 @needs_defined(i32 noundef %x) {
  ret i32 0
}

define i32 @poison_for_noundef() "gives"="poison" {
  %r = call i32 @needs_defined(i32 poison)
  ret i32 %r
}

define i32 @value_for_noundef() "gives"="0 0 0 0" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %r = call i32 @needs_defined(i32 %id)
  ret i32 %r
}

define i32 @load_past_the_end() "gives"="out-of-bounds" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %index = add i32 %id, 1
  %at = getelementptr i32, ptr addrspace(1) @table, i32 %index
  %r = load i32, ptr addrspace(1) %at
  ret i32 %r
}

define i32 @load_straddles_the_end() "gives"="out-of-bounds" {
  %at = getelementptr i8, ptr addrspace(1) @table, i32 13
  %r = load i32, ptr addrspace(1) %at, align 1
  ret i32 %r
}

define i32 @load_from_null() "gives"="out-of-bounds" {
  %r = load i32, ptr null
  ret i32 %r
}

define i32 @poison_address() "gives"="poison" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %index = lshr exact i32 %id, 1
  %at = getelementptr i32, ptr addrspace(1) @table, i32 %index
  %r = load i32, ptr addrspace(1) %at
  ret i32 %r
}

define i32 @overstated_alignment() "gives"="undefined-behaviour" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) @table, i32 %id
  %r = load i32, ptr addrspace(1) %at, align 8
  ret i32 %r
}

define i32 @understated_alignment() "gives"="1 33554432 131072 512" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i8, ptr addrspace(1) @table, i32 %id
  %r = load i32, ptr addrspace(1) %at, align 1
  ret i32 %r
}

define i32 @store_to_a_constant() "gives"="undefined-behaviour" {
  store i32 2, ptr addrspace(1) @fixed
  ret i32 0
}

define i32 @overlapping_memcpy() "gives"="undefined-behaviour" {
  %next = getelementptr i32, ptr addrspace(1) @table, i32 1
  call void @llvm.memcpy(ptr addrspace(1) %next, ptr addrspace(1) @table, i64 8, i1 false)
  ret i32 0
}

define i32 @memcpy_onto_itself() "gives"="1 1 1 1" {
  call void @llvm.memcpy(ptr addrspace(1) @table, ptr addrspace(1) @table, i64 8, i1 false)
  %r = load i32, ptr addrspace(1) @table
  ret i32 %r
}

define i32 @empty_memcpy_of_null() "gives"="0 0 0 0" {
  call void @llvm.memcpy(ptr addrspace(1) null, ptr addrspace(1) null, i64 0, i1 false)
  ret i32 0
}

define internal ptr addrspace(5) @dangling() {
  %cell = alloca i32, addrspace(5)
  store i32 1, ptr addrspace(5) %cell
  ret ptr addrspace(5) %cell
}

define i32 @use_after_return() "gives"="out-of-bounds" {
  %p = call ptr addrspace(5) @dangling()
  %r = load i32, ptr addrspace(5) %p
  ret i32 %r
}

define i32 @call_of_null() "gives"="undefined-behaviour" {
  %r = call i32 null()
  ret i32 %r
}

define i32 @call_with_another_convention() "gives"="undefined-behaviour" {
  %r = call fastcc i32 @needs_defined(i32 0)
  ret i32 %r
}

define i32 @trap() "gives"="trap" {
  call void @llvm.trap()
  ret i32 0
}

define i32 @endless_loop() "gives"="step-limit" {
  br label %again
again:
  br label %again
never:
  ret i32 0
}
