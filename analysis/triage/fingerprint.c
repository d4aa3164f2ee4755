#include "analysis/triage/fingerprint.h"

#include "ir/attributes.h"
#include "ir/cycles.h"
#include "ir/structure.h"
#include "ir/target.h"

// Nearly every kernel has these.
#define INCIDENTAL_WORDS "br getelementptr load ret store workitem.id.x workitem.id.y"
// These say little alone: a reproducer may need them only to bring about the right values.
#define PLAIN_OPERATIONS                                                                           \
    "~add ~and ~ashr ~bitcast ~extractelement ~extractvalue ~icmp ~insertelement ~insertvalue "    \
    "~lshr ~mbcnt.lo ~mul ~or ~phi ~select ~sext ~shl ~shufflevector ~sitofp ~sub ~trunc ~uitofp " \
    "~xor ~zext"
#define TYPE_WORDS "~bfloat ~double ~float ~half ~i1 ~i16 ~i64 ~i8 ~odd ~vector"
#define SHAPE_WORDS "~branch ~irreducible ~loop ~nest ~self-loop ~shader ~switch ~undef"

static const char *space_word(unsigned space)
{
    static const char *const names[] = {[SPACE_FLAT] = "flat",
                                        [SPACE_LOCAL] = "local",
                                        [SPACE_PRIVATE] = "private",
                                        [SPACE_BUFFER_FAT] = "fat"};
    return space < G_N_ELEMENTS(names) ? names[space] : NULL;
}

static const char *integer_word(unsigned width)
{
    switch (width) {
    case 1: return "i1";
    case 8: return "i8";
    case 16: return "i16";
    case 32: return NULL;
    case 64: return "i64";
    default: return "odd";
    }
}

// NULL for the commonest.
static const char *type_word(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind: return integer_word(LLVMGetIntTypeWidth(type));
    case LLVMHalfTypeKind: return "half";
    case LLVMBFloatTypeKind: return "bfloat";
    case LLVMFloatTypeKind: return "float";
    case LLVMDoubleTypeKind: return "double";
    case LLVMVectorTypeKind: return "vector";
    default: return NULL;
    }
}

static void add_word(WordSet *words, const char *prefix, const char *word)
{
    if (word && !words_have(INCIDENTAL_WORDS, word))
        words_add(words, "%s%s", prefix, word);
}

static unsigned accessed_space(const IrValue *value)
{
    bool is_access = value->opcode == LLVMLoad || value->opcode == LLVMStore ||
                     value->opcode == LLVMAtomicRMW || value->opcode == LLVMAtomicCmpXchg;
    return is_access ? LLVMGetPointerAddressSpace(
                           LLVMTypeOf(LLVMGetOperand(value->llvm, value->opcode == LLVMStore)))
                     : SPACE_GLOBAL;
}

static void add_instruction(WordSet *words, const char *prefix, const IrValue *value)
{
    g_autofree char *name = ir_operation_name(value);
    LLVMTypeRef type =
        LLVMTypeOf(value->opcode == LLVMStore ? LLVMGetOperand(value->llvm, 0) : value->llvm);
    add_word(words, prefix, name);
    add_word(words, prefix, space_word(accessed_space(value)));
    add_word(words, prefix, type_word(type));
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        add_word(words, prefix, type_word(LLVMGetElementType(type)));
}

static bool has_undefined_operand(const IrValue *value)
{
    bool has = false;
    for (int i = 0; i < LLVMGetNumOperands(value->llvm); i++)
        has |= LLVMIsUndef(LLVMGetOperand(value->llvm, i));
    return has;
}

static void add_shape(WordSet *words, const IrFunction *function, bool is_callee)
{
    const IrCycles *cycles = ir_cycles(function);
    for (const IrCycle *cycle = cycles->cycles; cycle < cycles->cycles + cycles->cycle_count;
         cycle++) {
        add_word(words, "~", "loop");
        add_word(words, "~", !cycle->reducible ? "irreducible" : cycle->parent ? "nest" : NULL);
    }
    bool is_irreducible = ir_find_irreducible_cycle(function);
    for (const IrBlock *block = function->blocks; block < function->blocks + function->block_count;
         block++) {
        for (uint32_t i = 0; is_irreducible && i < block->successor_count; i++)
            add_word(words, "~", block->successors[i] == block ? "self-loop" : NULL);
        if (block->successor_count == 2 && block->successors[0] == block->successors[1])
            add_word(words, "~", "double-edge");
    }
    for (const IrValue *value = function->values; value < function->values + function->value_count;
         value++) {
        if (!value->block)
            add_word(words, "~",
                     is_callee && ir_argument_attribute(value, "inreg") ? "inreg" : NULL);
        else if (value->opcode == LLVMPHI)
            add_word(words, "~", has_undefined_operand(value) ? "undef" : NULL);
        else
            add_word(words, "~", ir_branch_condition(value) ? "branch" : NULL);
    }
}

// Adds what a value is computed with. False if that goes through memory or a call, and so may be
// anything.
static bool add_slice(WordSet *words, const IrValue *root)
{
    const IrFunction *function = root->function;
    g_autofree bool *is_listed = g_new0(bool, function->value_count);
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    g_ptr_array_add(values, (void *)root);
    bool is_whole = true;
    for (guint next = 0; next < values->len; next++) {
        const IrValue *value = values->pdata[next];
        add_instruction(words, "", value);
        is_whole &= !ir_module_function(function->module, ir_callee(value->llvm)) &&
                    (value->opcode == LLVMStore || accessed_space(value) != SPACE_PRIVATE) &&
                    (value->opcode == LLVMStore || accessed_space(value) != SPACE_LOCAL);
        int count = value->opcode == LLVMStore ? 1 : LLVMGetNumOperands(value->llvm);
        for (int i = 0; i < count; i++) {
            IrValue *operand = ir_function_value(function, LLVMGetOperand(value->llvm, i));
            if (operand && operand->block && !is_listed[operand->index]) {
                is_listed[operand->index] = true;
                g_ptr_array_add(values, operand);
            }
        }
    }
    return is_whole;
}

static const IrValue *value_at_fault(const IrModule *module, const Finding *finding)
{
    if (!finding->is_in_input || finding->site.function >= module->function_count)
        return NULL;
    const IrFunction *function = module->functions[finding->site.function];
    const IrValue *value = finding->site.instruction < function->value_count
                               ? &function->values[finding->site.instruction]
                               : NULL;
    return value && value->block ? value : NULL;
}

void fingerprint_add(WordSet *words, const IrFunction *entry, const Finding *finding)
{
    const IrValue *root = value_at_fault(entry->module, finding);
    bool has_slice = root && add_slice(words, root);
    g_autoptr(GPtrArray) functions = ir_reachable_functions(entry);
    for (guint i = 0; i < functions->len; i++) {
        const IrFunction *function = functions->pdata[i];
        add_shape(words, function, i || ir_target(entry).convention == CONVENTION_FUNCTION);
        for (uint32_t j = function->argument_count; j < function->value_count; j++) {
            add_instruction(words, "~", &function->values[j]);
            if (!has_slice)
                add_instruction(words, "", &function->values[j]);
        }
    }
    add_word(words, "~", ir_target(entry).convention == CONVENTION_SHADER ? "shader" : NULL);
}

typedef enum { WORD_RARE = 1, WORD_PLAIN = 2, WORD_TYPE = 4, WORD_SHAPE = 8 } WordClass;

// The ~ words of some classes. Free with g_free.
static char *select_words(const char *fingerprint, unsigned classes)
{
    g_autoptr(WordSet) chosen = words_new();
    g_auto(GStrv) words = g_strsplit(fingerprint, " ", -1);
    for (char **word = words; *word; word++) {
        WordClass class = words_have(PLAIN_OPERATIONS, *word) ? WORD_PLAIN
                          : words_have(TYPE_WORDS, *word)     ? WORD_TYPE
                          : words_have(SHAPE_WORDS, *word)    ? WORD_SHAPE
                                                              : WORD_RARE;
        if (**word == '~' && class & classes)
            words_add(chosen, "%s", *word);
    }
    return words_print(chosen);
}

static CauseMatch compare_sets(const char *known, const char *new)
{
    return words_include(new, known)   ? CAUSE_SAME
           : words_include(known, new) ? CAUSE_SAME_AND_SIMPLER
                                       : CAUSE_OTHER;
}

// Rare operations decide. Without any, the pass does; failing that, the shape or the arithmetic.
CauseMatch fingerprint_compare(const char *known, const char *new, bool has_pass)
{
    g_autofree char *known_rare = select_words(known, WORD_RARE),
                    *new_rare = select_words(new, WORD_RARE);
    bool both_branch = words_have(known, "~branch") && words_have(new, "~branch");
    if (*known_rare && *new_rare)
        return compare_sets(known_rare, new_rare);
    if (has_pass && both_branch)
        return compare_sets(known_rare, new_rare);
    if (*known_rare || *new_rare ||
        (!both_branch && (words_have(known, "~branch") || words_have(new, "~branch"))))
        return CAUSE_OTHER;
    unsigned classes = both_branch ? WORD_SHAPE : WORD_PLAIN | WORD_TYPE;
    g_autofree char *known_rest = select_words(known, classes),
                    *new_rest = select_words(new, classes);
    return compare_sets(known_rest, new_rest);
}

char *fingerprint_essence(const char *shrunk, const char *original)
{
    g_autofree char *rare = select_words(shrunk, WORD_RARE);
    bool needs_plain = !*rare && !words_have(shrunk, "~loop");
    g_autofree char *telling =
        select_words(shrunk, WORD_RARE | WORD_SHAPE | (needs_plain ? WORD_PLAIN | WORD_TYPE : 0));
    g_auto(GStrv) words = g_strsplit(telling, " ", -1);
    g_autoptr(WordSet) essence = words_new();
    g_auto(GStrv) all = g_strsplit(original, " ", -1);
    for (char **word = all; *word; word++)
        if (strchr(*word, ':'))
            words_add(essence, "%s", *word);
    for (char **word = words; *word; word++)
        if (words_have(original, *word))
            words_add(essence, "%s", *word + words_have(original, *word + 1));
    return words_print(essence);
}
