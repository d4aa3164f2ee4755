#include "analysis/diagnose/unset_data.h"

#include "analysis/diagnose/slices.h"
#include "analysis/promises/provenance.h"
#include "ir/libraries.h"
#include "ir/pointers.h"

struct UnsetTracker {
    UnsetCallback *callback;
    void *context;
    ObjectVariables *variables;
    GHashTable *stored; // Unset, by access_key; it counts only while the byte is undefined
    GHashTable *loaded; // by instruction: an Unset for each work-item, from its latest execution
    GHashTable *slices; // by value
    Unset loading[MAX_LANES]; // by the instruction that is running
    bool is_loading;
    Unset copied; // the byte that a memcpy has just read
};

UnsetTracker *unset_tracker_new(const IrModule *module, UnsetCallback *callback, void *context)
{
    UnsetTracker *tracker = g_new(UnsetTracker, 1);
    *tracker =
        (UnsetTracker){callback,
                       context,
                       object_variables_new(module),
                       g_hash_table_new_full(NULL, NULL, NULL, g_free),
                       g_hash_table_new_full(NULL, NULL, NULL, g_free),
                       g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref)};
    return tracker;
}

void unset_tracker_free(UnsetTracker *tracker)
{
    object_variables_free(tracker->variables);
    g_hash_table_unref(tracker->stored);
    g_hash_table_unref(tracker->loaded);
    g_hash_table_unref(tracker->slices);
    g_free(tracker);
}

static Unset more_telling(Unset first, Unset second)
{
    return second.kind > first.kind ? second : first;
}

// By lane; NULL if the instruction has never read anything undefined.
static Unset *loaded_by(const UnsetTracker *tracker, const Wave *wave, const IrValue *instruction)
{
    Unset *items = g_hash_table_lookup(tracker->loaded, instruction);
    return items ? items + (size_t)wave->place.wave * wave->size : NULL;
}

static bool copies_bytes(const IrValue *instruction)
{
    return !instruction->block || LLVMIsAMemCpyInst(instruction->llvm) ||
           LLVMIsAMemMoveInst(instruction->llvm);
}

// clang's names for the steps of a bit-field's accesses.
static bool is_named_like(LLVMValueRef value, const char *prefix)
{
    return g_str_has_prefix(ir_raw_name(value), prefix);
}

// Whether a load reads a member that the source names. To pass a union, clang loads all of it.
static bool reads_member(const IrValue *load)
{
    LLVMValueRef pointer = ir_without_casts(LLVMGetOperand(load->llvm, 0));
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(load->llvm));
    return load->function->module->is_as_written && kind != LLVMStructTypeKind &&
           kind != LLVMArrayTypeKind && !is_named_like(pointer, "coerce") &&
           !(ir_is_gep(pointer) && LLVMGetNumOperands(pointer) == 3 &&
             ir_is_union(LLVMGetGEPSourceElementType(pointer)));
}

// What an undefined byte is after a read. `is_whole` says that its element has no defined bit.
static UnsetKind kind_after_read(UnsetKind before, ByteRole role, const Access *access,
                                 bool is_whole)
{
    const IrValue *instruction = site_ir_value(access->site);
    bool is_copy = copies_bytes(instruction);
    if (before == UNSET_NONE || is_named_like(instruction->llvm, "bf.load"))
        return before ? UNSET_DATA : UNSET_NONE;
    if (before == UNSET_EXCUSED)
        return before;
    switch (role) {
    case BYTE_UNKNOWN: return is_whole && !is_copy ? UNSET_DATA : before;
    case BYTE_DATA: return UNSET_DATA;
    case BYTE_CHAR_MEMBER:
        return is_copy ? UNSET_UNSURE : access->size == 1 ? UNSET_DATA : UNSET_EXCUSED;
    case BYTE_OF_UNION:
        return is_whole && instruction->opcode == LLVMLoad && reads_member(instruction)
                   ? UNSET_DATA
                   : UNSET_UNSURE;
    case BYTE_PADDING: break;
    }
    return UNSET_EXCUSED;
}

static Unset unset_in_memory(UnsetTracker *tracker, const Wave *wave, const Access *access,
                             uint64_t offset)
{
    const Object *object = access->object;
    if (object->marks[object_index(object, offset, access->lane)] & MARK_UNWRITTEN) {
        const ObjectVariable *variable = object_variable_of(tracker->variables, wave, object);
        bool is_foreign = variable->alloca && ir_is_library_code(variable->alloca->function);
        return (Unset){is_foreign ? UNSET_EXCUSED : UNSET_UNSURE, variable, offset};
    }
    const Unset *stored =
        g_hash_table_lookup(tracker->stored, GSIZE_TO_POINTER(access_key(wave, access, offset)));
    return stored ? *stored : (Unset){0};
}

static bool has_undefined_bits(Lane value, unsigned byte)
{
    return (uint8_t)(value.undefined >> 8 * byte);
}

static Unset read_element(UnsetTracker *tracker, const Wave *wave, const Access *access)
{
    Unset result = {0};
    if (!object_has_marks(access->object))
        return result;
    Lane value = object_read(access->object, access->offset, access->size, access->lane, 0);
    for (unsigned i = 0; value.undefined && i < access->size; i++) {
        if (!has_undefined_bits(value, i))
            continue;
        Unset unset = unset_in_memory(tracker, wave, access, access->offset + i);
        ByteRole role = object_variable_role(
            tracker->variables, object_variable_of(tracker->variables, wave, access->object),
            access->offset + i);
        unset.kind = kind_after_read(unset.kind, role, access,
                                     value.undefined == low_bits(8 * access->size));
        result = more_telling(result, unset);
    }
    if (result.kind && !result.read.handle)
        result.read = wave_site_in_main_file(wave, access->site);
    return result;
}

// Each execution of an instruction replaces what its lanes loaded before.
static void finish_load(UnsetTracker *tracker, const Sample *sample)
{
    const Wave *wave = sample->wave;
    const IrValue *instruction = site_ir_value(sample->site);
    if (tracker->is_loading && !loaded_by(tracker, wave, instruction))
        g_hash_table_insert(tracker->loaded, (void *)instruction,
                            g_new0(Unset, (size_t)wave->worker->wave_count * wave->size));
    Unset *loaded = loaded_by(tracker, wave, instruction);
    FOR_EACH_LANE (lane, loaded ? sample->exec : 0) {
        loaded[lane] = tracker->loading[lane];
        tracker->loading[lane] = (Unset){0};
    }
    tracker->is_loading = false;
}

static void note_load(UnsetTracker *tracker, unsigned lane, Unset unset)
{
    tracker->loading[lane] = more_telling(tracker->loading[lane], unset);
    tracker->is_loading = true;
}

static const GPtrArray *slice_of(UnsetTracker *tracker, const IrValue *value)
{
    GPtrArray *slice = g_hash_table_lookup(tracker->slices, value);
    if (!slice)
        g_hash_table_insert(tracker->slices, (void *)value, slice = slice_new(value));
    return slice;
}

// What some lanes have loaded on the way to an operand of `user`, which stands `up` calls above.
static Unset unset_in_operand(UnsetTracker *tracker, const Wave *wave, Mask lanes, unsigned up,
                              const IrValue *user, unsigned position)
{
    const IrValue *operand =
        ir_function_value(user->function, LLVMGetOperand(user->llvm, position));
    const GPtrArray *slice = operand ? slice_of(tracker, operand) : NULL;
    Unset result = {0};
    for (guint i = 0; slice && i < slice->len; i++) {
        const IrValue *source = slice->pdata[i];
        const Unset *loaded = source->block ? loaded_by(tracker, wave, source) : NULL;
        FOR_EACH_LANE (lane, loaded ? lanes : 0)
            result = more_telling(result, loaded[lane]);
        if (!source->block && up < wave->depth)
            result = more_telling(result, unset_in_operand(tracker, wave, lanes, up + 1,
                                                           site_ir_value(wave_caller(wave, up)),
                                                           source->index));
    }
    return result;
}

// The position of the operand that an instruction writes to memory.
static unsigned written_operand(const IrValue *instruction)
{
    return instruction->opcode == LLVMAtomicCmpXchg                                       ? 2
           : instruction->opcode == LLVMAtomicRMW || LLVMIsAMemSetInst(instruction->llvm) ? 1
                                                                                          : 0;
}

// Optimised code has lost clang's names, so there any value that is partly set may be one.
static bool sets_bit_field(const IrValue *store, const Access *access)
{
    return store->function->module->is_as_written
               ? is_named_like(LLVMGetOperand(store->llvm, 0), "bf.set")
               : access->kind == ACCESS_WRITE &&
                     access->value.undefined != low_bits(access->type.width);
}

static Unset unset_in_store(UnsetTracker *tracker, const Wave *wave, const Access *access)
{
    const IrValue *store = site_ir_value(access->site);
    if (copies_bytes(store))
        return tracker->copied;
    if (!LLVMGetNumOperands(store->llvm))
        return (Unset){0};
    unsigned position = written_operand(store);
    Unset unset = unset_in_operand(tracker, wave, lane_bit(access->lane), 0, store, position);
    // The value may come from another lane.
    if (!unset.kind && access->kind == ACCESS_WRITE)
        unset = unset_in_operand(tracker, wave, wave->all, 0, store, position);
    if (unset.kind && sets_bit_field(store, access))
        unset.kind = UNSET_EXCUSED;
    return unset;
}

// To set part of a vector, or a bit-field, clang loads the rest and stores it again.
static bool only_puts_back(UnsetTracker *tracker, const Wave *wave, const Access *access,
                           const Unset *unset)
{
    const IrValue *store = site_ir_value(access->site);
    LLVMValueRef value = store->opcode == LLVMStore ? LLVMGetOperand(store->llvm, 0) : NULL;
    return value &&
           (LLVMIsAInsertElementInst(value) || LLVMIsAShuffleVectorInst(value) ||
            is_named_like(value, "bf.set")) &&
           unset->variable == object_variable_of(tracker->variables, wave, access->object);
}

static void write_element(UnsetTracker *tracker, const Wave *wave, const Access *access,
                          Unset unset)
{
    bool is_put_back = only_puts_back(tracker, wave, access, &unset);
    for (unsigned i = 0; i < access->size; i++) {
        if (access->kind == ACCESS_WRITE && !has_undefined_bits(access->value, i))
            continue;
        if (is_put_back)
            unset = (Unset){unset.kind, unset.variable, access->offset + i};
        g_hash_table_insert(tracker->stored,
                            GSIZE_TO_POINTER(access_key(wave, access, access->offset + i)),
                            g_memdup2(&unset, sizeof unset));
        if (access->object->is_output)
            tracker->callback(tracker->context, wave, access, access->offset + i, &unset);
    }
}

// Poison alone comes from arithmetic, or fills up a vector.
static void write_poison(UnsetTracker *tracker, const Wave *wave, const Access *access)
{
    for (unsigned i = 0; access->object->is_output && i < access->size; i++)
        tracker->callback(tracker->context, wave, access, access->offset + i, &(Unset){0});
}

static void watch_access(void *context, const Wave *wave, const Access *access)
{
    UnsetTracker *tracker = context;
    Unset read = access->kind & ACCESS_READ ? read_element(tracker, wave, access) : (Unset){0};
    if (access->kind == ACCESS_READ && copies_bytes(site_ir_value(access->site)))
        tracker->copied = read;
    else if (read.kind)
        note_load(tracker, access->lane, read);
    if (access->kind == ACCESS_UPDATE) {
        Unset updated = more_telling(read, unset_in_store(tracker, wave, access));
        if (updated.kind)
            write_element(tracker, wave, access, updated);
    } else if (access->kind == ACCESS_WRITE && access->value.undefined) {
        write_element(tracker, wave, access,
                      marks_are_unset(access->value.marks) ? unset_in_store(tracker, wave, access)
                                                           : (Unset){0});
    } else if (access->kind == ACCESS_WRITE && access->value.marks & MARK_POISON) {
        write_poison(tracker, wave, access);
    }
}

static void watch_value(void *context, const Sample *sample)
{
    UnsetTracker *tracker = context;
    const IrValue *value = site_ir_value(sample->site);
    if (value->opcode == LLVMAlloca || value->opcode == LLVMGetElementPtr)
        object_variables_note_pointer(tracker->variables, sample);
    else if (may_read_memory(value))
        finish_load(tracker, sample);
}

Observer unset_tracker_observer(UnsetTracker *tracker)
{
    return (Observer){tracker, .value = watch_value, .marked_access = watch_access};
}
