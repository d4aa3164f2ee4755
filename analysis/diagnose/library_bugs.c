#include "analysis/diagnose/library_bugs.h"

#include "ir/attributes.h"
#include "ir/position.h"

enum { PROBE_STEPS = 100 * 1000 };

// A function of one scalar.
typedef struct {
    const char *function;
    uint64_t argument, wrong_result; // their bits
    const char *symptom, *advice;
} LibraryBug;

static const LibraryBug bugs[] = {
    // Its test for infinities and NaNs is the wrong way round. The vector forms and HIP's hsin call
    // it; sincos, sinpi, cos and tan do not.
    {"__ocml_sin_f16", 0x3c00, 0x7e00,
     "this device library's sin of a half gives NaN for every argument, as ROCm 5.2's does",
     "a GPU gives the same with this library; convert to float first, or use another release"},
};

static bool gives_wrong_result(const IrFunction *function, const LibraryBug *bug)
{
    g_autoptr(Program) program = program_new(function, (ProgramOptions){0}, NULL);
    const Signature *signature = program ? program_signature(program) : NULL;
    if (!signature || signature->parameter_count != 1 ||
        signature->parameters[0].shape.count != 1 || signature->returned.count != 1)
        return false;
    LaunchRequest request = {.grid = {1, 1, 1},
                             .block = {1, 1, 1},
                             .arguments = &(ArgumentSpec){ARGUMENT_SCALAR, &(Word){bug->argument}},
                             .argument_count = 1};
    g_autoptr(Launch) launch = launch_new(signature, &request, &(InputId){0}, NULL);
    g_autoptr(Outcome) outcome =
        launch ? run_program(program, launch, (RunOptions){MODE_DIAGNOSING, PROBE_STEPS}) : NULL;
    if (!outcome || outcome->stop.kind)
        return false;
    Lane result = object_read(memory_object(outcome->arguments.memory, SLOT_RETURNED), 0,
                              size_in_memory(signature->returned.elements[0].type), 0, 0);
    return is_defined(result) && result.bits == bug->wrong_result;
}

// A call in the user's file that leads to a function; NULL if there is none. `seen` holds the
// functions whose callers have been looked for.
static const IrValue *find_call(const Program *program, const IrFunction *callee, GHashTable *seen)
{
    for (uint32_t i = 0; i < program_function_count(program); i++) {
        const IrFunction *caller = program_function(program, i);
        for (uint32_t j = caller->argument_count; j < caller->value_count; j++) {
            const IrValue *call = &caller->values[j];
            if (ir_callee(call->llvm) != callee->llvm)
                continue;
            const IrValue *found = ir_is_in_main_file(call) ? call
                                   : g_hash_table_add(seen, (void *)caller)
                                       ? find_call(program, caller, seen)
                                       : NULL;
            if (found)
                return found;
        }
    }
    return NULL;
}

static void warn(const Program *program, const Launch *launch, const IrFunction *function,
                 const LibraryBug *bug, Report *report)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Finding *finding = finding_add(report->warnings, FINDING_LIBRARY_BUG,
                                   ir_site(find_call(program, function, seen)), "%s", bug->symptom);
    finding_remark(finding, NO_SITE, "%s", bug->advice);
    finding_locate(finding, program_signature(program)->name, &launch->id, NULL, NULL);
}

void warn_of_library_bugs(const Program *program, const Launch *launch, Report *report)
{
    for (uint32_t i = 0; i < program_function_count(program); i++) {
        const IrFunction *function = program_function(program, i);
        for (const LibraryBug *bug = bugs; bug < bugs + G_N_ELEMENTS(bugs); bug++)
            if (g_str_equal(function->name, bug->function) && gives_wrong_result(function, bug))
                warn(program, launch, function, bug, report);
    }
}
