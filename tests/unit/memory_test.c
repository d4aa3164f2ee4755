// Global memory is sparse. An application's persists, can be shared, and can be rolled back.
#include "fixture.h"

#include "sim/launch/contents.h"
#include "sim/launch/host.h"
#include "sim/launch/request.h"
#include "sim/llvm/program.h"

static uint32_t word_at(Object *object, uint64_t offset)
{
    cr_assert(object_reach_range(object, offset, offset + 4));
    Lane value = object_read(object, offset, 4, 0, 0);
    cr_assert(is_defined(value));
    return value.bits;
}

static HostLaunch *live_launch(uint32_t groups, uint32_t block)
{
    HostLaunch *host = host_launch_new();
    memcpy(host->block, (uint32_t[]){block, 1, 1}, sizeof host->block);
    host->range = (GlobalRange){{groups * block, 1, 1}};
    host->is_live = true;
    return host;
}

// Returns its address.
static uint64_t add_buffer(HostLaunch *host, size_t size)
{
    HostBuffer buffer = {g_strdup("a buffer"),
                         slot_address(REGION_GLOBAL, FIRST_HOST_SLOT + host->buffers->len),
                         g_bytes_new_take(g_malloc0(size), size)};
    g_array_append_val(host->buffers, buffer);
    return buffer.address;
}

static uint32_t *words_of(const HostLaunch *host, uint64_t address)
{
    return (uint32_t *)g_bytes_get_data(host_buffer_at(host, address)->bytes, NULL);
}

static void add_argument(HostLaunch *host, uint64_t bits, size_t size)
{
    g_ptr_array_add(host->arguments, g_bytes_new(&bits, size));
}

typedef struct {
    FaultKind ending;
    guint reports;
    bool was_shared;
} HostRun;

static HostRun launch_on(const HostLaunch *host, const IrModule *module, RunOptions options)
{
    g_autoptr(Program) program = program_new(module->functions[0], (ProgramOptions){0}, NULL);
    const Signature *signature = program_signature(program);
    g_autoptr(LaunchRequest) request = request_new(signature, &(LaunchSpec){.host = host}, NULL);
    g_autoptr(Launch) launch = launch_new(signature, request, &(InputId){0}, NULL);
    options.mode = MODE_DIAGNOSING;
    options.max_steps = 1000;
    g_autoptr(Outcome) outcome = run_program(program, launch, options);
    return (HostRun){outcome->stop.kind, outcome->reports->len, outcome->was_shared};
}

static const char adding_kernel[] =
    "define amdgpu_kernel void @k(ptr addrspace(1) %out) {\n"
    "  %old = atomicrmw add ptr addrspace(1) %out, i32 1 monotonic\n  ret void\n}\n";

Test(memory, a_live_launch_changes_the_buffers_and_a_snapshot_does_not)
{
    g_autoptr(IrModule) module = parse("%s", adding_kernel);
    g_autoptr(HostLaunch) host = live_launch(1, 10);
    uint64_t out = add_buffer(host, 4);
    add_argument(host, out, 8);
    launch_on(host, module, (RunOptions){0});
    g_autoptr(HostLaunch) snapshot = host_launch_snapshot(host);
    launch_on(snapshot, module, (RunOptions){0});
    launch_on(host, module, (RunOptions){0});
    cr_assert_eq(*words_of(host, out), 20);
    cr_assert_eq(*words_of(snapshot, out), 10);
}

Test(memory, a_snapshot_has_only_the_buffers_that_pointers_lead_to)
{
    g_autoptr(HostLaunch) host = live_launch(1, 1);
    uint64_t apart = add_buffer(host, 8), leaf = add_buffer(host, 8), root = add_buffer(host, 16);
    memcpy(words_of(host, root) + 2, &(uint64_t){leaf + 4}, 8);
    add_argument(host, root, 8);
    g_autoptr(HostLaunch) snapshot = host_launch_snapshot(host);
    cr_assert(host_buffer_at(snapshot, root) && host_buffer_at(snapshot, leaf));
    cr_assert_null(host_buffer_at(snapshot, apart));
}

Test(memory, two_arguments_can_point_into_one_buffer)
{
    g_autoptr(IrModule) module = parse(
        "define amdgpu_kernel void @k(ptr addrspace(1) %%a, ptr addrspace(1) %%b) {\n"
        "  %%second = getelementptr i32, ptr addrspace(1) %%a, i32 1\n"
        "  store i32 7, ptr addrspace(1) %%second\n  %%seen = load i32, ptr addrspace(1) %%b\n"
        "  store i32 %%seen, ptr addrspace(1) %%a\n  ret void\n}\n");
    g_autoptr(HostLaunch) host = live_launch(1, 1);
    uint64_t buffer = add_buffer(host, 8);
    add_argument(host, buffer, 8);
    add_argument(host, buffer + 4, 8);
    cr_assert_eq(launch_on(host, module, (RunOptions){0}).ending, FAULT_NONE);
    cr_assert_eq(*words_of(host, buffer), 7);
    g_array_set_size(host->buffers, 0);
    cr_assert_eq(launch_on(host, module, (RunOptions){0}).ending, FAULT_OUT_OF_BOUNDS);
}

Test(memory, a_run_can_go_on_from_accesses_out_of_bounds)
{
    g_autoptr(IrModule) module =
        parse("define amdgpu_kernel void @k(ptr addrspace(1) %%out) {\n"
              "  %%past = getelementptr i32, ptr addrspace(1) %%out, i32 1\n"
              "  store i32 5, ptr addrspace(1) %%past\n"
              "  %%seen = load i32, ptr addrspace(1) %%past\n  %%sum = add i32 %%seen, 3\n"
              "  store i32 %%sum, ptr addrspace(1) %%out\n  ret void\n}\n");
    g_autoptr(HostLaunch) host = live_launch(2, 64);
    uint64_t out = add_buffer(host, 4);
    add_argument(host, out, 8);
    HostRun run = launch_on(host, module, (RunOptions){.goes_on_as_gpu = true});
    cr_assert(run.ending == FAULT_NONE && run.reports == 2);
    cr_assert_eq(*words_of(host, out), 3);
}

Test(memory, reaching_a_far_byte_gives_contents_only_to_its_page)
{
    g_autoptr(Memory) memory = memory_new();
    Object *huge =
        memory_place(memory, FIRST_FREE_SLOT, &(Object){.name = "a buffer", .limit = 1 << 26});
    for (uint64_t id = 0; id < 64; id++) {
        cr_assert(object_reach_range(huge, id << 20, (id << 20) + 4));
        object_write(huge, id << 20, 4, 0, defined_lane(id));
    }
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
    Object *dense = memory_place(memory, FIRST_FREE_SLOT, &like),
           *sparse = memory_place(memory, FIRST_FREE_SLOT + 1, &like);
    object_reach(dense, like.limit);
    for (uint64_t offset = like.limit; offset > 0; offset -= 1 << 17)
        cr_assert_eq(word_at(sparse, offset - 4), word_at(dense, offset - 4));
    object_reach(sparse, like.limit);
    cr_assert_eq(memcmp(sparse->bytes, dense->bytes, like.limit), 0);
}

static bool is_never_read(const char *use)
{
    g_autoptr(IrModule) module = parse(
        "define amdgpu_kernel void @k(ptr %%p, ptr %%other) {\n"
        "  %%q = getelementptr i32, ptr %%p, i32 1\n  %s\n  ret void\n}\n"
        "define void @writes(ptr %%p) {\n  store i32 0, ptr %%p\n  ret void\n}\n"
        "define void @reads(ptr %%p) {\n  %%x = load i32, ptr %%p\n  ret void\n}\n"
        "define void @copies(ptr byval(i32) %%p) {\n  ret void\n}\ndeclare void @unknown(ptr)\n",
        use);
    g_autoptr(Signature) signature = ir_signature(module->functions[0]);
    return signature->parameters[0].is_never_read;
}

Test(memory, a_buffer_is_spared_its_contents_only_if_nothing_can_read_it)
{
    cr_expect(is_never_read("store i32 0, ptr %q"));
    cr_expect(is_never_read("call void @writes(ptr %q)"));
    const char *const uses[] = {
        "%x = load i32, ptr %q",     "%x = atomicrmw add ptr %q, i32 1 monotonic",
        "store ptr %q, ptr %other",  "%x = ptrtoint ptr %q to i64",
        "call void @reads(ptr %q)",  "call void @copies(ptr byval(i32) %q)",
        "call void @unknown(ptr %q)"};
    for (size_t i = 0; i < G_N_ELEMENTS(uses); i++)
        cr_expect_not(is_never_read(uses[i]), "%s", uses[i]);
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
    g_autoptr(HostLaunch) host = live_launch(GROUPS, 64);
    uint64_t buffers[BUFFERS];
    for (int i = 0; i < BUFFERS; i++)
        add_argument(host, buffers[i] = add_buffer(host, GROUPS * 64 * 4), 8);
    add_argument(host, bad, 4);
    HostRun run = launch_on(host, module, (RunOptions){.jobs = 4});
    cr_assert(run.ending == ending && run.was_shared == (ending == FAULT_NONE));
    uint64_t wrong = 0;
    for (int i = 0; i < BUFFERS; i++)
        for (uint32_t item = 0; item < GROUPS * 64; item++)
            wrong += words_of(host, buffers[i])[item] != (item / 64 <= bad);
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

// A range that starts within an element is invented element by element.
Test(memory, invented_contents_do_not_depend_on_where_a_range_starts)
{
    const ScalarType types[] = {integer_type(8),  integer_type(16), integer_type(24),
                                integer_type(32), integer_type(64), integer_type(128),
                                HALF_TYPE,        FLOAT_TYPE,       DOUBLE_TYPE};
    uint8_t whole[4800], part[sizeof whole];
    for (uint64_t seed = 0; seed < 3; seed++) {
        for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
            Inventor inventor = {seed, .favourites = {{1000, -77}, {0.3}, 2, 1}};
            g_auto(Shape) record = shape_of_scalar(types[i]);
            size_t size = size_in_memory(types[i]);
            invent_bytes(&inventor, 5, &record, 0, sizeof whole, whole);
            invent_bytes(&inventor, 5, &record, 1, sizeof whole, part);
            cr_assert_arr_eq(whole + 1, part, sizeof whole - 1);
            for (uint64_t at = 0; at < sizeof whole; at += record.stride) {
                Word bits = invent_scalar(&inventor, stir(stir(seed, 5), at), 0, types[i]);
                cr_assert_arr_eq(whole + at, &bits, size);
            }
        }
    }
}

Test(memory, given_bytes_are_the_same_when_made_on_demand)
{
    enum { SIZE = 96, PIECE = 5, KEY = 3 };
    g_autoptr(GBytes) file = g_bytes_new_take(g_strnfill(SIZE, 'x'), SIZE);
    const ArgumentSpec specs[] = {
        {ARGUMENT_BUFFER, .element = integer_type(32), .fill = FILL_IOTA},
        {ARGUMENT_BUFFER, .element = integer_type(64), .fill = FILL_RANDOM},
        {ARGUMENT_BUFFER, .element = integer_type(16), .fill = FILL_ZERO},
        {ARGUMENT_BUFFER, .fill = FILL_BYTES, .bytes = file}};
    for (size_t i = 0; i < G_N_ELEMENTS(specs); i++) {
        Object whole = {.limit = SIZE},
               pieced = {.limit = SIZE, .source = contents_source(&specs[i], KEY)};
        contents_fill(&whole, &specs[i], KEY);
        for (uint64_t end = PIECE; end < SIZE + PIECE; end += PIECE)
            cr_assert(object_reach(&pieced, MIN(end, SIZE)));
        cr_expect_arr_eq(pieced.bytes, whole.bytes, SIZE, "%zu", i);
        cr_expect_not(object_has_marks(&pieced));
        object_clear(&whole);
        object_clear(&pieced);
    }
}
