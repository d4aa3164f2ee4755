#include "viz/record/watch.h"

#include "ir/text.h"
#include "viz/record/history.h"

Watch watch_of_instruction(Listing *listing, const VizInstruction *instruction)
{
    const IrValue *value = instruction->value;
    if (value ? verdicts_apply_to(value) : instruction->statement->result.count != 0)
        return (Watch){instruction};
    if (!value)
        return (Watch){0};
    const DebugVariable *variable =
        listing->variables ? debug_variable_of(listing->variables, value) : NULL;
    if (variable)
        return (Watch){.variable = variable};
    bool gives =
        value->opcode == LLVMStore || (value->opcode == LLVMRet && LLVMGetNumOperands(value->llvm));
    const IrValue *given =
        gives ? ir_function_value(value->function, LLVMGetOperand(value->llvm, 0)) : NULL;
    return (Watch){listing_find(listing, ir_site(given))};
}

Watch watch_to_keep(Listing *listing, const VizInstruction *instruction)
{
    if (listing->code)
        return (Watch){.registers = instruction->statement->result};
    const DebugVariable *variable =
        listing->variables ? debug_variable_of(listing->variables, instruction->value) : NULL;
    return variable ? (Watch){.variable = variable} : (Watch){instruction};
}

// In the entry, or else in the first function it calls that has one of that name.
static const IrValue *find_value(const Program *program, const char *name)
{
    for (uint32_t i = 0; i < program_function_count(program); i++) {
        const IrValue *value = ir_function_find(program_function(program, i), name);
        if (value && ir_value_has_result(value))
            return value;
    }
    return NULL;
}

bool watch_parse(Listing *listing, const Program *program, const char *name, Watch *watch,
                 GError **error)
{
    *watch = (Watch){0};
    if (listing->code)
        return register_range_parse(listing->code, name, &watch->registers, error);
    watch->variable = listing->variables ? debug_variable_named(listing->variables, name) : NULL;
    if (!watch->variable)
        watch->instruction = listing_find(listing, ir_site(find_value(program, name)));
    if (watch_is_set(*watch))
        return true;
    g_autofree char *names = listing->variables ? debug_variables_list(listing->variables) : NULL;
    if (listing->why_no_source && *name != '%')
        return error_fail(error, ERROR_USAGE, "no variable can be shown, because %s",
                          listing->why_no_source);
    if (!names || !*names || *name == '%')
        return error_fail(
            error, ERROR_USAGE,
            "@%s and what it calls have no such value; 'wavesim analyze' lists the names%s",
            listing->entry->name,
            *name == '%' ? "" : ". A source variable needs IR that was compiled with -g");
    return error_fail(error, ERROR_USAGE,
                      "the variables that can be shown are %s. Arrays and structs cannot, and what "
                      "the optimizer has removed needs -O0",
                      names);
}

bool watch_changes_at(const Recording *recording, Watch watch, uint32_t step)
{
    const VizInstruction *instruction = recording->steps[step].instruction;
    const Assignment *assignment =
        watch.variable ? debug_assignment(watch.variable, instruction->value) : NULL;
    return watch.variable          ? assignment && assignment->formula.operand_count
           : watch.registers.count ? statement_writes(instruction->statement, watch.registers)
                                   : instruction == watch.instruction;
}

uint32_t watch_find(const Recording *recording, Watch watch, uint32_t step, int direction)
{
    for (; step < recording->step_count; step += direction)
        if (watch_changes_at(recording, watch, step))
            return step;
    return NO_STEP;
}

static void follow_source_condition(const VizInstruction *instruction, Holding *holding)
{
    const VizBlock *block = listing_block(instruction);
    if (instruction != block_last(block) || instruction->value->opcode != IR_BRANCH)
        return;
    FOR_EACH_LANE (lane, holding->lanes) {
        LaneCell *cell = &holding->cells[lane];
        if (cell->marks)
            continue;
        static const char *const words[2][2] = {{"way 1", "way 2"}, {"true", "false"}};
        cell->way = (cell->digest != 0) != block->sense.is_inverted ? 1 : 2;
        g_strlcpy(cell->text, words[block->sense.is_known][cell->way - 1], sizeof cell->text);
    }
}

static void hold_some(Recording *recording, Watch watch, uint32_t step, Mask lanes,
                      Holding *holding)
{
    if (watch.variable) {
        variable_held(recording, watch.variable, step, lanes, holding);
    } else if (recording_listing(recording)->code) {
        registers_held(recording, watch.registers, step, holding);
    } else {
        snapshots_held(recording, watch.instruction->value, step, lanes, holding);
        follow_source_condition(watch.instruction, holding);
    }
}

void watch_result(Recording *recording, Watch watch, uint32_t step, Holding *holding)
{
    hold_some(recording, watch, step, recording->steps[step].exec, holding);
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        if (holding->cells[lane].step == EARLIER_STEP)
            holding->cells[lane].step = NO_STEP;
    holding_group(holding);
}

// A register changes again, and a condition means nothing in lanes that are not at its branch.
void watch_held(Recording *recording, Watch watch, uint32_t step, Holding *holding)
{
    const IrValue *value = watch.instruction ? watch.instruction->value : NULL;
    Mask lanes = low_bits(recording->wave_size);
    if (watch.instruction && !(value && ir_value_has_result(value))) {
        step = watch_find(recording, watch, step, -1);
        lanes = step == NO_STEP ? 0 : recording->steps[step].exec;
    }
    if (step == NO_STEP)
        holding_reset(holding);
    else
        hold_some(recording, watch, step, lanes, holding);
}
