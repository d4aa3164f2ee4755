// Each kernel in lane-vectors/NAME.ll runs as one wave and must store the words that
// NAME.expected.json lists. A null there is not compared.
#include "runner.h"

#include "sim/value/text.h"

#include <criterion/criterion.h>
#include <jansson.h>

#define FOLDER TESTS_FOLDER "/lit/Inputs/lane-vectors/"

enum { KERNEL_COUNT = 93 };

static void expect_words(const IrFunction *kernel, const json_t *expected, HandlerSet engine)
{
    uint32_t wave = json_integer_value(json_object_get(expected, "wave"));
    cr_expect_eq(ir_target(kernel).wave_size, wave, "@%s", kernel->name);
    g_auto(Returned) returned =
        run_function(kernel, (Setting){{wave, 1, 1}, MODE_DIAGNOSING, engine});
    cr_assert_eq(returned.fault.kind, FAULT_NONE, "@%s: %s", kernel->name, returned.fault.message);
    for (uint32_t lane = 0; lane < wave; lane++) {
        const json_t *word = json_array_get(json_object_get(expected, "out"), lane);
        Lane got = g_array_index(returned.values, Lane, lane);
        cr_assert(json_is_null(word) ||
                      (is_defined(got) && got.bits == (Word)json_integer_value(word)),
                  "@%s on engine %d: lane %u stores %s", kernel->name, engine, lane,
                  lane_text(got, returned.type, true).text);
    }
}

// Returns the number of kernels.
static uint32_t run_file(const char *name)
{
    g_autofree char *path = g_strconcat(FOLDER, name, NULL);
    g_autofree char *expected_path =
        g_strdup_printf("%.*s.expected.json", (int)(strlen(path) - strlen(".ll")), path);
    g_autoptr(GBytes) source = file_read(path, NULL);
    g_autoptr(IrModule) module = ir_module_parse(path, source, NULL, NULL);
    json_t *all = json_load_file(expected_path, 0, NULL);
    cr_assert(module && all, "%s", path);
    for (uint32_t i = 0; i < module->function_count; i++)
        for (HandlerSet engine = 0; engine < HANDLER_SET_COUNT; engine++)
            expect_words(module->functions[i], json_object_get(all, module->functions[i]->name),
                         engine);
    json_decref(all);
    return module->function_count;
}

Test(lane_vectors, give_their_expected_words)
{
    g_autoptr(GDir) folder = g_dir_open(FOLDER, 0, NULL);
    uint32_t count = 0;
    for (const char *name; (name = g_dir_read_name(folder));)
        if (g_str_has_suffix(name, ".ll"))
            count += run_file(name);
    cr_expect_eq(count, KERNEL_COUNT);
}
