#include "analysis/search/coverage.h"

#include "analysis/uniformity/uniformity.h"
#include "ir/cycles.h"
#include "ir/libraries.h"
#include "ir/names.h"

#include <llvm-c/DebugInfo.h>
#include <math.h>

// How often in one run a comparison is looked at lane by lane.
enum { MAX_LOOKS = 24 };

// By block index. Free with g_free.
static bool *find_returning_blocks(const IrFunction *function)
{
    bool *returns = g_new0(bool, function->block_count);
    g_autoptr(GPtrArray) work = g_ptr_array_new();
    for (uint32_t i = 0; i < function->block_count; i++)
        if (ir_block_terminator(&function->blocks[i])->opcode == LLVMRet)
            g_ptr_array_add(work, &function->blocks[i]);
    while (work->len) {
        const IrBlock *block = g_ptr_array_steal_index(work, work->len - 1);
        for (uint32_t i = 0; !returns[block->index] && i < block->predecessor_count; i++)
            g_ptr_array_add(work, block->predecessors[i]);
        returns[block->index] = true;
    }
    return returns;
}

static void add_point(Coverage *coverage, CoveragePoint point)
{
    point.best_gap.distance = INFINITY;
    coverage->point_of[point.value->function->index][point.value->index] = coverage->points->len;
    g_array_append_val(coverage->points, point);
}

static CoveragePoint terminator_point(const IrBlock *block, bool is_divergent, const bool *returns)
{
    const IrValue *terminator = ir_block_terminator(block);
    LLVMValueRef condition = ir_branch_condition(terminator);
    bool varies = condition && !LLVMIsAConstant(condition);
    CoveragePoint point = {terminator, true, !returns[block->index], varies && is_divergent,
                           COVERS_REACHED};
    if (varies && terminator->opcode == IR_BRANCH)
        point.wanted |= COVERS_TRUE | COVERS_FALSE;
    point.wanted |= point.is_divergent ? COVERS_SPLIT : 0;
    return point;
}

static void add_comparisons(Coverage *coverage, const IrBlock *block)
{
    for (const IrValue *value = block->instructions; value < ir_block_terminator(block); value++) {
        if ((value->opcode != LLVMICmp && value->opcode != LLVMFCmp) ||
            LLVMGetTypeKind(LLVMTypeOf(value->llvm)) != LLVMIntegerTypeKind)
            continue;
        // No invented pointer is null, or near another.
        if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(value->llvm, 0))) != LLVMPointerTypeKind)
            add_point(
                coverage,
                (CoveragePoint){value, .wanted = COVERS_TRUE | COVERS_FALSE |
                                                 (value->opcode == LLVMICmp ? COVERS_EQUAL : 0)});
    }
}

// clang links the libraries into compiled source, where they alone have no line tables.
static bool is_library(const IrFunction *function)
{
    return ir_is_linked_in(function) ||
           (ir_function_is_incidental(function) && !LLVMGetSubprogram(function->llvm));
}

static void add_function(Coverage *coverage, const IrFunction *function, const Verdicts *verdicts,
                         bool with_comparisons)
{
    coverage->interest[function->index] =
        memset(g_new(Interest, function->value_count), INTEREST_NONE, function->value_count);
    if (is_library(function) && function != program_function(coverage->program, 0))
        return;
    coverage->point_of[function->index] = g_new(uint32_t, function->value_count);
    g_autoptr(UniformityInfo) uniformity =
        verdicts || function->block_count == 1 ? NULL : uniformity_new(function);
    g_autofree bool *returns = find_returning_blocks(function);
    const IrCycles *cycles = ir_cycles(function);
    for (uint32_t i = 0; i < cycles->order_count; i++) {
        const IrValue *terminator = ir_block_terminator(cycles->order[i]);
        bool is_divergent = verdicts ? !verdicts_uniform(verdicts, terminator)
                                     : uniformity && uniformity_of_value(uniformity, terminator) ==
                                                         UNIFORMITY_DIVERGENT;
        add_point(coverage, terminator_point(cycles->order[i], is_divergent, returns));
        if (with_comparisons)
            add_comparisons(coverage, cycles->order[i]);
    }
}

Coverage *coverage_new(const Program *program, const Verdicts *verdicts, bool with_comparisons)
{
    uint32_t count = program_function(program, 0)->module->function_count;
    Coverage *coverage = g_new(Coverage, 1);
    *coverage = (Coverage){program, g_array_new(false, false, sizeof(CoveragePoint)),
                           g_new0(uint32_t *, count), g_new0(Interest *, count)};
    for (uint32_t i = 0; i < program_function_count(program); i++)
        add_function(coverage, program_function(program, i), verdicts, with_comparisons);
    return coverage;
}

void coverage_free(Coverage *coverage)
{
    if (!coverage)
        return;
    for (uint32_t i = 0; i < program_function_count(coverage->program); i++) {
        uint32_t index = program_function(coverage->program, i)->index;
        g_free(coverage->point_of[index]);
        g_free(coverage->interest[index]);
    }
    g_array_unref(coverage->points);
    g_free(coverage->point_of);
    g_free(coverage->interest);
    g_free(coverage);
}

static CoveragePoint *point_at(const Coverage *coverage, const IrValue *value)
{
    return coverage_point(coverage, coverage->point_of[value->function->index][value->index]);
}

static void update_interest(Coverage *coverage, const CoveragePoint *point)
{
    CoverageBits missing = point->wanted & ~(point->counted | point->now);
    coverage->interest[point->value->function->index][point->value->index] =
        !missing || point->looks == MAX_LOOKS ? INTEREST_NONE
        : missing == COVERS_SPLIT             ? INTEREST_UNLESS_UNIFORM
                                              : INTEREST_ALWAYS;
}

static CoverageBits ways_taken(const Sample *sample)
{
    if (sample_type(sample, 0).width > 1)
        return compare_lanes(sample, &(LaneDifference){0}) == SEEN_DIVERGENT ? COVERS_SPLIT : 0;
    const Register *condition = register_at(sample->frame, sample->elements[0]);
    Mask lanes = sample->exec;
    FOR_EACH_LANE (lane, lanes & condition->marked)
        lanes &= is_defined(sample_lane(sample, 0, lane)) ? ~(Mask)0 : ~lane_bit(lane);
    Mask taken = lanes & condition->truth;
    return (taken ? COVERS_TRUE : 0) | (taken != lanes ? COVERS_FALSE : 0) |
           (taken && taken != lanes ? COVERS_SPLIT : 0);
}

static void watch_decision(void *coverage, const Sample *sample)
{
    CoveragePoint *point = point_at(coverage, site_ir_value(sample->site));
    CoverageBits bits = COVERS_REACHED | (sample->element_count ? ways_taken(sample) : 0);
    if (!(bits & ~point->now))
        return;
    point->now |= bits;
    update_interest(coverage, point);
}

static void compare_lane(CoveragePoint *point, const Sample *sample, unsigned predicate,
                         unsigned lane)
{
    ScalarType type = sample_type(sample, 0);
    Lane a = sample_lane(sample, 0, lane), b = sample_lane(sample, 1, lane);
    if (!is_defined(a) || !is_defined(b))
        return;
    Gap gap = {number_of_bits(a.bits, type), number_of_bits(b.bits, type)};
    bool holds = is_float(type) ? compare_floats(predicate, gap.left.real, gap.right.real)
                                : compare_integers(predicate, a.bits, b.bits, type.width);
    point->now |= (holds ? COVERS_TRUE : COVERS_FALSE) | (a.bits == b.bits ? COVERS_EQUAL : 0);
    gap.distance = fabs(number_real(gap.left) - number_real(gap.right));
    if (gap.distance < point->gap.distance)
        point->gap = gap;
}

static void watch_comparison(void *coverage, const Sample *sample)
{
    const IrValue *value = site_ir_value(sample->site);
    CoveragePoint *point = point_at(coverage, value);
    unsigned predicate = value->opcode == LLVMICmp ? (unsigned)LLVMGetICmpPredicate(value->llvm)
                                                   : (unsigned)LLVMGetFCmpPredicate(value->llvm);
    bool is_uniform = sample_is_plainly_uniform(sample);
    FOR_EACH_LANE (lane, is_uniform ? lane_bit(first_lane(sample->exec)) : sample->exec)
        compare_lane(point, sample, predicate, lane);
    wave_count_overhead_steps(sample->wave, is_uniform ? 1 : count_lanes(sample->exec) / 2);
    point->looks += !is_uniform;
    update_interest(coverage, point);
}

Observer coverage_observer(Coverage *coverage)
{
    if (!coverage)
        return (Observer){0};
    bool has_comparisons = false;
    for (uint32_t i = 0; i < coverage->points->len; i++) {
        CoveragePoint *point = coverage_point(coverage, i);
        point->now = point->looks = 0;
        point->gap.distance = INFINITY;
        has_comparisons |= !point->is_terminator;
        update_interest(coverage, point);
    }
    return (Observer){coverage, .decision = watch_decision,
                      .comparison = has_comparisons ? watch_comparison : NULL,
                      .interest = coverage->interest};
}

void coverage_note_stop(Coverage *coverage, const Fault *stop)
{
    const IrValue *value = site_ir_value(stop->site);
    // A wave that runs out of steps stops before its next block.
    if (coverage && value && value->block && stop->kind != FAULT_STEPS &&
        coverage->point_of[value->function->index])
        point_at(coverage, ir_block_terminator(value->block))->now |= COVERS_REACHED;
}

bool coverage_has_news(const Coverage *coverage)
{
    for (uint32_t i = 0; coverage && i < coverage->points->len; i++) {
        const CoveragePoint *point = coverage_point(coverage, i);
        if (point->now & point->wanted & ~point->counted)
            return true;
    }
    return false;
}
