#!/usr/bin/env python3
"""Measures `check` and the built-in analysis on folders of IR.

Prints how many functions have a uniform verdict of opt confirmed, and how many of the results that
opt calls uniform and a run confirms the built-in analysis proves, with those it does not. Fails if
either share is below its goal, or if a run contradicts the built-in analysis.
"""
import argparse
import json
import subprocess
import sys

PRECISION_GOAL = 0.99


def check(wavesim, folders, *options):
    done = subprocess.run([wavesim, "check", "--json", *options, *folders], stdout=subprocess.PIPE)
    report = json.loads(done.stdout)
    if report["errors"]:
        sys.exit("precision.py: some files could not be checked")
    return report["functions"]


def has_modelled_claim(function):
    """Whether something is called uniform other than results that are undef for want of a model."""
    seen = [value["observed"] for value in function["values"] + function["branches"]
            if value["verdict"] == "uniform" and not value.get("argument")]
    return any(observed != "undefined" or "unmodelled" not in function for observed in seen)


def results(functions):
    return {(function["file"], function["name"], value["name"]): value
            for function in functions for value in function["values"] if not value.get("argument")}


def share(title, misses, total, goal):
    hits = total - len(misses)
    print(f"{title}: {hits} of {total} ({hits / total:.1%})")
    for miss in misses:
        print("  not", miss)
    return hits >= goal * total


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wavesim", default="build/wavesim")
    parser.add_argument("--opt", default="opt-22")
    parser.add_argument("--confirmed-goal", type=float, default=0.90)
    parser.add_argument("folders", nargs="+")
    options = parser.parse_args()
    theirs = check(options.wavesim, options.folders, "--opt", options.opt)
    ours = check(options.wavesim, options.folders, "--builtin")

    for compiler, functions in (options.opt, theirs), ("built-in", ours):
        found = [f"{f['file']} @{f['name']} {finding.get('value')}"
                 for f in functions for finding in f["findings"]]
        print(f"findings against {compiler} in {len(functions)} functions: {len(found)}", *found, sep="\n  ")
    sound = not any(function["findings"] for function in ours)

    claiming = [function for function in theirs if has_modelled_claim(function)]
    unconfirmed = [f"{f['file']} @{f['name']}: {f['summary']}" for f in claiming if not f["confirmed"]]
    thorough = share("functions with a verdict confirmed", unconfirmed, len(claiming), options.confirmed_goal)

    confirmed = [key for key, value in results(theirs).items()
                 if value["verdict"] == value["observed"] == "uniform"]
    proved = results(ours)
    lost = ["{} @{} {}".format(*key) for key in confirmed if proved[key]["verdict"] != "uniform"]
    precise = share("confirmed results that the built-in analysis proves", lost, len(confirmed), PRECISION_GOAL)
    return 0 if sound and thorough and precise else 1


if __name__ == "__main__":
    sys.exit(main())
