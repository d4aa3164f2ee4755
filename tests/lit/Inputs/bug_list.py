"""bug_list.py SOURCE: the reproducers, docs/llvm-bugs.md, the README and the table by which findings are
recognised must name the same causes, with the same versions and counts. Prints what does not agree."""

import json
import re
import sys
from pathlib import Path

source = Path(sys.argv[1])
MAIN = 24


def expect(what, found, wanted):
    if found != wanted:
        print(f"{what}: {found}, but should be {wanted}")


def read_cases():
    cases = {}
    for folder in (source / "tests/lit/Inputs").glob("*-bugs"):
        listed = json.loads((folder / "cases.json").read_text())
        expect(folder.name, {f.name for f in folder.glob("*.ll")} ^ {case["file"] for case in listed}, set())
        cases |= {Path(case["file"]).stem: case for case in listed}
    return cases


def read_tables():
    """The rows of each section's first table, as dictionaries by heading."""
    tables = {}
    for section in (source / "docs/llvm-bugs.md").read_text().split("\n## "):
        head, _, *rows = re.search(r"(?:^\|.*\n)+", section, re.M)[0].splitlines()
        tables[section.split("\n")[0]] = [dict(zip(head[2:-2].split(" | "), row[2:-2].split(" | "))) for row in rows]
    return tables


def check_row(row, cases, marks):
    name, *others = re.findall(r"`(.*?)`", row["Reproducers"])
    expect(name, others, [other for other, case in cases.items() if case.get("same_cause_as") == name + ".ll"])
    expect(name, row["Wrong in"], ", ".join(map(str, cases[name]["wrong_in"])) or "-")
    fixed = marks.get(name)
    if fixed is not None:
        expect(f"{name} on main", row["main"], "right" if fixed else "wrong")
        expect(f"{name} is fixed in {fixed}", max(cases[name]["wrong_in"], default=0) < (fixed or MAIN), True)
    return name


def count(rows):
    return [str(len(rows)), str(sum(row["main"] == "wrong" for row in rows))]


cases, tables = read_cases(), read_tables()
marks = {name: int(fixed or 0) for name, fixed in
         re.findall(r'^    \{"(.*?)", .*"(?:, (\d+))?\},$', (source / "analysis/triage/bug_table.c").read_text(), re.M)}
summary = tables.pop("# LLVM bugs")
rows = sum(tables.values(), [])
names = {check_row(row, cases, marks) for row in rows}
expect("causes without a row", names ^ {name for name, case in cases.items() if "same_cause_as" not in case}, set())
expect("causes without marks", names ^ set(marks), set())
expect("the summary", [[line["Causes"], line["Live on main"]] for line in summary],
       [*map(count, tables.values()), count(rows)])
expect("the README", re.findall(r"(\d+) causes, of which (\d+) are live", (source / "README.md").read_text()),
       [tuple(count(rows))])
