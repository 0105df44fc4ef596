#include "fluid/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define PREFIX "fluid-"

enum { VERSION = 1, MOST_PARTS = 5 + TY_DETAIL_LAYERS, BLOCK_SIZE = 1 << 20 };

static const int64_t most_bytes = INT64_C(2) << 30;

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

static const char *path_of(const ty_cache *cache, int steps)
{
    return ty_arena_format(cache->scratch, "%s/" PREFIX "%016" PRIx64 "%016" PRIx64 "-%d",
                           cache->folder, cache->key.halves[0], cache->key.halves[1], steps);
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
        const char *path = path_of(cache, steps);
        FILE *file = fopen(path, "rb");
        if (!file)
            continue;
        bool sound = read_state(cache, flow, steps, file);
        futimens(fileno(file), NULL);
        fclose(file);
        flow->steps = sound ? steps : -1;
        if (sound)
            return true;
        ty_check_cancel(flow->pool->errors); /* A file that was not read to its end may be sound. */
        ty_warn(cache->log, cache->place, "the cache file '%s' is damaged, and is made again",
                path);
        unlink(path);
        earliest = 1;
    }
    return false;
}

static void make_folders(const ty_cache *cache)
{
    char *path = ty_arena_format(cache->scratch, "%s/", cache->folder);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

static bool is_ours(const char *name)
{
    int length = 0;
    sscanf(name, PREFIX "%*32[0-9a-f]-%*[0-9]%n", &length);
    return length > 0 && name[sizeof PREFIX - 1 + 32] == '-';
}

/* Removes the file that has gone unused the longest, if the folder is too full. */
static bool evict(DIR *folder)
{
    char oldest[sizeof((struct dirent *)NULL)->d_name] = "";
    int64_t bytes = 0, count = 0;
    double earliest = INFINITY;
    rewinddir(folder);
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;) {
        struct stat status;
        if (!is_ours(entry->d_name) ||
            fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        bytes += status.st_size, count++;
        double used = (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec * 1e-9;
        if (used < earliest) {
            earliest = used;
            snprintf(oldest, sizeof oldest, "%s", entry->d_name);
        }
    }
    return bytes > most_bytes && count > 1 && unlinkat(dirfd(folder), oldest, 0) == 0;
}

static void trim(const ty_cache *cache)
{
    DIR *folder = opendir(cache->folder);
    while (folder && !ty_must_stop(cache->scratch->errors) && evict(folder))
        continue;
    if (folder)
        closedir(folder);
}

static bool write_state(const ty_cache *cache, const ty_flow *flow, FILE *file)
{
    header head;
    bool whole = make_header(cache, flow, flow->steps, &head) &&
                 write_block(&head, sizeof head, file) && for_each_block(flow, write_block, file);
    return fclose(file) == 0 && whole;
}

/* A file is renamed into place when whole, so runs may share a folder. */
bool ty_cache_store(const ty_cache *cache, const ty_flow *flow)
{
    if (!cache->folder)
        return false;
    const char *path = path_of(cache, flow->steps);
    char *temporary = ty_arena_format(cache->scratch, "%s.XXXXXX", path);
    make_folders(cache);
    int descriptor = mkstemp(temporary);
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    if (file && write_state(cache, flow, file) && rename(temporary, path) == 0) {
        trim(cache);
        return true;
    }
    int fault = errno;
    if (descriptor >= 0)
        unlink(temporary);
    ty_check_cancel(flow->pool->errors);
    ty_warn(cache->log, cache->place, "cannot keep the simulation in '%s': %s", cache->folder,
            strerror(fault));
    return false;
}
