#include "analysis/compiler/tool.h"

#include "ir/version/api.h"

static bool is_same_program(const char *left, const char *right)
{
    g_autofree char *first = realpath(left, NULL);
    g_autofree char *second = realpath(right, NULL);
    return first && second && g_str_equal(first, second);
}

static bool check_flags(const char *kind, char *const *flags, GError **error)
{
    static const struct {
        const char *kind; // NULL for both
        const char *pattern, *reason;
    } refusals[] = {
        {NULL, "^--?(mcpu|march|mtriple)(=|$)", "wavesim must know the GPU too; use --mcpu"},
        {NULL, "^--?mattr$|wavefrontsize",
         "wavesim must know the wave size too; put it in the function's \"target-features\", or "
         "as -mattr on the file's first RUN: line"},
        {"opt", "^--?(passes|p)(=|$)|^--?O[0-3sz]$", "give passes with --passes"},
        {"opt", "^--?(o|disable-output)(=|$)", "wavesim reads what opt writes"},
        {"llc", "^--?(o|filetype|run-pass|stop-before|stop-after)(=|$)",
         "wavesim reads the object that llc writes"},
    };
    for (; flags && *flags; flags++)
        for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++)
            if ((!refusals[i].kind || g_str_equal(refusals[i].kind, kind)) &&
                g_regex_match_simple(refusals[i].pattern, *flags, G_REGEX_RAW, 0))
                return error_fail(error, ERROR_USAGE, "--%s-flag=%s: %s", kind, *flags,
                                  refusals[i].reason);
    return true;
}

static Process *ask_version(const Tool *tool)
{
    return process_start((const char *[]){tool->name, "--version", NULL}, NULL, NULL);
}

Tool *tool_new(const char *kind, const ToolSettings *settings, GError **error)
{
    if (!check_flags(kind, settings->flags, error))
        return NULL;
    g_autofree char *own = g_build_filename(WAVESIM_LLVM_BINDIR, kind, NULL);
    const char *name = settings->program ? settings->program : own;
    g_autofree char *path = g_find_program_in_path(name);
    if (!path) {
        error_fail(error, ERROR_TOOL,
                   "cannot find the program %s; install LLVM's %s (Debian: llvm-%d), or name one "
                   "with --%s",
                   name, kind, IR_LLVM_MAJOR, kind);
        return NULL;
    }
    Tool tool = {g_strdup(name), settings->flags, settings->timeout, is_same_program(path, own)};
    if (tool.is_own)
        tool.version = ir_llvm_version();
    else
        tool.version_query = ask_version(&tool);
    return g_memdup2(&tool, sizeof tool);
}

void tool_free(Tool *tool)
{
    if (!tool)
        return;
    process_free(tool->version_query);
    g_free(tool->version);
    g_free(tool->name);
    g_free(tool);
}

// The last one counts, since a wrapper's banner may name another. Free with g_free.
static char *version_in(const char *output)
{
    g_autoptr(GRegex) line = g_regex_new(".*LLVM version (\\d+\\.\\d+\\S*)",
                                         G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_ANCHORED, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(line, output, 0, &match) ? g_match_info_fetch(match, 1)
                                                  : g_strdup("unknown");
}

const char *tool_version(Tool *tool)
{
    if (tool->version)
        return tool->version;
    g_autoptr(Process) query = g_steal_pointer(&tool->version_query);
    if (!query || !child_is_own(query->supervisor)) {
        process_free(query);
        query = ask_version(tool);
    }
    bool answered = query && process_wait(query, MIN(tool->timeout, 5), NULL);
    return tool->version = version_in(answered ? query->output : "");
}

unsigned tool_major_version(Tool *tool)
{
    return strtoul(tool_version(tool), NULL, 10);
}

bool tool_check_gpu(const Tool *tool, const Process *process, GError **error)
{
    const char *complaint = strstr(process->errors, "' is not a recognized processor");
    const char *cpu =
        complaint ? g_strrstr_len(process->errors, complaint - process->errors, "'") : NULL;
    return !complaint || error_fail(error, ERROR_TOOL, "%s does not know the GPU %.*s'", tool->name,
                                    cpu ? (int)(complaint - cpu) : 0, cpu ? cpu : "");
}

// By its name if there is such a program, and else in the folder that links lead to.
char *tool_beside(const char *program, const char *kind, const char *other_kind)
{
    const char *slash = strrchr(program, '/'), *found = g_strrstr(slash ? slash : program, kind);
    g_autofree char *named = found ? g_strdup_printf("%.*s%s%s", (int)(found - program), program,
                                                     other_kind, found + strlen(kind))
                                   : NULL;
    g_autofree char *exists = named ? g_find_program_in_path(named) : NULL;
    g_autofree char *link = g_find_program_in_path(program);
    g_autofree char *real = link ? realpath(link, NULL) : NULL;
    if (exists || (named && !real))
        return g_steal_pointer(&named);
    g_autofree char *folder = g_path_get_dirname(real ? real : program);
    return g_build_filename(folder, other_kind, NULL);
}
