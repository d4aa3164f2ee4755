#include "analysis/races/ops.h"

// An instruction that accesses memory, or a call that leads to one.
typedef struct {
    Site site;
    uint32_t index;
    bool in_main_file;
    GSList *ops; // those that are shown here
} KnownSite;

static void known_site_free(void *known)
{
    g_slist_free(((KnownSite *)known)->ops);
    g_free(known);
}

OpTable op_table_make(void)
{
    return (OpTable){g_hash_table_new_full(NULL, NULL, NULL, known_site_free),
                     g_ptr_array_new_with_free_func(g_free)};
}

void op_table_clear(OpTable *table)
{
    g_hash_table_unref(table->sites);
    g_ptr_array_unref(table->ops);
}

static KnownSite *known_site(OpTable *table, Site site)
{
    KnownSite *known = g_hash_table_lookup(table->sites, site.handle);
    if (known)
        return known;
    known = g_new(KnownSite, 1);
    *known = (KnownSite){site, g_hash_table_size(table->sites), site_is_in_main_file(site)};
    g_hash_table_insert(table->sites, (void *)site.handle, known);
    return known;
}

// Where the user's own file leads to an instruction.
static KnownSite *shown_site(OpTable *table, const Wave *wave, Site site)
{
    KnownSite *own = known_site(table, site), *shown = own;
    for (unsigned up = 0; !shown->in_main_file && up < wave->depth; up++)
        shown = known_site(table, wave_caller(wave, up));
    return shown->in_main_file ? shown : own;
}

static bool same_order(MemoryOrder a, MemoryOrder b)
{
    return a.is_atomic == b.is_atomic && a.is_volatile == b.is_volatile &&
           a.acquires == b.acquires && a.releases == b.releases &&
           a.is_one_space == b.is_one_space && a.skips_local == b.skips_local &&
           a.skips_global == b.skips_global && a.scope == b.scope;
}

// It is spelt cmpxchg, cmpswap, cmpst or cmpstore.
static bool is_compare_and_swap(Site atomic)
{
    g_autofree char *label = site_label(atomic);
    return strstr(label, "cmp");
}

MemoryOp *op_table_intern(OpTable *table, const Wave *wave, MemoryOp op)
{
    KnownSite *shown = shown_site(table, wave, op.site);
    for (const GSList *link = shown->ops; link; link = link->next) {
        MemoryOp *known = link->data;
        if (known->kind == op.kind && same_order(known->order, op.order) &&
            known->is_flag == op.is_flag && known->is_assembly == op.is_assembly)
            return known;
    }
    op.compares = op.kind && op.order.is_atomic && is_compare_and_swap(op.site);
    op.site = shown->site;
    op.index = table->ops->len;
    op.site_index = shown->index;
    MemoryOp *kept = g_memdup2(&op, sizeof op);
    g_ptr_array_add(table->ops, kept);
    shown->ops = g_slist_prepend(shown->ops, kept);
    return kept;
}
