#include "analysis/backend/caller.h"

#include "ir/attributes.h"
#include "ir/target.h"
#include "sim/isa/program.h"
#include "sim/llvm/describe/signature.h"
#include "sim/llvm/describe/types.h"

enum { VALUE_ALIGNMENT = 16, AMDGPU_GFX_CONVENTION = 100 };

// llc can take minutes over a caller that holds more.
enum { MAX_PASSED_BYTES = 1024 };

bool caller_is_shader(const IrFunction *function)
{
    return LLVMGetFunctionCallConv(function->llvm) == AMDGPU_GFX_CONVENTION;
}

char *caller_name(const IrFunction *function)
{
    return g_strdup_printf("wavesim.caller.%u", function->index);
}

// Arguments by their position, and then the result.
static LLVMTypeRef type_at(const IrFunction *function, uint32_t position)
{
    return position < function->argument_count
               ? LLVMTypeOf(function->values[position].llvm)
               : LLVMGetReturnType(LLVMGlobalGetValueType(function->llvm));
}

// Loads and stores of these are often compiled wrongly, which is not the callee's fault.
static bool is_odd_vector(const IrFunction *function, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind ||
        LLVMGetTypeKind(LLVMGetElementType(type)) != LLVMIntegerTypeKind)
        return false;
    unsigned width = scalar_type_of(function->module, type).width;
    return width < 8 || width & (width - 1);
}

// The elements of a vector of an odd width lie in memory as wider ones.
static LLVMTypeRef stored_type(const IrFunction *function, uint32_t position)
{
    LLVMTypeRef type = type_at(function, position);
    unsigned width =
        is_odd_vector(function, type) ? scalar_type_of(function->module, type).width : 0;
    return width && position < function->argument_count
               ? LLVMVectorType(LLVMIntTypeInContext(function->module->context,
                                                     MAX(8, 1U << g_bit_storage(width))),
                                LLVMGetVectorSize(type))
               : type;
}

static uint32_t offset_after(const IrFunction *function, uint32_t position, uint32_t offset)
{
    LLVMTypeRef type = stored_type(function, position);
    return (offset + LLVMABISizeOfType(function->module->layout, type) + VALUE_ALIGNMENT - 1) /
           VALUE_ALIGNMENT * VALUE_ALIGNMENT;
}

static bool gives_result(const IrFunction *function)
{
    return LLVMGetTypeKind(type_at(function, function->argument_count)) != LLVMVoidTypeKind;
}

GArray *caller_places(const IrFunction *function)
{
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(ValuePlace));
    uint32_t count = function->argument_count;
    for (uint32_t i = 0, offset = 0; i < count + gives_result(function);
         offset = offset_after(function, i++, offset)) {
        LLVMTypeRef type = stored_type(function, i);
        if (!LLVMTypeIsSized(type) ||
            LLVMABISizeOfType(function->module->layout, type) > MAX_PASSED_BYTES ||
            shape_count(type) > MAX_ELEMENTS || offset > MAX_NARROW_OBJECT_BYTES / 2)
            return NULL;
        g_auto(Shape) shape = shape_of(function->module, type);
        if (shape.bit_packed || is_odd_vector(function, type))
            return NULL;
        for (uint32_t j = 0; j < shape.count; j++)
            if (shape.elements[j].type.kind != KIND_OPAQUE)
                g_array_append_vals(places,
                                    &(ValuePlace){i < count ? i : RETURNED_VALUE, j, PLACE_PASSED,
                                                  offset + shape.elements[j].offset},
                                    1);
    }
    return g_steal_pointer(&places);
}

// A named struct prints with its body.
static void append_type(GString *text, LLVMTypeRef type)
{
    char *printed = LLVMPrintTypeToString(type);
    const char *body = strstr(printed, " = type ");
    g_string_append_len(text, printed, body ? body - printed : -1);
    LLVMDisposeMessage(printed);
}

static void append_quoted(GString *text, const char *name)
{
    g_string_append_c(text, '"');
    for (; *name; name++)
        g_string_append_printf(text,
                               g_ascii_isprint(*name) && !strchr("\"\\", *name) ? "%c" : "\\%02X",
                               (uint8_t)*name);
    g_string_append_c(text, '"');
}

// Those that decide how a value is passed.
static void append_attributes(GString *text, const IrFunction *function, LLVMAttributeIndex index)
{
    static const char *const names[] = {"inreg", "zeroext", "signext", "byval",
                                        "byref", "sret",    "align"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        LLVMAttributeRef attribute = ir_attribute(function->llvm, index, names[i]);
        if (!attribute)
            continue;
        g_string_append_printf(text, " %s", names[i]);
        if (LLVMIsTypeAttribute(attribute)) {
            append_type(g_string_append_c(text, '('), LLVMGetTypeAttributeValue(attribute));
            g_string_append_c(text, ')');
        } else if (LLVMGetEnumAttributeValue(attribute)) {
            g_string_append_printf(text, " %" PRIu64, LLVMGetEnumAttributeValue(attribute));
        }
    }
}

// A function runs in the target and the mode of the kernel that calls it, and both must agree on
// how many registers can hold a result.
static void append_header(GString *text, const IrFunction *function, const Signature *signature)
{
    static const char *const shared[] = {"target-cpu",
                                         "target-features",
                                         "amdgpu-ieee",
                                         "amdgpu-dx10-clamp",
                                         "amdgpu-flat-work-group-size",
                                         "amdgpu-num-vgpr"};
    g_autofree char *name = caller_name(function);
    g_string_append_printf(text, "\ndefine amdgpu_%s void @%s(",
                           caller_is_shader(function) ? "cs" : "kernel", name);
    if (caller_is_shader(function))
        g_string_append(text, "ptr addrspace(4) inreg %segment");
    else if (signature->segment_size)
        g_string_append_printf(text,
                               "ptr addrspace(4) byref([%" PRIu64 " x i8]) align 16 %%segment",
                               signature->segment_size);
    g_string_append_c(text, ')');
    for (size_t i = 0; i < G_N_ELEMENTS(shared); i++) {
        g_autofree char *value = ir_string_attribute(function->llvm, shared[i]);
        if (!value)
            continue;
        g_string_append_printf(text, " \"%s\"=", shared[i]);
        append_quoted(text, value);
    }
    g_autofree char *others = ir_denormal_modes(function->llvm, false),
                    *single = ir_denormal_modes(function->llvm, true);
    if (!g_str_equal(others, "ieee") || !g_str_equal(single, "ieee"))
        g_string_append_printf(text, " \"denormal-fp-math\"=\"%s\" \"denormal-fp-math-f32\"=\"%s\"",
                               others, single);
    g_string_append(text, " {\n");
}

static void append_place(GString *text, uint32_t offset)
{
    g_string_append_printf(
        text, ", ptr addrspace(5) inttoptr (i32 %" PRIu64 " to ptr addrspace(5)), align 4\n",
        PASSED_ADDRESS + offset);
}

static void append_load(GString *text, const IrFunction *function, uint32_t position,
                        const Parameter *parameter, uint32_t offset)
{
    LLVMTypeRef type = type_at(function, position),
                stored = parameter->per_lane ? stored_type(function, position) : type;
    if (!parameter->per_lane)
        g_string_append_printf(
            text, "  %%at.%u = getelementptr i8, ptr addrspace(4) %%segment, i64 %" PRIu64 "\n",
            position, parameter->segment_offset);
    g_string_append_printf(text, "  %%%s.%u = load ", stored == type ? "argument" : "wide",
                           position);
    append_type(text, stored);
    if (parameter->per_lane)
        append_place(text, offset);
    else
        g_string_append_printf(text, ", ptr addrspace(4) %%at.%u, align %u\n", position,
                               parameter->segment_offset % 4 ? 1 : 4);
    if (stored == type)
        return;
    g_string_append_printf(text, "  %%argument.%u = trunc ", position);
    append_type(text, stored);
    g_string_append_printf(text, " %%wide.%u to ", position);
    append_type(text, type);
    g_string_append_c(text, '\n');
}

static void append_call(GString *text, const IrFunction *function)
{
    g_string_append_printf(text, "  %scall cc %u", gives_result(function) ? "%result = " : "",
                           LLVMGetFunctionCallConv(function->llvm));
    append_attributes(text, function, LLVMAttributeReturnIndex);
    append_type(g_string_append_c(text, ' '), LLVMGlobalGetValueType(function->llvm));
    g_string_append(text, " @");
    if (*ir_raw_name(function->llvm))
        append_quoted(text, function->name);
    else
        g_string_append(text, function->name);
    g_string_append_c(text, '(');
    for (uint32_t i = 0; i < function->argument_count; i++) {
        append_type(g_string_append(text, i ? ", " : ""), type_at(function, i));
        append_attributes(text, function, i + 1);
        g_string_append_printf(text, " %%argument.%u", i);
    }
    g_string_append(text, ") noinline\n");
}

void caller_append(GString *text, const IrFunction *function)
{
    g_autoptr(Signature) signature = ir_signature(function);
    uint32_t offset = 0, count = function->argument_count;
    append_header(text, function, signature);
    for (uint32_t i = 0; i < count; offset = offset_after(function, i++, offset))
        append_load(text, function, i, &signature->parameters[i], offset);
    append_call(text, function);
    if (gives_result(function)) {
        append_type(g_string_append(text, "  store "), type_at(function, count));
        append_place(g_string_append(text, " %result"), offset);
    }
    g_string_append(text, "  ret void\n}\n");
}
