// What observers hear follows from what they listen to.
#include "fixture.h"

#include "sim/llvm/program.h"

static const char kernel[] =
    "define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {\n"
    "  %id = call i32 @llvm.amdgcn.workitem.id.x()\n"
    "  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id\n"
    "  store i32 %id, ptr addrspace(1) %own\n"
    "  call void @llvm.memset.p1.i32(ptr addrspace(1) %own, i8 0, i32 1, i1 false)\n"
    "  %a = load volatile i32, ptr addrspace(1) %in\n"
    "  %b = load atomic i32, ptr addrspace(1) %in syncscope(\"workgroup\") acquire, align 4\n"
    "  %c = atomicrmw add ptr addrspace(1) %own, i32 1 syncscope(\"agent-one-as\") release\n"
    "  %d = cmpxchg ptr addrspace(1) %own, i32 0, i32 1 monotonic acquire\n"
    "  fence syncscope(\"wavefront\") seq_cst\n"
    "  ret void\n}\n";

static void run_watched(const IrModule *module, ObserverList observers)
{
    g_autoptr(Program) program = program_new(module->functions[0], (ProgramOptions){0}, NULL);
    LaunchRequest request = {{1, 1, 1}, {64, 1, 1}};
    g_autoptr(Launch) launch =
        launch_new(program_signature(program), &request, &(InputId){0}, NULL);
    g_autoptr(Outcome) outcome =
        run_program(program, launch, (RunOptions){MODE_EXECUTING, 1000, observers});
    cr_assert_eq(outcome->stop.kind, FAULT_NONE, "%s", outcome->stop.message);
}

static void count_store(void *count, G_GNUC_UNUSED const Wave *wave, const Access *access)
{
    *(unsigned *)count += access->kind == ACCESS_WRITE;
}

static void count_value(void *count, G_GNUC_UNUSED const Sample *sample)
{
    ++*(unsigned *)count;
}

Test(observers, each_in_a_list_hears_all_of_its_events)
{
    g_autoptr(IrModule) module = parse("%s", kernel);
    unsigned alone = 0, stores = 0, values = 0, spared = 0,
             count = module->functions[0]->value_count;
    run_watched(module, OBSERVERS({&alone, .access = count_store}));
    cr_assert_eq(alone, 2 * 64);
    g_autofree Interest *none = g_new(Interest, count);
    memset(none, INTEREST_NONE, count);
    run_watched(module, OBSERVERS({&spared, count_value, .interest = &none}, {&values, count_value},
                                  {&stores, .access = count_store}));
    cr_assert(stores == alone && values == count && spared == 0);
}

static void describe_order(GString *text, Site site, MemoryOrder order)
{
    static const char *const scopes[] = {[SCOPE_SYSTEM] = "system",
                                         [SCOPE_AGENT] = "agent",
                                         [SCOPE_WORKGROUP] = "workgroup",
                                         [SCOPE_WAVE] = "wave"};
    g_autofree char *label = site_label(site);
    g_string_append_printf(text, "%s:%s%s%s %s\n", label, order.is_volatile ? " volatile" : "",
                           order.acquires ? " acquires" : "", order.releases ? " releases" : "",
                           order.is_atomic ? scopes[order.scope] : "plain");
}

static void describe_access(void *text, G_GNUC_UNUSED const Wave *wave, const Access *access)
{
    if (access->lane == 0)
        describe_order(text, access->site, access->order);
}

static void describe_fence(void *text, G_GNUC_UNUSED const Wave *wave, Site site, MemoryOrder order)
{
    describe_order(text, site, order);
}

Test(observers, an_access_carries_its_order_and_scope)
{
    g_autoptr(IrModule) module = parse("%s", kernel);
    g_autoptr(GString) text = g_string_new(NULL);
    run_watched(module, OBSERVERS({text, .access = describe_access, .fence = describe_fence}));
    cr_assert_str_eq(text->str,
                     "store: plain\n"
                     "@llvm.memset.p1.i32: plain\n"
                     "load: volatile plain\n"
                     "load: acquires workgroup\n"
                     "atomicrmw: releases agent\n"
                     "cmpxchg: acquires system\n"
                     "fence: acquires releases wave\n",
                     "%s", text->str);
}
