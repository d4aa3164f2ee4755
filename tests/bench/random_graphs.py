"""Writes kernels with random control flow, for precision.py. They need not end."""
import random
from collections.abc import Callable
from pathlib import Path

Graph = list[list[int]]  # the successors of each block; block 0 is the entry

MAX_BLOCKS = 16
FLAGS = 4
KERNELS_PER_FILE = 100


def reachable(graph: Graph, without: int | None = None) -> set[int]:
    seen, work = set(), [0]
    while work:
        block = work.pop()
        if block != without and block not in seen:
            seen.add(block)
            work += graph[block]
    return seen


def dominators(graph: Graph) -> list[list[int]]:
    beside = [reachable(graph, without=block) for block in range(len(graph))]
    return [[above for above in range(len(graph)) if block not in beside[above]] for block in range(len(graph))]


def is_reducible(graph: Graph) -> bool:
    """Whether no cycle is left without the edges that lead to a dominator."""
    above = dominators(graph)
    left = {block: {to for to in targets if to not in above[block]} for block, targets in enumerate(graph)}
    while sinks := [block for block, targets in left.items() if not targets & left.keys()]:
        for block in sinks:
            del left[block]
    return not left


def random_graph(rng: random.Random, reducible: bool) -> Graph:
    """Every block is reached, and can reach a return."""
    count, wild_share = rng.randint(4, MAX_BLOCKS), rng.uniform(0.1, 0.7)

    def near(block: int) -> int:
        return rng.randint(block + 1, min(block + 3, count - 1))

    def targets(block: int) -> list[int]:
        more = [rng.randrange(1, count) if rng.random() < wild_share else near(block)
                for _ in range(rng.choice([0] * 6 + [1] * 12 + [2, 3]))]
        return [] if block and rng.random() < 0.03 else rng.sample([near(block), *more], 1 + len(more))

    while True:
        graph = [targets(block) for block in range(count - 1)] + [[]]
        if len(reachable(graph)) == count and is_reducible(graph) == reducible:
            return graph


class KernelWriter:
    """Gives each block a phi, a counter and a sum, of values that dominate them.

    %time tells a lane's path so far. Conditions that hash it change between rounds; flags do not.
    """

    def __init__(self, rng: random.Random, graph: Graph) -> None:
        self.rng, self.graph, self.above = rng, graph, dominators(graph)
        self.divergent_share = rng.uniform(0.1, 0.6)
        self.invariant_share = rng.choice([0, 0.3, 0.9])

    def operand(self, block: int, own_names: list[str]) -> str:
        if self.rng.random() < 0.25:
            return self.rng.choice(["%n", "0", "1", "2", "3"])
        source = self.rng.choice([block, self.rng.choice(self.above[block])])
        return f"%{self.rng.choice(own_names if source == block else ['phi', 'count', 'next', 'sum'])}{source}"

    def phis(self, block: int) -> list[str]:
        sources = [source for source, targets in enumerate(self.graph) for to in targets if to == block]

        def phi(name: str, incoming: Callable[[int], str]) -> str:
            values = {source: incoming(source) for source in sources}
            edges = ", ".join(f"[{values[source]}, %b{source}]" for source in sources)
            return f"%{name}{block} = " + (f"phi i32 {edges}" if sources else "add i32 %n, 1")

        return [phi("time", lambda source: f"%tick{source}"),
                phi("phi", lambda source: self.operand(source, ["phi", "next", "sum"])),
                phi("count", lambda source: f"%next{block}" if block in self.above[source] else
                    self.rng.choice(["0", f"%next{source}"]))]

    def key(self, block: int, divergent: bool) -> str:
        if divergent:
            return f"add i32 %tick{block}, %id"
        if self.rng.random() < 0.5:
            return f"call i32 @llvm.amdgcn.readfirstlane.i32(i32 %tick{block})"
        return f"add i32 %n, {self.operand(block, ['phi', 'next'])}"

    def terminator(self, block: int) -> list[str]:
        labels = [f"label %b{to}" for to in self.graph[block]]
        if len(labels) < 2:
            return [f"br {labels[0]}" if labels else "ret void"]
        divergent = self.rng.random() < self.divergent_share
        if len(labels) == 2 and self.rng.random() < self.invariant_share:
            return [f"br i1 %{'lane' if divergent else 'flag'}{self.rng.randrange(FLAGS)}, {', '.join(labels)}"]
        lines = [f"%key{block} = {self.key(block, divergent)}",
                 f"%hash{block} = mul i32 %key{block}, {self.rng.getrandbits(31) | 1}"]
        if len(labels) == 2:
            return lines + [f"%c{block} = icmp slt i32 %hash{block}, 0", f"br i1 %c{block}, {', '.join(labels)}"]
        cases = " ".join(f"i32 {case}, {label}" for case, label in enumerate(labels[1:]))
        return lines + [f"%c{block} = lshr i32 %hash{block}, 30", f"switch i32 %c{block}, {labels[0]} [{cases}]"]

    def block(self, block: int) -> str:
        start = [] if block else ["%id = call i32 @llvm.amdgcn.workitem.id.x()"] + [
            f"%bits{i} = lshr i32 %id, {i}\n  %lane{i} = trunc i32 %bits{i} to i1" for i in range(FLAGS)]
        work = [f"%tick{block} = add i32 %time{block}, {self.rng.randint(1, 999)}",
                f"%next{block} = add i32 %count{block}, 1",
                f"%sum{block} = add i32 {self.operand(block, ['phi'])}, {self.operand(block, ['next'])}"]
        return "\n  ".join([f"b{block}:", *start, *self.phis(block), *work, *self.terminator(block)]) + "\n"

    def kernel(self, name: str) -> str:
        flags = "".join(f", i1 %flag{i}" for i in range(FLAGS))
        body = "".join(map(self.block, range(len(self.graph))))
        return f"define amdgpu_kernel void @{name}(i32 %n{flags}) {{\n{body}}}\n"


def write_kernels(folder: Path, reducible: bool, count: int, seed: int) -> list[Path]:
    rng, files = random.Random(seed), []
    for first in range(0, count, KERNELS_PER_FILE):
        kernels = [KernelWriter(rng, random_graph(rng, reducible)).kernel(f"k{number}")
                   for number in range(first, min(first + KERNELS_PER_FILE, count))]
        files.append(folder / f"graphs-{first}.ll")
        files[-1].write_text("\n".join(kernels))
    return files
