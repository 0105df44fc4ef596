#include "render/pixel/sampler.h"

#include "base/random.h"
#include "render/pixel/confidence.h"
#include "render/pixel/emitter_sampler.h"
#include "render/pixel/lens.h"

/* A sample's radiance, and its tone-mapped, gamma-encoded value for contrast tests. */
typedef struct sample {
    ty_rgba radiance, displayed;
} sample;

typedef struct sampler {
    ty_tracer *tracer;
    const ty_antialias *options;
    ty_rect area;
    ty_pixel *pixels;
    ty_arena *scratch;
} sampler;

static ty_rgba radiance_at(ty_tracer *tracer, double x, double y)
{
    return tracer->scene->camera.blurred ? ty_trace_through_lens(tracer, x, y)
                                         : ty_trace_pinhole(tracer, x, y);
}

static sample sample_of(const sampler *self, ty_rgba radiance)
{
    const ty_settings *settings = self->tracer->settings;
    ty_rgb shown = ty_tone_map_apply(settings->display.tone_map, settings->working_gamma,
                                     (ty_rgb){.at = {radiance[0], radiance[1], radiance[2]}});
    ty_rgba displayed = ty_rgba_with_transparency(ty_rgba_of(&shown), radiance[TY_TRANSPARENCY]);
    return (sample){radiance, ty_rgba_power(displayed, (float)(1 / self->options->gamma))};
}

static sample sample_at(const sampler *self, double x, double y)
{
    return sample_of(self, radiance_at(self->tracer, x, y));
}

static bool differ(const sampler *self, const sample *a, const sample *b)
{
    return ty_tracer_decide(self->tracer,
                            ty_rgba_norm(a->displayed - b->displayed) >= self->options->threshold);
}

/* Jitters a position within a cell of that size, by one pixel at most. */
static ty_uv jittered(const sampler *self, double x, double y, double cell)
{
    ty_trace_begin(self->tracer, x, y);
    double reach = ty_min(fabs(self->options->jitter) * cell / 2, 1);
    x += ty_rng_between(&self->tracer->rng, -reach, reach);
    y += ty_rng_between(&self->tracer->rng, -reach, reach);
    return (ty_uv){x, y};
}

/* Stores the pixels of the block at (x, y) that are in the area. */
static void trace_block(ty_tracer *tracer, int x, int y, ty_rect area, ty_rgba *centres)
{
    ty_rect part = {(int)ty_max(area.left - x, 0), (int)ty_max(area.top - y, 0),
                    (int)ty_min(area.right - x, TY_LANES),
                    (int)ty_min(area.bottom - y, TY_BLOCK_ROWS)};
    ty_block_mask wanted = 0;
    for (int row = part.top; row < part.bottom; row++)
        wanted |= ty_block_mask_of((1u << part.right) - (1u << part.left), (unsigned)row);
    ty_rgba found[TY_BLOCK_PIXELS];
    if (tracer->blocks.context && !tracer->layer.context && tracer->mode == TY_TRACE_SHADED)
        wanted &= ~tracer->blocks.trace(tracer->blocks.context, x, y, wanted, found);
    TY_EACH_PIXEL (row, lane, wanted)
        found[row * TY_LANES + lane] = radiance_at(tracer, x + 0.5 + lane, y + 0.5 + row);
    ptrdiff_t width = area.right - area.left;
    for (int row = part.top; row < part.bottom; row++)
        for (int lane = part.left; lane < part.right; lane++)
            centres[(y + row - area.top) * width + (x + lane - area.left)] =
                found[row * TY_LANES + lane];
}

/* Stores the radiance at the centres of an area's pixels, row after row. */
static void trace_centres(ty_tracer *tracer, ty_rect area, ty_rgba *centres)
{
    for (int y = area.top & -TY_BLOCK_ROWS; y < area.bottom; y += TY_BLOCK_ROWS)
        for (int x = area.left & -TY_LANES; x < area.right; x += TY_LANES)
            trace_block(tracer, x, y, area, centres);
}

static void sample_centres(const sampler *self)
{
    ty_rgba centres[TY_TILE_SIZE * TY_TILE_SIZE];
    trace_centres(self->tracer, self->area, centres);
    for (size_t i = 0, count = ty_rect_pixels(self->area); i < count; i++)
        ty_pixel_store(&self->pixels[i], centres[i]);
}

static const sample *sample_pixels(const sampler *self, ty_rect area)
{
    size_t count = ty_rect_pixels(area);
    ty_rgba *centres = TY_NEW_ARRAY(self->scratch, ty_rgba, count);
    sample *samples = TY_NEW_ARRAY(self->scratch, sample, count);
    trace_centres(self->tracer, area, centres);
    for (size_t i = 0; i < count; i++)
        samples[i] = sample_of(self, centres[i]);
    return samples;
}

/* Samples the top left corners of an area's pixels, row after row. */
static const sample *sample_corners(const sampler *self, ty_rect area)
{
    sample *samples = TY_NEW_ARRAY(self->scratch, sample, ty_rect_pixels(area)), *next = samples;
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++)
            *next++ = sample_at(self, x, y);
    return samples;
}

static ty_rgba refine_by_grid(const sampler *self, int x, int y, ty_rgba centre)
{
    int side = self->options->depth;
    double cell = 1.0 / side;
    ty_rgba sum = centre;
    self->tracer->share = 1 / (float)(side * side + 1);
    for (int j = 0; j < side; j++)
        for (int i = 0; i < side; i++) {
            ty_uv place = jittered(self, x + (i + 0.5) * cell, y + (j + 0.5) * cell, cell);
            sum += radiance_at(self->tracer, place.u, place.v);
        }
    self->tracer->share = 1;
    return sum / (float)(side * side + 1);
}

/* Method 1: a pixel whose centre differs from that of a neighbour gets a grid of samples. */
static void sample_by_grid(const sampler *self)
{
    ty_rect area = self->area;
    ty_rect padded = {area.left - 1, area.top - 1, area.right + 1, area.bottom + 1};
    const sample *centres = sample_pixels(self, padded);
    ptrdiff_t row = padded.right - padded.left;
    ty_pixel *pixel = self->pixels;
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++) {
            const sample *own = &centres[(y - padded.top) * row + (x - padded.left)];
            bool edge = differ(self, own, own - 1) || differ(self, own, own + 1) ||
                        differ(self, own, own - row) || differ(self, own, own + row);
            ty_pixel_store(pixel++,
                           edge ? refine_by_grid(self, x, y, own->radiance) : own->radiance);
        }
}

/* The finest grid of method 2 within one pixel. A node is valid if it has the pixel's stamp. */
typedef struct subdivision {
    const sampler *sampler;
    int x, y, cells;
    struct node {
        sample sample;
        int stamp;
    } * nodes;
    int stamp;
} subdivision;

static struct node *node_at(const subdivision *pixel, int i, int j)
{
    return &pixel->nodes[j * (pixel->cells + 1) + i];
}

static const sample *node_sample(const subdivision *pixel, int i, int j)
{
    struct node *node = node_at(pixel, i, j);
    if (node->stamp != pixel->stamp) {
        double cell = 1.0 / pixel->cells;
        ty_uv place = jittered(pixel->sampler, pixel->x + i * cell, pixel->y + j * cell, cell);
        *node = (struct node){sample_at(pixel->sampler, place.u, place.v), pixel->stamp};
    }
    return &node->sample;
}

static bool any_differ(const sampler *self, const sample *const corners[4])
{
    for (int a = 0; a < 4; a++)
        for (int b = 0; b < a; b++)
            if (differ(self, corners[a], corners[b]))
                return true;
    return false;
}

static ty_rgba square_mean(const subdivision *pixel, int i, int j, int side)
{
    const sample *corners[4];
    for (int k = 0; k < 4; k++)
        corners[k] = node_sample(pixel, i + k % 2 * side, j + k / 2 * side);
    int half = any_differ(pixel->sampler, corners) ? side / 2 : 0;
    ty_rgba sum = {0};
    for (int k = 0; k < 4; k++)
        sum += half > 0 ? square_mean(pixel, i + k % 2 * half, j + k / 2 * half, half)
                        : corners[k]->radiance;
    return sum / 4;
}

/* Method 2: a square is the mean of its corners or, if they differ, of its quarters. */
static void sample_recursively(const sampler *self)
{
    ty_rect area = self->area;
    const sample *corners =
        sample_corners(self, (ty_rect){area.left, area.top, area.right + 1, area.bottom + 1});
    int row = area.right + 1 - area.left, cells = 1 << (self->options->depth - 1);
    subdivision pixel = {.sampler = self, .cells = cells};
    pixel.nodes =
        TY_NEW_ARRAY(self->scratch, struct node, (size_t)(cells + 1) * (size_t)(cells + 1));
    ty_pixel *next = self->pixels;
    for (pixel.y = area.top; pixel.y < area.bottom; pixel.y++)
        for (pixel.x = area.left; pixel.x < area.right; pixel.x++) {
            const sample *own = &corners[(pixel.y - area.top) * row + (pixel.x - area.left)];
            pixel.stamp++;
            for (int k = 0; k < 4; k++)
                *node_at(&pixel, k % 2 * cells, k / 2 * cells) =
                    (struct node){own[k / 2 * row + k % 2], pixel.stamp};
            ty_pixel_store(next++, square_mean(&pixel, 0, 0, cells));
        }
}

/* A pixel's samples follow Roberts's R2 sequence (2018), from a random start. */
static sample stochastic_sample(const sampler *self, int x, int y, int number)
{
    ty_rng rng = ty_rng_seed(ty_mix(ty_mix(self->options->seed) + (uint32_t)x) + (uint32_t)y);
    double u = ty_rng_unit(&rng) + number * TY_R2_U;
    double v = ty_rng_unit(&rng) + number * TY_R2_V;
    return sample_at(self, x + (u - floor(u)), y + (v - floor(v)));
}

/* The spread is that of the pixel's own samples with the first of each neighbour, so that an edge
 * is found even where one sample misses it. */
static ty_rgba refine_stochastically(const sampler *self, int x, int y, const sample *first,
                                     ptrdiff_t row)
{
    const sample *neighbours[] = {first - 1, first + 1, first - row, first + row};
    ty_rgba radiance = first->radiance, sum = {0}, squares = {0};
    for (size_t i = 0; i < TY_COUNT(neighbours); i++) {
        ty_rgba difference = neighbours[i]->displayed - first->displayed;
        sum += difference;
        squares += difference * difference;
    }
    double allowed =
        self->options->threshold / ty_normal_quantile((1 + self->options->confidence) / 2);
    int count = 1;
    for (; count < 1 << 2 * self->options->depth; count++) {
        float pooled = (float)(count + (int)TY_COUNT(neighbours));
        ty_rgba variance = (squares - sum * sum / pooled) / (pooled - 1);
        double most = fmaxf(ty_rgba_peak(variance), variance[TY_TRANSPARENCY]);
        if (ty_tracer_decide(self->tracer, most < allowed * allowed * count))
            break;
        sample next = stochastic_sample(self, x, y, count);
        ty_rgba difference = next.displayed - first->displayed;
        radiance += next.radiance;
        sum += difference;
        squares += difference * difference;
    }
    return radiance / (float)count;
}

/* Method 3: a pixel takes samples until its error is within the threshold, with the confidence. */
static void sample_stochastically(const sampler *self)
{
    ty_rect area = self->area;
    ptrdiff_t row = area.right - area.left + 2;
    sample *firsts = TY_NEW_ARRAY(self->scratch, sample,
                                  (size_t)row * (size_t)(area.bottom - area.top + 2)),
           *next = firsts;
    for (int y = area.top - 1; y <= area.bottom; y++)
        for (int x = area.left - 1; x <= area.right; x++)
            *next++ = stochastic_sample(self, x, y, 0);
    ty_pixel *pixel = self->pixels;
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++)
            ty_pixel_store(
                pixel++,
                refine_stochastically(
                    self, x, y, &firsts[(y - area.top + 1) * row + (x - area.left + 1)], row));
}

static void sample_area(void *context, ty_rect area, ty_pixel *pixels)
{
    sampler *self = context;
    self->area = area;
    self->pixels = pixels;
    switch (self->options->method) {
    case TY_ANTIALIAS_OFF: sample_centres(self); break;
    case TY_ANTIALIAS_GRID: sample_by_grid(self); break;
    case TY_ANTIALIAS_RECURSIVE: sample_recursively(self); break;
    case TY_ANTIALIAS_STOCHASTIC: sample_stochastically(self); break;
    }
}

void ty_sample_area(ty_tracer *tracer, ty_rect area, ty_pixel *pixels, ty_arena *scratch)
{
    sampler self = {tracer, &tracer->scene->options.antialias, .scratch = scratch};
    ty_sample_with_emitters(tracer, &(ty_area_sampler){&self, .sample = sample_area}, area, pixels,
                            scratch);
}
