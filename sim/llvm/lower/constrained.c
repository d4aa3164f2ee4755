// Constrained float intrinsics. In the default environment each means what its plain form does;
// the exceptions that it raises are not kept.
#include "sim/llvm/lower/builder.h"

static const Operation *find_plain_form(const char *name)
{
    static const struct {
        const char *name;
        OperationId id;
    } instructions[] = {{"fadd", OP_FADD},     {"fsub", OP_FSUB},       {"fmul", OP_FMUL},
                        {"fdiv", OP_FDIV},     {"frem", OP_FREM},       {"fcmp", OP_FCMP},
                        {"fcmps", OP_FCMP},    {"fptrunc", OP_FPTRUNC}, {"fpext", OP_FPEXT},
                        {"fptoui", OP_FPTOUI}, {"fptosi", OP_FPTOSI},   {"uitofp", OP_UITOFP},
                        {"sitofp", OP_SITOFP}};
    for (size_t i = 0; i < G_N_ELEMENTS(instructions); i++)
        if (g_str_equal(name, instructions[i].name))
            return lanewise_operation(instructions[i].id);
    g_autofree char *intrinsic = g_strconcat("llvm.", name, NULL);
    return operation_find(lanewise_tables, intrinsic, strlen(intrinsic));
}

// Free with g_free.
static char *string_operand(LLVMValueRef call, unsigned position)
{
    unsigned length = 0;
    const char *text = LLVMGetMDString(LLVMGetOperand(call, position), &length);
    return g_strndup(text ? text : "", length);
}

// The verifier has seen to it that there is such a one.
static unsigned predicate_named(const char *name)
{
    static const char *const names[] = {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                        "uno",   "ueq", "ugt", "uge", "ult", "ule", "une"};
    unsigned predicate = 0;
    while (predicate < G_N_ELEMENTS(names) && !g_str_equal(name, names[predicate]))
        predicate++;
    return predicate;
}

RegisterList lower_constrained(LowerBuilder *b, LLVMValueRef call, const char *name, size_t length)
{
    g_autofree char *stem = g_strndup(name + strlen(CONSTRAINED), length - strlen(CONSTRAINED));
    const Operation *operation = find_plain_form(stem);
    if (!operation || involves_wide_type(call))
        return builder_emit_unmodelled(b, call, false);
    unsigned count = 0;
    while (LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(call, count))) != LLVMMetadataTypeKind)
        count++;
    g_autofree char *mode = string_operand(call, count);
    if (g_str_has_prefix(mode, "round.") && !g_str_equal(mode, "round.dynamic") &&
        !g_str_equal(mode, "round.tonearest"))
        return builder_emit_gap(b, call, false, "rounding other than to nearest");
    return lower_lanewise(b, call, operation, count,
                          operation->id == OP_FCMP ? predicate_named(mode) : 0);
}
