// Memory that belongs to the caller: it persists, can be shared, is sparse, and can be rolled back.
#include "fixture.h"

#include "sim/llvm/program.h"

#define ID "  %%id = call i32 @llvm.amdgcn.workitem.id.x()\n"

static uint32_t word_at(Object *object, uint64_t offset)
{
    cr_assert(object_reach_range(object, offset, offset + 4));
    Lane value = object_read(object, offset, 4, 0, 0);
    cr_assert(is_defined(value));
    return value.bits;
}

static Object *zeroed_buffer(Memory *memory, uint64_t size)
{
    Object *object = memory_allocate(memory, &(Object){.name = "a buffer", .limit = size});
    object_make_zero(object);
    return object;
}

static ArgumentSpec pointer_to(const Object *object, uint64_t offset)
{
    return (ArgumentSpec){ARGUMENT_POINTER, .address = object->base + offset};
}

// Returns whether threads shared the run.
static bool launch_in(Memory *memory, const IrFunction *kernel, LaunchRequest request,
                      uint32_t jobs, FaultKind ending)
{
    g_autoptr(Program) program = program_new(kernel, (ProgramOptions){.memory = memory}, NULL);
    g_autoptr(Launch) launch =
        launch_new(program_signature(program), &request, &(InputId){0}, NULL);
    g_autoptr(Outcome) outcome =
        run_program(program, launch, (RunOptions){MODE_DIAGNOSING, 1000, .jobs = jobs});
    cr_assert_eq(outcome->stop.kind, ending, "%s", outcome->stop.message);
    return outcome->was_shared;
}

Test(memory, buffers_and_variables_outlive_a_launch)
{
    g_autoptr(IrModule) module = parse(
        "@total = addrspace(1) global i32 5\n"
        "define amdgpu_kernel void @add() {\n"
        "  %%old = atomicrmw add ptr addrspace(1) @total, i32 1 monotonic\n  ret void\n}\n"
        "define amdgpu_kernel void @take(ptr addrspace(1) %%out) {\n"
        "  %%total = load i32, ptr addrspace(1) @total\n"
        "  %%old = atomicrmw add ptr addrspace(1) %%out, i32 %%total monotonic\n  ret void\n}\n");
    g_autoptr(Memory) memory = memory_new();
    Object *out = zeroed_buffer(memory, 4);
    ArgumentSpec argument = pointer_to(out, 0);
    for (int round = 0; round < 2; round++) {
        launch_in(memory, module->functions[0], (LaunchRequest){{1, 1, 1}, {10, 1, 1}}, 1,
                  FAULT_NONE);
        launch_in(memory, module->functions[1], (LaunchRequest){{1, 1, 1}, {1, 1, 1}, &argument, 1},
                  1, FAULT_NONE);
    }
    cr_assert_eq(word_at(out, 0), 15 + 25);
}

Test(memory, two_arguments_can_point_into_one_buffer)
{
    g_autoptr(IrModule) module = parse(
        "define amdgpu_kernel void @k(ptr addrspace(1) %%a, ptr addrspace(1) %%b) {\n"
        "  %%second = getelementptr i32, ptr addrspace(1) %%a, i32 1\n"
        "  store i32 7, ptr addrspace(1) %%second\n  %%seen = load i32, ptr addrspace(1) %%b\n"
        "  store i32 %%seen, ptr addrspace(1) %%a\n  ret void\n}\n");
    g_autoptr(Memory) memory = memory_new();
    Object *buffer = zeroed_buffer(memory, 8);
    ArgumentSpec arguments[] = {pointer_to(buffer, 0), pointer_to(buffer, 4)};
    LaunchRequest request = {{1, 1, 1}, {1, 1, 1}, arguments, 2};
    launch_in(memory, module->functions[0], request, 1, FAULT_NONE);
    cr_assert_eq(word_at(buffer, 0), 7);
    memory_release(memory, buffer);
    launch_in(memory, module->functions[0], request, 1, FAULT_OUT_OF_BOUNDS);
}

Test(memory, a_far_store_gives_contents_only_to_its_page)
{
    g_autoptr(IrModule) module =
        parse("define amdgpu_kernel void @k(ptr addrspace(1) %%out) {\n" ID
              "  %%far = getelementptr [1048576 x i8], ptr addrspace(1) %%out, i32 %%id\n"
              "  store i32 %%id, ptr addrspace(1) %%far\n  ret void\n}\n");
    g_autoptr(Memory) memory = memory_new();
    Object *huge = memory_allocate(memory, &(Object){.name = "a buffer", .limit = 1 << 26});
    ArgumentSpec argument = pointer_to(huge, 0);
    launch_in(memory, module->functions[0], (LaunchRequest){{1, 1, 1}, {64, 1, 1}, &argument, 1}, 1,
              FAULT_NONE);
    uint64_t pages = 0;
    for (uint64_t offset = 0; offset < huge->limit; offset += PAGE_BYTES)
        pages += object_has_page(huge, offset);
    cr_assert_eq(pages, 64);
    for (uint32_t id = 0; id < 64; id++)
        cr_assert_eq(word_at(huge, (uint64_t)id << 20), id);
    cr_assert_not(is_defined(object_read(huge, (63 << 20) + 4, 4, 0, 0)));
}

Test(memory, invented_contents_do_not_depend_on_the_order_of_reaching_them)
{
    g_autoptr(Memory) memory = memory_new();
    g_auto(Shape) words = shape_of_scalar(integer_type(32));
    Object like = {
        .name = "a buffer", .limit = 1 << 22, .inventor = &(Inventor){2}, .record = &words};
    Object *dense = memory_allocate(memory, &like), *sparse = memory_allocate(memory, &like);
    object_reach(dense, like.limit);
    for (uint64_t offset = like.limit; offset > 0; offset -= 1 << 17)
        cr_assert_eq(word_at(sparse, offset - 4), word_at(dense, offset - 4));
    object_reach(sparse, like.limit);
    cr_assert_eq(memcmp(sparse->bytes, dense->bytes, like.limit), 0);
}

// Each kind of write has a buffer of its own, so that each must keep the journal by itself.
static const char counting_kernel[] =
    "define amdgpu_kernel void @k(ptr addrspace(1) %run, ptr addrspace(1) %scattered,\n"
    "    ptr addrspace(1) %atomic, ptr addrspace(1) %copied, i32 %bad) {\n"
    "  %id = call i32 @llvm.amdgcn.workitem.id.x()\n"
    "  %group = call i32 @llvm.amdgcn.workgroup.id.x()\n"
    "  %first = shl i32 %group, 6\n  %item = or i32 %first, %id\n  %mixed = xor i32 %item, 5\n"
    "  %a = getelementptr i32, ptr addrspace(1) %run, i32 %item\n"
    "  %b = getelementptr i32, ptr addrspace(1) %scattered, i32 %mixed\n"
    "  %c = getelementptr i32, ptr addrspace(1) %atomic, i32 %item\n"
    "  %d = getelementptr i32, ptr addrspace(1) %copied, i32 %item\n"
    "  %a0 = load i32, ptr addrspace(1) %a\n  %b0 = load i32, ptr addrspace(1) %b\n"
    "  %d0 = load i32, ptr addrspace(1) %d\n"
    "  %ad = add i32 %a0, %d0\n  %a1 = add i32 %ad, 1\n  %b1 = add i32 %b0, 1\n"
    "  store i32 %a1, ptr addrspace(1) %a\n  store i32 %b1, ptr addrspace(1) %b\n"
    "  %c0 = atomicrmw add ptr addrspace(1) %c, i32 1 monotonic\n"
    "  call void @llvm.memcpy.p1.p1.i32(ptr addrspace(1) %d, ptr addrspace(1) %a, i32 4, i1 "
    "false)\n"
    "  %fine = icmp ne i32 %group, %bad\n  call void @llvm.assume(i1 %fine)\n  ret void\n}\n";

static void count_once_each(uint32_t bad, FaultKind ending)
{
    enum { GROUPS = 12000, BUFFERS = 4 };
    g_autoptr(IrModule) module = parse("%s", counting_kernel);
    g_autoptr(Memory) memory = memory_new();
    Object *buffers[BUFFERS];
    ArgumentSpec arguments[BUFFERS + 1] = {[BUFFERS] = {ARGUMENT_SCALAR, &(Word){bad}}};
    for (int i = 0; i < BUFFERS; i++)
        arguments[i] = pointer_to(buffers[i] = zeroed_buffer(memory, GROUPS * 64 * 4), 0);
    LaunchRequest request = {{GROUPS, 1, 1}, {64, 1, 1}, arguments, BUFFERS + 1};
    cr_assert_eq(launch_in(memory, module->functions[0], request, 4, ending), ending == FAULT_NONE);
    uint64_t wrong = 0;
    for (int i = 0; i < BUFFERS; i++)
        for (uint32_t item = 0; item < GROUPS * 64; item++)
            wrong += ((const uint32_t *)buffers[i]->bytes)[item] != (item / 64 <= bad);
    cr_assert_eq(wrong, 0);
}

Test(threads, a_shared_run_keeps_its_writes)
{
    count_once_each(UINT32_MAX, FAULT_NONE);
}

Test(threads, a_shared_run_that_gives_up_leaves_no_write_behind)
{
    count_once_each(10000, FAULT_UNDEFINED_BEHAVIOUR);
}
