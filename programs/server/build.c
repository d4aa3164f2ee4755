#include "programs/server/build.h"

#include "ir/cache.h"
#include "ir/libraries.h"
#include "ir/names.h"
#include "ir/target.h"

#include <glib/gstdio.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Linker.h>
#include <utime.h>

enum { NAME_DIGITS = 12 };

// Free with g_free.
static char *saved_name(const char *text, const char *extension)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return g_strdup_printf("%.*s%s", NAME_DIGITS, digest, extension);
}

// A file that has the text already is only touched, so that it stays in the cache.
static bool save_text(const char *path, const char *text, GError **error)
{
    g_autofree char *old = NULL, *folder = g_path_get_dirname(path);
    if (g_file_get_contents(path, &old, NULL, NULL) && g_str_equal(old, text)) {
        g_utime(path, NULL);
        return true;
    }
    return g_mkdir_with_parents(folder, 0700) == 0
               ? file_write(path, text, strlen(text), error)
               : error_fail_system_call(error, "mkdir", "save a program's source");
}

char *build_save_source(const char *text, const ServerSettings *settings, GError **error)
{
    g_autofree char *name = saved_name(text, ".cl");
    g_autofree char *cache = ir_cache_folder();
    g_autofree char *lasting = cache ? g_build_filename(cache, "sources", name, NULL) : NULL;
    if (lasting && save_text(lasting, text, NULL))
        return g_steal_pointer(&lasting);
    g_autofree char *passing = g_build_filename(settings->scratch, name, NULL);
    return save_text(passing, text, error) ? g_steal_pointer(&passing) : NULL;
}

static bool stays_inside(const char *name)
{
    g_auto(GStrv) steps = g_strsplit(name, "/", -1);
    return *name && *name != '/' && !g_strv_contains((const char *const *)steps, "..");
}

// They go to a folder beside the source, which is named for all of them.
static bool add_headers(const GPtrArray *headers, const char *source, GStrvBuilder *flags,
                        GError **error)
{
    g_autoptr(GString) all = g_string_new(NULL);
    for (guint i = 0; i < headers->len; i++)
        g_string_append_printf(all, "%zu:%s", strlen(headers->pdata[i]), (char *)headers->pdata[i]);
    g_autofree char *beside = g_path_get_dirname(source), *name = saved_name(all->str, ".include");
    g_autofree char *folder = g_build_filename(beside, name, NULL);
    // Of two with one name, the first counts.
    for (guint i = headers->len; i; i -= 2) {
        const char *header = headers->pdata[i - 2];
        g_autofree char *path = g_build_filename(folder, header, NULL);
        if (!stays_inside(header))
            return error_fail(error, ERROR_INPUT, "the header '%s' has no relative name", header);
        if (!save_text(path, headers->pdata[i - 1], error))
            return false;
    }
    // The cache goes by the folder's time.
    g_utime(folder, NULL);
    g_strv_builder_add_many(flags, "-I", folder, NULL);
    return true;
}

static void add_folder(GStrvBuilder *flags, const char *folder, const BuildInput *input)
{
    g_autofree char *whole = g_canonicalize_filename(folder, input->folder);
    g_strv_builder_add_many(flags, "-I", whole, NULL);
}

// Those of OpenCL, and those of clang that AMD's driver passes on.
static bool is_compiler_option(const char *word)
{
    return g_regex_match_simple("^-([DUOWfm].|cl-|g|w$)", word, G_REGEX_RAW, 0);
}

static bool add_options(const BuildInput *input, GStrvBuilder *flags, GError **error)
{
    g_autofree char *line = g_strconcat("clang ", input->options, NULL);
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) cause = NULL;
    if (!g_shell_parse_argv(line, NULL, &words, &cause))
        return error_fail(error, ERROR_USAGE, "the build options: %s", cause->message);
    for (char **at = words + 1; *at; at++) {
        const char *word = *at;
        if (g_str_has_prefix(word, "-I") && (word[2] || at[1]))
            add_folder(flags, word[2] ? word + 2 : *++at, input);
        else if ((g_str_equal(word, "-D") || g_str_equal(word, "-U")) && at[1])
            g_strv_builder_add_many(flags, word, *++at, NULL);
        else if (is_compiler_option(word))
            g_strv_builder_add(flags, g_str_equal(word, "-cl-opt-disable") ? "-O0" : word);
        else
            return error_fail(error, ERROR_USAGE, "the build option '%s' is not known", word);
    }
    // Drivers look in the working folder too. Naming it only here spares the cache.
    if (strstr(input->text, "include"))
        add_folder(flags, ".", input);
    return true;
}

static bool blames_options(const GError *error)
{
    return g_regex_match_simple(
        "^\\S*: error: (unknown argument|invalid value)|^error: invalid value", error->message,
        G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

IrModule *build_source(const BuildInput *input, const ServerSettings *settings, GStrv *flags,
                       GError **error)
{
    g_autofree char *path = build_save_source(input->text, settings, error);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "-cl-std=CL1.2", "-D__OPENCL_VERSION__=120",
                            "-Ucl_khr_3d_image_writes", NULL);
    if (!path ||
        (input->headers && input->headers->len &&
         !add_headers(input->headers, path, builder, error)) ||
        !add_options(input, builder, error))
        return NULL;
    compile_options_add_flags(&settings->compile, builder);
    *flags = g_strv_builder_end(builder);
    CompileOptions options = {.flags = *flags, .keeps_warnings = true};
    IrModule *module = ir_compile(path, input->gpu, &options, &settings->tools, error);
    if (!module && blames_options(*error))
        (*error)->code = ERROR_USAGE;
    return module;
}

static void keep_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *said)
{
    char *text = LLVMGetDiagInfoDescription(diagnostic);
    g_string_assign(said, text);
    LLVMDisposeMessage(text);
}

static bool link_into(IrModule *whole, GBytes *part, GError **error)
{
    g_autoptr(GString) said = g_string_new("a part cannot be read");
    LLVMDiagnosticHandler handler = LLVMContextGetDiagnosticHandler(whole->context);
    LLVMContextSetDiagnosticHandler(whole->context, keep_diagnostic, said);
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(
        g_bytes_get_data(part, NULL), g_bytes_get_size(part), whole->path);
    LLVMModuleRef copy;
    bool is_linked = !LLVMParseIRInContext2(whole->context, buffer, &copy, NULL) &&
                     !LLVMLinkModules2(whole->llvm, copy);
    LLVMDisposeMemoryBuffer(buffer);
    LLVMContextSetDiagnosticHandler(whole->context, handler, NULL);
    return is_linked || error_fail(error, ERROR_INPUT, "cannot link the program: %s", said->str);
}

// The parts' IR as one text: as it runs, or as it was before optimisation. NULL if a part has none.
static GBytes *link_texts(const GPtrArray *parts, bool as_written, GError **error)
{
    g_autoptr(IrModule) whole = NULL;
    for (guint i = 0; i < parts->len; i++) {
        const IrModule *part = parts->pdata[i];
        GBytes *text = as_written ? part->written : part->source;
        if (!text || !(i ? link_into(whole, text, error)
                         : (whole = ir_module_parse(part->path, text, part->cpu, error)) != NULL))
            return NULL;
    }
    char *text = ir_module_print(whole);
    return g_bytes_new_take(text, strlen(text));
}

IrModule *build_link(const GPtrArray *parts, GError **error)
{
    const IrModule *first = parts->pdata[0];
    g_autoptr(GBytes) text = link_texts(parts, false, error);
    IrModule *module = text ? ir_module_parse(first->path, text, first->cpu, error) : NULL;
    if (module) {
        module->written = link_texts(parts, true, NULL);
        module->is_compiled = first->is_compiled;
        module->is_optimised = first->is_optimised;
    }
    return module;
}

// The engine knows some of the reserved names, and says so at a launch if it does not.
static bool check_functions(const IrModule *module, GError **error)
{
    for (LLVMValueRef function = LLVMGetFirstFunction(module->llvm); function;
         function = LLVMGetNextFunction(function)) {
        const char *name = ir_raw_name(function);
        if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function) &&
            !g_str_has_prefix(name, "llvm.") && !g_str_has_prefix(name, "__"))
            return error_fail(error, ERROR_INPUT, "%s: error: the function '%s' is not defined",
                              module->path, name);
    }
    return true;
}

static bool check_variables(const IrModule *module, GError **error)
{
    for (LLVMValueRef global = LLVMGetFirstGlobal(module->llvm); global;
         global = LLVMGetNextGlobal(global))
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SPACE_GLOBAL &&
            !LLVMIsGlobalConstant(global) && !g_str_has_prefix(ir_raw_name(global), "llvm."))
            return error_fail(error, ERROR_INPUT,
                              "%s: error: '%s' is a variable in global memory, which OpenCL 1.2 "
                              "does not have",
                              module->path, ir_raw_name(global));
    return true;
}

bool build_complete(IrModule *module, GError **error)
{
    return check_variables(module, error) &&
           (!module->function_count || ir_link_libraries(module, error)) &&
           check_functions(module, error);
}
