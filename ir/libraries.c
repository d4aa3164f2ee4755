#include "ir/libraries.h"

#include <glob.h>

#include "ir/gpu/names.h"

enum { OLDEST_CODE_OBJECT = 4, NEWEST_CODE_OBJECT = 6 };

const char *ir_rocm_root(void)
{
    const char *root = g_getenv("ROCM_PATH") ? g_getenv("ROCM_PATH") : "/opt/rocm";
    return g_file_test(root, G_FILE_TEST_IS_DIR) ? root : NULL;
}

static char *find_folder(void)
{
    if (g_getenv("HIP_DEVICE_LIB_PATH"))
        return g_strdup(g_getenv("HIP_DEVICE_LIB_PATH"));
    if (ir_rocm_root())
        return g_build_filename(ir_rocm_root(), "amdgcn", "bitcode", NULL);
    glob_t found = {0};
    glob("/usr/lib/{*,llvm-*/lib/clang/*}/amdgcn/bitcode", GLOB_BRACE, NULL, &found);
    char *folder = g_strdup(found.gl_pathc ? found.gl_pathv[found.gl_pathc - 1] : "/usr/lib");
    globfree(&found);
    return folder;
}

// Adds a library if this release has it.
static bool add_library(GPtrArray *files, const char *folder, const char *name)
{
    g_autofree char *path = g_strdup_printf("%s/%s.bc", folder, name);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    g_ptr_array_add(files, g_steal_pointer(&path));
    return true;
}

// The libraries only ask whether the GPU is at least some version, so for one that is newer than
// they are, the last one before it selects the same code.
static void add_isa_version(GPtrArray *files, const char *folder, unsigned gfx)
{
    for (char name[32]; gfx >= GPU_OLDEST_GFX; gfx--) {
        g_snprintf(name, sizeof name, "oclc_isa_version_%x", gfx);
        if (add_library(files, folder, name))
            return;
    }
}

// Code object 6 lays out the hidden arguments as 5 does.
static void add_abi_version(GPtrArray *files, const char *folder, LibraryChoice *choice)
{
    unsigned version =
        choice->code_object ? MIN(choice->code_object, NEWEST_CODE_OBJECT) : NEWEST_CODE_OBJECT;
    for (char name[32];; version--) {
        g_snprintf(name, sizeof name, "oclc_abi_version_%u00", version);
        if (add_library(files, folder, name) || version <= OLDEST_CODE_OBJECT)
            break;
    }
    if (!choice->code_object)
        choice->code_object = version;
}

GPtrArray *ir_device_libraries(LibraryChoice *choice, GError **error)
{
    g_autofree char *folder = find_folder();
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    if (choice->for_hip)
        add_library(files, folder, "hip");
    if (choice->for_opencl)
        add_library(files, folder, "opencl");
    if (!add_library(files, folder, "ocml") || !add_library(files, folder, "ockl")) {
        error_fail(
            error, ERROR_TOOL,
            "the ROCm device libraries are not in %s; install them (Debian: rocm-device-libs), or "
            "set HIP_DEVICE_LIB_PATH to their folder",
            folder);
        return NULL;
    }
    // Each of the two calls the other.
    add_library(files, folder, "ocml");
    add_library(files, folder, "oclc_daz_opt_off");
    add_library(files, folder, "oclc_unsafe_math_off");
    add_library(files, folder, "oclc_finite_only_off");
    add_library(files, folder,
                choice->for_hip ? "oclc_correctly_rounded_sqrt_on"
                                : "oclc_correctly_rounded_sqrt_off");
    add_library(files, folder,
                choice->wave_size == 64 ? "oclc_wavefrontsize64_on" : "oclc_wavefrontsize64_off");
    add_isa_version(files, folder, choice->gfx);
    add_abi_version(files, folder, choice);
    return g_steal_pointer(&files);
}
