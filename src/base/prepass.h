/* What is solved for the whole picture before its first pixel, kept in the cache for its other
 * shards.
 *
 * Each solver passes its results through it, in a fixed order:
 *
 *     if (!ty_prepass_is_loaded(prepass))
 *         solve(values);
 *     ty_prepass_exchange(prepass, values, size);
 *
 * So the bytes mean something only to the same program on the same picture, and the key must tell
 * both. Each function takes NULL for no prepass. */
#ifndef TY_BASE_PREPASS_H
#define TY_BASE_PREPASS_H

#include "base/cache_folder.h"

typedef struct ty_prepass ty_prepass;

/* Trouble with the folder is a warning, and never an error. */
ty_prepass *ty_prepass_open(ty_arena *arena, const char *folder, ty_digest key, ty_log log);

/* Call it before the first solver, once there is sure to be one. It loads the results if the folder
 * has them, and waits if another shard is solving them. */
void ty_prepass_begin(ty_prepass *prepass);

bool ty_prepass_is_loaded(const ty_prepass *prepass);

/* Overwrites the bytes with the next of those that were loaded, or else takes a copy of them. */
void ty_prepass_exchange(ty_prepass *prepass, void *bytes, size_t size);

/* Keeps the results unless they were loaded, and releases them. */
void ty_prepass_close(ty_prepass *prepass);

/* Frees the results, and lets any shards that wait go on. It may be repeated, and must be called if
 * the render fails. */
void ty_prepass_release(ty_prepass *prepass);

#endif
