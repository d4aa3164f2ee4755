"""delete_waits.py GPU...: deletes each wait in turn from the benchmarks' code, and runs it.

A wait is needed if an instruction after it names a register that a load may not have written yet.
That is read off the text here, in a walk of its own over all paths.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parents[3] / "bench"))
from launches import KERNELS, LAUNCHES, options  # noqa: E402

WAIT = re.compile(r"s_waitcnt |s_wait_(load|ds|km|storecnt_ds)")


def registers(text):
    return {(file, number) for file, first, last in re.findall(r"\b([sv])\[?(\d+)(?::(\d+))?", text)
            for number in range(int(first), int(last or first) + 1)}


def limits(line):
    """How many operations of each sort a wait leaves outstanding."""
    counts = {name: int(count) for name, count in re.findall(r"(vm|lgkm)cnt\((\d+)\)", line)}
    name, _, count = line.partition(" ")
    count = int(count, 0) if name.startswith("s_wait_") and WAIT.match(name) else 0
    return {"s_wait_loadcnt": {"vector": count}, "s_wait_dscnt": {"local": count}, "s_wait_kmcnt": {"scalar": count},
            "s_wait_loadcnt_dscnt": {"vector": count >> 8, "local": count & 63},
            "s_wait_storecnt_dscnt": {"local": count & 63},
            "s_waitcnt": {"vector": counts.get("vm"), "local": counts.get("lgkm"), "scalar": counts.get("lgkm")},
            }.get(name, {})


def sort_of(line, gpu):
    loads = re.match(r"\w*_(load|read)|ds_\w*permute", line)
    if re.match("global_|buffer_(load|store)|scratch_", line) and (loads or len(gpu) == len("gfx900")):
        return "vector", loads
    return ("local" if line.startswith("ds_") else "scalar" if line.startswith("s_load") else None), loads


def is_early(lines, start, gpu):
    """Whether some path from a load names its registers before a wait has counted it off."""
    sort, _ = sort_of(lines[start], gpu)
    loaded, work, seen = registers(lines[start].split(",")[0]), [(start + 1, 0)], set()
    while work:
        at, later = state = work.pop()
        line = lines[at]
        most = limits(line).get(sort)
        is_counted_off = most is not None and (later >= most if sort != "scalar" else not most)
        if state in seen or line == "s_endpgm" or is_counted_off:
            continue
        seen.add(state)
        other, loads = sort_of(line, gpu)
        operands = line.partition("," if loads and other == sort != "scalar" else " ")[2]
        if registers(operands) & loaded:
            return True
        later = min(later + (other == sort), 63)
        work += [(lines.index(line.split()[1] + ":"), later)] if "branch" in line else []
        work += [] if line.startswith("s_branch") else [(at + 1, later)]
    return False


def is_caught(lines, name):
    Path("k.s").write_text("\n".join(lines) + "\n")
    launch = ["--grid", "1", *options(name)[2:]]
    # With its numbers zero, a kernel takes the paths around its loops.
    for words in launch, [re.sub(r"=[\d.]+$", "=0", word) for word in launch]:
        answer = subprocess.run(["wavesim", "run", "k.s", "--json", "--no-buffers", *words], capture_output=True)
        if any(x["kind"] == "missing-wait" for x in json.loads(answer.stdout)["functions"][0]["findings"]):
            return True
    return False


for gpu in sys.argv[1:]:
    needed = caught = others = 0
    for name in LAUNCHES:
        source = subprocess.check_output(["wavesim", "rewrite", KERNELS / f"{name}.cl", "--mcpu", gpu, "--passes",
                                          "legalize-lane-select", "-o", "-"], stderr=subprocess.DEVNULL)
        text = subprocess.run(["llc", "-mcpu", gpu], input=source, capture_output=True, check=True).stdout.decode()
        whole = text.splitlines()
        lines = [line.split(";")[0].strip() for line in whole]
        body = range(lines.index(name + ":"), lines.index(".amdhsa_kernel " + name))
        assert not is_caught(whole, name), (gpu, name)
        for at in (at for at in body if WAIT.match(lines[at])):
            without = lines[:at] + [""] + lines[at + 1:]
            is_needed = any(is_early(without, load, gpu) for load in body if all(sort_of(without[load], gpu)))
            found = is_caught(whole[:at] + whole[at + 1:], name)
            if found != is_needed:
                print(gpu, name, "line", at + 1, lines[at], "is needed" if is_needed else "is not needed")
            needed, caught, others = needed + is_needed, caught + (found and is_needed), others + (not is_needed)
    print(f"{gpu}: caught {caught} of {needed} needed waits; {others} others guard no register")
