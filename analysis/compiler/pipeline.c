#include "analysis/compiler/pipeline.h"

#define BACKEND_SEQUENCE                                                                           \
    "lower-switch,amdgpu-unify-divergent-exit-nodes,fix-irreducible,unify-loop-exits,"             \
    "structurizecfg,amdgpu-annotate-uniform,si-annotate-control-flow,"                             \
    "amdgpu-rewrite-undef-for-phi,lcssa"

enum { FIXPOINT_CHECK_LLVM = 18 };

typedef struct {
    const char *name;
    unsigned needs, provides;
    unsigned since; // older opts run it only as a flag of the legacy pass manager
} KnownPass;

static const KnownPass known_passes[] = {
    {"lower-switch", .provides = NEEDS_NO_SWITCH},
    {"lowerswitch", .provides = NEEDS_NO_SWITCH},
    {"amdgpu-unify-divergent-exit-nodes", NEEDS_NO_SWITCH, .since = 19},
    {"fix-irreducible", NEEDS_NO_SWITCH, NEEDS_REDUCIBLE},
    {"unify-loop-exits", NEEDS_NO_SWITCH},
    {"structurizecfg", NEEDS_NO_SWITCH | NEEDS_REDUCIBLE, NEEDS_STRUCTURED},
    {"amdgpu-annotate-uniform", .since = 22},
    {"si-annotate-control-flow", NEEDS_NO_SWITCH | NEEDS_STRUCTURED, .since = 22},
    {"amdgpu-rewrite-undef-for-phi", .since = 19},
    {"lcssa"},
    {"amdgpu-codegenprepare", .since = 19},
    {"amdgpu-late-codegenprepare", .since = 22},
    {"amdgpu-lower-kernel-arguments", .since = 19},
    {"atomic-expand", .since = 19},
    {"amdgpu-attributor", .since = 19},
    {"amdgpu-atomic-optimizer", .since = 17},
};

static bool has_name(const char *text, const char *name)
{
    return g_str_has_prefix(text, name) && strchr("<,)", text[strlen(name)]);
}

static const KnownPass *find_known(const char *pass)
{
    for (size_t i = 0; i < G_N_ELEMENTS(known_passes); i++)
        if (has_name(pass, known_passes[i].name))
            return &known_passes[i];
    return NULL;
}

static void add_passes(GStrvBuilder *passes, const char *list)
{
    int depth = 0;
    for (const char *start = list, *at = list;; at++) {
        depth += (*at == '(' || *at == '<') - (*at == ')' || *at == '>');
        if (*at && (*at != ',' || depth))
            continue;
        g_autofree char *pass = g_strstrip(g_strndup(start, at - start));
        if (g_str_equal(pass, "amdgpu-cfg"))
            add_passes(passes, BACKEND_SEQUENCE);
        else
            g_strv_builder_add(passes, pass);
        if (!*at)
            return;
        start = at + 1;
    }
}

char **pipeline_split(const char *list)
{
    g_autoptr(GStrvBuilder) passes = g_strv_builder_new();
    add_passes(passes, list);
    return g_strv_builder_end(passes);
}

// Looks inside function(...) too, and takes the passes there in their order.
static unsigned follow_needs(const char *pass, unsigned *provided)
{
    unsigned needs = 0;
    for (const char *at = pass; *at; at += at[0] != '\0') {
        const KnownPass *known = find_known(at);
        at += strcspn(at, "(,");
        if (known) {
            needs |= known->needs & ~*provided;
            *provided |= known->provides;
        } else if (*at != '(') {
            *provided = 0; // any other pass may undo it
        }
    }
    return needs;
}

unsigned pipeline_needs_at(char *const *passes, unsigned index)
{
    unsigned provided = 0;
    for (unsigned i = 0; i < index; i++)
        follow_needs(passes[i], &provided);
    return follow_needs(passes[index], &provided);
}

unsigned pipeline_needs(const char *list)
{
    g_auto(GStrv) passes = pipeline_split(list);
    unsigned needs = 0;
    for (unsigned i = 0; passes[i]; i++)
        needs |= pipeline_needs_at(passes, i);
    return needs;
}

// Such as default<O3>. A pass may take a level too, as expand-ir-insts<O1> does.
static bool is_whole_pipeline(const char *pass)
{
    static const char *const names[] = {
        "default", "lto", "lto-pre-link", "thinlto", "thinlto-pre-link", "fatlto-pre-link"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (has_name(pass, names[i]))
            return true;
    return false;
}

bool pipeline_is_compound(const char *pass)
{
    return strchr(pass, '(') || is_whole_pipeline(pass);
}

bool pipeline_depends_on_gpu(const char *list)
{
    return g_regex_match_simple("amdgpu|\\bsi-|expand|vectoriz|codegenprepare|default|lto", list,
                                G_REGEX_RAW, 0);
}

static bool skips_uniform_regions(const char *pass)
{
    return g_str_equal(pass, "structurizecfg<skip-uniform-regions>");
}

static bool is_legacy(const char *pass, unsigned version)
{
    const KnownPass *known = find_known(pass);
    // LLVM 16's atomic optimizer has only the DPP strategy; it may refuse the other itself.
    return version && known && !strstr(pass, "iterative") &&
           version < (skips_uniform_regions(pass) ? 22 : known->since);
}

static void add_legacy(GStrvBuilder *options, const char *pass, unsigned version)
{
    g_autofree char *flag = g_strconcat("-", find_known(pass)->name, NULL);
    if (version <= 16)
        g_strv_builder_add(options, "-enable-new-pm=0");
    else if (skips_uniform_regions(pass))
        g_strv_builder_add(options, "-bugpoint-enable-legacy-pm");
    g_strv_builder_add(options, flag);
    if (skips_uniform_regions(pass))
        g_strv_builder_add(options, "-structurizecfg-skip-uniform-regions");
}

// Alone, instcombine aborts where a second round would do more. That check is for LLVM's tests,
// and its pipelines switch it off. Free with g_free.
static char *without_fixpoint_check(const char *list)
{
    g_autoptr(GRegex) bare = g_regex_new("(?<=[=,(])instcombine(?=$|[,)])", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(bare, list, -1, 0, "instcombine<no-verify-fixpoint>", 0, NULL);
}

char **pipeline_options(char *const *passes, unsigned *next, unsigned count, unsigned version)
{
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    if (is_legacy(passes[*next], version)) {
        add_legacy(options, passes[(*next)++], version);
        return g_strv_builder_end(options);
    }
    g_autoptr(GString) list = g_string_new("-passes=");
    bool has_analysis = false;
    for (unsigned first = *next; *next < count && !is_legacy(passes[*next], version); ++*next) {
        const char *pass = passes[*next];
        // The first pass sets the level of the list, and these do not fit a list of function
        // passes. But what require<...> computes would be lost in a second call.
        bool is_on_module = is_whole_pipeline(pass) || has_name(pass, "amdgpu-attributor");
        if (*next > first && is_on_module && !has_analysis)
            break;
        has_analysis |= has_name(pass, "require");
        if (g_str_equal(pass, "lower-switch") || g_str_equal(pass, "lowerswitch"))
            pass = version && version < 18 ? "lowerswitch" : "lower-switch";
        g_string_append_printf(list, "%s%s", *next > first ? "," : "", pass);
    }
    g_autofree char *final =
        version >= FIXPOINT_CHECK_LLVM ? without_fixpoint_check(list->str) : g_strdup(list->str);
    g_strv_builder_add(options, final);
    return g_strv_builder_end(options);
}
