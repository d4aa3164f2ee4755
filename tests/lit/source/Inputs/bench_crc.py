"""Runs the benchmark kernels from source, and compares their outputs' CRCs with launches.json."""

import subprocess
import sys
import zlib
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parents[3] / "bench"))
from launches import KERNELS, LAUNCHES, options  # noqa: E402

scratch, *more = sys.argv[1:]
for name, launch in LAUNCHES.items():
    command = ["wavesim", "run", KERNELS / f"{name}.cl", *options(name), *more]
    subprocess.run([*command, "--save", f"{launch['output']}={scratch}"], check=True, stdout=subprocess.DEVNULL)
    found = zlib.crc32(Path(scratch).read_bytes())
    assert found == launch["crc32"], f"{name}: the CRC is {found}"
