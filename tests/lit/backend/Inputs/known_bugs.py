"""known_bugs.py FOLDER VERSION...: each case of FOLDER/cases.json must be a finding, with its pass and its name, on
the versions of llc that have the bug, and be ok on those that do not."""

import json
import subprocess
import sys
from pathlib import Path

folder, *versions = sys.argv[1:]
for case in json.loads((Path(folder) / "cases.json").read_text()):
    # Where llc's own behaviour is undefined, no symptom can be held to.
    for version in [] if case.get("varies") else sorted({*map(int, versions)} & {*case["wrong_in"], *case["right_in"]}):
        flags = [f"--llc-flag={flag}" for flag in case["llc_flags"]]
        done = subprocess.run(["wavesim", "diff", Path(folder) / case["file"], "--llc", f"llc-{version}", "--mcpu",
                               case["mcpu"], "--json", *flags, *case.get("args", [])], stdout=subprocess.PIPE)
        found = [(x["kind"], x.get("pass"), x.get("known_bug"))
                 for f in json.loads(done.stdout)["functions"] for x in f["findings"]]
        if version in case["wrong_in"]:
            right = found and all(kind == case.get("kind", "miscompile") and name == case.get("pass", name)
                                  for kind, name, _ in found)
            # The marks are those of the newest version that wavesim can be built with.
            if version == max(v for v in case["wrong_in"] if v <= 22 or v == min(case["wrong_in"])):
                right = right and found[0][2] == Path(case.get("same_cause_as", case["file"])).stem
        else:
            right = done.returncode == 0
        print("PASS" if right else "FAIL", case["file"], version, found)
