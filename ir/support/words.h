// Sets of words, such as the names of a function's operations. As text, a set is sorted and has
// spaces between its words.
#ifndef IR_SUPPORT_WORDS_H
#define IR_SUPPORT_WORDS_H

#include <glib.h>
#include <stdbool.h>

typedef GHashTable WordSet;

WordSet *words_new(void);
void words_free(WordSet *words);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WordSet, words_free)

// Spaces, and all that is not printable ASCII, become "_".
void words_add(WordSet *words, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Free with g_free.
char *words_print(WordSet *words);

// Whether a set's text has a word, which ends at a space or with its string.
bool words_have(const char *text, const char *word);

// Whether it has all those of another.
bool words_include(const char *text, const char *other);

#endif
