; Vectors, aggregates and constant expressions.

%record = type { i8, [2 x i16], { i32, <2 x i32> } }

@numbers = addrspace(1) global [4 x i32] [i32 10, i32 20, i32 30, i32 40]
@third = addrspace(4) constant ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @numbers, i32 2)
@other_name = alias [4 x i32], ptr addrspace(1) @numbers
@one_record = addrspace(4) constant %record { i8 1, [2 x i16] [i16 2, i16 3], { i32, <2 x i32> } { i32 4, <2 x i32> <i32 5, i32 6> } }

define <3 x i32> @shuffle() "gives"="9 0 poison 9 1 poison" "block"="2" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %v = insertelement <2 x i32> zeroinitializer, i32 %id, i32 1
  %r = shufflevector <2 x i32> %v, <2 x i32> <i32 8, i32 9>, <3 x i32> <i32 3, i32 1, i32 poison>
  ret <3 x i32> %r
}

define <2 x i32> @insert_per_lane() "gives"="7 2 1 7" "block"="2" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %r = insertelement <2 x i32> <i32 1, i32 2>, i32 7, i32 %id
  ret <2 x i32> %r
}

define <2 x i32> @select_per_element() "gives"="1 4 3 2" "block"="2" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %v = insertelement <2 x i32> poison, i32 %id, i32 0
  %ids = shufflevector <2 x i32> %v, <2 x i32> poison, <2 x i32> zeroinitializer
  %mine = icmp eq <2 x i32> %ids, <i32 0, i32 1>
  %r = select <2 x i1> %mine, <2 x i32> <i32 1, i32 2>, <2 x i32> <i32 3, i32 4>
  ret <2 x i32> %r
}

define i32 @bitcast_is_little_endian() "gives"="67305985 67305986" "block"="2" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %word = bitcast <4 x i8> <i8 1, i8 2, i8 3, i8 4> to i32
  %r = add i32 %word, %id
  ret i32 %r
}

define <3 x i16> @bitcast_regroups() "gives"="1 512 0" "block"="1" {
  %r = bitcast <2 x i24> <i24 1, i24 2> to <3 x i16>
  ret <3 x i16> %r
}

define i8 @vector_of_bits_in_memory() "gives"="1 2 4 8" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %cell = alloca i8, addrspace(5)
  %v = insertelement <8 x i1> zeroinitializer, i1 true, i32 %id
  store <8 x i1> %v, ptr addrspace(5) %cell
  %r = load i8, ptr addrspace(5) %cell
  ret i8 %r
}

define i32 @nested_aggregate() "gives"="5 6 7 8" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %all = load %record, ptr addrspace(4) @one_record
  %changed = insertvalue %record %all, i32 %id, 2, 0
  %inner = extractvalue %record %changed, 2
  %pair = extractvalue { i32, <2 x i32> } %inner, 1
  %five = extractelement <2 x i32> %pair, i32 0
  %mine = extractvalue { i32, <2 x i32> } %inner, 0
  %r = add i32 %five, %mine
  ret i32 %r
}

define i16 @field_offsets() "gives"="2 3" "block"="2" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr %record, ptr addrspace(4) @one_record, i32 0, i32 1, i32 %id
  %r = load i16, ptr addrspace(4) %at
  ret i16 %r
}

define { i32, i32 } @select_an_aggregate() "gives"="3 4 1 2" "block"="2" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %id to i1
  %r = select i1 %odd, { i32, i32 } { i32 1, i32 2 }, { i32, i32 } { i32 3, i32 4 }
  ret { i32, i32 } %r
}

define i32 @vector_of_pointers() "gives"="40 20" "block"="2" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %pointers = getelementptr i32, ptr addrspace(1) @numbers, <2 x i32> <i32 3, i32 1>
  %at = extractelement <2 x ptr addrspace(1)> %pointers, i32 %id
  %r = load i32, ptr addrspace(1) %at
  ret i32 %r
}

define { <2 x i8>, <2 x i8> } @vector_with_overflow() "gives"="2 -56 0 1" "block"="1" {
  %pair = call { <2 x i8>, <2 x i1> } @llvm.sadd.with.overflow(<2 x i8> <i8 1, i8 100>, <2 x i8> <i8 1, i8 100>)
  %sums = extractvalue { <2 x i8>, <2 x i1> } %pair, 0
  %flags = extractvalue { <2 x i8>, <2 x i1> } %pair, 1
  %wide = zext <2 x i1> %flags to <2 x i8>
  %half = insertvalue { <2 x i8>, <2 x i8> } poison, <2 x i8> %sums, 0
  %r = insertvalue { <2 x i8>, <2 x i8> } %half, <2 x i8> %wide, 1
  ret { <2 x i8>, <2 x i8> } %r
}

define <2 x float> @reduce_min_and_max_skip_nan() "gives"="1 3" "block"="1" {
  %least = call float @llvm.vector.reduce.fmin(<3 x float> <float 3.0, float 0x7FF8000000000000, float 1.0>)
  %most = call float @llvm.vector.reduce.fmax(<3 x float> <float 3.0, float 0x7FF8000000000000, float 1.0>)
  %v = insertelement <2 x float> poison, float %least, i32 0
  %r = insertelement <2 x float> %v, float %most, i32 1
  ret <2 x float> %r
}

define <2 x i32> @round_to_integers() "gives"="0 1 2 2 2 3" "block"="3" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %whole = uitofp i32 %id to float
  %x = fadd float %whole, 0.5
  %even = call i32 @llvm.lrint.i32.f32(float %x)
  %away = call i32 @llvm.lround.i32.f32(float %x)
  %v = insertelement <2 x i32> poison, i32 %even, i32 0
  %r = insertelement <2 x i32> %v, i32 %away, i32 1
  ret <2 x i32> %r
}

define { float, float } @modf() "gives"="-0.25 -2" "block"="1" {
  %r = call { float, float } @llvm.modf(float -2.25)
  ret { float, float } %r
}

define { float, float } @sincos() "gives"="0 1" "block"="1" {
  %r = call { float, float } @llvm.sincos(float 0.0)
  ret { float, float } %r
}

define i32 @pointer_in_an_initializer() "gives"="30" "block"="1" {
  %p = load ptr addrspace(1), ptr addrspace(4) @third
  %r = load i32, ptr addrspace(1) %p
  ret i32 %r
}

define i32 @nested_constant_expression() "gives"="20" "block"="1" {
  %r = load i32, ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(1) @other_name to ptr), i64 4)
  ret i32 %r
}

define i32 @constant_pointer_difference() "gives"="13" "block"="1" {
  ret i32 trunc (i64 add (i64 sub (i64 ptrtoint (ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @numbers, i32 3) to i64), i64 ptrtoint (ptr addrspace(1) @numbers to i64)), i64 1) to i32)
}

define i64 @constant_expression_with_a_flag() "gives"="poison" "block"="1" {
  ret i64 add nuw (i64 ptrtoint (ptr addrspace(1) @numbers to i64), i64 -1)
}

define i32 @constant_vector_expression() "gives"="0" "block"="1" {
  %halves = xor <2 x i32> bitcast (i64 ptrtoint (ptr addrspace(1) @numbers to i64) to <2 x i32>), zeroinitializer
  %low = extractelement <2 x i32> %halves, i32 0
  %r = and i32 %low, 3
  ret i32 %r
}

define i257 @wider_than_256_bits_is_not_modelled() "gives"="undef" "block"="1" {
  %r = add i257 1, 2
  ret i257 %r
}
