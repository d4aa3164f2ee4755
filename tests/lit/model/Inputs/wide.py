"""Holds the operations on integers of 129 to 256 bits against Python's."""

import operator
import random
import subprocess
from pathlib import Path

random.seed(0)
for width in 129, 160, 255, 256:
    def signed(value, width=width):
        return value - (value >> width - 1 << width)

    def quotient(a, b):
        return abs(signed(a)) // abs(signed(b)) * (1 if (signed(a) < 0) == (signed(b) < 0) else -1)

    whole = f"i{width}"
    meanings = {
        "add": operator.add, "sub": operator.sub, "mul": operator.mul, "and": operator.and_, "xor": operator.xor,
        "udiv": operator.floordiv, "urem": operator.mod, "sdiv": quotient,
        "srem": lambda a, b: signed(a) - quotient(a, b) * signed(b),
        "shl": operator.lshift, "lshr": operator.rshift, "ashr": lambda a, b: signed(a) >> b,
        "icmp slt": lambda a, b: signed(a) < signed(b), "icmp ule": operator.le,
    }
    lines, expected = [], []
    for name, meaning in 6 * list(meanings.items()):
        a, b = (random.getrandbits(random.choice([64, 128, width, width])) | 1 for _ in range(2))
        b, n = b % width if "sh" in name else b, len(expected)
        cast = f"zext i1 %r{n} to {whole}" if "icmp" in name else f"or {whole} %r{n}, 0"
        lines += [f"%r{n} = {name} {whole} {a}, {b}", f"%w{n} = {cast}",
                  f"%z{n} = {'zext' if width < 256 else 'bitcast'} {whole} %w{n} to i256",
                  f"%p{n} = getelementptr i256, ptr addrspace(1) %out, i32 {n}",
                  f"store i256 %z{n}, ptr addrspace(1) %p{n}, align 4"]
        expected.append(meaning(a, b) % 2 ** width)
    Path("k.ll").write_text("\n".join(["define amdgpu_kernel void @k(ptr addrspace(1) %out) {", *lines, "ret void }"]))
    Path("expected").write_bytes(b"".join(value.to_bytes(32, "little") for value in expected))
    subprocess.run(["wavesim", "run", "k.ll", "--block=1", f"--arg=out=u32:{8 * len(expected)}",
                    "--expect=out=expected"], check=True)
