#include "fuzzer.h"

#include "analysis/compiler/verdict_text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(IrModule) module = fuzzer_module();
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    g_autoptr(GError) error = NULL;
    g_autoptr(Verdicts) verdicts = verdict_text_parse(module, text, "fuzzed", &error);
    g_assert((verdicts == NULL) == (error != NULL));
    return 0;
}
