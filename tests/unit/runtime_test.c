// The runtime drives an engine that knows no IR. Its one kernel has three instructions: each
// work-item stores its index in the argument, waits at a barrier, and loads its mirror image's.
#include "sim/runtime/access.h"

#include <criterion/criterion.h>

enum { STORE, BARRIER, LOAD, ITEMS = 128 };

static const char *const listing[] = {[STORE] = "store", [BARRIER] = "barrier", [LOAD] = "load"};

typedef struct {
    Wave wave;
    unsigned next;
} ToyWave;

static bool always(G_GNUC_UNUSED const void *handle)
{
    return true;
}

static Site site_at(unsigned index)
{
    static const SiteKind kind = {.is_in_main_file = always};
    return (Site){&kind, listing[index]};
}

static const Executable *as_it_is(const Executable *executable, G_GNUC_UNUSED EventSet events)
{
    return executable;
}

static void keep_nothing(G_GNUC_UNUSED Worker *worker)
{
}

static void start(Wave *wave)
{
    ((ToyWave *)wave)->next = STORE;
    wave->exec = wave->launched;
}

// False if the run has stopped.
static bool execute(Wave *wave, unsigned instruction, unsigned lane)
{
    uint64_t own = wave->place.first_item + lane,
             item = instruction == STORE ? own : ITEMS - 1 - own;
    Address base =
        address_of(arguments_value(wave->worker->arguments, 0, 0, own).bits, SPACE_GLOBAL);
    AccessRange range = {base, 4 * item, 4, 4, instruction == STORE ? ACCESS_WRITE : ACCESS_READ};
    Location at = wave_locate(wave, site_at(instruction), lane, 0, &range);
    if (at.object && instruction == STORE)
        wave_write_memory(wave, at, lane, integer_type(32), defined_lane(item));
    else if (at.object)
        cr_expect_eq(wave_read_memory(wave, at, lane, integer_type(32)).bits, item);
    return at.object;
}

static void resume(Wave *wave)
{
    ToyWave *toy = (ToyWave *)wave;
    FOR_EACH_LANE (lane, wave->exec)
        if (!execute(wave, toy->next, lane))
            return;
    wave->fuel--;
    if (toy->next == STORE) {
        wave_signal_barrier(wave);
        wave_wait_at_barrier(wave, site_at(BARRIER));
    } else {
        wave->state = WAVE_DONE;
    }
    toy->next = LOAD;
}

static Site next_site(const Wave *wave)
{
    return site_at(((const ToyWave *)wave)->next);
}

static Fault run_toy(uint64_t buffer_bytes)
{
    static const Engine engine = {sizeof(ToyWave), as_it_is, keep_nothing, keep_nothing,
                                  start,           resume,   next_site};
    Element pointer = {{KIND_POINTER, 64, SPACE_GLOBAL}};
    Parameter out = {.name = "out", .shape = {&pointer, 1, 8}, .is_pointer = true};
    Signature signature = {
        .target = {.wave_size = 32, .min_workgroup_size = 1, .max_workgroup_size = ITEMS},
        .parameters = &out,
        .parameter_count = 1};
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    Executable executable = {&engine, &signature, .variables = variables};
    ArgumentSpec buffer = {ARGUMENT_BUFFER, .element = integer_type(32), .size = buffer_bytes};
    LaunchRequest request = {{1, 1, 1}, {ITEMS, 1, 1}, &buffer, 1};
    g_autoptr(Launch) launch = launch_new(&signature, &request, &(InputId){0}, NULL);
    g_autoptr(Outcome) outcome = run_kernel(&executable, launch, (RunOptions){MODE_DIAGNOSING, 10});
    cr_expect(outcome->stop.kind || (outcome->steps == 2 * ITEMS / 32 && !outcome->reports->len));
    return outcome->stop;
}

Test(runtime, runs_another_engine_through_a_barrier)
{
    cr_assert_eq(run_toy(4 * ITEMS).kind, FAULT_NONE);
}

Test(runtime, a_fault_names_the_site_of_that_engine)
{
    Fault fault = run_toy(4 * 100);
    cr_assert(fault.kind == FAULT_OUT_OF_BOUNDS && same_site(fault.site, site_at(STORE)));
    cr_assert(fault.place.wave == 3 && fault.lane == 4);
    cr_assert_str_eq(fault.message, "store of 4 bytes at offset 400 of out, which has 400 bytes");
}
