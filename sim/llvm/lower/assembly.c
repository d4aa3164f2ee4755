// Calls of inline assembly.
#include "sim/llvm/lower/builder.h"

#include "ir/attributes.h"
#include "ir/settled.h"
#include "ir/support/error.h"
#include "sim/llvm/describe/mode.h"
#include "sim/llvm/lower/constraints.h"
#include "sim/llvm/machine/assembly.h"

#include <string.h>

// Nothing is given back, or a line of semicolons would be tried as comments in every possible way.
#define BLANK "(\\s++|(;|//).*+)*+"
#define IDLE "(" BLANK "(s_waitcnt|s_nop|v_nop)(_e64)?\\b.*+)*+" BLANK

enum { ASSUMED_GFX = 0x900 };

typedef struct {
    LLVMValueRef call;
    const char *text;
    GArray *operands; // AssemblyOperand
    bool is_volatile;
} Assembly;

static bool is_all(const char *text, const char *pattern)
{
    g_autofree char *whole = g_strconcat("\\A(?>", pattern, ")\\z", NULL);
    return g_regex_match_simple(whole, text, G_REGEX_RAW, 0);
}

// Libraries tie an output to an input to keep the optimizer from moving code.
static RegisterList idle_output(LowerBuilder *b, const Assembly *assembly,
                                const AssemblyOperand *output, RegisterList inputs)
{
    const AssemblyOperand *input =
        output->tied == NOT_TIED ? NULL : assembly_operand(assembly->operands, output->tied);
    bool is_scalar = output->file != OPERAND_VGPR && output->file != OPERAND_AGPR;
    if (input && input->width >= output->width &&
        LLVMGetTypeKind(output->type) != LLVMStructTypeKind) {
        RegisterList value = builder_operand_registers(b, assembly->call, input->position);
        value = input->type == output->type ? value : builder_reinterpret(b, value, output->type);
        if (value.count)
            return is_scalar && output->width > 1
                       ? builder_emit_each(b, run_scalar_argument, value, input->position)
                       : value;
    }
    Op op = {.inputs = inputs,
             .outputs = builder_new_registers(b, output->type),
             .immediate = assembly->is_volatile ? STAND_IN_VARIES : 0,
             .detail =
                 builder_keep_text(b, g_strdup_printf("%u %s", output->position, assembly->text))};
    builder_emit(b, run_unset_outputs, op);
    return is_scalar ? builder_emit_each(b, run_first_lane, op.outputs, false) : op.outputs;
}

// It has no instructions, or only waits. LLVM's tests keep values alive so, and a pass must keep
// what they hand to it.
static RegisterList lower_idle(LowerBuilder *b, const Assembly *assembly)
{
    RegisterList inputs = builder_argument_registers(b, assembly->call);
    if (assembly->is_volatile && inputs.count && !ir_value_has_result(b->origin))
        builder_emit(b, run_message, (Op){.inputs = inputs, .detail = assembly->text});
    g_autofree RegisterList *fields = g_new0(RegisterList, assembly->operands->len);
    for (guint i = 0; i < assembly->operands->len; i++) {
        const AssemblyOperand *operand = assembly_operand(assembly->operands, i);
        if (operand->role == ASSEMBLY_OUTPUT && !operand->is_indirect)
            fields[i] = idle_output(b, assembly, operand, inputs);
    }
    return builder_concatenate(b, fields, assembly->operands->len);
}

// A plain move hands its operand on, with all that is known of it.
static bool is_move(const Assembly *assembly)
{
    const AssemblyOperand *to =
        assembly->operands->len >= 2 ? assembly_operand(assembly->operands, 0) : NULL;
    return to && is_all(assembly->text, BLANK "v_mov_b32(_e32|_e64)?\\s+\\$0\\s*,\\s*\\$1" BLANK) &&
           to[0].role == ASSEMBLY_OUTPUT && to[1].role == ASSEMBLY_INPUT &&
           to[0].type == to[1].type && !to[0].is_indirect && to[0].file == OPERAND_VGPR &&
           to[1].file == OPERAND_VGPR && to[0].width <= 32;
}

static const Fragment *find_fragment(LowerBuilder *b, const Assembly *assembly, bool names_halves,
                                     GError **error)
{
    g_autofree char *text = assembly_fill_in(assembly->operands, assembly->text, names_halves);
    if (!text) {
        error_fail(error, ERROR_INPUT, "with such a reference to an operand");
        return NULL;
    }
    GpuTarget target = b->program->target;
    target.gfx = target.gfx ? target.gfx : ASSUMED_GFX;
    uint32_t mode = ir_mode_register(b->function);
    g_autofree char *key = g_strdup_printf("%x %s", mode, text);
    Fragment *fragment = g_hash_table_lookup(b->program->fragments, key);
    if (!fragment && (fragment = fragment_new(text, &target, mode, error)))
        g_hash_table_insert(b->program->fragments, g_steal_pointer(&key), fragment);
    return fragment;
}

// From gfx11 on, an operand of 16 bits is a register or its half, as the instruction has it.
static const Fragment *make_fragment(LowerBuilder *b, const Assembly *assembly, GError **error)
{
    if (builder_unmodelled_type(b, assembly->call) || involves_wide_type(assembly->call) ||
        !assembly_place_operands(assembly->operands, assembly->text)) {
        error_fail(error, ERROR_INPUT, "with such operands");
        return NULL;
    }
    const Fragment *fragment =
        b->program->target.generation >= 11 ? find_fragment(b, assembly, true, NULL) : NULL;
    return fragment ? fragment : find_fragment(b, assembly, false, error);
}

// The backend may give an output the register of an input, unless it is marked "&".
static bool may_overwrite_input(const Assembly *assembly, const Fragment *fragment,
                                const AssemblyOperand *output)
{
    uint32_t written = UINT32_MAX, read = 0;
    for (unsigned word = 0; word < output->span.count; word++)
        written = MIN(written, fragment->first_use[output->span.first + word] - 1);
    for (guint i = 0; i < assembly->operands->len; i++) {
        const AssemblyOperand *input = assembly_operand(assembly->operands, i);
        for (unsigned word = 0; input->role == ASSEMBLY_INPUT && input->file == output->file &&
                                (int)i != output->tied && word < input->span.count;
             word++)
            read = MAX(read, fragment->last_use[input->span.first + word]);
    }
    return !output->is_early && read && written < read - 1;
}

static void find_open_choices(const LowerBuilder *b, const Assembly *assembly, AssemblyCall *call)
{
    const Fragment *fragment = call->fragment;
    bool is_declared[FRAGMENT_REGISTERS] = {0};
    call->crosses_lanes = fragment->crosses_lanes;
    for (guint i = 0; i < assembly->operands->len; i++) {
        const AssemblyOperand *operand = assembly_operand(assembly->operands, i);
        memset(is_declared + operand->span.first, true, operand->span.count);
        if (operand->role != ASSEMBLY_INPUT)
            memset(call->may_change + operand->span.first, true, operand->span.count);
        if (operand->role == ASSEMBLY_OUTPUT && may_overwrite_input(assembly, fragment, operand))
            call->left_to_backend =
                "an output of inline assembly that may get the register of an input";
        if (operand->role == ASSEMBLY_INPUT && operand->span.count && operand->width % 32 &&
            fragment->access & ACCESS_WRITE)
            call->left_to_backend = "the bits past a narrow operand of inline assembly";
        call->crosses_lanes |= operand->role == ASSEMBLY_OUTPUT && operand->file == OPERAND_SGPR &&
                               fragment->has_vector_work;
        call->takes_pointer |= operand->role == ASSEMBLY_INPUT &&
                               LLVMGetTypeKind(element_type(operand->type)) == LLVMPointerTypeKind;
    }
    for (guint i = 0; i < fragment->vectors->len; i++)
        if (!is_declared[g_array_index(fragment->vectors, uint16_t, i)])
            call->left_to_backend = UNDECLARED_REGISTER;
    if (call->crosses_lanes &&
        !(ir_attribute(assembly->call, LLVMAttributeFunctionIndex, "convergent") &&
          ir_block_is_settled(b->origin->block)))
        call->left_to_passes = "which lanes run inline assembly together";
    if (fragment->access & ACCESS_WRITE && !ir_call_may_write(assembly->call))
        call->left_to_passes = "a store by inline assembly that is said to write no memory";
}

static bool reads_unset(const Assembly *assembly, const Fragment *fragment)
{
    bool needs[FRAGMENT_REGISTERS];
    memcpy(needs, fragment->needs, sizeof needs);
    for (guint i = 0; i < assembly->operands->len; i++) {
        const AssemblyOperand *operand = assembly_operand(assembly->operands, i);
        if (operand->role == ASSEMBLY_INPUT)
            memset(needs + operand->span.first, false, operand->span.count);
    }
    return memchr(needs, true, sizeof needs);
}

static LLVMTypeRef words_type(const LowerBuilder *b, const AssemblyOperand *operand)
{
    return LLVMVectorType(LLVMInt32TypeInContext(b->module->context), operand->span.count);
}

// Returns the words of all operands with a role, and sets the registers of each in `lists`.
static AssemblyWord *lower_words(LowerBuilder *b, const Assembly *assembly, AssemblyRole role,
                                 RegisterList *lists)
{
    g_autoptr(GArray) words = g_array_new(false, false, sizeof(AssemblyWord));
    for (guint i = 0; i < assembly->operands->len; i++) {
        const AssemblyOperand *operand = assembly_operand(assembly->operands, i);
        if (operand->role != role || operand->constant)
            continue;
        lists[i] = role == ASSEMBLY_OUTPUT
                       ? builder_new_registers(b, words_type(b, operand))
                       : builder_reinterpret(
                             b, builder_operand_registers(b, assembly->call, operand->position),
                             words_type(b, operand));
        for (unsigned word = 0; word < operand->span.count; word++)
            g_array_append_vals(words,
                                &(AssemblyWord){operand->span.first + word,
                                                MIN(operand->width - 32 * word, 32),
                                                operand->position},
                                1);
    }
    AssemblyWord *kept = g_array_steal(words, NULL);
    g_ptr_array_add(b->code->allocations, kept);
    return kept;
}

static RegisterList lower_fragment(LowerBuilder *b, const Assembly *assembly,
                                   const Fragment *fragment)
{
    guint count = assembly->operands->len;
    g_autofree RegisterList *inputs = g_new0(RegisterList, count),
                            *outputs = g_new0(RegisterList, count);
    AssemblyCall *call = builder_allocate(b, sizeof *call);
    call->fragment = fragment;
    call->reads_unset = reads_unset(assembly, fragment);
    call->inputs = lower_words(b, assembly, ASSEMBLY_INPUT, inputs);
    call->outputs = lower_words(b, assembly, ASSEMBLY_OUTPUT, outputs);
    find_open_choices(b, assembly, call);
    builder_emit(b, run_assembly,
                 (Op){.inputs = builder_concatenate(b, inputs, count),
                      .outputs = builder_concatenate(b, outputs, count),
                      .detail = call});
    for (guint i = 0; i < count; i++)
        if (outputs[i].count)
            outputs[i] =
                builder_reinterpret(b, outputs[i], assembly_operand(assembly->operands, i)->type);
    return builder_concatenate(b, outputs, count);
}

RegisterList lower_assembly(LowerBuilder *b, LLVMValueRef call)
{
    size_t length;
    const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
    g_autoptr(GArray) operands = assembly_operands(b->module, call);
    Assembly assembly = {call, builder_keep_text(b, g_strndup(text, length)), operands,
                         LLVMGetInlineAsmHasSideEffects(LLVMGetCalledValue(call))};
    if (is_all(assembly.text, IDLE))
        return lower_idle(b, &assembly);
    if (is_move(&assembly))
        return builder_operand_registers(b, call, 0);

    g_autoptr(GError) obstacle = NULL;
    const Fragment *fragment = make_fragment(b, &assembly, &obstacle);
    if (fragment)
        return lower_fragment(b, &assembly, fragment);
    bool has_effect = assembly.is_volatile;
    for (guint i = 0; i < operands->len; i++)
        has_effect |= assembly_operand(operands, i)->is_indirect ||
                      g_str_equal(assembly_operand(operands, i)->code, "{memory}");
    return builder_emit_gap(
        b, call, has_effect,
        builder_keep_text(b, g_strconcat("inline assembly ", obstacle->message, NULL)));
}
