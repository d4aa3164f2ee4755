#!/usr/bin/env python3
"""Measures how many planted faults `wavesim diff` and `wavesim check` find when no launch is given.

  diff   one-instruction mutants of real kernels, each shown by `wavesim run` to behave otherwise
  check  opt's verdicts, with one value or branch that is seen to diverge called uniform
  clean  the kernels at -O2, -O1 and -O0 under default<O3>, where a finding is a false alarm

Prints each miss, then a table for each score. Exits with 1 if a goal is missed, and with 2 if the cases
could not be made.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import tables
from corpus import Corpus
from intended import LAUNCHES
from scores import SCORES, Case
from tools import BenchmarkError, Tools

PER_KERNEL = 40


def positive(text):
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("wavesim", metavar="WAVESIM")
    parser.add_argument("opt", metavar="OPT", help="an opt that reads the IR of wavesim's LLVM")
    parser.add_argument("--work", metavar="DIR", type=Path, help="keep the cases here, and reuse them")
    parser.add_argument("--kernel", metavar="NAME", action="append", choices=LAUNCHES, help="repeatable")
    parser.add_argument("--per-kernel", metavar="N", type=positive, default=PER_KERNEL,
                        help=f"the most mutants, and false verdicts, of a kernel (default: {PER_KERNEL})")
    parser.add_argument("--jobs", metavar="N", type=positive, default=1, help="cores to use (default: 1)")
    parser.add_argument("--only", choices=SCORES)
    return parser.parse_args()


def measure(score, corpora, options):
    with ThreadPoolExecutor(options.jobs) as pool:
        groups = pool.map(lambda corpus: list(score.cases(corpus, options.per_kernel)), corpora)
        cases = [case for group in groups for case in group]
        for case, _ in zip(cases, pool.map(Case.judge, cases)):
            if case.outcome in score.misses:
                tables.print_miss(case)
    return cases


def summarise(score, cases, options):
    """Prints a score, and returns whether its goals are met."""
    goals = [goal(tables.count(cases)) for goal in score.goals]
    if score.least and not options.kernel and options.per_kernel >= PER_KERNEL:
        goals.append((f"at least {score.least} cases", len(cases) >= score.least))
    tables.print_table(score.title, cases)
    tables.print_goals(goals)
    return all(met for _, met in goals)


def benchmark(options, work):
    tools = Tools(options.wavesim, options.opt)
    corpora = [Corpus(tools, work, name) for name in dict.fromkeys(options.kernel or LAUNCHES)]
    scores = [SCORES[options.only]] if options.only else SCORES.values()
    results = [(score, measure(score, corpora, options)) for score in scores]
    return all([summarise(score, cases, options) for score, cases in results])


def main():
    options = parse_options()
    work = options.work or Path(tempfile.mkdtemp(prefix="mutation-"))
    try:
        met = benchmark(options, work)
    except (BenchmarkError, OSError, subprocess.TimeoutExpired) as error:
        print(f"mutation.py: {error}", file=sys.stderr)
        return 2
    if met and not options.work:
        shutil.rmtree(work)
    elif not options.work:
        print(f"The files of the misses are kept in {work}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
