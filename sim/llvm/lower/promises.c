#include "sim/llvm/lower/builder.h"

#include "ir/attributes.h"

typedef struct {
    GArray *ranges; // Range; the value is in one of them
    bool nonnull, noundef;
    uint64_t alignment, excluded_classes;
} Promises;

static Reg poison_unless(LowerBuilder *b, Reg value, OperationId test, Op op)
{
    Reg holds = builder_emit_operation(b, test, integer_type(1), op);
    return builder_emit_operation(b, OP_POISON_UNLESS, value.type,
                                  (Op){.operands = {value, holds}});
}

static Reg keep_ranges(LowerBuilder *b, Reg value, const GArray *ranges)
{
    Reg inside = builder_integer(b, 1, false);
    for (guint i = 0; i < ranges->len; i++) {
        Range range = g_array_index(ranges, Range, i);
        Reg in_this = builder_emit_operation(
            b, OP_IN_RANGE, integer_type(1),
            (Op){.operands = {value, builder_integer(b, value.type.width, range.low),
                              builder_integer(b, value.type.width, range.high)}});
        inside =
            i ? builder_emit_operation(b, OP_OR, inside.type, (Op){.operands = {inside, in_this}})
              : in_this;
    }
    return builder_emit_operation(b, OP_POISON_UNLESS, value.type,
                                  (Op){.operands = {value, inside}});
}

static Reg keep_in_element(LowerBuilder *b, Reg value, const Promises *promises)
{
    if (value.type.kind == KIND_OPAQUE)
        return value;
    if (promises->ranges->len)
        value = keep_ranges(b, value, promises->ranges);
    if (promises->nonnull)
        value = poison_unless(b, value, OP_ICMP,
                              (Op){.operands = {value, builder_integer(b, value.type.width, 0)},
                                   .immediate = INT_NE});
    if (promises->alignment > 1)
        value = poison_unless(b, value, OP_IS_ALIGNED,
                              (Op){.operands = {value}, .immediate = promises->alignment});
    if (promises->excluded_classes)
        value = poison_unless(
            b, value, OP_IS_FPCLASS,
            (Op){.operands = {value, builder_integer(b, 32, ~promises->excluded_classes)}});
    if (promises->noundef)
        builder_emit(b, run_require_defined,
                     (Op){.operands = {value}, .immediate = b->program->uses_libraries});
    return value;
}

static RegisterList keep(LowerBuilder *b, RegisterList value, Promises promises)
{
    RegisterList result = builder_new_list(b, value.count);
    for (uint32_t i = 0; i < value.count; i++)
        result.regs[i] = keep_in_element(b, value.regs[i], &promises);
    g_array_unref(promises.ranges);
    return result;
}

// The other promises speak of a wide value as a whole, and are not checked.
static RegisterList keep_only_noundef(LowerBuilder *b, RegisterList value, bool noundef)
{
    return keep(b, value, (Promises){g_array_new(false, false, sizeof(Range)), .noundef = noundef});
}

static bool has_attributes(LLVMValueRef call, LLVMAttributeIndex index)
{
    LLVMValueRef callee = ir_callee(call);
    return LLVMGetCallSiteAttributeCount(call, index) ||
           (callee && LLVMGetAttributeCountAtIndex(callee, index));
}

RegisterList keep_attribute_promises(LowerBuilder *b, RegisterList value, LLVMTypeRef type,
                                     LLVMValueRef holder, LLVMAttributeIndex index)
{
    if (LLVMIsAFunction(holder) ? !LLVMGetAttributeCountAtIndex(holder, index)
                                : !has_attributes(holder, index))
        return value;
    if (is_wide_type(type))
        return keep_only_noundef(b, value, ir_attribute(holder, index, "noundef"));
    // On a byval argument `align` describes the copy.
    Promises promises = {.ranges = g_array_new(false, false, sizeof(Range)),
                         .nonnull = ir_attribute(holder, index, "nonnull"),
                         .noundef = ir_attribute(holder, index, "noundef"),
                         .alignment = ir_attribute(holder, index, "byval")
                                          ? 0
                                          : ir_attribute_number(holder, index, "align"),
                         .excluded_classes = ir_attribute_number(holder, index, "nofpclass")};
    LLVMAttributeRef attribute = ir_attribute(holder, index, "range");
    if (attribute && !has_opaque_element(value)) {
        Range range = literal_range(attribute, type);
        g_array_append_val(promises.ranges, range);
    }
    return keep(b, value, promises);
}

// The operands of a metadata node that holds integers. Free with g_free.
static LLVMValueRef *node_operands(LLVMValueRef node)
{
    LLVMValueRef *operands = g_new(LLVMValueRef, LLVMGetMDNodeNumOperands(node));
    LLVMGetMDNodeOperands(node, operands);
    return operands;
}

RegisterList keep_metadata_promises(LowerBuilder *b, RegisterList value, LLVMValueRef instruction)
{
    if (!LLVMHasMetadata(instruction) || has_opaque_element(value))
        return value;
    if (is_wide_type(LLVMTypeOf(instruction)))
        return keep_only_noundef(b, value, ir_metadata(instruction, "noundef"));
    Promises promises = {.ranges = g_array_new(false, false, sizeof(Range)),
                         .nonnull = ir_metadata(instruction, "nonnull"),
                         .noundef = ir_metadata(instruction, "noundef")};
    LLVMValueRef node = ir_metadata(instruction, "range");
    g_autofree LLVMValueRef *bounds = node ? node_operands(node) : NULL;
    for (unsigned i = 0; node && i < LLVMGetMDNodeNumOperands(node); i += 2) {
        Range range = {literal_bits(bounds[i]), literal_bits(bounds[i + 1])};
        g_array_append_val(promises.ranges, range);
    }
    node = ir_metadata(instruction, "align");
    g_autofree LLVMValueRef *alignment = node ? node_operands(node) : NULL;
    promises.alignment = node ? literal_bits(alignment[0]) : 0;
    return keep(b, value, promises);
}
