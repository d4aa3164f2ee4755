#include "programs/wavesim/application.h"

#include "ir/support/files.h"
#include "programs/protocol/calls.h"

#include <errno.h>
#include <spawn.h>
#include <sys/pidfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#define OPENCL_LIBRARY "libwavesim-opencl.so"
#define HIP_LIBRARY "libwavesim-hip.so"
#define HIP_LINK "libamdhip64.so" // for programs that call dlopen

// A socket's path is short, and those in LD_PRELOAD can have no space, colon or semicolon.
static const char *temporary_root(void)
{
    return g_regex_match_simple("^/[^ :;$]{0,64}$", g_get_tmp_dir(), G_REGEX_RAW, 0)
               ? g_get_tmp_dir()
               : "/tmp";
}

static bool listen_in_folder(Application *application, GError **error)
{
    g_autofree char *folder = g_build_filename(temporary_root(), "wavesim-XXXXXX", NULL);
    if (!g_mkdtemp(folder))
        return error_fail_system_call(error, "mkdtemp", "make a temporary folder");
    application->folder = g_steal_pointer(&folder);
    struct sockaddr_un address = {AF_UNIX};
    g_snprintf(address.sun_path, sizeof address.sun_path, "%s/socket", application->folder);
    application->listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    return (application->listener >= 0 &&
            bind(application->listener, (struct sockaddr *)&address, sizeof address) == 0 &&
            listen(application->listener, SOMAXCONN) == 0) ||
           error_fail_system_call(error, "socket", "wait for the program's calls");
}

// Makes a link to a library in the folder, and gives its path. The library lies under the build
// folder, or where the installation has put it. Free with g_free.
static char *link_library(const Application *application, const char *name, const char *link_name,
                          GError **error)
{
    g_autofree char *own = g_file_read_link("/proc/self/exe", error);
    if (!own)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(own);
    g_autofree char *built = g_build_filename(folder, WAVESIM_BUILT_LIBRARIES, name, NULL);
    g_autofree char *installed = g_build_filename(folder, WAVESIM_INSTALLED_LIBRARIES, name, NULL);
    g_autofree char *link = g_build_filename(application->folder, link_name, NULL);
    const char *library = g_file_test(built, G_FILE_TEST_EXISTS) ? built : installed;
    if (!g_file_test(library, G_FILE_TEST_EXISTS))
        error_fail(error, ERROR_TOOL, "%s is missing; install wavesim again", library);
    else if (symlink(library, link) != 0)
        error_fail_system_call(error, "symlink", "offer the program a library");
    else
        return g_steal_pointer(&link);
    return NULL;
}

// Debian's ICD loader takes a library for OCL_ICD_VENDORS. That of Khronos finds no vendor there,
// and takes OCL_ICD_FILENAMES.
static GStrv make_environment(const Application *application, GError **error)
{
    g_autofree char *opencl = link_library(application, OPENCL_LIBRARY, OPENCL_LIBRARY, error);
    g_autofree char *hip = opencl ? link_library(application, HIP_LIBRARY, HIP_LINK, error) : NULL;
    if (!hip)
        return NULL;
    const char *others = g_getenv("LD_PRELOAD");
    g_autofree char *preloaded =
        others && *others ? g_strconcat(others, ":", hip, NULL) : g_strdup(hip);
    const char *folders = g_getenv("LD_LIBRARY_PATH");
    g_autofree char *searched =
        g_strjoin(":", application->folder, folders && *folders ? folders : NULL, NULL);
    g_autofree char *socket = g_build_filename(application->folder, "socket", NULL);
    // AddressSanitizer would refuse to start behind a preloaded library.
    g_autofree char *sanitizer =
        g_strconcat("verify_asan_link_order=0:", g_getenv("ASAN_OPTIONS"), NULL);
    const char *const variables[][2] = {{SOCKET_VARIABLE, socket},     {"OCL_ICD_VENDORS", opencl},
                                        {"OCL_ICD_FILENAMES", opencl}, {"LD_PRELOAD", preloaded},
                                        {"LD_LIBRARY_PATH", searched}, {"ASAN_OPTIONS", sanitizer}};
    GStrv environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        environment = g_environ_setenv(environment, variables[i][0], variables[i][1], true);
    return environment;
}

static bool spawn(Application *application, char *const *words, GStrv environment, GError **error)
{
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int failure = posix_spawnp(&application->pid, words[0], NULL, &attributes, words, environment);
    posix_spawnattr_destroy(&attributes);
    if (failure) {
        application->pid = 0;
        bool is_here = failure == ENOENT && !strchr(words[0], '/') && access(words[0], X_OK) == 0;
        return error_fail(error, ERROR_USAGE, "cannot start %s: %s%s", words[0],
                          g_strerror(failure),
                          is_here ? "; write ./ before a program in this folder" : "");
    }
    return (application->ending = pidfd_open(application->pid, 0)) >= 0 ||
           error_fail_system_call(error, "pidfd_open", "watch the program");
}

Application *application_start(char *const *words, GError **error)
{
    g_autoptr(Application) application = g_new(Application, 1);
    *application = (Application){.listener = -1, .ending = -1};
    g_auto(GStrv) environment =
        listen_in_folder(application, error) ? make_environment(application, error) : NULL;
    return environment && spawn(application, words, environment, error)
               ? g_steal_pointer(&application)
               : NULL;
}

int application_wait(Application *application, int *signal)
{
    enum { SIGNAL_STATUS = 128 };
    int status = 0;
    bool has_ended = TEMP_FAILURE_RETRY(waitpid(application->pid, &status, 0)) > 0;
    application->pid = 0;
    *signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return !has_ended ? EXIT_FAILURE : *signal ? SIGNAL_STATUS + *signal : WEXITSTATUS(status);
}

void application_free(Application *application)
{
    if (application->listener >= 0)
        close(application->listener);
    if (application->ending >= 0)
        close(application->ending);
    if (application->folder)
        file_remove_all(application->folder);
    g_free(application->folder);
    g_free(application);
}
