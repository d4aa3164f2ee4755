// What a compilation depended on besides its command, and whether any of that has changed.
#ifndef IR_DEPENDENCIES_H
#define IR_DEPENDENCIES_H

#include <glib.h>

typedef struct {
    GStrv texts;    // the source and the headers that were read; told apart by their contents
    GStrv binaries; // the compiler and libraries; told apart by their inode and times
    GStrv folders;  // where headers are looked for, whether they exist or not
} Dependencies;

void dependencies_clear(Dependencies *dependencies);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Dependencies, dependencies_clear)

// The time, in nanoseconds, by the clock that stamps files.
gint64 dependencies_now(void);

// A digest of their state now. It covers the headers that could have been found and were not, so a
// new one that hides another changes it. NULL if the state does not decide the result, as with
// __DATE__, or if a file is gone or was changed at or after `since`. Free with g_free.
char *dependencies_digest(const Dependencies *dependencies, gint64 since);

// Whether source text, or a command, has words whose meaning no digest covers.
gboolean dependencies_are_hidden(const char *text, size_t size);

#endif
