#include "analysis/fuzz/corpus/corpus.h"

#include "ir/attributes.h"
#include "ir/entries.h"
#include "ir/operations.h"
#include "ir/support/child.h"

#include <llvm-c/DebugInfo.h>

enum { MOST_CHANGES = 4, TRIES = 6, MOST_DRAWS = 50 };

typedef struct {
    const Corpus *corpus;
    const FuzzProfile *profile;
    KernelSeed seed;
} MutantRequest;

// Whether the code means the same on every GPU, and every GPU has its intrinsics.
static bool is_portable(const IrFunction *entry)
{
    g_autoptr(GPtrArray) functions = ir_reachable_functions(entry);
    bool portable = !*entry->module->features && !entry->module->is_compiled;
    for (guint i = 0; i < functions->len; i++) {
        const IrFunction *function = functions->pdata[i];
        g_autofree char *features = ir_string_attribute(function->llvm, "target-features");
        portable &= !features;
        for (uint32_t j = function->argument_count; j < function->value_count; j++) {
            LLVMValueRef callee = ir_callee(function->values[j].llvm);
            const char *name = callee ? ir_raw_name(callee) : "";
            portable &= function->values[j].opcode != LLVMCall ||
                        (callee && (!g_str_has_prefix(name, "llvm.amdgcn.") ||
                                    g_str_has_prefix(name, "llvm.amdgcn.work")));
        }
    }
    return portable;
}

static void set_attribute(LLVMValueRef function, const char *name, const char *value,
                          bool overrules)
{
    g_autofree char *own = ir_string_attribute(function, name);
    if (*value && (overrules || !own))
        LLVMAddTargetDependentFunctionAttr(function, name, value);
}

// The target goes into the text, where every command finds it.
static void settle_target(IrModule *module, const IrFunction *entry, const FuzzProfile *profile,
                          Random *random)
{
    Gpu gpu = choose_gpu(random, profile);
    bool is_old = ir_target(entry).generation < 9;
    bool moves = is_portable(entry) && (is_old || profile->gpu.name || chance(random, 60));
    const char *cpu = moves                                         ? gpu.name
                      : is_old && profile->purpose == TESTS_BACKEND ? "gfx900"
                                                                    : module->cpu;
    for (uint32_t i = 0; i < module->function_count; i++) {
        set_attribute(module->functions[i]->llvm, "target-cpu", cpu, moves);
        set_attribute(module->functions[i]->llvm, "target-features", module->features, false);
    }
    LLVMSetTarget(module->llvm, IR_DEFAULT_TRIPLE);
}

static void set_name(LLVMValueRef global, const char *prefix, const char *name)
{
    g_autofree char *whole = g_strconcat(prefix, name, NULL);
    LLVMSetValueName2(global, whole, strlen(whole));
}

// Leaves only the entry, named as a generated kernel is, and what it needs.
static void isolate(IrModule *module, const IrFunction *entry)
{
    LLVMValueRef namesakes[] = {LLVMGetNamedGlobal(module->llvm, "k"),
                                LLVMGetNamedFunction(module->llvm, "k")};
    for (size_t i = 0; i < G_N_ELEMENTS(namesakes); i++)
        if (namesakes[i])
            set_name(namesakes[i], "k.", "k");
    for (uint32_t i = 0; i < module->function_count; i++) {
        const IrFunction *function = module->functions[i];
        set_name(function->llvm, function == entry ? "k" : "k.",
                 function == entry ? "" : function->name);
        LLVMSetLinkage(function->llvm,
                       function == entry ? LLVMExternalLinkage : LLVMInternalLinkage);
    }
    for (LLVMValueRef next, variable = LLVMGetFirstGlobal(module->llvm); variable;
         variable = next) {
        next = LLVMGetNextGlobal(variable);
        if (!LLVMGetFirstUse(variable))
            LLVMDeleteGlobal(variable);
    }
    LLVMStripModuleDebugInfo(module->llvm);
    LLVMSetModuleIdentifier(module->llvm, "", 0);
    LLVMSetSourceFileName(module->llvm, "", 0);
    module_run_passes(module, "globaldce,strip-dead-prototypes");
}

// NULL if the changes left it invalid. Free with g_free.
static char *mutate_text(const char *text, unsigned changes, Random *random)
{
    g_autoptr(IrModule) module = ir_module_parse_text("", text, NULL, NULL);
    for (; module && changes; changes--) {
        mutate_function(ir_module_find(module, "k"), random);
        if (!ir_module_verify(module, NULL))
            return NULL;
        ir_module_reindex(module);
    }
    return module ? module_text(module) : NULL;
}

// Draws again if a file is for another target or has no function, as many of a test folder are.
static IrModule *draw_module(const Corpus *corpus, Random *random, Mutants *mutants, GError **error)
{
    g_autoptr(GError) cause = NULL;
    for (unsigned tries = 0; tries < MOST_DRAWS; tries++) {
        const char *path = corpus->paths[random_below(random, g_strv_length(corpus->paths))];
        g_strlcpy(mutants->origin, path, sizeof mutants->origin);
        g_clear_error(&cause);
        g_autoptr(IrModule) module = corpus->load(corpus->context, path, &cause);
        g_autoptr(GPtrArray) entries = module ? ir_entries(module, NULL, &cause) : NULL;
        if (entries)
            return g_steal_pointer(&module);
        if (cause->code != ERROR_OTHER_TARGET && cause->code != ERROR_NO_FUNCTION)
            break;
    }
    g_propagate_error(error, g_steal_pointer(&cause));
    return NULL;
}

static bool make_mutants(const void *context, void *result, GError **error)
{
    const MutantRequest *request = context;
    Mutants *mutants = result;
    Random plan = {request->seed.plan}, body = {request->seed.body};
    g_autoptr(IrModule) module = draw_module(request->corpus, &plan, mutants, error);
    g_autoptr(GPtrArray) entries = module ? ir_entries(module, NULL, error) : NULL;
    if (!entries)
        return false;
    const IrFunction *entry = entries->pdata[random_below(&plan, entries->len)];
    g_snprintf(mutants->origin, sizeof mutants->origin, "@%s of %s", entry->name, module->path);
    settle_target(module, entry, request->profile, &plan);
    isolate(module, entry);
    g_autofree char *text = module_text(module);
    if (strlen(text) > MAX_MUTANT_BYTES / 2)
        return error_fail(error, ERROR_INPUT, "%s has more than %d KiB of text", mutants->origin,
                          MAX_MUTANT_BYTES >> 11);
    for (unsigned i = 0; i < MUTANTS_PER_PLAN; i++) {
        g_autofree char *changed = NULL;
        for (unsigned tries = 0; !changed && tries < TRIES; tries++)
            changed = mutate_text(text, random_between(&body, 1, MOST_CHANGES), &body);
        g_strlcpy(mutants->texts[i], changed ? changed : text, MAX_MUTANT_BYTES);
    }
    return true;
}

Mutants *corpus_mutants(const Corpus *corpus, const FuzzProfile *profile, KernelSeed seed,
                        GError **error)
{
    g_autoptr(Child) child = child_start(make_mutants, &(MutantRequest){corpus, profile, seed},
                                         sizeof(Mutants), CHILD_PLAIN, error);
    if (!child)
        return NULL;
    g_autoptr(GError) cause = NULL;
    child_finish(child, &cause);
    Mutants *mutants = g_memdup2(child_partial_result(child), sizeof *mutants);
    if (cause && cause->code == ERROR_TOOL_CRASH)
        g_snprintf(mutants->doubt, sizeof mutants->doubt, "LLVM gave up on %s", mutants->origin);
    else if (cause)
        g_strlcpy(mutants->doubt, cause->message, sizeof mutants->doubt);
    return mutants;
}

char *corpus_digest(const Corpus *corpus, GError **error)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA1);
    for (char **path = corpus->paths; *path; path++) {
        g_autoptr(GBytes) bytes = file_read(*path, error);
        if (!bytes)
            return NULL;
        g_checksum_update(sum, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    }
    return g_strdup_printf("%u files, %.12s", g_strv_length(corpus->paths),
                           g_checksum_get_string(sum));
}
