; Arguments that share a buffer.
; DEFINE: %{run} = wavesim run %s --kernel copy --block 4
; RUN: %{run} --arg out=in+4 --arg in=i32:8:iota | FileCheck %s --check-prefix SHIFTED
; RUN: %{run} --arg 0=i32:8:iota --arg spare=%%0+1 --arg out=spare+3 --backend | FileCheck %s --check-prefix SHIFTED
; SHIFTED: in[0]: 0 1 2 3 1 2 3 4
; SHIFTED-NEXT: out[0]: 1 2 3 4
; RUN: %{run} --arg in=i32:8:iota --arg out=in+4 --save out=%t.bin && wc -c < %t.bin | grep -x 16

; RUN: exits 1 wavesim run %s --kernel copy --block 128 --races --arg in=i32:192:iota --arg out=in+64 --json \
; RUN:   | json-get functions.0.findings.0.replay > %t.replay
; RUN: exits 1 bash %t.replay | FileCheck %s --check-prefix RACE
; RUN: wavesim run %s --kernel copy --block 128 --races --arg in=i32:256:iota --arg out=in+128
; RACE: [data-race]

; Only a shared buffer tells these two apart, and a kernel that promises otherwise is not held to it.
; RUN: sed 's/add i32 %%again/add i32 %%first/' %s > %t.ll
; RUN: wavesim diff %s %t.ll --kernel reload --block 1 --arg in=i32:1 --arg out=i32:1
; RUN: exits 1 wavesim diff %s %t.ll --kernel reload --block 1 --arg in=i32:1 --arg out=in
; RUN: exits 1 wavesim diff %s %t.ll --kernel reload --block 1 --arg out=in
; RUN: exits 3 wavesim diff %s %t.ll --kernel restricted --block 1 --arg in=i32:1 --arg out=in
; RUN: exits 1 wavesim run %s --kernel restricted --block 1 --arg out=in | FileCheck %s --check-prefix RESTRICT
; RESTRICT: error: {{.*}}{{restrict|noalias}}

; RUN: wavesim run %s --kernel aggregate --block 1 --arg out=i32:1 --arg pair=out,7 | FileCheck %s --check-prefix SEVEN
; RUN: wavesim run %s --kernel aggregate --block 1 --arg pair.0=i32:1 --arg pair.1=7 --backend | FileCheck %s --check-prefix SEVEN
; SEVEN: [0]: 7

; The buffer of a field is compared like any other.
; RUN: sed 's/store i32 %%value, ptr/store i32 0, ptr/' %s > %t.zero.ll
; RUN: exits 1 wavesim diff %s %t.zero.ll --kernel aggregate --block 1 --arg pair=i32:1,7 | FileCheck %s --check-prefix FIELD
; FIELD: pair.0[0]

; RUN: (set +x; for arguments in 'out=in --arg in=out' out=out out=n 'out=in --arg in=null' out=local 'out=in+9 --arg in=i32:8' out=in+x \
; RUN:    'spare=in+1 --arg in=u8:8' 'out=in --arg out[0]=1'; do exits 2 %{run} --arg $arguments; done) 2>&1 \
; RUN:   | FileCheck %s --check-prefix BAD --implicit-check-not exits
; BAD:      the names lead in a circle
; BAD-NEXT: the names lead in a circle
; BAD-NEXT: --arg out=n: n has no buffer
; BAD-NEXT: --arg out=in: in has no buffer
; BAD-NEXT: local is in another address space
; BAD-NEXT: that is past the 32 bytes of in
; BAD-NEXT: expected a number of elements after the +
; BAD-NEXT: %spare must be aligned to 4 bytes
; BAD-NEXT: out has the buffer of another input

define amdgpu_kernel void @copy(ptr addrspace(1) %in, ptr addrspace(1) %out, ptr addrspace(1) align 4 %spare,
                                ptr addrspace(3) %local, i32 %n) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %value = load i32, ptr addrspace(1) %from
  %next = add i32 %value, 1
  store i32 %next, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @reload(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %first = load i32, ptr addrspace(1) %in
  store i32 1000, ptr addrspace(1) %out
  %again = load i32, ptr addrspace(1) %in
  %sum = add i32 %again, 1
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @restricted(ptr addrspace(1) %in, ptr addrspace(1) noalias %out) {
  %first = load i32, ptr addrspace(1) %in
  store i32 1000, ptr addrspace(1) %out
  %again = load i32, ptr addrspace(1) %in
  %sum = add i32 %again, 1
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @aggregate({ptr addrspace(1), i32} %pair, ptr addrspace(1) %out) {
  %to = extractvalue {ptr addrspace(1), i32} %pair, 0
  %value = extractvalue {ptr addrspace(1), i32} %pair, 1
  store i32 %value, ptr addrspace(1) %to
  ret void
}
