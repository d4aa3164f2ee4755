// Each line of the input is one --arg.
#include "fuzzer.h"

#include "sim/llvm/describe/signature.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    // @PATH would read files of the fuzzer's choosing.
    if (size && memchr(data, '@', size))
        return -1;
    g_autoptr(IrModule) module = fuzzer_module();
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(Signature) signature = ir_signature(module->functions[0]);
    LaunchSpec spec = {.arguments = lines};
    g_autoptr(GError) error = NULL;
    g_autoptr(LaunchRequest) request =
        launch_spec_check_names(&spec, &(const Signature *){signature}, 1, &error)
            ? request_new(signature, &spec, &error)
            : NULL;
    g_assert((request == NULL) == (error != NULL));
    g_autoptr(Launch) launch =
        request ? launch_new(signature, request, &(InputId){size}, NULL) : NULL;
    g_assert((request == NULL) == (launch == NULL));
    return 0;
}
