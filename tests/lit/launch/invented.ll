; `run` names what it invented, and shows the values that the kernel saw.
; RUN: wavesim run %s --kernel echo --arg out=i32:3 | FileCheck %s --check-prefix ECHO
; ECHO: out[0]: [[N:[0-9]+]] [[A:[0-9]+]] [[B:[0-9]+]]
; ECHO: note: invented: n = [[N]], s = [[A]],[[B]]; the buffer in; --grid 1 --block 64{{$}}
; ECHO-NEXT: note: n was invented without regard to the buffers that were given
; RUN: wavesim run %s --kernel echo --grid 2 --arg s.1=1 --json | json-get functions.0.invented | FileCheck %s --check-prefix JSON
; JSON: [{"kind": "buffer", "name": "out"}, {"kind": "buffer", "name": "in"}, {"kind": "value", "name": "n", "value": "{{[0-9]+}}"},
; JSON-SAME: {"kind": "value", "name": "s.0", "value": "{{[0-9]+}}"}, {"kind": "launch", "name": "block", "value": "64"}]
; RUN: wavesim run %s --kernel echo --block 1 --arg out=i32:3 --arg in=null --arg n=1 --arg s=2,3 | FileCheck %s --check-prefix NONE
; NONE: : ok
; NONE-NOT: note
define amdgpu_kernel void @echo(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %n, ptr addrspace(4) byref({i32, i32}) %s) {
  store i32 %n, ptr addrspace(1) %out
  %fields = load i64, ptr addrspace(4) %s, align 4
  %rest = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i64 %fields, ptr addrspace(1) %rest, align 4
  ret void
}

; RUN: wavesim run %s --kernel lanes --block 1 | FileCheck %s --check-prefix LANES
; LANES: note: invented: x in each lane; --shared 65536
@dynamic = external addrspace(3) global [0 x i32]
define void @lanes(i32 %x) {
  store i32 %x, ptr addrspace(3) @dynamic
  ret void
}

; A variable counts only if it is read before anything has filled it.
; RUN: wavesim run %s --kernel variables --block 1 | FileCheck %s --check-prefix READ --implicit-check-not note
; READ: note: the variable read is read where nothing has filled it, so its contents are invented as zeros
; READ: note: the variable elsewhere is read where nothing has filled it, so its contents are invented;
; RUN: wavesim run %s --kernel variables --block 1 --arg read=1 --arg elsewhere=2 | FileCheck %s --check-prefix NONE
; RUN: exits 2 wavesim check %s --builtin --arg fixed=1 2>&1 | FileCheck %s --check-prefix FIXED
; FIXED: fixed is constant or private to its file
@read = addrspace(1) externally_initialized global i32 0
@written = addrspace(1) externally_initialized global i32 0
@initialised = addrspace(1) externally_initialized global i32 1
@elsewhere = external addrspace(4) constant i32
@fixed = addrspace(4) constant i32 0
define amdgpu_kernel void @variables() {
  store i32 1, ptr addrspace(1) @written
  %a = load i32, ptr addrspace(1) @written
  %b = load i32, ptr addrspace(1) @read
  %c = load i32, ptr addrspace(1) @initialised
  %d = load i32, ptr addrspace(4) @elsewhere
  %e = load i32, ptr addrspace(4) @fixed
  ret void
}
