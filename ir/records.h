// What the types that clang writes tell about the structs and unions of the source.
#ifndef IR_RECORDS_H
#define IR_RECORDS_H

#include "ir/module.h"

// What a byte of an object is for, from least to most likely to stay unwritten in a right program.
typedef enum {
    BYTE_UNKNOWN,
    BYTE_DATA,
    BYTE_CHAR_MEMBER, // or padding that clang has spelled out
    BYTE_OF_UNION,    // the member in use may be shorter
    BYTE_PADDING,     // also the fourth element of a 3-vector
} ByteRole;

// The role of a byte in an array of this type.
ByteRole ir_byte_role(const IrModule *module, LLVMTypeRef type, uint64_t offset);

// The outermost struct or vector that a pointer's own arithmetic goes through.
typedef struct {
    LLVMTypeRef type; // NULL if there is none
    bool has_offset;
    uint64_t offset; // of the pointer within it
} PointedRecord;
PointedRecord ir_pointed_record(const IrModule *module, LLVMValueRef pointer);

bool ir_is_union(LLVMTypeRef type);

// Whether a member has a type that clang also uses to spell out padding.
bool ir_may_be_padding(LLVMTypeRef member);

// "struct S", or "a struct" if it has no name. Free with g_free.
char *ir_record_label(LLVMTypeRef type);

#endif
