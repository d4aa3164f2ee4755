"""damage.py FILE... [COUNT]: a code object that is cut short or has wrong bytes never crashes wavesim."""

import random
import subprocess
import sys
from pathlib import Path

names = [word for word in sys.argv[1:] if not word.isdigit()]
count = int(sys.argv[-1]) if sys.argv[-1].isdigit() else 20
for name in names:
    whole = Path(name).read_bytes()
    for seed in range(count):
        draw, data = random.Random(seed), bytearray(whole)
        is_cut = seed % 5 == 0
        if is_cut:
            del data[draw.randrange(4, len(data)):]
        for _ in range(0 if is_cut else draw.choice([1, 4, 30])):
            data[draw.randrange(len(data))] = draw.choice([0, 255, draw.randrange(256)])
        Path("damaged.o").write_bytes(data)
        done = subprocess.run(["wavesim", "run", "damaged.o", "--kernel", "shift", "--block", "64", "--max-steps",
                               "10000"], capture_output=True, text=True, errors="replace")
        is_clear = done.returncode == 2 and "damaged.o" in done.stderr and "died" not in done.stderr
        assert is_clear or (done.returncode in (0, 1, 3) and not is_cut), (name, seed, done.returncode, done.stderr)
