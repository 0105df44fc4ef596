#include "render/pixel/sampler.h"

#include "base/random.h"
#include "render/pixel/confidence.h"
#include "render/pixel/emitter_sampler.h"
#include "render/pixel/places.h"
#include "render/surface/trace.h"

enum { MOST_GRID_PLACES = 1024 };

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
    return sample_of(self, ty_trace_place(self->tracer, x, y));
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

static void sample_centres(const sampler *self)
{
    ty_rgba centres[TY_TILE_SIZE * TY_TILE_SIZE];
    ty_trace_centres(self->tracer, self->area, centres);
    for (size_t i = 0, count = ty_rect_pixels(self->area); i < count; i++)
        ty_pixel_store(&self->pixels[i], centres[i]);
}

static const sample *samples_of(const sampler *self, const ty_rgba *radiance, size_t count)
{
    sample *samples = TY_NEW_ARRAY(self->scratch, sample, count);
    for (size_t i = 0; i < count; i++)
        samples[i] = sample_of(self, radiance[i]);
    return samples;
}

static const sample *sample_pixels(const sampler *self, ty_rect area)
{
    size_t count = ty_rect_pixels(area);
    ty_rgba *centres = TY_NEW_ARRAY(self->scratch, ty_rgba, count);
    ty_trace_centres(self->tracer, area, centres);
    return samples_of(self, centres, count);
}

/* Samples one place in each of an area's pixels, row after row. */
static const sample *sample_places(const sampler *self, ty_rect area,
                                   ty_uv (*place_in)(const sampler *self, int x, int y))
{
    size_t count = ty_rect_pixels(area);
    ty_uv *places = TY_NEW_ARRAY(self->scratch, ty_uv, count), *next = places;
    ty_rgba *radiance = TY_NEW_ARRAY(self->scratch, ty_rgba, count);
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++)
            *next++ = place_in(self, x, y);
    ty_trace_places(self->tracer, places, count, radiance);
    return samples_of(self, radiance, count);
}

/* Pixels that wait for their grids of samples, so that these are traced together. */
typedef struct grids {
    size_t count, place_count;
    struct {
        ty_pixel *pixel;
        ty_rgba centre;
    } pixels[MOST_GRID_PLACES];
    ty_uv places[MOST_GRID_PLACES];
} grids;

static void trace_grids(const sampler *self, grids *waiting)
{
    int cells = self->options->depth * self->options->depth;
    ty_rgba found[MOST_GRID_PLACES];
    const ty_rgba *next = found;
    self->tracer->share = 1 / (float)(cells + 1);
    ty_trace_places(self->tracer, waiting->places, waiting->place_count, found);
    self->tracer->share = 1;
    for (size_t i = 0; i < waiting->count; i++) {
        ty_rgba sum = waiting->pixels[i].centre;
        for (int k = 0; k < cells; k++)
            sum += *next++;
        ty_pixel_store(waiting->pixels[i].pixel, sum / (float)(cells + 1));
    }
    waiting->count = waiting->place_count = 0;
}

static void add_grid(const sampler *self, grids *waiting, int x, int y, ty_pixel *pixel,
                     ty_rgba centre)
{
    int side = self->options->depth;
    double cell = 1.0 / side;
    if (waiting->place_count + (size_t)(side * side) > MOST_GRID_PLACES)
        trace_grids(self, waiting);
    waiting->pixels[waiting->count].pixel = pixel;
    waiting->pixels[waiting->count++].centre = centre;
    for (int j = 0; j < side; j++)
        for (int i = 0; i < side; i++)
            waiting->places[waiting->place_count++] =
                jittered(self, x + (i + 0.5) * cell, y + (j + 0.5) * cell, cell);
}

/* Method 1: a pixel whose centre differs from that of a neighbour gets a grid of samples. */
static void sample_by_grid(const sampler *self)
{
    ty_rect area = self->area;
    ty_rect padded = {area.left - 1, area.top - 1, area.right + 1, area.bottom + 1};
    const sample *centres = sample_pixels(self, padded);
    ptrdiff_t row = padded.right - padded.left;
    grids *waiting = TY_NEW(self->scratch, grids);
    ty_pixel *pixel = self->pixels;
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++, pixel++) {
            const sample *own = &centres[(y - padded.top) * row + (x - padded.left)];
            if (differ(self, own, own - 1) || differ(self, own, own + 1) ||
                differ(self, own, own - row) || differ(self, own, own + row))
                add_grid(self, waiting, x, y, pixel, own->radiance);
            else
                ty_pixel_store(pixel, own->radiance);
        }
    trace_grids(self, waiting);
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

static ty_uv corner_of(const sampler *self, int x, int y)
{
    (void)self;
    return (ty_uv){x, y};
}

/* Method 2: a square is the mean of its corners or, if they differ, of its quarters. */
static void sample_recursively(const sampler *self)
{
    ty_rect area = self->area;
    const sample *corners = sample_places(
        self, (ty_rect){area.left, area.top, area.right + 1, area.bottom + 1}, corner_of);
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
static ty_uv stochastic_place(const sampler *self, int x, int y, int number)
{
    ty_rng rng = ty_rng_seed(ty_mix(ty_mix(self->options->seed) + (uint32_t)x) + (uint32_t)y);
    double u = ty_rng_unit(&rng) + number * TY_R2_U;
    double v = ty_rng_unit(&rng) + number * TY_R2_V;
    return (ty_uv){x + (u - floor(u)), y + (v - floor(v))};
}

static ty_uv first_stochastic_place(const sampler *self, int x, int y)
{
    return stochastic_place(self, x, y, 0);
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
        ty_uv place = stochastic_place(self, x, y, count);
        sample next = sample_at(self, place.u, place.v);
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
    const sample *firsts =
        sample_places(self, (ty_rect){area.left - 1, area.top - 1, area.right + 1, area.bottom + 1},
                      first_stochastic_place);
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
