#include "programs/server/captures.h"

#include "analysis/capture/write.h"
#include "ir/support/symbols.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#define LIMIT_VARIABLE "WAVESIM_CAPTURE_MIB"

enum { DEFAULT_LIMIT_MIB = 1024, NAME_CHARACTERS = 48 };

// It lies in shared memory.
struct CaptureFolder {
    const char *path, *kernel;
    uint64_t limit_mib;
    _Atomic uint64_t bytes, saved, passed_over, failed;
};

CaptureFolder *capture_folder_open(const char *path, const char *kernel, GError **error)
{
    const char *text = g_getenv(LIMIT_VARIABLE);
    guint64 limit = DEFAULT_LIMIT_MIB;
    if (text && !g_ascii_string_to_unsigned(text, 10, 0, UINT32_MAX, &limit, NULL)) {
        error_fail(error, ERROR_USAGE, LIMIT_VARIABLE "=%s: expected a whole number", text);
        return NULL;
    }
    if (g_mkdir_with_parents(path, 0777) != 0 || access(path, W_OK | X_OK) != 0) {
        error_fail(error, ERROR_USAGE, "--capture %s: cannot write there: %s", path,
                   g_strerror(errno));
        return NULL;
    }
    CaptureFolder *folder =
        mmap(NULL, sizeof *folder, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (folder == MAP_FAILED) {
        error_fail_system_call(error, "mmap", "count captures");
        return NULL;
    }
    folder->path = path;
    folder->kernel = kernel;
    folder->limit_mib = limit;
    return folder;
}

void capture_folder_free(CaptureFolder *folder)
{
    munmap(folder, sizeof *folder);
}

void captures_pack_code(LoadedProgram *program, const ServerSettings *settings)
{
    const ProgramCode *code = program->code;
    if (settings->captures && !code->is_part)
        program->pack = code->machine ? code_pack_of_object(code->machine->object, code->object)
                                      : code_pack_of_module(code->module, code->flags);
}

bool captures_want(const LoadedKernel *kernel, const ServerSettings *settings)
{
    const char *symbol = kernel->executable->signature->name.symbol;
    const char *wanted = settings->captures ? settings->captures->kernel : NULL;
    wanted = wanted && *wanted == '@' ? wanted + 1 : wanted;
    return settings->captures &&
           (!wanted || g_str_equal(symbol, wanted) || symbol_answers_to(symbol, wanted));
}

// Free with g_free.
static char *path_for(const CaptureFolder *folder, KernelName kernel, const LaunchMark *launch)
{
    g_autofree char *name =
        g_strdup_printf("%04" PRIu64 "-%.*s", launch->number,
                        (int)MIN(strcspn(kernel.label, "<("), NAME_CHARACTERS), kernel.label);
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_", '_');
    return g_build_filename(folder->path, name, NULL);
}

static char *save(const LoadedKernel *kernel, const CaptureContents *contents,
                  const LaunchMark *launch, const ServerSettings *settings)
{
    CaptureFolder *folder = settings->captures;
    if (folder->bytes >> 20 >= folder->limit_mib && !kernel->record->run->unclaimed->len) {
        folder->passed_over++;
        return NULL;
    }
    g_autofree char *wanted = path_for(folder, kernel->executable->signature->name, launch);
    g_autoptr(GError) error = NULL;
    uint64_t bytes = 0;
    char *path = capture_write(wanted, contents, &bytes, &error);
    folder->bytes += bytes;
    if (path)
        folder->saved++;
    else if (!folder->failed++)
        settings->warn("launch %" PRIu64 " is not captured: %s", launch->number, error->message);
    return path;
}

void captures_save(const LoadedKernel *kernel, const HostLaunch *before, const HostLaunch *after,
                   const LaunchMark *launch, const ServerSettings *settings)
{
    CaptureContents contents = {kernel->owner->pack, kernel->executable->signature->name.symbol,
                                before, after};
    g_autofree char *path =
        captures_want(kernel, settings) ? save(kernel, &contents, launch, settings) : NULL;
    records_name_capture(kernel->record->run, path);
}

static bool fits_no_kernel(const CaptureFolder *folder)
{
    return folder->kernel && !folder->saved && !folder->passed_over && !folder->failed;
}

char *capture_folder_describe(const CaptureFolder *folder)
{
    if (fits_no_kernel(folder))
        return g_strdup_printf("nothing was captured, since no kernel called '%s' was launched",
                               folder->kernel);
    uint64_t saved = folder->saved, passed_over = folder->passed_over, failed = folder->failed;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "captured %" PRIu64 " launch%s in %s", saved, saved == 1 ? "" : "es",
                    folder->path);
    if (passed_over)
        g_string_append_printf(text,
                               "; left out %" PRIu64 " without a new finding after %" PRIu64
                               " MiB, which " LIMIT_VARIABLE " sets",
                               passed_over, folder->limit_mib);
    if (failed)
        g_string_append_printf(text, "; %" PRIu64 " could not be written", failed);
    return g_string_free(text, false);
}

bool capture_folder_has_failed(const CaptureFolder *folder)
{
    return folder->failed || fits_no_kernel(folder);
}
