/* Where a polynomial in x, y and z is zero: poly, polynomial, cubic and quartic. */
#include "geometry/primitive.h"
#include "geometry/roots.h"

typedef struct term {
    double factor;
    int powers[3];
} term;

typedef struct poly {
    TY_LIST(term) terms; /* Those that are not zero. */
    int degree, most[3]; /* The highest powers, together and of each coordinate. */
} poly;

static ty_box poly_bounds(const void *data)
{
    (void)data;
    return ty_box_everything();
}

static void substitute(const poly *p, const ty_ray *ray, double *along)
{
    double powers[3][p->degree + 1][p->degree + 1];
    for (int axis = 0; axis < 3; axis++) {
        double origin = ray->origin.at[axis], slope = ray->direction.at[axis];
        powers[axis][0][0] = 1;
        for (int k = 1; k <= p->most[axis]; k++) {
            const double *lower = powers[axis][k - 1];
            for (int i = 0; i <= k; i++)
                powers[axis][k][i] =
                    (i < k ? origin * lower[i] : 0) + (i > 0 ? slope * lower[i - 1] : 0);
        }
    }
    for (const term *t = p->terms.items; t < TY_END(p->terms); t++) {
        const int *n = t->powers;
        for (int i = 0; i <= n[0]; i++)
            ty_polynomial_add_product(along + i, t->factor * powers[0][n[0]][i], powers[1][n[1]],
                                      n[1], powers[2][n[2]], n[2]);
    }
}

/* No root is farther out (Fujiwara 1916); but none is sought where the powers would overflow. */
static double root_bound(const double *along, int degree)
{
    int exponent = -1000 / degree;
    for (int i = 0; i < degree; i++) {
        int ratio = along[i] != 0 ? (ilogb(along[i]) - ilogb(along[degree]) + 1) / (degree - i) + 1
                                  : exponent;
        exponent = ratio > exponent ? ratio : exponent;
    }
    return ldexp(2, (int)ty_min(exponent, ty_min(60, 600.0 / degree)));
}

static void poly_cross(const void *data, const ty_ray *ray, ty_hit_list *list)
{
    const poly *p = data;
    double speed = ty_length(ray->direction);
    double shift = -ty_dot(ray->origin, ray->direction) / (speed * speed);
    double along[TY_MAX_DEGREE + 1] = {0}, roots[TY_MAX_DEGREE];
    substitute(p, &(ty_ray){ty_ray_at(ray, shift), ty_scale(ray->direction, 1 / speed)}, along);
    int degree = p->degree;
    while (degree > 0 && along[degree] == 0)
        degree--;
    double bound = degree > 0 && isfinite(along[degree] + along[0]) ? root_bound(along, degree) : 0;
    ty_range within = {ty_clamp((list->along.low - shift) * speed, -bound, bound),
                       ty_clamp((list->along.high - shift) * speed, -bound, bound)};
    list->inside = ty_polynomial_at(along, degree, within.low) < 0;
    int count = within.low < within.high ? ty_polynomial_roots(along, degree, within, roots) : 0;
    for (int i = 0; i < count; i++)
        ty_hit_list_add(list, shift + roots[i] / speed, 0, TY_CROSS_BOUNDARY);
}

typedef struct evaluation {
    double value, size; /* The size is that of the terms before they cancel. */
    ty_vec3 gradient;
} evaluation;

static evaluation read_at(const poly *p, ty_vec3 point)
{
    double powers[3][TY_MAX_DEGREE + 2]; /* From the power -1, which only 0 multiplies. */
    for (int axis = 0; axis < 3; axis++) {
        powers[axis][0] = powers[axis][1] = 1;
        for (int k = 1; k <= p->most[axis]; k++)
            powers[axis][k + 1] = powers[axis][k] * point.at[axis];
    }
    evaluation sum = {0};
    for (const term *t = p->terms.items; t < TY_END(p->terms); t++) {
        const int *n = t->powers;
        double x = powers[0][n[0] + 1], y = powers[1][n[1] + 1], z = powers[2][n[2] + 1];
        sum.value += t->factor * x * y * z;
        sum.size += fabs(t->factor * x * y * z);
        sum.gradient =
            ty_step(sum.gradient,
                    ty_vec(n[0] * powers[0][n[0]] * y * z, n[1] * x * powers[1][n[1]] * z,
                           n[2] * x * y * powers[2][n[2]]),
                    t->factor);
    }
    return sum;
}

static bool poly_inside(const void *data, ty_vec3 point)
{
    return read_at(data, point).value < 0;
}

static void poly_touch(const void *data, const ty_ray *ray, uint32_t element, ty_contact *contact)
{
    (void)ray, (void)element;
    evaluation there = read_at(data, contact->point);
    double doubt =
        (2 * fabs(there.value) + 0x1p6 * TY_ROUNDING * there.size) / ty_length(there.gradient);
    contact->true_normal = there.gradient;
    contact->margin = ty_min(doubt, 1e-3 * ty_magnitude(contact->point)) +
                      TY_NEGLIGIBLE * ty_magnitude(contact->point);
}

static const ty_primitive_type poly_type = {
    .name = "poly",
    .closed = true,
    .bounds = poly_bounds,
    .cross = poly_cross,
    .touch = poly_touch,
    .inside = poly_inside,
};

static void add_term(ty_arena *arena, poly *p, term added)
{
    if (added.factor == 0)
        return;
    TY_PUSH(arena, p->terms) = added;
    p->degree = (int)ty_max(p->degree, added.powers[0] + added.powers[1] + added.powers[2]);
    for (int axis = 0; axis < 3; axis++)
        p->most[axis] = (int)ty_max(p->most[axis], added.powers[axis]);
}

ty_shape ty_shape_poly(ty_arena *arena, int degree, const double *terms)
{
    poly *p = TY_NEW(arena, poly);
    for (int x = degree; x >= 0; x--)
        for (int y = degree - x; y >= 0; y--)
            for (int z = degree - x - y; z >= 0; z--)
                add_term(arena, p, (term){*terms++, {x, y, z}});
    return ty_shape_of(&poly_type, p);
}
