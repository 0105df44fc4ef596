#include "render/media/sheaf.h"

#include "render/media/grain.h"
#include "render/media/wall.h"

enum { TRIM_HALVINGS = 60 };

/* Planes are this many cells apart: a running sum is smoother along its rays than across them. */
static const double plane_spacing = 1.5;

static ty_ray chart_ray(const ty_sheaf *sheaf, const ty_tile_key *key, double u, double v)
{
    const ty_bulb *bulb = sheaf->bulb;
    if (bulb->lamp->directional) {
        ty_vec3 eye = sheaf->cursor->media->setting.eye;
        return (ty_ray){ty_step(ty_step(eye, bulb->across[0], u), bulb->across[1], v), bulb->axis};
    }
    ty_ray ray = {.origin = bulb->position};
    int axis = key->face / 2;
    ray.direction.at[axis] = key->face % 2 ? -1 : 1;
    ray.direction.at[(axis + 1) % 3] = ldexp(u, -key->octave);
    ray.direction.at[(axis + 2) % 3] = ldexp(v, -key->octave);
    return ray;
}

void ty_sheaf_find_spans(const ty_sheaf *sheaf, const ty_vessel *vessel, ty_tile_ray *own,
                         ty_range depths)
{
    ty_media_cursor *cursor = sheaf->cursor;
    ty_ray unit = {own->ray.origin, ty_scale(own->ray.direction, 1 / own->stretch)};
    ty_range along = {depths.low * own->stretch, depths.high * own->stretch};
    if (!ty_bulb_is_attenuated(sheaf->bulb, vessel) && ty_bulb_is_within(sheaf->bulb, vessel))
        along.low += ty_first_wall(cursor, &(ty_ray){ty_ray_at(&unit, along.low), unit.direction},
                                   ty_range_width(along));
    if (along.low >= along.high)
        return;
    const ty_spans *spans = ty_vessel_spans(vessel, &cursor->probe, &unit, along);
    ty_range *kept = TY_NEW_ARRAY(cursor->scratch, ty_range, spans->count);
    for (size_t i = 0; i < spans->count; i++)
        kept[i] =
            (ty_range){spans->items[i].low / own->stretch, spans->items[i].high / own->stretch};
    own->span = kept;
    own->end = kept + spans->count;
}

ty_range ty_sheaf_spread(ty_sheaf *sheaf, const ty_tile_key *key)
{
    const ty_setting *setting = &sheaf->cursor->media->setting;
    sheaf->cell = ldexp(ty_tile_root_cell(sheaf->volume), -key->level);
    sheaf->spacing = plane_spacing * sheaf->cell;
    for (int i = 0; i < TY_TILE_RAYS; i++) {
        ty_tile_ray *own = &sheaf->rays[i];
        int64_t u = key->u * TY_TILE_CELLS + i % TY_TILE_NODES,
                v = key->v * TY_TILE_CELLS + i / TY_TILE_NODES;
        own->ray = chart_ray(sheaf, key, (double)u * sheaf->cell, (double)v * sheaf->cell);
        own->stretch = ty_length(own->ray.direction);
    }
    if (!sheaf->bulb->lamp->directional)
        return (ty_range){0, ldexp(1, key->octave)};
    return (ty_range){ty_dot(ty_sub(sheaf->bulb->position, setting->eye), sheaf->bulb->axis),
                      setting->horizon};
}

/* Returns the depths at which any ray is in the vessel. */
static ty_range aim_rays(ty_sheaf *sheaf, const ty_tile_key *key)
{
    ty_range depths = ty_sheaf_spread(sheaf, key), inside = {INFINITY, -INFINITY};
    for (ty_tile_ray *own = sheaf->rays; own < sheaf->rays + TY_TILE_RAYS; own++) {
        ty_sheaf_find_spans(sheaf, sheaf->volume->vessel, own, depths);
        if (own->span != own->end)
            inside = ty_range_join(inside, (ty_range){own->span->low, own->end[-1].high});
    }
    return inside;
}

bool ty_sheaf_is_empty(const ty_sheaf *sheaf, ty_range depths)
{
    static const int corners[] = {0, TY_TILE_CELLS, TY_TILE_RAYS - TY_TILE_NODES, TY_TILE_RAYS - 1};
    ty_box box = ty_box_nothing();
    for (size_t i = 0; i < TY_COUNT(corners); i++) {
        const ty_ray *ray = &sheaf->rays[corners[i]].ray;
        box = ty_box_join(box,
                          ty_box_around(ty_ray_at(ray, depths.low), ty_ray_at(ray, depths.high)));
    }
    box = ty_box_overlap(box, sheaf->volume->vessel->bounds);
    if (ty_box_is_empty(box))
        return true;
    return ty_grain_is_empty(sheaf->volume, ty_volume_bound_box(sheaf->volume, box),
                             ty_range_width(depths), sheaf->cursor->media->setting.tolerance);
}

/* Moves from one depth towards another for as long as bounds show nothing there. */
static double trim(const ty_sheaf *sheaf, double from, double to, int halvings)
{
    if (ty_sheaf_is_empty(sheaf, (ty_range){ty_min(from, to), ty_max(from, to)}))
        return to;
    if (fabs(to - from) < TY_TILE_CELLS * sheaf->cell || halvings == TRIM_HALVINGS)
        return from;
    double middle = (from + to) / 2, reached = trim(sheaf, from, middle, halvings + 1);
    return reached == middle ? trim(sheaf, middle, to, halvings + 1) : reached;
}

/* The largest step between the entries of neighbouring rays, or 0 if they do not lie on one smooth
 * wall. */
static double wall_slant(const ty_sheaf *sheaf)
{
    double slant = 0, bend = 0;
    for (int i = 0; i < TY_TILE_RAYS; i++)
        if (sheaf->rays[i].span == sheaf->rays[i].end)
            return 0;
    for (int line = 0; line < TY_TILE_NODES; line++)
        for (int k = 1; k < TY_TILE_CELLS; k++)
            for (int stride = 1; stride <= TY_TILE_NODES; stride += TY_TILE_CELLS) {
                const ty_tile_ray *own = &sheaf->rays[k * stride + line * (TY_TILE_NODES / stride)];
                double before = own->span->low - own[-stride].span->low,
                       after = own[stride].span->low - own->span->low;
                slant = ty_max(slant, fabs(before + after) / 2);
                bend = ty_max(bend, fabs(after - before));
            }
    return bend < slant / 4 ? slant : 0;
}

/* How deep under the wall the light is mostly decided: one optical depth, or half way through. */
static double skin_depth(const ty_sheaf *sheaf)
{
    ty_nodes nodes;
    ty_octet densities[3];
    double chord = INFINITY;
    for (int i = 0; i < TY_OCTET; i++) {
        const ty_tile_ray *own =
            &sheaf->rays[(i + 1) * (TY_TILE_RAYS - 1) / TY_OCTET * 7 % TY_TILE_RAYS];
        chord = ty_min(chord, ty_range_width(*own->span));
        ty_nodes_set(&nodes, i,
                     ty_ray_at(&own->ray, own->span->low + ty_min(sheaf->cell, chord) / 16));
    }
    ty_volume_sample(sheaf->volume, &nodes, densities);
    float densest = 0;
    for (int i = 0; i < TY_OCTET; i++)
        densest = fmaxf(densest, (densities[0][i] + densities[1][i] + densities[2][i]) / 3);
    return ty_min(chord / 2, 1 / (densest * ty_rgb_peak(sheaf->volume->sigma_t)));
}

/* Makes the planes follow a wall that would otherwise cut through the cells of the skin, and stripe
 * it. Returns the depths that the rays then have inside. */
static ty_range follow_wall(ty_arena *arena, ty_sheaf *sheaf, ty_tile *tile, ty_range depths)
{
    double slant = wall_slant(sheaf), skin = slant > 0 ? skin_depth(sheaf) : INFINITY;
    if (ty_max(slant, sheaf->cell) < skin / 3)
        return depths;
    float *entries = TY_NEW_ARRAY(arena, float, TY_TILE_RAYS);
    tile->entries = entries;
    tile->base = depths.low;
    sheaf->spacing = ty_clamp(skin / 3, sheaf->cell / 8, sheaf->cell);
    depths = (ty_range){0, 0};
    for (int i = 0; i < TY_TILE_RAYS; i++) {
        ty_tile_ray *own = &sheaf->rays[i];
        double entry = own->span->low;
        entries[i] = (float)(entry - tile->base);
        own->ray.origin = ty_ray_at(&own->ray, entry);
        for (ty_range *span = own->span; span < own->end; span++)
            *span = (ty_range){span->low - entry, span->high - entry};
        depths.high = ty_max(depths.high, own->end[-1].high);
    }
    return depths;
}

ty_range ty_sheaf_aim(ty_sheaf *sheaf, ty_arena *arena, ty_tile *tile)
{
    ty_range depths = follow_wall(arena, sheaf, tile, aim_rays(sheaf, &tile->key));
    if (depths.low < depths.high && sheaf->volume->bounds_pay && !tile->entries) {
        depths.low = trim(sheaf, depths.low, depths.high, 0);
        depths.high = trim(sheaf, depths.high, depths.low, 0);
    }
    return depths;
}

void ty_sheaf_space_planes(const ty_sheaf *sheaf, ty_tile *tile, ty_range depths)
{
    tile->centre = tile->entries                    ? depths.low
                   : sheaf->bulb->lamp->directional ? ty_clamp(0, depths.low, depths.high)
                                                    : depths.high;
    tile->per_reach = 1 / (TY_TILE_REACH * sheaf->spacing);
    tile->start = ty_tile_squeeze(tile, depths.low);
    double width = ty_tile_squeeze(tile, depths.high) - tile->start;
    tile->last_plane = (int)ty_clamp(ceil(width / sheaf->spacing), 2, 2 * TY_TILE_REACH);
    tile->per_plane = tile->last_plane / width;
}
