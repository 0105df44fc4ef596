#include "render/pixel/aov.h"

#include "render/surface/trace.h"

/* With anti-aliasing, a pixel is supersampled if its transmittance differs from a neighbour's by
 * more. */
static const float edge_step = 0.05f;

static ty_aov aov_at(ty_tracer *tracer, double x, double y)
{
    if (tracer->media.begin_aov)
        tracer->media.begin_aov(tracer->media.context, tracer, x, y);
    return ty_trace_aov(tracer, x, y);
}

static bool differ(const ty_aov *a, const ty_aov *b)
{
    return ty_rgba_norm(ty_rgba_of(&a->transmittance) - ty_rgba_of(&b->transmittance)) >
           3 * edge_step;
}

static ty_rgb mean_transmittance(ty_tracer *tracer, int x, int y)
{
    int side = tracer->scene->options.antialias.depth;
    ty_rgb sum = {0};
    for (int j = 0; j < side; j++)
        for (int i = 0; i < side; i++)
            sum = ty_rgb_add(
                sum, aov_at(tracer, x + (i + 0.5) / side, y + (j + 0.5) / side).transmittance);
    return ty_rgb_scale(sum, 1 / (float)(side * side));
}

const ty_aov *ty_sample_aovs(ty_tracer *tracer, ty_rect area, ty_arena *scratch)
{
    int border = tracer->scene->options.antialias.method != TY_ANTIALIAS_OFF;
    ty_rect padded = {area.left - border, area.top - border, area.right + border,
                      area.bottom + border};
    ty_aov *centres = TY_NEW_ARRAY(scratch, ty_aov, ty_rect_pixels(padded)), *next = centres;
    for (int y = padded.top; y < padded.bottom; y++)
        for (int x = padded.left; x < padded.right; x++)
            *next++ = aov_at(tracer, x + 0.5, y + 0.5);
    if (!border)
        return centres;

    ty_aov *aovs = next = TY_NEW_ARRAY(scratch, ty_aov, ty_rect_pixels(area));
    ptrdiff_t row = padded.right - padded.left;
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++, next++) {
            const ty_aov *own = &centres[(y - padded.top) * row + (x - padded.left)];
            *next = *own;
            if (differ(own, own - 1) || differ(own, own + 1) || differ(own, own - row) ||
                differ(own, own + row))
                next->transmittance = mean_transmittance(tracer, x, y);
        }
    return aovs;
}
