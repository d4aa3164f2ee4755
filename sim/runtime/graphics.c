#include "sim/runtime/graphics.h"

uint32_t attribute_term(const Wave *wave, unsigned lane, AttributeChannel channel, PlaneTerm term)
{
    const uint32_t half_ones = 0x3c003c00, free_bits = 0x87ff87ff;
    uint64_t quad = stir(stir(wave_seed(wave), wave->place.first_item), lane / 4),
             number = (channel.attribute * 4 + channel.channel) * PLANE_TERM_COUNT + term;
    return half_ones + (stir(stir(quad, channel.primitives), number) & free_bits);
}

char *export_name(unsigned target, ExportPart part)
{
    static const struct {
        const char *name;
        unsigned first, count;
    } families[] = {{"mrt", 0, 8},    {"mrtz", 8, 1},  {"null", EXPORT_NULL, 1},
                    {"pos", 12, 5},   {"prim", 20, 1}, {"dual_src_blend", EXPORT_DUAL_SOURCE, 2},
                    {"param", 32, 32}};
    const char *suffix = part == EXPORT_CONTROL ? ".control" : "";
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        if (target - families[i].first < families[i].count)
            return families[i].count == 1 ? g_strconcat(families[i].name, suffix, NULL)
                                          : g_strdup_printf("%s%u%s", families[i].name,
                                                            target - families[i].first, suffix);
    return g_strdup_printf("target%u%s", target, suffix);
}

Variable *export_variable_new(const char *name, ScalarType element)
{
    Variable *variable = g_new(Variable, 1);
    *variable = (Variable){{.region = REGION_GLOBAL, .is_output = true, .is_export = true},
                           g_strdup(name),
                           .record = shape_of_scalar(element)};
    return variable;
}

const Variable *export_variable(const Executable *executable, unsigned target, ExportPart part)
{
    g_autofree char *name = export_name(target, part);
    for (guint i = 0; i < executable->variables->len; i++) {
        const Variable *variable = executable->variables->pdata[i];
        if (variable->image.is_export && g_str_equal(variable->name, name))
            return variable;
    }
    return NULL;
}
