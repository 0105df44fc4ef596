/* Level sets of a field. A ray is halved until the field's bounds rule each piece out, so no
 * max_gradient is needed; what they cannot rule out is sampled in batches. */
#include "field/field.h"
#include "geometry/primitive.h"

enum {
    SAMPLES = 16,      /* In one batch. */
    LEAST_PIECES = 16, /* A sampled piece is at most this part of the container. */
    LOOSENESS = 3,     /* Bounds may be this much wider than the slopes explain. */
    MOST_REFINEMENTS = 40,
    ON_LEVEL_SET = TY_EXIT + 1 /* The element of a hit that is not on the container. */
};

/* As parts of `accuracy`: how far a root may be off, and how far a new ray starts from it. */
static const double ROOT_ERROR = 1.0 / 64, CLEARANCE = 1.0 / 4;

/* As a part of the container's size. */
static const double FINEST_ACCURACY = 1e-9;

/* Halving a piece is worth while if its bounds shrink to this. */
static const double PROGRESS = 0.8;

typedef struct search {
    const ty_isosurface *surface;
    const ty_ray *ray;
    ty_hit_list *list;
    double accuracy, coarsest; /* In the ray's parameter. */
    bool inside;               /* As far as the search has come. */
} search;

/* Negative for a value of the field that is inside. */
static double excess_of(const ty_isosurface *surface, double value)
{
    return surface->inside_above ? surface->threshold - value : value - surface->threshold;
}

static double excess(const ty_isosurface *surface, ty_vec3 point)
{
    return excess_of(surface, ty_field_value(surface->field, point));
}

/* False position, held away from the ends so that the bracket always shrinks. */
static double refine(const search *s, ty_range bracket, double before, double after)
{
    double enough = ROOT_ERROR * s->accuracy;
    for (int i = 0; i < MOST_REFINEMENTS && bracket.high - bracket.low > enough; i++) {
        double guard = i < 3 ? enough / 2 : (bracket.high - bracket.low) / 4;
        double t = ty_clamp(ty_lerp(bracket.low, bracket.high, before / (before - after)),
                            bracket.low + guard, bracket.high - guard);
        double value = excess(s->surface, ty_ray_at(s->ray, t));
        bool passed = (value < 0) != s->inside;
        *(passed ? &bracket.high : &bracket.low) = t;
        *(passed ? &after : &before) = value;
    }
    return ty_lerp(bracket.low, bracket.high, ty_clamp(before / (before - after), 0.01, 0.99));
}

static void add_root(search *s, double distance)
{
    ty_hit_list_add(s->list, distance, ON_LEVEL_SET, TY_CROSS_BOUNDARY);
    s->inside = !s->inside;
}

typedef struct samples {
    float values[SAMPLES];
    double steepest; /* The largest difference of neighbours. */
} samples;

static void take_samples(const search *s, ty_range piece, samples *taken)
{
    double x[SAMPLES], y[SAMPLES], z[SAMPLES], step = (piece.high - piece.low) / (SAMPLES - 1);
    for (int i = 0; i < SAMPLES; i++) {
        ty_vec3 point = ty_ray_at(s->ray, piece.low + i * step);
        x[i] = point.x, y[i] = point.y, z[i] = point.z;
    }
    ty_field_batch(s->surface->field, &(ty_points){x, y, z, .count = SAMPLES},
                   (float *[]){taken->values});
    taken->steepest = 0;
    for (int i = 1; i < SAMPLES; i++)
        taken->steepest = ty_max(fabsf(taken->values[i] - taken->values[i - 1]), taken->steepest);
}

/* Looks closer wherever the slopes between the samples could reach the threshold. */
static void scan(search *s, ty_range piece, const samples *taken)
{
    double step = (piece.high - piece.low) / (SAMPLES - 1);
    bool divisible = step > s->accuracy && isfinite(taken->steepest);
    for (int i = 1; i < SAMPLES && piece.low + (i - 1) * step < s->list->along.high; i++) {
        ty_range gap = {piece.low + (i - 1) * step, piece.low + i * step};
        double before = excess_of(s->surface, taken->values[i - 1]);
        double after = excess_of(s->surface, taken->values[i]);
        if (divisible && fabs(before + after) < 2 * taken->steepest) {
            samples closer;
            take_samples(s, gap, &closer);
            scan(s, gap, &closer);
        } else if ((after < 0) != s->inside) {
            add_root(s, refine(s, gap, before, after));
        }
    }
}

/* The width of the field's bounds over a piece, or -1 if the ray stays on its side there. */
static double spread_over(const search *s, ty_range piece)
{
    ty_range bounds;
    ty_field_bound_ray(s->surface->field, s->ray, piece, &bounds);
    double first = excess_of(s->surface, bounds.low), last = excess_of(s->surface, bounds.high);
    if (s->inside ? first < 0 && last < 0 : first >= 0 && last >= 0)
        return -1;
    return ty_min(bounds.high - bounds.low, INFINITY);
}

/* Samples take over once their slopes account for the bounds, so that no spike hides between them,
 * or once halving no longer tightens the bounds. */
static void halve(search *s, ty_range piece)
{
    double spread = piece.low < s->list->along.high ? spread_over(s, piece) : -1;
    if (spread < 0)
        return;
    double length = piece.high - piece.low;
    ty_range near = {piece.low, piece.low + length / 2}, far = {near.high, piece.high};
    bool finest = length <= (SAMPLES - 1) * s->accuracy;
    if (finest || length <= s->coarsest) {
        samples taken;
        take_samples(s, piece, &taken);
        if (finest || spread <= LOOSENESS * SAMPLES * taken.steepest ||
            ty_min(spread_over(s, near), spread_over(s, far)) >= PROGRESS * spread) {
            scan(s, piece, &taken);
            return;
        }
    }
    halve(s, near);
    halve(s, far);
}

static ty_box isosurface_bounds(const void *data)
{
    const ty_primitive *container = &((const ty_isosurface *)data)->container.primitive;
    return container->type->bounds(container->data);
}

static void isosurface_cross(const void *data, const ty_ray *ray, ty_hit_list *list)
{
    const ty_isosurface *surface = data;
    const ty_primitive *container = &surface->container.primitive;
    ty_range chord = container->type->chord(container->data, ray);
    ty_range piece = ty_range_overlap(chord, list->along);
    if (!(piece.low < piece.high))
        return;
    double unit = 1 / ty_length(ray->direction);
    search s = {surface,
                ray,
                list,
                ty_max(surface->accuracy * unit, ty_ray_slack(ray, 0) * unit),
                ty_length(ty_box_size(isosurface_bounds(data))) * unit / LEAST_PIECES,
                excess(surface, ty_ray_at(ray, piece.low)) < 0};
    ty_crossing wall = surface->open ? TY_CROSS_INVISIBLE : TY_CROSS_BOUNDARY;
    if (s.inside)
        ty_hit_list_add(list, chord.low, TY_ENTRY, wall);
    halve(&s, piece);
    if (s.inside)
        ty_hit_list_add(list, chord.high, TY_EXIT, wall);
}

static bool isosurface_inside(const void *data, ty_vec3 point)
{
    const ty_primitive *container = &((const ty_isosurface *)data)->container.primitive;
    return container->type->inside(container->data, point) && excess(data, point) < 0;
}

static void isosurface_touch(const void *data, const ty_ray *ray, uint32_t element,
                             ty_contact *contact)
{
    const ty_isosurface *surface = data;
    const ty_primitive *container = &surface->container.primitive;
    if (element != ON_LEVEL_SET) {
        container->type->touch(container->data, ray, element, contact);
        return;
    }
    /* Central differences over the corners of a tetrahedron. */
    for (int i = 0; i < 4; i++) {
        ty_vec3 corner = ty_vec(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i == 0 || i == 3 ? 1 : -1);
        ty_vec3 point = ty_step(contact->point, corner, CLEARANCE * surface->accuracy);
        contact->true_normal = ty_step(contact->true_normal, corner, excess(surface, point));
    }
    contact->margin = CLEARANCE * surface->accuracy;
}

static const ty_primitive_type isosurface_type = {
    .name = "isosurface",
    .bounds = isosurface_bounds,
    .cross = isosurface_cross,
    .touch = isosurface_touch,
    .inside = isosurface_inside,
};

ty_shape ty_shape_isosurface(ty_arena *arena, const ty_isosurface *given)
{
    if (given->container.flaw == TY_FLAW_INFINITE)
        return ty_shape_empty(TY_FLAW_INFINITE);
    ty_box bounds = isosurface_bounds(given);
    if (!ty_box_is_finite(bounds))
        ty_fail(arena->errors, TY_NOWHERE, "an isosurface's container must be finite");
    ty_isosurface *surface = TY_CLONE(arena, given);
    double size = ty_max(ty_magnitude(bounds.low), ty_magnitude(bounds.high));
    surface->accuracy =
        ty_max(given->accuracy > 0 ? given->accuracy : TY_DEFAULT_ACCURACY, FINEST_ACCURACY * size);
    ty_shape shape = ty_shape_of(&isosurface_type, surface);
    shape.depth = (uint16_t)ty_field_object_depth(given->field);
    return ty_shape_flawed(shape, given->accuracy <= 0, TY_FLAW_ACCURACY);
}

const ty_isosurface *ty_isosurface_of(const ty_shape *shape)
{
    bool is_one = shape->kind == TY_SHAPE_PRIMITIVE && shape->primitive.type == &isosurface_type;
    return is_one ? shape->primitive.data : NULL;
}
