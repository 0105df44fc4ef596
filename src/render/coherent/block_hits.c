#include "render/coherent/block_hits.h"

#include "geometry/tolerance.h"
#include "medium/convex_faces.h"
#include "render/surface/shadow_ray.h"

static void aim(const ty_camera *camera, ty_block_hits *hits)
{
    const ty_camera_settings *settings = &camera->settings;
    const ty_double8 lanes = {0, 1, 2, 3, 4, 5, 6, 7};
    ty_double8 u = (lanes + (hits->block.x + 0.5)) * camera->per_column - 0.5;
    double scale = 1 / ty_magnitude(settings->direction);
    for (int row = 0; row < TY_BLOCK_ROWS; row++) {
        ty_vec3 middle =
            ty_camera_perspective(settings, 0, 0.5 - (hits->block.y + 0.5 + row) * camera->per_row);
        ty_vec8 way;
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            way.at[i] = TY_NARROW((middle.at[i] + settings->right.at[i] * u) * scale);
        hits->directions[row] = ty_vec8_scale(way, 1 / ty_float8_sqrt(ty_vec8_dot(way, way)));
        hits->block.lengths[row] = ty_float8_all(INFINITY);
        hits->leaves[row] = ty_int32x8_all(-1);
        ty_nodes_set(&hits->eye, row, settings->location);
    }
}

static void meet_simple(ty_block_hits *hits, const ty_ray8 rays[TY_BLOCK_ROWS], int number)
{
    const ty_simple_solid *solid = &hits->candidates.items[number];
    for (unsigned row = 0; row < TY_BLOCK_ROWS; row++) {
        ty_float8 *length = &hits->block.lengths[row];
        ty_simple_entry entry =
            ty_simple_solid_enter(solid, &rays[row], *length * (1 + TY_SIMPLE_COINCIDENT));
        ty_int32x8 unsure =
            entry.doubtful | (entry.distance == 0) | ty_faces_coincide(entry.distance, *length);
        hits->unsure |= ty_block_mask_of(ty_mask_bits(unsure), row);
        hits->leaves[row] =
            ty_int32x8_pick(entry.distance < *length, number * TY_MOST_SIMPLE_LEAVES + entry.leaf,
                            hits->leaves[row]);
        *length = ty_float8_min(entry.distance, *length);
    }
}

void ty_block_hits_find(ty_part_cache *parts, const ty_camera *camera, ty_block_hits *hits)
{
    ty_frustum frustum = ty_frustum_of(camera, ty_block_area(&hits->block));
    const ty_candidates *all = &hits->candidates;
    hits->unsure = ty_candidates_in_view(parts, &frustum, &hits->candidates) ? 0 : UINT64_MAX;
    if (hits->unsure)
        return;
    aim(camera, hits);
    ty_ray8 rays[TY_BLOCK_ROWS];
    for (int row = 0; row < TY_BLOCK_ROWS && all->count > 0; row++)
        rays[row] = ty_ray8_of(&hits->eye, hits->directions[row]);
    for (int i = 0; i < all->count; i++)
        if (all->items[i].count > 0)
            meet_simple(hits, rays, i);
    for (int i = 0; i < all->count; i++)
        for (unsigned row = 0; row < TY_BLOCK_ROWS && all->items[i].count == 0; row++)
            hits->unsure |= ty_block_mask_of(
                ty_mask_bits(ty_ray8_meets_box(&rays[row], &all->items[i].part->bounds,
                                               hits->block.lengths[row])),
                row);
}

/* The lanes of other leaves are spoilt. */
void ty_block_hits_touch(ty_block_hits *hits, ty_block_leaf *own)
{
    const float rounding = 0x1p-24f;
    const ty_convex *convex = own->leaf->convex;
    ty_pixel_block *block = &hits->block;
    ty_vec3 eye = ty_nodes_get(&hits->eye, 0);
    float margin =
        (float)(TY_ROUNDING * (ty_magnitude(eye) + ty_magnitude(convex->quadrics[0].centre)));
    ty_vec8 low = ty_vec8_grey(ty_float8_all(INFINITY)),
            high = ty_vec8_grey(ty_float8_all(-INFINITY));
    TY_EACH_ROW (row, own->pixels) {
        ty_int32x8 lanes = ty_mask_of(ty_block_row(own->pixels, row));
        ty_vec8 offsets =
            ty_vec8_scale(hits->directions[row], ty_float8_keep(lanes, block->lengths[row]));
        block->points[row] = hits->eye;
        ty_nodes_move(&block->points[row], offsets);
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            low.at[i] = ty_float8_pick(lanes, ty_float8_min(offsets.at[i], low.at[i]), low.at[i]);
            high.at[i] =
                ty_float8_pick(lanes, ty_float8_max(offsets.at[i], high.at[i]), high.at[i]);
        }
    }
    TY_EACH_ROW (row, own->pixels)
        block->normals[row] = ty_convex_touch(convex, &block->points[row], hits->directions[row],
                                              rounding * block->lengths[row] + margin,
                                              ty_mask_of(ty_block_row(own->pixels, row)));

    for (int i = 0; i < 3; i++) {
        own->bounds.low.at[i] = ty_float8_least(low.at[i]);
        own->bounds.high.at[i] = -ty_float8_least(-high.at[i]);
    }
    double spare = margin + TY_SIMPLE_COINCIDENT * ty_max(ty_magnitude(own->bounds.low),
                                                          ty_magnitude(own->bounds.high));
    own->bounds = (ty_box){ty_add(own->bounds.low, ty_step(eye, ty_vec(1, 1, 1), -spare)),
                           ty_add(own->bounds.high, ty_step(eye, ty_vec(1, 1, 1), spare))};
}

/* Shadow rays from a block. A ray's reach is 0 once it is blocked. */
typedef struct shadow_rays {
    ty_ray8 rays[TY_BLOCK_ROWS];
    ty_float8 reaches[TY_BLOCK_ROWS];
    ty_block_mask open, single; /* The second are to be cast one by one. */
} shadow_rays;

static void block_by_simple(ty_block_hits *hits, const ty_simple_solid *solid, shadow_rays *shadows)
{
    ty_block_mask blocked = 0;
    TY_EACH_ROW (row, shadows->open) {
        ty_simple_entry entry =
            ty_simple_solid_enter(solid, &shadows->rays[row], shadows->reaches[row]);
        ty_int32x8 is_blocked = entry.distance < INFINITY;
        hits->unsure |= ty_block_mask_of(
            ty_mask_bits(entry.doubtful | (entry.distance == 0) |
                         (is_blocked & ty_faces_coincide(entry.distance, shadows->reaches[row]))),
            row);
        shadows->reaches[row] = ty_float8_keep(~is_blocked, shadows->reaches[row]);
        blocked |= ty_block_mask_of(ty_mask_bits(is_blocked), row);
    }
    shadows->open &= ~blocked;
}

static void block_by_all(ty_block_hits *hits, const ty_candidates *all, const ty_solid *own,
                         shadow_rays *shadows)
{
    for (const ty_simple_solid *solid = all->items; solid < all->items + all->count; solid++) {
        if (solid->count > 0 && solid->part != own)
            block_by_simple(hits, solid, shadows);
        for (unsigned row = 0; row < TY_BLOCK_ROWS && solid->count == 0; row++)
            if (ty_block_row(shadows->open, row))
                shadows->single |= ty_block_mask_of(
                    ty_mask_bits(ty_ray8_meets_box(&shadows->rays[row], &solid->part->bounds,
                                                   shadows->reaches[row])),
                    row);
    }
}

/* A convex solid casts no shadow on its own lit side. */
void ty_block_shadows_cast(ty_tracer *tracer, ty_part_cache *parts, ty_block_hits *hits,
                           const ty_block_leaf *own, ty_block_mask pixels,
                           ty_chosen_lights light[TY_BLOCK_ROWS])
{
    const ty_light *source =
        &tracer->scene->lights[light[__builtin_ctzll(pixels) / TY_LANES].light[0]];
    const ty_solid *convex = own->solid->count == own->solid->body_count ? own->solid->part : NULL;
    ty_candidates all;
    bool are_few = ty_candidates_in_shaft(parts, own->bounds, source, &all);
    tracer->counts.shadow_rays += (uint64_t)__builtin_popcountll(pixels);
    if (are_few && (all.count == 0 || (all.count == 1 && all.items->part == convex)))
        return;
    shadow_rays shadows;
    shadows.open = pixels, shadows.single = are_few ? 0 : pixels;
    TY_EACH_ROW (row, pixels) {
        shadows.rays[row] = ty_ray8_of(&hits->block.points[row], light[row].direction);
        shadows.reaches[row] =
            ty_float8_keep(ty_mask_of(ty_block_row(pixels, row)), light[row].distance);
    }
    if (are_few)
        block_by_all(hits, &all, convex, &shadows);
    TY_EACH_ROW (row, pixels)
        light[row].color =
            ty_vec8_keep(ty_mask_of(ty_block_row(shadows.open, row)), light[row].color);
    TY_EACH_PIXEL (row, lane, shadows.open & shadows.single) {
        ty_vec3 point = ty_nodes_get(&hits->block.points[row], (int)lane);
        ty_light_sample to_light = ty_light_sample_at(source, point);
        ty_rgb passed = ty_tracer_shadow(tracer, source, point, &to_light);
        ty_vec8_set_color(&light[row].color, lane,
                          ty_vec8_color_at(&light[row].color, lane) * ty_rgba_of(&passed));
        tracer->counts.shadow_rays -= to_light.distance > 0;
    }
}
