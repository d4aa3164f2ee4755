"""Multiplies small whole numbers with each form of matrix instruction, as IR and as machine code.

The places of the items are those of docs/matrices.md, written out again here.
"""

import random
import struct
import subprocess
import sys
from pathlib import Path

BITS = {"f64": 64, "f32": 32, "f16": 16, "bf16": 16, "i32": 32, "i8": 8, "i4": 4, "fp8": 8, "fnuz": 8, "fp4": 4}
CODES = {"fp8": [0, 0x38, 0x40, 0x44], "fnuz": [0, 0x40, 0x48, 0x4C], "fp4": [0, 2, 4, 5]}


def encode(value, kind):
    if kind in CODES:
        return CODES[kind][abs(value)] | (value < 0) << BITS[kind] - 1
    if kind[0] == "i":
        return value % 2 ** BITS[kind]
    bits = int.from_bytes(struct.pack({"f64": "<d", "f16": "<e"}.get(kind, "<f"), value), "little")
    return bits >> 16 if kind == "bf16" else bits


def mfma(size, depth, blocks, kind):
    run, height = depth * size * blocks // 64, 1 if kind == "f64" else 4

    def a_place(block, i, k):
        if depth * size == 2048 and BITS[kind] == 8:
            return i + size * (k % (depth // 2) // 16), k % 16 + 16 * (k // (depth // 2))
        return i + size * (block + blocks * (k // run)), k % run

    def d_place(block, i, j):
        if kind == "f64" and size == 4:
            return j + 4 * block + 16 * i, 0
        group = (block * size + i) // height
        return j + size * (group % (64 // size)), i % height + height * (group // (64 // size))
    return a_place, d_place


def wmma(gpu, lanes, depth, kind):
    def a_place(_, i, k):
        if gpu < "gfx12":
            return i, k
        if BITS[kind] == 16:
            return (i + 16 * (k // 4 % 2), k % 4 + 4 * (k // 8)) if lanes == 32 else (i + 16 * (k // 4), k % 4)
        half, rest, per_word = k // (depth // 2), k % (depth // 2), 32 // BITS[kind]
        return (i + 16 * half, rest) if lanes == 32 else (i + 16 * half + 32 * (rest // per_word), rest % per_word)

    def d_place(_, i, j):
        if gpu < "gfx12":
            return j + 16 * (i % (lanes // 16)), i // (lanes // 16)
        return (j + 16 * (i // 8), i % 8) if lanes == 32 else (j + 16 * (i // 8) + 32 * (i // 4 % 2), i % 4)
    return a_place, d_place


def pack(items, kind, lanes, has_copies=False):
    count = 1 + max(item for _, item in items)
    rows = [sum(encode(items[lane % 16 if has_copies else lane, item], kind) << item * BITS[kind]
                for item in range(count)) for lane in range(lanes)]
    return b"".join(row.to_bytes(count * BITS[kind] // 8, "little") for row in rows)


def kernel(name, in_type, out_type, call, lanes):
    loads = "".join(f"  %p{v} = getelementptr {t}, ptr addrspace(1) %{v}s, i32 %id\n"
                    f"  %{v} = load {t}, ptr addrspace(1) %p{v}, align 4\n"
                    for v, t in [("a", in_type), ("b", in_type), ("c", out_type)])
    operands = call.format(a=f"{in_type} %a", b=f"{in_type} %b", c=f"{out_type} %c")
    return (f"define amdgpu_kernel void @k(ptr addrspace(1) %as, ptr addrspace(1) %bs, ptr addrspace(1) %cs)"
            f' "target-features"="+wavefrontsize{lanes}" {{\n  %id = call i32 @llvm.amdgcn.workitem.id.x()\n{loads}'
            f"  %d = call {out_type} @llvm.amdgcn.{name}({operands})\n"
            f"  store {out_type} %d, ptr addrspace(1) %pc, align 4\n  ret void\n}}\n")


def check(gpu, name, shape, kinds, in_type, out_type, call, lanes=64, source_block=None, b_lane=None, factor=1):
    size, depth, blocks = shape
    a_place, d_place = mfma(*shape, kinds[0]) if "mfma" in name else wmma(gpu, lanes, depth, kinds[0])
    inputs = [(block, i, k) for block in range(blocks) for i in range(size) for k in range(depth)]
    a, b = ({a_place(*at): random.randint(-3, 3) for at in inputs} for _ in range(2))
    c, d = {}, {}
    for block, i, j in ((block, i, j) for block in range(blocks) for i in range(size) for j in range(size)):
        place = d_place(block, i, j)
        d[place] = c[place] = random.randint(-9, 9)
        for k in range(depth):
            lane, item = a_place(block, j, k)
            d[place] += (factor * a[a_place(source_block(block) if source_block else block, i, k)]
                         * b[b_lane(lane) if b_lane else lane, item])
    Path("k.ll").write_text(kernel(name, in_type, out_type, call, lanes))
    for file, items, kind in ("a", a, kinds[0]), ("b", b, kinds[0]), ("c", c, kinds[1]), ("d", d, kinds[1]):
        Path(file).write_bytes(pack(items, kind, lanes, gpu.startswith("gfx11") and file in "ab"))
    for engine in [], ["--backend"]:
        answer = subprocess.run(["wavesim", "run", "k.ll", "--mcpu", gpu, "--block", str(lanes), "--arg=as=@a",
                                 "--arg=bs=@b", "--arg=cs=@c", "--expect=cs=d", *engine], capture_output=True)
        if answer.returncode:
            sys.exit(f"{name} on {gpu} {engine}: {answer}")


def plain(cbsz=0, abid=0, blgp=0):
    return f"{{a}}, {{b}}, {{c}}, i32 {cbsz}, i32 {abid}, i32 {blgp}"


random.seed(0)
F4, F8, F16, F32 = (f"<{count} x float>" for count in (4, 8, 16, 32))
check("gfx908", "mfma.f32.32x32x1f32", (32, 1, 2), ("f32", "f32"), "float", F32, plain())
check("gfx908", "mfma.f32.16x16x4f32", (16, 4, 1), ("f32", "f32"), "float", F4, plain())
check("gfx908", "mfma.i32.16x16x4i8", (16, 4, 4), ("i8", "i32"), "i32", "<16 x i32>", plain())
check("gfx90a", "mfma.f32.4x4x4f16", (4, 4, 16), ("f16", "f32"), "<4 x half>", F4, plain(4, 5),
      source_block=lambda block: 5)
check("gfx90a", "mfma.f32.16x16x1f32", (16, 1, 4), ("f32", "f32"), "float", F16, plain(blgp=3),
      b_lane=lambda lane: (lane + 16) % 64)
check("gfx90a", "mfma.f32.32x32x8bf16.1k", (32, 8, 1), ("bf16", "f32"), "<4 x i16>", F16, plain())
check("gfx90a", "mfma.f64.16x16x4f64", (16, 4, 1), ("f64", "f64"), "double", "<4 x double>", plain())
check("gfx942", "mfma.f64.4x4x4f64", (4, 4, 4), ("f64", "f64"), "double", "double", plain(blgp=1), factor=-1)
check("gfx942", "mfma.f32.16x16x32.fp8.fp8", (16, 32, 1), ("fnuz", "f32"), "i64", F4, plain())
check("gfx950", "mfma.f32.16x16x32.fp8.fp8", (16, 32, 1), ("fp8", "f32"), "i64", F4, plain())
check("gfx950", "mfma.f32.32x32x16.f16", (32, 16, 1), ("f16", "f32"), "<8 x half>", F16, plain())
check("gfx950", "mfma.scale.f32.16x16x128.f8f6f4", (16, 128, 1), ("fp8", "f32"), "<8 x i32>", F4,
      "{a}, {b}, {c}, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0")
check("gfx950", "mfma.scale.f32.32x32x64.f8f6f4", (32, 64, 1), ("fp4", "f32"), "<4 x i32>", F16,
      "{a}, {b}, {c}, i32 4, i32 4, i32 1, i32 32768, i32 0, i32 129", factor=8)
for width, out in (32, F8), (64, F4):
    whole, signed = out.replace("float", "i32"), "i1 true, {a}, i1 true, {b}, {c}, i1 false"
    check("gfx1100", "wmma.f32.16x16x16.f16", (16, 16, 1), ("f16", "f32"), "<16 x half>", out, "{a}, {b}, {c}", width)
    check("gfx1100", "wmma.i32.16x16x16.iu4", (16, 16, 1), ("i4", "i32"), "<2 x i32>", whole, signed, width)
    check("gfx1200", "wmma.f32.16x16x16.bf16", (16, 16, 1), ("bf16", "f32"), f"<{256 // width} x i16>", out,
          "{a}, {b}, {c}", width)
    check("gfx1200", "wmma.i32.16x16x16.iu8", (16, 16, 1), ("i8", "i32"), "<2 x i32>" if width == 32 else "i32",
          whole, signed, width)
