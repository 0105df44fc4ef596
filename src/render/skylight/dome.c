#include "render/skylight/dome.h"

enum { MOST_FOCI = 8, MOST_SPLITS = 6 };

/* So many rays cross the radius of a vessel that emits, and of one that only scatters. */
static const double rays_across_flame = 5, rays_across_cloud = 1.5;

/* The glow about a lamp is followed down to this angle. */
static const double lamp_angle = 0.06;

/* A small, bright thing that one ray for each patch would miss or overrate. */
typedef struct focus {
    ty_vec3 direction;
    double angle, finest; /* Its radius, and the angle between rays within that. */
    double promise;
} focus;

typedef struct survey {
    ty_vec3 point;
    focus foci[MOST_FOCI]; /* The most promising. */
    double side;           /* 1 for the upper half, and -1 for the lower. */
    ty_patch_sum sum;
} survey;

static void consider(survey *s, focus candidate)
{
    focus *least = s->foci;
    for (focus *other = s->foci; other < s->foci + MOST_FOCI; other++)
        least = other->promise < least->promise ? other : least;
    if (candidate.promise > least->promise)
        *least = candidate;
}

static void consider_vessel(survey *s, const ty_vessel *vessel)
{
    ty_vec3 offset = ty_sub(ty_box_centre(vessel->bounds), s->point);
    double radius = ty_length(ty_box_size(vessel->bounds)) / 2,
           angle = ty_min(radius / ty_length(offset), 1.5);
    for (const ty_volume *volume = vessel->volumes; volume < vessel->volumes + vessel->volume_count;
         volume++) {
        bool emits = ty_rgb_peak(volume->emission) > 0;
        if (volume->orders != TY_ORDERS_ONE && (emits || angle < 1) && ty_length(offset) > 0)
            consider(s,
                     (focus){ty_unit(offset), angle,
                             angle / (emits ? rays_across_flame : rays_across_cloud),
                             angle * angle *
                                 ty_min(2 * radius * ty_rgb_peak(volume->source), volume->gleam)});
    }
}

static void find_foci(survey *s, const ty_media *media)
{
    for (size_t i = 0; i < media->vessels.count; i++)
        if (ty_box_is_finite(media->vessels.items[i].bounds))
            consider_vessel(s, &media->vessels.items[i]);
    for (const ty_lamp *lamp = media->stage->lamps;
         lamp < media->stage->lamps + media->stage->lamp_count; lamp++) {
        ty_beam beam = ty_lamp_beam(lamp, s->point);
        if (!lamp->directional && beam.distance > 0)
            consider(s, (focus){beam.direction, lamp_angle, lamp_angle,
                                lamp_angle * ty_rgb_peak(lamp->light.color) *
                                    ty_lamp_strength(lamp, s->point, &beam)});
    }
}

/* From the square [-1, 1]^2, keeping areas (Shirley and Chiu 1997). */
static ty_vec3 direction_at(const survey *s, ty_uv place)
{
    bool wide = fabs(place.u) > fabs(place.v);
    double radius = wide ? place.u : place.v;
    double turn = TY_PI / 4 * (wide ? place.v / place.u : 2 - place.u / place.v);
    double aside = radius * sqrt(2 - radius * radius);
    return ty_vec(aside * cos(turn), s->side * (1 - radius * radius), aside * sin(turn));
}

static bool is_too_wide(const survey *s, ty_vec3 direction, double angle)
{
    for (const focus *f = s->foci; f < s->foci + MOST_FOCI; f++)
        if (f->promise > 0 && angle > f->finest &&
            ty_length(ty_sub(direction, f->direction)) < f->angle + 0.8 * angle)
            return true;
    return false;
}

static void add_square(survey *s, ty_uv centre, double width, int splits)
{
    ty_vec3 direction = direction_at(s, centre);
    double solid_angle = TY_PI / 2 * width * width;
    if (splits == MOST_SPLITS || !is_too_wide(s, direction, sqrt(solid_angle))) {
        ty_patch_add(&s->sum, (ty_ray){s->point, direction}, solid_angle);
        return;
    }
    for (int i = 0; i < 4; i++)
        add_square(s,
                   (ty_uv){centre.u + (i & 1 ? width : -width) / 4,
                           centre.v + (i & 2 ? width : -width) / 4},
                   width / 2, splits + 1);
}

void ty_dome_fill(ty_dome *dome, ty_media_cursor *cursor, ty_column *column, ty_vec3 point)
{
    const double width = 2.0 / TY_DOME_SIDE;
    survey s = {.point = point};
    find_foci(&s, cursor->media);
    for (int i = 0; i < TY_DOME_PATCHES; i++) {
        ty_arena_mark mark = cursor->worker->scratch.top;
        int across = i % TY_DOME_SIDE, down = i / TY_DOME_SIDE % TY_DOME_SIDE;
        s.side = i < TY_DOME_PATCHES / 2 ? 1 : -1;
        s.sum = (ty_patch_sum){.cursor = cursor, .column = column};
        add_square(&s, (ty_uv){(across + 0.5) * width - 1, (down + 0.5) * width - 1}, width, 0);
        dome->patches[i] = ty_patch_finish(&s.sum);
        ty_arena_rewind(&cursor->worker->scratch, mark);
    }
}

double ty_dome_distance(const ty_dome *dome, ty_vec3 normal)
{
    double light = 0, nearness = 0;
    for (const ty_patch *patch = dome->patches; patch < dome->patches + TY_DOME_PATCHES; patch++) {
        double own = patch->glow[TY_TONE_CLEAR] * ty_dot(patch->direction, normal);
        if (own > 0) {
            light += own;
            nearness += own / ty_patch_distance(patch);
        }
    }
    return light > 0 ? light / nearness : INFINITY;
}
