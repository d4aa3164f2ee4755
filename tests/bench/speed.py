"""Measures wavesim against Oclgrind and PoCL, and against itself. docs/performance.md has the method.

usage: speed.py WAVESIM OPT [SECTION...]
sections: engines functions backend matrices check jobs scale growth startup launches gemm
Exits with 1 if an output is wrong or a figure misses its goal.
"""

import functools
import json
import os
import re
import resource
import signal
import struct
import subprocess
import sys
import tempfile
import time
import zlib
from pathlib import Path
from statistics import geometric_mean

from costs import CASES, RACES, SAXPY_GROUP_BYTES, WRONG_SAXPY, measure
from launches import KERNELS, LAUNCHES, buffer_bytes, options
from shapes import function_loop

HERE = Path(__file__).parent
SMALL_FILE = HERE.parent.parent / "programs" / "kernels" / "divergent-join.ll"
OCLGRIND = "/usr/lib/oclgrind/liboclgrind-rt.so", {"OCLGRIND_NUM_THREADS": "1"}
POCL = "libOpenCL.so.1", {"OCL_ICD_VENDORS": "pocl.icd", "POCL_MAX_PTHREAD_COUNT": "1"}
REPEATS = 7
SCALABLE = ["hash", "saxpy", "collatz", "reduce", "bsearch"]  # a larger grid is more of the same work

wavesim, opt, *sections = sys.argv[1:]
failures = []
os.environ["WAVESIM_CACHE"] = "off"


def goal(label, value, least=None, most=None):
    met = value >= least if least else value <= most
    bound = f"at least {least}" if least else f"at most {most}"
    print(f"  {label:<58}{value:9.2f}   {bound}: {'met' if met else 'MISSED'}")
    if not met:
        failures.append(label)


def expect_crc(label, crc, wanted):
    if crc != wanted:
        print(f"  {label}: WRONG OUTPUT, CRC {crc} and not {wanted}")
        failures.append(label)


def simulate(command, name, *words, scale=1):
    """The reports of one wavesim command on a kernel."""
    words = [wavesim, command, KERNELS / f"{name}.cl", "--json", *options(name, scale), *words]
    return json.loads(subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout)["functions"]


def kernel_seconds(command, name, *words, scale=1):
    reports = simulate(command, name, *words, scale=scale)
    return min(report["kernel_seconds"] for report in reports if "kernel_seconds" in report)


@functools.cache
def run(name, jobs=1, scale=1, target=()):
    """The least kernel time of `wavesim run`, and the CRC of the output."""
    words = ["--jobs", str(jobs), "--no-buffers", *target]
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder) / "output"
        simulate("run", name, *words, "--save", f"{LAUNCHES[name]['output']}={saved}", scale=scale)
        crc = zlib.crc32(saved.read_bytes())
    return kernel_seconds("run", name, *words, "--runs", str(REPEATS), scale=scale), crc


def run_opencl(platform, name, repeats):
    library, settings = platform
    words = [sys.executable, HERE / "opencl.py", library, name, str(repeats)]
    answer = json.loads(subprocess.check_output(words, env=os.environ | settings))
    return answer["seconds"], answer["crc32"]


def engines():
    print("Kernel time in ms, on one thread")
    print(f"  {'kernel':<12}{'wavesim':>9}{'Oclgrind':>10}{'PoCL':>8}{'Oclgrind/wavesim':>18}{'wavesim/PoCL':>14}")
    rows = []
    for name, launch in LAUNCHES.items():
        results = run(name), run_opencl(OCLGRIND, name, 1), run_opencl(POCL, name, REPEATS + 1)
        for program, (_, crc) in zip(["wavesim", "Oclgrind", "PoCL"], results):
            expect_crc(f"{name} on {program}", crc, launch["crc32"])
        own, oclgrind, pocl = (seconds * 1000 for seconds, _ in results)
        rows.append((oclgrind / own, own / pocl))
        print(f"  {name:<12}{own:9.2f}{oclgrind:10.0f}{pocl:8.2f}{oclgrind / own:18.0f}{own / pocl:14.2f}")
    faster, slower = zip(*rows)
    goal("times faster than Oclgrind, geometric mean", geometric_mean(faster), least=750)
    goal("times faster than Oclgrind, worst kernel", min(faster), least=250)
    goal("time over PoCL's, geometric mean", geometric_mean(slower), most=1.1)
    goal("time over PoCL's, worst kernel", max(slower), most=8)


def functions():
    print("Nanoseconds for each lane of a function of floats, and for the loop around it")
    rounds = 20000
    with tempfile.TemporaryDirectory() as folder:
        module = Path(folder) / "k.ll"
        for name in "fabs", "exp2", "log2", "sin", "amdgcn.rsq", "tan":
            module.write_text(function_loop(name, rounds))
            words = [wavesim, "run", module, "--grid=1", "--block=64", "--json", f"--runs={REPEATS}"]
            reports = json.loads(subprocess.check_output(words))["functions"]
            print(f"  {name:<12}{min(report['kernel_seconds'] for report in reports) / rounds / 64 * 1e9:9.2f}")


def backend():
    print("Kernel time in ms as IR and as machine code, on one thread")
    for gpu in "gfx900", "gfx1100":
        ratios = []
        for name, launch in LAUNCHES.items():
            _, crc = run(name, target=("--mcpu", gpu, "--backend"))
            # In turns, so that a busy spell of the machine slows both.
            words = ["--jobs", "1", "--no-buffers", "--mcpu", gpu, "--runs", "3"]
            times = [[kernel_seconds("run", name, *words, *more) for more in ([], ["--backend"])]
                     for _ in range(5)]
            ir, machine = map(min, zip(*times))
            expect_crc(f"{name} as machine code for {gpu}", crc, launch["crc32"])
            ratios.append(machine / ir)
            print(f"  {gpu:<9}{name:<12}{ir * 1000:9.2f}{machine * 1000:9.2f}{machine / ir:8.2f}")
        goal(f"machine code over IR on {gpu}, geometric mean", geometric_mean(ratios), most=2)


TRITON_SIZE = 256
TRITON_LAUNCHES = {"gfx1100": ("8,8", "64"), "gfx950": ("8,4", "128")}  # grid and block


def write_triton_operands(folder):
    """Small whole numbers, whose product is exact. Returns the options that pass them and expect it."""
    size = range(TRITON_SIZE)
    a, b = ([[(i * step + j * j) % 7 - 3 for j in size] for i in size] for step in (3, 5))
    c = [[sum(x * y for x, y in zip(row, column)) for column in zip(*b)] for row in a]
    for name, matrix, code in ("a", a, "e"), ("b", b, "e"), ("c", c, "f"):
        (folder / name).write_bytes(b"".join(struct.pack(f"<{TRITON_SIZE}{code}", *row) for row in matrix))
    return [f"--arg=0=@{folder / 'a'}", f"--arg=1=@{folder / 'b'}", f"--arg=2=f32:{TRITON_SIZE ** 2}",
            *(f"--arg={position}={TRITON_SIZE}" for position in (3, 4, 5)), f"--expect=2={folder / 'c'}"]


def matrices():
    plain = run("matmul")[0] / LAUNCHES["matmul"]["global"][0] ** 3
    print(f"Time for each multiply-add of Triton's f16 matmul, over the OpenCL matmul's {plain * 1e9:.2f} ns")
    with tempfile.TemporaryDirectory() as folder:
        operands = write_triton_operands(Path(folder))
        for gpu, (grid, block) in TRITON_LAUNCHES.items():
            for form, flags in ("IR", []), ("machine code", ["--backend"]):
                words = [wavesim, "run", HERE / "triton" / f"matmul-{gpu}.ll", "--mcpu", gpu, "--grid", grid,
                         "--block", block, *operands, "--json", "--no-buffers", "--jobs=1", f"--runs={REPEATS}", *flags]
                reports = json.loads(subprocess.check_output(words))["functions"]
                each = min(report["kernel_seconds"] for report in reports) / TRITON_SIZE ** 3
                goal(f"{gpu} as {form}: {each * 1e9:.2f} ns", each / plain, most=1)


def check():
    print("Checking verdicts on one launch (--runs 1), over a plain run of it")
    for name in LAUNCHES:
        words = ["--runs", "1", "--jobs", "1", "--max-steps", "100000000", "--kernel", name]
        commands = ["check", name, "--opt", opt], ["run", name, "--no-buffers"]
        times = [[kernel_seconds(*command, *words) for command in commands] for _ in range(4)]
        checked, plain = map(min, zip(*times))
        goal(f"{name}: {checked * 1000:.2f} ms over {plain * 1000:.2f} ms", checked / plain, most=1.5)


def jobs():
    print("Two threads against one, with ten times the grid")
    speedups = []
    for name in SCALABLE:
        (alone, wanted), (together, crc) = run(name, 1, 10), run(name, 2, 10)
        expect_crc(f"{name} at ten times the grid on two threads", crc, wanted)
        speedups.append(alone / together)
        print(f"  {name:<12}{alone * 1000:9.1f} ms{together * 1000:9.1f} ms{alone / together:8.2f}")
    for name, launch in LAUNCHES.items():
        expect_crc(f"{name} on two threads", run(name, 2)[1], launch["crc32"])
    goal("times faster, geometric mean", geometric_mean(speedups), least=1.7)


def peak_bytes(name, scale):
    words = [wavesim, "run", KERNELS / f"{name}.cl", *options(name, scale)]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as process:
        return os.wait4(process.pid, 0)[2].ru_maxrss * 1024


def scale():
    print("Ten times the grid, on one thread")
    for name in SCALABLE:
        goal(f"{name}: times as long", run(name, 1, 10)[0] / run(name)[0], most=11)
    small, large = peak_bytes("saxpy", 10), peak_bytes("saxpy", 20)
    buffers = buffer_bytes("saxpy", 10)
    print(f"  saxpy peaks at {small >> 20} MiB with {buffers >> 20} MiB of buffers,"
          f" and at {large >> 20} MiB with twice that")
    goal("bytes of memory for each further byte of buffers", (large - small) / buffers, most=1.5)


def growth():
    print("Processor time in ms at one and ten times the size, and their ratio")
    program = Path(wavesim).resolve()
    for case in CASES:
        small, large = (min(measure(program, opt, case, size).seconds for _ in range(2))
                        for size in (case.size, 10 * case.size))
        goal(f"{case.label} ({case.size}): {small * 1000:.0f}, {large * 1000:.0f}", large / small, most=15)
    print("Bytes of memory for each further byte of buffers")
    for case in WRONG_SAXPY, RACES:
        groups = 10 * case.size
        small, large = (measure(program, opt, case, size).peak_bytes for size in (groups, 2 * groups))
        buffers = groups * SAXPY_GROUP_BYTES
        goal(f"{case.label.split(',')[0]}: {small / 1e6:.0f} MB on {buffers / 1e6:.0f} MB", (large - small) / buffers,
             most=8)


def wall_seconds(words):
    start = time.perf_counter()
    subprocess.run(words, capture_output=True, check=True)
    return time.perf_counter() - start


def startup():
    commands = ([wavesim, "check", "--opt", opt, SMALL_FILE],
                [opt, "-passes=print<uniformity>", "-disable-output", SMALL_FILE])
    own, theirs = (min(wall_seconds(words) for _ in range(20)) for words in commands)
    print(f"Checking {SMALL_FILE.name} takes {own * 1000:.1f} ms, and opt alone {theirs * 1000:.1f} ms")
    goal("check over opt", own / theirs, most=2.5)


def time_application(words, cache="off", statuses=(0,)):
    """Wall and processor seconds of a program that must end with one of the statuses, and what it printed."""
    def processor_seconds():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start, before = time.perf_counter(), processor_seconds()
    done = subprocess.run(words, capture_output=True, text=True, env=os.environ | {"WAVESIM_CACHE": cache})
    if done.returncode not in statuses:
        sys.exit(f"{' '.join(map(str, words))} failed with status {done.returncode}:\n{done.stderr[-2000:]}")
    return time.perf_counter() - start, processor_seconds() - before, done.stdout


def compare_applications(own, theirs, least):
    for name, (wall, processor, _) in ("wavesim", own), ("Oclgrind", theirs):
        print(f"  {name:<12}{wall:9.2f} s, and {processor:.2f} s of processor time")
    goal(f"times as fast ({theirs[1] / own[1]:.1f} by processor time)", theirs[0] / own[0], least=least)


def launches():
    print("Gaussian elimination in 126 launches, with a cold cache")
    with tempfile.TemporaryDirectory() as folder:
        gauss = Path(folder) / "gauss"
        subprocess.run(["cc", "-O2", HERE / "gauss.c", "-lOpenCL", "-o", gauss], check=True)
        times = [(time_application([wavesim, "exec", "--", gauss], f"{folder}/cache{i}"),
                  time_application(["oclgrind", gauss])) for i in range(REPEATS)]
    compare_applications(*map(min, zip(*times)), least=1)


def gemm():
    print("CLBlast's test of GEMM, with a warm cache")
    with tempfile.TemporaryDirectory() as cache:
        cold, *warm = (time_application([wavesim, "exec", "--", "clblast_test_xgemm"], cache) for _ in range(3))
    # Under Oclgrind 21.10, each of CLBlast's tests aborts as it exits.
    # With less local memory than wavesim's GPU has, CLBlast would skip many cases there.
    theirs = time_application(["oclgrind", "--local-mem-size", "65536", "clblast_test_xgemm"],
                              statuses=(0, 1, -signal.SIGABRT, -signal.SIGSEGV))
    own_cases, their_cases = (sum(map(int, re.findall(r"(\d+) test\(s\) passed", printed)))
                              for _, _, printed in (min(warm), theirs))
    print(f"  wavesim passes {own_cases} cases, and takes {cold[0]:.2f} s with a cold cache;"
          f" Oclgrind passes {their_cases}")
    if not 0 < their_cases <= own_cases or theirs[2].count("Starting tests") != cold[2].count("Starting tests"):
        print("  THE TWO DID NOT GO THROUGH THE SAME TESTS")
        failures.append("cases of GEMM")
    compare_applications(min(warm), theirs, least=20)


sys.stdout.reconfigure(line_buffering=True)
for section in (engines, functions, backend, matrices, check, jobs, scale, growth, startup, launches, gemm):
    if not sections or section.__name__ in sections:
        section()
        print()
sys.exit(1 if failures else 0)
