"""Calls of wavesim and opt."""

import json
import os
import shlex
import subprocess
from dataclasses import dataclass

TIMEOUT_SECONDS = 600

os.environ["WAVESIM_CACHE"] = "off"


class BenchmarkError(Exception):
    """The cases could not be made."""


def execute(words):
    return subprocess.run(words, capture_output=True, text=True, errors="replace", timeout=TIMEOUT_SECONDS)


def require(words):
    done = execute(words)
    if done.returncode:
        raise BenchmarkError(f"{shlex.join(map(str, words))} failed:\n{done.stderr}")
    return done


def report(words, name):
    """What a wavesim command says of one function. Its status is `error` if it says nothing."""
    try:
        done = execute([*words, "--json"])
    except subprocess.TimeoutExpired:
        return {"status": "error", "reason": f"no answer in {TIMEOUT_SECONDS} s"}
    functions = json.loads(done.stdout)["functions"] if done.returncode in (0, 1, 3) and done.stdout else []
    for function in functions:
        if function["name"] == name:
            return function
    return {"status": "error", "reason": f"exit status {done.returncode}: {done.stderr.strip()}"}


@dataclass
class Tools:
    wavesim: str
    opt: str

    def command(self, verb, name, *words):
        """The kernel is named, since clang leaves other functions beside it. The benchmark shares out the cores."""
        return [self.wavesim, verb, *map(str, words), "--kernel", name, "--jobs", "1"]

    def compile(self, source, level, path):
        """Saves the IR that wavesim makes of a source. `rewrite` needs a pass; this one has nothing to do."""
        require([self.wavesim, "rewrite", source, f"-O{level}", "--cflag=-g0", "--passes", "legalize-lane-select",
                 "-o", path])

    def verifies(self, path):
        return execute([self.opt, "-passes=verify", "-disable-output", path]).returncode == 0

    def uniformity(self, path):
        return require([self.opt, "-passes=print<uniformity>", "-disable-output", path]).stderr
