// Variables, and pointers in structs and arrays.
// RUN: wavesim rewrite %s --cflag -g --passes legalize-lane-select -o %t.ll
// RUN: opt -S -strip-debug %t.ll -o %t.bare.ll && llc -mcpu=gfx900 -filetype=obj %t.bare.ll -o %t.o
// DEFINE: %{ir} = wavesim run %t.ll --block 4 --kernel
// DEFINE: %{bare} = wavesim run %t.bare.ll --block 4 --kernel
// DEFINE: %{code} = wavesim run %t.o --block 4 --kernel
#define KERNEL __attribute__((global)) void
#define DEVICE __attribute__((device))
#define CONSTANT __attribute__((constant))
#define ID __builtin_amdgcn_workitem_id_x()

struct Span { float *data; int n; float scale; };
struct Pair { Span from; float *to[2]; };
struct Wrapped { float *data; };
struct Node { int value; Node *next; };
struct Gain { int bias; float factor; };

namespace filter { CONSTANT float weight[4]; }
CONSTANT Gain gain;
DEVICE int counter, result, unused;
DEVICE float *table;
static DEVICE int own = 5;
namespace left { DEVICE int twin; }
namespace right { DEVICE int twin; }

// DEFINE: %{weights} = weigh --arg out=f32:4 --print out
// RUN: %{ir} %{weights} --arg weight=f32:4:iota --arg gain=1,2 | FileCheck %s --check-prefix WEIGH
// RUN: %{ir} %{weights} --arg filter::weight=0,1,2,3 --arg gain.factor=2 --arg gain.0=1 --backend | FileCheck %s --check-prefix WEIGH
// RUN: %{code} %{weights} --arg _ZN6filter6weightE=0.0,1.0,2.0,3.0 --arg @gain@0=1 --arg gain@4=2.0 | FileCheck %s --check-prefix WEIGH
// WEIGH: out[0]: 1 3 5 7
// WEIGH-NOT: invented
// RUN: %{ir} %{weights} --arg weight=f32:2:iota --arg gain=1,2 --arg unused=1 | FileCheck %s --check-prefix PART
// PART: out[0]: 1 3 1 1
// PART: the variable filter::weight is read where nothing has filled it
// PART-NEXT: does not use the variable unused
// RUN: %{code} %{weights} --json | json-get functions.0.invented | FileCheck %s --check-prefix UNSET --implicit-check-not counter
// UNSET-DAG: {"kind": "variable", "name": "filter::weight", "value": "0"}
// UNSET-DAG: {"kind": "variable", "name": "gain", "value": "0"}
// RUN: wavesim diff %t.ll --backend --block 4 --runs 1 --kernel weigh --arg weight=2 --arg gain=1,2 | FileCheck %s --check-prefix OK
// OK: : ok
KERNEL weigh(float *out) { out[ID] = filter::weight[ID] * gain.factor + gain.bias; }

// RUN: %{ir} tally --arg counter=-9 --print counter --print result --save counter=%t.npy | FileCheck %s --check-prefix TALLY
// RUN: %{code} tally --arg counter=-9 --expect counter=%t.npy
// RUN: exits 1 %{ir} tally --arg counter=-8 --expect counter=%t.npy
// TALLY: counter[0]: -5
// TALLY-NEXT: result[0]: 6
// TALLY-NOT: invented
KERNEL tally() { __atomic_fetch_add(&counter, 1, __ATOMIC_RELAXED); result = ++own; }

// Naming a field makes the compiler keep the names. The buffer's type is known at -O0 too.
// RUN: wavesim run %s -O0 --block 4 --kernel scale --arg s.data=f32:4:iota --arg s.n=3 --arg s.scale=2 | FileCheck %s --check-prefix SCALE
// RUN: %{bare} scale --arg s=f32:4:iota,3,2 | FileCheck %s --check-prefix SCALE
// RUN: %{bare} scale --arg s=null,3,2 --arg s.0=f32:4:iota --backend --print s.0 | FileCheck %s --check-prefix SCALE
// RUN: %{code} scale --arg s@0=f32:4:iota --arg s@8=3 --arg s@12=2.0 | FileCheck %s --check-prefix SCALE
// SCALE: s{{\.data|\.0|@0}}[0]: 0 2 4 3
// SCALE-NOT: invented
// RUN: %{ir} scale --arg s.data=f32:4:iota --arg s.n=3 --save s.data=%t.bin | FileCheck %s --check-prefix REST
// REST: invented: s.scale = {{[0-9.]+$}}
// RUN: %{ir} scale --arg s.n=3 --arg s.scale=1 | FileCheck %s --check-prefix POINTER
// POINTER: invented: the buffer s.data
// RUN: exits 1 %{ir} scale --arg s.data=f32:3 --arg s.n=4 --json | json-get functions.0.findings.0.replay > %t.replay
// RUN: exits 1 bash %t.replay | FileCheck %s --check-prefix BOUNDS
// BOUNDS: at offset 12 of s.data, which has 12 bytes
KERNEL scale(Span s) { if (ID < s.n) s.data[ID] *= s.scale; }

// DEFINE: %{pair} = --arg p.from.data=f32:5:iota --arg 'p.to[0]=f32:4' --arg 'p.to[1]=out+4' --arg out=f32:8
// RUN: %{ir} spread %{pair} --print 'p.to[0]' --print out | FileCheck %s --check-prefix SPREAD
// RUN: wavesim diff %t.ll --backend --block 4 --runs 1 --kernel spread %{pair} | FileCheck %s --check-prefix OK
// RUN: wavesim check %t.ll --builtin --block 4 --runs 1 --kernel spread %{pair} | FileCheck %s --check-prefix OK
// SPREAD: p.to[0][0]: 0 1 2 3
// SPREAD-NEXT: out[0]: 7 7 7 7 1 2 3 4
KERNEL spread(Pair p, float *out) { p.to[0][ID] = p.from.data[ID]; p.to[1][ID] = p.from.data[ID + 1]; out[ID] = 7; }

// RUN: %{ir} wrapped --arg w.data=f32:4 --print w.data | FileCheck %s --check-prefix ONES
// RUN: %{ir} through_variable --arg table=f32:4 --print table | FileCheck %s --check-prefix ONES
// RUN: %{code} through_variable --arg table@0=f32:4 --print table@0 | FileCheck %s --check-prefix ONES
// RUN: %{bare} rows --arg 'rows[1]=f32:4' --print 'rows[1]' | FileCheck %s --check-prefix ONES
// RUN: %{code} rows --arg rows=u64:2 --arg 'rows[1]=f32:4' --print 'rows[1]' | FileCheck %s --check-prefix ONES
// ONES: [0]: 1 1 1 1
KERNEL wrapped(Wrapped w) { w.data[ID] = 1; }
KERNEL through_variable() { table[ID] = 1; }
KERNEL rows(float **rows) { rows[1][ID] = 1; }

// RUN: %{ir} walk --arg list.next.next=null --arg list.next.value=30 --arg list.next=u8:16 --arg list.value=12 \
// RUN:   --arg sum=i32:1 --print sum --print list.next.value | FileCheck %s --check-prefix WALK
// WALK: sum[0]: 42
// WALK-NEXT: list.next.value[0]: 30
KERNEL walk(Node *list, int *sum) { int total = 0; for (; list; list = list->next) total += list->value; *sum = total; }

// RUN: (set +x; exits 2 %{ir} scale --arg s.size=1; exits 2 %{bare} scale --arg s.data=f32:4; exits 2 %{code} scale --arg s.0=f32:4; \
// RUN:  exits 2 %{ir} scale --arg s.3=1; exits 2 %{ir} scale --arg s.n=f32:4; exits 2 %{ir} scale --arg s.n=1 --arg s.1=2; \
// RUN:  exits 2 %{ir} scale --arg s@16=1; exits 2 %{ir} scale --arg 's[0]=1'; exits 2 %{ir} scale --print s.data; \
// RUN:  exits 2 %{code} scale --arg s=f32:4,0,3,2; exits 2 %{ir} walk --arg list.next.value=1; \
// RUN:  exits 2 %{ir} rows --arg rows=null --arg 'rows[0]=f32:1'; exits 2 %{ir} rows --arg rows=u64:2 --arg 'rows[2]=f32:1'; \
// RUN:  exits 2 %{ir} weigh --arg weight=f32:5; exits 2 %{ir} weigh --arg weight=1,2; exits 2 %{ir} weigh --arg out=weight; \
// RUN:  exits 2 %{ir} weigh --arg twin=1; exits 2 %{ir} tally --arg own=1; exits 2 %{ir} weigh --print unused; \
// RUN:  exits 2 %{ir} weigh --arg wait=1) 2>&1 | FileCheck %s --check-prefix BAD --implicit-check-not exits
// BAD:      s has no field 'size'; its fields are: data, n, scale
// BAD-NEXT: the names of s's fields are not known without debug info; give a position, such as s.0
// BAD-NEXT: the fields of s are not known; give a byte, such as s@8
// BAD-NEXT: s is known to have 3 fields
// BAD-NEXT: s.n is not a pointer to global memory
// BAD-NEXT: byte 8 of s is given twice
// BAD-NEXT: that is past the 16 bytes of s
// BAD-NEXT: cannot read '[0]'
// BAD-NEXT: this pointer has no buffer
// BAD-NEXT: give a pointer in it by its byte
// BAD-NEXT: list.next is not a pointer that was given a buffer
// BAD-NEXT: is not a buffer in global memory
// BAD-NEXT: that is past the 16 bytes of rows
// BAD-NEXT: that is 20 bytes, but filter::weight has 16
// BAD-NEXT: takes one number, or one for each element; it has 4
// BAD-NEXT: is a variable, and only buffers can be shared
// BAD-NEXT: that could be _ZN4left4twinE or _ZN5right4twinE
// BAD-NEXT: own is constant or private to its file
// BAD-NEXT: does not use the variable unused
// BAD-NEXT: has no such argument; {{.*}}; the variables are: {{.*}}filter::weight
