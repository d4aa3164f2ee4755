#include "sim/llvm/vector/handler_set.h"

#include "sim/value/processor.h"

static Chooser *chooser_for(HandlerSet handlers)
{
    G_GNUC_UNUSED VectorExtension most =
        handlers == HANDLERS_PORTABLE ? VECTORS_PORTABLE : processor_vectors();
#ifdef HAS_VECTOR_AVX512
    if (most == VECTORS_AVX512 && handlers == HANDLERS_BEST)
        return avx512_choose;
#endif
#ifdef HAS_VECTOR_AVX2
    if (most >= VECTORS_AVX2)
        return avx2_choose;
#endif
    return portable_choose;
}

void vector_choose_handlers(const Program *program, Code *code)
{
    Chooser *choose = chooser_for(program->options.handlers);
    for (Op *op = code->ops; op < code->ops + code->op_count; op++) {
        Handler *handler = choose(program, op);
        if (handler)
            *(op->inner ? &op->inner : &op->run) = handler;
    }
}
