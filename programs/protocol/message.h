// A code with a row of numbers and byte strings, sent over a socket. This uses only the C library,
// since it is loaded into applications, and it neither aborts nor raises a signal.
#ifndef PROGRAMS_PROTOCOL_MESSAGE_H
#define PROGRAMS_PROTOCOL_MESSAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_MESSAGE_BYTES = 1 << 30 };

// One that is all zeros is empty.
typedef struct {
    uint32_t code;
    uint8_t *data;
    size_t size, capacity, position;
    bool has_failed; // it is too large, memory ran out, or a read went past the end and gave zeros
} Message;

void message_clear(Message *message);

void message_put_number(Message *message, uint64_t number);
void message_put_bytes(Message *message, const void *bytes, size_t size);
// NULL stands for an empty text.
void message_put_text(Message *message, const char *text);

uint64_t message_get_number(Message *message);
// The length of a list, which is no more than the rest of the message can hold.
size_t message_get_count(Message *message);
// These point into the message, and a null character follows. They are never NULL.
const void *message_get_bytes(Message *message, size_t *size);
const char *message_get_text(Message *message);
// Bytes that must have this size.
void message_get_struct(Message *message, void *out, size_t size);

// False if the other side has gone, or the message has failed.
bool message_send(int socket, const Message *message);
bool message_receive(int socket, Message *message);

bool descriptor_send(int socket, int descriptor);
// -1 on failure.
int descriptor_receive(int socket);

#endif
