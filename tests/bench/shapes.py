"""Modules that grow with one number, each in its own way."""

from collections.abc import Iterable

LANE_ID = "call i32 @llvm.amdgcn.workitem.id.x()"
GLOBAL = "ptr addrspace(1)"


def kernel(lines: Iterable[str], result: str, name: str = "k") -> str:
    """Each lane runs the lines, which may use %lane and the argument %n, and stores the result."""
    return "\n".join([f"define amdgpu_kernel void @{name}({GLOBAL} %out, i32 %n) {{", "start:",
                      f"%lane = {LANE_ID}", *lines,
                      f"%own = getelementptr i32, {GLOBAL} %out, i32 %lane",
                      f"store i32 {result}, {GLOBAL} %own", "ret void", "}", ""])


def divergent_values(count: int) -> str:
    """None follows from another."""
    return kernel((f"%id{i} = {LANE_ID}" for i in range(count)), "%lane")


def kernels_and_variables(count: int) -> str:
    return "".join(f"@v{i} = addrspace(1) global i32 {i}\n" + kernel([f"%sum = add i32 %n, {i}"], "%sum", f"k{i}")
                   for i in range(count))


def divergent_operands(count: int) -> str:
    return kernel((f"%read{i} = call i32 @llvm.amdgcn.readlane(i32 %n, i32 %lane)" for i in range(count)), "%lane")


def switch_cases(count: int) -> str:
    cases = range(count)
    return kernel(["switch i32 %lane, label %join [", *(f"i32 {i}, label %case{i}" for i in cases), "]",
                   *(f"case{i}: br label %join" for i in cases),
                   "join: %chosen = phi i32 [-1, %start]" + "".join(f", [{i}, %case{i}]" for i in cases)], "%chosen")


def unnamed_values(count: int) -> str:
    return kernel(["%0 = xor i32 %lane, %n", *(f"%{i + 1} = mul i32 %{i}, %n" for i in range(count))], f"%{count}")


def zero_variable(size: int) -> str:
    """Only its first and its last byte are used."""
    return f"@zeros = addrspace(1) global [{size} x i8] zeroinitializer\n" + kernel(
        [f"%last = load i8, {GLOBAL} getelementptr (i8, {GLOBAL} @zeros, i64 {size - 1})",
         f"store i8 7, {GLOBAL} @zeros", "%wide = zext i8 %last to i32"], "%wide")


def stand_in_loops(count: int) -> str:
    """Each goes on while a function that is not defined says so."""
    return "declare i1 @again()\ndeclare <8 x float> @next(<8 x float>)\n" + "".join(
        f"""define <8 x float> @f{i}(<8 x float> %first) {{
            start: br label %loop
            loop: %old = phi <8 x float> [%first, %start], [%new, %loop]
              %new = call <8 x float> @next(<8 x float> %old)
              %again = call i1 @again()
              br i1 %again, label %loop, label %end
            end: ret <8 x float> %new
            }}\n""" for i in range(count))


def endless_loops(count: int) -> str:
    """Each adds undefined vectors, which goes lane by lane, until its budget is spent."""
    return "".join(kernel(["%stays = icmp ne i32 %n, 0", "br label %loop",
                           "loop: %old = phi <8 x float> [undef, %start], [%new, %loop]",
                           "%new = fadd <8 x float> %old, %old", "br i1 %stays, label %loop, label %end", "end:"],
                          "%lane", f"k{i}") for i in range(count))


def saxpy(operation: str) -> str:
    """With `operation` for its addition, in workgroups of 256."""
    return f"""define amdgpu_kernel void @saxpy({GLOBAL} noalias %y, {GLOBAL} noalias %x) {{
               %group = call i32 @llvm.amdgcn.workgroup.id.x()
               %lane = {LANE_ID}
               %first = mul i32 %group, 256
               %item = add i32 %first, %lane
               %from = getelementptr float, {GLOBAL} %x, i32 %item
               %to = getelementptr float, {GLOBAL} %y, i32 %item
               %a = load float, {GLOBAL} %from
               %b = load float, {GLOBAL} %to
               %scaled = fmul float %a, 2.0
               %result = {operation} float %scaled, %b
               store float %result, {GLOBAL} %to
               ret void
               }}\n"""


def function_loop(name: str, rounds: int) -> str:
    """Calls an intrinsic of one float on numbers from 1 to 84."""
    return f"""define amdgpu_kernel void @k() {{
entry:
  %id = {LANE_ID}
  %first = uitofp i32 %id to float
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %offset = phi float [1.0, %entry], [%further, %loop]
  %x = fadd float %first, %offset
  %y = call float @llvm.{name}(float %x)
  %further = fadd float %offset, 0.0009765625
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, {rounds}
  br i1 %more, label %loop, label %end
end:
  ret void
}}
"""
