/* Finds the picture among the parts and layers of an OpenEXR file. */
#include <stdlib.h>
#include <string.h>

#include "config.h"
#include "image/reader.h"

#ifdef HAVE_OPENEXR
#include "image/exr_input.h"

enum { MOST_LISTED = 8 };

/* How sure it is that a layer is the picture. Blender calls a finished render "Combined", and what
 * its compositor made of the renders "Composite". */
typedef enum rank { OTHER, COMBINED, COMPOSITE, UNNAMED } rank;

typedef struct search {
    ty_arena *arena;
    ty_exr_layer best;
    size_t ties; /* How many layers have the best one's rank. */
    size_t channel_count;
    const char *tied_names, *channel_names;
} search;

const char *ty_exr_name_in_layer(const ty_exr_layer *layer, const char *name)
{
    size_t length = strlen(layer->prefix);
    return strncmp(name, layer->prefix, length) == 0 ? name + length : NULL;
}

static int compare_names(const void *name, const void *channel)
{
    return strcmp(name, ((const exr_attr_chlist_entry_t *)channel)->name.str);
}

/* The library keeps the channels sorted by name. */
static bool has_channel(ty_arena *arena, const ty_exr_layer *layer, const char *name)
{
    const exr_attr_chlist_t *list = layer->part_channels;
    return bsearch(ty_arena_format(arena, "%s%s", layer->prefix, name), list->entries,
                   (size_t)list->num_channels, sizeof *list->entries, compare_names);
}

/* The channel by which a layer of colour is counted once, or "". A Y beside an X is a coordinate.
 */
static const char *leading_channel(ty_arena *arena, const ty_exr_layer *layer)
{
    static const char *const primaries[] = {"R", "G", "B"};
    for (size_t i = 0; i < TY_COUNT(primaries); i++)
        if (has_channel(arena, layer, primaries[i]))
            return primaries[i];
    return has_channel(arena, layer, "Y") && !has_channel(arena, layer, "X") ? "Y" : "";
}

static rank rank_of(const ty_exr_layer *layer)
{
    const char *combined = strstr(layer->prefix, "Combined.");
    if (!*layer->prefix)
        return UNNAMED;
    if (strcmp(layer->prefix, "Composite.Combined.") == 0)
        return COMPOSITE;
    return combined && strcmp(combined, "Combined.") == 0 ? COMBINED : OTHER;
}

/* Adds a name to a list for a message, which has `count` so far. */
static const char *listed(ty_arena *arena, const char *list, size_t count, const char *name,
                          size_t length)
{
    if (count >= MOST_LISTED)
        return count == MOST_LISTED ? ty_arena_format(arena, "%s and more", list) : list;
    return ty_arena_format(arena, "%s%s'%.*s'", count ? list : "", count ? ", " : "", (int)length,
                           name);
}

/* Of several parts whose channels are plain R, G and B, the first is the picture. */
static void consider(search *own, const ty_exr_layer *layer)
{
    if (own->ties == 0 || rank_of(layer) > rank_of(&own->best)) {
        own->best = *layer;
        own->ties = 0;
    } else if (rank_of(layer) < rank_of(&own->best) || rank_of(layer) == UNNAMED) {
        return;
    }
    size_t length = strlen(layer->prefix);
    own->tied_names =
        listed(own->arena, own->tied_names, own->ties++, layer->prefix, length ? length - 1 : 0);
}

static void search_part(search *own, int part, const exr_attr_chlist_t *channels)
{
    for (int i = 0; i < channels->num_channels; i++) {
        const char *name = channels->entries[i].name.str, *dot = strrchr(name, '.');
        const char *last = dot ? dot + 1 : name;
        own->channel_names =
            listed(own->arena, own->channel_names, own->channel_count++, name, strlen(name));
        ty_exr_layer layer = {part, ty_arena_format(own->arena, "%.*s", (int)(last - name), name),
                              .part_channels = channels};
        if (!*last || strcmp(last, leading_channel(own->arena, &layer)) != 0)
            continue;
        layer.has_rgb = *last != 'Y';
        layer.has_chroma = !layer.has_rgb && (has_channel(own->arena, &layer, "RY") ||
                                              has_channel(own->arena, &layer, "BY"));
        layer.has_alpha = has_channel(own->arena, &layer, "A");
        consider(own, &layer);
    }
}

ty_exr_layer ty_exr_choose_layer(ty_reader *reader, exr_const_context_t exr)
{
    ty_error_context *errors = reader->arena->errors;
    search own = {.arena = &reader->scratch, .channel_names = "none"};
    int parts = 0;
    bool deep = false;
    ty_exr_check(errors, exr_get_count(exr, &parts));
    for (int part = 0; part < parts; part++) {
        exr_storage_t storage = EXR_STORAGE_SCANLINE;
        const exr_attr_chlist_t *channels = NULL;
        ty_exr_check(errors, exr_get_storage(exr, part, &storage));
        ty_exr_check(errors, exr_get_channels(exr, part, &channels));
        if (storage == EXR_STORAGE_SCANLINE || storage == EXR_STORAGE_TILED)
            search_part(&own, part, channels);
        else
            deep = true;
    }
    if (own.ties == 0 && deep)
        ty_reader_fail(reader, "it is a deep image, with many samples in a pixel; flatten it");
    if (own.ties == 0)
        ty_reader_fail(reader, "it has no colour channel (R, G, B or Y), only %s",
                       own.channel_names);
    if (own.ties > 1)
        ty_reader_fail(reader, "any of the layers %s could be the picture; save one by itself",
                       own.tied_names);
    return own.best;
}
#endif
