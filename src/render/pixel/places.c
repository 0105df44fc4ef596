#include "render/pixel/places.h"

#include "render/pixel/lens.h"
#include "render/surface/breadth_first.h"
#include "render/surface/trace.h"

/* The pixels that blocks leave are traced together for each square of this side. */
enum { SQUARE_BLOCKS = 4, SQUARE_SIDE = SQUARE_BLOCKS * TY_LANES };

ty_rgba ty_trace_place(ty_tracer *tracer, double x, double y)
{
    return tracer->scene->camera.blurred ? ty_trace_through_lens(tracer, x, y)
                                         : ty_trace_pinhole(tracer, x, y);
}

void ty_trace_places(ty_tracer *tracer, const ty_uv *places, size_t count, ty_rgba *radiance)
{
    if (!tracer->scene->camera.blurred) {
        ty_trace_pinholes(tracer, places, count, radiance);
        return;
    }
    for (size_t i = 0; i < count; i++)
        radiance[i] = ty_trace_through_lens(tracer, places[i].u, places[i].v);
}

typedef struct square {
    ty_tracer *tracer;
    ty_rect area;
    ty_rgba *centres;

    size_t left_count;
    ty_uv left[SQUARE_SIDE * SQUARE_SIDE];
} square;

static ty_rgba *centre_of(const square *self, int x, int y)
{
    ptrdiff_t width = self->area.right - self->area.left;
    return &self->centres[(y - self->area.top) * width + (x - self->area.left)];
}

/* Stores the pixels of the block at (x, y) that are in the area, or lists them as left. */
static void trace_block(square *self, int x, int y)
{
    ty_tracer *tracer = self->tracer;
    ty_rect part = {(int)ty_max(self->area.left - x, 0), (int)ty_max(self->area.top - y, 0),
                    (int)ty_min(self->area.right - x, TY_LANES),
                    (int)ty_min(self->area.bottom - y, TY_BLOCK_ROWS)};
    ty_block_mask wanted = 0, done = 0;
    for (int row = part.top; row < part.bottom && part.left < part.right; row++)
        wanted |= ty_block_mask_of((1u << part.right) - (1u << part.left), (unsigned)row);
    ty_rgba found[TY_BLOCK_PIXELS];
    if (wanted && tracer->blocks.context && !tracer->layer.context &&
        tracer->mode == TY_TRACE_SHADED)
        done = tracer->blocks.trace(tracer->blocks.context, x, y, wanted, found);
    for (int row = part.top; row < part.bottom && done; row++)
        for (int lane = part.left; lane < part.right; lane++)
            *centre_of(self, x + lane, y + row) = found[row * TY_LANES + lane];
    TY_EACH_PIXEL (row, lane, wanted & ~done)
        self->left[self->left_count++] = (ty_uv){x + 0.5 + lane, y + 0.5 + row};
}

/* The blocks are taken in Morton's order, which keeps neighbours together. */
static void trace_square(square *self, int x, int y)
{
    self->left_count = 0;
    for (int i = 0; i < SQUARE_BLOCKS * SQUARE_BLOCKS; i++)
        trace_block(self, x + ((i & 1) | (i >> 1 & 2)) * TY_LANES,
                    y + ((i >> 1 & 1) | (i >> 2 & 2)) * TY_BLOCK_ROWS);
    ty_rgba found[TY_COUNT(self->left)];
    ty_trace_places(self->tracer, self->left, self->left_count, found);
    for (size_t i = 0; i < self->left_count; i++)
        *centre_of(self, (int)(self->left[i].u - 0.5), (int)(self->left[i].v - 0.5)) = found[i];
}

void ty_trace_centres(ty_tracer *tracer, ty_rect area, ty_rgba *centres)
{
    square self;
    self.tracer = tracer, self.area = area, self.centres = centres;
    for (int y = area.top & -SQUARE_SIDE; y < area.bottom; y += SQUARE_SIDE)
        for (int x = area.left & -SQUARE_SIDE; x < area.right; x += SQUARE_SIDE)
            trace_square(&self, x, y);
}
