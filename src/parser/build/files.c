#include "parser/build/files.h"

#include <string.h>
#include <sys/stat.h>

typedef struct cached_levels {
    unsigned max;
    ty_transfer from, to;
    const float *values;
} cached_levels;

typedef struct ty_file_cache {
    TY_LIST(cached_levels) levels;
} ty_file_cache;

static ty_file_cache *cache_of(ty_parser *p)
{
    if (!p->builder->files)
        p->builder->files = TY_NEW(p->persistent, ty_file_cache);
    return p->builder->files;
}

ty_frame_cache_entry *ty_file_entry(ty_parser *p, const char *path, const char *part)
{
    const ty_file_uses *other = p->options->files.compared_with;
    if (other && !ty_file_uses_has_read(other, path))
        ty_fail(p->errors, TY_NOWHERE, "the other frame does not read '%s'", path);
    struct stat status = {0};
    stat(path, &status);
    ty_file_uses_note_input(p->options->files.uses, path, TY_READ_AS_SOURCE); /* Sound or not. */
    ty_digest key = ty_digest_of(part);
    ty_digest_bytes(&key, path, strlen(path));
    const int64_t facts[] = {(int64_t)status.st_ino, status.st_size, status.st_ctim.tv_sec,
                             status.st_ctim.tv_nsec};
    ty_digest_bytes(&key, facts, sizeof facts);
    return ty_frame_cache_find(p->frame_cache, key, p->errors);
}

const void *ty_file_value(ty_parser *p, ty_frame_cache_entry *file, const char *path)
{
    if (ty_digest_equal(file->content, (ty_digest){0}))
        file->content = ty_files_digest(p->arena, path);
    ty_digest_bytes(&p->inputs, &file->content, sizeof file->content);
    ty_files_note_source(&p->options->files, path, file->content);
    return file->value;
}

const char *ty_file_path(ty_parser *p, const char *format, const char *name, ty_place place)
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
    const char *path = ty_file_path(p, format, name, place);
    ty_frame_cache_entry *file = ty_file_entry(p, path, "image");
    if (!file->value)
        file->value = (void *)ty_image_read(&file->arena, path);
    return ty_file_value(p, file, path);
}

ty_font_file *ty_file_font(ty_parser *p, const char *name, ty_place place)
{
    const char *path = ty_file_path(p, "ttf", name, place);
    ty_frame_cache_entry *file = ty_file_entry(p, path, "font");
    if (!file->value) {
        ty_font_file font = {
            ty_files_read(&file->arena, ty_arena_format(&file->arena, "%s", path), place),
            .arena = &file->arena};
        file->value = TY_CLONE(&file->arena, &font);
    }
    ty_file_value(p, file, path);
    return file->value;
}

static bool are_equal(ty_transfer a, ty_transfer b)
{
    return a.kind == b.kind && a.gamma == b.gamma;
}

static const float *levels_of(ty_parser *p, unsigned max, ty_transfer from, ty_transfer to)
{
    ty_file_cache *cache = cache_of(p);
    for (size_t i = 0; i < cache->levels.count; i++) {
        const cached_levels *known = &cache->levels.items[i];
        if (known->max == max && are_equal(known->from, from) && are_equal(known->to, to))
            return known->values;
    }
    float *values = TY_NEW_ARRAY(p->persistent, float, max + 1);
    for (unsigned level = 0; level <= max; level++)
        values[level] = (float)ty_transfer_convert(from, to, (double)level / max);
    TY_PUSH(p->persistent, cache->levels) = (cached_levels){max, from, to, values};
    return values;
}

ty_decoding ty_file_decoding(ty_parser *p, const ty_image *image, ty_transfer from, ty_transfer to)
{
    bool tabulated = !image->is_float && !ty_transfer_is_identity(from, to);
    return (ty_decoding){from, to, tabulated ? levels_of(p, image->max, from, to) : NULL};
}
