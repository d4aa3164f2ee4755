// The input's first line is the constraints of inline assembly, and the rest its text. Each line
// is also read as a statement.
#include "fuzzer.h"

#include "ir/function.h"
#include "sim/llvm/lower/constraints.h"

// The operands take these types in turn.
static const char *const types[] = {"i32", "i64", "half", "<4 x i32>", "ptr", "i1", "<32 x i32>"};

static void append_operand(GString *list, size_t number, const char *value)
{
    g_string_append_printf(list, "%s%s%s", list->len ? ", " : "",
                           types[number % G_N_ELEMENTS(types)], value);
}

// A module that starts with a call which has the operands that the constraints ask for; or NULL.
static IrModule *module_with(const char *constraints)
{
    g_autoptr(GString) results = g_string_new(NULL), arguments = g_string_new(NULL);
    g_auto(GStrv) parts = g_strsplit(constraints, ",", -1);
    unsigned outputs = 0;
    for (char **part = parts; *part; part++) {
        outputs += **part == '=';
        if (**part == '=')
            append_operand(results, part - parts, "");
        else if (**part != '~')
            append_operand(arguments, g_ascii_isdigit(**part) ? **part - '0' : part - parts,
                           " zeroinitializer");
    }
    g_autofree char *text =
        g_strdup_printf("define void @f() {\n  call %s%s%s asm \"\", \"%s\"(%s)\n  ret void\n}\n",
                        outputs > 1 ? "{" : "", outputs ? results->str : "void",
                        outputs > 1 ? "}" : "", constraints, arguments->str);
    // After "@" or "^", LLVM's own parser reads past the end.
    return strpbrk(constraints, "\"\\@^") ? NULL
                                          : ir_module_parse_text("fuzz.ll", text, NULL, NULL);
}

static void fill_in(const IrModule *module, const char *text)
{
    LLVMValueRef call = LLVMGetFirstInstruction(LLVMGetFirstBasicBlock(module->functions[0]->llvm));
    g_autoptr(GArray) operands = assembly_operands(module, call);
    if (!assembly_place_operands(operands, text))
        return;
    for (guint i = 0; i < operands->len; i++) {
        RegisterSpan span = assembly_operand(operands, i)->span;
        g_assert(span.first + span.count <= FRAGMENT_REGISTERS);
    }
    g_autofree char *filled = assembly_fill_in(operands, text, true);
    g_assert(strchr(text, '$') || g_str_equal(filled, text));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *whole = g_strndup(size ? (const char *)data : "", size);
    g_auto(GStrv) lines = g_strsplit(whole, "\n", -1);
    g_autoptr(IrModule) module = *lines ? module_with(*lines) : NULL;
    if (module)
        fill_in(module, whole + strlen(*lines));
    for (char **line = lines; *line; line++)
        statement_parse(*line, &(Statement){0});
    return 0;
}
