#!/usr/bin/env python3
"""Measures `check` and the built-in analysis on folders of IR, or on random control-flow graphs.

Prints how many functions have a uniform verdict of opt confirmed, and how many of the results that
opt calls uniform and a run confirms the built-in analysis proves, with those it does not. On random
graphs it also counts the verdicts that no run reaches. Fails if a share is below its goal, or if a
run contradicts the built-in analysis.
"""
import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from random_graphs import write_kernels

Json = dict[str, Any]

PRECISION_GOAL = 0.99
RUNS = 21
RANDOM_STEPS = 3000  # a random graph need not end

os.environ["WAVESIM_CACHE"] = "off"


def check(wavesim: str, *arguments: str) -> list[Json]:
    done = subprocess.run([wavesim, "check", "--json", "--runs", str(RUNS), *arguments], stdout=subprocess.PIPE)
    report = json.loads(done.stdout)
    if report["errors"]:
        sys.exit("precision.py: some files could not be checked")
    return report["functions"]


def has_modelled_claim(function: Json) -> bool:
    """Whether something is called uniform other than results that are undef for want of a model."""
    seen = [value["observed"] for value in function["values"] + function["branches"]
            if value["verdict"] == "uniform" and not value.get("argument")]
    return any(observed != "undefined" or "unmodelled" not in function for observed in seen)


def results(functions: list[Json]) -> dict[str, Json]:
    return {f"{function['file']} @{function['name']} {value['name']}": value
            for function in functions for value in function["values"] if not value.get("argument")}


def share(title: str, misses: list[str], total: int, goal: float, listed: bool) -> bool:
    hits = total - len(misses)
    print(f"{title}: {hits} of {total} ({hits / max(total, 1):.2%})")
    for miss in misses if listed else []:
        print("  not", miss)
    return total > 0 and hits >= goal * total


def print_findings(compiler: str, functions: list[Json], listed: bool) -> None:
    found = [f"{f['file']} @{f['name']} {finding.get('value')}" for f in functions for finding in f["findings"]]
    print(f"findings against {compiler} in {len(functions)} functions: {len(found)}", *(found if listed else []),
          sep="\n  ")


def proves_enough(kind: str, observed: set[str], theirs: list[Json], ours: list[Json], listed: bool) -> bool:
    """Of the results that opt calls uniform, counts those that were `observed` so."""
    claimed = [key for key, value in results(theirs).items()
               if value["verdict"] == "uniform" and value["observed"] in observed]
    proved = results(ours)
    lost = [key for key in claimed if proved[key]["verdict"] != "uniform"]
    return share(f"{kind} results that the built-in analysis proves", lost, len(claimed), PRECISION_GOAL, listed)


def measure(options: argparse.Namespace, inputs: list[str]) -> bool:
    jobs = [f"--jobs={options.jobs}"] if options.jobs else []
    theirs = check(options.wavesim, "--opt", options.opt, *jobs, *inputs)
    ours = check(options.wavesim, "--builtin", *jobs, *inputs)
    listed = not options.random or bool(options.keep)
    print_findings(options.opt, theirs, listed)
    print_findings("built-in", ours, listed=True)

    claiming = [function for function in theirs if has_modelled_claim(function)]
    unconfirmed = [f"{f['file']} @{f['name']}: {f['summary']}" for f in claiming if not f["confirmed"]]
    met = [not any(function["findings"] for function in ours),
           share("functions with a verdict confirmed", unconfirmed, len(claiming), options.confirmed_goal, listed),
           proves_enough("confirmed", {"uniform"}, theirs, ours, listed)]
    if options.random:
        met.append(proves_enough("uncontradicted", {"uniform", "undefined", "unreached"}, theirs, ours, listed))
    return all(met)


def measure_random(options: argparse.Namespace) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        files = write_kernels(folder, options.random == "reducible", options.count, options.seed)
        return measure(options, [f"--max-steps={RANDOM_STEPS}", *map(str, files)])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wavesim", default="build/wavesim")
    parser.add_argument("--opt", default="opt-22")
    parser.add_argument("--jobs", type=int, help="cores to use (default: all)")
    parser.add_argument("--confirmed-goal", type=float, default=0.90)
    parser.add_argument("--random", choices=["reducible", "irreducible"], help="measure graphs of this kind")
    parser.add_argument("--count", type=int, default=2000, help="of random graphs")
    parser.add_argument("--seed", type=int, default=0, help="of the random graphs")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="write the graphs here, and list each miss")
    parser.add_argument("folders", nargs="*")
    options = parser.parse_args()
    if bool(options.random) == bool(options.folders):
        parser.error("give either folders or --random")
    if options.count < 1:
        parser.error("--count must be positive")
    return 0 if (measure_random(options) if options.random else measure(options, options.folders)) else 1


if __name__ == "__main__":
    sys.exit(main())
