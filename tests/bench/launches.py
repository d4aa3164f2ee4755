"""The benchmark kernels, and how each is launched."""

import json
from pathlib import Path

KERNELS = Path(__file__).parent / "kernels"
LAUNCHES = json.loads((KERNELS / "launches.json").read_text())


def options(name, scale=1):
    """wavesim's options for a launch, with `scale` times the workgroups and the buffers."""
    launch = LAUNCHES[name]
    grid = [items // block for items, block in zip(launch["global"], launch["local"])]
    grid[0] *= scale
    words = ["--grid", ",".join(map(str, grid)), "--block", ",".join(map(str, launch["local"]))]
    for position, argument in enumerate(launch["args"]):
        value = argument.get("value") or "{type}:{}:{fill}".format(argument["count"] * scale, **argument)
        words += ["--arg", f"{position}={value}"]
    return words


def buffer_bytes(name, scale):
    arguments = LAUNCHES[name]["args"]
    return scale * sum(each.get("count", 0) * int(each["type"][1:]) // 8 for each in arguments)
