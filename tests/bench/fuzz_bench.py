#!/usr/bin/env python3
"""fuzz_bench.py WAVESIM [COUNT]: kernels per second of processor time, and peak memory.

The time is that of all processes, opt and shrinking included. Each campaign runs to COUNT kernels
and then on to four times as many; memory should not grow in between.
"""
import json
import os
import subprocess
import sys
import tempfile

CAMPAIGNS = [
    ["--builtin"],
    ["--opt", "opt-22"],
    ["--builtin", "--passes", "infer-inreg"],
    ["--opt", "opt-22", "--passes", "structurizecfg"],
]


def run_to(command, count):
    """Returns the processor seconds, and the megabytes of the largest process."""
    with subprocess.Popen(
        command + ["--count", str(count)], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        report = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    if report.get("kernels") != count:
        sys.exit(f"{' '.join(command)}: {report}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024


def main():
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    count = int(sys.argv[2]) if len(sys.argv) > 2 else 5000
    for options in CAMPAIGNS:
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.argv[1], "fuzz", "--jobs", "1", "--json", "--out", folder] + options
            first, early = run_to(command, count)
            rest, late = run_to(command, 4 * count)
        rate = 4 * count / (first + rest)
        print(f"{' '.join(options):40} {rate:6.0f} kernels/s   {early} MB, then {late} MB", flush=True)


main()
