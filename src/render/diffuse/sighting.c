#include "render/diffuse/sighting.h"

#include "render/diffuse/stuff.h"
#include "render/media/passage.h"

enum { RAYS_ACROSS = 28, SEGMENTS = 4, MOST_PANELS = 160 };

/* Light from deeper than this, as diffusion counts it, hardly finds its way out. */
static const double felt_depth = 6;

/* Each panel is this much longer than the last, so that an endless medium is crossed. */
static const double growth = 1.12;

static void note(ty_arena *arena, ty_tract *tract, const ty_view *view, ty_vec3 point)
{
    int octave = ilogb(ty_view_pixel_size(view, point));
    ty_vec3 place = ty_chart_locate(&tract->ambience.chart, point);
    size_t i = 0;
    while (i < tract->bands.count && tract->bands.items[i].octave != octave)
        i++;
    if (i == tract->bands.count)
        TY_PUSH(arena, tract->bands) = (ty_sighting_band){octave, ty_box_nothing()};
    tract->bands.items[i].box = ty_box_join(tract->bands.items[i].box, (ty_box){place, place});
}

static void follow(ty_arena *arena, const ty_media *media, const ty_ray *ray,
                   const ty_passage *passage)
{
    const ty_volume *volume = passage->volume;
    ty_tract *tract = ty_tract_of(volume);
    double sigma = ty_tone_peak(ty_stuff_of(volume).sigma), depth = 0;
    double length =
        ty_min(ty_min(ty_range_width(passage->along) / 2, 2 * volume->panel), 2 / sigma);
    length = ty_max(length, ty_range_width(passage->along) * pow(growth, -MOST_PANELS));
    for (double t = passage->along.low; t < passage->along.high && depth < felt_depth;) {
        ty_range panel = {t, ty_min(t + length, passage->along.high)};
        ty_nodes nodes;
        ty_octet values[3];
        ty_rule_place(&media->even, ray, panel, &nodes);
        ty_volume_sample(volume, &nodes, values);
        for (int i = 0; i < TY_OCTET && depth < felt_depth; i++) {
            double own = sigma * fmaxf(values[0][i], fmaxf(values[1][i], values[2][i]));
            if (!(own * (panel.high - passage->along.low) > media->setting.tolerance / 4))
                continue;
            note(arena, tract, &media->stage->view, ty_nodes_get(&nodes, i));
            tract->densest = ty_max(tract->densest, own);
            depth += own * ty_range_width(panel) / TY_OCTET;
        }
        t = ty_max(panel.high, nextafter(t, INFINITY));
        length *= growth;
    }
}

static void look_along(ty_arena *arena, ty_media_cursor *cursor, const ty_segment *segment)
{
    ty_arena_mark mark = cursor->scratch->top;
    ty_passages passages =
        ty_passages_find(cursor, segment, ty_min(segment->length, cursor->media->setting.horizon));
    for (size_t i = 0; i < passages.count; i++) {
        ty_tract *tract = ty_tract_of(passages.items[i]->volume);
        if (!tract)
            continue;
        follow(arena, cursor->media, &segment->ray, passages.items[i]);
        if (passages.items[i]->along.high == segment->length) {
            tract->log_range += log(segment->length);
            tract->surfaces++;
        }
    }
    ty_arena_rewind(cursor->scratch, mark);
}

void ty_tracts_sight(ty_arena *arena, const ty_scout *scout)
{
    const ty_render_options *options = &scout->tracer->stage->options;
    scout->cursor->probing = false;
    for (int row = 0; row <= RAYS_ACROSS; row++)
        for (int column = 0; column <= RAYS_ACROSS; column++) {
            ty_segment segments[SEGMENTS];
            size_t count =
                ty_tracer_survey(scout->tracer, (double)options->width * column / RAYS_ACROSS,
                                 (double)options->height * row / RAYS_ACROSS, segments, SEGMENTS);
            for (size_t i = 0; i < count; i++)
                look_along(arena, scout->cursor, &segments[i]);
        }
    scout->cursor->probing = true;
}
