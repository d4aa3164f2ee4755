#include "folder.h"

#include "fixture.h"
#include "runner.h"
#include "sim/llvm/describe/literal.h"

#include <llvm-c/Transforms/PassBuilder.h>

enum { OPERANDS = 3 };

typedef struct {
    unsigned width, fraction_bits; // the latter is 0 for an integer
} Format;

static Format format_of(const char *type)
{
    return *type == 'i'   ? (Format){strtoul(type + 1, NULL, 10), 0}
           : *type == 'h' ? (Format){16, 10}
           : *type == 'b' ? (Format){16, 7}
           : *type == 'f' ? (Format){32, 23}
                          : (Format){64, 52};
}

static Word draw_integer(uint64_t key, unsigned width)
{
    uint64_t draw = stir(key, 7);
    Word nudge = (Word)(draw % 3) - 1, any = random_bits(key, width);
    unsigned place = (draw >> 8) % width;
    const Word choices[] = {nudge,
                            nudge,
                            sign_bit(width) + nudge,
                            width + nudge,
                            place,
                            place,
                            ((Word)1 << place) + nudge,
                            nudge - ((Word)1 << place),
                            any >> place,
                            any << place,
                            any};
    return choices[(draw >> 24) % G_N_ELEMENTS(choices)] & low_bits(width);
}

// Exponents favour the ends of the range, small numbers and the limits of integer types.
static Word draw_float(uint64_t key, Format format)
{
    uint64_t draw = stir(key, 7), top = low_bits(format.width - format.fraction_bits - 1),
             bias = top / 2;
    const uint64_t exponents[] = {0,
                                  1,
                                  top,
                                  top - 1,
                                  bias - 1,
                                  bias,
                                  bias + draw % 4,
                                  bias + draw % 4,
                                  bias + (8 << draw % 5) - (draw >> 4 & 1),
                                  bias + draw % 40 - 14,
                                  draw % top};
    Word exponent = MIN(exponents[(draw >> 24) % G_N_ELEMENTS(exponents)], top);
    Word any = random_bits(key, format.fraction_bits);
    const Word fractions[] = {0, 0, 1, ~(Word)0, any << (format.fraction_bits - 2), any, any};
    Word fraction =
        fractions[(draw >> 40) % G_N_ELEMENTS(fractions)] & low_bits(format.fraction_bits);
    return (Word)(draw >> 63) << (format.width - 1) | exponent << format.fraction_bits | fraction;
}

static void draw_operands(uint64_t key, Format format, Word operands[OPERANDS])
{
    for (int i = 0; i < OPERANDS; i++)
        operands[i] = format.fraction_bits ? draw_float(stir(key, i), format)
                                           : draw_integer(stir(key, i), format.width);
    // Equal operands, and ones that differ only in sign.
    if (key % 16 < 2)
        operands[1] = operands[0] ^ (key % 16 ? sign_bit(format.width) : 0);
}

static void append_word(GString *text, const char *before, Word bits)
{
    g_string_append_printf(text, "%si128 u0x%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x",
                           before, (uint64_t)(bits >> 64), (uint64_t)bits);
}

// @compute takes and returns the bits of values as i128.
static GString *compute_function(FolderCase comparison, bool is_reference, const char *type,
                                 const char *result)
{
    unsigned in = format_of(type).width, out = format_of(result).width;
    GString *text = g_string_new(
        "define i128 @compute(i128 %a.wide, i128 %b.wide, i128 %c.wide) alwaysinline {\n"
        "%n.bits = trunc i128 %b.wide to i9\n%n = sext i9 %n.bits to i32\n");
    for (const char *name = "abc"; *name; name++)
        g_string_append_printf(
            text, "%%%c.bits = %s i128 %%%c.wide to i%u\n%%%c = bitcast i%u %%%c.bits to $T\n",
            *name, in < 128 ? "trunc" : "bitcast", *name, in, *name, in, *name);
    bool may_be_poison = is_reference && comparison.poison;
    g_string_append_printf(text, "%s\n%s\n",
                           is_reference && comparison.reference ? comparison.reference
                                                                : comparison.subject,
                           may_be_poison ? comparison.poison : "%bad = or i1 0, 0");
    g_string_append(text, *result == 'i' || comparison.exact_nans ? "%nan = or i1 0, 0\n"
                                                                  : "%nan = fcmp uno $R %r, %r\n");
    g_string_append_printf(
        text,
        "%%r.bits = bitcast $R %%r to i%u\n%%r.wide = %s i%u %%r.bits to i128\n"
        "%%plain = select i1 %%nan, i128 -1, i128 %%r.wide\n"
        "%%all = select i1 %%bad, i128 poison, i128 %%plain\nret i128 %%all\n}\n",
        out, out < 128 ? "zext" : "bitcast", out);
    if (is_reference && comparison.declaration)
        g_string_append_printf(text, "%s\n", comparison.declaration);
    g_string_replace(text, "$O", comparison.operation, 0);
    g_string_replace(text, "$T", type, 0);
    g_string_replace(text, "$R", result, 0);
    return text;
}

static IrModule *subject_module(const char *compute, Word operands[MAX_LANES][OPERANDS])
{
    g_autoptr(GString) table = g_string_new(NULL);
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        for (unsigned i = 0; i < OPERANDS; i++)
            append_word(table, table->len ? ", " : "", operands[lane][i]);
    return parse("@operands = addrspace(4) constant [%d x i128] [%s]\n%s"
                 "define i128 @all() {\n"
                 "  %%id = call i32 @llvm.amdgcn.workitem.id.x()\n"
                 "  %%at = getelementptr [3 x i128], ptr addrspace(4) @operands, i32 %%id\n"
                 "  %%row = load [3 x i128], ptr addrspace(4) %%at\n"
                 "  %%a = extractvalue [3 x i128] %%row, 0\n"
                 "  %%b = extractvalue [3 x i128] %%row, 1\n"
                 "  %%c = extractvalue [3 x i128] %%row, 2\n"
                 "  %%r = call i128 @compute(i128 %%a, i128 %%b, i128 %%c)\n"
                 "  ret i128 %%r\n}\n",
                 MAX_LANES * OPERANDS, table->str, compute);
}

// After inlining, @all is a store of each lane's result.
static IrModule *folded_module(const char *compute, Word operands[MAX_LANES][OPERANDS])
{
    g_autoptr(GString) calls = g_string_new(NULL);
    for (unsigned lane = 0; lane < MAX_LANES; lane++) {
        g_string_append_printf(calls, "%%r%u = call i128 @compute", lane);
        for (unsigned i = 0; i < OPERANDS; i++)
            append_word(calls, i ? ", " : "(", operands[lane][i]);
        g_string_append_printf(calls, ")\nstore i128 %%r%u, ptr %%out\n", lane);
    }
    IrModule *module =
        parse("%sdefine void @all(ptr %%out) {\n%sret void\n}\n", compute, calls->str);
    // On amdgcn the folder knows no C library.
    LLVMSetTarget(module->llvm, "x86_64-linux-gnu");
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    cr_assert_null(LLVMRunPasses(module->llvm, "always-inline,instsimplify", NULL, options));
    LLVMDisposePassBuilderOptions(options);
    ir_module_reindex(module);
    return module;
}

// Returns the lanes that were folded.
static Mask read_folded(const IrFunction *function, Lane results[MAX_LANES])
{
    Mask folded = 0;
    for (uint32_t i = 0, lane = 0; i < function->value_count; i++) {
        if (function->values[i].opcode != LLVMStore)
            continue;
        LLVMValueRef result = LLVMGetOperand(function->values[i].llvm, 0);
        folded |= LLVMIsPoison(result) || LLVMIsAConstantInt(result) ? lane_bit(lane) : 0;
        results[lane++] = LLVMIsAConstantInt(result) ? defined_lane(literal_bits(result))
                                                     : (Lane){.marks = MARK_POISON};
    }
    return folded;
}

static void compare_wave(FolderCase comparison, const char *type, const char *result, uint64_t seed)
{
    Word operands[MAX_LANES][OPERANDS];
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        draw_operands(stir(seed, lane), format_of(type), operands[lane]);
    g_autoptr(GString) ours = compute_function(comparison, false, type, result);
    g_autoptr(GString) theirs = compute_function(comparison, true, type, result);
    g_autoptr(IrModule) subject = subject_module(ours->str, operands);
    g_autoptr(IrModule) reference = folded_module(theirs->str, operands);
    Lane expected[MAX_LANES];
    Mask folded = read_folded(ir_module_find(reference, "all"), expected);
    cr_expect_geq(count_lanes(folded), comparison.partial ? MAX_LANES / 8 : MAX_LANES,
                  "%s %s to %s: LLVM folds only %u lanes", comparison.operation, type, result,
                  count_lanes(folded));
    for (HandlerSet engine = 0; engine < HANDLER_SET_COUNT; engine++) {
        g_auto(Returned) returned = run_function(
            ir_module_find(subject, "all"), (Setting){{MAX_LANES, 1, 1}, MODE_JUDGING, engine});
        cr_assert_eq(returned.values->len, MAX_LANES, "%s: %s", comparison.operation,
                     returned.fault.message);
        FOR_EACH_LANE (lane, folded) {
            Lane got = g_array_index(returned.values, Lane, lane), wanted = expected[lane];
            if (is_defined(wanted) ? is_defined(got) && got.bits == wanted.bits
                                   : got.marks & MARK_POISON)
                continue;
            g_autoptr(GString) given = g_string_new(NULL);
            for (unsigned i = 0; i < OPERANDS; i++)
                append_word(given, " ", operands[lane][i]);
            cr_expect_fail("%s %s to %s on engine %d gives %s, not %s, for%s", comparison.operation,
                           type, result, engine, lane_text(got, returned.type, true).text,
                           lane_text(wanted, returned.type, true).text, given->str);
            return;
        }
    }
}

void compare_with_folder(FolderCase comparison, const char *type, const char *result)
{
    const char *setting = g_getenv("WAVESIM_FOLDER_ROUNDS");
    uint64_t key =
        stir(stir(g_str_hash(comparison.operation), g_str_hash(type)), g_str_hash(result));
    for (uint64_t round = 0; round < (setting ? strtoul(setting, NULL, 10) : 1); round++)
        compare_wave(comparison, type, result, stir(key, round));
}
