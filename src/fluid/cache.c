#include "fluid/cache.h"

#include <errno.h>
#include <zlib.h>

#include "base/cache_folder.h"

enum { VERSION = 1, MOST_PARTS = 5 + TY_DETAIL_LAYERS, BLOCK_SIZE = 1 << 20 };

typedef struct header {
    char magic[8];
    uint32_t version, steps;
    ty_digest key;
    uint32_t size[3], checksum;
} header;

typedef struct part {
    void *bytes;
    size_t size;
} part;

/* The arrays of the state, in the file's order; those that are missing have no size. */
static void list_parts(const ty_flow *flow, part parts[MOST_PARTS])
{
    float *const fields[] = {flow->velocity[0], flow->velocity[1], flow->velocity[2],
                             flow->pressure, flow->advected.density};
    size_t count = flow->cells.count;
    for (size_t i = 0; i < TY_COUNT(fields); i++)
        *parts++ = (part){fields[i], count * sizeof(float)};
    for (int k = 0; k < TY_DETAIL_LAYERS; k++)
        *parts++ = (part){flow->advected.displacements[k],
                          flow->plan->detailed ? count * sizeof(ty_float4) : 0};
}

/* Returns whether it succeeded. */
typedef bool block_action(void *bytes, size_t size, void *context);

/* Returns false at the first block that fails, or as soon as the work must stop. It leaves failing
 * to its callers, which have a file to close first. */
static bool for_each_block(const ty_flow *flow, block_action *action, void *context)
{
    part parts[MOST_PARTS];
    list_parts(flow, parts);
    for (const part *p = parts; p < parts + MOST_PARTS; p++)
        for (size_t at = 0; at < p->size; at += BLOCK_SIZE) {
            size_t size = p->size - at < BLOCK_SIZE ? p->size - at : BLOCK_SIZE;
            if (ty_must_stop(flow->pool->errors) || !action((char *)p->bytes + at, size, context))
                return false;
        }
    return true;
}

static bool add_to_checksum(void *bytes, size_t size, void *context)
{
    uint32_t *checksum = context;
    *checksum = (uint32_t)crc32_z(*checksum, bytes, size);
    return true;
}

static bool read_block(void *bytes, size_t size, void *file)
{
    return fread(bytes, size, 1, file) == 1;
}

static bool write_block(void *bytes, size_t size, void *file)
{
    return fwrite(bytes, size, 1, file) == 1;
}

/* Returns false if the work must stop. */
static bool make_header(const ty_cache *cache, const ty_flow *flow, int steps, header *head)
{
    const int *size = flow->cells.size;
    *head = (header){"TYFLUID",
                     VERSION,
                     (uint32_t)steps,
                     cache->key,
                     {(uint32_t)size[0], (uint32_t)size[1], (uint32_t)size[2]},
                     0};
    return for_each_block(flow, add_to_checksum, &head->checksum);
}

static ty_cache_name name_of(const ty_cache *cache, int steps)
{
    return (ty_cache_name){cache->folder, TY_CACHE_FLUID, cache->key, steps};
}

static bool read_state(const ty_cache *cache, ty_flow *flow, int steps, FILE *file)
{
    header stored, expected;
    return read_block(&stored, sizeof stored, file) && for_each_block(flow, read_block, file) &&
           getc(file) == EOF && make_header(cache, flow, steps, &expected) &&
           memcmp(&stored, &expected, sizeof stored) == 0;
}

bool ty_cache_load(const ty_cache *cache, ty_flow *flow, int earliest, int latest)
{
    for (int steps = latest; steps >= earliest && cache->folder; steps--) {
        ty_check_cancel(flow->pool->errors);
        ty_cache_name name = name_of(cache, steps);
        const char *path = ty_cache_path(cache->scratch, &name);
        FILE *file = ty_cache_open(path);
        if (!file)
            continue;
        bool sound = read_state(cache, flow, steps, file);
        fclose(file);
        flow->steps = sound ? steps : -1;
        if (sound)
            return true;
        ty_check_cancel(flow->pool->errors); /* A file that was not read to its end may be sound. */
        ty_cache_discard(path, cache->log, cache->place);
        earliest = 1;
    }
    return false;
}

typedef struct state {
    const ty_cache *cache;
    const ty_flow *flow;
} state;

static bool write_state(const void *context, FILE *file)
{
    const state *own = context;
    header head;
    return make_header(own->cache, own->flow, own->flow->steps, &head) &&
           write_block(&head, sizeof head, file) && for_each_block(own->flow, write_block, file);
}

bool ty_cache_store(const ty_cache *cache, const ty_flow *flow)
{
    if (!cache->folder)
        return false;
    ty_cache_name name = name_of(cache, flow->steps);
    if (ty_cache_keep(cache->scratch, &name, write_state, &(state){cache, flow}))
        return true;
    ty_check_cancel(flow->pool->errors);
    ty_warn(cache->log, cache->place, "cannot keep the simulation in '%s': %s", cache->folder,
            strerror(errno));
    return false;
}
