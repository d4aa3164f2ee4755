#include "ir/module.h"

#include "ir/bundle.h"
#include "ir/function.h"
#include "ir/preamble.h"
#include "ir/support/files.h"
#include "ir/target.h"
#include "ir/version/syntax.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Support.h>

static gpointer initialize_once(gpointer unused)
{
    // Upgrading debug info verifies the module and aborts if it is broken.
    const char *const options[] = {"wavesim", "-disable-auto-upgrade-debug-info"};
    LLVMParseCommandLineOptions(G_N_ELEMENTS(options), options, NULL);
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    return unused;
}

void ir_initialize(void)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, initialize_once, NULL);
}

static bool starts_with(GBytes *bytes, const char *prefix)
{
    size_t size;
    const char *data = g_bytes_get_data(bytes, &size);
    return size >= strlen(prefix) && memcmp(data, prefix, strlen(prefix)) == 0;
}

static GBytes *without_byte_order_mark(GBytes *source)
{
    size_t size = g_bytes_get_size(source),
           skip = byte_order_mark_size(g_bytes_get_data(source, NULL), size);
    return g_bytes_new_from_bytes(source, skip, size - skip);
}

// The parser fixes default alignments as it goes, so text needs a layout before it is parsed. The
// file's own layout, if it has one, comes later and wins.
static LLVMMemoryBufferRef buffer_for_parser(const IrModule *module)
{
    size_t size;
    const char *data =
        g_bytes_get_data(module->respelled ? module->respelled : module->source, &size);
    g_autoptr(GString) text = g_string_sized_new(size + 512);
    if (!module->is_bitcode)
        g_string_append(text, "target datalayout = \"" IR_DEFAULT_LAYOUT "\"\n");
    g_string_append_len(text, data, (gssize)size);
    return LLVMCreateMemoryBufferWithMemoryRangeCopy(text->str, text->len, "ir");
}

// The parser says "expected ..." where it meets a word that it does not know.
static bool might_be_new_syntax(const char *cause)
{
    return g_str_has_prefix(cause, "expected") ||
           g_str_has_prefix(cause, "unterminated attribute") ||
           g_str_has_prefix(cause, "invalid field");
}

// A line about IR that may be too new, to follow an error; empty unless that is known or `likely`.
static char *version_hint(const IrModule *module, bool likely)
{
    unsigned producer = ir_preamble_producer(module->source);
    if (producer > IR_LLVM_MAJOR)
        return g_strdup_printf("\nthis IR comes from LLVM %u, which is newer than wavesim's LLVM "
                               "%d: " IR_REBUILD_ADVICE,
                               producer, IR_LLVM_MAJOR);
    return likely ? g_strdup_printf("\nif this IR is valid for an LLVM newer than wavesim's "
                                    "%d, " IR_REBUILD_ADVICE,
                                    IR_LLVM_MAJOR)
                  : g_strdup("");
}

// Turns LLVM's "ir:LINE:COLUMN: error: ..." into a message about the user's file.
static bool fail_parsing(const IrModule *module, char *message, GError **error)
{
    g_strchomp(message);
    const char *label = strstr(message, "error: ");
    const char *cause = label ? label + strlen("error: ") : message;
    if (module->is_bitcode)
        return error_fail(
            error, ERROR_INPUT,
            "%s: cannot read bitcode: %s\n"
            "the file is cut short or damaged, or newer than wavesim's LLVM %d; if it is "
            "newer, give its text from that LLVM's llvm-dis, or " IR_REBUILD_ADVICE,
            module->path, cause, IR_LLVM_MAJOR);
    char *end;
    unsigned long line = strtoul(message + strlen("ir:"), &end, 10);
    unsigned long column = *end == ':' ? strtoul(end + 1, NULL, 10) : 0;
    g_autofree char *hint = version_hint(module, might_be_new_syntax(cause));
    return error_fail(error, ERROR_INPUT, "%s:%lu:%lu: %s%s", module->path, MAX(line, 2) - 1,
                      column, cause, hint);
}

// Without a handler LLVM exits on a diagnostic; the parser also returns its errors as text.
static void ignore_diagnostic(G_GNUC_UNUSED LLVMDiagnosticInfoRef diagnostic,
                              G_GNUC_UNUSED void *context)
{
}

static bool run_parser(IrModule *module, GError **error)
{
    g_clear_pointer(&module->context, LLVMContextDispose);
    module->context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(module->context, ignore_diagnostic, NULL);
    LLVMMemoryBufferRef buffer = buffer_for_parser(module);
    char *message = NULL;
    bool parsed = !LLVMParseIRInContext2(module->context, buffer, &module->llvm, &message);
    LLVMDisposeMemoryBuffer(buffer);
    if (!parsed)
        fail_parsing(module, message, error);
    LLVMDisposeMessage(message);
    return parsed;
}

static bool parse_text(IrModule *module, GError **error)
{
    if (!ir_preamble_check_text(module->path, module->source, error))
        return false;
    if (!ir_has_newer_operands(module->source) && run_parser(module, NULL))
        return true;
    module->respelled = ir_respell_newer_syntax(module->source);
    return run_parser(module, error);
}

static bool parse_source(IrModule *module, GError **error)
{
    if (g_bytes_get_size(module->source) == 0)
        return error_fail(error, ERROR_INPUT, "%s: the file is empty; expected LLVM IR",
                          module->path);
    module->is_bitcode = starts_with(module->source, "BC\xC0\xDE") ||
                         starts_with(module->source, "\xDE\xC0\x17\x0B");
    if (module->is_bitcode)
        return run_parser(module, error);
    if (parse_text(module, error))
        return true;
    const char *format = ir_preamble_guess_format(module->source);
    if (format)
        g_clear_error(error);
    return format && error_fail(error, ERROR_INPUT, "%s: %s", module->path, format);
}

// The verifier has rules for amdgcn, which LLVM 22 knows only by that name.
static bool verify_as_amdgcn(const IrModule *module, GError **error)
{
    g_autofree char *plain = gpu_triple_as_amdgcn(module->triple);
    LLVMSetTarget(module->llvm, plain);
    bool valid = ir_module_verify(module, error);
    LLVMSetTarget(module->llvm, module->triple);
    return valid;
}

static void complete_layout(IrModule *module)
{
    const char *layout = LLVMGetDataLayoutStr(module->llvm);
    // Upgrading gives a module that had no layout a partial one, without the 32-bit pointers.
    if (!strstr(layout, "p3:") && !strstr(layout, "A5"))
        LLVMSetDataLayout(module->llvm, IR_DEFAULT_LAYOUT);
    module->layout = LLVMGetModuleDataLayout(module->llvm);
}

IrModule *ir_module_parse(const char *path, GBytes *source, const char *cpu, GError **error)
{
    ir_initialize();
    g_autoptr(IrModule) module = g_new0(IrModule, 1);
    module->path = g_strdup(path);
    g_autoptr(GBytes) file = without_byte_order_mark(source);
    module->source = ir_unbundle(path, file, cpu, error);
    if (!module->source || !parse_source(module, error) || !ir_target_choose(module, cpu, error))
        return NULL;
    complete_layout(module);
    if (!verify_as_amdgcn(module, error))
        return NULL;
    ir_module_reindex(module);
    return ir_target_check_functions(module, error) ? g_steal_pointer(&module) : NULL;
}

IrModule *ir_module_parse_text(const char *path, const char *text, const char *cpu, GError **error)
{
    g_autoptr(GBytes) source = g_bytes_new(text, strlen(text));
    return ir_module_parse(path, source, cpu, error);
}

bool ir_module_verify(const IrModule *module, GError **error)
{
    char *message = NULL;
    bool valid = !LLVMVerifyModule(module->llvm, LLVMReturnStatusAction, &message);
    g_autofree char *hint =
        valid ? NULL : version_hint(module, module->respelled || module->cpu_is_implied);
    if (!valid)
        error_fail(error, ERROR_INPUT, "%s: invalid IR: %s%s", module->path, g_strchomp(message),
                   hint);
    LLVMDisposeMessage(message);
    return valid;
}

static void drop_index(IrModule *module)
{
    g_datalist_clear(&module->derived);
    for (uint32_t i = 0; i < module->function_count; i++)
        ir_function_free(module->functions[i]);
    g_clear_pointer(&module->functions, g_free);
    g_clear_pointer(&module->function_by_llvm, g_hash_table_unref);
    g_clear_pointer(&module->strings, g_string_chunk_free);
    module->function_count = 0;
    module->has_text = module->has_lines = false;
}

void ir_module_reindex(IrModule *module)
{
    drop_index(module);
    module->function_by_llvm = g_hash_table_new(NULL, NULL);
    module->strings = g_string_chunk_new(4096);
    GPtrArray *functions = g_ptr_array_new();
    for (LLVMValueRef llvm = LLVMGetFirstFunction(module->llvm); llvm;
         llvm = LLVMGetNextFunction(llvm)) {
        if (LLVMIsDeclaration(llvm))
            continue;
        IrFunction *function = ir_function_new(module, llvm, functions->len);
        g_ptr_array_add(functions, function);
        g_hash_table_insert(module->function_by_llvm, llvm, function);
    }
    module->function_count = functions->len;
    module->functions = (IrFunction **)g_ptr_array_free(functions, false);
}

void ir_module_free(IrModule *module)
{
    if (!module)
        return;
    drop_index(module);
    if (module->context)
        LLVMContextDispose(module->context);
    g_bytes_unref(module->source);
    g_bytes_unref(module->respelled);
    g_bytes_unref(module->written);
    g_free(module->warnings);
    g_strfreev(module->headers);
    g_free(module->path);
    g_free(module->triple);
    g_free(module->cpu);
    g_free(module->features);
    g_free(module);
}

void *ir_module_derive(const IrModule *module, const char *key, void *(*make)(const IrModule *),
                       GDestroyNotify destroy)
{
    GData **derived = &((IrModule *)module)->derived;
    void *fact = g_datalist_get_data(derived, key);
    if (!fact) {
        fact = make(module);
        g_datalist_set_data_full(derived, key, fact, destroy);
    }
    return fact;
}

char *ir_module_print(const IrModule *module)
{
    char *printed = LLVMPrintModuleToString(module->llvm);
    char *text = g_strdup(printed);
    LLVMDisposeMessage(printed);
    return text;
}

IrFunction *ir_module_function(const IrModule *module, LLVMValueRef function)
{
    return g_hash_table_lookup(module->function_by_llvm, function);
}

IrFunction *ir_module_find(const IrModule *module, const char *name)
{
    // A nameless function goes by its number.
    if (!g_ascii_isdigit(*name))
        return ir_module_function(module, LLVMGetNamedFunction(module->llvm, name));
    for (uint32_t i = 0; i < module->function_count; i++)
        if (g_str_equal(module->functions[i]->name, name))
            return module->functions[i];
    return NULL;
}
