#include "base/heap.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/monitor.h"

/* Linux knows it from 5.14 on, and an older one refuses it. */
#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

typedef struct label {
    _Alignas(16) ty_monitor *monitor;
    size_t size;
} label;

static void discharge(ty_monitor *monitor, size_t size)
{
    if (monitor)
        atomic_fetch_sub_explicit(&monitor->bytes, size, memory_order_relaxed);
}

static void charge(ty_error_context *errors, size_t size)
{
    ty_monitor *monitor = errors->monitor;
    if (!monitor)
        return;
    size_t total = atomic_fetch_add_explicit(&monitor->bytes, size, memory_order_relaxed) + size;
    if (monitor->most_bytes == 0 || total <= monitor->most_bytes)
        return;
    discharge(monitor, size);
    ty_fail(errors, TY_NOWHERE,
            "out of memory: this needs more than the limit of %zu MiB; see --max-memory",
            monitor->most_bytes >> 20);
}

static void *labelled(ty_error_context *errors, label *block, size_t size, size_t charged)
{
    if (!block) {
        discharge(errors->monitor, charged);
        ty_fail(errors, TY_NOWHERE, "out of memory");
    }
    *block = (label){errors->monitor, size};
    return block + 1;
}

enum { PAGE = 4096, HUGE_PAGE = 2 << 20 };

/* Gives advice on the whole pages of some size that lie in the memory. */
static void advise(char *memory, size_t size, size_t page, int advice)
{
    size_t before = -(uintptr_t)memory % page;
    if (size > before)
        madvise(memory + before, (size - before) / page * page, advice);
}

/* Large tables are read all over, and huge pages save most of their TLB misses. But a virtual
 * machine may have to fetch each from its host, which a table of a few would not repay. */
static void *adopt(ty_error_context *errors, label *block, size_t size)
{
    char *memory = labelled(errors, block, size, size);
    if (size >= (size_t)8 * HUGE_PAGE)
        advise(memory, size, HUGE_PAGE, MADV_HUGEPAGE);
    return memory;
}

/* The pages of a small table, which is used whole, cost less if they are all asked for at once. */
void *ty_heap_zeroed(ty_error_context *errors, size_t size)
{
    charge(errors, size);
    char *memory = adopt(errors, calloc(1, sizeof(label) + size), size);
    if (size >= (size_t)16 * PAGE && size < HUGE_PAGE)
        advise(memory, size, PAGE, MADV_POPULATE_WRITE);
    return memory;
}

void *ty_heap_uncleared(ty_error_context *errors, size_t size)
{
    charge(errors, size);
    return adopt(errors, malloc(sizeof(label) + size), size);
}

void ty_heap_clear(void *memory, size_t size)
{
    advise(memory, size, PAGE, MADV_POPULATE_WRITE);
    memset(memory, 0, size);
}

void *ty_heap_resize(ty_error_context *errors, void *memory, size_t size)
{
    label *block = memory ? (label *)memory - 1 : NULL, old = block ? *block : (label){0};
    size_t kept = old.monitor == errors->monitor && old.size <= size ? old.size : 0;
    charge(errors, size - kept);
    memory = labelled(errors, realloc(block, sizeof(label) + size), size, size - kept);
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
