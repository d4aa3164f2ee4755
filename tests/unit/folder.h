// Holds the simulator's arithmetic against LLVM's constant folder.
#ifndef TESTS_FOLDER_H
#define TESTS_FOLDER_H

#include <stdbool.h>

// Lines of IR that compute %r from the operands %a, %b and %c. In them $T is the operands' type,
// $R the result's and $O the operation. %n is %b's bits as an i32, between -256 and 255.
typedef struct {
    const char *operation;
    const char *subject;     // what the simulator runs
    const char *reference;   // what LLVM folds; NULL for the same
    const char *poison;      // further lines of the reference: %bad says that the result is poison
    const char *declaration; // of a C function that the reference calls
    bool exact_nans;         // the bits of a NaN count
    bool partial;            // the folder declines some operands, such as those that set errno
} FolderCase;

// Compares a wave of seeded operands, on each engine. WAVESIM_FOLDER_ROUNDS asks for more waves.
void compare_with_folder(FolderCase comparison, const char *type, const char *result);

#endif
