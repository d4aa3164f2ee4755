#include "sim/llvm/vector/handler_set.h"

#include "sim/value/processor.h"

static Chooser *chooser_for(G_GNUC_UNUSED HandlerSet handlers)
{
#ifdef __x86_64__
    if (handlers == HANDLERS_BEST && processor_may_use_avx2())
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
