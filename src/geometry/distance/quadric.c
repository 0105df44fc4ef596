/* The distance to a quadric. Its square is the peak of a concave function of one Lagrange
 * multiplier (More, "Generalizations of the trust region problem", 1993), so a multiplier that is
 * nearly right gives a distance that is a very little short. */
#include "geometry/distance/distance.h"

enum { JACOBI_SWEEPS = 8, NEWTON_STEPS = 3, MOST_STEPS = 40 };

/* Curvatures that differ by less than this part of the greatest are the same. */
static const double same = 1e-9;

/* A curvature of less than this part of the greatest is rounding. */
static const double flat_part = 1e-14;

/* The sum of curvature x^2 + slope x over three axes, plus a constant. */
typedef struct principal {
    ty_vec3 curvature, slope;
    double constant;
} principal;

/* Turns the axes until the quadric has no mixed terms. */
static void find_axes(const ty_quadric *quadric, ty_vec3 axes[3])
{
    for (int i = 0; i < 3; i++)
        axes[i] = ty_vec(i == 0, i == 1, i == 2);
    for (int turn = 0; turn < 3 * JACOBI_SWEEPS; turn++) {
        ty_vec3 a = axes[turn % 3], b = axes[(turn + 1) % 3];
        ty_vec3 bent = ty_quadric_apply(quadric, a);
        double mixed = ty_dot(b, bent);
        if (mixed == 0)
            continue;
        double gap = ty_dot(a, bent) - ty_dot(b, ty_quadric_apply(quadric, b));
        double angle = atan(2 * mixed / gap) / 2;
        axes[turn % 3] = ty_step(ty_scale(a, cos(angle)), b, sin(angle));
        axes[(turn + 1) % 3] = ty_step(ty_scale(b, cos(angle)), a, -sin(angle));
    }
}

/* Finds the quadric's own frame, in which only an axis without curvature has a slope. */
static principal find_frame(const ty_quadric *quadric, ty_vec3 centre, ty_matrix *frame)
{
    principal q = {.constant = quadric->constant};
    find_axes(quadric, frame->row);
    for (int i = 0; i < 3; i++)
        q.curvature.at[i] = ty_dot(frame->row[i], ty_quadric_apply(quadric, frame->row[i]));
    double least = flat_part * ty_magnitude(q.curvature);
    for (int i = 0; i < 3; i++) {
        double slope = ty_dot(frame->row[i], quadric->linear);
        bool flat = fabs(q.curvature.at[i]) <= least;
        double shift = flat ? 0 : slope / (2 * q.curvature.at[i]);
        q.curvature.at[i] = flat ? 0 : q.curvature.at[i];
        q.slope.at[i] = flat ? slope : 0;
        q.constant -= slope * shift / 2;
        frame->offset.at[i] = shift - ty_dot(frame->row[i], centre);
    }
    return q;
}

/* With f the quadric's size at the point, g its gradient and a its curvatures, signed so that it
 * rises towards the surface, the function is m f - sum(g^2 m^2 / 4 (1 - m a)). */
static void evaluate_any(const void *data, ty_vec3 p, double *distance)
{
    const principal *q = data;
    ty_vec3 bent = ty_mul(q->curvature, p), half = ty_step(bent, q->slope, 0.5);
    double value = ty_dot(ty_add(bent, q->slope), p) + q->constant, size = fabs(value);
    ty_vec3 a = value < 0 ? q->curvature : ty_negate(q->curvature);
    double pole = ty_max(ty_max(a.x, a.y), a.z), best = 0;
    ty_range bracket = {0, pole > 0 ? 1 / pole : INFINITY};
    double m = 0;
    for (int step = 0; step < MOST_STEPS; step++) {
        double square = m * size, rise = size, bend = 0;
        for (int i = 0; i < 3; i++) {
            double k = 1 / (1 - m * a.at[i]), weight = half.at[i] * half.at[i] * k;
            square -= weight * m * m;
            rise -= weight * m * (1 + k);
            bend += 2 * weight * k * k;
        }
        best = ty_max(square, best);
        *(rise > 0 ? &bracket.low : &bracket.high) = m;
        double next = m + rise / bend;
        if (!(next > bracket.low && next < bracket.high))
            next = ty_range_middle(bracket);
        if (!(fabs(rise) * ty_min(ty_range_width(bracket), m + fabs(next - m)) > 1e-3 * best))
            break;
        m = next;
    }
    *distance = copysign(sqrt(best), -value);
}

/* A distance changes no faster than the point moves. */
static void bound_any(const void *data, ty_box box, ty_range *distance)
{
    *distance = (ty_range){-INFINITY, INFINITY};
    if (!ty_box_is_finite(box))
        return;
    double middle = 0;
    evaluate_any(data, ty_box_centre(box), &middle);
    *distance = ty_range_around(middle, 0.51 * ty_length(ty_box_size(box)) + 0.01 * fabs(middle));
}

static ty_ssa_value norm(ty_compiler *c, const ty_ssa_value *parts, int count)
{
    return length(c, triple(parts[0], count > 1 ? parts[1] : number(c, 0),
                            count > 2 ? parts[2] : number(c, 0)));
}

/* One step of Newton's method towards 1 / |weights / (gaps + u)| = 1. It never lands above. */
static ty_ssa_value secular_step(ty_compiler *c, const ty_ssa_value *weights,
                                 const ty_ssa_value *gaps, int count, ty_ssa_value u)
{
    ty_ssa_value sum = number(c, 1e-30), fall = number(c, 0);
    for (int i = 0; i < count; i++) {
        ty_ssa_value inverse = over(c, number(c, 1), plus(c, gaps[i], u));
        ty_ssa_value term = unary(c, TY_OP_SQUARE, times(c, weights[i], inverse));
        sum = plus(c, sum, term);
        fall = plus(c, fall, times(c, term, inverse));
    }
    return plus(c, u, over(c, times(c, sum, line(c, unary(c, TY_OP_SQRT, sum), 1, -1)), fall));
}

/* Starts from the answer on the surface. */
static ty_ssa_value solve_secular(ty_compiler *c, const ty_ssa_value *weights,
                                  const ty_ssa_value *gaps, int count, ty_ssa_value on_surface)
{
    ty_ssa_value u =
        greater(c, line(c, on_surface, 1e-6, 0), secular_step(c, weights, gaps, count, on_surface));
    for (int i = 0; i < count; i++)
        u = greater(c, u, minus(c, absolute(c, weights[i]), gaps[i]));
    for (int step = 1; step < NEWTON_STEPS; step++)
        u = greater(c, u, secular_step(c, weights, gaps, count, u));
    return u;
}

ty_ssa_value ty_distance_to_ellipsoid(ty_compiler *c, const ty_ssa_value *radii,
                                      const ty_ssa_value *at, int count)
{
    ty_ssa_value least = radii[0], most = radii[0], weights[3] = {0}, gaps[3] = {0}, unit[3] = {0};
    for (int i = 1; i < count; i++) {
        least = lesser(c, least, radii[i]);
        most = greater(c, most, radii[i]);
    }
    ty_ssa_value limit = times(c, least, least), rest = number(c, 1);
    for (int i = 0; i < count; i++) {
        weights[i] = times(c, radii[i], at[i]);
        gaps[i] = minus(c, times(c, radii[i], radii[i]), limit);
        unit[i] = over(c, at[i], radii[i]);
    }
    ty_ssa_value u = solve_secular(c, weights, gaps, count, limit);
    for (int i = 0; i < count; i++)
        rest = minus(c, rest, over(c, times(c, at[i], at[i]), plus(c, gaps[i], u)));
    ty_ssa_value size = unary(c, TY_OP_SQRT, positive_part(c, times(c, minus(c, limit, u), rest)));

    /* These limits give the sign, and keep interval bounds useful. */
    ty_ssa_value room = line(c, norm(c, unit, count), -1, 1);
    ty_ssa_value a = times(c, room, least), b = times(c, room, most);
    return greater(c, lesser(c, a, b),
                   lesser(c, greater(c, a, b), choose(c, room, line(c, size, -1, 0), size)));
}

/* The axes of positive curvature. */
typedef struct convex_axes {
    ty_ssa_value at[3];
    double curvature[3];
    int count;
    bool round;
} convex_axes;

static convex_axes convex_axes_of(const principal *q, ty_triple p)
{
    convex_axes axes = {.round = true};
    for (int i = 0; i < 3; i++)
        if (q->curvature.at[i] > 0) {
            axes.at[axes.count] = p.at[i];
            axes.curvature[axes.count++] = q->curvature.at[i];
            axes.round &= fabs(q->curvature.at[i] - axes.curvature[0]) <= same * axes.curvature[0];
        }
    return axes;
}

static ty_ssa_value oval_distance(ty_compiler *c, const convex_axes *axes, double size)
{
    if (axes->round)
        return line(c, norm(c, axes->at, axes->count), -1, sqrt(size / axes->curvature[0]));
    ty_ssa_value radii[3] = {0};
    for (int i = 0; i < axes->count; i++)
        radii[i] = number(c, sqrt(size / axes->curvature[i]));
    return ty_distance_to_ellipsoid(c, radii, axes->at, axes->count);
}

ty_ssa_value ty_distance_to_quadric(ty_compiler *c, const ty_quadric *quadric, ty_vec3 centre,
                                    ty_triple p)
{
    static const ty_procedure any = {
        .evaluate = evaluate_any, .bound = bound_any, .results = 1, .cost = 60};
    ty_matrix frame;
    principal q = find_frame(quadric, centre, &frame);
    p = mapped(c, p, &frame);
    convex_axes axes = convex_axes_of(&q, p);
    double concave = -ty_min(ty_min(q.curvature.x, q.curvature.y), q.curvature.z);
    if (concave <= 0 && axes.count > 0 && q.constant < 0 &&
        ty_magnitude(q.slope) <= same * sqrt(-q.constant * axes.curvature[0]))
        return oval_distance(c, &axes, -q.constant);
    if (concave > 0 && axes.count == 2 && axes.round &&
        fabs(q.constant) <= same * fabs(quadric->constant)) {
        double half_angle = atan(sqrt(concave / axes.curvature[0]));
        ty_ssa_value height = p.at[q.curvature.x < 0 ? 0 : q.curvature.y < 0 ? 1 : 2];
        return plus_times(c, line(c, absolute(c, height), sin(half_angle), 0), -cos(half_angle),
                          norm(c, axes.at, 2));
    }
    ty_ssa_value distance = 0;
    call(c, &any, TY_CLONE(c->arena, &q), p, &distance);
    return distance;
}
