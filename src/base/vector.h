/* Numbers, points, directions and rays in double precision. */
#ifndef TY_BASE_VECTOR_H
#define TY_BASE_VECTOR_H

#include <math.h>

#define TY_PI 3.14159265358979323846

/* Its fractional part, whose multiples spread more evenly than any other number's. */
#define TY_GOLDEN_RATIO 0.6180339887498949

/* One instruction each, unlike fmin and fmax. They return `b` if either is NaN. */
static inline double ty_min(double a, double b)
{
    return a < b ? a : b;
}

static inline double ty_max(double a, double b)
{
    return a > b ? a : b;
}

static inline float ty_minf(float a, float b)
{
    return a < b ? a : b;
}

static inline float ty_maxf(float a, float b)
{
    return a > b ? a : b;
}

/* NaN becomes `low`. */
static inline double ty_clamp(double value, double low, double high)
{
    return ty_min(ty_max(value, low), high);
}

static inline double ty_lerp(double a, double b, double t)
{
    return a + (b - a) * t;
}

static inline double ty_radians(double degrees)
{
    return degrees * (TY_PI / 180);
}

/* A closed range of values, or an interval of a ray. */
typedef struct ty_range {
    double low, high;
} ty_range;

static inline double ty_range_width(ty_range range)
{
    return range.high - range.low;
}

static inline double ty_range_middle(ty_range range)
{
    return (range.low + range.high) / 2;
}

static inline double ty_range_peak(ty_range range)
{
    return ty_max(fabs(range.low), fabs(range.high));
}

static inline ty_range ty_range_overlap(ty_range a, ty_range b)
{
    return (ty_range){ty_max(a.low, b.low), ty_min(a.high, b.high)};
}

static inline ty_range ty_range_join(ty_range a, ty_range b)
{
    return (ty_range){ty_min(a.low, b.low), ty_max(a.high, b.high)};
}

typedef union ty_vec3 {
    struct {
        double x, y, z;
    };
    double at[3];
} ty_vec3;

static inline ty_vec3 ty_vec(double x, double y, double z)
{
    return (ty_vec3){.x = x, .y = y, .z = z};
}

static inline ty_vec3 ty_add(ty_vec3 a, ty_vec3 b)
{
    return ty_vec(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline ty_vec3 ty_sub(ty_vec3 a, ty_vec3 b)
{
    return ty_vec(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline ty_vec3 ty_mul(ty_vec3 a, ty_vec3 b)
{
    return ty_vec(a.x * b.x, a.y * b.y, a.z * b.z);
}

static inline ty_vec3 ty_scale(ty_vec3 a, double k)
{
    return ty_vec(a.x * k, a.y * k, a.z * k);
}

static inline ty_vec3 ty_negate(ty_vec3 a)
{
    return ty_vec(-a.x, -a.y, -a.z);
}

/* a + k b */
static inline ty_vec3 ty_step(ty_vec3 a, ty_vec3 b, double k)
{
    return ty_add(a, ty_scale(b, k));
}

static inline double ty_dot(ty_vec3 a, ty_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline ty_vec3 ty_cross(ty_vec3 a, ty_vec3 b)
{
    return ty_vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double ty_length(ty_vec3 a)
{
    return sqrt(ty_dot(a, a));
}

/* The zero vector stays zero. */
static inline ty_vec3 ty_unit(ty_vec3 a)
{
    double length = ty_length(a);
    return length > 0 ? ty_scale(a, 1 / length) : a;
}

/* The largest magnitude of a component. */
static inline double ty_magnitude(ty_vec3 a)
{
    return ty_max(fabs(a.x), ty_max(fabs(a.y), fabs(a.z)));
}

/* Some unit vector at right angles to `a`. */
static inline ty_vec3 ty_perpendicular(ty_vec3 a)
{
    return ty_unit(fabs(a.x) > fabs(a.z) ? ty_vec(-a.y, a.x, 0) : ty_vec(0, -a.z, a.y));
}

/* In world space the direction has unit length, so the parameter is a distance. */
typedef struct ty_ray {
    ty_vec3 origin, direction;
} ty_ray;

static inline ty_vec3 ty_ray_at(const ty_ray *ray, double t)
{
    return ty_step(ray->origin, ray->direction, t);
}

/* The unit vector with the cosine `mu` to the unit vector `axis`, and a part of a full turn about
 * it. The basis is that of Duff and others (2017). A polynomial gives the tangent of a quarter of
 * the angle to 1e-4, and from it follow a sine and a cosine whose squares add up to 1. */
static inline ty_vec3 ty_direction_about(ty_vec3 axis, double mu, double turn)
{
    double x = 2 * turn - 1, xx = x * x;
    double tangent = x * (0.7853982 + xx * (0.1626176 + xx * (0.0342492 + xx * 0.0177351)));
    double tt = tangent * tangent, half_sine = 2 * tangent, half_cosine = 1 - tt;
    double scale = sqrt(ty_max(1 - mu * mu, 0)) / ((1 + tt) * (1 + tt));
    double across = scale * (half_cosine * half_cosine - half_sine * half_sine);
    double down = scale * 2 * half_sine * half_cosine;
    double sign = copysign(1, axis.z), a = -1 / (sign + axis.z), b = axis.x * axis.y * a;
    ty_vec3 first = ty_vec(1 + sign * axis.x * axis.x * a, sign * b, -sign * axis.x);
    ty_vec3 second = ty_vec(b, sign + axis.y * axis.y * a, -axis.y);
    ty_vec3 result = ty_step(ty_step(ty_scale(axis, mu), first, across), second, down);

    /* One step of Newton's method keeps rounding errors from growing along a walk. */
    return ty_scale(result, (3 - ty_dot(result, result)) / 2);
}

#endif
