#include "sim/llvm/describe/pointee.h"

#include "ir/attributes.h"
#include "ir/names.h"
#include "ir/support/symbols.h"
#include "ir/text.h"
#include "sim/launch/source_types.h"
#include "sim/launch/values.h"
#include "sim/llvm/describe/types.h"

enum { GUESS_DEPTH = 6, MAX_COPIES = 64 };

bool is_used_as_resource(LLVMValueRef value, const IrModule *module)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind || LLVMGetVectorSize(type) != 4 ||
        LLVMGetElementType(type) != LLVMInt32TypeInContext(module->context))
        return false;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use), callee = ir_callee(user);
        const char *name = callee ? ir_raw_name(callee) : "";
        unsigned position = strstr(name, ".load") ? 0 : strstr(name, ".cmpswap") ? 2 : 1;
        if (g_str_has_prefix(name, "llvm.amdgcn.") && strstr(name, "buffer.") &&
            LLVMGetOperand(user, position) == value)
            return true;
    }
    return false;
}

// The type that code loads or stores through a pointer, or NULL.
static LLVMTypeRef accessed_type(const IrModule *module, LLVMValueRef pointer, int depth)
{
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use && depth; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMTypeRef type = NULL;
        if (LLVMIsALoadInst(user) && is_used_as_resource(user, module))
            type = LLVMPointerTypeInContext(module->context, SPACE_BUFFER_RESOURCE);
        else if (LLVMIsALoadInst(user) || LLVMIsAAtomicRMWInst(user))
            type = LLVMTypeOf(user);
        else if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 1) == pointer)
            type = LLVMTypeOf(LLVMGetOperand(user, 0));
        else if (LLVMIsAGetElementPtrInst(user) &&
                 LLVMGetTypeKind(LLVMGetGEPSourceElementType(user)) == LLVMStructTypeKind)
            type = LLVMGetGEPSourceElementType(user);
        else if (LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user) ||
                 LLVMIsAPHINode(user) || LLVMIsASelectInst(user))
            type = accessed_type(module, user, LLVMIsAPHINode(user) ? depth / 2 : depth - 1);
        if (type)
            return type;
    }
    return NULL;
}

static LLVMTypeRef declared_pointee(const IrValue *argument)
{
    const char *const names[] = {"byref", "byval", "sret"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        LLVMAttributeRef attribute = ir_argument_attribute(argument, names[i]);
        if (attribute)
            return LLVMGetTypeAttributeValue(attribute);
    }
    return NULL;
}

static void add_copy(GPtrArray *copies, LLVMValueRef value)
{
    if (copies->len < MAX_COPIES && !g_ptr_array_find(copies, value, NULL))
        g_ptr_array_add(copies, value);
}

static void add_loads(GPtrArray *copies, LLVMValueRef variable)
{
    for (LLVMUseRef use = LLVMGetFirstUse(variable); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsALoadInst(user) && LLVMGetTypeKind(LLVMTypeOf(user)) == LLVMPointerTypeKind)
            add_copy(copies, user);
        else if (LLVMIsAAddrSpaceCastInst(user) && LLVMIsAAllocaInst(variable))
            add_loads(copies, user);
    }
}

// Code at -O0 keeps a pointer in variables, and hands it to functions that are not inlined.
static void add_copies(GPtrArray *copies, LLVMValueRef pointer)
{
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use), callee = ir_callee(user);
        if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == pointer) {
            LLVMValueRef place = LLVMGetOperand(user, 1);
            place = LLVMIsAAddrSpaceCastInst(place) ? LLVMGetOperand(place, 0) : place;
            if (LLVMIsAAllocaInst(place))
                add_loads(copies, place);
        } else if (LLVMIsAAddrSpaceCastInst(user) || LLVMIsAGetElementPtrInst(user)) {
            add_copy(copies, user);
        } else if (callee && ir_call_matches(user, callee)) {
            for (unsigned i = 0; i < LLVMCountParams(callee); i++)
                if (LLVMGetOperand(user, i) == pointer)
                    add_copy(copies, LLVMGetParam(callee, i));
        }
    }
}

static LLVMTypeRef type_accessed_through_copies(const IrValue *argument)
{
    g_autoptr(GPtrArray) copies = g_ptr_array_new();
    add_copy(copies, argument->llvm);
    LLVMTypeRef type = NULL;
    for (guint i = 0; !type && i < copies->len; i++) {
        type = accessed_type(argument->function->module, copies->pdata[i], GUESS_DEPTH);
        if (!type)
            add_copies(copies, copies->pdata[i]);
    }
    return type;
}

// "float*", from OpenCL's metadata or a mangled name; or NULL. Free with g_free.
static char *source_type_name(const IrValue *argument)
{
    const IrFunction *function = argument->function;
    g_autofree char *whole = ir_argument_record(argument, "kernel_arg_base_type");
    if (!whole)
        return symbol_parameter_type(function->name, argument->index, function->argument_count);
    // A vector is "float __attribute__((ext_vector_type(4)))*".
    const char *attribute = strstr(whole, " __attribute__");
    return attribute ? g_strdup_printf("%.*s%s", (int)(attribute - whole), whole,
                                       strrchr(whole, ')') ? strrchr(whole, ')') + 1 : "")
                     : g_steal_pointer(&whole);
}

// Code may move any type as integers, and often casts bytes to what they hold.
Shape guess_pointee(const IrValue *argument, TypeEvidence *evidence)
{
    const IrModule *module = argument->function->module;
    LLVMTypeRef type = declared_pointee(argument);
    *evidence = TYPE_DECLARED;
    if (type)
        return shape_of_record(module, type);
    g_autofree char *name = source_type_name(argument);
    ScalarType declared = name && strchr(name, '*') ? source_scalar_type(name) : (ScalarType){0};
    type = type_accessed_through_copies(argument);
    g_auto(Shape) accessed = shape_of_record(module, type);
    ScalarType used = shape_common_type(&accessed);
    bool agrees = used.kind == declared.kind && used.width == declared.width;
    bool is_moved = used.width && used.kind == KIND_INTEGER && declared.width > 8;
    if (declared.width && !agrees && (!type || is_moved))
        return shape_of_scalar(declared);
    if (!declared.width || !agrees)
        *evidence = type ? TYPE_ACCESSED : TYPE_UNKNOWN;
    return shape_copy(&accessed);
}

// Adds the pointers that a use makes of this one. False if it may read through it or lose it.
static bool follow_use(LLVMValueRef pointer, LLVMValueRef user, GPtrArray *pointers)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(user);
    if (opcode == LLVMStore)
        return LLVMGetOperand(user, 0) != pointer;
    if (opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast) {
        g_ptr_array_add(pointers, user);
        return true;
    }
    LLVMValueRef callee = ir_callee(user);
    if (!callee || LLVMIsDeclaration(callee) || !ir_call_matches(user, callee) ||
        LLVMCountParams(callee) != LLVMGetNumArgOperands(user))
        return false;
    for (unsigned i = 0; i < LLVMCountParams(callee); i++) {
        if (LLVMGetOperand(user, i) != pointer)
            continue;
        if (ir_attribute(user, 1 + i, "byval"))
            return false;
        add_copy(pointers, LLVMGetParam(callee, i));
    }
    return true;
}

bool is_only_stored_through(const IrValue *argument)
{
    g_autoptr(GPtrArray) pointers = g_ptr_array_new();
    g_ptr_array_add(pointers, argument->llvm);
    for (guint i = 0; i < pointers->len; i++)
        for (LLVMUseRef use = LLVMGetFirstUse(pointers->pdata[i]); use; use = LLVMGetNextUse(use))
            if (!follow_use(pointers->pdata[i], LLVMGetUser(use), pointers) ||
                pointers->len >= MAX_COPIES)
                return false;
    return true;
}
