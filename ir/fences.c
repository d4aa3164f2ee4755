#include "ir/fences.h"

#include "ir/attributes.h"
#include "ir/version/api.h"

#define SPACE_TAG "amdgpu-synchronize-as"
#define OLDER_SPACE_TAG "amdgpu-as"

// The values of OpenCL's flags, memory_order and memory_scope.
enum { FLAG_LOCAL = 1, FLAG_GLOBAL = 2, FLAG_IMAGE = 4, ALL_FLAGS = 7 };
enum { ORDER_ACQUIRE = 2, ORDER_RELEASE, ORDER_ACQ_REL, ORDER_SEQ_CST };
enum { OF_WORKGROUP = 1, OF_DEVICE, OF_ALL_DEVICES, OF_SUBGROUP };

// These take the place of the built-ins, so clang emits one only if the file calls it.
const char ir_fence_prelude[] =
    "#if __clang_major__ >= 19 && defined CLK_LOCAL_MEM_FENCE\n"
    "#define __WAVESIM_DEFINE __attribute__((overloadable, nodebug, unused)) static void\n"
    "#define __WAVESIM_SPACES(order, name) \\\n"
    "  if (!(__flags & 6)) __builtin_amdgcn_fence(order, name, \"local\"); \\\n"
    "  else if (!(__flags & 1)) __builtin_amdgcn_fence(order, name, \"global\"); \\\n"
    "  else __builtin_amdgcn_fence(order, name); \\\n"
    "  break;\n"
    "#define __WAVESIM_SCOPES(order) \\\n"
    "  case order: switch (__flags ? __scope : 0) { \\\n"
    "  case 1: __WAVESIM_SPACES(order, \"workgroup\") \\\n"
    "  case 2: __WAVESIM_SPACES(order, \"agent\") \\\n"
    "  case 3: __WAVESIM_SPACES(order, \"\") \\\n"
    "  case 4: __WAVESIM_SPACES(order, \"wavefront\") \\\n"
    "  default: __builtin_amdgcn_fence(order, \"singlethread\"); } break;\n"
    "__WAVESIM_DEFINE __wavesim_fence(unsigned __flags, int __order, int __scope) {\n"
    "  switch (__order) {\n"
    "  __WAVESIM_SCOPES(2) __WAVESIM_SCOPES(3) __WAVESIM_SCOPES(4) __WAVESIM_SCOPES(5) } }\n"
    "__WAVESIM_DEFINE __wavesim_barrier(unsigned __flags, int __scope) {\n"
    "  __wavesim_fence(__flags, __flags == 3 ? 5 : 3, __scope);\n"
    "  __builtin_amdgcn_s_barrier();\n"
    "  __wavesim_fence(__flags, __flags == 3 ? 5 : 2, __scope); }\n"
    // InstCombine drops the first of two adjacent fences that differ only in their annotations.
    "__WAVESIM_DEFINE __wavesim_lone_fence(unsigned __flags, int __order, int __scope) {\n"
    "  __asm__(\"\"); __wavesim_fence(__flags, __order, __scope); __asm__(\"\"); }\n"
    "__WAVESIM_DEFINE barrier(unsigned __f) { __wavesim_barrier(__f, 1); }\n"
    "__WAVESIM_DEFINE read_mem_fence(unsigned __f) { __wavesim_lone_fence(__f, 2, 1); }\n"
    "__WAVESIM_DEFINE write_mem_fence(unsigned __f) { __wavesim_lone_fence(__f, 3, 1); }\n"
    "__WAVESIM_DEFINE mem_fence(unsigned __f) { __wavesim_lone_fence(__f, 4, 1); }\n"
    "#if __OPENCL_C_VERSION__ >= 200\n"
    "__WAVESIM_DEFINE work_group_barrier(unsigned __f) { __wavesim_barrier(__f, 1); }\n"
    "__WAVESIM_DEFINE work_group_barrier(unsigned __f, memory_scope __s) {\n"
    "  __wavesim_barrier(__f, __s); }\n"
    "__WAVESIM_DEFINE atomic_work_item_fence(unsigned __f, memory_order __o, memory_scope __s) {\n"
    "  __wavesim_lone_fence(__f, __o, __s); }\n"
    "#endif\n"
    "#endif\n";

static FenceSpaces spaces_of_flags(unsigned flags)
{
    return (flags & FLAG_LOCAL ? FENCE_LOCAL : 0) |
           (flags & (FLAG_GLOBAL | FLAG_IMAGE) ? FENCE_GLOBAL : 0);
}

static void annotate(LLVMContextRef context, LLVMValueRef fence, const char *space)
{
    LLVMMetadataRef tag[] = {LLVMMDStringInContext2(context, SPACE_TAG, strlen(SPACE_TAG)),
                             LLVMMDStringInContext2(context, space, strlen(space))};
    LLVMSetMetadata(fence, LLVMGetMDKindIDInContext(context, "mmra", strlen("mmra")),
                    LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, tag, 2)));
}

// Adds a block that passes one fence and returns.
static LLVMBasicBlockRef add_fence_block(LLVMBuilderRef builder, LLVMValueRef function,
                                         FenceSpaces spaces, unsigned order, unsigned scope)
{
    static const LLVMAtomicOrdering orderings[] = {
        [ORDER_ACQUIRE] = LLVMAtomicOrderingAcquire,
        [ORDER_RELEASE] = LLVMAtomicOrderingRelease,
        [ORDER_ACQ_REL] = LLVMAtomicOrderingAcquireRelease,
        [ORDER_SEQ_CST] = LLVMAtomicOrderingSequentiallyConsistent};
    static const char *const scopes[] = {[OF_WORKGROUP] = "workgroup",
                                         [OF_DEVICE] = "agent",
                                         [OF_ALL_DEVICES] = "",
                                         [OF_SUBGROUP] = "wavefront"};
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMBasicBlockRef block = LLVMAppendBasicBlockInContext(context, function, "");
    LLVMPositionBuilderAtEnd(builder, block);
    LLVMValueRef fence = LLVMBuildFenceSyncScope(
        builder, orderings[order],
        LLVMGetSyncScopeID(context, scopes[scope], strlen(scopes[scope])), "");
    if (spaces != FENCE_BOTH)
        annotate(context, fence, spaces == FENCE_LOCAL ? "local" : "global");
    LLVMBuildRetVoid(builder);
    return block;
}

// Starts the body of a built-in that takes `count` integers. NULL if the module defines it, or
// declares something else by that name.
static LLVMValueRef start_built_in(LLVMBuilderRef builder, LLVMModuleRef module, const char *name,
                                   unsigned count)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMTypeRef word = LLVMInt32TypeInContext(context), words[] = {word, word, word},
                type = LLVMFunctionType(LLVMVoidTypeInContext(context), words, count, false);
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    function = function ? function : LLVMAddFunction(module, name, type);
    if (!LLVMIsDeclaration(function) || LLVMGlobalGetValueType(function) != type ||
        LLVMGetFunctionCallConv(function) != LLVMCCallConv)
        return NULL;
    LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
    return function;
}

// One switch chooses the fence, by three octal digits: flags, order and scope.
static void build_work_item_fence(LLVMBuilderRef builder, LLVMValueRef function)
{
    LLVMValueRef key = LLVMGetParam(function, 0);
    LLVMTypeRef word = LLVMTypeOf(key);
    for (unsigned i = 1; i < 3; i++)
        key = LLVMBuildOr(builder, LLVMBuildShl(builder, key, LLVMConstInt(word, 3, false), ""),
                          LLVMGetParam(function, i), "");
    LLVMBasicBlockRef none = LLVMAppendBasicBlockInContext(LLVMGetTypeContext(word), function, "");
    LLVMValueRef choice = LLVMBuildSwitch(builder, key, none, 0);
    LLVMPositionBuilderAtEnd(builder, none);
    LLVMBuildRetVoid(builder);
    for (unsigned flags = 1; flags <= ALL_FLAGS; flags++)
        for (unsigned order = ORDER_ACQUIRE; order <= ORDER_SEQ_CST; order++)
            for (unsigned scope = OF_WORKGROUP; scope <= OF_SUBGROUP; scope++)
                LLVMAddCase(
                    choice, LLVMConstInt(word, flags << 6 | order << 3 | scope, false),
                    add_fence_block(builder, function, spaces_of_flags(flags), order, scope));
}

static void define_memory_fence(LLVMBuilderRef builder, LLVMValueRef work_item_fence,
                                const char *name, unsigned order)
{
    LLVMModuleRef module = LLVMGetGlobalParent(work_item_fence);
    LLVMValueRef function =
        LLVMGetNamedFunction(module, name) ? start_built_in(builder, module, name, 1) : NULL;
    if (!function)
        return;
    LLVMTypeRef word = LLVMTypeOf(LLVMGetParam(function, 0));
    LLVMValueRef arguments[] = {LLVMGetParam(function, 0), LLVMConstInt(word, order, false),
                                LLVMConstInt(word, OF_WORKGROUP, false)};
    LLVMBuildCall2(builder, LLVMGlobalGetValueType(work_item_fence), work_item_fence, arguments,
                   G_N_ELEMENTS(arguments), "");
    LLVMBuildRetVoid(builder);
}

static bool calls_fences(LLVMModuleRef module)
{
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function))
        if (LLVMIsDeclaration(function) && g_str_has_prefix(ir_raw_name(function), "_Z") &&
            (strstr(ir_raw_name(function), "barrierj") || strstr(ir_raw_name(function), "_fencej")))
            return true;
    return false;
}

// The libraries' barriers pass their flags on to atomic_work_item_fence.
void ir_define_fences(LLVMModuleRef module)
{
    if (!calls_fences(module))
        return;
    LLVMBuilderRef builder = ir_builder_new(module);
    LLVMValueRef function = start_built_in(
        builder, module, "_Z22atomic_work_item_fencej12memory_order12memory_scope", 3);
    if (function) {
        build_work_item_fence(builder, function);
        define_memory_fence(builder, function, "_Z14read_mem_fencej", ORDER_ACQUIRE);
        define_memory_fence(builder, function, "_Z15write_mem_fencej", ORDER_RELEASE);
        define_memory_fence(builder, function, "_Z9mem_fencej", ORDER_ACQ_REL);
    }
    LLVMDisposeBuilder(builder);
}

static bool is_text(LLVMValueRef metadata, const char *text)
{
    unsigned length;
    const char *found = LLVMGetMDString(metadata, &length);
    return found && length == strlen(text) && memcmp(found, text, length) == 0;
}

// An annotation is a tag, which is a pair of strings, or a list of tags.
static FenceSpaces spaces_named_by(LLVMValueRef node)
{
    unsigned count = LLVMGetMDNodeNumOperands(node);
    g_autofree LLVMValueRef *parts = g_new(LLVMValueRef, count);
    LLVMGetMDNodeOperands(node, parts);
    if (count == 2 && (is_text(parts[0], SPACE_TAG) || is_text(parts[0], OLDER_SPACE_TAG)))
        return is_text(parts[1], "local")    ? FENCE_LOCAL
               : is_text(parts[1], "global") ? FENCE_GLOBAL
                                             : 0;
    FenceSpaces spaces = 0;
    for (unsigned i = 0; i < count; i++)
        spaces |= LLVMIsAMDNode(parts[i]) ? spaces_named_by(parts[i]) : 0;
    return spaces;
}

FenceSpaces ir_fence_spaces(LLVMValueRef fence)
{
    LLVMValueRef annotation = ir_metadata(fence, "mmra");
    FenceSpaces spaces = annotation ? spaces_named_by(annotation) : 0;
    return spaces ? spaces : FENCE_BOTH;
}
