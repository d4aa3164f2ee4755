#include "analysis/promises/metadata.h"

#include "analysis/promises/alias_tags.h"
#include "analysis/promises/provenance.h"
#include "ir/attributes.h"
#include "ir/libraries.h"

enum { WORD_BYTES = 4, WORDS_PER_LINE = 8 };

typedef struct {
    const IrFunction *function;
    bool is_constant, is_invariant, is_unclobbered;
    LLVMValueRef type_tag, scopes, excluded;
} AccessPromises;

// The latest access of one kind to a word.
typedef struct {
    const AccessPromises *promises; // NULL if there was none
    uint32_t item, barriers, scope_epoch;
    uint8_t bytes;
} Touch;

typedef struct {
    Touch write, read;
} WordHistory;

// The bytes of a word in global memory that ever were written, or read as invariant.
typedef struct {
    uint8_t written : WORD_BYTES, invariant : WORD_BYTES;
} WordConstancy;

struct MetadataCheck {
    Breaches *breaches;
    GHashTable *promises; // by instruction
    GHashTable *lines;    // by access_key: arrays of WordHistory
    GHashTable *pages;    // by number: arrays of WordConstancy
    uint64_t workgroup;   // that the lines are of; no touch matters to another
    uint32_t barriers;
    uint32_t scope_epoch; // alias scopes hold within one call, and between two declarations
};

MetadataCheck *metadata_check_new(Breaches *breaches)
{
    MetadataCheck *check = g_new(MetadataCheck, 1);
    *check = (MetadataCheck){breaches, g_hash_table_new_full(NULL, NULL, NULL, g_free),
                             g_hash_table_new_full(NULL, NULL, NULL, g_free),
                             g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return check;
}

void metadata_check_free(MetadataCheck *check)
{
    g_hash_table_unref(check->promises);
    g_hash_table_unref(check->lines);
    g_hash_table_unref(check->pages);
    g_free(check);
}

static AccessPromises read_promises(const IrValue *instruction, const Access *access)
{
    LLVMValueRef pointer = access_pointer(access), llvm = instruction->llvm;
    if (!pointer || ir_is_linked_in(instruction->function))
        return (AccessPromises){instruction->function};
    unsigned space = LLVMGetPointerAddressSpace(
        LLVMTypeOf(instruction->opcode == LLVMCall ? LLVMGetOperand(llvm, 0) : pointer));
    return (AccessPromises){instruction->function,
                            space == SPACE_CONSTANT || space == SPACE_CONSTANT_32,
                            ir_metadata(llvm, "invariant.load"),
                            ir_metadata(llvm, "amdgpu.noclobber"),
                            ir_metadata(llvm, "tbaa"),
                            ir_metadata(llvm, "alias.scope"),
                            ir_metadata(llvm, "noalias")};
}

static const AccessPromises *promises_of(MetadataCheck *check, const Access *access)
{
    AccessPromises *promises = g_hash_table_lookup(check->promises, access->site.handle);
    if (!promises) {
        promises = g_new(AccessPromises, 1);
        *promises = read_promises(site_ir_value(access->site), access);
        g_hash_table_insert(check->promises, (void *)access->site.handle, promises);
    }
    return promises;
}

static WordHistory *word_at(MetadataCheck *check, const Wave *wave, const Access *access,
                            uint64_t word)
{
    if (check->workgroup != wave->place.workgroup_index) {
        check->workgroup = wave->place.workgroup_index;
        g_hash_table_remove_all(check->lines);
    }
    void *key = GSIZE_TO_POINTER(
        access_key(wave, access, word / WORDS_PER_LINE * WORDS_PER_LINE * WORD_BYTES));
    WordHistory *line = g_hash_table_lookup(check->lines, key);
    if (!line)
        g_hash_table_insert(check->lines, key, line = g_new0(WordHistory, WORDS_PER_LINE));
    return &line[word % WORDS_PER_LINE];
}

static WordConstancy *constancy_at(const MetadataCheck *check, const Object *object, uint64_t word)
{
    enum { WORDS_PER_PAGE = PAGE_BYTES / WORD_BYTES };
    void *key = GSIZE_TO_POINTER(object->base / PAGE_BYTES + word / WORDS_PER_PAGE);
    WordConstancy *page = g_hash_table_lookup(check->pages, key);
    if (!page)
        g_hash_table_insert(check->pages, key, page = g_new0(WordConstancy, WORDS_PER_PAGE));
    return &page[word % WORDS_PER_PAGE];
}

// An alloca's address is used again, by another type or in another call.
static void check_overlap(const MetadataCheck *check, const Wave *wave, const Access *access,
                          Touch now, Touch earlier)
{
    bool is_private = access->object->region == REGION_PRIVATE;
    const AccessPromises *a = now.promises, *b = earlier.promises;
    if (!b || a == b || earlier.item != now.item || !(earlier.bytes & now.bytes) ||
        (is_private && a->function != b->function))
        return;
    if (type_tags_exclude(a->type_tag, b->type_tag))
        breaches_add(
            check->breaches, !is_private && access->kind == ACCESS_READ,
            breach_at(wave, access, "!tbaa", "the memory is also accessed as another type"));
    if (scopes_exclude(a->scopes, b->excluded) || scopes_exclude(b->scopes, a->excluded))
        breaches_add(
            check->breaches, !is_private && earlier.scope_epoch == now.scope_epoch,
            breach_at(wave, access, "!noalias", "an access in an excluded scope overlaps it"));
}

static void check_constancy(const MetadataCheck *check, const Wave *wave, const Access *access,
                            Touch now, Touch write, WordConstancy *word)
{
    const AccessPromises *promises = now.promises;
    bool writes = access->kind & ACCESS_WRITE;
    word->written |= writes ? now.bytes : 0;
    word->invariant |= !writes && promises->is_invariant ? now.bytes : 0;
    if (word->written & word->invariant & now.bytes)
        breaches_add(check->breaches, true,
                     breach_at(wave, access, "!invariant.load", "the memory is written"));
    if (promises->is_constant && word->written & now.bytes &&
        site_ir_value(access->site)->opcode == LLVMLoad)
        breaches_add(
            check->breaches, false,
            breach_at(wave, access, "the constant address space", "the memory is written"));
    uint64_t items = volume(wave->worker->launch->block);
    bool is_earlier = write.item == now.item ||
                      (write.item / items == now.item / items && write.barriers != now.barriers);
    if (promises->is_unclobbered && !writes && write.bytes & now.bytes && is_earlier)
        breaches_add(check->breaches, true,
                     breach_at(wave, access, "!amdgpu.noclobber", "the memory was written before"));
}

static void watch_access(void *context, const Wave *wave, const Access *access)
{
    MetadataCheck *check = context;
    if (access->object->read_only)
        return;
    Touch now = {promises_of(check, access), wave->place.first_item + access->lane, check->barriers,
                 check->scope_epoch};
    wave_count_overhead_steps(wave, 3);
    if (now.promises->is_constant && access->kind & ACCESS_WRITE)
        breaches_add(
            check->breaches, true,
            breach_at(wave, access, "the constant address space", "the memory is written"));
    uint32_t bytes = low_bits(access->size) << access->offset % WORD_BYTES;
    for (uint64_t index = access->offset / WORD_BYTES; bytes; index++, bytes >>= WORD_BYTES) {
        WordHistory *word = word_at(check, wave, access, index);
        now.bytes = bytes & low_bits(WORD_BYTES);
        if (access->object->region == REGION_GLOBAL)
            check_constancy(check, wave, access, now, word->write,
                            constancy_at(check, access->object, index));
        check_overlap(check, wave, access, now, word->write);
        if (access->kind & ACCESS_WRITE)
            check_overlap(check, wave, access, now, word->read);
        *(access->kind & ACCESS_WRITE ? &word->write : &word->read) = now;
    }
}

static void watch_barrier(void *check, G_GNUC_UNUSED const Wave *wave)
{
    ((MetadataCheck *)check)->barriers++;
}

static void watch_value(void *check, const Sample *sample)
{
    const IrValue *value = site_ir_value(sample->site);
    if (value->opcode == LLVMRet ||
        (value->opcode == LLVMCall && !sample->element_count &&
         ir_is_intrinsic(value->llvm, "llvm.experimental.noalias.scope.decl")))
        ((MetadataCheck *)check)->scope_epoch++;
}

Observer metadata_check_observer(MetadataCheck *check)
{
    return (Observer){check, .value = watch_value, .access = watch_access,
                      .barrier = watch_barrier};
}
