#include "render/bounce.h"

#include "render/finish.h"

/* The visible spectrum, in nanometres. An interior's own index holds at its middle. */
static const float violet = 380, red = 730;

static bool go_together(const ty_branch *a, const ty_branch *b)
{
    return a->flight.hidden == b->flight.hidden && a->flight.inside == b->flight.inside &&
           a->flight.wavelength == b->flight.wavelength && a->exponent == b->exponent &&
           ty_magnitude(ty_sub(a->flight.ray.direction, b->flight.ray.direction)) == 0;
}

/* Finds the place of the branch on top of the stack among the spot's others. */
static void settle_branch(const ty_bounce *bounce)
{
    ty_branch *first = &bounce->tracer->branches.items[bounce->first];
    ty_branch *last = &bounce->tracer->branches.items[bounce->tracer->branches.count - 1];
    for (ty_branch *other = first; other < last; other++) {
        if (go_together(other, last)) {
            other->tint += last->tint;
            other->flight.weight += last->flight.weight;
            bounce->tracer->branches.count--;
            return;
        }
        if (other->flight.path == last->flight.path)
            last->flight.path = 0;
    }
    if (first < last && last->flight.level == bounce->flight->level) {
        ty_branch unturned = *last;
        *last = *first;
        *first = unturned;
    }
}

/* Stacks the ray, turned into a direction and counting for `share` of what it did. */
static inline ty_branch *push_branch(const ty_bounce *bounce, ty_vec3 direction, float share)
{
    const ty_flight *before = bounce->flight;
    ty_branch *branch = &TY_PUSH(bounce->tracer->arena, bounce->tracer->branches);
    branch->flight = *before;
    branch->flight.ray = ty_contact_leave(bounce->spot->contact, direction);
    branch->flight.travelled += bounce->spot->hit->distance;
    branch->flight.weight = before->weight * share;
    branch->flight.level = before->level + 1;
    branch->flight.path = 2 * before->path < TY_PATH_LIMIT ? 2 * before->path : 0;
    branch->exponent = 1;
    return branch;
}

/* Bumps may not send a reflection into the surface. */
static ty_vec3 reflected_direction(const ty_spot *spot, ty_vec3 normal)
{
    ty_vec3 direction = ty_mirrored(spot->direction, normal);
    if (ty_dot(direction, spot->normal) >= 0)
        return direction;
    return ty_mirrored(ty_dot(direction, normal) < 0 ? spot->direction : direction, spot->normal);
}

static ty_branch *push_reflection(const ty_bounce *bounce, const ty_layer *layer, float share)
{
    ty_branch *branch =
        push_branch(bounce, reflected_direction(bounce->spot, layer->normal), share);
    branch->flight.path += branch->flight.path != 0;
    branch->flight.hidden = TY_OBJECT_NO_REFLECTION;
    return branch;
}

double ty_bounce_fresnel_ratio(const ty_bounce *bounce)
{
    const ty_inside *inside = bounce->flight->inside;
    const ty_body *body = bounce->spot->surface->body;
    if (!inside)
        return body->interior->ior;
    bool to_open_air = inside->body == body && !inside->outer;
    return (to_open_air ? 1.0 : body->interior->ior) / inside->body->interior->ior;
}

void ty_bounce_reflect(const ty_bounce *bounce, const ty_layer *layer, float share)
{
    const ty_reflection *reflection = &layer->finish->reflection;
    float most = reflection->fresnel
                     ? ty_tone_peak(layer->reflectance)
                     : (float)ty_max(ty_rgb_peak(reflection->low), ty_rgb_peak(reflection->high));
    ty_branch *branch = push_reflection(bounce, layer, most * ty_tone_peak(layer->seen));
    branch->tint = layer->reflectance * share;
    branch->exponent = 1 / reflection->exponent;
    if (layer->finish->iridescence.amount > 0)
        branch->tint *= ty_layer_iridescence(bounce->tracer->settings, bounce->spot, layer,
                                             &branch->flight.ray.direction);
    settle_branch(bounce);
}

/* A ray on its way through a surface. */
typedef struct passage {
    const ty_layer *top;
    const ty_interior *from, *to;
    ty_tone passed; /* What the layers let through, */
    ty_tone left;   /* and what fading and the coat's weight do. */
    float weight;
} passage;

/* Finds the interiors on both sides. Leaving any but the innermost changes nothing. */
static void find_sides(const ty_bounce *bounce, passage *way)
{
    const ty_inside *inside = bounce->flight->inside;
    const ty_body *body = bounce->spot->surface->body;
    way->from = inside ? inside->body->interior : &ty_default_interior;
    way->to = body->interior;
    if (!ty_inside_has(inside, body))
        return;
    way->left *= ty_interior_fade(body->interior, bounce->spot->hit->distance);
    if (inside->body != body)
        way->to = way->from;
    else
        way->to = inside->outer ? inside->outer->body->interior : &ty_default_interior;
}

/* The index in front over that behind, at a wavelength or, for 0, in white light. */
static double index_ratio(const passage *way, float wavelength)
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
static bool push_passage(const ty_bounce *bounce, const passage *way, float wavelength)
{
    double ratio = index_ratio(way, wavelength);
    float share = way->weight * ty_tone_peak(way->passed);
    ty_vec3 direction = bounce->spot->direction;
    bool passes = ratio == 1 || refract(&direction, way->top->normal, ratio);
    ty_branch *branch =
        passes ? push_branch(bounce, direction, share) : push_reflection(bounce, way->top, share);
    branch->flight.wavelength = wavelength;
    branch->tint = way->left;
    if (passes) {
        branch->flight.inside = bounce->beyond;
        branch->flight.level -= way->from->ior == way->to->ior && ratio == 1;
        branch->tint =
            ty_tone_with_clear(way->left * way->passed, way->weight * ty_tone_grey(way->passed));
    }
    return passes;
}

/* The colour of all light below a wavelength, as measured from POV-Ray's pictures. */
static ty_tone spectrum_below(float wavelength)
{
    static const ty_tone table[] = {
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

static void disperse(const ty_bounce *bounce, const passage *way)
{
    const ty_interior *prism = way->to->dispersion != 1 ? way->to : way->from;
    int count = prism->dispersion_samples;
    float width = (red - violet) / (float)count;
    for (int i = 0; i < count; i++) {
        float low = violet + (float)i * width;
        ty_tone band = spectrum_below(low + width) - spectrum_below(low);
        push_passage(bounce, way, low + width / 2);
        ty_branch *branch = &bounce->tracer->branches.items[bounce->tracer->branches.count - 1];
        branch->flight.path = 0;
        branch->flight.level = bounce->flight->level + 1;
        branch->tint = ty_tone_with_clear(way->left * way->passed * band,
                                          branch->tint[TY_TONE_CLEAR] / (float)count);
    }
}

bool ty_bounce_transmit(const ty_bounce *bounce, const ty_layer *top, ty_tone passed, float weight)
{
    passage way = {.top = top, .passed = passed, .left = ty_tone_all(weight), .weight = weight};
    find_sides(bounce, &way);
    if (way.from->dispersion != way.to->dispersion && bounce->flight->wavelength == 0) {
        disperse(bounce, &way);
        return true;
    }
    bool passes = push_passage(bounce, &way, bounce->flight->wavelength);
    settle_branch(bounce);
    return passes;
}
