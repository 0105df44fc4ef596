/* States of flows, kept on disk between runs. tyndall(1) gives the format. */
#ifndef TY_FLUID_CACHE_H
#define TY_FLUID_CACHE_H

#include "fluid/flow.h"

/* Trouble with the folder is a warning at `place`, and never an error. */
typedef struct ty_cache {
    const char *folder; /* NULL for none. */
    ty_digest key;      /* Of the plan. */
    const ty_log *log;
    ty_place place;
    ty_arena *scratch;
} ty_cache;

/* Gives the flow the latest state that is kept within a range of steps. Returns false if there is
 * none. A damaged file is removed, and leaves the flow's `steps` at -1, since it spoils the state.
 */
bool ty_cache_load(const ty_cache *cache, ty_flow *flow, int earliest, int latest);

/* Returns false if the state could not be kept. */
bool ty_cache_store(const ty_cache *cache, const ty_flow *flow);

#endif
