#include "analysis/backend/judge.h"

#include "analysis/backend/mnemonics.h"
#include "analysis/check/assumed_gpu.h"
#include "analysis/diff/pair.h"
#include "analysis/search/search.h"
#include "ir/entries.h"
#include "ir/intrinsics.h"

typedef struct {
    const Backend *backend;
    const Compilation *compilation;
    const IrFunction *function;
} CompiledFunction;

static const IrFunction *before_selection(void *context)
{
    const CompiledFunction *compiled = context;
    const IrModule *module = backend_ir_before_selection(compiled->backend, compiled->compilation);
    const IrFunction *found = module ? ir_module_find(module, compiled->function->name) : NULL;
    return found && have_one_signature(compiled->function, found) ? found : NULL;
}

static Report *inconclusive(const IrFunction *function, const char *reason)
{
    Report *report = report_new(ir_kernel_name(function));
    report_conclude(report, true, "%s", reason);
    return report;
}

static Report *judge_code(const MachineModule *machine, const IrFunction *function,
                          CompiledFunction *compiled, const Trials *given, GError **error)
{
    Trials trials = *given;
    trials.spec.crosses_4gib = true;
    g_autoptr(Program) program =
        program_new(function, (ProgramOptions){trials_events(&trials), .as_in_llc = true}, error);
    if (!program)
        return NULL;
    g_autofree char *mismatch = compiled ? entry_find_mismatch(machine, program) : NULL;
    if (mismatch)
        return inconclusive(function, mismatch);
    g_autoptr(GError) cause = NULL;
    g_autoptr(MachineCode) code =
        entry_code(machine, program, compiled ? tool_major_version(compiled->backend->llc) : 0,
                   trials.spec.dynamic_local_bytes, &cause);
    if (!code)
        return inconclusive(function, cause->message);
    return judge_machine_code(
        program, &(MachineRival){&code->executable, compiled ? before_selection : NULL, compiled},
        &trials, error);
}

// The second line of the message is the first that llc said.
static Report *report_failure(const IrFunction *function, const LlcResult *result)
{
    Report *report = report_new(ir_kernel_name(function));
    const char *said = result->message + strcspn(result->message, "\n");
    if ((report->is_refused = result->end == LLC_REFUSED)) {
        report_conclude(report, true, "llc refuses it: %.*s",
                        (int)strcspn(said + (*said != '\0'), "\n"), said + (*said != '\0'));
        return report;
    }
    report_conclude(report, false,
                    result->end == LLC_HUNG ? "llc hangs on it" : "llc crashes on it");
    Finding *finding =
        finding_add(report->findings, result->end == LLC_HUNG ? FINDING_HANG : FINDING_CRASH,
                    NO_SITE, "%s", result->message);
    finding_locate(finding, ir_kernel_name(function), &(InputId){0}, NULL, NULL);
    return report;
}

// llc does not check that, and may then crash anywhere. Free with g_free.
static char *find_lacking_intrinsic(const IrFunction *entry)
{
    g_autoptr(Program) program = program_new(entry, (ProgramOptions){0}, NULL);
    unsigned gfx = ir_target(entry).gfx;
    for (uint32_t i = 0; program && i < program_function_count(program); i++) {
        const IrFunction *function = program_function(program, i);
        for (uint32_t j = function->argument_count; j < function->value_count; j++) {
            const IrIntrinsic *intrinsic = function->values[j].opcode == LLVMCall
                                               ? ir_intrinsic_of(function->values[j].llvm)
                                               : NULL;
            if (!ir_intrinsic_is_available(intrinsic, gfx))
                return g_strdup_printf("llc fails on it, and %s does not have @%s",
                                       isa_gpu_name(gfx), intrinsic->name);
        }
    }
    return NULL;
}

Report *judge_compilation(const Backend *backend, const Compilation *compilation,
                          const IrFunction *function, const Trials *trials, GError **error)
{
    g_autofree char *lack =
        compilation->result.end == LLC_CRASHED ? find_lacking_intrinsic(function) : NULL;
    if (lack)
        return inconclusive(function, lack);
    if (!compilation->machine)
        return report_failure(function, &compilation->result);
    return judge_code(compilation->machine, function,
                      &(CompiledFunction){backend, compilation, function}, trials, error);
}

Report *judge_in_backend(Backend *backend, const IrFunction *function, BlameQuery *blame,
                         const Trials *trials, GError **error)
{
    const char *obstacle = entry_obstacle(function);
    if (obstacle)
        return inconclusive(function, obstacle);
    g_autoptr(Compilation) compilation = backend_compile(backend, function, error);
    g_autoptr(Report) report =
        compilation ? judge_compilation(backend, compilation, function, trials, error) : NULL;
    if (!report || (report->findings->len && blame->find_guilty &&
                    !blame_llc(backend, compilation, function, trials, report->findings->pdata[0],
                               blame, error)))
        return NULL;
    if (compilation->machine && (trials->lists_code || report->findings->len))
        report->code_words = list_mnemonics(compilation->machine, function);
    note_assumed_gpu(report, function, "the machine code");
    backend_note(backend, report);
    return g_steal_pointer(&report);
}

static GPtrArray *find_entries(const IrModule *module, const Trials *trials, GError **error)
{
    g_autoptr(GPtrArray) entries = ir_entries(module, trials->kernel, error);
    return entries && ir_check_spec_names(&trials->spec, entries, error) ? g_steal_pointer(&entries)
                                                                         : NULL;
}

GPtrArray *judge_backend(Backend *backend, BlameQuery blame, const Trials *trials, GError **error)
{
    g_autoptr(GPtrArray) entries = find_entries(backend->module, trials, error),
                         reports = report_list_new();
    for (guint i = 0; entries && i < entries->len; i++) {
        Report *report = judge_in_backend(backend, entries->pdata[i], &blame, trials, error);
        if (!report)
            return NULL;
        g_ptr_array_add(reports, report);
    }
    return entries ? g_steal_pointer(&reports) : NULL;
}

static const char *why_not_in(const MachineModule *machine, const IrFunction *function)
{
    const Signature *kernel = machine_module_kernel(machine, function->name, NULL);
    if (ir_target(function).convention != CONVENTION_KERNEL)
        return "only kernels can be launched in a code object; use --backend";
    if (!kernel || !g_str_equal(kernel->name.symbol, function->name))
        return "the code object's metadata does not have this kernel";
    return kernel->parameter_count == function->argument_count
               ? NULL
               : "the code object's kernel has other arguments";
}

GPtrArray *judge_code_object(const IrModule *module, const MachineModule *machine,
                             const Trials *trials, GError **error)
{
    g_autoptr(GPtrArray) entries = find_entries(module, trials, error), reports = report_list_new();
    for (guint i = 0; entries && i < entries->len; i++) {
        const char *obstacle = why_not_in(machine, entries->pdata[i]);
        Report *report = obstacle ? inconclusive(entries->pdata[i], obstacle)
                                  : judge_code(machine, entries->pdata[i], NULL, trials, error);
        if (!report)
            return NULL;
        g_ptr_array_add(reports, report);
    }
    return entries ? g_steal_pointer(&reports) : NULL;
}

static void add_verdict_facts(Finding *finding, const Report *machine)
{
    // A verdict is false by the way that lanes meet in the IR, so a warning about that counts.
    const GPtrArray *differences = machine->findings->len ? machine->findings : machine->warnings;
    const Finding *wrong = differences->len ? differences->pdata[0] : NULL;
    const char *message = wrong                 ? finding_message(wrong)
                          : finding->randomized ? "only a variant shows it"
                                                : machine->summary;
    bool is_known =
        wrong ? wrong->kind == FINDING_MISCOMPILE || wrong->kind == FINDING_CONVERGENCE_OPEN
              : !machine->inconclusive && !finding->randomized;
    if (is_known)
        json_object_set_new(finding->facts, "in_machine_code", json_boolean(wrong));
    finding_remark(finding, NO_SITE, "%s: %.*s",
                   !is_known ? "whether it reaches the machine code cannot be told"
                   : wrong   ? "it reaches the machine code"
                             : "it does not reach the machine code",
                   (int)strcspn(message, "\n"), message);
}

// The search starts at the input that showed the false verdict.
bool judge_verdicts_in_machine_code(Backend *backend, const GPtrArray *reports,
                                    const Trials *trials, GError **error)
{
    g_autoptr(GPtrArray) judged = report_list_new();
    g_ptr_array_set_size(judged, (int)backend->module->function_count);
    for (guint i = 0; i < reports->len; i++) {
        const Report *report = reports->pdata[i];
        for (guint j = 0; j < report->findings->len; j++) {
            Finding *finding = report->findings->pdata[j];
            const IrFunction *entry = finding->kind == FINDING_FALSE_UNIFORM
                                          ? ir_module_find(backend->module, finding->entry)
                                          : NULL;
            if (!entry)
                continue;
            Trials own = *trials;
            own.first = finding->input;
            void **machine = &judged->pdata[entry->index];
            if (!*machine &&
                !(*machine = judge_in_backend(backend, entry, &(BlameQuery){0}, &own, error)))
                return false;
            add_verdict_facts(finding, *machine);
        }
    }
    return true;
}
