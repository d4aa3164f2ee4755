"""What wavesim costs on inputs of a chosen size. docs/performance.md has the method."""

import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import shapes

ALL_UNIFORM = "UniformityInfo for function 'k':\nALL VALUES UNIFORM\n"
SAXPY_GROUP_BYTES = 2 * 4 * 256


class Cost(NamedTuple):
    seconds: float  # of the processor, with those of all child processes
    peak_bytes: int


class Case(NamedTuple):
    label: str
    size: int
    module: Callable[[int], str]
    command: Callable[[int], str]  # it finds the module in k.ll
    status: int = 0


def saxpy_launch(groups: int) -> str:
    items = groups * 256
    return f"--grid {groups} --block 256 --arg x=f32:{items}:iota --arg y=f32:{items}:iota"


WRONG_SAXPY = Case("diff of a wrong saxpy, workgroups", 400, lambda _: shapes.saxpy("fadd"),
                   lambda groups: f"diff k.ll wrong.ll --runs 1 {saxpy_launch(groups)}", 1)
RACES = Case("run --races of saxpy, workgroups", 4000, lambda _: shapes.saxpy("fadd"),
             lambda groups: f"run k.ll --races --no-buffers {saxpy_launch(groups)}")
CASES = [
    Case("check, wrong verdicts", 2000, shapes.divergent_values, lambda _: "check k.ll --verdicts uniform.txt", 1),
    Case("diff, kernels and variables", 400, shapes.kernels_and_variables, lambda _: "diff k.ll k.ll"),
    Case("diff, divergent operands", 4000, shapes.divergent_operands, lambda _: "diff k.ll k.ll"),
    Case("run, cases of a switch", 16000, shapes.switch_cases, lambda _: "run k.ll --no-buffers"),
    Case("check, unnamed values", 4000, shapes.unnamed_values, lambda _: "check k.ll"),
    Case("diff, bytes of a zero variable", 1 << 26, shapes.zero_variable, lambda _: "diff k.ll k.ll"),
    Case("check, loops around stand-ins", 2, shapes.stand_in_loops, lambda _: "check k.ll"),
    Case("check, endless loops", 1, shapes.endless_loops, lambda _: "check k.ll", 3),
    WRONG_SAXPY,
    RACES,
]


def measure(wavesim: Path, opt: str, case: Case, size: int) -> Cost:
    words = [wavesim, *case.command(size).split()]
    if words[1] == "check" and "--verdicts" not in words:
        words += ["--opt", opt]
    with tempfile.TemporaryDirectory() as folder:
        for name, text in ("k.ll", case.module(size)), ("wrong.ll", shapes.saxpy("fsub")), ("uniform.txt", ALL_UNIFORM):
            Path(folder, name).write_text(text)
        with subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) != case.status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), words)
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)
