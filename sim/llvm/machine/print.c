// Device printf. OpenCL's is one call, or a record. HIP's builds a message in several.
#include "sim/llvm/machine/access.h"
#include "sim/llvm/machine/handlers.h"
#include "sim/runtime/host_message.h"
#include "sim/value/floats.h"

enum { WORD = sizeof(uint64_t) };

typedef struct {
    Wave *wave;
    const Op *op;
    unsigned lane;
    uint32_t next; // of op->inputs
    bool faulted;
} PrintCall;

static uint64_t input_bits(const PrintCall *call, uint32_t position)
{
    Lane value = wave_read(call->wave, call->op->inputs.regs[position], call->lane);
    ir_worker(call->wave)->printed_marks |= value.marks;
    return value.bits;
}

// The string that an input points to, or NULL if the run has stopped. Free with g_free.
static char *read_string(PrintCall *call, uint32_t position)
{
    Reg pointer = call->op->inputs.regs[position];
    if (pointer.type.kind != KIND_POINTER || !input_bits(call, position))
        return g_strdup("(null)");
    g_autoptr(GString) text = g_string_new(NULL);
    while (!call->faulted) {
        Location at =
            op_locate(call->wave, call->op, pointer, call->lane, text->len + 1, ACCESS_READ);
        call->faulted = !at.object;
        at.offset += text->len;
        int byte =
            at.object
                ? (int)load_element(call->wave, call->op, at, call->lane, integer_type(8)).bits
                : -1;
        if (!byte)
            return g_string_free(g_steal_pointer(&text), false);
        g_string_append_c(text, (char)byte);
    }
    return NULL;
}

// A pointer that is printed as a number shows where an object lies.
static uint64_t take_number(PrintCall *call)
{
    if (call->op->inputs.regs[call->next].type.kind == KIND_POINTER &&
        call->wave->worker->executable->tracks_nondeterminism)
        ir_worker(call->wave)->printed_marks |= MARK_ADDRESS;
    return input_bits(call, call->next++);
}

static uint64_t as_double(uint64_t bits, ScalarType type)
{
    return float_encode(float_decode(bits, type), DOUBLE_TYPE);
}

static bool next_input_number(void *context, G_GNUC_UNUSED WantedNumber wanted, uint64_t *bits)
{
    PrintCall *call = context;
    if (call->next >= call->op->inputs.count)
        return false;
    ScalarType type = call->op->inputs.regs[call->next].type;
    *bits = take_number(call);
    if (is_float(type))
        *bits = as_double(*bits, type);
    return true;
}

static char *next_input_string(void *context)
{
    PrintCall *call = context;
    return call->next < call->op->inputs.count ? read_string(call, call->next++) : NULL;
}

static void announce(const PrintCall *call, const GString *text)
{
    Printed printed = {op_site(call->op), call->lane, text, ir_worker(call->wave)->printed_marks};
    wave_count_overhead_steps(call->wave, 10 + text->len / 4);
    NOTIFY(call->wave, print, call->wave, &printed);
}

// The format is the first of the arguments.
static void print_inputs(PrintCall *call)
{
    FormatArguments arguments = {call, next_input_number, next_input_string};
    g_autofree char *format = call->wave->events & EVENT_PRINT ? next_input_string(call) : NULL;
    g_autoptr(GString) text = format ? format_message(format, &arguments) : NULL;
    if (text)
        announce(call, text);
}

// A record is read as bytes, by the sizes in its entry, since a pass may retype its stores.
typedef struct {
    PrintCall call;
    GStrv sizes;      // of the arguments that are left, in bytes
    GString *bytes;   // read from the inputs, and not yet printed
    unsigned element; // of the current argument
} Record;

static bool read_bytes(Record *record, size_t size)
{
    PrintCall *call = &record->call;
    while (record->bytes->len < size && call->next < call->op->inputs.count) {
        ScalarType type = call->op->inputs.regs[call->next].type;
        uint64_t bits = take_number(call);
        g_string_append_len(record->bytes, (const char *)&bits, MIN(size_in_memory(type), WORD));
    }
    return record->bytes->len >= size;
}

// The size of the current argument, or 0 if none is left.
static size_t argument_size(const Record *record)
{
    return record->sizes[0] && record->sizes[1] ? strtoul(record->sizes[0], NULL, 10) : 0;
}

static void end_argument(Record *record)
{
    g_string_erase(record->bytes, 0, (gssize)MIN(argument_size(record), record->bytes->len));
    record->sizes++;
    record->element = 0;
}

static bool next_record_number(void *context, WantedNumber wanted, uint64_t *bits)
{
    Record *record = context;
    size_t size = argument_size(record) / (wanted.count == 3 ? 4 : wanted.count);
    if (!size || size > WORD || !read_bytes(record, (record->element + 1) * size))
        return false;
    *bits = 0;
    memcpy(bits, record->bytes->str + record->element * size, size);
    if (wanted.is_real && size < WORD)
        *bits = as_double(*bits, size == 2 ? HALF_TYPE : FLOAT_TYPE);
    if (++record->element == wanted.count)
        end_argument(record);
    return true;
}

static char *next_record_string(void *context)
{
    Record *record = context;
    size_t size = argument_size(record);
    if (!size || !read_bytes(record, size))
        return NULL;
    char *string = g_strndup(record->bytes->str, size);
    end_argument(record);
    return string;
}

const Op *run_print_record(Wave *wave, const Op *op)
{
    if (!(wave->events & EVENT_PRINT))
        return op + 1;
    g_auto(GStrv) head = g_strsplit(op->detail, ":", 3);
    const char *rest = head[2] ? head[2] : head[1];
    g_auto(GStrv) parts = g_strsplit(rest, ":", MIN(strtoul(head[1], NULL, 10), strlen(rest)) + 1);
    FOR_EACH_LANE (lane, wave->exec) {
        g_autoptr(GString) bytes = g_string_new(NULL);
        Record record = {{wave, op, lane, .next = 1}, parts, bytes};
        g_autoptr(GString) text =
            format_message(parts[0] ? parts[g_strv_length(parts) - 1] : "",
                           &(FormatArguments){&record, next_record_number, next_record_string});
        announce(&record.call, text);
    }
    return op + 1;
}

static void free_message(void *message)
{
    g_string_free(message, true);
}

static void *work_item(const PrintCall *call)
{
    return GUINT_TO_POINTER(call->wave->place.wave * MAX_LANES + call->lane);
}

// The message that a work-item is building, or NULL.
static GString *message_of(const PrintCall *call)
{
    GHashTable *messages = ir_worker(call->wave)->messages;
    return messages ? g_hash_table_lookup(messages, work_item(call)) : NULL;
}

static GString *begin_message(const PrintCall *call)
{
    IrWorker *worker = ir_worker(call->wave);
    if (!worker->messages)
        worker->messages = g_hash_table_new_full(NULL, NULL, NULL, free_message);
    g_hash_table_insert(worker->messages, work_item(call), g_string_new(NULL));
    return message_of(call);
}

static void end_message(const PrintCall *call)
{
    g_autoptr(GString) text =
        call->wave->events & EVENT_PRINT ? host_message_text(message_of(call)) : NULL;
    if (text)
        announce(call, text);
    g_hash_table_remove(ir_worker(call->wave)->messages, work_item(call));
}

static void append_inputs(const PrintCall *call, uint32_t first, uint64_t count)
{
    for (uint32_t i = 0; i < MIN(count, HOST_CALL_WORDS); i++)
        host_message_append(message_of(call), input_bits(call, first + i));
}

static void append_string(PrintCall *call)
{
    g_autofree char *string = read_string(call, 1);
    GString *message = g_string_append(message_of(call), string ? string : "");
    do
        g_string_append_c(message, '\0');
    while (message->len % HOST_MESSAGE_WORD);
}

// False if the call is no part of a message.
static bool take_step(PrintCall *call, PrintStep step)
{
    uint32_t last = call->op->inputs.count - 1, head = last - HOST_CALL_WORDS;
    if (step == PRINT_WHOLE) {
        print_inputs(call);
        return true;
    }
    if (step == PRINT_BEGIN) {
        host_message_append(begin_message(call), 0);
        return true;
    }
    if (step == PRINT_HOST_CALL && input_bits(call, head) & HOST_CALL_BEGINS)
        begin_message(call);
    if (!message_of(call))
        return false;
    if (step == PRINT_STRING)
        append_string(call);
    else if (step == PRINT_NUMBERS)
        append_inputs(call, 2, input_bits(call, 1));
    else
        append_inputs(call, head + 1, host_call_word_count(input_bits(call, head)));
    if (step == PRINT_HOST_CALL ? input_bits(call, head) & HOST_CALL_ENDS : input_bits(call, last))
        end_message(call);
    return true;
}

const Op *run_print(Wave *wave, const Op *op)
{
    // op_locate reads the immediate as an offset, so the step is in the detail.
    const PrintStep *step = op->detail;
    FOR_EACH_LANE (lane, wave->exec) {
        PrintCall call = {wave, op, lane};
        if (!take_step(&call, *step))
            return wave_fault(wave, op_site(op), lane, FAULT_UNMODELLED,
                              "a request to the host other than printf is not modelled");
        if (call.faulted)
            return NULL;
    }
    return op + 1;
}
