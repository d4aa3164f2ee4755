"""Runs `wavesim diff` on the rewrite cases of a folder's cases.json."""
import json
import pathlib
import shutil
import subprocess
import sys

folder = pathlib.Path(sys.argv[1])
cases = [case for case in json.loads((folder / "cases.json").read_text()) if case["kind"] == "rewrite"]
assert cases
for case in cases:
    for version in case["wrong_in"] + case["right_in"]:
        if version > 22 and not shutil.which(f"opt-{version}"):
            continue
        command = ["wavesim", "diff", str(folder / case["file"]), "--json", "--opt", f"opt-{version}",
                   "--mcpu", case["mcpu"], "--passes", case["passes"]]
        command += [f"--arg={name}={value}" for name, value in case["args"].items()]
        result = subprocess.run(command, capture_output=True, text=True)
        assert result.returncode == (version in case["wrong_in"]), (command, result)
        for finding in json.loads(result.stdout)["functions"][0]["findings"]:
            assert finding["pass"] in case["passes"].split(","), finding
            # The marks are those of the newest version that wavesim can be built with.
            if version == 22:
                assert finding["known_bug"] == pathlib.Path(case.get("same_cause_as", case["file"])).stem, finding
            replay = subprocess.run(finding["replay"], shell=True, capture_output=True, text=True)
            assert replay.returncode == 1 and finding["message"].splitlines()[0] in replay.stdout, replay
