// Holds the analysis against a small lane interpreter on random control flow graphs.
#include "analysis/uniformity/uniformity.h"
#include "fixture.h"
#include "ir/attributes.h"
#include "ir/dominators.h"
#include "ir/text.h"

enum { MAX_BLOCKS = 14, MAX_SUCCESSORS = 4, LANES = 8, VALUES_PER_BLOCK = 4, MAX_STEPS = 120 };

typedef struct {
    GRand *random;
    int block_count;
    int successor_count[MAX_BLOCKS], successors[MAX_BLOCKS][MAX_SUCCESSORS];
    const IrFunction *skeleton; // the same graph without values, for its dominators and cycles
    GString *text;
    bool is_annotated; // some back edges go through llvm.amdgcn.loop
} Generator;

static int below(GRand *random, int limit)
{
    return g_rand_int_range(random, 0, limit);
}

static void choose_edges(Generator *generator)
{
    GRand *random = generator->random;
    int count = generator->block_count = 3 + below(random, MAX_BLOCKS - 2);
    int wild_share = below(random, 5);
    for (int block = 0; block < count - 1; block++) {
        static const int fan_outs[] = {1, 1, 1, 2, 2, 2, 2, 2, 3, 4, 0};
        generator->successor_count[block] = block ? fan_outs[below(random, 11)] : 2;
        for (int i = 0; i < generator->successor_count[block]; i++)
            generator->successors[block][i] =
                below(random, 8) < wild_share
                    ? 1 + below(random, count - 1)
                    : block + 1 + below(random, MIN(3, count - 1 - block));
    }
}

static void write_terminator(const Generator *generator, int block, bool through_loop)
{
    const int *to = generator->successors[block];
    GString *text = generator->text;
    if (!generator->successor_count[block]) {
        g_string_append(text, "ret void\n");
    } else if (through_loop) {
        g_string_append_printf(text,
                               "%%l%d = call i1 @llvm.amdgcn.loop.i64(i64 0)\n"
                               "br i1 %%l%d, label %%b%d, label %%b%d\n",
                               block, block, to[0], to[1]);
    } else {
        g_string_append_printf(text, "switch i2 %%c%d, label %%b%d [", block, to[0]);
        for (int i = 1; i < generator->successor_count[block]; i++)
            g_string_append_printf(text, " i2 %d, label %%b%d", i, to[i]);
        g_string_append(text, "]\n");
    }
}

// A value that is available after the first `defined` values of a block. Each block has as many.
static char *choose_operand(const Generator *generator, int block, int defined)
{
    const IrFunction *skeleton = generator->skeleton;
    const IrBlock *from = &skeleton->blocks[block];
    while (from && (below(generator->random, 2) || (!defined && from->index == (unsigned)block)))
        from = ir_immediate_dominator(ir_dominators(skeleton), from);
    if (!from)
        return g_strdup_printf("%d", below(generator->random, 3));
    int limit = from->index == (unsigned)block ? defined : VALUES_PER_BLOCK;
    return g_strdup_printf("%%v%u.%d", from->index, below(generator->random, limit));
}

static void write_phi(const Generator *generator, int block, int number)
{
    const IrBlock *own = &generator->skeleton->blocks[block];
    const IrDominators *tree = ir_dominators(generator->skeleton);
    g_string_append_printf(generator->text, "%%v%d.%d = %s", block, number,
                           own->predecessor_count ? "phi i32" : "add i32 0, 0");
    int undef_share = below(generator->random, 4) ? 0 : 4;
    int self_share = 2 * below(generator->random, 3);
    g_autofree char *incoming = NULL;
    for (uint32_t i = 0; i < own->predecessor_count; i++) {
        const IrBlock *from = own->predecessors[i];
        if (!i || from != own->predecessors[i - 1]) {
            g_free(incoming);
            if (ir_dominates(tree, own, from) && below(generator->random, 8) < self_share)
                incoming = g_strdup_printf("%%v%d.%d", block, number);
            else if (below(generator->random, 8) < undef_share)
                incoming = g_strdup("undef");
            else
                incoming = choose_operand(generator, from->index, VALUES_PER_BLOCK);
        }
        g_string_append_printf(generator->text, "%s [%s, %%b%u]", i ? "," : "", incoming,
                               from->index);
    }
    g_string_append_c(generator->text, '\n');
}

static void write_block(const Generator *generator, int block)
{
    GRand *random = generator->random;
    g_string_append_printf(generator->text, "b%d:\n", block);
    write_phi(generator, block, 0);
    write_phi(generator, block, 1);
    g_autofree char *operand = choose_operand(generator, block, 2);
    g_autofree char *steering = choose_operand(generator, block, 2);
    bool freezes = !below(random, 3), steers = !below(random, 6);
    g_string_append_printf(generator->text,
                           "%%v%d.2 = call i32 @llvm.amdgcn.s.getreg(i32 0)\n"
                           "%%v%d.3 = %s i32 %s%s\n"
                           "%%r%d = call i32 %s\n"
                           "%%s%d = add i32 %%r%d, %s\n"
                           "%%c%d = trunc i32 %%s%d to i2\n",
                           block, block, freezes ? "freeze" : "add", operand, freezes ? "" : ", 1",
                           block, below(random, 5) ? "@llvm.amdgcn.s.getreg(i32 0)" : "@per_lane()",
                           block, block, steers ? steering : "0", block, block);
    const IrBlock *own = &generator->skeleton->blocks[block];
    write_terminator(generator, block,
                     generator->is_annotated && own->successor_count == 2 && !below(random, 6) &&
                         ir_is_back_edge(ir_cycles(generator->skeleton), own, own->successors[1]));
}

static IrModule *random_module(GRand *random, bool is_annotated)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Generator generator = {.random = random, .text = text, .is_annotated = is_annotated};
    choose_edges(&generator);
    for (int block = 0; block < generator.block_count; block++) {
        g_string_append_printf(text, "b%d:\n%%c%d = add i2 0, 0\n", block, block);
        write_terminator(&generator, block, false);
    }
    g_autoptr(IrModule) skeleton = parse("define void @f() {\n%s}", text->str);
    generator.skeleton = skeleton->functions[0];
    g_string_truncate(text, 0);
    for (int block = 0; block < generator.block_count; block++)
        write_block(&generator, block);
    return parse("declare i32 @per_lane()\ndefine amdgpu_kernel void @f() {\n%s}", text->str);
}

typedef struct {
    uint32_t bits[LANES];
    unsigned undefined; // a mask of lanes
} Register;

typedef struct {
    const IrFunction *function;
    const UniformityInfo *uniformity;
    GRand *random;
    Register *registers;
    unsigned waiting[MAX_BLOCKS];
    unsigned held[MAX_BLOCKS]; // by the block of the llvm.amdgcn.loop that they left through
    const IrBlock *came_from[LANES];
    unsigned confirmed_phis; // executions, by several lanes, of a uniform phi with several edges
} Wave;

// Runs a statement for each `lane` of a mask.
#define FOR_LANES(mask)                                                                            \
    for (int lane = 0; lane < LANES; lane++)                                                       \
        if ((mask) >> lane & 1)

static Register read_operand(const Wave *wave, const IrValue *user, unsigned operand)
{
    LLVMValueRef llvm = LLVMGetOperand(user->llvm, operand);
    const IrValue *value = ir_function_value(wave->function, llvm);
    if (value)
        return wave->registers[value->index];
    Register constant = {.undefined = LLVMIsUndef(llvm) ? ~0u : 0};
    FOR_LANES (~constant.undefined)
        constant.bits[lane] = LLVMConstIntGetZExtValue(llvm);
    return constant;
}

static void expect_uniformity(const IrValue *value, Uniformity level, Register seen, unsigned mask)
{
    unsigned defined = mask & ~seen.undefined;
    bool holds = level != UNIFORMITY_UNIFORM || !defined || defined == mask;
    FOR_LANES (defined)
        holds &=
            level == UNIFORMITY_DIVERGENT || seen.bits[lane] == seen.bits[__builtin_ctz(defined)];
    if (!holds)
        cr_assert_fail("lanes differ at %s in\n%s", ir_value_text(value),
                       ir_module_print(value->function->module));
}

static Register evaluate_phi(const Wave *wave, const IrValue *phi, unsigned mask)
{
    Register result = {0};
    for (unsigned i = 0; i < LLVMCountIncoming(phi->llvm); i++) {
        Register incoming = read_operand(wave, phi, i);
        FOR_LANES (mask) {
            if (wave->came_from[lane]->llvm == LLVMGetIncomingBlock(phi->llvm, i)) {
                result.bits[lane] = incoming.bits[lane];
                result.undefined |= incoming.undefined & 1u << lane;
            }
        }
    }
    return result;
}

static Register evaluate(const Wave *wave, const IrValue *value, unsigned mask)
{
    uint32_t shared = g_rand_int(wave->random);
    Register result = {0};
    if (value->opcode == LLVMCall) {
        bool is_scalar = ir_is_intrinsic(value->llvm, "llvm.amdgcn.s.getreg");
        FOR_LANES (mask)
            result.bits[lane] = is_scalar ? shared : g_rand_int(wave->random);
        return result;
    }
    result = read_operand(wave, value, 0);
    expect_uniformity(value, uniformity_of_use(wave->uniformity, value, 0), result, mask);
    Register addend = value->opcode == LLVMAdd ? read_operand(wave, value, 1) : (Register){0};
    FOR_LANES (mask) {
        result.bits[lane] += addend.bits[lane];
        if (value->opcode == LLVMFreeze && result.undefined >> lane & 1)
            result.bits[lane] = shared;
    }
    result.undefined = value->opcode == LLVMFreeze ? 0 : result.undefined | addend.undefined;
    return result;
}

static void write_result(Wave *wave, const IrValue *value, Register result, unsigned mask)
{
    Uniformity level = uniformity_of_value(wave->uniformity, value);
    expect_uniformity(value, level, result, mask);
    wave->confirmed_phis += value->opcode == LLVMPHI && level == UNIFORMITY_UNIFORM &&
                            value->block->predecessor_count > 1 && __builtin_popcount(mask) > 1;
    Register *own = &wave->registers[value->index];
    FOR_LANES (mask)
        own->bits[lane] = result.bits[lane];
    own->undefined = (own->undefined & ~mask) | (result.undefined & mask);
}

static void release(Wave *wave, const IrBlock *block)
{
    wave->waiting[block->successors[0]->index] |= wave->held[block->index];
    wave->held[block->index] = 0;
}

// False if the run ends at a branch on undef.
static bool branch(Wave *wave, const IrBlock *block, unsigned mask)
{
    const IrValue *terminator = ir_block_terminator(block);
    Register condition = read_operand(wave, terminator, 0);
    bool through_loop = terminator->opcode == IR_BRANCH, some_stay = false;
    expect_uniformity(terminator, uniformity_of_value(wave->uniformity, terminator), condition,
                      mask);
    FOR_LANES (mask) {
        uint32_t side = condition.bits[lane] % 4;
        side = side < block->successor_count ? side : through_loop;
        wave->came_from[lane] = block;
        some_stay |= side;
        *(through_loop && !side ? &wave->held[block->index]
                                : &wave->waiting[block->successors[side]->index]) |= 1u << lane;
    }
    if (through_loop && !some_stay)
        release(wave, block);
    return !(condition.undefined & mask);
}

static bool run_block(Wave *wave, const IrBlock *block)
{
    unsigned mask = wave->waiting[block->index];
    wave->waiting[block->index] = 0;
    Register phis[2];
    for (uint32_t i = 0; i < block->phi_count; i++)
        phis[i] = evaluate_phi(wave, &block->instructions[i], mask);
    for (uint32_t i = 0; i + 1 < block->instruction_count; i++) {
        const IrValue *value = &block->instructions[i];
        write_result(wave, value, i < block->phi_count ? phis[i] : evaluate(wave, value, mask),
                     mask);
    }
    return !block->successor_count || branch(wave, block, mask);
}

// Held lanes are also let go when their cycle has no other lanes left.
static const IrBlock *next_block(Wave *wave, const IrCycles *cycles)
{
    for (uint32_t at = 0; at < cycles->order_count; at++) {
        const IrBlock *block = cycles->order[at];
        if (wave->waiting[block->index])
            return block;
        for (uint32_t i = 0; i < block->predecessor_count; i++) {
            const IrBlock *latch = block->predecessors[i];
            if (wave->held[latch->index] && latch->successors[1] == block) {
                release(wave, latch);
                at = UINT32_MAX; // start again
            }
        }
    }
    return NULL;
}

static unsigned run(const IrFunction *function, const UniformityInfo *uniformity,
                    const IrCycles *cycles, GRand *random)
{
    g_autofree Register *registers = g_new0(Register, function->value_count);
    Wave wave = {function, uniformity, random, registers, .waiting = {(1 << LANES) - 1}};
    const IrBlock *block;
    for (int step = 0; step < MAX_STEPS && (block = next_block(&wave, cycles)); step++)
        if (!run_block(&wave, block))
            break;
    return wave.confirmed_phis;
}

static void expect_chains_end(const IrFunction *function, const UniformityInfo *uniformity)
{
    for (uint32_t i = 0; i < function->value_count; i++) {
        const IrValue *value = &function->values[i];
        if (uniformity_of_value(uniformity, value) != UNIFORMITY_DIVERGENT)
            continue;
        for (uint32_t length = 0; value; value = uniformity_explain(uniformity, value).cause)
            if (!uniformity_explain(uniformity, value).reason || length++ > function->value_count)
                cr_assert_fail("no source for %s", ir_value_text(value));
    }
}

// WAVESIM_RANDOM_GRAPHS asks for a longer run.
static unsigned graph_count(void)
{
    const char *wanted = g_getenv("WAVESIM_RANDOM_GRAPHS");
    return wanted ? strtoul(wanted, NULL, 10) : 1000;
}

Test(uniformity, no_verdict_is_refuted_on_random_graphs)
{
    unsigned count = graph_count();
    uint64_t confirmed_phis = 0;
    for (unsigned seed = 0; seed < count; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(IrModule) module = random_module(random, true);
        const IrFunction *function = module->functions[0];
        g_autoptr(UniformityInfo) uniformity = uniformity_new(function);
        expect_chains_end(function, uniformity);
        IrCycles *mirrored = ir_cycles_new_mirrored(function);
        for (int i = 0; i < 8; i++)
            confirmed_phis +=
                run(function, uniformity, i % 2 ? mirrored : ir_cycles(function), random);
        ir_cycles_free(mirrored);
    }
    cr_expect_gt(confirmed_phis, 10 * (uint64_t)count, "calling everything divergent is no proof");
}

static bool is_reducible(const IrCycles *cycles)
{
    for (uint32_t i = 0; i < cycles->cycle_count; i++)
        if (!cycles->cycles[i].reducible)
            return false;
    return true;
}

// A search that takes successors in another order gives irreducible cycles other headers.
static IrCycles *cycles_with_random_headers(const IrFunction *function, GRand *random)
{
    IrBlock **original[MAX_BLOCKS], *shuffled[MAX_BLOCKS][MAX_SUCCESSORS];
    for (uint32_t i = 0; i < function->block_count; i++) {
        IrBlock *block = &function->blocks[i];
        for (uint32_t j = 0; j < block->successor_count; j++) {
            uint32_t place = below(random, j + 1);
            shuffled[i][j] = place < j ? shuffled[i][place] : NULL;
            shuffled[i][place] = block->successors[j];
        }
        original[i] = block->successors;
        block->successors = shuffled[i];
    }
    IrCycles *cycles = ir_cycles_new_mirrored(function);
    for (uint32_t i = 0; i < function->block_count; i++)
        function->blocks[i].successors = original[i];
    return cycles;
}

// Annotation comes after the headers are settled, so these graphs have none.
Test(uniformity, no_verdict_is_refuted_under_other_headers)
{
    for (unsigned seed = 0, left = graph_count(); left; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(IrModule) module = random_module(random, false);
        const IrFunction *function = module->functions[0];
        if (is_reducible(ir_cycles(function)))
            continue;
        left--;
        g_autoptr(UniformityInfo) uniformity = uniformity_new(function);
        for (int i = 0; i < 16; i++) {
            IrCycles *cycles = cycles_with_random_headers(function, random);
            run(function, uniformity, cycles, random);
            ir_cycles_free(cycles);
        }
    }
}
