#include "analysis/promises/noalias.h"

enum { WORD_BYTES = 4 };

// What has happened to one word during one call, by whether that was through the argument and by
// whether it wrote.
typedef struct {
    uint8_t bytes[2][2]; // a bit for each
    NoaliasUse latest[2][2];
} WordUses;

struct NoaliasUses {
    GHashTable *words;
};

NoaliasUses *noalias_uses_new(void)
{
    return g_memdup2(&(NoaliasUses){g_hash_table_new_full(NULL, NULL, NULL, g_free)},
                     sizeof(NoaliasUses));
}

void noalias_uses_free(NoaliasUses *uses)
{
    g_hash_table_unref(uses->words);
    g_free(uses);
}

static const NoaliasUse *record_byte(NoaliasUses *uses, uint64_t owner, uint64_t offset,
                                     bool through, NoaliasUse use)
{
    void *key = GSIZE_TO_POINTER(stir(owner, offset / WORD_BYTES));
    WordUses *word = g_hash_table_lookup(uses->words, key);
    if (!word)
        g_hash_table_insert(uses->words, key, word = g_new0(WordUses, 1));
    bool writes = use.kind & ACCESS_WRITE;
    uint8_t bit = 1 << offset % WORD_BYTES;
    word->bytes[through][writes] |= bit;
    word->latest[through][writes] = use;
    return word->bytes[!through][true] & bit              ? &word->latest[!through][true]
           : writes && word->bytes[!through][false] & bit ? &word->latest[!through][false]
                                                          : NULL;
}

const NoaliasUse *noalias_record(NoaliasUses *uses, const Wave *wave, const Access *access,
                                 const Activation *activation, uint32_t argument, uint64_t call,
                                 NoaliasUse use)
{
    if (view_find(&wave->memory, activation->arguments[argument]) != access->object)
        return NULL;
    wave_count_overhead_steps(wave, access->size);
    bool through = use.base == &activation->function->values[argument];
    uint64_t owner = stir(stir(call, argument), access_key(wave, access, 0));
    const NoaliasUse *clash = NULL;
    for (unsigned i = 0; i < access->size; i++) {
        const NoaliasUse *found = record_byte(uses, owner, access->offset + i, through, use);
        clash = clash ? clash : found;
    }
    return clash;
}
