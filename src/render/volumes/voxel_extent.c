#include "render/volumes/voxel_extent.h"

#include "base/random.h"

/* A density is a layer about a sphere if its heights span less than this part of the radius. */
static const double thickest_layer = 0.125;

/* A curved frame reaches this part of its radius to each side. */
static const double widest_frame = 0.995;

/* The frame's zenith is rounded to this many steps, so that a moving camera seldom turns it. */
static const double zenith_steps = 16;

/* A side of the extent stays at the container's unless that saves this part of the width. */
static const double least_trim = 0.25;

/* Verticals may miss the tallest clouds of a small patch. So a layer is as thick as its container,
 * unless that is this many times thicker than all they meet. */
static const double loosest_shell = 4;

enum { VERTICALS = 256, HALVINGS = 40, VERTICAL_HALVINGS = 14 };

ty_vec3 ty_voxel_frame_world(const ty_voxel_frame *frame, ty_vec3 place)
{
    if (!frame->curved)
        return ty_add(frame->centre, place);
    double radius = frame->radius + place.y;
    double up = sqrt(ty_max(radius * radius - place.x * place.x - place.z * place.z, 0));
    ty_vec3 aside = ty_step(ty_scale(frame->axes[0], place.x), frame->axes[2], place.z);
    return ty_add(frame->centre, ty_step(aside, frame->axes[1], up));
}

/* Moves one side of the box inwards, as far as the density is surely negligible beyond it. */
static void trim_side(const ty_medium *medium, ty_box *box, int axis, bool high)
{
    double *side = &(high ? &box->high : &box->low)->at[axis];
    double empty = *side, filled = (high ? box->low : box->high).at[axis];
    double width = fabs(filled - empty);
    for (int i = 0; i < HALVINGS; i++) {
        ty_box slab = *box;
        double middle = (high ? &slab.low : &slab.high)->at[axis] = (empty + filled) / 2;
        *(ty_medium_is_empty(medium, ty_medium_bound_box(medium, slab)) ? &empty : &filled) =
            middle;
    }
    if (fabs(empty - *side) > least_trim * width)
        *side = empty;
}

/* Widens `filled` at one end, to the outermost piece of a part of a ray in which there may be
 * density. Returns whether it did. The envelope finds the tops of clouds that the ray itself
 * misses, and stays as it is while they drift. */
static bool widen(const ty_medium *medium, const ty_ray *ray, ty_range along, int halvings,
                  bool upwards, ty_range *filled)
{
    ty_range beyond = ty_range_overlap(along, upwards ? (ty_range){filled->high, INFINITY}
                                                      : (ty_range){-INFINITY, filled->low});
    ty_box box = ty_box_around(ty_ray_at(ray, beyond.low), ty_ray_at(ray, beyond.high));
    if (!(beyond.low < beyond.high) || ty_medium_is_empty(medium, ty_medium_envelope(medium, box)))
        return false;
    if (halvings == 0) {
        *filled = ty_range_join(*filled, along);
        return true;
    }
    double middle = ty_range_middle(along);
    ty_range halves[] = {{along.low, middle}, {middle, along.high}};
    return widen(medium, ray, halves[upwards], halvings - 1, upwards, filled) ||
           widen(medium, ray, halves[!upwards], halvings - 1, upwards, filled);
}

/* Verticals stand at all distances from the zenith. */
static ty_ray next_vertical(const ty_voxel_frame *frame, int number, ty_rng *rng)
{
    return (ty_ray){frame->centre, ty_unit(ty_step(frame->axes[1], ty_rng_direction(rng),
                                                   exp2(-12.0 * number / VERTICALS)))};
}

/* The radii at which verticals meet the container. */
static ty_range contained_radii(const ty_medium *medium, const ty_voxel_frame *frame,
                                ty_range within, ty_probe *probe)
{
    ty_range contained = {INFINITY, -INFINITY};
    ty_rng rng = ty_rng_seed(1);
    for (int i = 0; i < VERTICALS; i++) {
        ty_ray ray = next_vertical(frame, i, &rng);
        const ty_spans *spans = ty_container_spans(medium->container, probe, &ray, within);
        for (size_t k = 0; k < spans->count; k++)
            contained = ty_range_join(contained, spans->items[k]);
    }
    return contained;
}

/* The radii at which they meet the density. */
static ty_range filled_radii(const ty_medium *medium, const ty_voxel_frame *frame, ty_range within,
                             ty_probe *probe)
{
    ty_range filled = {INFINITY, -INFINITY},
             contained = contained_radii(medium, frame, within, probe);
    ty_rng rng = ty_rng_seed(1);
    for (int i = 0; i < VERTICALS; i++) {
        ty_ray ray = next_vertical(frame, i, &rng);
        const ty_spans *spans = ty_container_spans(medium->container, probe, &ray, within);
        for (size_t k = 0; k < spans->count; k++) {
            widen(medium, &ray, spans->items[k], VERTICAL_HALVINGS, false, &filled);
            widen(medium, &ray, spans->items[k], VERTICAL_HALVINGS, true, &filled);
        }
        if (ty_range_width(contained) < loosest_shell * ty_range_width(filled))
            return contained;
    }
    return filled;
}

static ty_voxel_frame frame_about(ty_vec3 centre, ty_vec3 eye)
{
    ty_vec3 up = ty_unit(ty_sub(eye, centre));
    for (int i = 0; i < 3; i++)
        up.at[i] = round(up.at[i] * zenith_steps);
    up = ty_magnitude(up) > 0 ? ty_unit(up) : ty_vec(0, 1, 0);
    ty_vec3 across = ty_perpendicular(up);
    return (ty_voxel_frame){true, centre, .axes = {across, up, ty_cross(across, up)}};
}

/* The sides of the container in a curved frame whose radius is set. */
static ty_box curved_extent(const ty_voxel_frame *frame, ty_box bounds, double thickness)
{
    ty_box extent = {.high.y = thickness};
    double reach = widest_frame * frame->radius;
    for (int i = 0; i < 3; i += 2) {
        ty_range sides = ty_box_along(&bounds, frame->axes[i]);
        double centre = ty_dot(frame->centre, frame->axes[i]);
        extent.low.at[i] = ty_max(sides.low - centre, -reach);
        extent.high.at[i] = ty_min(sides.high - centre, reach);
    }
    return extent;
}

/* Tries a frame about the sphere that is the container's hole, or else its body. Whatever lies
 * under a planet's ground is left out. */
static bool find_curved(ty_voxel_grid *grid, const ty_media *media, ty_box bounds, ty_probe *probe)
{
    const ty_convex_bound *convex = grid->medium->container->convex;
    ty_sphere_bound sphere;
    if (!convex || !ty_convex_sphere(convex->hole ? convex->hole : &convex->body, &sphere))
        return false;
    const ty_atmosphere *planet =
        ty_atmosphere_about(&media->atmospheres, sphere.centre, sphere.radius);
    if (!planet && !convex->hole)
        return false;
    ty_voxel_frame frame = frame_about(sphere.centre, media->sampling.eye);
    ty_range within = {planet ? planet->radii.low : 0, 2 * sphere.radius};
    ty_range radii = filled_radii(grid->medium, &frame, within, probe);
    if (!(radii.low < radii.high && ty_range_width(radii) < thickest_layer * radii.low) ||
        (!planet &&
         ty_length(ty_sub(media->sampling.eye, sphere.centre)) > (1 + thickest_layer) * radii.high))
        return false;
    frame.radius = radii.low;
    frame.ground = within.low - radii.low;
    grid->frame = frame;
    grid->extent = curved_extent(&frame, bounds, ty_range_width(radii));
    return true;
}

void ty_voxel_grid_find_extent(ty_voxel_grid *grid, const ty_media *media, ty_probe *probe)
{
    const ty_medium *medium = grid->medium;
    ty_box bounds = ty_box_overlap(medium->container->bounds, ty_sampling_bounds(&media->sampling));
    if (find_curved(grid, media, bounds, probe))
        return;
    for (int side = 0; side < 6; side++)
        trim_side(medium, &bounds, side / 2, side % 2);
    ty_vec3 origin;
    for (int i = 0; i < 3; i++)
        origin.at[i] = ty_clamp(media->sampling.eye.at[i], bounds.low.at[i], bounds.high.at[i]);
    grid->frame.centre = origin;
    grid->extent = (ty_box){ty_sub(bounds.low, origin), ty_sub(bounds.high, origin)};
}
