"""Holds math.cl against the host's libm. Arguments: FILE SCRATCH -DT=TYPE [OPTION...]."""

import math
import random
import re
import struct
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

path, scratch, *options = sys.argv[1:]
WIDE, COUNT = "-DT=double" in options, 512
CODE, DIGITS, LEAST, MOST = ("d", 53, -1074, 1023) if WIDE else ("f", 24, -149, 127)

# The bounds in units in the last place, from "Relative Error as ULPs" in the OpenCL C specification.
BOUNDS = {"x": 2.5, "sqrt": 3, "rsqrt": 2, "cbrt": 2, "hypot": 4, "pow": 16, "log1p": 2, "atan2": 6}
BOUNDS |= dict.fromkeys("fmod remainder floor ceil rint fmin modf".split(), 0)
BOUNDS |= dict.fromkeys("exp exp2 exp10 expm1 log log2 log10".split(), 3)
BOUNDS |= dict.fromkeys("sin cos sincos asin acos sinh cosh asinh acosh".split(), 4)
BOUNDS |= dict.fromkeys("tan atan tanh atanh".split(), 5)
BOUNDS |= dict.fromkeys("erf erfc tgamma".split(), 16)
if WIDE:
    BOUNDS |= {"x": 0, "sqrt": 0}

UNLIKE_PYTHON = {
    "x": lambda x, y: x / y,
    "rsqrt": lambda x, y: 1 / math.sqrt(x),
    # The host's own cbrt is less exact than the bound.
    "cbrt": lambda x, y: math.copysign(Decimal(abs(x)) ** (Decimal(1) / 3), x),
    "exp10": lambda x, y: math.pow(10, x),
    "sincos": lambda x, y: math.cos(x),
    # The float tgamma of ROCm 5.2 misses its bound below zero: it rounds |x| + 3, and can overflow.
    "tgamma": lambda x, y: math.gamma(x if WIDE or x > 0 else 0),
    "rint": lambda x, y: round(x),
    "fmin": min,
    "modf": lambda x, y: math.modf(x)[0],
}


def reference(name, x, y):
    """None outside the function's domain and range."""
    binary = name in ("hypot", "fmod", "remainder", "pow", "atan2")
    try:
        value = UNLIKE_PYTHON[name](x, y) if name in UNLIKE_PYTHON else getattr(math, name)(*(x, y)[: 1 + binary])
    except (ValueError, ArithmeticError):
        return None
    return value if abs(value) < 2.0**MOST and not math.isnan(x + y) else None


def draw(generator):
    exponent = generator.choice([0, 0, 3, 6, generator.randint(LEAST + DIGITS, MOST)])
    return math.ldexp(generator.uniform(-1, 1), exponent)


# The libraries take other paths for these, which must raise no alarm.
SPECIAL = [0.0, -0.0, 1.0, -1.0, math.inf, -math.inf, math.nan, 2.0**LEAST, 2.0**MOST, -(2.0**MOST)]
generator = random.Random(1)
pairs = [(x, y) for x in SPECIAL for y in SPECIAL]
pairs += [(draw(generator), draw(generator)) for _ in range(COUNT - len(pairs))]
packed = struct.pack(f"{2 * COUNT}{CODE}", *(pair[side] for side in (0, 1) for pair in pairs))
inputs = struct.unpack(f"{2 * COUNT}{CODE}", packed)
names = re.findall(r"PUT\(+(?!value)(\w+)", Path(path).read_text())
launch = f"--grid {COUNT // 64} --block 64 --arg out=u8:{len(names) * len(packed) // 2} --arg in=@-".split()
said = subprocess.check_output(["wavesim", "run", path, *options, *launch, "--save", f"out={scratch}"], input=packed)
assert b"undefined" not in said, said
outputs = struct.unpack(f"{len(names) * COUNT}{CODE}", Path(scratch).read_bytes())

for row, name in enumerate(names):
    compared = 0
    for x, y, found in zip(inputs, inputs[COUNT:], outputs[row * COUNT:]):
        wanted = reference(name, x, y)
        if wanted is not None:
            unit = math.ldexp(1, max(math.frexp(wanted)[1] - DIGITS, LEAST) if wanted else LEAST)
            assert abs(found - wanted) <= BOUNDS[name] * unit, f"{name}({x}, {y}) is {found}, not {wanted}"
            compared += 1
    assert compared > COUNT / 8, f"too few inputs suit {name}"
