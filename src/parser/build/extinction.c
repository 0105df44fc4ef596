#include "parser/build/extinction.h"

#include "geometry/distance/distance.h"
#include "medium/container_solid.h"
#include "scene/placement.h"

/* For the grid of a soft edge that has no formula. */
static const double most_fade_nodes = 1 << 19;

static void add_term(ty_parser *p, ty_extinction *sum, const ty_density *density,
                     ty_rgb coefficient, const ty_solid *container)
{
    const ty_field *field = ty_field_of_medium(ty_build_compiler(p), density);
    TY_PUSH(p->arena, *sum) = (ty_extinction_term){field, coefficient, container};
}

void ty_extinction_add_densities(ty_parser *p, ty_extinction *sum,
                                 const ty_pigment *const *densities, size_t count,
                                 const ty_transform *outer)
{
    add_term(p, sum, &(ty_density){densities, count, outer, .physical = true}, ty_rgb_all(1), NULL);
}

static void add_medium(ty_parser *p, ty_extinction *sum, const ty_medium_description *described,
                       const ty_container_instance *instance)
{
    ty_medium_description medium = ty_medium_in_units(*described, ty_build_settings(p).mm_per_unit);
    ty_rgb coefficient = ty_rgb_step(medium.absorption, medium.scattering, medium.extinction);
    if (ty_rgb_peak(coefficient) <= 0)
        return;
    ty_fade fade = {ty_container_solid(p->arena, instance), medium.fade_distance,
                    .most_nodes = most_fade_nodes};
    ty_edge_fade edge_fade = {ty_fade_emit, &fade};
    ty_density density = {medium.densities, medium.density_count,
                          ty_placement_then(p->arena, medium.transform, instance->outer),
                          medium.physical, .edge_fade = fade.distance > 0 ? &edge_fade : NULL};
    add_term(p, sum, &density, coefficient, fade.solid);
}

/* The recursion is bounded, since CSG depth is limited when the shape is built. */
static void add_instance(ty_parser *p, ty_extinction *sum, const ty_container_instance *instance)
{
    const ty_interior *interior = instance->object->interior;
    const ty_shape *shape = &instance->object->shape;
    ty_check_cancel(p->errors);
    for (size_t i = 0; interior && i < interior->media_count; i++)
        add_medium(p, sum, &interior->media[i], instance);
    if (shape->kind == TY_SHAPE_PRIMITIVE)
        return;
    ty_csg_clip clip = {shape, instance->outer, instance->csg_clip};
    bool clips = shape->kind == TY_SHAPE_INTERSECTION || shape->kind == TY_SHAPE_DIFFERENCE ||
                 shape->clipped_by;
    ty_container_instance part = {
        .outer = ty_placement_then(p->arena, shape->transform, instance->outer),
        .csg_clip = clips ? &clip : instance->csg_clip};
    for (size_t i = 0; i < shape->child_count; i++) {
        part.object = ty_object_of(shape->children[i]);
        add_instance(p, sum, &part);
    }
}

void ty_extinction_add_object(ty_parser *p, ty_extinction *sum, const ty_object *object,
                              const ty_transform *outer)
{
    add_instance(p, sum, &(ty_container_instance){.object = object, .outer = outer});
}

typedef struct sampler {
    const ty_extinction *sum;
    ty_box box;
    ty_grid_source source;
} sampler;

static ty_vec3 centre_of(const sampler *s, size_t x, size_t y, size_t z)
{
    ty_vec3 centre = ty_vec((double)x + 0.5, (double)y + 0.5, (double)z + 0.5);
    for (int i = 0; i < 3; i++)
        centre.at[i] =
            ty_lerp(s->box.low.at[i], s->box.high.at[i], centre.at[i] / (double)s->source.size[i]);
    return centre;
}

static bool term_may_hold(const sampler *s, const ty_extinction_term *term, const size_t corner[3])
{
    const size_t far = TY_GRID_TILE - 1;
    ty_box box = {centre_of(s, corner[0], corner[1], corner[2]),
                  centre_of(s, corner[0] + far, corner[1] + far, corner[2] + far)};
    const ty_solid *container = term->container;
    if (container && !container->outside && ty_box_is_empty(ty_box_overlap(box, container->bounds)))
        return false;
    ty_range bounds[TY_MOST_CHANNELS] = {{0}};
    ty_field_bound(term->density, box, bounds);
    return bounds[0].high > 0 || bounds[1].high > 0 || bounds[2].high > 0;
}

static bool may_hold(void *context, const size_t corner[3])
{
    const sampler *s = context;
    ty_check_cancel_here();
    for (size_t i = 0; i < s->sum->count; i++)
        if (term_may_hold(s, &s->sum->items[i], corner))
            return true;
    return false;
}

/* Adds the values of a tile's row, from `first` on, where they are within the container. */
static void add_row(const ty_solid *container, ty_probe *probe, const ty_points *points,
                    size_t first, const float *values, float *tile)
{
    ty_ray ray = {ty_vec(points->x[first], points->y[first], points->z[first]), ty_vec(1, 0, 0)};
    const ty_spans *spans = NULL;
    for (size_t i = first; i < first + TY_GRID_TILE; i++) {
        if (!(values[i] > 0))
            continue;
        if (container && !spans)
            spans = ty_solid_spans(container, probe, &ray, (ty_range){-INFINITY, INFINITY});
        bool inside = !container;
        double along = points->x[i] - ray.origin.x;
        for (size_t k = 0; spans && k < spans->count; k++)
            inside |= along >= spans->items[k].low && along < spans->items[k].high;
        tile[i] += inside ? values[i] : 0;
    }
}

static void add_values(const ty_extinction_term *term, const ty_points *points, ty_arena *scratch,
                       float *tile)
{
    float channels[3][TY_GRID_TILE_VOXELS], *values = channels[0];
    ty_field_batch(term->density, points, (float *const[]){channels[0], channels[1], channels[2]});
    bool grey = ty_field_channels(term->density) == 1;
    for (size_t i = 0; i < TY_GRID_TILE_VOXELS; i++) {
        double total = 0;
        for (int c = 0; c < 3; c++)
            total += (double)term->coefficient.at[c] * channels[grey ? 0 : c][i];
        values[i] = (float)ty_min(total / 3, TY_DENSEST);
    }
    ty_probe probe = {.arena = scratch};
    for (size_t first = 0; first < TY_GRID_TILE_VOXELS; first += TY_GRID_TILE)
        add_row(term->container, &probe, points, first, values, tile);
}

static void fill(void *context, const size_t corner[3], float *tile, ty_arena *scratch)
{
    const sampler *s = context;
    double at[3][TY_GRID_TILE_VOXELS];
    for (size_t i = 0; i < TY_GRID_TILE; i++) {
        ty_vec3 centre = centre_of(s, corner[0] + i, corner[1] + i, corner[2] + i);
        for (size_t j = 0; j < TY_GRID_TILE; j++)
            for (size_t k = 0; k < TY_GRID_TILE; k++) {
                at[0][ty_grid_place_in_tile(i, j, k)] = centre.x;
                at[1][ty_grid_place_in_tile(j, i, k)] = centre.y;
                at[2][ty_grid_place_in_tile(j, k, i)] = centre.z;
            }
    }
    memset(tile, 0, TY_GRID_TILE_VOXELS * sizeof *tile);
    for (const ty_extinction_term *term = s->sum->items; term < TY_END(*s->sum); term++)
        if (s->sum->count == 1 || term_may_hold(s, term, corner))
            add_values(term, &(ty_points){at[0], at[1], at[2], .count = TY_GRID_TILE_VOXELS},
                       scratch, tile);
}

const ty_grid *ty_extinction_grid(ty_parser *p, const ty_extinction *sum, ty_box box,
                                  const size_t size[3])
{
    sampler s = {
        sum, box, {{size[0], size[1], size[2]}, &s, may_hold, fill, .always_sparse = true}};
    return ty_grid_make(p->arena, &s.source, p->pool);
}
