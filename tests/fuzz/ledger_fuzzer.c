// The input is a campaign's shard-K.json. What is accepted must survive being written and read
// again.
#include "fuzzer.h"

#include "analysis/fuzz/ledger.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Ledger) ledger = ledger_parse("shard-1.json", data, size, &error);
    g_assert((ledger == NULL) == (error != NULL));
    if (!ledger)
        return 0;
    g_autofree char *text = ledger_print(ledger);
    g_autoptr(Ledger) again = ledger_parse("shard-1.json", text, strlen(text), NULL);
    g_assert(again && again->next == ledger->next && again->groups->len == ledger->groups->len);
    ledger_merge(again, ledger);
    g_assert(again->kernels == 2 * ledger->kernels);
    return 0;
}
