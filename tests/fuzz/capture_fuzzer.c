// The input is a capture.json. What is accepted must name no file outside its folder, and must
// make a launch or be refused.
#include "fuzzer.h"

#include "analysis/capture/capture.h"
#include "sim/launch/request.h"
#include "sim/llvm/program.h"

static void assert_inside(const Capture *capture, const char *file)
{
    g_autofree char *path = capture_path(capture, file);
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_assert(g_str_has_prefix(whole, capture->folder));
}

static const Signature *kernel_signature(void)
{
    static Program *program;
    static IrModule *module;
    if (!module) {
        module = ir_module_parse_text("fuzz.ll",
                                      "define amdgpu_kernel void @k(ptr addrspace(1) %out,\n"
                                      "    ptr addrspace(1) %in, ptr addrspace(3) %tile, i32 %n,\n"
                                      "    ptr addrspace(1) %none) {\n  ret void\n}\n",
                                      NULL, NULL);
        program = program_new(module->functions[0], (ProgramOptions){0}, NULL);
    }
    return program_signature(program);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Capture) capture = capture_parse("/capture", data, size, &error);
    g_assert((capture == NULL) == (error != NULL));
    if (!capture)
        return 0;
    assert_inside(capture, capture->code.file);
    for (guint i = 0; i < capture->buffers->len; i++) {
        assert_inside(capture, g_array_index(capture->buffers, CapturedBuffer, i).file);
        g_array_index(capture->launch->buffers, HostBuffer, i).bytes = g_bytes_new("word", 4);
    }
    const Signature *signature = kernel_signature();
    g_autoptr(LaunchRequest) request =
        request_new(signature, &(LaunchSpec){.host = capture->launch}, &error);
    g_autoptr(Launch) launch =
        request ? launch_new(signature, request, &(InputId){0}, &error) : NULL;
    g_assert((launch == NULL) == (error != NULL));
    return 0;
}
