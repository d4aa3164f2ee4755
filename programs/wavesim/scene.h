// What trace and view share: they make a check, then choose a wave and record it.
#ifndef PROGRAMS_WAVESIM_SCENE_H
#define PROGRAMS_WAVESIM_SCENE_H

#include "analysis/backend/backend.h"
#include "programs/wavesim/files.h"
#include "viz/record/profile.h"

#define SCENE_OPTIONS                                                                              \
    COMPILER_OPTIONS BACKEND_OPTIONS LAUNCH_OPTIONS                                                \
        "input randomize workgroup wave step value strict json "

typedef struct {
    GPtrArray *reports;   // of the check
    Report *report;       // the one among them of the function that is shown
    Recording *recording; // NULL if llc gave no code, which the report says
    VizProfile *profile;
    Focus focus;

    // The subject, and what it refers to. Each kind of scene has only some of these.
    VizSubject subject;
    Verdicts *verdicts;
    LaunchRequest *request;
    Program *program;
    Backend *backend;
    Compilation *compilation;
    MachineCode *code;
    GArray *flags, *wrong;
    char *compiler, *summary;
} Scene;

// Of IR or source, or with --backend of llc's code for it; and of a code object. They open on the
// first finding, or else on the worst branch, as far as the options do not say otherwise.
Scene *scene_new(const IrModule *module, Compiler *compiler, const Options *options,
                 GError **error);
Scene *scene_of_code(const MachineModule *module, const Options *options, GError **error);
void scene_free(Scene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scene, scene_free)

// Prints the reports. In JSON the entry's has the member "trace", with what `more` holds, which is
// taken and may be NULL. Unless `aloud`, they only count towards the exit status.
void scene_report(const Scene *scene, Output *output, json_t *more, bool aloud);

// Like for_each_file, with `job`'s two functions. The text names the compiler itself, so no summary
// follows it. `picture` is the path that one is to be written to, or NULL.
ExitStatus scene_command(const Options *options, const char *picture, FileJob job);

// Hands a new scene, or NULL, to `show`, and frees it. One without a recording is only reported.
bool scene_show(Scene *scene, bool (*show)(Scene *, Output *, GError **), Output *output,
                GError **error);

#endif
