/* Sharing a pixel's paths among the camera's rays. */
#include "render/lens.h"
#include "render/path/state.h"

/* Without anti-aliasing or blur there is one ray, through the centre. A ray costs as much as many
 * paths, and edges converge sooner than light does. */
static int rays_in_pixel(const ty_stage *stage)
{
    int samples = stage->options.samples;
    if (!stage->view.blurred && stage->options.antialias.method == TY_ANTIALIAS_OFF)
        return 1;
    double asked = stage->view.blurred ? stage->view.camera.lens.max_samples : 1;
    return (int)ty_min(ty_max(2 * sqrt(samples), asked), samples);
}

ty_tone ty_paths_pixel(ty_tracer *tracer, int x, int y)
{
    const ty_stage *stage = tracer->stage;
    ty_rng *rng = tracer->paths->rng;
    *rng = ty_rng_seed((uint64_t)y << 32 | (uint32_t)x);
    int rays = rays_in_pixel(stage), samples = stage->options.samples;
    bool centred = stage->options.antialias.method == TY_ANTIALIAS_OFF;
    ty_draw draw = ty_draw_random(rng);
    ty_tally sum = {0};
    for (int i = 0; i < rays; i++, ty_draw_advance(&draw)) {
        double across = (i + draw.part) / rays, down = draw.turn[0];
        tracer->path_count = samples / rays + (i < samples % rays);
        if (stage->view.blurred)
            ty_tally_add(&sum, ty_trace_lens_ray(tracer, x + across, y + down, draw.area));
        else
            ty_tally_add(&sum, ty_trace_pinhole(tracer, x + (centred ? 0.5 : across),
                                                y + (centred ? 0.5 : down)));
    }
    return ty_tally_mean(&sum, rays);
}

void ty_paths_begin_ray(ty_tracer *tracer, double x, double y)
{
    ty_trace_begin(tracer, x, y);
    *tracer->paths->rng = ty_rng_seed(tracer->rng.state);
    tracer->path_count = tracer->stage->options.samples;
}
