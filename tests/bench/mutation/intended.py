"""The kernels and their intended launches, from launches.json.

An argument is what `--arg` takes, or an object that asks for `count` seeded numbers of a `type` in a `range`
(both ends included), `sorted` if it says so. `unordered` names the buffers whose order is free.
"""

import array
import json
import random
from pathlib import Path

HERE = Path(__file__).resolve().parent
LAUNCHES = json.loads((HERE / "launches.json").read_text())
TYPE_CODES = {"i32": "i", "u32": "I", "f32": "f"}


def source(name):
    return (HERE / LAUNCHES[name]["source"]).resolve()


def contents(argument, seed):
    chance = random.Random(seed)
    draw = chance.uniform if argument["type"] == "f32" else chance.randint
    values = [draw(*argument["range"]) for _ in range(argument["count"])]
    return array.array(TYPE_CODES[argument["type"]], sorted(values) if argument.get("sorted") else values).tobytes()


def options(name, folder):
    """wavesim's options for the launch. The buffers that it cannot fill itself are written to `folder`."""
    launch = LAUNCHES[name]
    words = ["--grid", ",".join(map(str, launch["grid"])), "--block", ",".join(map(str, launch["block"]))]
    for parameter, argument in launch["args"].items():
        if isinstance(argument, dict):
            path = folder / f"{parameter}.bin"
            path.write_bytes(contents(argument, f"{name} {parameter}"))
            argument = f"@{path}"
        words += ["--arg", f"{parameter}={argument}"]
    return words


def holds_floats(name, parameter):
    argument = LAUNCHES[name]["args"][parameter]
    return (argument["type"] if isinstance(argument, dict) else argument).startswith("f")


def is_unordered(name, parameter):
    return parameter in LAUNCHES[name].get("unordered", [])
