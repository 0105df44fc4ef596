#include "base/stats.h"

#include <string.h>
#include <time.h>

void ty_stats_add(ty_stats *stats, ty_stat stat)
{
    size_t place = stats->rows.count;
    for (size_t i = 0; i < stats->rows.count; i++) {
        ty_stat *row = &stats->rows.items[i];
        if (strcmp(row->pass, stat.pass) != 0)
            continue;
        if (strcmp(row->name, stat.name) == 0) {
            row->value += stat.value;
            return;
        }
        place = i + 1;
    }
    TY_PUSH(stats->arena, stats->rows) = stat;
    for (size_t i = stats->rows.count - 1; i > place; i--)
        stats->rows.items[i] = stats->rows.items[i - 1];
    stats->rows.items[place] = stat;
}

double ty_stats_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
