// Tells which bug of docs/llvm-bugs.md a finding looks like. That is a hint, and changes no status.
#ifndef ANALYSIS_TRIAGE_KNOWN_BUGS_H
#define ANALYSIS_TRIAGE_KNOWN_BUGS_H

#include "analysis/compiler/compiler.h"
#include "analysis/report/report.h"

typedef struct {
    const char *name; // that of its reproducer, without ".ll"
    // What a finding must have, with spaces between. Each is a list of patterns with | between, of
    // which one must match a word; after a !, none may. The words are those of the fingerprint, the
    // machine code's mnemonics after a =, and these:
    //   kind:KIND  pass:PASS or pass:none  at:SYMPTOM  gpu:GPU  wave:SIZE  llc or opt  global-isel
    // A row that names no kind is for wrong results.
    const char *marks;
    unsigned fixed; // the first major version of LLVM without it; 0 if main has it
} KnownBug;

// A row without a name ends the table. The first that fits counts.
extern const KnownBug known_bugs[];

// Gives each finding those words as the fact "fingerprint". One that looks like a known bug also
// gets the fact "known_bug", and a line that says so. `verdicts` is NULL unless they were tested.
void note_known_bugs(const IrModule *module, Compiler *compiler, const Verdicts *verdicts,
                     const GPtrArray *reports);

#endif
