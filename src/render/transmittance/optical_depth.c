#include "render/transmittance/optical_depth.h"

#include "medium/transmittance_lut.h"
#include "render/transmittance/attenuation_start.h"
#include "render/transmittance/deep_shadow_map.h"

/* Shadow rays from up to eight points to one light. As in medium/ray_interval.h, `count` is a
 * compile-time constant at each call. */
typedef struct shadow_rays {
    ty_transmittance_thread *thread;
    const ty_occluding_media *occluders;
    const ty_shadow_samples *samples;
    ty_rays rays;
    ty_ray_intervals to_light;    /* Each whole ray. */
    ty_ray_intervals to_boundary; /* Up to ty_attenuation_start(); set if `has_boundaries`. */
    bool has_boundaries;
    ty_optical_depths *depths;
} shadow_rays;

TY_INLINE void aim_at_light(shadow_rays *batch, int count)
{
    const ty_light_point *light_point = batch->occluders->light_point;
    const ty_nodes *from = &batch->rays.origin;
    ty_nodes *towards = &batch->rays.direction;
    double px = light_point->position.x, py = light_point->position.y, pz = light_point->position.z;
    if (light_point->light->directional) {
        double ax = light_point->axis.x, ay = light_point->axis.y, az = light_point->axis.z;
        TY_EACH_RAY (i, count) {
            towards->x[i] = -ax;
            towards->y[i] = -ay;
            towards->z[i] = -az;
            batch->to_light.enter[i] = 0;
            batch->to_light.exit[i] =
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
        batch->to_light.enter[i] = 0;
        batch->to_light.exit[i] = distance;
    }
}

static ty_ray ray_of(const shadow_rays *batch, int i)
{
    return (ty_ray){ty_nodes_get(&batch->rays.origin, i), ty_nodes_get(&batch->rays.direction, i)};
}

static const ty_ray_intervals *intervals_to_boundary(shadow_rays *batch, int count)
{
    for (int i = 0; i < count && !batch->has_boundaries; i++) {
        ty_ray ray = ray_of(batch, i);
        double distance = batch->to_light.exit[i];
        ty_ray back = {ty_ray_at(&ray, distance), ty_negate(ray.direction)};
        batch->to_boundary.enter[i] = 0;
        batch->to_boundary.exit[i] =
            batch->samples->wanted >> i & 1
                ? distance - ty_attenuation_start(batch->thread->shared->scene,
                                                  batch->thread->media_thread, &back, distance)
                : 0;
    }
    batch->has_boundaries = true;
    return &batch->to_boundary;
}

TY_INLINE void add_columns(shadow_rays *batch, const ty_medium *medium, const ty_float8 *columns)
{
    for (int c = 0; c < 3; c++)
        batch->depths->tau[c] += medium->sigma_t.at[c] * columns[medium->channels == 1 ? 0 : c];
    for (int c = 0; c < 3 && medium->delta.peak_fraction > 0; c++)
        batch->depths->forward_peak[c] +=
            medium->delta.forward_peak.at[c] * columns[medium->channels == 1 ? 0 : c];
}

/* Leaves the rays and intervals uninitialised, since they are large. */
TY_INLINE void start_batch(shadow_rays *batch, ty_transmittance_thread *thread,
                           const ty_occluding_media *occluders, const ty_shadow_samples *samples,
                           ty_optical_depths *depths)
{
    batch->thread = thread;
    batch->occluders = occluders;
    batch->samples = samples;
    batch->has_boundaries = false;
    batch->depths = depths;
}

/* Let F be the table's column density outwards. An interval that only rises holds F(enter) -
 * F(exit). One that descends first holds twice F at its lowest point, minus F at both ends. */
TY_INLINE void add_radial(const shadow_rays *batch, const ty_transmittance_lut *table,
                          const ty_ray_intervals *intervals, ty_float8 *columns, int count)
{
    const ty_matrix *to_unit_sphere = &table->to_unit_sphere;
    const ty_nodes *o = &batch->rays.origin, *d = &batch->rays.direction;
    enum { ENTER, EXIT, LOWEST, TERMS };
    ty_lut_rays lookups[TERMS];
    TY_EACH_RAY (i, count) {
        double x =
            TY_DOT(to_unit_sphere->row[0], o->x[i], o->y[i], o->z[i]) + to_unit_sphere->offset.x;
        double y =
            TY_DOT(to_unit_sphere->row[1], o->x[i], o->y[i], o->z[i]) + to_unit_sphere->offset.y;
        double z =
            TY_DOT(to_unit_sphere->row[2], o->x[i], o->y[i], o->z[i]) + to_unit_sphere->offset.z;
        double dx = TY_DOT(to_unit_sphere->row[0], d->x[i], d->y[i], d->z[i]);
        double dy = TY_DOT(to_unit_sphere->row[1], d->x[i], d->y[i], d->z[i]);
        double dz = TY_DOT(to_unit_sphere->row[2], d->x[i], d->y[i], d->z[i]);
        double square = dx * dx + dy * dy + dz * dz, length = 1 / sqrt(square),
               rate = square * length;
        double start = (x * dx + y * dy + z * dz) * length;
        double closest_squared = ty_max(x * x + y * y + z * z - start * start, 0),
               low = closest_squared - table->inner * table->inner;
        double from = start + intervals->enter[i] * rate, to = start + intervals->exit[i] * rate;
        length = to > from ? length : 0;
        lookups[ENTER].rho_squared[i] = (float)(low + from * from);
        lookups[ENTER].r_mu_squared[i] = (float)ty_max(from * from, -low);
        lookups[ENTER].weight[i] =
            (float)(closest_squared + from * from < 1 ? copysign(length, from) : 0);
        lookups[EXIT].rho_squared[i] = (float)(low + to * to);
        lookups[EXIT].r_mu_squared[i] = (float)ty_max(to * to, -low);
        lookups[EXIT].weight[i] =
            (float)(closest_squared + to * to < 1 ? -copysign(length, to) : 0);
        lookups[LOWEST].rho_squared[i] = (float)low;
        lookups[LOWEST].r_mu_squared[i] = (float)ty_max(0, -low);
        lookups[LOWEST].weight[i] =
            (float)(closest_squared < 1 ? copysign(length, to) - copysign(length, from) : 0);
    }
#pragma GCC unroll 3
    for (int term = 0; term < TERMS; term++)
        ty_transmittance_lut_add(table, &lookups[term], columns, count);
}

TY_INLINE void add_atmosphere(shadow_rays *batch, const ty_atmosphere *atmosphere,
                              const ty_ray_intervals *intervals, int count)
{
    ty_float8 columns[TY_LUT_CHANNELS] = {{0}}, *next = columns;
    add_radial(batch, atmosphere->table, intervals, columns, count);
    for (size_t i = 0; i < atmosphere->in_table.count; i++) {
        add_columns(batch, atmosphere->in_table.items[i], next);
        next += atmosphere->in_table.items[i]->channels;
    }
}

TY_INLINE void add_planar(const shadow_rays *batch, const ty_medium *medium,
                          const ty_ray_intervals *intervals, ty_float8 columns[3], int count)
{
    const ty_vec3 *axis = &medium->profile->line.direction;
    const ty_nodes *o = &batch->rays.origin, *d = &batch->rays.direction;
    ty_height_spans spans;
    TY_EACH_RAY (i, count) {
        double start = TY_DOT(*axis, o->x[i], o->y[i], o->z[i]),
               rate = TY_DOT(*axis, d->x[i], d->y[i], d->z[i]);
        spans.from[i] = start + rate * intervals->enter[i];
        spans.to[i] = start + rate * intervals->exit[i];
        spans.length[i] = intervals->exit[i] - intervals->enter[i];
    }
    ty_density_profile_add_columns(medium->profile, medium->channels, &spans, columns, count);
}

static bool has_shadow_map(const ty_medium *medium)
{
    return medium->attenuates && medium->field && !medium->profile;
}

static bool needs_intervals(const ty_medium *medium)
{
    return medium->attenuates && medium->container->has_closed_form &&
           (!medium->field || (medium->profile && !medium->profile->fills));
}

TY_INLINE void add_intervals(shadow_rays *batch, const ty_container *container,
                             const ty_ray_intervals *intervals, int count)
{
    for (const ty_medium *medium = container->media;
         medium < container->media + container->medium_count; medium++) {
        if (!needs_intervals(medium))
            continue;
        ty_float8 columns[3] = {{0}};
        float *lengths = (float *)columns;
        if (!medium->field)
            TY_EACH_RAY (i, count)
                lengths[i] = (float)ty_max(intervals->exit[i] - intervals->enter[i], 0);
        else if (medium->profile->radial)
            add_radial(batch, medium->profile->table, intervals, columns, count);
        else
            add_planar(batch, medium, intervals, columns, count);
        add_columns(batch, medium, columns);
    }
}

TY_INLINE void add_convex(shadow_rays *batch, const ty_container *container,
                          const ty_ray_intervals *reach, int count)
{
    ty_ray_intervals parts[2];
    TY_EACH_RAY (i, count) {
        parts[0].enter[i] = reach->enter[i];
        parts[0].exit[i] = reach->exit[i];
    }
    ty_ray_intervals_clip(&parts[0], &batch->rays, &container->convex->body, count);
    if (container->convex->hole) {
        ty_ray_intervals hole = parts[0];
        ty_ray_intervals_clip(&hole, &batch->rays, container->convex->hole, count);
        TY_EACH_RAY (i, count) {
            double exit = parts[0].exit[i];
            bool crosses_hole = hole.enter[i] < hole.exit[i];
            parts[0].exit[i] = crosses_hole ? hole.enter[i] : exit;
            parts[1].enter[i] = crosses_hole ? hole.exit[i] : exit;
            parts[1].exit[i] = exit;
        }
    }
    for (int part = 0; part < (container->convex->hole ? 2 : 1); part++)
        add_intervals(batch, container, &parts[part], count);
}

/* Finds each ray's spans in the solid, then adds all the first spans as one batch, all the second
 * spans, and so on. */
TY_INLINE void add_solid(shadow_rays *batch, const ty_container *container,
                         const ty_ray_intervals *reach, int count)
{
    ty_arena *scratch = batch->thread->scratch;
    ty_arena_mark mark = scratch->top;
    TY_LIST(ty_ray_intervals) rounds = {0};
    for (int i = 0; i < count; i++) {
        if (!(batch->samples->wanted >> i & 1) || reach->exit[i] <= 0)
            continue;
        ty_ray ray = ray_of(batch, i);
        const ty_spans *spans = ty_container_spans(container, &batch->thread->media_thread->probe,
                                                   &ray, (ty_range){0, reach->exit[i]});
        for (size_t k = 0; k < spans->count; k++) {
            if (k == rounds.count)
                TY_PUSH(scratch, rounds) = (ty_ray_intervals){0};
            rounds.items[k].enter[i] = spans->items[k].low;
            rounds.items[k].exit[i] = spans->items[k].high;
        }
    }
    for (size_t k = 0; k < rounds.count; k++)
        add_intervals(batch, container, &rounds.items[k], count);
    ty_arena_rewind(scratch, mark);
}

TY_INLINE void add_occluder(shadow_rays *batch, const ty_occluding_medium *occluder, int count)
{
    const ty_container *container = occluder->container;
    const ty_ray_intervals *reach = occluder->holds_light_point && container->has_closed_form
                                        ? intervals_to_boundary(batch, count)
                                        : &batch->to_light;
    if (container->atmosphere)
        add_atmosphere(batch, container->atmosphere, reach, count);
    bool has_interval_media = false;
    for (const ty_medium *medium = container->media;
         medium < container->media + container->medium_count; medium++) {
        has_interval_media |= needs_intervals(medium);
        if (!medium->attenuates || needs_intervals(medium) || medium->in_atmosphere_table ||
            (batch->samples->skips_fine_shadows && container->high_frequency &&
             has_shadow_map(medium)))
            continue;
        ty_float8 columns[3] = {{0}};
        if (medium->profile)
            add_radial(batch, medium->profile->table, reach, columns, count);
        else
            TY_KERNEL(ty_deep_shadow_map_add)
        (batch->thread, medium, batch->occluders->light_point, batch->samples, columns);
        add_columns(batch, medium, columns);
    }
    if (has_interval_media && container->convex)
        add_convex(batch, container, reach, count);
    else if (has_interval_media)
        add_solid(batch, container, reach, count);
}

bool TY_KERNEL(ty_optical_depth)(ty_transmittance_thread *thread,
                                 const ty_occluding_media *occluders,
                                 const ty_shadow_samples *samples, ty_optical_depths *depths)
{
    shadow_rays batch;
    start_batch(&batch, thread, occluders, samples, depths);
    bool occluded = false;
    for (size_t i = 0; i < occluders->list.count; i++) {
        const ty_occluding_medium *occluder = &occluders->list.items[i];
        if (occluder->along.high <= samples->along.low ||
            occluder->along.low >= samples->along.high)
            continue;
        if (!occluded) {
            batch.rays.origin = *samples->nodes;
            aim_at_light(&batch, TY_LANES);
        }
        occluded = true;
        add_occluder(&batch, occluder, TY_LANES);
    }
    return occluded;
}

void TY_KERNEL(ty_fine_optical_depth)(ty_transmittance_thread *thread,
                                      const ty_occluding_media *occluders,
                                      const ty_shadow_samples *samples, ty_vec8 *tau)
{
    *tau = (ty_vec8){0};
    for (const ty_occluding_medium *own = occluders->list.items; own < TY_END(occluders->list);
         own++) {
        const ty_container *container = own->container;
        if (!container->high_frequency || own->along.high <= samples->along.low ||
            own->along.low >= samples->along.high)
            continue;
        for (const ty_medium *medium = container->media;
             medium < container->media + container->medium_count; medium++) {
            if (!has_shadow_map(medium))
                continue;
            ty_float8 columns[3] = {{0}};
            TY_KERNEL(ty_deep_shadow_map_add)
            (thread, medium, occluders->light_point, samples, columns);
#pragma GCC unroll 3
            for (int c = 0; c < 3; c++)
                tau->at[c] += medium->sigma_t.at[c] * columns[medium->channels == 1 ? 0 : c];
        }
    }
}

static ty_rgb transmittance_at_point(ty_transmittance_thread *thread,
                                     const ty_occluding_media *occluders, ty_vec3 point,
                                     const ty_footprint *footprint)
{
    ty_optical_depths depths = {0};
    shadow_rays batch;
    ty_shadow_samples samples = {&batch.rays.origin, 1, .footprint = footprint};
    start_batch(&batch, thread, occluders, &samples, &depths);
    for (int i = 0; i < TY_LANES; i++)
        ty_nodes_set(&batch.rays.origin, i, point);

    aim_at_light(&batch, 1);
    for (size_t i = 0; i < occluders->list.count; i++)
        add_occluder(&batch, &occluders->list.items[i], 1);
    ty_float8 passed =
        ty_float8_exp(-(ty_float8){depths.tau[0][0], depths.tau[1][0], depths.tau[2][0]});
    return ty_rgb_of(passed[0], passed[1], passed[2]);
}

const ty_transmittance_kernels TY_KERNEL(ty_transmittance_kernels) = {
    .at_nodes = TY_KERNEL(ty_optical_depth), .at_point = transmittance_at_point};
