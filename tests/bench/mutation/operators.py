"""The ways to change one instruction. Each takes a line of IR, bare of indent and metadata, and yields others."""

import re
import struct

TYPE = r"(?:<\d+ x \w+>|i\d+|half|float|double)"
VALUE = r"(?:%[-\w.]+|[-+\w.]+|splat \([^)]*\)|<[^>]*>)"
FLAGS = r"(?:(?:nuw|nsw|exact|disjoint|samesign|nneg|fast|contract|nnan|ninf|nsz|arcp|afn|reassoc) )*"
OPERATORS = ["add sub mul and or xor", "shl lshr ashr", "udiv sdiv urem srem", "fadd fsub fmul fdiv"]
PREDICATES = {"icmp": "eq ne ult ule ugt uge slt sle sgt sge", "fcmp": "oeq une olt ole ogt oge"}
ATOMICS = ["add sub or xor xchg umax umin", "fadd fsub fmax fmin"]
CASTS = ["zext sext", "uitofp sitofp", "fptoui fptosi"]
INTRINSICS = [
    "smin smax umin umax", "minnum maxnum copysign", "fabs sqrt floor ceil rint trunc exp exp2 log log2",
    "ctlz cttz", "ctpop bitreverse", "fshl fshr", "amdgcn.rcp amdgcn.rsq amdgcn.sqrt amdgcn.exp2 amdgcn.log",
    "amdgcn.workitem.id.x amdgcn.workitem.id.y amdgcn.workgroup.id.x amdgcn.workgroup.id.y",
    "amdgcn.mbcnt.lo amdgcn.mbcnt.hi", "amdgcn.ds.bpermute amdgcn.ds.permute",
]
COMMUTATIVE = "add mul and or xor fadd fmul".split()

BINARY = re.compile(rf"(?P<result>\S+) = (?P<op>{'|'.join(' '.join(OPERATORS).split())}) (?P<flags>{FLAGS})"
                    rf"(?P<type>{TYPE}) (?P<a>{VALUE}), (?P<b>{VALUE})$")
COMPARE = re.compile(rf"(?P<result>\S+) = (?P<op>[if]cmp) (?P<flags>{FLAGS})(?P<predicate>\w+) "
                     rf"(?P<type>{TYPE}) (?P<a>{VALUE}), (?P<b>{VALUE})$")
SELECT = re.compile(rf"(?P<result>\S+) = select {FLAGS}i1 {VALUE}, (?P<type>{TYPE}) (?P<a>{VALUE}), "
                    rf"{TYPE} (?P<b>{VALUE})$")
CALL = re.compile(rf"(?P<result>\S+) = (?:tail )?call [^@]*?(?P<type>{TYPE}) @(?P<callee>[\w.]+)\((?P<arguments>.*)\)")
LOAD = re.compile(rf"(?P<result>\S+) = load (?P<type>{TYPE}),")
CAST = re.compile(rf"(?P<result>\S+) = (?P<op>\w+) (?P<flags>{FLAGS}){TYPE} {VALUE} to (?P<type>{TYPE})$")
ATOMIC = re.compile(r"\S+ = atomicrmw (?:volatile )?(?P<op>\w+) ")
BRANCH = re.compile(r"br i1 (?P<condition>\S+), label (?P<a>\S+), label (?P<b>\S+)$")
# Not an alignment, an address space, or the length of a type.
NUMBER = re.compile(r"(?<= )(?<!align )(?:0x[0-9A-F]{16}|-?\d\.\d+e[-+]\d+|-?\d+)(?=[,)>]|$| syncscope| monotonic)")


def put(match, **parts):
    """The matched line, with other text for some groups."""
    line = match.string
    for group in sorted(parts, key=match.start, reverse=True):
        line = line[:match.start(group)] + parts[group] + line[match.end(group):]
    return line


def others(word, families):
    return [other for family in families if word in family.split() for other in family.split() if other != word]


def copy(match, value):
    return f"{match['result']} = bitcast {match['type']} {value} to {match['type']}"


def other_operator(line):
    if match := BINARY.match(line):
        for op in others(match["op"], OPERATORS):
            yield put(match, op=op, flags=match["flags"] if op.startswith("f") else "")


def other_predicate(line):
    if match := COMPARE.match(line):
        for predicate in PREDICATES[match["op"]].split():
            if predicate != match["predicate"]:
                yield put(match, predicate=predicate, flags=match["flags"].replace("samesign ", ""))


def other_atomic(line):
    if match := ATOMIC.match(line):
        yield from (put(match, op=op) for op in others(match["op"], ATOMICS))


def other_cast(line):
    if match := CAST.match(line):
        yield from (put(match, op=op, flags="") for op in others(match["op"], CASTS))


def other_intrinsic(line):
    if match := re.search(r"@llvm\.(?P<name>[\w.]+?)(?:\.(?:v\d+)?[if]\d+)*\(", line):
        for name in others(match["name"], INTRINSICS):
            yield re.sub(r"range\([^)]*\) ", "", put(match, name=name))


def shifted(number, step):
    if re.fullmatch(r"-?\d+", number):
        return str(int(number) + step)
    value = struct.unpack(">d", bytes.fromhex(number[2:]))[0] if number.startswith("0x") else float(number)
    if abs(value) > 2 ** 24:
        return number
    single = struct.unpack("f", struct.pack("f", value + step))[0]
    return "0x" + struct.pack(">d", single).hex().upper()


def off_by_one(line):
    if re.search(r"= alloca |@llvm\.(lifetime|assume)", line):
        return
    for match in NUMBER.finditer(line):
        if not re.search(r"range\([^)]*$", line[:match.start()]):
            yield from (line[:match.start()] + shifted(match[0], step) + line[match.end():] for step in (1, -1))


def swapped_operands(line):
    match = BINARY.match(line) or COMPARE.match(line) or SELECT.match(line)
    if match and match.groupdict().get("op") not in COMMUTATIVE:
        yield put(match, a=match["b"], b=match["a"])


def constant_result(line):
    if match := COMPARE.match(line):
        yield from (f"{match['result']} = bitcast i1 {value} to i1" for value in ("false", "true"))
    elif match := BINARY.match(line) or SELECT.match(line) or CALL.match(line) or LOAD.match(line) or CAST.match(line):
        yield copy(match, "zeroinitializer")
        if not match["type"].startswith("<"):
            yield copy(match, "1" if match["type"].startswith("i") else "1.0")


def operand_result(line):
    if match := BINARY.match(line) or SELECT.match(line):
        yield from (copy(match, match[side]) for side in "ab")
    elif match := CALL.match(line):
        values = re.findall(rf"(?:^|, ){match['type']} (?:noundef )?(%[-\w.]+)", match["arguments"])
        yield from (copy(match, value) for value in values)


def swapped_branch(line):
    if match := BRANCH.match(line):
        yield put(match, a=match["b"], b=match["a"])


def fixed_branch(line):
    if match := BRANCH.match(line):
        yield from (put(match, condition=value) for value in ("false", "true"))


def dropped_store(line):
    if line.startswith("store ") or ATOMIC.match(line):  # an atomic whose result is used will not verify
        yield "; dropped"


def dropped_barrier(line):
    if "@llvm.amdgcn.s.barrier(" in line:
        yield "; dropped"


ALL = [other_operator, other_predicate, other_atomic, other_cast, other_intrinsic, off_by_one, swapped_operands,
       constant_result, operand_result, swapped_branch, fixed_branch, dropped_store, dropped_barrier]
