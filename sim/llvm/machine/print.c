// Device printf. OpenCL's is one call. HIP's builds a message in several, of 64-bit words: a
// header, the format, then each argument, with strings in place and padded to whole words.
#include "sim/llvm/machine/access.h"
#include "sim/llvm/machine/handlers.h"
#include "sim/runtime/format.h"
#include "sim/value/floats.h"

// The fields of the first word of a host call.
enum {
    HOST_CALL_BEGINS = 1,
    HOST_CALL_ENDS = 2,
    HOST_CALL_COUNT_SHIFT = 5,
    WORDS_PER_CALL = 7,
    WORD = 8
};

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

static bool next_input_number(void *context, uint64_t *bits)
{
    PrintCall *call = context;
    if (call->next >= call->op->inputs.count)
        return false;
    ScalarType type = call->op->inputs.regs[call->next].type;
    *bits = input_bits(call, call->next++);
    if (type.kind == KIND_POINTER && call->wave->worker->executable->tracks_nondeterminism)
        ir_worker(call->wave)->printed_marks |= MARK_ADDRESS;
    if (is_float(type))
        *bits =
            float_encode(float_decode(*bits, type), (ScalarType){.kind = KIND_DOUBLE, .width = 64});
    return true;
}

static char *next_input_string(void *context)
{
    PrintCall *call = context;
    return call->next < call->op->inputs.count ? read_string(call, call->next++) : NULL;
}

static void announce(const PrintCall *call, const char *text)
{
    Printed printed = {op_site(call->op), call->lane, text, ir_worker(call->wave)->printed_marks};
    wave_count_overhead_steps(call->wave, 10 + strlen(text) / 4);
    NOTIFY(call->wave, print, call->wave, &printed);
}

// The format is the first of the arguments.
static void print(const PrintCall *call, FormatArguments arguments)
{
    g_autofree char *format =
        call->wave->events & EVENT_PRINT ? arguments.next_string(arguments.context) : NULL;
    g_autofree char *text = format ? format_message(format, &arguments) : NULL;
    if (text)
        announce(call, text);
}

static void print_inputs(PrintCall *call)
{
    print(call, (FormatArguments){call, next_input_number, next_input_string});
}

// A record holds a string in place, four bytes to a field.
static char *next_field_string(void *context)
{
    PrintCall *call = context;
    GString *text = g_string_new(NULL);
    while (call->next < call->op->inputs.count && strlen(text->str) == text->len) {
        uint32_t field = input_bits(call, call->next++);
        g_string_append_len(text, (const char *)&field, sizeof field);
    }
    return g_string_free(text, false);
}

const Op *run_print_record(Wave *wave, const Op *op)
{
    FOR_EACH_LANE (lane, wave->events & EVENT_PRINT ? wave->exec : 0) {
        PrintCall call = {wave, op, lane, .next = 1};
        g_autofree char *text = format_message(
            op->detail, &(FormatArguments){&call, next_input_number, next_field_string});
        announce(&call, text);
    }
    return op + 1;
}

typedef struct {
    const GString *message;
    size_t at;
} Cursor;

static bool next_message_number(void *context, uint64_t *bits)
{
    Cursor *cursor = context;
    if (cursor->at + WORD > cursor->message->len)
        return false;
    memcpy(bits, cursor->message->str + cursor->at, WORD);
    cursor->at += WORD;
    return true;
}

static char *next_message_string(void *context)
{
    Cursor *cursor = context;
    if (cursor->at >= cursor->message->len)
        return NULL;
    const char *string = cursor->message->str + cursor->at;
    cursor->at += (strlen(string) / WORD + 1) * WORD;
    return g_strdup(string);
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
    Cursor cursor = {message_of(call), WORD};
    print(call, (FormatArguments){&cursor, next_message_number, next_message_string});
    g_hash_table_remove(ir_worker(call->wave)->messages, work_item(call));
}

static void append_word(GString *message, uint64_t word)
{
    g_string_append_len(message, (const char *)&word, WORD);
}

static void append_inputs(const PrintCall *call, uint32_t first, uint64_t count)
{
    for (uint32_t i = 0; i < MIN(count, WORDS_PER_CALL); i++)
        append_word(message_of(call), input_bits(call, first + i));
}

static void append_string(PrintCall *call)
{
    g_autofree char *string = read_string(call, 1);
    GString *message = g_string_append(message_of(call), string ? string : "");
    do
        g_string_append_c(message, '\0');
    while (message->len % WORD);
}

// False if the call is no part of a message.
static bool take_step(PrintCall *call, PrintStep step)
{
    uint32_t last = call->op->inputs.count - 1, head = last - WORDS_PER_CALL;
    if (step == PRINT_WHOLE) {
        print_inputs(call);
        return true;
    }
    if (step == PRINT_BEGIN) {
        append_word(begin_message(call), 0);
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
        append_inputs(call, head + 1,
                      input_bits(call, head) >> HOST_CALL_COUNT_SHIFT & WORDS_PER_CALL);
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
