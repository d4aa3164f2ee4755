// Holds the vector engines against the reference on random programs: every lane of every value,
// with its marks, the memory that is left, and the fault that ends the run.
#include "fixture.h"

#include "engine_programs.h"
#include "ir/text.h"
#include "sim/llvm/program.h"
#include "sim/value/processor.h"

#include <inttypes.h>

enum { PROGRAMS = 120, SEEDS = 4 };

typedef struct {
    const IrValue *value; // NULL for a byte of memory
    uint64_t where;       // the lane, or the byte
    Lane lane;
} Sighting;

static void record_value(void *context, const Sample *sample)
{
    for (uint32_t i = 0; i < sample->element_count; i++)
        FOR_EACH_LANE (lane, sample->exec)
            g_array_append_vals(
                context,
                &(Sighting){site_ir_value(sample->site), lane, sample_lane(sample, i, lane)}, 1);
}

static void record_memory(GArray *events, const Object *object)
{
    uint64_t marked = 0;
    for (uint64_t i = 0; i < object->size; i++) {
        g_array_append_vals(events, &(Sighting){NULL, i, object_read(object, i, 1, 0, 0)}, 1);
        marked += object->marks && object->marks[i];
    }
    cr_assert_eq(marked, object->marked_count);
}

typedef struct {
    Program *program;
    Outcome *outcome;
    GArray *events;
} Record;

static Record record_run(const IrFunction *function, const Launch *launch, ProgramOptions options,
                         RunMode mode)
{
    GError *error = NULL;
    Record record = {program_new(function, options, &error), NULL,
                     g_array_new(false, false, sizeof(Sighting))};
    cr_assert_not_null(record.program, "%s", error ? error->message : "");
    Observer observer = {record.events, options.events ? record_value : NULL};
    record.outcome =
        run_program(record.program, launch, (RunOptions){mode, 100000, OBSERVERS(observer)});
    for (uint32_t i = 0; i < 2; i++)
        record_memory(record.events, arguments_buffer(&record.outcome->arguments, i));
    return record;
}

static void record_clear(Record *record)
{
    outcome_free(record->outcome);
    program_free(record->program);
    g_array_unref(record->events);
}

static void expect_same(const Record *wanted, const Record *got, const char *text)
{
    for (guint i = 0; i < MIN(wanted->events->len, got->events->len); i++) {
        Sighting a = g_array_index(wanted->events, Sighting, i),
                 b = g_array_index(got->events, Sighting, i);
        if (a.value != b.value || a.where != b.where || a.lane.bits != b.lane.bits ||
            a.lane.marks != b.lane.marks || a.lane.undefined != b.lane.undefined)
            cr_assert_fail(
                "%s\n%s, at %" PRIu64 ": %" PRIx64 " with marks %x, not %" PRIx64 " with %x", text,
                a.value ? ir_value_text(a.value) : "memory", a.where, (uint64_t)b.lane.bits,
                b.lane.marks, (uint64_t)a.lane.bits, a.lane.marks);
    }
    const Outcome *a = wanted->outcome, *b = got->outcome;
    cr_assert(a->stop.kind == b->stop.kind && same_site(a->stop.site, b->stop.site) &&
                  a->stop.lane == b->stop.lane && g_str_equal(a->stop.message, b->stop.message),
              "%s\n'%s', not '%s'", text, b->stop.message, a->stop.message);
    cr_assert(wanted->events->len == got->events->len && a->steps == b->steps &&
                  a->reports->len == b->reports->len && a->control_marks == b->control_marks,
              "%s", text);
}

// The verdicts need not be true: the engines must agree on what believing them does.
static Verdicts *random_verdicts(const IrFunction *function, uint64_t seed)
{
    Verdicts *verdicts = verdicts_new(function->module);
    for (uint32_t i = 0; i < function->value_count; i++)
        verdicts_set(verdicts, &function->values[i],
                     verdicts_apply_to(&function->values[i]) && stir(seed, i) % 8 == 0);
    return verdicts;
}

static FaultKind compare_engines(const IrFunction *function, uint64_t seed, EventSet events,
                                 const char *text)
{
    static const RunMode modes[] = {MODE_JUDGING, MODE_DIAGNOSING, MODE_EXECUTING, MODE_DIAGNOSING};
    static const uint32_t blocks[] = {64, 64, 37, 100, 32};
    ArgumentSpec buffer = {ARGUMENT_BUFFER, .element = integer_type(32),
                           .size = PROGRAM_BUFFER_BYTES, .fill = FILL_RANDOM};
    ArgumentSpec arguments[] = {buffer, seed & 4 ? buffer : (ArgumentSpec){0}, {0}};
    LaunchRequest request = {{1 + seed % 2, 1, 1}, {blocks[seed % 5], 1, 1}, arguments, 3};
    g_autoptr(Signature) signature = ir_signature(function);
    g_autoptr(Verdicts) verdicts = seed % 3 == 2 ? random_verdicts(function, seed) : NULL;
    g_autoptr(Launch) launch = launch_new(signature, &request, &(InputId){seed}, NULL);
    ProgramOptions options = {.events = events,
                              .track_nondeterminism = seed % 7 == 0,
                              .mirrored = seed % 11 == 0,
                              .scalarize = verdicts,
                              .handlers = HANDLERS_REFERENCE};
    RunMode mode = modes[seed % G_N_ELEMENTS(modes)];
    Record wanted = record_run(function, launch, options, mode);
    options.handlers = processor_vectors() == VECTORS_AVX512 ? HANDLERS_BEST : HANDLERS_AVX2;
    for (; options.handlers < HANDLERS_REFERENCE; options.handlers++) {
        Record got = record_run(function, launch, options, mode);
        expect_same(&wanted, &got, text);
        record_clear(&got);
    }
    FaultKind ending = wanted.outcome->stop.kind;
    record_clear(&wanted);
    return ending;
}

static uint64_t program_count(void)
{
    const char *option = g_getenv("WAVESIM_ENGINE_PROGRAMS");
    return option ? g_ascii_strtoull(option, NULL, 10) : PROGRAMS;
}

Test(engine, vector_engines_agree_with_the_reference)
{
    uint64_t count = program_count(), ended = 0, out_of_bounds = 0, undefined = 0;
    for (uint64_t i = 0; i < count; i++) {
        g_autofree char *text = random_program(i);
        g_autoptr(IrModule) module = parse("%s", text);
        for (uint64_t seed = i * SEEDS; seed < (i + 1) * SEEDS; seed++) {
            FaultKind ending = compare_engines(module->functions[0], seed, EVENT_VALUE, text);
            ended += ending == FAULT_NONE;
            out_of_bounds += ending == FAULT_OUT_OF_BOUNDS;
            undefined += ending == FAULT_UNDEFINED_BEHAVIOUR;
        }
    }
    // The programs must neither all stop early nor all stay clear of faults.
    cr_expect_gt(ended, count * SEEDS / 3, "%" PRIu64, ended);
    cr_expect_gt(out_of_bounds, 0);
    cr_expect_gt(undefined, 0);
}

// For registers that several values share, linear values, and ops that later waves skip. The last
// happens only where no observer listens.
Test(engine, shortcuts_agree_with_the_reference)
{
    uint64_t count = 3 * program_count(), ended = 0;
    for (uint64_t i = 0; i < count; i++) {
        g_autofree char *text = random_flow_program(i);
        g_autoptr(IrModule) module = parse("%s", text);
        ended += compare_engines(module->functions[0], i, EVENT_VALUE, text) == FAULT_NONE;
        compare_engines(module->functions[0], i + 1, 0, text);
    }
    cr_expect_gt(ended, count / 2, "%" PRIu64, ended);
}

static void expect_agreement(FaultKind ending, const char *body)
{
    g_autoptr(IrModule) module = parse(
        "define amdgpu_kernel void @k(ptr addrspace(1) %%a, ptr addrspace(1) %%b, i32 %%n) {\n"
        "entry:\n"
        "  %%id = call i32 @llvm.amdgcn.workitem.id.x()\n"
        "%s"
        "  %%out = getelementptr i32, ptr addrspace(1) %%a, i32 %%id\n"
        "  store i32 %%result, ptr addrspace(1) %%out\n"
        "  ret void\n}\n",
        body);
    for (uint64_t seed = 0; seed < (ending == FAULT_NONE ? 35 : 2); seed++)
        cr_expect_eq(compare_engines(module->functions[0], seed, 0, body), ending);
}

// Lane 63 points just past the buffer, and lane 64 further.
Test(engine, a_linear_pointer_is_poison_only_out_of_bounds)
{
    expect_agreement(FAULT_NONE,
                     "  %last = add i32 %id, 193\n"
                     "  %p = getelementptr inbounds i32, ptr addrspace(1) %a, i32 %last\n"
                     "  %past = add i32 %id, 194\n"
                     "  %q = getelementptr inbounds i32, ptr addrspace(1) %a, i32 %past\n"
                     "  %odd = trunc i32 %n to i1\n"
                     "  %either = select i1 %odd, ptr addrspace(1) %p, ptr addrspace(1) %q\n"
                     "  %result = ptrtoint ptr addrspace(1) %either to i32\n");
}

// In a mirrored run a partial wave comes first, and marks only its own lanes.
Test(engine, a_marked_invariant_is_computed_by_each_wave)
{
    expect_agreement(FAULT_NONE, "  %result = add i32 %n, undef\n");
}

Test(engine, moved_ops_leave_faults_where_they_are)
{
    expect_agreement(FAULT_POISON, "  %result = call noundef i32 @llvm.umin(i32 %id, i32 poison)\n"
                                   "  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()\n"
                                   "  %far = getelementptr i8, ptr addrspace(4) %packet, i64 400\n"
                                   "  %size = load i32, ptr addrspace(4) %far\n");
    expect_agreement(FAULT_STEPS, "  br label %loop\n"
                                  "loop:\n"
                                  "  %i = phi i32 [0, %entry], [%result, %loop]\n"
                                  "  %result = add i32 %i, 2\n"
                                  "  %more = icmp ne i32 %i, 1\n"
                                  "  br i1 %more, label %loop, label %end\n"
                                  "end:\n");
}

// %p and %r share a register. The edge to %join writes it before the edge to %side has read it.
Test(engine, an_edge_spares_what_its_sibling_will_copy)
{
    expect_agreement(FAULT_NONE, "  %odd = trunc i32 %id to i1\n"
                                 "  br label %loop\n"
                                 "loop:\n"
                                 "  %i = phi i32 [0, %entry], [%next, %join]\n"
                                 "  %r = xor i32 %id, %i\n"
                                 "  %first = icmp eq i32 %i, 0\n"
                                 "  br label %body\n"
                                 "body:\n"
                                 "  br i1 %first, label %join, label %test\n"
                                 "test:\n"
                                 "  br i1 %odd, label %join, label %side\n"
                                 "side:\n"
                                 "  %q = phi i32 [%r, %test]\n"
                                 "  br label %join\n"
                                 "join:\n"
                                 "  %p = phi i32 [%r, %body], [7, %test], [9, %side]\n"
                                 "  %s = phi i32 [1, %body], [2, %test], [%q, %side]\n"
                                 "  %result = mul i32 %p, %s\n"
                                 "  %next = add i32 %i, 1\n"
                                 "  br i1 %first, label %loop, label %end\n"
                                 "end:\n");
}

// %any takes any bits. The exponents of %usual lie where the functions have most to do.
Test(engine, vector_engines_agree_on_transcendental_functions)
{
    static const char *const functions[] = {"exp",        "exp2",       "log",         "log2",
                                            "sin",        "cos",        "amdgcn.exp2", "amdgcn.log",
                                            "amdgcn.sin", "amdgcn.cos", "amdgcn.rsq"};
    g_autoptr(GString) text = g_string_new(
        "define amdgpu_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %n) {\n"
        "  %id = call i32 @llvm.amdgcn.workitem.id.x()\n"
        "  %p = getelementptr i32, ptr addrspace(1) %a, i32 %id\n"
        "  %bits = load i32, ptr addrspace(1) %p\n"
        "  %any = bitcast i32 %bits to float\n"
        "  %cut = and i32 %bits, -2013265921\n"
        "  %moved = add i32 %cut, 1023410176\n"
        "  %usual = bitcast i32 %moved to float\n"
        "  %count = uitofp i32 %id to float\n"
        "  %round = fmul float %count, -0.25\n"
        "  %tiny = fsub float %round, 135.0\n");
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
        for (const char *const *x = (const char *[]){"any", "usual", "round", "tiny", NULL}; *x;
             x++)
            g_string_append_printf(text, "  call float @llvm.%s(float %%%s)\n", functions[i], *x);
    g_autoptr(IrModule) module = parse("%s  ret void\n}\n", text->str);
    for (uint64_t seed = 0; seed < program_count() / 2; seed++)
        cr_expect_eq(compare_engines(module->functions[0], seed, EVENT_VALUE, text->str),
                     FAULT_NONE);
}

// With lanes that are poison, shifts that differ or go too far, and lanes that leave a loop early.
Test(engine, vector_engines_agree_on_wide_integers)
{
    const char *text =
        "define amdgpu_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %n) {\n"
        "entry:\n"
        "  %id = call i32 @llvm.amdgcn.workitem.id.x()\n"
        "  %p = getelementptr i64, ptr addrspace(1) %a, i32 %id\n"
        "  %v = load <4 x i32>, ptr addrspace(1) %p, align 4\n"
        "  %whole = bitcast <4 x i32> %v to i128\n"
        "  %pair = bitcast i128 %whole to <2 x i64>\n"
        "  %again = bitcast <2 x i64> %pair to i128\n"
        "  %odd = trunc i128 %again to i100\n"
        "  %cut = shl i100 %odd, 37\n"
        "  %far = lshr i100 %cut, 100\n"
        "  %short = trunc i100 %cut to i47\n"
        "  %amount = zext i32 %id to i128\n"
        "  %uneven = lshr i128 %whole, %amount\n"
        "  %marked = shl nuw i128 %uneven, 20\n"
        "  %mixed = or i128 %marked, 5\n"
        "  br label %loop\n"
        "loop:\n"
        "  %i = phi i32 [0, %entry], [%next, %loop]\n"
        "  %old = phi i128 [%whole, %entry], [%new, %loop]\n"
        "  %new = lshr i128 %old, 3\n"
        "  %next = add i32 %i, 16\n"
        "  %more = icmp ult i32 %next, %id\n"
        "  br i1 %more, label %loop, label %end\n"
        "end:\n"
        "  %last = or i128 1, %new\n"
        "  ret void\n"
        "}\n";
    g_autoptr(IrModule) module = parse("%s", text);
    for (uint64_t seed = 0; seed < 10; seed++)
        cr_expect_eq(compare_engines(module->functions[0], seed, EVENT_VALUE, text), FAULT_NONE);
}
