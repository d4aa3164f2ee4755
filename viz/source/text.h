// A source file as lines, and as the tokens of C and its kin. Macros are not expanded.
#ifndef VIZ_SOURCE_TEXT_H
#define VIZ_SOURCE_TEXT_H

#include "ir/support/position.h"

#include <stdbool.h>

#define NO_TOKEN UINT32_MAX

typedef struct {
    const char *text; // not terminated
    uint32_t length;
    uint32_t line, column;
    uint32_t partner; // of a bracket; otherwise its own index
} SourceToken;

typedef struct {
    char *name; // without folders, and printable
    char *contents;
    char *md5;        // of the file, in hex
    GPtrArray *lines; // printable, with spaces for tabs
    GArray *tokens;   // SourceToken: all but comments and preprocessor lines
    GArray *choices;  // read this through syntax.h
} SourceText;

// From `first` up to but not including `end`.
typedef struct {
    uint32_t first, end;
} TokenRange;

SourceText *source_text_new(const char *name, GBytes *contents);
void source_text_free(SourceText *text);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceText, source_text_free)

// Keeps the files that were read.
typedef GHashTable SourceFiles;
SourceFiles *source_files_new(void);
// NULL if there is no position, or its file cannot be read or is too large.
SourceText *source_files_get(SourceFiles *files, FilePosition position);
// Frees a file, which from now on counts as unreadable.
void source_files_forget(SourceFiles *files, FilePosition position);

// A line, counted from 1; empty if there is none. The second leaves out the indentation.
const char *source_line(const SourceText *text, uint32_t line);
const char *source_line_trimmed(const SourceText *text, uint32_t line);

// The token that starts at a position, or NO_TOKEN.
uint32_t source_token_at(const SourceText *text, FilePosition position);

// Whether a token is one of `words`, which have spaces between. An index past the end is none.
bool source_token_is(const SourceText *text, uint32_t token, const char *words);
bool source_token_is_name(const SourceText *text, uint32_t token);

static inline const SourceToken *source_token(const SourceText *text, uint32_t token)
{
    return &g_array_index(text->tokens, SourceToken, token);
}

static inline bool token_range_has(TokenRange range, uint32_t token)
{
    return range.first <= token && token < range.end;
}

// The tokens on one printable line. Free with g_free.
char *source_quote(const SourceText *text, TokenRange range);

#endif
