"""Runs the kernels of rocprim.hip, and holds them against plain Python. Arguments: FILE WAVE_SIZE."""

import json
import random
import struct
import subprocess
import sys
from itertools import accumulate

path, WAVE, BLOCK, GROUPS = sys.argv[1], int(sys.argv[2]), 128, 2


def shuffle(xs):
    return [
        xs[x % WAVE] + 3 * xs[i - 2 if i >= 2 else i] + 5 * xs[i + 3 if i % 16 < 13 else i] + 7 * xs[i ^ 9]
        for i, x in enumerate(xs)
    ]


def ballot(xs):
    odd = sum(1 << i for i, x in enumerate(xs) if x % 3 and x & 1)
    result = (odd ^ odd >> 32) + any(x % 3 and x % 50 == 0 for x in xs) + 2
    return [result if x % 3 else 0 for x in xs]


# Each kernel's meaning, how many elements it applies to at a time, and how many a work-item has.
KERNELS = {
    "shuffle": (shuffle, WAVE, 1),
    "ballot": (ballot, WAVE, 1),
    "warp_scan": (accumulate, WAVE, 1),
    "warp_reduce": (lambda xs: [sum(xs)] * WAVE, WAVE, 1),
    "short_scan": (lambda xs: [*accumulate(xs[:7]), *xs[7:]], WAVE, 1),
    "warp_exchange": (lambda xs: [xs[i // 2 + i % 2 * WAVE] for i in range(2 * WAVE)], 2 * WAVE, 2),
    "block_scan": (lambda xs: accumulate(xs[:-1], initial=0), BLOCK, 1),
    "block_sort": (sorted, 2 * BLOCK, 2),
}

generator = random.Random(1)
for name, (meaning, span, each) in KERNELS.items():
    inputs = [generator.getrandbits(32) for _ in range(GROUPS * BLOCK * each)]
    wanted = [y % 2**32 for at in range(0, len(inputs), span) for y in meaning(inputs[at:at + span])]
    command = f"--kernel {name} --races --json --grid {GROUPS} --block {BLOCK} --arg out=u32:{len(inputs)} --arg in=@-"
    ran = subprocess.run(
        ["wavesim", "run", path, *command.split()],
        input=struct.pack(f"{len(inputs)}I", *inputs),
        stdout=subprocess.PIPE,
    )
    report = json.loads(ran.stdout)["functions"][0]
    assert report["status"] == "ok", report["findings"] or report["reason"]
    assert not report.get("warnings"), report["warnings"]
    assert report["buffers"]["out"] == wanted, f"{name} differs from the reference"
