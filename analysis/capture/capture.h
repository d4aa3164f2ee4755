// One launch of an application, saved in a folder: its code, shape, arguments and memory.
// docs/captures.md has the format, which every later release must read.
#ifndef ANALYSIS_CAPTURE_CAPTURE_H
#define ANALYSIS_CAPTURE_CAPTURE_H

#include "sim/launch/host.h"

#define CAPTURE_MANIFEST "capture.json"
// The copy of a file has the absolute path of its original, under this folder.
#define CAPTURE_COPIES "source"

enum { CAPTURE_FORMAT = 1 };

typedef enum { CODE_OPENCL, CODE_IR, CODE_OBJECT, CODE_KIND_COUNT } CodeKind;

const char *code_kind_name(CodeKind kind);

// Files are named from the capture's folder. No list is NULL.
typedef struct {
    CodeKind kind;
    char *gpu, *file;
    GStrv copies; // the absolute paths of the files that it has copies of
    // Of OpenCL:
    GStrv flags;
    GStrv includes; // absolute folders, for which their copies stand
    char *overlay;  // for clang's -ivfsoverlay, or NULL
    // Of IR:
    char *compiled_from; // the absolute path of its source, or NULL
    char *unoptimised;   // the file of IrModule.written, or NULL
    bool is_optimised;
} CapturedCode;

typedef struct {
    char *file;
    uint64_t size;
    char *digest; // SHA-256 of what it held after the application's launch, or NULL
} CapturedBuffer;

typedef struct Capture {
    char *folder; // as the user gave it
    char *kernel; // its symbol
    CapturedCode code;
    HostLaunch *launch;
    GArray *buffers; // CapturedBuffer, for each of the launch's
} Capture;

// Whether a path is a folder with a manifest.
bool is_capture(const char *path);

// Reads only the manifest, so the launch's buffers have no bytes.
Capture *capture_parse(const char *folder, const void *manifest, size_t size, GError **error);
// The buffers are mapped, so this is quick however large they are.
Capture *capture_read(const char *folder, GError **error);
void capture_free(Capture *capture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Capture, capture_free)

// The path of one of its files, and of its copy of another. Free with g_free.
char *capture_path(const Capture *capture, const char *file);
char *capture_copy_path(const Capture *capture, const char *original);

// Fails unless there is a regular file at a path that the manifest names.
bool capture_check_file(const char *path, GError **error);

// The first of the flags that a capture may not give to clang, or NULL. Captures are passed around,
// so none may load a plugin or write a file.
const char *capture_find_unsafe_flag(char *const *flags);

#endif
