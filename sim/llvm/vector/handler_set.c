#include "sim/llvm/vector/handler_set.h"

static Chooser *chooser_for(G_GNUC_UNUSED HandlerSet handlers)
{
#ifdef __x86_64__
    const char *portable = g_getenv("WAVESIM_PORTABLE");
    if (handlers == HANDLERS_BEST && (!portable || !*portable || g_str_equal(portable, "0")) &&
        __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi2"))
        return avx2_choose;
#endif
    return portable_choose;
}

void vector_choose_handlers(const Program *program, Code *code)
{
    if (program->options.handlers == HANDLERS_REFERENCE)
        return;
    Chooser *choose = chooser_for(program->options.handlers);
    for (Op *op = code->ops; op < code->ops + code->op_count; op++) {
        Handler *handler = choose(program, op);
        op->run = handler ? handler : op->run;
    }
}
