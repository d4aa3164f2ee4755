#include "ir/phi.h"

enum { MOST_EDGES_SEARCHED = 32 };

static void *index_list_new(G_GNUC_UNUSED const IrModule *module)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
}

// From each LLVM block to its value.
static GHashTable *index_of(const IrValue *phi)
{
    GHashTable *indexes = ir_module_derive(phi->function->module, "wide phis", index_list_new,
                                           (GDestroyNotify)g_hash_table_unref);
    GHashTable *index = g_hash_table_lookup(indexes, phi);
    if (index)
        return index;
    g_hash_table_insert(indexes, (void *)phi, index = g_hash_table_new(NULL, NULL));
    for (unsigned i = 0; i < LLVMCountIncoming(phi->llvm); i++)
        g_hash_table_insert(index, LLVMGetIncomingBlock(phi->llvm, i),
                            LLVMGetIncomingValue(phi->llvm, i));
    return index;
}

LLVMValueRef ir_phi_incoming(const IrValue *phi, const IrBlock *from)
{
    unsigned count = LLVMCountIncoming(phi->llvm);
    if (count > MOST_EDGES_SEARCHED)
        return g_hash_table_lookup(index_of(phi), from->llvm);
    for (unsigned i = 0; i < count; i++)
        if (LLVMGetIncomingBlock(phi->llvm, i) == from->llvm)
            return LLVMGetIncomingValue(phi->llvm, i);
    return NULL;
}
