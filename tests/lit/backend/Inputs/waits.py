"""waits.py TABLE: each row of the table must, or must not, be a missing wait."""

import json
import subprocess
import sys

sys.dont_write_bytecode = True
from kernel import kernel, read_table  # noqa: E402

START = ["v_mov_b32 v10, 0", "v_mov_b32 v12, s40", "v_mov_b32 v13, s41"]

for gpu, lines, expected in read_table(sys.argv[1]):
    with open("k.s", "w") as file:
        file.write(kernel(gpu, START + lines))
    answer = subprocess.run(["wavesim", "run", "k.s", "--arg", "out=u32:8", "--json"], capture_output=True, text=True)
    assert answer.returncode in (0, 1), (lines, answer)
    found = [x["kind"] + " " + x["message"].split()[0] for x in json.loads(answer.stdout)["functions"][0]["findings"]]
    assert found == ([] if expected == "clean" else ["missing-wait " + expected]), (gpu, lines, found)
