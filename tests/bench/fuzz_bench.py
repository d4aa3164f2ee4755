#!/usr/bin/env python3
"""Measures the fuzzer by the processor time of all its processes.

rates:   kernels a second and peak memory, opt and shrinking included. Each campaign runs to COUNT
         kernels and then on to four times as many; memory should not grow in between.
speedup: --builtin against the wavesim of --older, in turns and with only the traits of that one.
llc:     the share of a --backend campaign that is spent outside llc, shrinking apart.
"""
import argparse
import collections
import json
import os
import statistics
import subprocess
import sys
import tempfile

CAMPAIGNS = [
    ["--builtin"],
    ["--opt", "opt-22"],
    ["--builtin", "--passes", "infer-inreg"],
    ["--opt", "opt-22", "--passes", "structurizecfg"],
]
TURNS = 9

Result = collections.namedtuple("Result", "report seconds megabytes")


def run_to(wavesim, options, count, folder):
    command = [wavesim, "fuzz", "--jobs", "1", "--json", "--out", folder, "--count", str(count)]
    with subprocess.Popen(
        command + options, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        report = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    if report.get("kernels") != count:
        sys.exit(f"{' '.join(command + options)}: {report}")
    return Result(report, usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024)


def run_anew(wavesim, options, count):
    with tempfile.TemporaryDirectory() as folder:
        return run_to(wavesim, options, count, folder)


def measure_rates(arguments):
    for options in CAMPAIGNS:
        with tempfile.TemporaryDirectory() as folder:
            early = run_to(arguments.wavesim, options, arguments.count, folder)
            late = run_to(arguments.wavesim, options, 4 * arguments.count, folder)
        rate = 4 * arguments.count / (early.seconds + late.seconds)
        print(f"{' '.join(options):40} {rate:6.0f} kernels/s   "
              f"{early.megabytes} MB, then {late.megabytes} MB", flush=True)


def traits_of(wavesim):
    return set(run_anew(wavesim, ["--builtin"], 1).report["coverage"])


def measure_speedup(arguments):
    newer = sorted(traits_of(arguments.wavesim) - traits_of(arguments.older))
    without = ["--without", ",".join(newer)] if newer else []
    old, new = [], []
    for seed in range(TURNS):
        options = ["--builtin", "--seed", str(seed)]
        old.append(run_anew(arguments.older, options, arguments.count).seconds)
        new.append(run_anew(arguments.wavesim, options + without, arguments.count).seconds)
    ratios = [before / after for before, after in zip(old, new)]
    print(f"--builtin without {len(newer)} newer traits: "
          f"{arguments.count / statistics.median(new):.0f} kernels/s, and the older "
          f"{arguments.count / statistics.median(old):.0f}; {statistics.median(ratios):.2f} times "
          f"as fast ({min(ratios):.2f} to {max(ratios):.2f} in {TURNS} turns)", flush=True)


def measure_llc(arguments):
    result = run_anew(arguments.wavesim, ["--backend"], arguments.count)
    times = result.report["processor_seconds"]
    total = result.seconds - times["shrinking"]
    print(f"--backend: {arguments.count / total:.0f} kernels/s, "
          f"{1 - times['compiler'] / total:.1%} of {total:.0f} s outside llc; "
          f"{times['shrinking']:.0f} s more of shrinking", flush=True)


def main():
    measures = {"rates": measure_rates, "speedup": measure_speedup, "llc": measure_llc}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("wavesim")
    parser.add_argument("count", nargs="?", type=int, default=5000)
    parser.add_argument("--older", metavar="WAVESIM")
    parser.add_argument("--only", choices=measures)
    arguments = parser.parse_args()
    if arguments.only == "speedup" and not arguments.older:
        parser.error("--only speedup needs --older")
    for name, measure in measures.items():
        if arguments.only in (None, name) and (arguments.older or name != "speedup"):
            measure(arguments)


main()
