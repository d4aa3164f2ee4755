"""The three scores: their cases, how one is judged, and their goals. No case is told the intended launch."""

import time
from dataclasses import dataclass
from typing import Callable

from tools import report

FOUND_GOAL = 0.98
OUTCOMES = ["found", "inconclusive", "ok", "error"]


@dataclass
class Case:
    kernel: str
    command: list
    change: str
    outcome: str = ""
    detail: str = ""
    seconds: float = 0.0

    def judge(self):
        start = time.monotonic()
        seen = report(self.command, self.kernel)
        self.seconds = time.monotonic() - start
        self.outcome = "found" if seen["status"] == "finding" else seen["status"]
        self.detail = seen.get("reason") or seen["summary"]


def diff_cases(corpus, count):
    for mutant in corpus.mutants(count):
        words = corpus.ir(), corpus.folder / mutant["file"], "--opt", corpus.tools.opt
        change = "line {line}: {old}\n  becomes: {new}\n  on the intended launch: {evidence}".format(**mutant)
        yield Case(corpus.name, corpus.tools.command("diff", corpus.name, *words), change)


def check_cases(corpus, count):
    for verdict in corpus.verdicts(count):
        words = corpus.ir(), "--verdicts", corpus.folder / verdict["file"]
        change = f"called uniform: {verdict['instruction']}"
        yield Case(corpus.name, corpus.tools.command("check", corpus.name, *words), change)


def clean_cases(corpus, _count):
    for level in 2, 1, 0:
        words = corpus.ir(level), "--passes", "default<O3>", "--opt", corpus.tools.opt
        yield Case(corpus.name, corpus.tools.command("diff", corpus.name, *words), f"compiled at -O{level}")


def most_found(counts):
    return f"at least {FOUND_GOAL:.0%} found", counts["found"] >= FOUND_GOAL * sum(counts.values()) > 0


def none(outcome, wording):
    return lambda counts: (wording, counts[outcome] == 0)


@dataclass
class Score:
    title: str
    cases: Callable
    least: int  # the cases of a full run
    misses: list
    goals: list


NOT_FOUND = ["inconclusive", "ok", "error"]
NO_ERROR = none("error", "no error")
SCORES = {
    "diff": Score("Mutants", diff_cases, 1000, NOT_FOUND, [most_found, none("ok", "none ok"), NO_ERROR]),
    "check": Score("False verdicts", check_cases, 500, NOT_FOUND, [most_found, NO_ERROR]),
    "clean": Score("Correct changes", clean_cases, 0, ["found", "error"], [none("found", "no finding"), NO_ERROR]),
}
