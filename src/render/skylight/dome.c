#include "render/skylight/dome.h"

enum { MOST_FOCI = 8, MOST_SPLITS = 12 };

/* From the nadir up: the sine of each ring's upper elevation, and its patches. The sky changes most
 * just above the horizon. */
static const struct ring {
    double top;
    int patches;
} rings[] = {{-0.8, 4},  {-0.5, 8},  {-0.2, 12}, {0, 12},   {0.06, 12}, {0.16, 16},
             {0.32, 16}, {0.52, 16}, {0.72, 14}, {0.9, 12}, {1, 6}};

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

static bool is_too_wide(const survey *s, ty_vec3 direction, double angle)
{
    for (const focus *f = s->foci; f < s->foci + MOST_FOCI; f++)
        if (f->promise > 0 && angle > f->finest &&
            ty_length(ty_sub(direction, f->direction)) < f->angle + 0.8 * angle)
            return true;
    return false;
}

static void add_window(survey *s, ty_window window, int splits)
{
    double level = sqrt(1 - window.centre[0] * window.centre[0]);
    double angles[2] = {window.sides[0] / level, 2 * TY_PI * window.sides[1] * level};
    int longer = angles[1] > angles[0];
    if (splits == MOST_SPLITS ||
        !is_too_wide(s, ty_window_direction(&window, s->sum.frame), angles[longer])) {
        ty_patch_add(&s->sum, &window);
        return;
    }
    window.sides[longer] /= 2;
    window.centre[longer] -= window.sides[longer] / 2;
    add_window(s, window, splits + 1);
    window.centre[longer] += window.sides[longer];
    add_window(s, window, splits + 1);
}

/* The zenith at the camera, if there is a planet's air. */
static ty_frame upright_frame(const ty_media *media)
{
    ty_vec3 up = ty_vec(0, 1, 0);
    for (const ty_vessel *vessel = media->vessels.items; vessel < TY_END(media->vessels); vessel++)
        for (size_t i = 0; i < vessel->volume_count; i++) {
            const ty_ambience *ambience = vessel->volumes[i].ambience;
            ty_vec3 out =
                ambience && ambience->air ? ty_sub(media->setting.eye, ambience->air->centre) : up;
            up = ty_length(out) > 0 ? ty_unit(out) : up;
        }
    ty_vec3 aside = ty_perpendicular(up);
    return (ty_frame){{aside, up, ty_cross(aside, up)}};
}

void ty_dome_fill(ty_dome *dome, ty_media_cursor *cursor, ty_column *column, ty_vec3 point)
{
    survey s = {.point = point};
    find_foci(&s, cursor->media);
    dome->frame = upright_frame(cursor->media);
    ty_patch *patch = dome->patches;
    for (const struct ring *ring = rings; ring < rings + TY_COUNT(rings); ring++) {
        double bottom = ring > rings ? ring[-1].top : -1, turn = 1.0 / ring->patches;
        for (int i = 0; i < ring->patches; i++) {
            ty_arena_mark mark = cursor->worker->scratch.top;
            s.sum = (ty_patch_sum){cursor, column, &dome->frame, .point = point};
            add_window(&s,
                       (ty_window){{(bottom + ring->top) / 2, (i + 0.5) * turn},
                                   {ring->top - bottom, turn}},
                       0);
            *patch++ = ty_patch_finish(&s.sum);
            ty_arena_rewind(&cursor->worker->scratch, mark);
        }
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
