"""Runs each kernel of an OpenCL file, and prints its findings. Arguments: FILE OPTION...

There must be none with -DFIXED, and none in a kernel whose name starts with "fine". The first kernel must have the
same at -O0. One that is declared with __kernel is left out.
"""

import re
import subprocess
import sys
from pathlib import Path

file, *options = sys.argv[1:]


def findings(kernel, *more):
    command = ["wavesim", "run", file, "--kernel", kernel, "--no-buffers", *options, *more]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    lines = []
    for line, kind, message in re.findall(r"^\S+:(\d+):\d+: (error|note): (.*)", done.stdout, re.MULTILINE):
        lines.append(f"{kernel}: {line}: {message}" if kind == "error" else f"{line}: {message}")
    assert done.returncode == bool(lines) and "ends early" not in done.stdout, (command, done.stdout)
    return lines


kernels = re.findall(r"^kernel void (\w+)", Path(file).read_text(), re.MULTILINE)
assert findings(kernels[0]) == findings(kernels[0], "-O0"), findings(kernels[0], "-O0")
for kernel in kernels:
    found = findings(kernel)
    assert bool(found) != kernel.startswith("fine"), (kernel, found)
    if found:
        print(*found, sep="\n")
        assert not findings(kernel, "-DFIXED"), (kernel, findings(kernel, "-DFIXED"))
