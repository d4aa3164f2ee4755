// Results that are kept on disk between runs. Any number of processes may share the cache, and
// nothing here fails: an entry that cannot be written or read is only missing.
#ifndef IR_CACHE_H
#define IR_CACHE_H

#include <glib.h>

// An absolute path, which may not exist yet: $WAVESIM_CACHE, or else wavesim/ in the user's cache
// folder. NULL if that variable is "off". Free with g_free.
//
// Its `sources/` is for source that has no file of its own. What lies there counts towards the
// cache's size, and is removed in order of modification, if its name has 12 or more hex digits in a
// row.
char *ir_cache_folder(void);

// `key` is a SHA-256 digest in hex. NULL if there is no such entry, or a damaged one.
GVariant *ir_cache_load(const char *key, const GVariantType *type);

// Then removes the entries that were used longest ago, if the cache has grown too large.
void ir_cache_store(const char *key, GVariant *value);

#endif
