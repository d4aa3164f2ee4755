#include "sim/isa/execute/hostcall.h"

#include "sim/runtime/host_message.h"

enum { SERVICE_PRINTF = 2, TO_STANDARD_ERROR = 1 };

// As the device library lays these out. With a mask of 0, each index leads to the one packet.
typedef struct {
    uint64_t header_address, payload_address, doorbell_address;
    uint64_t free_stack, ready_stack, index_mask;
    struct {
        uint64_t kind, value, mailbox; // without a mailbox, it sends no interrupt
    } doorbell;
    struct {
        uint64_t next, lanes;
        uint32_t service, is_busy;
    } header;
    uint64_t payload[MAX_LANES][1 + HOST_CALL_WORDS];
} HostcallBuffer;

struct Hostcall {
    HostcallBuffer buffer;
    GString *messages[MAX_LANES]; // that have begun
};

static Hostcall *hostcall_new(void)
{
    Hostcall *hostcall = g_new0(Hostcall, 1);
    hostcall->buffer.header_address = HOST_SERVICE_ADDRESS + offsetof(HostcallBuffer, header);
    hostcall->buffer.payload_address = HOST_SERVICE_ADDRESS + offsetof(HostcallBuffer, payload);
    hostcall->buffer.doorbell_address = HOST_SERVICE_ADDRESS + offsetof(HostcallBuffer, doorbell);
    return hostcall;
}

static void drop_message(GString **message)
{
    if (*message)
        g_string_free(g_steal_pointer(message), true);
}

void hostcall_free(Hostcall *hostcall)
{
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        drop_message(&hostcall->messages[lane]);
    g_free(hostcall);
}

// Only assert writes to standard error. It traps next, but then the lane is no longer known.
static bool deliver(const LaneAccessRequest *request, unsigned lane, const GString *message)
{
    Wave *wave = &request->wave->wave;
    g_autoptr(GString) text = host_message_text(message);
    if (!text)
        return true;
    if (message->str[0] & TO_STANDARD_ERROR && strstr(text->str, "assertion"))
        return machine_fault(request->wave, request->instruction, lane, FAULT_TRAP,
                             "an assertion fails: %.400s", g_strchomp(text->str));
    wave_count_overhead_steps(wave, 10 + text->len / 4);
    NOTIFY(wave, print, wave, &(Printed){machine_site(request->instruction), lane, text});
    return true;
}

static bool serve_lane(const LaneAccessRequest *request, unsigned lane)
{
    Hostcall *hostcall = request->wave->hostcall;
    uint64_t *words = hostcall->buffer.payload[lane], descriptor = words[0];
    GString **message = &hostcall->messages[lane];
    if (descriptor & HOST_CALL_BEGINS)
        *message = *message ? g_string_truncate(*message, 0) : g_string_new(NULL);
    if (hostcall->buffer.header.service != SERVICE_PRINTF || !*message)
        return machine_fault(request->wave, request->instruction, lane, FAULT_UNMODELLED,
                             "a request to the host other than printf is not modelled");
    for (unsigned i = 1; i <= host_call_word_count(descriptor); i++)
        host_message_append(*message, words[i]);
    // This is the next call's descriptor, or what printf returns.
    words[0] = 0;
    if (!(descriptor & HOST_CALL_ENDS))
        return true;
    bool goes_on = deliver(request, lane, *message);
    drop_message(message);
    return goes_on;
}

static bool serve(const LaneAccessRequest *request)
{
    HostcallBuffer *buffer = &request->wave->hostcall->buffer;
    FOR_EACH_LANE (lane, buffer->header.lanes & request->wave->wave.all)
        if (!serve_lane(request, lane))
            return false;
    buffer->header.is_busy = buffer->doorbell.value = buffer->ready_stack = 0;
    return true;
}

// Before version 5 of code objects, OpenCL's printf finds its buffer in the same argument. It
// starts by writing where the addresses lie.
bool hostcall_covers(const LaneAccessRequest *request, unsigned start, unsigned size)
{
    uint64_t offset = request->pointer + start - HOST_SERVICE_ADDRESS;
    return offset <= sizeof(HostcallBuffer) - size && !request->wave->wave.host &&
           (request->transfer->kind == ACCESS_READ ||
            offset >= offsetof(HostcallBuffer, free_stack));
}

bool hostcall_access(const LaneAccessRequest *request, unsigned start, unsigned size, bool writes,
                     uint64_t *bits)
{
    MachineWave *wave = request->wave;
    if (!wave->hostcall)
        wave->hostcall = hostcall_new();
    HostcallBuffer *buffer = &wave->hostcall->buffer;
    uint8_t *bytes = (uint8_t *)buffer + (request->pointer + start - HOST_SERVICE_ADDRESS);
    wave_count_lane_steps(&wave->wave, 1);
    if (writes) {
        memcpy(bytes, bits, size);
    } else {
        *bits = 0;
        memcpy(bits, bytes, size);
    }
    return !buffer->doorbell.value || serve(request);
}
