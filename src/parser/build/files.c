#include "parser/build/files.h"

#include <string.h>

#include "field/noise/billows.h"

typedef struct cached_file {
    const char *path;
    const ty_image *image;
    const ty_grid *grid;
} cached_file;

typedef struct cached_levels {
    unsigned max;
    ty_transfer from, to;
    const float *values;
} cached_levels;

typedef struct ty_file_cache {
    TY_LIST(cached_file) files;
    TY_LIST(cached_levels) levels;
    const ty_grid *billows;
} ty_file_cache;

static ty_file_cache *cache_of(ty_parser *p)
{
    if (!p->builder->files)
        p->builder->files = TY_NEW(p->lasting, ty_file_cache);
    return p->builder->files;
}

static cached_file *file_at(ty_parser *p, const char *path)
{
    ty_file_cache *cache = cache_of(p);
    for (size_t i = 0; i < cache->files.count; i++)
        if (strcmp(cache->files.items[i].path, path) == 0)
            return &cache->files.items[i];
    cached_file file = {.path = ty_arena_format(p->lasting, "%s", path)};
    TY_PUSH(p->lasting, cache->files) = file;
    return &cache->files.items[cache->files.count - 1];
}

static const char *find_with_ending(ty_parser *p, const char *format, const char *name,
                                    ty_place place)
{
    const char *near = place.source ? place.source->path : NULL;
    const char *path = ty_files_find(&p->options->files, p->arena, name, near);
    const char *endings[] = {format, format && strcmp(format, "jpeg") == 0 ? "jpg" : NULL};
    for (size_t i = 0; !path && i < TY_COUNT(endings) && endings[i]; i++)
        path = ty_files_find(&p->options->files, p->arena,
                             ty_arena_format(p->arena, "%s.%s", name, endings[i]), near);
    return path ? path : ty_find_file(p, name, place);
}

const ty_image *ty_file_image(ty_parser *p, const char *format, const char *name, ty_place place)
{
    cached_file *file = file_at(p, find_with_ending(p, format, name, place));
    if (!file->image)
        file->image = ty_image_read(p->lasting, file->path);
    return file->image;
}

const ty_grid *ty_file_grid(ty_parser *p, const char *name, ty_place place)
{
    cached_file *file = file_at(p, find_with_ending(p, "df3", name, place));
    if (!file->grid)
        file->grid = ty_grid_read(p->lasting, file->path);
    return file->grid;
}

const ty_grid *ty_file_billows(ty_parser *p)
{
    ty_file_cache *cache = cache_of(p);
    if (!cache->billows)
        cache->billows = ty_billows_create(p->lasting);
    return cache->billows;
}

const float *ty_file_levels(ty_parser *p, unsigned max, ty_transfer from, ty_transfer to)
{
    if (ty_transfer_is_identity(from, to))
        return NULL;
    ty_file_cache *cache = cache_of(p);
    for (size_t i = 0; i < cache->levels.count; i++) {
        const cached_levels *known = &cache->levels.items[i];
        if (known->max == max && ty_transfer_is_identity(known->from, from) &&
            ty_transfer_is_identity(known->to, to))
            return known->values;
    }
    float *values = TY_NEW_ARRAY(p->lasting, float, max + 1);
    for (unsigned level = 0; level <= max; level++)
        values[level] = (float)ty_transfer_convert(from, to, (double)level / max);
    TY_PUSH(p->lasting, cache->levels) = (cached_levels){max, from, to, values};
    return values;
}
