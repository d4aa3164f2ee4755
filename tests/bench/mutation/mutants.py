"""Makes one-instruction mutants of a kernel's IR, and keeps those that are shown to behave otherwise."""

import itertools
import random
import re

import operators
from truth import Oracle


def bodies(lines):
    """The numbers of each function's lines."""
    found = {}
    for number, line in enumerate(lines):
        if match := re.match(r"define [^@]*@([\w.]+)\(", line):
            found[match[1]] = range(number + 1, lines.index("}", number))
    return found


def reachable_lines(lines, name):
    functions, reached = bodies(lines), [name]
    for function in reached:
        for number in functions[function]:
            reached += [callee for callee in re.findall(r"@([\w.]+)\(", lines[number])
                        if callee in functions and callee not in reached]
    return [number for function in reached for number in functions[function] if lines[number].startswith("  ")]


def split_metadata(line):
    return re.fullmatch(r"\s*(.*?)((?:, ![\w.]+ !\d+)*)", line).groups()


def changes(operator, lines, numbers):
    for number in numbers:
        old = split_metadata(lines[number])[0]
        for new in dict.fromkeys(operator(old)):
            if new != old:
                yield {"operator": operator.__name__, "line": number + 1, "old": old, "new": new}


def candidates(lines, name):
    """Every change in a seeded order, in which the operators take turns."""
    numbers, chance = reachable_lines(lines, name), random.Random(name)
    groups = [list(changes(operator, lines, numbers)) for operator in operators.ALL]
    for group in [*groups, groups]:
        chance.shuffle(group)
    return [change for turn in itertools.zip_longest(*groups) for change in turn if change]


def mutated(lines, change):
    """The text of a mutant. Metadata stays unless it told of the instruction that was replaced."""
    at = change["line"] - 1
    replaced = change["operator"].startswith("dropped") or change["operator"].endswith(("result", "intrinsic"))
    metadata = "" if replaced else split_metadata(lines[at])[1]
    return "\n".join([*lines[:at], f"  {change['new']}{metadata}", *lines[at + 1:]])


def shown(tools, name, original, launch):
    """Yields the mutants that count, each with its file, which lies beside the original, and its evidence."""
    lines, oracle = original.read_text().split("\n"), Oracle(tools, name, original, launch)
    for index, change in enumerate(candidates(lines, name)):
        path = original.with_name(f"mutant-{index}.ll")
        path.write_text(mutated(lines, change))
        evidence = oracle.evidence(path)
        if evidence and tools.verifies(path):
            yield change | {"file": path.name, "evidence": evidence}
        else:
            path.unlink()
