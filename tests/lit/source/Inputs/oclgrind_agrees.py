"""Runs faulty kernels and their twins in wavesim and in Oclgrind. Arguments: FOLDER SCRATCH."""

import json
import re
import subprocess
import sys
from pathlib import Path

folder, scratch = map(Path, sys.argv[1:])

# File, kernel, workgroups, words in its buffer, and what each of the two calls its error.
CASES = [
    ("errors.cl", "overrun", 1, 128, "out-of-bounds", "Invalid write"),
    ("errors.cl", "in_library", 1, 128, "out-of-bounds", "Invalid (read|write)"),
    ("errors.cl", "unwritten", 1, 128, "uninitialised", "Controlflow depends on uninitialized"),
    ("errors.cl", "unwritten_index", 1, 128, "uninitialised", "Uninitialized address"),
    ("errors.cl", "partial_barrier", 1, 128, "barrier-divergence", "Work-group divergence"),
    ("errors.cl", "two_barriers", 1, 128, "barrier-divergence", "Work-group divergence"),
    ("races.cl", "exchange", 3, 1024, "data-race", "data race"),
    ("races.cl", "count", 3, 1024, "data-race", "data race"),
    ("races.cl", "read_counter", 3, 1024, "data-race", "data race"),
    ("races.cl", "same_value", 3, 1024, "data-race", "data race"),
    ("races.cl", "bytes", 3, 1024, "data-race", "data race"),
]

for file, kernel, groups, words, kind, message in CASES:
    for define in "-DFAULTY", "-DFIXED":
        launch = f"--kernel {kernel} --grid {groups} --block 128 --arg out=i32:{words} --races --json -O0"
        ours = subprocess.run(["wavesim", "run", file, define, *launch.split()], cwd=folder, stdout=subprocess.PIPE)
        findings = json.loads(ours.stdout)["functions"][0]["findings"]
        scratch.write_text(f"{file}\n{kernel}\n{128 * groups} 1 1\n128 1 1\n<size={4 * words} fill=0>\n")
        checker = {"data-race": ["--data-races"], "uninitialised": ["--uninitialized"]}.get(kind, [])
        command = ["oclgrind-kernel", *checker, "--build-options", f"-cl-std=CL2.0 -cl-opt-disable {define}", scratch]
        theirs = subprocess.run(command, cwd=folder, check=True, stderr=subprocess.PIPE, text=True).stderr
        theirs = re.sub(r"\d+ warnings? generated.", "", theirs)
        if define == "-DFIXED":
            assert not findings and not theirs.strip(), (kernel, findings, theirs[:1000])
            continue
        assert findings[0]["kind"] == kind and re.search(message, theirs), (kernel, findings, theirs[:1000])
        assert f"At line {findings[0]['line']} " in theirs, (kernel, findings[0]["line"], theirs[:1000])
