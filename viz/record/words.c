#include "viz/record/words.h"

#include "ir/position.h"
#include "ir/text.h"
#include "viz/source/syntax.h"

#include <inttypes.h>

char *describe_value(const IrValue *value)
{
    if (ir_value_has_result(value))
        return g_strdup(ir_value_name(value));
    g_autofree char *mnemonic =
        value->block->successor_count && value == ir_block_terminator(value->block)
            ? g_strdup("branch")
            : ir_mnemonic(ir_value_text(value));
    return g_strdup_printf("the %s in %%%s", mnemonic, ir_block_name(value->block));
}

char *describe_expression(Listing *listing, const VizInstruction *instruction)
{
    const IrValue *value = instruction->value;
    const VizBlock *block = listing_block(instruction);
    if (instruction == block_last(block))
        return g_strdup(block->sense.condition);
    if (!listing->source || !value || value->opcode != LLVMLoad)
        return NULL;
    FilePosition position = instruction_position(instruction);
    const SourceText *text = source_files_get(listing->files, position);
    bool is_pointer = LLVMGetTypeKind(LLVMTypeOf(value->llvm)) == LLVMPointerTypeKind;
    TokenRange range = text ? source_operand_at(text, source_token_at(text, position), is_pointer)
                            : (TokenRange){0};
    // Clang's temporaries in private memory stand at any token.
    bool is_temporary =
        range.end == range.first + 1 && !LLVMIsAConstant(LLVMGetOperand(value->llvm, 0));
    return range.first < range.end && !is_temporary ? source_quote(text, range) : NULL;
}

char *describe_in_source(Listing *listing, const VizInstruction *instruction)
{
    const DebugVariable *variable =
        listing->variables ? debug_variable_of(listing->variables, instruction->value) : NULL;
    return variable ? g_strdup(variable->name) : describe_expression(listing, instruction);
}

char *describe_watch(Listing *listing, Watch watch, const char *quotes)
{
    const VizInstruction *instruction = watch.instruction;
    if (listing->code)
        return register_range_name(instruction ? instruction->statement->result : watch.registers);
    g_autofree char *term =
        instruction ? describe_in_source(listing, instruction) : g_strdup(watch.variable->name);
    if (term || !instruction)
        return g_strconcat(quotes, term, quotes, NULL);
    if (!listing->source || ir_value_has_result(instruction->value))
        return describe_value(instruction->value);
    g_autofree char *place = describe_place(listing, instruction, instruction->line);
    return g_strconcat("the branch at ", place, NULL);
}

char *describe_function(const Listing *listing, const VizFunction *function)
{
    return g_strconcat(listing->source ? "" : "@", function->name, NULL);
}

static char *describe_position(FilePosition position)
{
    g_autofree char *name = g_path_get_basename(position.file);
    g_autofree char *line = position_format((FilePosition){name, .line = position.line});
    return text_on_one_line(line);
}

char *describe_line(const Listing *listing, const VizInstruction *instruction, uint32_t line)
{
    if (line)
        return g_strdup_printf("%s:%u", listing->source->name, line);
    FilePosition position = instruction->site.kind->source_position(instruction->site.handle);
    if (position.file || instruction->value)
        return describe_position(position.file ? position : ir_value_position(instruction->value));
    return g_strdup_printf("%s+0x%x", instruction->function->name, instruction->statement->offset);
}

char *describe_place(const Listing *listing, const VizInstruction *instruction, uint32_t line)
{
    FilePosition own = instruction_position(instruction);
    bool is_users = listing_is_users(listing, own);
    line = instruction->value ? line : 0;
    return own.file && !is_users ? describe_position(own)
           : is_users || line    ? g_strdup_printf("line %u", is_users ? own.line : line)
                                 : describe_line(listing, instruction, 0);
}

char *describe_instruction(const VizInstruction *instruction, int width)
{
    const char *text = instruction->value ? ir_value_text(instruction->value)
                                          : instruction->site.kind->text(instruction->site.handle),
               *end = text_find_unquoted(text, ",");
    while (*end && !g_str_has_prefix(end, ", !"))
        end = text_find_unquoted(end + 1, ",");
    GString *line = g_string_new(NULL);
    for (const char *at = text; at < end; at++) {
        g_string_append_c(line, *at == '\n' ? ' ' : *at);
        if (*at == '\n')
            at += strspn(at + 1, " ");
    }
    const MachineStatement *statement = instruction->statement;
    if (statement && (statement->flow == FLOW_BRANCH || statement->flow == FLOW_JUMP))
        g_string_append_printf(line, "  ; to +0x%x", statement->target);
    if (line->len > (gsize)width)
        g_string_replace(line, "@llvm.amdgcn.", "@…", 1);
    return g_string_free(line, false);
}

char *describe_source_line(const Listing *listing, FilePosition position)
{
    const SourceText *text = source_files_get(listing->files, position);
    bool is_users = listing_is_users(listing, position);
    return text ? g_strdup_printf("%s%s%u  %s", is_users ? "" : text->name, is_users ? "" : ":",
                                  position.line, source_line_trimmed(text, position.line))
                : NULL;
}

char *describe_line_beside(const Listing *listing, const VizInstruction *instruction, bool is_first)
{
    if (!listing->source)
        return NULL;
    FilePosition own = instruction_position(instruction);
    if (!is_first && instruction->index) {
        FilePosition before = instruction_position(instruction - 1);
        if (before.line == own.line && g_strcmp0(before.file, own.file) == 0)
            return NULL;
    }
    char *text = describe_source_line(listing, own);
    return text ? text : g_strdup("(no line)");
}

void line_span_add(LineSpan *span, uint32_t line)
{
    span->first = span->first ? span->first : line;
    span->last = MAX(span->last, line);
}

LineSpan block_lines(const VizBlock *block)
{
    LineSpan span = {0};
    for (uint32_t i = 0; i < block->count; i++)
        line_span_add(&span, block->instructions[i].line);
    return span;
}

char *describe_span(LineSpan span, uint32_t branch)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%u", span.first);
    if (span.last != span.first)
        g_string_append_printf(text, "-%u", span.last);
    if (branch && branch < span.first)
        g_string_append_printf(text, ",%u", branch);
    return g_string_free(text, false);
}

char *describe_utilisation(const VizProfile *profile)
{
    GString *text = g_string_new(NULL);
    g_string_printf(
        text, "Lane utilisation: %.1f%% over %s%" PRIu64 " instructions in %" PRIu64 " wave%s",
        profile_percent(profile, profile->used), profile->partial ? "the first " : "",
        profile->instructions, profile->waves, profile->waves == 1 ? "" : "s");
    if (profile->unfilled)
        g_string_append_printf(text, "; partly filled waves cost %.1f%%",
                               profile_percent(profile, profile->unfilled));
    g_string_append(text, profile->branches->len ? "." : ". No branch parted the lanes.");
    return g_string_free(text, false);
}

char *describe_costliest(const VizProfile *profile)
{
    GString *text = g_string_new(NULL);
    if (profile->idlest)
        g_string_printf(text, "Line %u idles the most lanes (%.1f%%)", profile->idlest,
                        profile_percent(profile, profile_line(profile, profile->idlest).idle));
    if (!profile->busiest)
        return g_string_free(text, false);
    if (profile->busiest == profile->idlest)
        g_string_append(text, " and");
    else
        g_string_append_printf(text, "%sLine %u", profile->idlest ? ". " : "", profile->busiest);
    g_string_append_printf(text, " takes the most time (%.0f%%).",
                           profile_time_percent(profile, profile_line(profile, profile->busiest)));
    return g_string_free(text, false);
}

char *describe_branch(Listing *listing, const BranchCost *cost)
{
    const VizInstruction *branch = cost->branch;
    FilePosition own = instruction_position(branch);
    const SourceText *text = source_files_get(listing->files, own);
    if (text && cost->line && !listing_is_users(listing, own)) {
        g_autofree char *place = describe_position(own);
        return g_strdup_printf("in %s: %s", place, source_line_trimmed(text, own.line));
    }
    return text            ? g_strdup(source_line_trimmed(text, own.line))
           : cost->line    ? g_strdup(source_line_trimmed(listing->source, cost->line))
           : branch->value ? describe_value(branch->value)
                           : describe_instruction(branch, G_MAXINT);
}

char *describe_splits(Listing *listing, const BranchCost *cost)
{
    g_autofree char *line = describe_line(listing, cost->branch, cost->line),
                    *text = describe_branch(listing, cost);
    return g_strdup_printf("%s  split %" PRIu64 " of %" PRIu64 " time%s: %s", line, cost->splits,
                           cost->executions, cost->executions == 1 ? "" : "s", text);
}

char *describe_cost(Listing *listing, const VizProfile *profile, const BranchCost *cost)
{
    g_autofree char *splits = describe_splits(listing, cost);
    return g_strdup_printf("%5.1f%%  %s", profile_percent(profile, cost->idle), splits);
}

char *describe_wave(const Recording *recording)
{
    const uint32_t *group = recording->choice.workgroup, *grid = recording->launch->grid;
    const Listing *listing = recording_listing(recording);
    g_autofree char *name = text_on_one_line(listing->executable->signature->name.label);
    g_autofree char *tweaks = tweaks_print(&recording->choice.input.tweaks);
    return g_strdup_printf("%s%s, seed %" PRIu64 "%s, workgroup %u,%u,%u (grid %u,%u,%u), "
                           "wave %u (%u per workgroup)",
                           listing->source ? "" : "@", name, recording->choice.input.seed,
                           *tweaks ? " with --input" : "", group[0], group[1], group[2], grid[0],
                           grid[1], grid[2], recording->choice.wave, recording->wave_count);
}

char *describe_ending(const Recording *recording)
{
    if (recording->cut)
        return g_strdup_printf("The recording is cut at its limit of %d steps; the wave runs on.",
                               MAX_RECORDED_STEPS);
    const Fault *stop = &recording->stop;
    if (stop->kind == FAULT_NONE)
        return NULL;
    Listing *listing = recording_listing(recording);
    const VizInstruction *instruction = listing_find(listing, stop->in_main_file);
    g_autofree char *line = instruction ? describe_line(listing, instruction, instruction->line)
                                        : g_strdup("its end"),
                    *message = text_on_one_line(stop->message);
    const uint32_t *group = stop->place.workgroup;
    return g_strdup_printf("The run stopped at %s, in workgroup %u,%u,%u, wave %u: %s.", line,
                           group[0], group[1], group[2], stop->place.wave, message);
}

char *describe_lanes(Mask lanes)
{
    GString *text = g_string_new(NULL);
    while (lanes) {
        unsigned first = first_lane(lanes), last = first;
        while (last + 1 < MAX_LANES && has_lane(lanes, last + 1))
            last++;
        g_string_append_printf(text, "%s%u", text->len ? ", " : "", first);
        if (last > first)
            g_string_append_printf(text, "-%u", last);
        lanes &= ~(Mask)low_bits(last + 1);
    }
    return g_string_free(text, false);
}

char *words_shorten(const char *text, int width, const char *ellipsis)
{
    if (text_length(text) <= width)
        return g_strdup(text);
    if (width <= text_length(ellipsis))
        return g_strdup("");
    g_autofree char *start = g_utf8_substring(text, 0, width - text_length(ellipsis));
    return g_strconcat(start, ellipsis, NULL);
}

char **words_wrap(const char *text, int width)
{
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    while (text_length(text) > MAX(width, 1)) {
        const char *limit = g_utf8_offset_to_pointer(text, MAX(width, 1)), *end = limit;
        while (end > text && *end != ' ')
            end--;
        end = end > text ? end : limit;
        g_autofree char *line = g_strndup(text, end - text);
        g_strv_builder_add(lines, line);
        text = end + strspn(end, " ");
    }
    g_strv_builder_add(lines, text);
    return g_strv_builder_end(lines);
}
