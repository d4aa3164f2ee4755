"""operations.py GPU [OPTION...]: holds llc's code for each operation and type against the IR.

Each operation is a function, whose arguments differ by lane, and a kernel, whose arguments do not.
So both the vector and the scalar instructions are used.
"""

import json
import re
import subprocess
import sys

INTEGERS = ["i8", "i16", "i32", "i64", "<2 x i16>", "<4 x i8>"]
FLOATS = ["half", "float", "double", "<2 x half>", "<2 x float>"]
SPACES = {"global": "addrspace(1)", "local": "addrspace(3)", "flat": ""}


def suffix(kind):
    names = {"half": "f16", "float": "f32", "double": "f64", "bfloat": "bf16"}
    count, _, element = kind.strip("<>").rpartition(" x ")
    return (f"v{count}" if count else "") + names.get(element, element)


def like(kind, element):
    return re.sub(r"\w+(?=>|$)", element, kind, count=1)


def splat(kind, value):
    match = re.fullmatch(r"<(\d+) x (\w+)>", kind)
    return "<" + ", ".join([f"{match[2]} {value}"] * int(match[1])) + ">" if match else str(value)


def call(name, kind, *operands, result="r"):
    return f"%{result} = call {kind} @llvm.{name}.{suffix(kind)}({', '.join(f'{kind} %{x}' for x in operands)})"


def integer_cases(t):
    for op in "add", "sub", "mul", "and", "or", "xor", "udiv", "sdiv", "urem", "srem":
        guard = f"%d = or {t} %b, {splat(t, 1)}; %e = and {t} %d, {splat(t, 127)}"
        yield op, t, t, f"{guard}; %r = {op} {t} %a, {'%e' if op[1:] in ('div', 'rem') else '%b'}"
    for op in "shl", "lshr", "ashr":
        yield op, t, t, f"%s = and {t} %b, {splat(t, 7)}; %r = {op} {t} %a, %s"
    for op in "umin", "umax", "smin", "smax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat":
        yield op, t, t, call(op, t, "a", "b")
    for op in "umin", "smax":
        yield op + "3", t, t, call(op, t, "a", "b", result="m") + ";" + call(op, t, "m", "c")
    for op in "ctpop", "bitreverse":
        yield op, t, t, call(op, t, "a")
    for op in "ctlz", "cttz", "abs":
        yield op, t, t, call(op, t, "a")[:-1] + ", i1 false)"
    for op in "fshl", "fshr":
        yield op, t, t, call(op, t, "a", "b", "c")
    for predicate in "eq", "ne", "ult", "uge", "slt", "sle", "sgt":
        yield predicate, t, t, f"%p = icmp {predicate} {t} %a, %b; %r = select {like(t, 'i1')} %p, {t} %c, {t} %b"
    yield "mad", t, t, f"%m = mul {t} %a, %b; %r = add {t} %m, %c"
    yield "bfi", t, t, f"%x = xor {t} %b, %c; %y = and {t} %x, %a; %r = xor {t} %y, %c"
    for op, to in ("uitofp", "float"), ("sitofp", "float"), ("sitofp", "double"), ("uitofp", "half"):
        yield op + to, t, like(t, to), f"%r = {op} {t} %a to {like(t, to)}"


def float_cases(t):
    for op in "fadd", "fsub", "fmul", "fdiv":
        yield op, t, t, f"%r = {op} {t} %a, %b"
    for op in "floor", "ceil", "trunc", "rint", "round", "sqrt", "canonicalize":
        yield op, t, t, call(op, t, "a")
    for op in "minnum", "maxnum", "copysign":
        yield op, t, t, call(op, t, "a", "b")
    yield "fma", t, t, call("fabs", t, "a", result="p") + f"; %n = fneg {t} %c;" + call("fma", t, "p", "b", "n")
    for predicate in "oeq", "one", "olt", "ord", "uge", "une", "uno":
        yield predicate, t, t, f"%p = fcmp {predicate} {t} %a, %b; %r = select {like(t, 'i1')} %p, {t} %c, {t} %b"
    for op, to in ("fptosi", "i32"), ("fptoui", "i32"), ("fptosi", "i16"), ("fptoui", "i64"):
        yield op + to, t, like(t, to), f"%r = {op} {t} %a to {like(t, to)}"
    for op, to in [("fpext", "float")] if "half" in t else [("fptrunc", "half")]:
        yield op, t, like(t, to), f"%r = {op} {t} %a to {like(t, to)}"


def arithmetic():
    cases = [case for t in INTEGERS for case in integer_cases(t)] + [case for t in FLOATS for case in float_cases(t)]
    for name, t, result, body in cases:
        lines, arguments = body.replace(";", "\n"), f"{t} %a, {t} %b, {t} %c"
        yield f"define {result} @{name}.{suffix(t)}({arguments}) {{\n{lines}\nret {result} %r\n}}"
        yield (f"define amdgpu_kernel void @uniform.{name}.{suffix(t)}(ptr addrspace(1) %out, {arguments}) {{\n"
               f"{lines}\nstore {result} %r, ptr addrspace(1) %out\nret void\n}}")


def memory():
    for space, spelling in SPACES.items():
        pointer = f"ptr {spelling}"
        for t in "i32", "i64":
            for op in "xchg add sub and or xor min max umin umax uinc_wrap udec_wrap nand".split():
                yield (f"define {t} @{space}.{op}.{t}({pointer} %p, {t} %x) {{\n"
                       f'%r = atomicrmw {op} {pointer} %p, {t} %x syncscope("agent") monotonic\nret {t} %r\n}}')
            yield (f"define {t} @{space}.cmpxchg.{t}({pointer} %p, {t} %x, {t} %y) {{\n"
                   f"%s = cmpxchg {pointer} %p, {t} %x, {t} %y seq_cst seq_cst\n"
                   f"%r = extractvalue {{{t}, i1}} %s, 0\nret {t} %r\n}}")
        for op in "fadd", "fmin", "fmax":
            yield (f"define float @{space}.{op}({pointer} %p, float %x) {{\n"
                   f'%r = atomicrmw {op} {pointer} %p, float %x syncscope("agent") monotonic, '
                   "!amdgpu.no.fine.grained.memory !{}, !amdgpu.ignore.denormal.mode !{}\nret float %r\n}")
    for space, spelling in {**SPACES, "private": "addrspace(5)"}.items():
        pointer = f"ptr {spelling}"
        for t in "i8", "i16", "i32", "<2 x i32>", "<3 x i32>", "<4 x i32>":
            yield (f"define {t} @{space}.move.{suffix(t)}({pointer} %p, {t} %x) {{\n"
                   f"%q = getelementptr i8, {pointer} %p, i32 32\n%r = load {t}, {pointer} %q, align 4\n"
                   f"store {t} %x, {pointer} %p, align 4\nret {t} %r\n}}")
        for half in 0, 1:
            yield (f"define <2 x i16> @{space}.half.{half}({pointer} %p, <2 x i16> %x) {{\n"
                   f"%b = load i8, {pointer} %p\n%w = sext i8 %b to i16\n"
                   f"%h = extractelement <2 x i16> %x, i32 {half}\nstore i16 %h, {pointer} %p\n"
                   f"%r = insertelement <2 x i16> %x, i16 %w, i32 {half}\nret <2 x i16> %r\n}}")


gpu, *options = sys.argv[1:]
module = "\n".join([*arithmetic(), *memory()])
answer = subprocess.run(["wavesim", "diff", "-", "--backend", "--mcpu", gpu, "--runs", "3", "--json", *options],
                        input=module, capture_output=True, text=True)
functions = json.loads(answer.stdout)["functions"]
assert len(functions) == module.count("define "), answer.stderr
for function in functions:
    if function["status"] != "ok":
        print(function["name"], function["status"], function["summary"], *(x["message"] for x in function["findings"]))
print(sum(function["status"] == "ok" for function in functions), "of", len(functions), "agree")
