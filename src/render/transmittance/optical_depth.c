#include "render/transmittance/optical_depth.h"

#include "medium/transmittance_lut.h"
#include "render/transmittance/attenuation_start.h"
#include "render/transmittance/deep_shadow_map.h"

/* Shadow rays from some points to one bulb. As in chord.h, `count` is a constant at each call. */
typedef struct bundle {
    ty_media_cursor *cursor;
    const ty_occluding_media *occluders;
    unsigned wanted;
    ty_rays rays;
    ty_ray_intervals whole;  /* Up to the bulb. */
    ty_ray_intervals walled; /* Up to the first wall from the bulb, once `has_walls`. */
    bool has_walls;
    ty_optical_depths *depths;
} bundle;

TY_INLINE void aim(bundle *b, int count)
{
    const ty_light_point *light_point = b->occluders->light_point;
    const ty_nodes *from = &b->rays.origin;
    ty_nodes *towards = &b->rays.direction;
    double px = light_point->position.x, py = light_point->position.y, pz = light_point->position.z;
    if (light_point->light->directional) {
        double ax = light_point->axis.x, ay = light_point->axis.y, az = light_point->axis.z;
        TY_EACH_RAY (i, count) {
            towards->x[i] = -ax;
            towards->y[i] = -ay;
            towards->z[i] = -az;
            b->whole.enter[i] = 0;
            b->whole.exit[i] =
                ty_max((from->x[i] - px) * ax + (from->y[i] - py) * ay + (from->z[i] - pz) * az, 0);
        }
        return;
    }
    TY_EACH_RAY (i, count) {
        double x = px - from->x[i], y = py - from->y[i], z = pz - from->z[i];
        double distance = sqrt(x * x + y * y + z * z + 1e-200), scale = 1 / distance;
        towards->x[i] = x * scale;
        towards->y[i] = y * scale;
        towards->z[i] = z * scale;
        b->whole.enter[i] = 0;
        b->whole.exit[i] = distance;
    }
}

static ty_ray ray_of(const bundle *b, int i)
{
    return (ty_ray){ty_nodes_get(&b->rays.origin, i), ty_nodes_get(&b->rays.direction, i)};
}

static const ty_ray_intervals *walled_chords(bundle *b, int count)
{
    for (int i = 0; i < count && !b->has_walls; i++) {
        ty_ray ray = ray_of(b, i);
        double distance = b->whole.exit[i];
        ty_ray back = {ty_ray_at(&ray, distance), ty_negate(ray.direction)};
        b->walled.enter[i] = 0;
        b->walled.exit[i] =
            b->wanted >> i & 1 ? distance - ty_attenuation_start(b->cursor, &back, distance) : 0;
    }
    b->has_walls = true;
    return &b->walled;
}

TY_INLINE void add_columns(bundle *b, const ty_medium *medium, const ty_float8 columns[3])
{
    for (int c = 0; c < 3; c++)
        b->depths->tau[c] += medium->sigma_t.at[c] * columns[medium->channels == 1 ? 0 : c];
    for (int c = 0; c < 3 && medium->orders != TY_ORDERS_ONE; c++) {
        b->depths->peak[c] += medium->delta.peak.at[c] * columns[medium->channels == 1 ? 0 : c];
        b->depths->drift[c] += medium->delta.drift.at[c] * columns[medium->channels == 1 ? 0 : c];
    }
}

/* Leaves the rays and chords, which are large, as they are. */
TY_INLINE void begin(bundle *b, ty_media_cursor *cursor, const ty_occluding_media *occluders,
                     unsigned wanted, ty_optical_depths *depths)
{
    b->cursor = cursor;
    b->occluders = occluders;
    b->wanted = wanted;
    b->has_walls = false;
    b->depths = depths;
}

/* With F the table's integral outwards, a chord holds F(enter) - F(exit) if it only rises. One that
 * falls first holds twice F at its lowest point, less F at both of its ends. */
TY_INLINE void add_radial(const bundle *b, const ty_medium *medium, const ty_ray_intervals *chords,
                          ty_float8 columns[3], int count)
{
    const ty_transmittance_lut *table = medium->profile->table;
    const ty_matrix *to_ball = &table->to_ball;
    const ty_nodes *o = &b->rays.origin, *d = &b->rays.direction;
    enum { ENTER, EXIT, LOWEST, TERMS };
    ty_lut_rays lines[TERMS];
    TY_EACH_RAY (i, count) {
        double x = TY_DOT(to_ball->row[0], o->x[i], o->y[i], o->z[i]) + to_ball->offset.x;
        double y = TY_DOT(to_ball->row[1], o->x[i], o->y[i], o->z[i]) + to_ball->offset.y;
        double z = TY_DOT(to_ball->row[2], o->x[i], o->y[i], o->z[i]) + to_ball->offset.z;
        double dx = TY_DOT(to_ball->row[0], d->x[i], d->y[i], d->z[i]);
        double dy = TY_DOT(to_ball->row[1], d->x[i], d->y[i], d->z[i]);
        double dz = TY_DOT(to_ball->row[2], d->x[i], d->y[i], d->z[i]);
        double square = dx * dx + dy * dy + dz * dz, length = 1 / sqrt(square),
               rate = square * length;
        double past = (x * dx + y * dy + z * dz) * length;
        double miss = ty_max(x * x + y * y + z * z - past * past, 0),
               low = miss - table->inner * table->inner;
        double from = past + chords->enter[i] * rate, to = past + chords->exit[i] * rate;
        length = to > from ? length : 0;
        lines[ENTER].above[i] = (float)(low + from * from);
        lines[ENTER].rise[i] = (float)ty_max(from * from, -low);
        lines[ENTER].factor[i] = (float)(miss + from * from < 1 ? copysign(length, from) : 0);
        lines[EXIT].above[i] = (float)(low + to * to);
        lines[EXIT].rise[i] = (float)ty_max(to * to, -low);
        lines[EXIT].factor[i] = (float)(miss + to * to < 1 ? -copysign(length, to) : 0);
        lines[LOWEST].above[i] = (float)low;
        lines[LOWEST].rise[i] = (float)ty_max(0, -low);
        lines[LOWEST].factor[i] =
            (float)(miss < 1 ? copysign(length, to) - copysign(length, from) : 0);
    }
#pragma GCC unroll 3
    for (int term = 0; term < TERMS; term++)
        ty_transmittance_lut_add(table, medium->channels, &lines[term], columns, count);
}

TY_INLINE void add_planar(const bundle *b, const ty_medium *medium, const ty_ray_intervals *chords,
                          ty_float8 columns[3], int count)
{
    const ty_vec3 *axis = &medium->profile->line.direction;
    const ty_nodes *o = &b->rays.origin, *d = &b->rays.direction;
    ty_height_spans climbs;
    TY_EACH_RAY (i, count) {
        double start = TY_DOT(*axis, o->x[i], o->y[i], o->z[i]),
               rate = TY_DOT(*axis, d->x[i], d->y[i], d->z[i]);
        climbs.from[i] = start + rate * chords->enter[i];
        climbs.to[i] = start + rate * chords->exit[i];
        climbs.length[i] = chords->exit[i] - chords->enter[i];
    }
    ty_density_profile_add_columns(medium->profile, medium->channels, &climbs, columns, count);
}

static bool needs_chords(const ty_medium *medium)
{
    return medium->dims && !medium->is_aggregate &&
           (!medium->field || (medium->profile && !medium->profile->fills));
}

TY_INLINE void add_chords(bundle *b, const ty_container *container, const ty_ray_intervals *chords,
                          int count)
{
    for (const ty_medium *medium = container->media;
         medium < container->media + container->medium_count; medium++) {
        if (!needs_chords(medium))
            continue;
        ty_float8 columns[3] = {{0}};
        float *lengths = (float *)columns;
        if (!medium->field)
            TY_EACH_RAY (i, count)
                lengths[i] = (float)ty_max(chords->exit[i] - chords->enter[i], 0);
        else if (medium->profile->radial)
            add_radial(b, medium, chords, columns, count);
        else
            add_planar(b, medium, chords, columns, count);
        add_columns(b, medium, columns);
    }
}

TY_INLINE void add_hull(bundle *b, const ty_container *container, const ty_ray_intervals *reach,
                        int count)
{
    ty_ray_intervals parts[2];
    TY_EACH_RAY (i, count) {
        parts[0].enter[i] = reach->enter[i];
        parts[0].exit[i] = reach->exit[i];
    }
    ty_ray_intervals_clip(&parts[0], &b->rays, &container->convex->body, count);
    if (container->convex->hole) {
        ty_ray_intervals hole = parts[0];
        ty_ray_intervals_clip(&hole, &b->rays, container->convex->hole, count);
        TY_EACH_RAY (i, count) {
            double exit = parts[0].exit[i];
            bool pierced = hole.enter[i] < hole.exit[i];
            parts[0].exit[i] = pierced ? hole.enter[i] : exit;
            parts[1].enter[i] = pierced ? hole.exit[i] : exit;
            parts[1].exit[i] = exit;
        }
    }
    for (int part = 0; part < (container->convex->hole ? 2 : 1); part++)
        add_chords(b, container, &parts[part], count);
}

/* Asks the solid ray by ray, then adds every ray's first span, every ray's second, and so on. */
TY_INLINE void add_solid(bundle *b, const ty_container *container, const ty_ray_intervals *reach,
                         int count)
{
    ty_arena *scratch = b->cursor->scratch;
    ty_arena_mark mark = scratch->top;
    TY_LIST(ty_ray_intervals) rounds = {0};
    for (int i = 0; i < count; i++) {
        if (!(b->wanted >> i & 1) || reach->exit[i] <= 0)
            continue;
        ty_ray ray = ray_of(b, i);
        const ty_spans *spans =
            ty_container_spans(container, &b->cursor->probe, &ray, (ty_range){0, reach->exit[i]});
        for (size_t k = 0; k < spans->count; k++) {
            if (k == rounds.count)
                TY_PUSH(scratch, rounds) = (ty_ray_intervals){0};
            rounds.items[k].enter[i] = spans->items[k].low;
            rounds.items[k].exit[i] = spans->items[k].high;
        }
    }
    for (size_t k = 0; k < rounds.count; k++)
        add_chords(b, container, &rounds.items[k], count);
    ty_arena_rewind(scratch, mark);
}

TY_INLINE void add_occluder(bundle *b, const ty_occluding_medium *occluder, int count)
{
    const ty_container *container = occluder->container;
    const ty_ray_intervals *reach =
        occluder->holds_light_point && container->has_formula ? walled_chords(b, count) : &b->whole;
    bool chorded = false;
    for (const ty_medium *medium = container->media;
         medium < container->media + container->medium_count; medium++) {
        chorded |= needs_chords(medium);
        if (!medium->dims || needs_chords(medium))
            continue;
        ty_float8 columns[3] = {{0}};
        if (medium->profile)
            add_radial(b, medium, reach, columns, count);
        else
            TY_KERNEL(ty_deep_shadow_map_add)
        (b->cursor, medium, b->occluders->light_point, &b->rays.origin, b->wanted, columns);
        add_columns(b, medium, columns);
    }
    if (chorded && container->convex)
        add_hull(b, container, reach, count);
    else if (chorded)
        add_solid(b, container, reach, count);
}

bool TY_KERNEL(ty_depth_of_panel)(ty_media_cursor *cursor, const ty_occluding_media *occluders,
                                  ty_range panel, const ty_nodes *nodes, unsigned wanted,
                                  ty_optical_depths *depths)
{
    bundle b;
    begin(&b, cursor, occluders, wanted, depths);
    bool blocked = false;
    for (size_t i = 0; i < occluders->list.count; i++) {
        const ty_occluding_medium *occluder = &occluders->list.items[i];
        if (occluder->along.high <= panel.low || occluder->along.low >= panel.high)
            continue;
        if (!blocked) {
            b.rays.origin = *nodes;
            aim(&b, TY_LANES);
        }
        blocked = true;
        add_occluder(&b, occluder, TY_LANES);
    }
    return blocked;
}

ty_light_transmittance TY_KERNEL(ty_transmittance_to_point)(ty_media_cursor *cursor,
                                                            const ty_occluding_media *occluders,
                                                            ty_vec3 point)
{
    ty_optical_depths depths = {0};
    bundle b;
    begin(&b, cursor, occluders, 1, &depths);
    ty_nodes_set(&b.rays.origin, 0, point);
    aim(&b, 1);
    for (size_t i = 0; i < occluders->list.count; i++)
        add_occluder(&b, &occluders->list.items[i], 1);
    ty_float8 both = {0};
    for (int c = 0; c < 3; c++) {
        both[c] = depths.tau[c][0] + depths.peak[c][0];
        both[4 + c] = depths.tau[c][0];
    }
    ty_float8 passed = ty_float8_exp(-both);
    ty_rgb direct = ty_rgb_of(passed[0], passed[1], passed[2]);
    return (ty_light_transmittance){direct,
                                    ty_rgb_sub(ty_rgb_of(passed[4], passed[5], passed[6]), direct)};
}
