// RUN: wavesim run %s -O0 --kernel formats --block 1 | FileCheck %s --match-full-lines --strict-whitespace
// RUN: wavesim run %s --kernel formats --block 1 | FileCheck %s --match-full-lines --strict-whitespace
// RUN: clang -w -target amdgcn-amd-amdhsa -nogpulib -O2 -S -emit-llvm '-Dassert(x)=' %s -o %t.ll
// RUN: wavesim run %t.ll --kernel formats --block 1 | FileCheck %s --check-prefix RECORD
// RECORD: -5 4294967291 ff 0x00ff|7 | 7|-1 255 18446744073709551615
// RECORD-NEXT: 1.500000 2.50 1e+10 x texts| te|%
// RECORD-NEXT: 1.0,2.0,3.0,4.0 -1,2 a,b,c 9
//      CHECK:-5 4294967291 ff 0x00ff|7   |   7|-1 255 18446744073709551615
// CHECK-NEXT:1.500000 2.50 1e+10 x texts|  te|%
// CHECK-NEXT:1.0,2.0,3.0,4.0 -1,2 a,b,c 9
// CHECK-NEXT:1 %d \1B[0m
kernel void formats(void)
{
    printf("%d %u %x %#06x|%-4d|%4d|%hhd %hhu %lu\n", -5, -5, 255, 255, 7, 7, (char)255, (uchar)255, ~0ul);
    printf("%f %.2f %g %c %s|%4.2s|%%\n", 1.5f, 2.5, 1e10f, 'x', "texts", "texts");
    printf("%.1v4hlf %v2hd %v3hhx %d\n", (float4)(1, 2, 3, 4), (short2)(-1, 2), (uchar3)(10, 11, 12), 9);
    printf("%d %d \033[0m", 1);
}

// RUN: wavesim run %s --kernel ids --grid 2 --block 2 --json | FileCheck %s --check-prefix JSON
// JSON: "printed": "0;1;2;3;"
// RUN: wavesim check %s --kernel ids | FileCheck %s --check-prefix SILENT
// RUN: wavesim diff %s -O0 --kernel ids --passes 'default<O3>' | FileCheck %s --check-prefix SILENT
// SILENT-NOT: 0;1;
// SILENT: @ids: ok
kernel void ids(global int *out)
{
    printf("%d;", (int)get_global_id(0));
    out[get_global_id(0)] = 1;
}

// RUN: wavesim run %s --kernel characters --block 2 --arg c=0 | FileCheck %s --check-prefix NUL --strict-whitespace
// RUN: wavesim run %s --kernel characters --block 1 --arg c=0 --json | FileCheck %s --check-prefix NUL-JSON --strict-whitespace
// RUN: wavesim run %s --kernel characters --block 1 --arg c=120 | FileCheck %s --check-prefix LETTER --strict-whitespace
// NUL-COUNT-2: a\00b|  \00|\00  |7
// NUL-JSON: "printed": "a\u0000b|  \u0000|\u0000  |7\n"
// LETTER: axb|  x|x  |7
// What follows a NUL is compared too.
// RUN: sed 's/c, c, c, [7]/c, c, c, 8/' %s > %t.cl
// RUN: exits 1 wavesim diff %s %t.cl --kernel characters --arg c=0 --runs 1 | grep 'prints other text'
kernel void characters(char c)
{
    printf("a%cb|%3c|%-3c|%d\n", c, c, c, 7);
}

// RUN: exits 1 wavesim run %s --kernel asserts --arg n=5 | FileCheck %s --check-prefix ASSERT
// RUN: wavesim run %s --kernel asserts --arg n=64
// RUN: wavesim run %s --kernel asserts --arg n=5 -DNDEBUG
kernel void asserts(int n)
{
    // ASSERT: printf.cl:[[@LINE+2]]:5: error: an assertion fails [trap]
    // ASSERT: workgroup 0,0,0, wave 0, lane 5
    assert(get_local_id(0) < n);
}
