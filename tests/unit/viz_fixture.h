// Set-up that the tests of viz/ share.
#ifndef TESTS_VIZ_FIXTURE_H
#define TESTS_VIZ_FIXTURE_H

#include "fixture.h"
#include "viz/record/recording.h"

// A module's first function, ready to be recorded.
typedef struct {
    IrModule *module;
    const IrFunction *entry;
    Program *program;
    VizSubject subject;
    Recording *recording; // of wave 0
} Stage;

// Takes the module, and launches two workgroups of `block` work-items.
Stage *stage_new(IrModule *module, uint32_t block);
void stage_free(Stage *stage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stage, stage_free)

const VizInstruction *instruction_named(const Stage *stage, const char *name);

// A kernel that gets `%id` and the start of its entry block from here.
#define KERNEL                                                                                     \
    "define amdgpu_kernel void @k(ptr addrspace(1) %%out) {\n"                                     \
    "entry:\n  %%id = call i32 @llvm.amdgcn.workitem.id.x()\n"

// A kernel of random branches, irreducible cycles and calls among them, that always ends.
IrModule *tangled_kernel(uint32_t seed, int blocks);

#endif
