#!/usr/bin/env python3
"""pass_reach.py WAVESIM [COUNT]: the share of a campaign's kernels that each AMDGPU IR pass changes.

Rewrites the table in docs/fuzzing.md. Fails if LLVM has a pass that is not listed here, or if one
stays under 5% with no reason given.
"""
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

PAGE = Path(__file__).parents[2] / "docs" / "fuzzing.md"
HEADER = "| Pass | Changed | Note |\n|---|--:|---|\n"
LEAST_PERCENT = 5


class Special(NamedTuple):
    note: str
    flags: tuple[str, ...] = ()
    may_be_idle: bool = True


PLAIN = """always-inline annotate-uniform atomic-optimizer attributor codegenprepare late-codegenprepare
lower-buffer-fat-pointers lower-intrinsics lower-kernel-arguments lower-kernel-attributes lower-module-lds perf-hint
printf-runtime-binding promote-alloca promote-alloca-to-vector promote-kernel-arguments rewrite-undef-for-phi
simplifylib uniform-intrinsic-combine unify-divergent-exit-nodes""".split()

PASSES = {f"amdgpu-{name}": Special("", may_be_idle=False) for name in PLAIN} | {
    "si-annotate-control-flow": Special("", may_be_idle=False),
    "amdgpu-usenative": Special("With `-amdgpu-use-native=all -amdgpu-prelink`, without which it does nothing",
                                ("--opt-flag=-amdgpu-use-native=all", "--opt-flag=-amdgpu-prelink"), False),
    "amdgpu-preload-kernel-arguments": Special("With `-amdgpu-kernarg-preload-count=2`, without which it does nothing",
                                               ("--opt-flag=-amdgpu-kernarg-preload-count=2",), False),
    "amdgpu-export-kernel-runtime-handles": Special("It changes only the linkage of enqueued kernels"),
    "amdgpu-image-intrinsic-opt": Special("Images are not modelled"),
    "amdgpu-lower-ctor-dtor": Special("It adds kernels for constructors, and changes none"),
    "amdgpu-lower-exec-sync": Special("The named barriers of gfx1250 are not modelled"),
    "amdgpu-remove-incompatible-functions": Special("It deletes functions that their GPU cannot run"),
    "amdgpu-sw-lower-lds": Special("It is for AddressSanitizer, whose runtime is not modelled"),
}


def passes_of_llvm() -> set[str]:
    """opt does not list its target's passes, so each likely name in the library is tried."""
    folder = subprocess.check_output(["llvm-config-22", "--libdir"], text=True).strip()
    names = set(re.findall(rb"(?<=\0)(?:amdgpu|si)-[a-z-]+(?=\0)", Path(folder, "libLLVM-22.so").read_bytes()))
    command = ["opt-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900", "-disable-output", "-disable-symbolication"]
    return {name.decode() for name in names
            if subprocess.run([*command, b"-passes=" + name], input=b"define void @f() {\n  ret void\n}\n",
                              stderr=subprocess.DEVNULL).returncode == 0}


def percent_changed(wavesim: str, name: str, count: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run([wavesim, "fuzz", "--opt", "opt-22", "--baseline", "opt-22", "--passes", name, "--json",
                               "--runs", "1", "--count", str(count), "--out", folder, *PASSES[name].flags],
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    report = json.loads(done.stdout)
    return 100 * report["changed"] / report["kernels"]


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    count = int(sys.argv[2]) if len(sys.argv) > 2 else 600
    faults = [f"{name} is not listed" for name in sorted(passes_of_llvm() - set(PASSES))]
    table = HEADER
    for name, special in sorted(PASSES.items()):
        percent = percent_changed(sys.argv[1], name, count)
        row = f"| `{name}` | {percent:.0f}% | {special.note} |\n".replace("|  |", "| |")
        print(row, end="", flush=True)
        table += row
        if percent < LEAST_PERCENT and not special.may_be_idle:
            faults.append(f"{name} changes only {percent:.1f}%")
    PAGE.write_text(re.sub(re.escape(HEADER) + r"(\|.*\n)*", lambda _: table, PAGE.read_text()))
    sys.exit("\n".join(faults) or None)


main()
