"""Whether a mutant behaves otherwise on the intended launch. Only `wavesim run` is asked."""

import math

import intended
from tools import BenchmarkError, report

RELATIVE = 1e-3
ABSOLUTE = 1e-6  # below this, cancellation can make a large ratio of mere rounding
HANG_FACTOR, HANG_MARGIN = 20, 200_000


def same(old, new, floats):
    if old is None or old == new:
        return True
    if new is None or not floats:
        return False
    old, new = float(old), float(new)
    return math.isclose(old, new, rel_tol=RELATIVE, abs_tol=ABSOLUTE) or math.isnan(old) and math.isnan(new)


def difference(name, parameter, old, new):
    if intended.is_unordered(name, parameter):
        old, new = (sorted(elements, key=str) for elements in (old, new))
    floats = intended.holds_floats(name, parameter)
    for index, (before, after) in enumerate(zip(old, new)):
        if not same(before, after, floats):
            return f"{parameter}[{index}] is {'undefined' if after is None else after}, not {before}"
    return None


class Oracle:
    def __init__(self, tools, name, original, launch):
        self.tools, self.name, self.launch = tools, name, launch
        self.expected = self.run(original)
        if self.expected["status"] != "ok" or self.expected.get("unmodelled"):
            why = self.expected.get("reason") or self.expected["findings"] or self.expected["unmodelled"]
            raise BenchmarkError(f"{name} does not run cleanly on its intended launch: {why}")

    def run(self, path, *words):
        return report(self.tools.command("run", self.name, path, "--races", *self.launch, *words), self.name)

    def evidence(self, mutant):
        """What the mutant does that the original does not, or None."""
        budget = HANG_FACTOR * self.expected["steps"] + HANG_MARGIN
        seen = self.run(mutant, "--max-steps", budget)
        if seen["status"] == "error" or seen.get("unmodelled"):
            return None
        if seen["status"] == "finding":
            return seen["findings"][0]["kind"]
        if seen["status"] == "inconclusive":
            return "hang" if seen["steps"] >= budget else None
        differences = (difference(self.name, parameter, elements, seen["buffers"][parameter])
                       for parameter, elements in self.expected["buffers"].items())
        return next(filter(None, differences), None)
