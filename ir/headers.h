// Searches a source file and the user's own headers, without compiling them.
#ifndef IR_HEADERS_H
#define IR_HEADERS_H

#include <stdbool.h>

// Whether the file, or a header that it includes, has one of the words that a regular expression
// describes. Headers are looked for beside their includer and in `folders`, which may be NULL.
bool ir_source_mentions(const char *path, char *const *folders, const char *pattern);

#endif
