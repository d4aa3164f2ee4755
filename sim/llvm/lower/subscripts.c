// The bounds that the source language gives to arrays within an object.
#include "sim/llvm/lower/builder.h"

#include "ir/records.h"
#include "ir/subscripts.h"
#include "sim/llvm/machine/subscript.h"

#include <inttypes.h>

static char *describe_array(const IrSubscript *subscript)
{
    if (!subscript->holder)
        return g_strdup_printf("a row of %" PRIu64, subscript->length);
    g_autofree char *holder = ir_record_label(subscript->holder);
    return g_strdup_printf("an array of %" PRIu64 " in %s", subscript->length, holder);
}

static void emit_check(LowerBuilder *b, const IrSubscript *subscript)
{
    Reg index = builder_registers_of(b, subscript->index).regs[0];
    if (index.type.width != 32 && index.type.width != 64)
        return;
    SubscriptWords *words = builder_allocate(b, sizeof *words);
    *words = (SubscriptWords){subscript->access, builder_keep_text(b, describe_array(subscript))};
    builder_emit(b, run_check_subscript,
                 (Op){.operands = {index}, .immediate = subscript->length, .detail = words});
}

void emit_subscript_checks(LowerBuilder *b)
{
    g_autoptr(GArray) subscripts = b->module->is_as_written ? ir_subscripts(b->origin) : NULL;
    for (guint i = 0; subscripts && i < subscripts->len; i++)
        emit_check(b, &g_array_index(subscripts, IrSubscript, i));
}
