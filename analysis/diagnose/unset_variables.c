#include "analysis/diagnose/unset_variables.h"

#include "sim/launch/contents.h"
#include "sim/runtime/variables.h"

enum { MAX_WATCHED_WORK = 10 * 1000 * 1000 };

typedef struct {
    const GlobalVariable *variable;
    uint32_t object;     // in the launch; UINT32_MAX if the request does not name it
    uint64_t given_size; // of its start
    GHashTable *written; // offsets
    bool is_read;
} Candidate;

typedef struct {
    const Launch *launch;
    GHashTable *candidates; // by symbol
    guint unread;
    bool has_enough;
} VariableWatch;

static void free_candidate(void *candidate)
{
    g_hash_table_unref(((Candidate *)candidate)->written);
    g_free(candidate);
}

static void add_candidate(VariableWatch *watch, const GlobalVariable *variable)
{
    const Launch *launch = watch->launch;
    Candidate candidate = {variable, UINT32_MAX};
    for (guint i = 0; launch->objects && i < launch->objects->len; i++) {
        const GivenObject *given = &g_array_index(launch->objects, GivenObject, i);
        if (given->variable && g_str_equal(given->variable->symbol, variable->symbol))
            candidate = (Candidate){variable, launch->input_count + i, given->spec.size};
    }
    if (candidate.given_size >= variable->size)
        return;
    candidate.written = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(watch->candidates, (void *)variable->symbol,
                        g_memdup2(&candidate, sizeof candidate));
}

static void watch_access(void *context, G_GNUC_UNUSED const Wave *wave, const Access *access)
{
    VariableWatch *watch = context;
    Candidate *candidate = access->object->is_variable
                               ? g_hash_table_lookup(watch->candidates, access->object->name + 1)
                               : NULL;
    if (!candidate || candidate->is_read)
        return;
    for (uint64_t at = access->offset; at < access->offset + access->size; at++) {
        if (access->kind == ACCESS_WRITE)
            g_hash_table_add(candidate->written, GSIZE_TO_POINTER(at));
        else if (at >= candidate->given_size &&
                 !g_hash_table_contains(candidate->written, GSIZE_TO_POINTER(at)) &&
                 !patch_at(watch->launch->patches, (ObjectOffset){candidate->object, at}))
            candidate->is_read = true;
    }
    watch->unread -= candidate->is_read;
    watch->has_enough = !watch->unread;
}

GPtrArray *find_unset_variables(const Executable *executable, const Launch *launch)
{
    const GArray *variables = executable->signature->variables;
    g_autoptr(GHashTable) candidates =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_candidate);
    VariableWatch watch = {launch, candidates};
    for (guint i = 0; variables && i < variables->len; i++) {
        const GlobalVariable *variable = &g_array_index(variables, GlobalVariable, i);
        if (variable->awaits_host && variables_find(executable, variable->symbol))
            add_candidate(&watch, variable);
    }
    GPtrArray *unset = g_ptr_array_new();
    if (!(watch.unread = g_hash_table_size(candidates)))
        return unset;
    Observer observer = {&watch, .access = watch_access, .has_enough = &watch.has_enough};
    g_autoptr(Outcome) outcome = run_kernel(
        executable, launch,
        (RunOptions){MODE_DIAGNOSING, INT64_MAX, {&observer, 1}, .max_work = MAX_WATCHED_WORK});
    for (guint i = 0; i < variables->len; i++) {
        const Candidate *candidate =
            g_hash_table_lookup(candidates, g_array_index(variables, GlobalVariable, i).symbol);
        if (candidate && (candidate->is_read || (outcome->stop.kind == FAULT_STEPS &&
                                                 !g_hash_table_size(candidate->written) &&
                                                 candidate->object == UINT32_MAX)))
            g_ptr_array_add(unset, (void *)candidate->variable);
    }
    return unset;
}
