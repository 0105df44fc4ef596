/* A long run of black-hole warps, as one instruction. A point is outside nearly all of them. */
#include "field/patterns/emit.h"

/* Fewer holes than this are better written out as instructions. */
enum { FEWEST_HOLES = 8 };

typedef struct hole {
    ty_vec3 centre;
    double radius, strength, falloff, sign;
} hole;

/* It has no padding, so equal runs have equal bytes. */
typedef struct run {
    size_t count;
    hole holes[];
} run;

static void run_value(const void *data, ty_vec3 point, double *results)
{
    const run *all = data;
    for (const hole *own = all->holes; own < all->holes + all->count; own++) {
        ty_vec3 offset = ty_sub(point, own->centre);
        double square = ty_dot(offset, offset);
        if (!(square < own->radius * own->radius))
            continue;
        double pull = own->strength * pow(ty_max(1 - sqrt(square) / own->radius, 0), own->falloff);
        point = ty_step(point, offset, own->sign * ty_min(pull, 1));
    }
    for (int i = 0; i < 3; i++)
        results[i] = point.at[i];
}

/* A hole takes the points in it no farther than twice its radius from its centre. */
static void run_bound(const void *data, ty_box box, ty_range *results)
{
    const run *all = data;
    for (const hole *own = all->holes; own < all->holes + all->count; own++) {
        ty_vec3 reach = ty_vec(own->radius, own->radius, own->radius);
        if (!ty_box_is_empty(ty_box_overlap(
                box, (ty_box){ty_sub(own->centre, reach), ty_add(own->centre, reach)})))
            box = ty_box_join(
                box, (ty_box){ty_step(own->centre, reach, -2), ty_step(own->centre, reach, 2)});
    }
    for (int i = 0; i < 3; i++)
        results[i] = (ty_range){box.low.at[i], box.high.at[i]};
}

static bool is_plain_hole(const ty_warp *warp)
{
    return warp && warp->kind == TY_WARP_BLACK_HOLE && warp->hole.type == 0 &&
           warp->hole.radius > 0 && ty_magnitude(warp->hole.repeat) == 0 &&
           warp->hole.strength >= -1 && warp->hole.falloff >= 0;
}

const ty_warp *ty_emit_black_holes(ty_compiler *c, const ty_warp *first, ty_triple *p)
{
    static const ty_procedure holes = {
        .evaluate = run_value, .bound = run_bound, .results = 3, .cost = 200};
    size_t count = 0;
    for (const ty_warp *warp = first; is_plain_hole(warp); warp = warp->earlier)
        count++;
    if (count < FEWEST_HOLES)
        return first;
    size_t size = sizeof(run) + count * sizeof(hole);
    run *all = ty_arena_alloc(c->scratch, 1, size);
    for (; all->count < count; first = first->earlier)
        all->holes[all->count++] =
            (hole){first->hole.centre, first->hole.radius, first->hole.strength,
                   first->hole.falloff, first->hole.inverse ? -1 : 1};
    call(c, &holes, ty_builder_memo(c, all, size)->bytes, *p, p->at);
    return first;
}
