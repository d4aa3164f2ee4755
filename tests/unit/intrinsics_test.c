// Holds the tables of intrinsics against each other and against LLVM's declarations.
#include "fixture.h"

#include "ir/intrinsics.h"
#include "runner.h"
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
        unsigned id =
            strchr(row->name, '*') ? 0 : LLVMLookupIntrinsicID(row->name, strlen(row->name));
        known += id != 0;
        if (id)
            cr_expect_eq(ir_intrinsic_operand_count(row), declared_operand_count(context, id), "%s",
                         row->name);
    }
    LLVMContextDispose(context);
    cr_assert_gt(known, 50);
}

Test(intrinsics, each_cross_lane_operation_has_a_row)
{
    for (const CrossLaneOp *const *table = cross_lane_tables; *table; table++) {
        for (const CrossLaneOp *operation = *table; operation->meaning; operation++) {
            const IrIntrinsic *row =
                ir_intrinsic_named(operation->intrinsic, strlen(operation->intrinsic));
            cr_assert_not_null(row, "%s has no row in ir/intrinsics.c", operation->intrinsic);
        }
    }
}
