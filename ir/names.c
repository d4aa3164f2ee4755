#include "ir/names.h"

#include "ir/attributes.h"
#include "ir/libraries.h"
#include "ir/position.h"
#include "ir/target.h"
#include "ir/text.h"

#define KERNEL_COPY "__clang_ocl_kern_imp_"

// The C++ runtime's demangler.
char *demangle(const char *name, char *buffer, size_t *length,
               int *status) __asm__("__cxa_demangle");

typedef enum { DROP_PARAMETERS = 1, DROP_TEMPLATES = 2, DROP_NAMESPACES = 4, DROP_ALL = 7 } Drop;

// The bracket that opens what ends just before `end`.
static size_t opening(const char *text, size_t end, char open, char close)
{
    int depth = 0;
    while (end && (depth += (text[end - 1] == close) - (text[end - 1] == open)) > 0)
        end--;
    return end ? end - 1 : 0;
}

// Where the last part of text[0, end) starts, if parts are split at `separator` outside brackets.
static size_t last_part(const char *text, size_t end, char separator)
{
    for (int depth = 0; end && (depth || text[end - 1] != separator); end--)
        depth += (strchr(">)", text[end - 1]) != NULL) - (strchr("<(", text[end - 1]) != NULL);
    return end;
}

// One spelling of a function's source name; never with the return type. Free with g_free.
static char *spelling(const IrFunction *function, Drop drop)
{
    g_autofree char *text =
        g_str_has_prefix(function->name, "_Z") ? demangle(function->name, NULL, NULL, NULL) : NULL;
    const char *close = text ? strrchr(text, ')') : NULL;
    if (!close)
        return g_strdup(function->name);
    size_t parameters = opening(text, close + 1 - text, '(', ')'), end = parameters;
    size_t start = last_part(text, end, ' ');
    if (drop & DROP_TEMPLATES && end && text[end - 1] == '>')
        end = opening(text, end, '<', '>');
    if (drop & DROP_NAMESPACES)
        start = MAX(start, last_part(text, end, ':'));
    if (start >= end)
        return g_strdup(function->name);
    return g_strdup_printf("%.*s%s", (int)(end - start), text + start,
                           drop & DROP_PARAMETERS ? "" : text + parameters);
}

static bool is_overloaded(const IrFunction *function, const char *name)
{
    for (uint32_t i = 0; i < function->module->function_count; i++) {
        g_autofree char *other = spelling(function->module->functions[i], DROP_PARAMETERS);
        if (i != function->index && g_str_equal(other, name))
            return true;
    }
    return false;
}

const char *ir_function_label(const IrFunction *function)
{
    if (!function->module->is_compiled)
        return function->name;
    g_autofree char *name = spelling(function, DROP_PARAMETERS);
    g_autofree char *full = is_overloaded(function, name) ? spelling(function, 0) : NULL;
    return g_string_chunk_insert_const(function->module->strings, full ? full : name);
}

static bool equal_but_for_spaces(const char *left, const char *right)
{
    for (;; left++, right++) {
        left += strspn(left, " ");
        right += strspn(right, " ");
        if (*left != *right || !*left)
            return *left == *right;
    }
}

bool ir_function_answers_to(const IrFunction *function, const char *name)
{
    for (Drop drop = 0; drop <= DROP_ALL; drop++) {
        g_autofree char *candidate = spelling(function, drop);
        if (equal_but_for_spaces(candidate, name))
            return true;
    }
    return false;
}

// The argument's entry in !kernel_arg_name, or NULL. Free with g_free.
static char *recorded_name(const IrValue *argument)
{
    LLVMValueRef node = ir_metadata(argument->function->llvm, "kernel_arg_name");
    if (!node || LLVMGetMDNodeNumOperands(node) != argument->function->argument_count)
        return NULL;
    g_autofree LLVMValueRef *names = g_new(LLVMValueRef, argument->function->argument_count);
    LLVMGetMDNodeOperands(node, names);
    unsigned length = 0;
    const char *name =
        names[argument->index] ? LLVMGetMDString(names[argument->index], &length) : NULL;
    return length ? g_strndup(name, length) : NULL;
}

const char *ir_argument_label(const IrValue *argument)
{
    const char *raw = ir_raw_name(argument->llvm);
    g_autofree char *name = NULL;
    if (g_str_has_suffix(raw, ".coerce"))
        name = g_strndup(raw, strlen(raw) - strlen(".coerce"));
    else if (*raw)
        return raw;
    else if (!(name = recorded_name(argument)))
        return ir_value_name(argument) + 1;
    return g_string_chunk_insert_const(argument->function->module->strings, name);
}

bool ir_function_is_incidental(const IrFunction *function)
{
    if (ir_is_linked_in(function))
        return true;
    if (g_str_has_prefix(function->name, KERNEL_COPY))
        return !LLVMGetFirstUse(function->llvm) &&
               ir_module_find(function->module, function->name + strlen(KERNEL_COPY));
    return function->module->is_compiled && ir_target(function).convention == CONVENTION_FUNCTION &&
           !ir_function_is_in_main_file(function);
}
