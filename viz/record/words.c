#include "viz/record/words.h"

#include "ir/position.h"
#include "ir/text.h"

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

char *words_on_one_line(const char *text)
{
    return g_strdelimit(text_printable(text), "\n\t", ' ');
}

char *describe_function(const IrFunction *function)
{
    g_autofree char *name = words_on_one_line(function->name);
    return g_strconcat("@", name, NULL);
}

char *describe_source(const IrValue *value)
{
    g_autofree char *text = ir_position_text(value->function->module, ir_source_position(value));
    return text ? words_on_one_line(g_strstrip(text)) : NULL;
}

char *describe_line(const IrValue *value)
{
    FilePosition position = ir_source_position(value);
    if (!position.file)
        position = ir_value_position(value);
    g_autofree char *name = g_path_get_basename(position.file);
    g_autofree char *line = position_format((FilePosition){name, .line = position.line});
    return words_on_one_line(line);
}

char *describe_instruction(const IrValue *value, int width)
{
    const char *text = ir_value_text(value), *end = text_find_unquoted(text, ",");
    while (*end && !g_str_has_prefix(end, ", !"))
        end = text_find_unquoted(end + 1, ",");
    GString *line = g_string_new(NULL);
    for (const char *at = text; at < end; at++) {
        g_string_append_c(line, *at == '\n' ? ' ' : *at);
        if (*at == '\n')
            at += strspn(at + 1, " ");
    }
    if (line->len > (gsize)width)
        g_string_replace(line, "@llvm.amdgcn.", "@…", 1);
    return g_string_free(line, false);
}

char *describe_wave(const Recording *recording)
{
    const uint32_t *group = recording->choice.workgroup, *grid = recording->launch->grid;
    g_autofree char *name = describe_function(program_function(recording->subject->program, 0));
    g_autofree char *tweaks = tweaks_print(&recording->choice.input.tweaks);
    return g_strdup_printf("%s, seed %" PRIu64 "%s, workgroup %u,%u,%u (grid %u,%u,%u), "
                           "wave %u (%u per workgroup)",
                           name, recording->choice.input.seed, *tweaks ? " with --input" : "",
                           group[0], group[1], group[2], grid[0], grid[1], grid[2],
                           recording->choice.wave, recording->wave_count);
}

char *describe_ending(const Recording *recording)
{
    if (recording->cut)
        return g_strdup_printf("The recording is cut at its limit of %d steps; the wave runs on.",
                               MAX_RECORDED_STEPS);
    const Fault *stop = &recording->stop;
    if (stop->kind == FAULT_NONE)
        return NULL;
    g_autofree char *line = describe_line(site_ir_value(stop->in_main_file)),
                    *message = words_on_one_line(stop->message);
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
