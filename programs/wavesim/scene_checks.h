// The checks that a scene starts with. Each fills its reports and flags, and its subject's listing
// and request.
#ifndef PROGRAMS_WAVESIM_SCENE_CHECKS_H
#define PROGRAMS_WAVESIM_SCENE_CHECKS_H

#include "programs/wavesim/scene.h"

// scene_ir.c: that of `check`.
bool scene_check_verdicts(Scene *scene, const IrModule *module, Compiler *compiler,
                          const Trials *trials, const Options *options, GError **error);

// scene_machine.c: that of `diff --backend`, which leaves no listing if llc gives no code; and
// `run`.
bool scene_check_backend(Scene *scene, const IrModule *module, Compiler *compiler,
                         const Trials *trials, const Options *options, GError **error);
bool scene_check_code(Scene *scene, const MachineModule *module, const Options *options,
                      GError **error);

// Adds the errors that a run of the scene's IR meets to its report and flags.
bool scene_add_errors(Scene *scene, const Options *options, GError **error);

#endif
