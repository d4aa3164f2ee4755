"""philox.py BUNDLE GPU...: runs rocRAND's kernel, and holds its words against Philox4x32-10."""

import struct
import subprocess
import sys
from pathlib import Path

KERNEL = ("_ZN12rocrand_host6detailL15generate_kernelIj20uniform_distributionIjEEE"
          "vNS0_27philox4x32_10_device_engineEPT_mT0_")


def philox(counter):
    a, b, c, d, low, high = counter, 0, 0, 0, 0, 0
    for _ in range(10):
        first, second = 0xD2511F53 * a, 0xCD9E8D57 * c
        a, b, c, d = second >> 32 ^ b ^ low, second % 2**32, first >> 32 ^ d ^ high, first % 2**32
        low, high = (low + 0x9E3779B9) % 2**32, (high + 0xBB67AE85) % 2**32
    return a, b, c, d


# The known answer of Random123, by the generator's authors.
assert philox(0) == (0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8)
Path("engine").write_bytes(struct.pack("<16x4I16x", *philox(0)))
for gpu in sys.argv[2:]:
    subprocess.run(["wavesim", "run", sys.argv[1], "--mcpu", gpu, "--kernel", KERNEL, "--block", "256", "--arg",
                    "0=@engine", "--arg", "1=u32:1024", "--arg", "2=1024", "--save", "1=words"], check=True)
    assert Path("words").read_bytes() == b"".join(struct.pack("<4I", *philox(i)) for i in range(256)), gpu
