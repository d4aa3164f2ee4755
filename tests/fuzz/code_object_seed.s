// A kernel with a bit of all that the loader reads. The build makes two code objects of it.
    .amdgcn_target "amdgcn-amd-amdhsa--gfx90a"
    .file 1 "/src" "k.cl"
    .file 2 "/src" "k.h"
    .text
    .globl k
    .protected k
    .p2align 8
    .type k,@function
k:  .loc 1 3 5
    s_load_dwordx2 s[4:5], s[0:1], 0
    s_getpc_b64 s[6:7]
    s_add_u32 s6, s6, table@gotpcrel32@lo+4
    s_addc_u32 s7, s7, table@gotpcrel32@hi+12
    .loc 2 7 1
    s_waitcnt lgkmcnt(0)
    global_store_byte v0, v0, s[4:5]
    s_endpgm
.Lend:
    .size k, .Lend - k

    .data
    .globl table
    .type table,@object
table:
    .quad count.managed, outside
    .size table, 16

    .bss
    .type count,@object
count:
    .zero 8
    .size count, 8
    .type count.managed,@object
count.managed:
    .zero 4
    .size count.managed, 4

    .rodata
    .p2align 6
    .amdhsa_kernel k
    .amdhsa_next_free_vgpr 4
    .amdhsa_next_free_sgpr 8
    .amdhsa_accum_offset 4
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .end_amdhsa_kernel

// A unit with a function, which has a parameter and an inlined call.
    .section .debug_abbrev
    .byte 1, 0x11, 1, 0x03, 0x08, 0x1b, 0x08, 0x10, 0x17, 0, 0
    .byte 2, 0x2e, 1, 0x11, 0x01, 0x12, 0x0b, 0, 0
    .byte 3, 0x05, 0, 0x03, 0x08, 0, 0
    .byte 4, 0x1d, 0, 0x11, 0x01, 0x12, 0x0b, 0x58, 0x0b, 0x59, 0x0b, 0, 0, 0
    .section .debug_info
    .long 2f - 1f
1:  .short 4
    .long .debug_abbrev
    .byte 8, 1
    .asciz "k.cl", "/src"
    .long 0
    .byte 2
    .quad k
    .byte 64, 3
    .asciz "out"
    .byte 4
    .quad k
    .byte 64, 1, 4, 0, 0
2:

    .amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - {.name: k, .symbol: k.kd, .kernarg_segment_size: 48, .kernarg_segment_align: 8,
     .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .wavefront_size: 64,
     .sgpr_count: 8, .vgpr_count: 4, .max_flat_workgroup_size: 64, .reqd_workgroup_size: [8, 2, 1],
     .args: [{.offset: 0, .size: 8, .value_kind: global_buffer, .type_name: "char*"},
             {.offset: 8, .size: 4, .value_kind: dynamic_shared_pointer, .name: tile},
             {.offset: 12, .size: 12, .value_kind: by_value},
             {.offset: 24, .size: 16, .value_kind: by_value, .type_name: float4},
             {.offset: 40, .size: 8, .value_kind: hidden_none}]}
    .end_amdgpu_metadata
