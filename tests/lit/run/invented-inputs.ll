; Invented inputs keep every promise of a function, or one of these runs would fault.
; RUN: wavesim run %s --kernel attributes --runs 21
; RUN: wavesim run %s --kernel per_lane --runs 21
; RUN: wavesim run %s --kernel required --runs 7 | FileCheck %s --check-prefix=REQUIRED
; RUN: wavesim run %s --kernel bounded --runs 7 | FileCheck %s --check-prefix=BOUNDED
; RUN: wavesim run %s --kernel free --runs 7 | FileCheck %s --check-prefix=FREE
; RUN: exits 2 wavesim run %s --kernel required --block 64
; RUN: exits 2 wavesim run %s --kernel bounded --block 64

; A given value must keep the promises too.
; RUN: exits 2 wavesim run %s --kernel attributes --arg small=9

; A call checks the promises that it repeats.
define internal void @use(...) {
  ret void
}

define amdgpu_kernel void @attributes(i32 range(i32 100, 103) %small, i8 range(i8 -2, 2) %wraps,
                                      <2 x i16> range(i16 7, 9) %pair,
                                      half nofpclass(nan inf zero nnorm) %positive,
                                      float nofpclass(nan inf zero norm) %subnormal,
                                      double nofpclass(nan inf sub norm) %zero,
                                      ptr addrspace(1) align 4096 dereferenceable(1100000) %far,
                                      ptr addrspace(3) align 256 %local) {
  %end = getelementptr inbounds i8, ptr addrspace(1) %far, i32 1100000
  call void (...) @use(i32 noundef range(i32 100, 103) %small, i8 noundef range(i8 -2, 2) %wraps,
                       <2 x i16> noundef range(i16 7, 9) %pair,
                       half noundef nofpclass(nan inf zero nnorm) %positive,
                       float noundef nofpclass(nan inf zero norm) %subnormal,
                       double noundef nofpclass(nan inf sub norm) %zero,
                       ptr addrspace(1) noundef nonnull align 4096 %far, ptr addrspace(1) noundef %end,
                       ptr addrspace(3) noundef align 256 %local)
  ret void
}

define void @per_lane(i64 range(i64 -5, 0) %negative, ptr align 512 dereferenceable(600) %flat,
                      ptr addrspace(5) byval([40 x i32]) align 16 %copy) {
  call void (...) @use(i64 noundef range(i64 -5, 0) %negative, ptr noundef align 512 %flat)
  %last = getelementptr inbounds i8, ptr %flat, i32 599
  store i8 0, ptr %last
  %all = load [40 x i32], ptr addrspace(5) %copy, align 16, !noundef !{}
  ret void
}

; REQUIRED-COUNT-7: of 3,5,7
define amdgpu_kernel void @required() "amdgpu-flat-work-group-size"="105,105" !reqd_work_group_size !{i32 3, i32 5, i32 7} {
  ret void
}

; BOUNDED-COUNT-7: 1 workgroup of {{(100,1,1|110,1,1|10[1-9],1,1|55,2,1|25,4,1)$}}
define amdgpu_kernel void @bounded() "amdgpu-flat-work-group-size"="100,110" "amdgpu-max-num-workgroups"="1,1,1" {
  ret void
}

; A full wave, part of one, a second wave, a second dimension, a second workgroup, a third dimension.
; FREE: of 64,1,1
; FREE: of {{[3-6][0-9]}},1,1
; FREE: of 128,1,1
; FREE: of 16,8,1
; FREE: 2 workgroups
; FREE: of 5,3,6
define amdgpu_kernel void @free() {
  ret void
}
