#include "base/heap.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/monitor.h"

typedef struct label {
    _Alignas(16) ty_monitor *monitor;
    size_t size;
} label;

static void discharge(ty_monitor *monitor, size_t size)
{
    if (monitor)
        atomic_fetch_sub_explicit(&monitor->bytes, size, memory_order_relaxed);
}

static void charge(ty_trap *trap, size_t size)
{
    ty_monitor *monitor = trap->monitor;
    if (!monitor)
        return;
    size_t total = atomic_fetch_add_explicit(&monitor->bytes, size, memory_order_relaxed) + size;
    if (monitor->most_bytes == 0 || total <= monitor->most_bytes)
        return;
    discharge(monitor, size);
    ty_fail(trap, TY_NOWHERE,
            "out of memory: this needs more than the limit of %zu MiB; see --max-memory",
            monitor->most_bytes >> 20);
}

static void *labelled(ty_trap *trap, label *block, size_t size, size_t charged)
{
    if (!block) {
        discharge(trap->monitor, charged);
        ty_fail(trap, TY_NOWHERE, "out of memory");
    }
    *block = (label){trap->monitor, size};
    return block + 1;
}

void *ty_heap_zeroed(ty_trap *trap, size_t size)
{
    charge(trap, size);
    return labelled(trap, calloc(1, sizeof(label) + size), size, size);
}

void *ty_heap_resize(ty_trap *trap, void *memory, size_t size)
{
    label *block = memory ? (label *)memory - 1 : NULL, old = block ? *block : (label){0};
    size_t kept = old.monitor == trap->monitor && old.size <= size ? old.size : 0;
    charge(trap, size - kept);
    memory = labelled(trap, realloc(block, sizeof(label) + size), size, size - kept);
    discharge(old.monitor, old.size - kept);
    return memory;
}

void ty_heap_free(void *memory)
{
    if (!memory)
        return;
    label *block = (label *)memory - 1;
    discharge(block->monitor, block->size);
    free(block);
}

size_t ty_heap_usual_limit(double allowed)
{
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return (size_t)fmin(bytes, allowed) / 5 * 4;
}
