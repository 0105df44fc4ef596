#include "render/media/lattice.h"

#include "render/media/gather.h"
#include "render/media/sheet.h"
#include "render/tracer.h"

/* Only this many paths and lamps get a sheet. */
enum { PATHS = 16, LAMPS = 64 };

/* How far a segment may stray from its nodes' mean, as a part of their distance from each other. */
static const double allowed_stray = 0.1;

struct ty_lattice {
    ty_media_cursor *cursor;
    const ty_lattice_plan *plan;
    ty_tracer *tracer;
    ty_sheet *veils[PATHS], *lamps[LAMPS];
    ty_sheet *surfaces; /* The camera's segments alone, for the lamps' sheets to share. */
    ty_segment last;
};

ty_lattice *ty_lattice_create(ty_media_cursor *cursor)
{
    ty_arena *arena = &cursor->worker->lasting;
    ty_lattice lattice = {.cursor = cursor,
                          .plan = cursor->media->plan,
                          .tracer = ty_tracer_create(arena, cursor->media->stage)};
    return TY_CLONE(arena, &lattice);
}

static ty_sheet *sheet_for(ty_lattice *lattice, ty_sheet **slot, ty_node_filler *fill,
                           size_t number)
{
    if (!*slot) {
        ty_sheet *sheet = *slot = TY_NEW(&lattice->cursor->worker->lasting, ty_sheet);
        sheet->fill = fill;
        sheet->context = lattice;
        sheet->number = number;
        sheet->media = lattice->cursor->media;
    }
    return *slot;
}

static uint32_t kind_of(const ty_segment *segment)
{
    return 1 + segment->lights;
}

static ty_veil veil_of(const ty_octet *values)
{
    ty_octet v = *values;
    return (ty_veil){ty_rgb_of(v[0], v[1], v[2]), ty_rgb_of(v[3], v[4], v[5])};
}

static void set_values(ty_node *node, ty_veil veil)
{
    ty_rgb glow = veil.glow, through = veil.transmittance;
    node->values = (ty_octet){glow.r,    glow.g,    glow.b, through.r,
                              through.g, through.b, 0,      (float)(1 / node->length)};
}

/* Returns false if the sample has no segment on the sheet's path. */
static bool survey(const ty_sheet *sheet, ty_node *node, double x, double y, ty_segment *found)
{
    const ty_lattice *lattice = sheet->context;
    ty_segment segments[TY_PATH_LIMIT];
    size_t count =
        ty_tracer_survey(lattice->tracer, x, y, segments, sheet->number == 1 ? 1 : TY_PATH_LIMIT);
    for (size_t i = 0; i < count; i++)
        if (segments[i].path == sheet->number) {
            *found = segments[i];
            node->kind = kind_of(found);
            node->ray = found->ray;
            node->length = found->length;
            return true;
        }
    return false;
}

static void fill_veil(const ty_sheet *sheet, ty_node *node, double x, double y)
{
    const ty_lattice *lattice = sheet->context;
    ty_segment segment;
    if (!survey(sheet, node, x, y, &segment))
        return;
    ty_gathered found = ty_gather(lattice->cursor, &segment);
    set_values(node, found.veil);
    node->lengths = found.lengths;
    node->slack = isinf(node->length) ? -INFINITY
                                      : (float)ty_min(node->length - found.lengths.low,
                                                      found.lengths.high - node->length);
    node->sides = ty_plan_sides(lattice->plan, &segment.ray);
    node->intricate = found.intricate;
}

static void fill_surface(const ty_sheet *sheet, ty_node *node, double x, double y)
{
    ty_segment segment;
    survey(sheet, node, x, y, &segment);
}

/* A shadow may be foreshortened to any thinness, so every node counts as intricate. */
static void fill_lamp(const ty_sheet *sheet, ty_node *node, double x, double y)
{
    (void)x, (void)y;
    ty_lattice *lattice = sheet->context;
    *node =
        *ty_sheet_node(sheet_for(lattice, &lattice->surfaces, fill_surface, 1), node->x, node->y);
    if (node->kind == 0 || isinf(node->length)) {
        node->kind = 0;
        return;
    }
    ty_vec3 point = ty_ray_at(&node->ray, node->length);
    set_values(node, (ty_veil){.transmittance =
                                   ty_gather_transmittance(lattice->cursor, sheet->number, point)});
    node->slack = (float)ty_view_pixel_size(&sheet->media->stage->view, point);
    node->intricate = true;
}

static bool lies_among(ty_vec3 own, const ty_vec3 corners[3], double across, double down)
{
    ty_vec3 right = ty_sub(corners[1], corners[0]), below = ty_sub(corners[2], corners[0]);
    ty_vec3 expected = ty_step(ty_step(corners[0], right, across), below, down);
    return ty_magnitude(ty_sub(own, expected)) <=
           allowed_stray * (ty_magnitude(right) + ty_magnitude(below)) + 1e-12 * ty_magnitude(own);
}

static bool goes_with(ty_sheet *sheet, const ty_quad *quad, const ty_ray *ray, double across,
                      double down)
{
    int step = 1 << quad->level;
    const ty_ray *a = &ty_sheet_node(sheet, quad->x, quad->y)->ray,
                 *b = &ty_sheet_node(sheet, quad->x + step, quad->y)->ray,
                 *c = &ty_sheet_node(sheet, quad->x, quad->y + step)->ray;
    across /= step;
    down /= step;
    return lies_among(ray->direction, (ty_vec3[]){a->direction, b->direction, c->direction}, across,
                      down) &&
           lies_among(ray->origin, (ty_vec3[]){a->origin, b->origin, c->origin}, across, down);
}

/* Either the length makes no difference, or it is what the nodes predict: on a plane, the inverse
 * of the length is nearly linear in the picture. */
static bool ends_with(const ty_quad *quad, double length, float inverse_length)
{
    return (length >= quad->lengths.low && length <= quad->lengths.high) ||
           fabs(length * inverse_length - 1) <= quad->slack * inverse_length;
}

/* Tries the levels from `coarsest` down. The finest serves only between the pixels' centres. */
TY_INLINE bool interpolate(ty_sheet *sheet, const ty_segment *segment, int coarsest, ty_veil *veil)
{
    double x = segment->x + (TY_SHEET_SIZE - 0.5), y = segment->y + (TY_SHEET_SIZE - 0.5);
    int column = (int)x, row = (int)y;
    bool centred = x == column && y == row;
    for (int level = coarsest; level >= centred; level--) {
        const ty_quad *quad = ty_sheet_quad(sheet, level, column, row);
        if (!quad->smooth || quad->kind != kind_of(segment))
            continue;
        float across = (float)(x - quad->x), down = (float)(y - quad->y);
        ty_octet values =
            quad->first + quad->down * down + (quad->across + quad->twist * down) * across;
        *veil = veil_of(&values);
        if (ends_with(quad, segment->length, values[TY_INVERSE_LENGTH]) &&
            (segment->path == 1 || goes_with(sheet, quad, &segment->ray, across, down)))
            return true;
    }
    if (!centred || (column | row) % 2 != 0)
        return false;
    const ty_node *node = ty_sheet_node(sheet, column, row);
    *veil = veil_of(&node->values);
    return node->kind == kind_of(segment) && node->length == segment->length;
}

ty_veil ty_lattice_veil(ty_lattice *lattice, const ty_segment *segment)
{
    const ty_lattice_plan *plan = lattice->plan;
    uint32_t path = segment->path;
    lattice->last = *segment;
    ty_veil veil;
    if (path > 0 && path < PATHS && !(plan->has_specks && ty_plan_meets_speck(plan, segment)) &&
        interpolate(sheet_for(lattice, &lattice->veils[path], fill_veil, path), segment,
                    plan->coarsest, &veil))
        return veil;
    return ty_gather(lattice->cursor, segment).veil;
}

ty_rgb ty_lattice_transmittance(ty_lattice *lattice, size_t lamp, ty_vec3 point)
{
    const ty_segment *last = &lattice->last;
    const ty_lattice_plan *plan = lattice->plan;
    bool seen = last->path == 1 && ty_magnitude(ty_sub(ty_ray_at(&last->ray, last->length),
                                                       point)) < 1e-6 * last->length;
    ty_veil veil;
    if (seen && lamp < LAMPS && !plan->has_specks &&
        interpolate(sheet_for(lattice, &lattice->lamps[lamp], fill_lamp, lamp), last,
                    plan->coarsest_intricate, &veil))
        return veil.transmittance;
    return ty_gather_transmittance(lattice->cursor, lamp, point);
}
