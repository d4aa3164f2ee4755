"""Wraps lines of assembly in a kernel whose only argument is the buffer `out`."""


def kernel(gpu, lines, *directives, wave_size=64):
    """The address of `out` is in s[40:41], and the work-item's id in v40."""
    is_gfx9 = len(gpu) == len("gfx900")
    if gpu in ("gfx90a", "gfx942", "gfx950"):
        directives += ("accum_offset 48",)
    if not is_gfx9:
        directives += (f"wavefront_size32 {int(wave_size == 32)}",)
    wait = "s_wait_kmcnt 0" if gpu.startswith("gfx12") else "s_waitcnt lgkmcnt(0)"
    fields = ".kernarg_segment_align: 8, .wavefront_size: 64, .sgpr_count: 48, .vgpr_count: 48"
    return "\n".join([
        f'.amdgcn_target "amdgcn-amd-amdhsa--{gpu}"', ".text", ".globl k", ".p2align 8", ".type k,@function", "k:",
        "s_load_dwordx2 s[40:41], s[0:1], 0", "v_mov_b32 v40, v0", wait, *lines, "s_endpgm",
        ".rodata", ".p2align 6", ".amdhsa_kernel k",
        *(f".amdhsa_{directive}" for directive in (
            "next_free_vgpr 56", "next_free_sgpr 48", "user_sgpr_kernarg_segment_ptr 1",
            "group_segment_fixed_size 1024", "float_denorm_mode_32 3", *directives)),
        ".end_amdhsa_kernel", ".amdgpu_metadata", "amdhsa.version: [1, 2]", "amdhsa.kernels:",
        "  - {.name: k, .symbol: k.kd, .kernarg_segment_size: 8, .group_segment_fixed_size: 0,",
        f"     .private_segment_fixed_size: 0, {fields}, .max_flat_workgroup_size: 256,",
        "     .args: [{.name: out, .offset: 0, .size: 8, .value_kind: global_buffer}]}",
        ".end_amdgpu_metadata", ""])


def read_table(path):
    """Yields the rows of a table as (GPU, lines, what is expected). A line "[GPU]" starts a part."""
    with open(path) as table:
        for row in map(str.strip, table):
            if row.startswith("["):
                gpu = row.strip("[]")
            elif row and not row.startswith("#"):
                lines, expected = row.split(" => ")
                yield gpu, lines.split("; "), expected
