#include "programs/server/session.h"

#include "programs/server/captures.h"
#include "programs/server/gpu.h"
#include "programs/server/launch.h"
#include "programs/server/queries.h"

#include <inttypes.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct {
    int socket;
    pid_t peer;
    const ServerSettings *settings;
    RunRecords *records;
    const char *gpu; // NULL until it is settled
    DeviceMemory *memory;
    GTree *programs;     // LoadedProgram, by number
    GHashTable *kernels; // LoadedKernel, by number
    GHashTable *warned;
    uint64_t last_number;
    unsigned loaded_count;
} Session;

typedef DeviceStatus CallHandler(Session *session, Message *call, Message *answer);

G_GNUC_PRINTF(2, 3)
static void warn_once(Session *session, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!g_hash_table_add(session->warned, text))
        return;
    session->settings->warn("%s", text);
    g_ptr_array_add(session->records->warnings, g_strdup(text));
}

static const char *settle_gpu(Session *session)
{
    if (!session->gpu)
        session->gpu = session->settings->mcpu ? session->settings->mcpu : IR_SOURCE_CPU;
    return session->gpu;
}

static DeviceStatus describe(Session *session, G_GNUC_UNUSED Message *call, Message *answer)
{
    DeviceFacts facts =
        gpu_facts(settle_gpu(session), session->settings->jobs, session->memory->size);
    message_put_bytes(answer, &facts, sizeof facts);
    return DEVICE_OK;
}

static DeviceStatus refuse(Session *session, Message *call, G_GNUC_UNUSED Message *answer)
{
    const char *what = message_get_text(call);
    warn_once(session, "%s is not supported", what);
    if (!g_ptr_array_find_with_equal_func(session->records->unsupported, what, g_str_equal, NULL))
        g_ptr_array_add(session->records->unsupported, g_strdup(what));
    return DEVICE_OK;
}

static DeviceStatus warn(Session *session, Message *call, G_GNUC_UNUSED Message *answer)
{
    warn_once(session, "%s", message_get_text(call));
    return DEVICE_OK;
}

static void put_buffer(Message *answer, const DeviceAllocation *allocation)
{
    message_put_number(answer, allocation->buffer.address);
    message_put_number(answer, allocation->offset);
    message_put_number(answer, g_bytes_get_size(allocation->buffer.bytes));
}

static DeviceStatus allocate(Session *session, Message *call, Message *answer)
{
    uint64_t size = message_get_number(call), kind = message_get_number(call);
    bool read_only = message_get_number(call);
    const DeviceAllocation *allocation =
        kind < MEMORY_VARIABLE
            ? device_memory_allocate(session->memory, size, kind, NULL, read_only)
            : NULL;
    if (allocation)
        put_buffer(answer, allocation);
    return allocation ? DEVICE_OK : DEVICE_NO_MEMORY;
}

static DeviceStatus release(Session *session, Message *call, G_GNUC_UNUSED Message *answer)
{
    const DeviceAllocation *found = device_memory_find(session->memory, message_get_number(call));
    return found && found->kind != MEMORY_VARIABLE &&
                   device_memory_release(session->memory, found->buffer.address)
               ? DEVICE_OK
               : DEVICE_NOT_FOUND;
}

static GPtrArray *get_texts(Message *call, size_t per_item)
{
    GPtrArray *texts = g_ptr_array_new();
    for (size_t left = message_get_count(call) * per_item; left; left--)
        g_ptr_array_add(texts, (void *)message_get_text(call));
    return texts;
}

static DeviceStatus choose(Session *session, Message *call, Message *answer)
{
    g_autoptr(GPtrArray) targets = get_texts(call, 1);
    const char *asked = session->gpu ? session->gpu : session->settings->mcpu, *gpu;
    guint chosen;
    if (!gpu_choose_target(targets, asked ? asked : IR_SOURCE_CPU, &chosen, &gpu)) {
        warn_once(session, "the program has no code for a GPU that is modelled: " ISA_GPUS);
        return DEVICE_NOT_FOUND;
    }
    if (asked && gpu_gfx_number(asked) != gpu_gfx_number(gpu))
        warn_once(session, "the program has no code for %s, so that for %s runs", asked, gpu);
    session->gpu = session->gpu ? session->gpu : gpu;
    message_put_number(answer, chosen);
    return DEVICE_OK;
}

static void put_program(Message *answer, const LoadedProgram *program)
{
    g_autoptr(GPtrArray) symbols = loaded_program_symbols(program);
    message_put_number(answer, program->number);
    message_put_number(answer, symbols->len);
    for (guint i = 0; i < symbols->len; i++)
        message_put_text(answer, symbols->pdata[i]);
    message_put_number(answer, program->variables->len);
    for (guint i = 0; i < program->variables->len; i++) {
        const DeviceAllocation *variable = program->variables->pdata[i];
        message_put_text(answer, variable->buffer.name + strlen("@"));
        put_buffer(answer, variable);
    }
}

// Not every application shows the log, so the user gets its first error.
static void warn_of_failure(Session *session, const GError *error)
{
    const char *first = strstr(error->message, "error: ");
    while (first && first > error->message && first[-1] != '\n')
        first--;
    first = first ? first : error->message;
    warn_once(session, "a program cannot be built: %.*s", (int)strcspn(first, "\n"), first);
}

// Takes the code, or if that is NULL the error.
static DeviceStatus add_program(Session *session, ProgramCode *code, GError *cause, Message *answer)
{
    g_autoptr(GError) error = cause;
    LoadedProgram *program = code ? loaded_program_new(code, session->memory, &error) : NULL;
    const IrModule *module = program ? program->code->module : NULL;
    message_put_text(answer, error ? error->message : module ? module->warnings : NULL);
    if (error)
        warn_of_failure(session, error);
    if (!program)
        return error->code == ERROR_USAGE ? DEVICE_BAD_OPTIONS : DEVICE_BAD_CODE;
    captures_pack_code(program, session->settings);
    program->number = ++session->last_number;
    g_tree_insert(session->programs, GSIZE_TO_POINTER(program->number), program);
    put_program(answer, program);
    return DEVICE_OK;
}

// Where a link under /proc of the application leads, or NULL. Free with g_free.
static char *read_peer_link(const Session *session, const char *name)
{
    g_autofree char *link = g_strdup_printf("/proc/%d/%s", session->peer, name);
    return g_file_read_link(link, NULL);
}

static DeviceStatus build(Session *session, Message *call, Message *answer)
{
    const char *text = message_get_text(call), *options = message_get_text(call);
    g_autoptr(GPtrArray) headers = get_texts(call, 2);
    g_autofree char *folder = read_peer_link(session, "cwd");
    GError *error = NULL;
    ProgramCode *code =
        program_code_build(&(BuildInput){text, options, headers, folder, settle_gpu(session)},
                           message_get_number(call), session->settings, &error);
    return add_program(session, code, error, answer);
}

static LoadedProgram *get_program(const Session *session, Message *call)
{
    return g_tree_lookup(session->programs, GSIZE_TO_POINTER(message_get_number(call)));
}

static DeviceStatus link_parts(Session *session, Message *call, Message *answer)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (size_t left = message_get_count(call); left; left--) {
        const LoadedProgram *part = get_program(session, call);
        if (!part)
            return DEVICE_NOT_FOUND;
        g_ptr_array_add(parts, part->code);
    }
    GError *error = NULL;
    ProgramCode *code = program_code_link(parts, message_get_number(call), &error);
    return add_program(session, code, error, answer);
}

// Code from memory is named for the application: "saxpy", "saxpy#2" and so on.
static DeviceStatus load(Session *session, Message *call, Message *answer)
{
    size_t size;
    const void *bytes = message_get_bytes(call, &size);
    g_autoptr(GBytes) binary = g_bytes_new(bytes, size);
    g_autofree char *path = read_peer_link(session, "exe");
    g_autofree char *own = g_path_get_basename(path ? path : "program");
    g_autofree char *name = session->loaded_count++
                                ? g_strdup_printf("%s#%u", own, session->loaded_count)
                                : g_strdup(own);
    GError *error = NULL;
    ProgramCode *code =
        program_code_load(name, binary, settle_gpu(session), session->settings, &error);
    const CompileOptions *asked = &session->settings->compile;
    if (code && !code->flags && (asked->level || asked->defines || asked->includes || asked->flags))
        warn_once(
            session,
            "-O, -D, -I and --cflag have no effect on code that the program has compiled already");
    return add_program(session, code, error, answer);
}

static DeviceStatus give_binary(Session *session, Message *call, Message *answer)
{
    const LoadedProgram *program = get_program(session, call);
    if (!program)
        return DEVICE_NOT_FOUND;
    g_autoptr(GBytes) binary = program_code_binary(program->code);
    message_put_bytes(answer, g_bytes_get_data(binary, NULL), g_bytes_get_size(binary));
    return DEVICE_OK;
}

static int by_number(const void *left, const void *right)
{
    return (left > right) - (left < right);
}

static int by_kernel_number(const void *left, const void *right)
{
    return by_number(GSIZE_TO_POINTER(((const LoadedKernel *)left)->number),
                     GSIZE_TO_POINTER(((const LoadedKernel *)right)->number));
}

static void remove_program(Session *session, LoadedProgram *program)
{
    g_autoptr(GList) kernels =
        g_list_sort(g_hash_table_get_values(program->kernels), by_kernel_number);
    for (const GList *link = kernels; link; link = link->next) {
        LoadedKernel *kernel = link->data;
        finish_launches(kernel);
        g_hash_table_remove(session->kernels, GSIZE_TO_POINTER(kernel->number));
    }
    g_tree_remove(session->programs, GSIZE_TO_POINTER(program->number));
    loaded_program_free(program);
}

static DeviceStatus unload(Session *session, Message *call, G_GNUC_UNUSED Message *answer)
{
    LoadedProgram *program = get_program(session, call);
    if (!program)
        return DEVICE_NOT_FOUND;
    remove_program(session, program);
    return DEVICE_OK;
}

static DeviceStatus give_kernel(Session *session, Message *call, Message *answer)
{
    LoadedProgram *program = get_program(session, call);
    g_autoptr(GError) error = NULL;
    LoadedKernel *kernel =
        program ? loaded_program_kernel(program, message_get_text(call), &error) : NULL;
    if (error && error->code != ERROR_NO_FUNCTION) {
        warn_once(session, "%s", error->message);
        return DEVICE_BAD_CODE;
    }
    if (!kernel)
        return DEVICE_NOT_FOUND;
    if (!kernel->number)
        g_hash_table_insert(session->kernels,
                            GSIZE_TO_POINTER(kernel->number = ++session->last_number), kernel);
    put_kernel(answer, kernel);
    return DEVICE_OK;
}

static DeviceStatus launch(Session *session, Message *call, Message *answer)
{
    g_autoptr(GString) printed = g_string_new(NULL);
    LaunchOrder order = {
        g_hash_table_lookup(session->kernels, GSIZE_TO_POINTER(message_get_number(call))),
        .settings = session->settings, session->records, session->socket, printed};
    size_t size;
    message_get_struct(call, &order.shape, sizeof order.shape);
    order.arguments = message_get_bytes(call, &size);
    if (!order.kernel || size != order.kernel->executable->signature->segment_size) {
        warn_once(session, "a launch is refused: its kernel is another process's, or was unloaded");
        return DEVICE_NOT_FOUND;
    }
    g_autoptr(GError) error = NULL;
    DeviceStatus status = serve_launch(&order, &error);
    if (error)
        warn_once(session, "a launch of @%s is refused: %s",
                  order.kernel->executable->signature->name.label, error->message);
    message_put_bytes(answer, printed->str, printed->len);
    return status;
}

static CallHandler *const handlers[CALL_COUNT] = {
    [CALL_DESCRIBE] = describe,  [CALL_REFUSE] = refuse,   [CALL_WARN] = warn,
    [CALL_ALLOCATE] = allocate,  [CALL_RELEASE] = release, [CALL_CHOOSE] = choose,
    [CALL_BUILD] = build,        [CALL_LINK] = link_parts, [CALL_LOAD] = load,
    [CALL_BINARY] = give_binary, [CALL_UNLOAD] = unload,   [CALL_KERNEL] = give_kernel,
    [CALL_LAUNCH] = launch,
};

static bool answer_calls(Session *session, GError **error)
{
    Message call = {0}, answer = {0};
    bool is_understood = true;
    while (is_understood && message_receive(session->socket, &call)) {
        message_clear(&answer);
        if (call.code < CALL_COUNT)
            answer.code = handlers[call.code](session, &call, &answer);
        is_understood = call.code < CALL_COUNT && !call.has_failed;
        if (is_understood && !message_send(session->socket, &answer))
            break;
    }
    is_understood &= !call.has_failed;
    message_clear(&call);
    message_clear(&answer);
    return is_understood ||
           error_fail(error, ERROR_SYSTEM, "the program sent what is no call of wavesim's library");
}

bool serve_connection(int socket, uint32_t ordinal, const ServerSettings *settings,
                      RunRecords *records, GError **error)
{
    struct ucred peer;
    if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) != 0)
        return error_fail_system_call(error, "getsockopt", "tell which process calls");
    DeviceMemory *memory = device_memory_new(ordinal, error);
    if (!memory)
        return false;
    // The numbers differ between sessions, so that a forked child cannot use its parent's.
    Session session = {socket,
                       peer.pid,
                       settings,
                       records,
                       .memory = memory,
                       g_tree_new(by_number),
                       g_hash_table_new(NULL, NULL),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       (uint64_t)getpid() << 32};
    bool is_served = !descriptor_send(socket, memory->file) || answer_calls(&session, error);
    for (GTreeNode *first; (first = g_tree_node_first(session.programs));)
        remove_program(&session, g_tree_node_value(first));
    g_tree_unref(session.programs);
    g_hash_table_unref(session.kernels);
    g_hash_table_unref(session.warned);
    device_memory_free(memory);
    return is_served;
}
