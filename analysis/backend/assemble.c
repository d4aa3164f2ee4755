#include "analysis/backend/assemble.h"

#include "ir/source.h"
#include "ir/support/files.h"
#include "ir/support/process.h"
#include "ir/target.h"
#include "ir/version/api.h"
#include "sim/isa/object/gpus.h"

// The first group of the first match, or NULL. Free with g_free.
static char *find(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

// The assembler must be told the wave size, and the same features as the text's target has.
static char *features_of(const char *text, const char *target, unsigned gfx)
{
    g_autofree char *is_narrow = find("^\\h*\\.amdhsa_wavefront_size32\\s+(\\d)", text),
                    *half = find("\\b(v\\d+\\.[lh])\\b", text);
    GString *features = g_string_new(
        gfx < 0x1000 || !g_strcmp0(is_narrow, "0") ? "+wavefrontsize64" : "+wavefrontsize32");
    if (gfx >= 0x1100)
        g_string_append(features, half ? ",+real-true16" : ",-real-true16");
    for (const char *at = target; (at = strchr(at, ':')); at++) {
        int length = (int)strcspn(at + 1, "+-");
        g_string_append_printf(features, ",%.1s%.*s", at + 1 + length, length, at + 1);
    }
    return g_string_free(features, false);
}

static GBytes *run_assembler(const char *const *arguments, const char *path, const char *text,
                             unsigned timeout, GError **error)
{
    g_autoptr(GBytes) input = g_bytes_new_static(text, strlen(text));
    g_autoptr(Process) process = process_start(arguments, input, error);
    g_autoptr(GError) cause = NULL;
    if (!process)
        return NULL;
    if (process_wait(process, timeout, &cause))
        return g_bytes_new(process->output, process->output_size);
    g_autoptr(GString) message = g_string_new(
        strstr(cause->message, "\n<stdin>:") ? strchr(cause->message, '\n') + 1 : cause->message);
    g_string_replace(message, "<stdin>", path, 0);
    error_fail(error, ERROR_INPUT, "%s%s%s", g_str_has_prefix(message->str, path) ? "" : path,
               g_str_has_prefix(message->str, path) ? "" : ": ", message->str);
    return NULL;
}

GBytes *assemble(const char *path, GBytes *text, const char *cpu, unsigned timeout, GError **error)
{
    g_autofree char *whole = bytes_to_string(text);
    const char *plain = whole + byte_order_mark_size(whole, strlen(whole));
    g_autofree char *target = find("^\\h*\\.amdgcn_target\\s+\"[^\"\\n]*?-(gfx[^\"\\n]*)\"", plain);
    g_autofree char *gpu = target ? g_strndup(target, strcspn(target, ":")) : g_strdup(cpu);
    if (!gpu || !isa_gpu_name(gpu_gfx_number(gpu))) {
        error_fail(error, ERROR_INPUT,
                   "%s: assembly needs an .amdgcn_target, or --mcpu, that is one of " ISA_GPUS,
                   path);
        return NULL;
    }
    g_autofree char *program = toolchain_find(
        &(Toolchain){(char *)WAVESIM_LLVM_BINDIR, IR_LLVM_MAJOR}, "llvm-mc", "llvm", error);
    g_autofree char *features = features_of(plain, target ? target : "", gpu_gfx_number(gpu)),
                    *own_lines = find("^\\h*(\\.loc)\\s", plain);
    const char *const arguments[] = {
        program,  "-triple",       IR_DEFAULT_TRIPLE,       "-mcpu",           gpu,  "-mattr",
        features, "-filetype=obj", own_lines ? NULL : "-g", "-main-file-name", path, NULL};
    return program ? run_assembler(arguments, path, plain, timeout, error) : NULL;
}
