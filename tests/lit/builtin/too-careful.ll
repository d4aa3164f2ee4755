; RUN: wavesim check %s --mcpu gfx900 | FileCheck %s --implicit-check-not=note:
; RUN: wavesim check %s --json | json-get functions.0.too_careful functions.1.too_careful \
; RUN:   | FileCheck %s --check-prefix=JSON
; RUN: wavesim check %s --mcpu gfx900 --builtin | not grep note:

; CHECK:      @sum: ok
; CHECK-NEXT: note: 2 divergent verdicts may be too careful; the built-in analysis proves uniform: %total, %twice
; JSON: ["%total", "%twice"]
define i32 @sum(i32 %x) {
  %total = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 %x, i32 0)
  %twice = shl i32 %total, 1
  %mine = add i32 %twice, %x
  ret i32 %mine
}

; Under another header than the simulator's, lanes would meet in %right with 1 and with 2.
; JSON-NEXT: []
define void @irreducible(i1 %side, i1 inreg %again) {
entry:
  br i1 %side, label %right, label %left
left:
  br label %right
right:
  %count = phi i32 [ 1, %entry ], [ 2, %left ]
  br i1 %again, label %exit, label %left
exit:
  ret void
}
