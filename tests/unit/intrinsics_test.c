// Holds the tables of intrinsics against each other and against LLVM's declarations.
#include "fixture.h"

#include "ir/intrinsics.h"
#include "runner.h"
#include "sim/llvm/machine/code.h"
#include "sim/value/cross_lane.h"

// Only the number of operands matters, so any type does for those that are overloaded.
static unsigned declared_operand_count(LLVMContextRef context, unsigned id)
{
    LLVMTypeRef word = LLVMInt32TypeInContext(context), types[] = {word, word, word, word};
    return LLVMCountParamTypes(LLVMIntrinsicGetType(context, id, types, G_N_ELEMENTS(types)));
}

Test(intrinsics, each_row_has_a_role_for_each_operand)
{
    LLVMContextRef context = LLVMContextCreate();
    unsigned known = 0;
    for (const IrIntrinsic *row = ir_intrinsics(); row->name; row++) {
        unsigned id = LLVMLookupIntrinsicID(row->name, strlen(row->name));
        known += id != 0;
        if (id)
            cr_expect_eq(ir_intrinsic_operand_count(row), declared_operand_count(context, id), "%s",
                         row->name);
    }
    LLVMContextDispose(context);
    cr_assert_gt(known, 50);
}

Test(intrinsics, each_cross_lane_operation_has_a_row_that_fits_an_op)
{
    for (const CrossLaneOp *const *table = cross_lane_tables; *table; table++) {
        for (const CrossLaneOp *operation = *table; operation->meaning; operation++) {
            const IrIntrinsic *row =
                ir_intrinsic_named(operation->intrinsic, strlen(operation->intrinsic));
            cr_assert_not_null(row, "%s has no row in ir/intrinsics.c", operation->intrinsic);
            bool takes_vectors = false;
            for (unsigned i = 0; i < IR_MAX_INTRINSIC_OPERANDS; i++)
                takes_vectors |= ir_operand_has_role(row, i, ROLE_VECTOR);
            cr_expect(takes_vectors || ir_intrinsic_operand_count(row) <= MAX_OPERANDS, "%s",
                      row->name);
        }
    }
}

// A[i][k] is i + 2k, B[k][j] is j * k + 1, and all of C is the number of its element.
static Returned multiply(const char *gpu, int broadcast)
{
    g_autoptr(IrModule) module = parse(
        "define <4 x float> @f() \"target-cpu\"=\"%s\" {\n"
        "  %%id = call i32 @llvm.amdgcn.workitem.id.x()\n"
        "  %%low = and i32 %%id, 15\n  %%k = lshr i32 %%id, 4\n"
        "  %%twice = shl i32 %%k, 1\n  %%a = add i32 %%low, %%twice\n"
        "  %%jk = mul i32 %%low, %%k\n  %%b = add i32 %%jk, 1\n"
        "  %%fa = uitofp i32 %%a to float\n  %%fb = uitofp i32 %%b to float\n"
        "  %%d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %%fa, float %%fb,\n"
        "      <4 x float> <float 0.0, float 1.0, float 2.0, float 3.0>, i32 0, i32 0, i32 %d)\n"
        "  ret <4 x float> %%d\n}\n",
        gpu, broadcast);
    return run_function(module->functions[0], (Setting){{64, 1, 1}, MODE_JUDGING});
}

Test(intrinsics, a_matrix_instruction_takes_and_gives_whole_vectors)
{
    g_auto(Returned) returned = multiply("gfx90a", 0);
    cr_assert_eq(returned.values->len, 16 * 16);
    for (unsigned i = 0; i < 16; i++) {
        for (unsigned j = 0; j < 16; j++) {
            unsigned sum = i % 4, lane = j + 16 * (i / 4);
            for (unsigned k = 0; k < 4; k++)
                sum += (i + 2 * k) * (j * k + 1);
            Lane value = g_array_index(returned.values, Lane, 4 * lane + i % 4);
            cr_assert(is_defined(value) && float_decode(value.bits, returned.type) == sum,
                      "D[%u][%u]", i, j);
        }
    }
}

Test(intrinsics, a_form_or_a_gpu_without_a_meaning_is_not_guessed)
{
    g_auto(Returned) broadcast = multiply("gfx90a", 1), absent = multiply("gfx900", 0);
    cr_assert(g_array_index(broadcast.values, Lane, 0).marks & MARK_UNMODELLED);
    cr_assert(g_array_index(absent.values, Lane, 0).marks & MARK_UNMODELLED);
}
