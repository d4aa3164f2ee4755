// Each line of the input is one --arg.
#include "fuzzer.h"

#include "sim/request.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    // @PATH would read files of the fuzzer's choosing.
    if (size && memchr(data, '@', size))
        return -1;
    g_autoptr(IrModule) module = fuzzer_module();
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    g_ptr_array_add(functions, module->functions[0]);
    LaunchSpec spec = {.arguments = lines};
    g_autoptr(GError) error = NULL;
    g_autoptr(LaunchRequest) request = launch_spec_check_names(&spec, functions, &error)
                                           ? request_new(module->functions[0], &spec, &error)
                                           : NULL;
    g_assert((request == NULL) == (error != NULL));
    g_autoptr(Launch) launch =
        request ? launch_new(module->functions[0], request, size, NULL) : NULL;
    g_assert((request == NULL) == (launch == NULL));
    return 0;
}
