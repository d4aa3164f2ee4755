"""Plants false verdicts: opt's own, less one DIVERGENT mark that the intended launch shows to be needed."""

import random
import re

from tools import BenchmarkError, report

MARK = "DIVERGENT:"


def marked_lines(lines, name):
    """The number of each marked line of a function, by ("value", name) or ("branch", block)."""
    found, block = {}, None
    for number in range(lines.index(f"UniformityInfo for function '{name}':") + 1, len(lines)):
        line = lines[number]
        if line.startswith("UniformityInfo"):
            break
        if line.startswith("BLOCK "):
            block = line.split()[1]
        elif match := re.match(rf"\s*{MARK}\s+(%\S+) = ", line):
            found["value", match[1]] = number
        elif re.match(rf"\s*{MARK}\s+(br i1|switch) ", line):
            found["branch", block] = number
    return found


def observed_divergent(tools, name, original, launch):
    seen = report(tools.command("check", name, original, "--opt", tools.opt, "--runs", 1, *launch), name)
    if seen["status"] != "ok":
        raise BenchmarkError(f"opt's verdicts on {name} are not ok: {seen.get('reason') or seen['findings']}")
    values = [("value", each["name"]) for each in seen["values"] if each["observed"] == "divergent"]
    branches = [("branch", each["block"].lstrip("%")) for each in seen["branches"] if each["observed"] == "divergent"]
    return values + branches


def planted(tools, name, original, launch):
    """Yields the false verdicts in a seeded order, each with its file, which lies beside the original."""
    lines = tools.uniformity(original).split("\n")
    marked = marked_lines(lines, name)
    numbers = [marked[key] for key in observed_divergent(tools, name, original, launch)]
    random.Random(name).shuffle(numbers)
    for at in numbers:
        line = lines[at].replace(MARK, " " * len(MARK))
        path = original.with_name(f"verdicts-{at + 1}.txt")
        path.write_text("\n".join([*lines[:at], line, *lines[at + 1:]]))
        yield {"file": path.name, "instruction": line.strip()}
