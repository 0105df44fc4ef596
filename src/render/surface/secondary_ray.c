#include "render/surface/secondary_ray.h"

#include "render/surface/finish.h"

/* The visible spectrum, in nanometres. An interior's own index holds at its middle. */
static const float violet = 380, red = 730;

static bool go_together(const ty_secondary_ray *a, const ty_secondary_ray *b)
{
    return a->state.hidden == b->state.hidden && a->state.inside == b->state.inside &&
           a->state.wavelength == b->state.wavelength && a->exponent == b->exponent &&
           ty_magnitude(ty_sub(a->state.ray.direction, b->state.ray.direction)) == 0;
}

/* Finds the place of the branch on top of the stack among the spot's others. */
static void settle_branch(const ty_scatter *bounce)
{
    ty_secondary_ray *first = &bounce->tracer->secondary_rays.items[bounce->first];
    ty_secondary_ray *last =
        &bounce->tracer->secondary_rays.items[bounce->tracer->secondary_rays.count - 1];
    for (ty_secondary_ray *other = first; other < last; other++) {
        if (go_together(other, last)) {
            other->tint += last->tint;
            other->state.weight += last->state.weight;
            bounce->tracer->secondary_rays.count--;
            return;
        }
        if (other->state.path == last->state.path)
            last->state.path = 0;
    }
    if (first < last && last->state.level == bounce->state->level) {
        ty_secondary_ray unturned = *last;
        *last = *first;
        *first = unturned;
    }
}

/* Stacks the ray, turned into a direction and counting for `share` of what it did. */
static inline ty_secondary_ray *push_branch(const ty_scatter *bounce, ty_vec3 direction,
                                            float share)
{
    const ty_ray_state *before = bounce->state;
    ty_secondary_ray *branch = &TY_PUSH(bounce->tracer->arena, bounce->tracer->secondary_rays);
    branch->state = *before;
    branch->state.ray = ty_contact_leave(bounce->spot->contact, direction);
    branch->state.travelled += bounce->spot->hit->distance;
    branch->state.weight = before->weight * share;
    branch->state.level = before->level + 1;
    branch->state.path = 2 * before->path < TY_PATH_LIMIT ? 2 * before->path : 0;
    branch->exponent = 1;
    return branch;
}

/* Bumps may not send a reflection into the surface. */
static ty_vec3 reflected_direction(const ty_surface_interaction *spot, ty_vec3 normal)
{
    ty_vec3 direction = ty_mirrored(spot->direction, normal);
    if (ty_dot(direction, spot->normal) >= 0)
        return direction;
    return ty_mirrored(ty_dot(direction, normal) < 0 ? spot->direction : direction, spot->normal);
}

static ty_secondary_ray *push_reflection(const ty_scatter *bounce, const ty_layer *layer,
                                         float share)
{
    ty_secondary_ray *branch =
        push_branch(bounce, reflected_direction(bounce->spot, layer->normal), share);
    branch->state.path += branch->state.path != 0;
    branch->state.hidden = TY_OBJECT_NO_REFLECTION;
    return branch;
}

double ty_scatter_fresnel_ratio(const ty_scatter *bounce)
{
    const ty_interior_stack *inside = bounce->state->inside;
    const ty_interior_instance *body = bounce->spot->surface->body;
    if (!inside)
        return body->interior->ior;
    bool to_open_air = inside->body == body && !inside->outer;
    return (to_open_air ? 1.0 : body->interior->ior) / inside->body->interior->ior;
}

void ty_scatter_reflect(const ty_scatter *bounce, const ty_layer *layer, float share)
{
    const ty_reflection *reflection = &layer->finish->reflection;
    float most = reflection->fresnel
                     ? ty_rgba_peak(layer->reflectance)
                     : (float)ty_max(ty_rgb_peak(reflection->low), ty_rgb_peak(reflection->high));
    ty_secondary_ray *branch = push_reflection(bounce, layer, most * ty_rgba_peak(layer->seen));
    branch->tint = layer->reflectance * share;
    branch->exponent = 1 / reflection->exponent;
    if (layer->finish->iridescence.amount > 0)
        branch->tint *= ty_layer_iridescence(bounce->tracer->settings, bounce->spot, layer,
                                             &branch->state.ray.direction);
    settle_branch(bounce);
}

/* A ray on its way through a surface. */
typedef struct refraction {
    const ty_layer *top;
    const ty_interior *from, *to;
    ty_rgba passed; /* What the layers let through, */
    ty_rgba left;   /* and what fading and the coat's weight do. */
    float weight;
} refraction;

/* Finds the interiors on both sides. Leaving any but the innermost changes nothing. */
static void find_sides(const ty_scatter *bounce, refraction *way)
{
    const ty_interior_stack *inside = bounce->state->inside;
    const ty_interior_instance *body = bounce->spot->surface->body;
    way->from = inside ? inside->body->interior : &ty_default_interior;
    way->to = body->interior;
    if (!ty_interior_stack_has(inside, body))
        return;
    way->left *= ty_interior_fade(body->interior, bounce->spot->hit->distance);
    if (inside->body != body)
        way->to = way->from;
    else
        way->to = inside->outer ? inside->outer->body->interior : &ty_default_interior;
}

/* The index in front over that behind, at a wavelength or, for 0, in white light. */
static double index_ratio(const refraction *way, float wavelength)
{
    double ratio = (double)way->from->ior / way->to->ior;
    if (wavelength == 0 || way->from->dispersion == way->to->dispersion)
        return ratio;
    return ratio * pow((double)way->from->dispersion / way->to->dispersion,
                       ((violet + red) / 2 - wavelength) / (red - violet));
}

/* Snell's law. Returns false past the critical angle. */
static bool refract(ty_vec3 *direction, ty_vec3 normal, double ratio)
{
    double cosine = -ty_dot(*direction, normal);
    double square = 1 - ratio * ratio * (1 - cosine * cosine);
    if (!(square >= 0))
        return false;
    *direction = ty_step(ty_scale(*direction, ratio), normal,
                         ratio * cosine - copysign(sqrt(square), cosine));
    return true;
}

/* Stacks the ray at one wavelength. Returns false if that is totally reflected. */
static bool push_refraction(const ty_scatter *bounce, const refraction *way, float wavelength)
{
    double ratio = index_ratio(way, wavelength);
    float share = way->weight * ty_rgba_peak(way->passed);
    ty_vec3 direction = bounce->spot->direction;
    bool passes = ratio == 1 || refract(&direction, way->top->normal, ratio);
    ty_secondary_ray *branch =
        passes ? push_branch(bounce, direction, share) : push_reflection(bounce, way->top, share);
    branch->state.wavelength = wavelength;
    branch->tint = way->left;
    if (passes) {
        branch->state.inside = bounce->beyond;
        branch->state.level -= way->from->ior == way->to->ior && ratio == 1;
        branch->tint = ty_rgba_with_transparency(way->left * way->passed,
                                                 way->weight * ty_rgba_grey(way->passed));
    }
    return passes;
}

/* The colour of all light below a wavelength, as measured from POV-Ray's pictures. */
static ty_rgba spectrum_below(float wavelength)
{
    static const ty_rgba table[] = {
        {0, 0, 0},
        {.017f, 0, .070f},
        {.036f, 0, .205f},
        {.039f, 0, .380f},
        {.039f, 0, .571f},
        {.039f, .013f, .752f},
        {.039f, .109f, .898f},
        {.039f, .272f, .984f},
        {.049f, .471f, .996f},
        {.147f, .673f, .996f},
        {.320f, .849f, .996f},
        {.529f, .968f, .996f},
        {.737f, 1, .996f},
        {.904f, 1, .996f},
        {.994f, 1, .996f},
    };
    const size_t steps = TY_COUNT(table) - 1;
    float place = (wavelength - violet) / (red - violet) * (float)steps;
    size_t row = (size_t)ty_clamp(place, 0, (double)steps - 1);
    return table[row] + (table[row + 1] - table[row]) * (place - (float)row);
}

static void disperse(const ty_scatter *bounce, const refraction *way)
{
    const ty_interior *prism = way->to->dispersion != 1 ? way->to : way->from;
    int count = prism->dispersion_samples;
    float width = (red - violet) / (float)count;
    for (int i = 0; i < count; i++) {
        float low = violet + (float)i * width;
        ty_rgba band = spectrum_below(low + width) - spectrum_below(low);
        push_refraction(bounce, way, low + width / 2);
        ty_secondary_ray *branch =
            &bounce->tracer->secondary_rays.items[bounce->tracer->secondary_rays.count - 1];
        branch->state.path = 0;
        branch->state.level = bounce->state->level + 1;
        branch->tint = ty_rgba_with_transparency(way->left * way->passed * band,
                                                 branch->tint[TY_TRANSPARENCY] / (float)count);
    }
}

bool ty_scatter_transmit(const ty_scatter *bounce, const ty_layer *top, ty_rgba passed,
                         float weight)
{
    refraction way = {.top = top, .passed = passed, .left = ty_rgba_all(weight), .weight = weight};
    find_sides(bounce, &way);
    if (way.from->dispersion != way.to->dispersion && bounce->state->wavelength == 0) {
        disperse(bounce, &way);
        return true;
    }
    bool passes = push_refraction(bounce, &way, bounce->state->wavelength);
    settle_branch(bounce);
    return passes;
}
