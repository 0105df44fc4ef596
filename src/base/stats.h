/* The times and counts of a render, as named rows for --stats. */
#ifndef TY_BASE_STATS_H
#define TY_BASE_STATS_H

#include "base/arena.h"

typedef enum ty_stat_unit {
    TY_STAT_SECONDS,
    TY_STAT_COUNT,
    TY_STAT_BYTES,
    TY_STAT_ERROR
} ty_stat_unit;

/* Both names must outlive the table. */
typedef struct ty_stat {
    const char *pass; /* Such as "prepare" or "trace". */
    const char *name; /* Such as "time" or "shadow rays". */
    ty_stat_unit unit;
    double value;
} ty_stat;

/* Rows of one pass stand together. `(ty_stats){.arena = arena}` is an empty table. */
typedef struct ty_stats {
    ty_arena *arena;
    TY_LIST(ty_stat) rows;
} ty_stats;

/* Adds the value to the row with that pass and name, creating the row if needed. Not thread
 * safe. */
void ty_stats_add(ty_stats *stats, ty_stat stat);

/* Seconds of wall time since some fixed moment. */
double ty_stats_clock(void);

#endif
