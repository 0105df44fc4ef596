#include "render/transmittance/page_rays.h"

#include "render/transmittance/attenuation_start.h"

enum { MAX_TRIM_DEPTH = 60 };

/* Slices are this many cells apart, since column density is smoother along the rays than across
 * them. */
static const double slice_spacing = 1.5;

static ty_ray light_space_ray(const ty_page_rays *rays, const ty_shadow_page_key *key, double u,
                              double v)
{
    const ty_light_point *light_point = rays->light_point;
    if (light_point->light->directional) {
        ty_vec3 anchor = rays->thread->shared->media->sampling.anchor;
        return (ty_ray){
            ty_step(ty_step(anchor, light_point->across[0], u), light_point->across[1], v),
            light_point->axis};
    }
    ty_ray ray = {.origin = light_point->position};
    int axis = key->face / 2;
    ray.direction.at[axis] = key->face % 2 ? -1 : 1;
    ray.direction.at[(axis + 1) % 3] = ldexp(u, -key->octave);
    ray.direction.at[(axis + 2) % 3] = ldexp(v, -key->octave);
    return ray;
}

void ty_page_rays_find_spans(const ty_page_rays *rays, const ty_container *container,
                             ty_page_ray *own, ty_range depths)
{
    ty_transmittance_thread *thread = rays->thread;
    ty_ray unit = {own->ray.origin, ty_scale(own->ray.direction, 1 / own->length_per_depth)};
    ty_range along = {depths.low * own->length_per_depth, depths.high * own->length_per_depth};
    if (!ty_light_point_is_attenuated(rays->light_point, container) &&
        ty_light_point_is_within(rays->light_point, container))
        along.low += ty_attenuation_start(thread->shared->scene, thread->media_thread,
                                          &(ty_ray){ty_ray_at(&unit, along.low), unit.direction},
                                          ty_range_width(along));
    if (along.low >= along.high)
        return;
    const ty_spans *spans =
        ty_container_spans(container, &thread->media_thread->probe, &unit, along);
    ty_range *kept = TY_NEW_ARRAY(thread->scratch, ty_range, spans->count);
    for (size_t i = 0; i < spans->count; i++)
        kept[i] = (ty_range){spans->items[i].low / own->length_per_depth,
                             spans->items[i].high / own->length_per_depth};
    own->span = kept;
    own->end = kept + spans->count;
}

ty_range ty_page_rays_generate(ty_page_rays *rays, const ty_shadow_page_key *key)
{
    const ty_sampling_context *sampling = &rays->thread->shared->media->sampling;
    rays->cell = ldexp(ty_shadow_page_root_cell(rays->medium), -key->level);
    rays->spacing = slice_spacing * rays->cell;
    for (int i = 0; i < TY_PAGE_RAYS; i++) {
        ty_page_ray *own = &rays->rays[i];
        int64_t u = key->u * TY_PAGE_CELLS + i % TY_PAGE_NODES,
                v = key->v * TY_PAGE_CELLS + i / TY_PAGE_NODES;
        own->ray = light_space_ray(rays, key, (double)u * rays->cell, (double)v * rays->cell);
        own->length_per_depth = ty_length(own->ray.direction);
    }
    if (!rays->light_point->light->directional)
        return (ty_range){0, ldexp(1, key->octave)};
    return (ty_range){
        ty_dot(ty_sub(rays->light_point->position, sampling->anchor), rays->light_point->axis),
        sampling->max_distance};
}

/* The depth of the middle of a planet that stops all the rays, or else INFINITY. What lies behind
 * that is in the night. */
static double night_depth(const ty_page_rays *rays)
{
    const ty_atmospheres *planets = &rays->thread->shared->media->atmospheres;
    const ty_ray *middle = &rays->rays[TY_PAGE_RAYS / 2].ray;
    for (size_t i = 0; i < planets->count && rays->light_point->light->directional; i++) {
        const ty_atmosphere *planet = &planets->items[i];
        ty_vec3 inwards = ty_sub(planet->centre, middle->origin);
        double depth = ty_dot(inwards, middle->direction),
               miss = ty_length(ty_step(inwards, middle->direction, -depth));
        if (planet->ground.count > 0 && miss + TY_PAGE_CELLS * rays->cell < planet->radii.low &&
            ty_dot(ty_sub(planet->centre, rays->light_point->position), middle->direction) >
                planet->radii.high)
            return depth;
    }
    return INFINITY;
}

/* Returns the depths at which any ray is in the container. */
static ty_range intersect_rays(ty_page_rays *rays, const ty_shadow_page_key *key)
{
    ty_range depths = ty_page_rays_generate(rays, key), inside = {INFINITY, -INFINITY};
    depths.high = ty_min(depths.high, night_depth(rays));
    for (ty_page_ray *own = rays->rays; own < rays->rays + TY_PAGE_RAYS; own++) {
        ty_page_rays_find_spans(rays, rays->medium->container, own, depths);
        if (own->span != own->end)
            inside = ty_range_join(inside, (ty_range){own->span->low, own->end[-1].high});
    }
    return inside;
}

/* Whether interval bounds show that no ray meets any density at these depths. */
static bool is_empty(const ty_page_rays *rays, ty_range depths)
{
    static const int corners[] = {0, TY_PAGE_CELLS, TY_PAGE_RAYS - TY_PAGE_NODES, TY_PAGE_RAYS - 1};
    ty_box box = ty_box_nothing();
    for (size_t i = 0; i < TY_COUNT(corners); i++) {
        const ty_ray *ray = &rays->rays[corners[i]].ray;
        box = ty_box_join(box,
                          ty_box_around(ty_ray_at(ray, depths.low), ty_ray_at(ray, depths.high)));
    }
    box = ty_box_overlap(box, rays->medium->container->bounds);
    if (ty_box_is_empty(box))
        return true;
    return ty_medium_is_empty(rays->medium, ty_medium_bound_box(rays->medium, box));
}

/* Moves from one depth towards another for as long as interval bounds show empty space. */
static double trim(const ty_page_rays *rays, double from, double to, int halvings)
{
    if (fabs(to - from) < TY_PAGE_SLICES_PER_SIDE / 4.0 * rays->spacing)
        return from;
    if (is_empty(rays, (ty_range){ty_min(from, to), ty_max(from, to)}))
        return to;
    if (halvings == MAX_TRIM_DEPTH)
        return from;
    double middle = (from + to) / 2, reached = trim(rays, from, middle, halvings + 1);
    return reached == middle ? trim(rays, middle, to, halvings + 1) : reached;
}

/* The largest difference between the entry depths of neighbouring rays, or 0 if they do not all
 * enter through one smooth surface. */
static double boundary_slope(const ty_page_rays *rays)
{
    double slope = 0, curvature = 0;
    for (int i = 0; i < TY_PAGE_RAYS; i++)
        if (rays->rays[i].span == rays->rays[i].end)
            return 0;
    for (int line = 0; line < TY_PAGE_NODES; line++)
        for (int k = 1; k < TY_PAGE_CELLS; k++)
            for (int stride = 1; stride <= TY_PAGE_NODES; stride += TY_PAGE_CELLS) {
                const ty_page_ray *own = &rays->rays[k * stride + line * (TY_PAGE_NODES / stride)];
                double before = own->span->low - own[-stride].span->low,
                       after = own[stride].span->low - own->span->low;
                slope = ty_max(slope, fabs(before + after) / 2);
                curvature = ty_max(curvature, fabs(after - before));
            }
    return curvature < slope / 4 ? slope : 0;
}

/* The thickness of the lit layer under the boundary: one mean free path, but at most half of the
 * way through. */
static double boundary_layer_depth(const ty_page_rays *rays)
{
    ty_nodes nodes;
    ty_float8 densities[3];
    double chord = INFINITY;
    for (int i = 0; i < TY_LANES; i++) {
        const ty_page_ray *own =
            &rays->rays[(i + 1) * (TY_PAGE_RAYS - 1) / TY_LANES * 7 % TY_PAGE_RAYS];
        chord = ty_min(chord, ty_range_width(*own->span));
        ty_nodes_set(&nodes, i,
                     ty_ray_at(&own->ray, own->span->low + ty_min(rays->cell, chord) / 16));
    }
    ty_medium_density(rays->medium, &nodes, densities);
    float densest = 0;
    for (int i = 0; i < TY_LANES; i++)
        densest = ty_maxf((densities[0][i] + densities[1][i] + densities[2][i]) / 3, densest);
    return ty_min(chord / 2, 1 / (densest * ty_rgb_peak(rays->medium->delta.sigma_t)));
}

/* Makes the slices follow a boundary that would otherwise cut through the cells of the lit layer,
 * and cause banding. Returns the rays' new range of depths inside the container. */
static ty_range align_with_boundary(ty_arena *arena, ty_page_rays *rays, ty_shadow_page *page,
                                    ty_range depths)
{
    double slope = boundary_slope(rays), layer = slope > 0 ? boundary_layer_depth(rays) : INFINITY;
    if (ty_max(slope, rays->cell) < layer / 3)
        return depths;
    float *entries = TY_NEW_ARRAY(arena, float, TY_PAGE_RAYS);
    page->entries = entries;
    page->base = depths.low;
    rays->spacing = ty_clamp(layer / 3, rays->cell / 8, rays->cell);
    depths = (ty_range){0, 0};
    for (int i = 0; i < TY_PAGE_RAYS; i++) {
        ty_page_ray *own = &rays->rays[i];
        double entry = own->span->low;
        entries[i] = (float)(entry - page->base);
        own->ray.origin = ty_ray_at(&own->ray, entry);
        for (ty_range *span = own->span; span < own->end; span++)
            *span = (ty_range){span->low - entry, span->high - entry};
        depths.high = ty_max(depths.high, own->end[-1].high);
    }
    return depths;
}

ty_range ty_page_rays_prepare(ty_page_rays *rays, ty_arena *arena, ty_shadow_page *page)
{
    ty_range depths = align_with_boundary(arena, rays, page, intersect_rays(rays, &page->key));
    if (depths.low < depths.high && !page->entries) {
        depths.low = trim(rays, depths.low, depths.high, 0);
        depths.high = trim(rays, depths.high, depths.low, 0);
    }
    return depths;
}

void ty_page_rays_place_slices(const ty_page_rays *rays, ty_shadow_page *page, ty_range depths)
{
    page->centre = page->entries                           ? depths.low
                   : rays->light_point->light->directional ? ty_clamp(0, depths.low, depths.high)
                                                           : depths.high;
    page->warp_rate = 1 / (TY_PAGE_SLICES_PER_SIDE * rays->spacing);
    page->start = ty_shadow_page_warp(page, depths.low);
    double width = ty_shadow_page_warp(page, depths.high) - page->start;
    page->last_slice = (int)ty_clamp(ceil(width / rays->spacing), 2, 2 * TY_PAGE_SLICES_PER_SIDE);
    page->slice_rate = page->last_slice / width;
}
