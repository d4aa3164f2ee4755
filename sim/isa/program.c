#include "sim/isa/execute/decode.h"
#include "sim/isa/lanes/kit.h"
#include "sim/isa/parts.h"

enum {
    // LLVM takes it that no stack is larger, so that the upper bits of its addresses are zero.
    MAX_STACK_BYTES = 1 << 17,
    SHADER_LOCAL_BYTES = 1 << 16,
    ALL_REGISTERS = 256,
};

static bool describe_shader(MachineCode *code, const MachineEntry *entry, GError **error)
{
    const CodeSymbol *symbol = code_object_symbol(code->object, entry->symbol);
    if (!symbol || !symbol->is_function)
        return error_fail(error, ERROR_NO_FUNCTION, "%s: there is no shader @%s",
                          code->object->name, entry->symbol);
    code->end = symbol->address + symbol->size;
    code->descriptor =
        (KernelDescriptor){.entry = symbol->address,
                           .wave_size = entry->signature->target.wave_size,
                           .mode = entry->mode,
                           .local_bytes = SHADER_LOCAL_BYTES,
                           .has_dynamic_stack = true,
                           .vector_count = ALL_REGISTERS,
                           .accumulator_count = code->generation == 9 ? ALL_REGISTERS : 0};
    return true;
}

// The arguments lie where the metadata says, since that is what a runtime goes by.
static Signature *make_signature(const MachineModule *module, const MachineEntry *entry)
{
    Signature *signature = signature_copy(entry->signature);
    const Signature *own = signature->target.convention == CONVENTION_KERNEL
                               ? machine_module_kernel(module, entry->symbol, NULL)
                               : NULL;
    if (own && own->parameter_count == signature->parameter_count) {
        for (uint32_t i = 0; i < own->parameter_count; i++) {
            Parameter *parameter = &signature->parameters[i];
            parameter->segment_offset = own->parameters[i].segment_offset;
            signature->segment_size =
                MAX(signature->segment_size, parameter->segment_offset + parameter->segment_size);
        }
    }
    signature->has_sizes_first = false;
    signature->has_hidden_in_segment = true;
    signature->hidden_offset = (signature->segment_size + 7) / 8 * 8;
    return signature;
}

static bool check_wave_size(const MachineCode *code, const MachineEntry *entry, GError **error)
{
    unsigned own = code->descriptor.wave_size, wanted = entry->signature->target.wave_size;
    return own == wanted ||
           error_fail(error, ERROR_INPUT, "%s: @%s has waves of %u, but its IR of %u",
                      code->object->name, entry->signature->name.label, own, wanted);
}

void machine_code_set_dynamic_local(MachineCode *code, uint32_t bytes)
{
    code->local_limit = MIN((uint64_t)code->descriptor.local_bytes + bytes, 1 << NARROW_SLOT_SHIFT);
}

// Before version 5 a descriptor does not say that a stack has no bound.
static void set_limits(MachineCode *code, const MachineEntry *entry)
{
    enum { ASSUMED_STACK_BYTES = 4096 };
    KernelDescriptor *descriptor = &code->descriptor;
    descriptor->has_dynamic_stack |=
        code->object->version < 5 && descriptor->private_bytes >= ASSUMED_STACK_BYTES;
    code->checks_scratch_base =
        !code->is_shader && (descriptor->private_bytes || descriptor->has_dynamic_stack);
    machine_code_set_dynamic_local(code, entry->dynamic_local_bytes);
    code->private_limit =
        MIN(descriptor->has_dynamic_stack ? MAX(descriptor->private_bytes, MAX_STACK_BYTES)
                                          : descriptor->private_bytes,
            1 << NARROW_SLOT_SHIFT);
}

MachineCode *machine_code_new(const MachineModule *module, const MachineEntry *entry,
                              GError **error)
{
    CodeObject *object = module->object;
    g_autoptr(MachineCode) code = g_new(MachineCode, 1);
    *code = (MachineCode){{&machine_engine, make_signature(module, entry),
                           .variables = variable_list_new(),
                           .local_slot_count = FIRST_FREE_SLOT + entry->signature->parameter_count,
                           .reads_launch = true},
                          code_object_ref(object),
                          object->gfx,
                          gpu_generation(object->gfx),
                          .is_shader = entry->is_shader,
                          .knows_exports = entry->variables != NULL,
                          .high_address_bits = entry->high_address_bits,
                          .windows = g_array_new(false, false, sizeof(ImageWindow)),
                          .places = entry->places ? g_array_ref(entry->places)
                                                  : g_array_new(false, false, sizeof(ValuePlace)),
                          .kit = lane_kit(),
                          .instructions = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                          .details = g_ptr_array_new_with_free_func(g_free),
                          .strings = g_string_chunk_new(4096)};
    g_mutex_init(&code->lock);
    if (!(code->is_shader ? describe_shader(code, entry, error)
                          : descriptor_read(object, entry->symbol, &code->descriptor, error)) ||
        !check_wave_size(code, entry, error))
        return NULL;
    Disassembler *disassembler =
        machine_module_disassembler(module, code->descriptor.wave_size, error);
    if (!disassembler)
        return NULL;
    code->disassembler = disassembler_ref(disassembler);
    set_limits(code, entry);
    make_variables(code, entry);
    code->entry = instruction_at(code, code->descriptor.entry);
    return g_steal_pointer(&code);
}

void machine_code_free(MachineCode *code)
{
    if (!code)
        return;
    signature_free(code->executable.signature);
    g_ptr_array_unref(code->executable.variables);
    g_clear_pointer(&code->disassembler, disassembler_unref);
    g_clear_pointer(&code->lines, code_lines_free);
    code_object_unref(code->object);
    g_array_unref(code->windows);
    g_array_unref(code->places);
    g_hash_table_unref(code->instructions);
    g_ptr_array_unref(code->details);
    g_string_chunk_free(code->strings);
    g_mutex_clear(&code->lock);
    g_free(code);
}
