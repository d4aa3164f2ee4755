"""instructions.py TABLE: each row of the table must leave its value in v0 of lane 5."""

import itertools
import json
import subprocess
import sys

sys.dont_write_bytecode = True
from kernel import kernel, read_table  # noqa: E402

for gpu, rows in itertools.groupby(read_table(sys.argv[1]), lambda row: row[0]):
    rows, lines = list(rows), ["s_getreg_b32 s42, hwreg(1)"]
    for index, (_, own, _) in enumerate(rows):
        lines += [*own, "s_setreg_b32 hwreg(1), s42", "s_mov_b64 exec, 32", f"v_mov_b32 v41, {4 * index}",
                  "global_store_dword v41, v0, s[40:41]", "s_mov_b64 exec, -1"]
    with open("k.s", "w") as file:
        file.write(kernel(gpu, lines))
    answer = subprocess.run(["wavesim", "run", "k.s", "--arg", f"out=u32:{len(rows)}", "--json"],
                            capture_output=True, text=True)
    assert answer.returncode == 0, answer
    words = json.loads(answer.stdout)["functions"][0]["buffers"]["out"]
    wrong = [f"{gpu}: {'; '.join(own)} gives {word:#x}, not {expected}"
             for (_, own, expected), word in zip(rows, words) if word != int(expected, 0) % 2**32]
    assert not wrong, "\n".join(wrong)
