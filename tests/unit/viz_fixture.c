#include "viz_fixture.h"

#include "sim/launch/request.h"

Stage *stage_new(IrModule *module, uint32_t block)
{
    Stage *stage = g_new(Stage, 1);
    const IrFunction *entry = module->functions[0];
    LaunchSpec spec = {{2, 1, 1}, {block, 1, 1}};
    Program *program = program_new(entry, (ProgramOptions){0}, NULL);
    cr_assert_not_null(program);
    *stage = (Stage){module,
                     entry,
                     program,
                     {.listing = listing_of_ir(program),
                      .request = request_new(program_signature(program), &spec, NULL),
                      .max_steps = 2 * (uint64_t)MAX_RECORDED_STEPS,
                      .verdicts = verdicts_new(module),
                      .compiler = "nothing",
                      .summary = "No finding."}};
    cr_assert(stage->subject.request);
    stage->recording = recording_new(&stage->subject, (WaveChoice){0}, NULL);
    cr_assert(stage->recording);
    return stage;
}

void stage_free(Stage *stage)
{
    recording_free(stage->recording);
    listing_free(stage->subject.listing);
    program_free(stage->program);
    request_free((LaunchRequest *)stage->subject.request);
    verdicts_free((Verdicts *)stage->subject.verdicts);
    ir_module_free(stage->module);
    g_free(stage);
}

const VizInstruction *instruction_named(const Stage *stage, const char *name)
{
    return listing_find(stage->subject.listing, ir_site(value_named(stage->entry, name)));
}

IrModule *tangled_kernel(uint32_t seed, int blocks)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < blocks; i++) {
        int target = g_rand_int_range(random, 0, blocks + 1);
        g_string_append_printf(text, "b%d:\n  %%n%d = call i32 @count(ptr addrspace(5) %%n)\n", i,
                               i);
        if (target <= i)
            g_string_append_printf(text, "  %%c%d = icmp ult i32 %%n%d, %%id\n", i, i);
        else
            g_string_append_printf(text,
                                   "  %%m%d = lshr i32 %%id, %d\n  %%c%d = trunc i32 %%m%d to i1\n",
                                   i, g_rand_int_range(random, 0, 7), i, i);
        g_string_append_printf(text, "  br i1 %%c%d, label %%b%d, label %%b%d\n", i, target, i + 1);
    }
    return parse(KERNEL "  %%n = alloca i32, addrspace(5)\n  store i32 0, ptr addrspace(5) %%n\n"
                        "  br label %%b0\n%sb%d:\n  ret void\n}\n"
                        "define i32 @count(ptr addrspace(5) %%n) {\n"
                        "  %%old = load i32, ptr addrspace(5) %%n\n  %%new = add i32 %%old, 1\n"
                        "  store i32 %%new, ptr addrspace(5) %%n\n  %%odd = trunc i32 %%new to i1\n"
                        "  br i1 %%odd, label %%a, label %%b\n"
                        "a:\n  ret i32 %%new\nb:\n  ret i32 %%old\n}\n",
                 text->str, blocks);
}
