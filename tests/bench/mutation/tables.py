"""Prints the results."""

import shlex
from collections import Counter

from scores import OUTCOMES


def count(cases):
    return Counter(case.outcome for case in cases)


def print_row(label, cells):
    print(f"  {label:<14}" + "".join(f"{cell:>{len(title) + 3}}" for title, cell in zip(["cases", *OUTCOMES], cells)))


def print_counts(label, cases):
    counts = count(cases)
    print_row(label, [len(cases), *(counts[outcome] for outcome in OUTCOMES)])


def print_table(title, cases):
    print(title)
    print_row("kernel", ["cases", *OUTCOMES])
    for kernel in dict.fromkeys(case.kernel for case in cases):
        print_counts(kernel, [case for case in cases if case.kernel == kernel])
    print_counts("all", cases)
    if cases:
        slowest = max(cases, key=lambda case: case.seconds)
        print(f"  {count(cases)['found'] / len(cases):.1%} found, in {sum(case.seconds for case in cases):.0f} s")
        print(f"  slowest, {slowest.seconds:.2f} s: {shlex.join(slowest.command)}")


def print_goals(goals):
    for wording, met in goals:
        print(f"  {wording}: {'met' if met else 'MISSED'}")
    print()


def print_miss(case):
    print(f"{shlex.join(case.command)}\n  {case.change}\n  {case.outcome}: {case.detail}\n", flush=True)
