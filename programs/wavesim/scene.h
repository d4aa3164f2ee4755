// What trace and view share: they check the verdicts, then choose a wave and record it.
#ifndef PROGRAMS_WAVESIM_SCENE_H
#define PROGRAMS_WAVESIM_SCENE_H

#include "programs/wavesim/files.h"
#include "viz/record/recording.h"

#define SCENE_OPTIONS                                                                              \
    COMPILER_OPTIONS LAUNCH_OPTIONS "input randomize workgroup wave step value strict json "

typedef struct {
    GPtrArray *reports; // of the verdict check
    Recording *recording;
    Focus focus;

    // The subject, and what it refers to:
    VizSubject subject;
    Verdicts *verdicts;
    LaunchRequest *request;
    Program *program;
    GArray *flags;
    char *compiler, *summary;
} Scene;

// Opens on the first finding, as far as the options do not say otherwise.
Scene *scene_new(const IrModule *module, Compiler *compiler, const Options *options,
                 GError **error);
void scene_free(Scene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scene, scene_free)

// Prints the reports. In JSON the entry's has the member "trace", with what `more` holds, which is
// taken and may be NULL. Unless `aloud`, they only count towards the exit status.
void scene_report(const Scene *scene, Output *output, json_t *more, bool aloud);

// Like for_each_file. The text names the compiler itself, so no summary follows it. `picture`
// is the path that one is to be written to, or NULL.
ExitStatus scene_command(const Options *options, const char *picture,
                         bool (*work)(IrModule *, Compiler *, Output *, GError **));

#endif
