#include "render/visibility/shadow_map.h"

#include "base/monitor.h"
#include "base/vec8.h"
#include "geometry/primitive.h"

/* A map is made for between these many triangles. */
static const size_t fewest_facets = 50000, most_facets = 30000000;

/* It has so many texels for each triangle, up to a limit. */
static const double texels_per_facet = 16, most_texels = 1 << 22;

/* A ray must cross this many texels within its precision. */
static const double texels_per_precision = 4;

/* Each thread draws about so many strips of rows. */
enum { STRIPS_PER_THREAD = 3 };

struct ty_shadow_map {
    const ty_solid *world;
    ty_matrix to_map; /* x and y are in texels, and z is a length towards the light. */
    int size[2];
    double top;     /* No triangle has a greater z. */
    float *heights; /* The greatest z of any triangle, which is above 0; or else 0. */
};

bool ty_shadow_map_holds(const ty_shadow_map *map, const ty_solid *part)
{
    if (!ty_solid_has_child(map->world, part))
        return false;
    return part->kind == TY_SOLID_LEAF && !part->clip && part->label.opaque &&
           !(part->label.flags & TY_OBJECT_NO_SHADOW) && part->primitive.type->facets &&
           !part->primitive.type->body;
}

static bool meets_any(void *context, const ty_box *box)
{
    (void)context, (void)box;
    return true;
}

/* The x at which a line between two corners crosses a y. */
static double crossing(ty_vec3 from, ty_vec3 to, double y)
{
    return to.y > from.y ? ty_lerp(from.x, to.x, (y - from.y) / (to.y - from.y)) : to.x;
}

static void order_by_y(ty_vec3 *first, ty_vec3 *second)
{
    ty_vec3 other = *first;
    if (first->y > second->y)
        *first = *second, *second = other;
}

typedef struct drawing {
    const ty_shadow_map *map;
    ty_matrix to_map; /* From the mesh's own space. */
    int first, end;   /* The rows of the strip. */
} drawing;

/* Raises the texels whose centres the triangle covers. */
static bool draw_facet(void *context, const ty_vec3 corners[3])
{
    const drawing *own = context;
    ty_vec3 a = ty_matrix_point(&own->to_map, corners[0]),
            b = ty_matrix_point(&own->to_map, corners[1]),
            c = ty_matrix_point(&own->to_map, corners[2]);
    order_by_y(&a, &b), order_by_y(&b, &c), order_by_y(&a, &b);
    ty_vec3 normal = ty_cross(ty_sub(b, a), ty_sub(c, a)), slope = ty_scale(normal, -1 / normal.z);
    double top = ty_max(a.z, ty_max(b.z, c.z));
    for (int y = (int)ty_max(a.y + 0.5, own->first); y + 0.5 < c.y && y < own->end && normal.z != 0;
         y++) {
        double middle = y + 0.5, first = crossing(a, c, middle),
               second = middle < b.y ? crossing(a, b, middle) : crossing(b, c, middle);
        float *row = own->map->heights + (size_t)y * (size_t)own->map->size[0];
        for (int x = (int)(ty_min(first, second) + 0.5); x + 0.5 < ty_max(first, second); x++)
            row[x] = (float)ty_max(
                ty_min(a.z + slope.x * (x + 0.5 - a.x) + slope.y * (middle - a.y), top), row[x]);
    }
    return true;
}

typedef struct caster {
    const ty_solid *part;
    ty_range across; /* What it covers of the map's y, before that is laid out. */
} caster;

typedef struct builder {
    ty_shadow_map map;
    TY_LIST(caster) casters;
    double texel;
    size_t strips;
} builder;

static void draw_part(const ty_solid *part, drawing own)
{
    ty_box all = ty_box_everything();
    if (part->to_local)
        own.to_map = ty_matrix_then(&part->transform->forward, &own.to_map);
    ty_slab strip = {own.to_map.row[1],
                     {own.first - own.to_map.offset.y, own.end - own.to_map.offset.y}};
    part->primitive.type->facets(
        part->primitive.data,
        &(ty_facet_query){&(ty_bvh_region){&all, &strip, 1}, meets_any, draw_facet, &own});
}

static void draw_strip(void *context, size_t strip, ty_worker *worker)
{
    const builder *b = context;
    size_t rows = (size_t)b->map.size[1];
    drawing own = {&b->map, b->map.to_map, (int)(strip * rows / b->strips),
                   (int)((strip + 1) * rows / b->strips)};
    ty_range across = {(own.first - own.to_map.offset.y) * b->texel,
                       (own.end - own.to_map.offset.y) * b->texel};
    for (const caster *at = b->casters.items; at < TY_END(b->casters); at++) {
        ty_check_cancel(&worker->errors);
        if (at->across.low < across.high && at->across.high > across.low)
            draw_part(at->part, own);
    }
}

/* Lays the map over a box in the light's frame, with a border of empty texels. Returns the
 * width of one. */
static double lay_out(ty_shadow_map *map, ty_box bounds, size_t facets)
{
    ty_vec3 size = ty_box_size(bounds);
    double texels = ty_min(texels_per_facet * (double)facets, most_texels);
    double texel = ty_max(sqrt(size.x * size.y / texels), 16 * ty_magnitude(size) / texels);
    for (int i = 0; i < 2; i++) {
        map->size[i] = (int)(size.at[i] / texel) + 5;
        map->to_map.row[i] = ty_scale(map->to_map.row[i], 1 / texel);
        map->to_map.offset.at[i] = 2 - bounds.low.at[i] / texel;
    }
    map->to_map.offset.z = texel - bounds.low.z;
    map->top = size.z + texel;
    return texel;
}

const ty_shadow_map *ty_shadow_map_make(ty_arena *arena, ty_pool *pool, const ty_solid *world,
                                        const ty_light *light)
{
    if (!light->directional || light->is_area || light->projector)
        return NULL;
    ty_vec3 up = ty_negate(light->source.axis), across = ty_unit(ty_perpendicular(up));
    builder b = {.map = {world, .to_map.row = {across, ty_cross(up, across), up}},
                 .strips = STRIPS_PER_THREAD * pool->size};
    ty_arena *scratch = ty_arena_nest(arena);
    ty_box bounds = ty_box_nothing();
    size_t facets = 0;
    for (const ty_solid *part = world->children; part < world->children + world->child_count;
         part++)
        if (ty_shadow_map_holds(&b.map, part)) {
            ty_box own = ty_matrix_box(&b.map.to_map, part->bounds);
            TY_PUSH(scratch, b.casters) = (caster){part, {own.low.y, own.high.y}};
            facets += part->primitive.type->facet_count(part->primitive.data);
            bounds = ty_box_join(bounds, own);
        }
    bool is_worth_it = facets >= fewest_facets && facets <= most_facets &&
                       ty_box_is_finite(bounds) &&
                       bounds.high.z <= ty_dot(up, light->source.position);
    if (is_worth_it) {
        b.texel = lay_out(&b.map, bounds, facets);
        b.map.heights =
            TY_POOL_ARRAY(pool, arena, float, (size_t)b.map.size[0] * (size_t)b.map.size[1]);
        ty_pool_run(pool, b.strips, draw_strip, &b);
    }
    ty_arena_free(scratch);
    return is_worth_it ? TY_CLONE(arena, &b.map) : NULL;
}

/* The texels that a ray crosses for each unit of its length. */
static double speed_of(ty_vec3 direction)
{
    return ty_max(fabs(direction.x), fabs(direction.y));
}

bool ty_shadow_map_resolves(const ty_shadow_map *map, const ty_ray *ray, double precision)
{
    return precision * speed_of(ty_matrix_direction(&map->to_map, ray->direction)) >=
           texels_per_precision;
}

/* The part of some packets of even steps that is lit. */
static float lit_part(const ty_shadow_map *map, const ty_ray *local, ty_range piece, int packets)
{
    ty_vec8 start = ty_vec8_vector(ty_ray_at(local, piece.low));
    ty_vec8 step =
        ty_vec8_vector(ty_scale(local->direction, ty_range_width(piece) / (packets * TY_LANES)));
    ty_float8 steps = {0.5f, 1.5f, 2.5f, 3.5f, 4.5f, 5.5f, 6.5f, 7.5f}, lit = {0};
    for (int i = 0; i < packets; i++, steps += TY_LANES) {
        ty_vec8 at = ty_vec8_step(start, step, steps);
        ty_int32x8 texels =
            ty_float8_truncate(at.at[1]) * map->size[0] + ty_float8_truncate(at.at[0]);
        ty_float8 heights = ty_float8_gather(map->heights, texels);
        lit +=
            ty_float8_keep(heights <= ty_float8_max(at.at[2], ty_float8_all(0)), ty_float8_all(1));
    }
    return ty_float8_sum(lit) / (float)(packets * TY_LANES);
}

bool ty_shadow_map_add(const ty_shadow_map *map, const ty_ray *ray, ty_range along,
                       double precision, ty_visibility_function *lit)
{
    ty_ray local = ty_matrix_ray(&map->to_map, ray);
    ty_box covered = {ty_vec(1, 1, -INFINITY),
                      ty_vec(map->size[0] - 1, map->size[1] - 1, map->top)};
    along = ty_box_clip(&covered, &local, along);
    if (!(along.low < along.high))
        return false;
    double texels = ty_range_width(along) * speed_of(local.direction),
           pieces = ceil(ty_range_width(along) / precision);
    int packets = (int)ceil(texels / pieces / TY_LANES);
    bool shades = false;
    for (int i = 0; i < pieces; i++) {
        ty_range piece = {ty_lerp(along.low, along.high, i / pieces),
                          ty_lerp(along.low, along.high, (i + 1) / pieces)};
        float part = lit_part(map, &local, piece, packets);
        ty_visibility_attenuate(lit, piece, ty_rgb_all(part));
        shades |= part < 1;
    }
    return shades;
}
