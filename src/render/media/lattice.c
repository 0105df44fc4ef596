#include "render/media/lattice.h"

#include "render/tracer.h"

/* Only this many paths and lamps get a sheet. */
enum { PATHS = 16, LAMPS = 64 };

/* How far a segment may stray from its nodes' mean, as a part of their distance from each other. */
static const double allowed_stray = 0.1;

/* A segment of this weight or less is one of many in its pixel. */
static const float slight_weight = 0.2f;

/* The mean veil of four rays through a pixel, if all of them reach the sky. */
typedef struct quartering {
    double x, y; /* Of the pixel's centre. */
    bool open;
    ty_veil mean;
} quartering;

struct ty_lattice {
    ty_media_cursor *cursor;
    const ty_lattice_plan *plan;
    ty_lattice_source source;
    double per_pixel; /* Of the finest nodes. */
    ty_tracer *tracer;
    ty_sheet *veils[PATHS], *lamps[LAMPS];
    ty_sheet *surfaces; /* The camera's segments alone, for the lamps' sheets to share. */
    ty_segment last;
    quartering quarters;
};

ty_lattice *ty_lattice_create(ty_media_cursor *cursor, ty_lattice_source source)
{
    ty_arena *arena = &cursor->worker->lasting;
    ty_lattice lattice = {.cursor = cursor,
                          .plan = cursor->media->plan,
                          .source = source,
                          .per_pixel = 1.0 / cursor->media->spacing,
                          .tracer = ty_tracer_create(arena, cursor->media->stage)};
    return TY_CLONE(arena, &lattice);
}

static ty_node_filler fill_veil;

static ty_sheet *sheet_for(ty_lattice *lattice, ty_sheet **slot, ty_node_filler *fill,
                           size_t number)
{
    if (!*slot) {
        ty_sheet *sheet = *slot = TY_NEW(&lattice->cursor->worker->lasting, ty_sheet);
        sheet->fill = fill;
        sheet->context = lattice;
        sheet->number = number;
        sheet->blurs = lattice->per_pixel < 1 && (fill == fill_veil || lattice->plan->has_crowd);
        sheet->media = lattice->cursor->media;
    }
    return *slot;
}

static uint32_t kind_of(const ty_segment *segment)
{
    return 1 + segment->lights;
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
    ty_gathered found = lattice->source.node(lattice->cursor, &segment);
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

/* A shadow may be foreshortened to any thinness, so every node counts as intricate. The aureole
 * takes the place of the glow. */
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
    ty_beam_share share = ty_gather_transmittance(lattice->cursor, sheet->number, point);
    set_values(node, (ty_veil){share.aureole, share.straight});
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

static double in_nodes(const ty_sheet *sheet, double place)
{
    const ty_lattice *lattice = sheet->context;
    return (place - 0.5) * lattice->per_pixel + TY_SHEET_SIZE;
}

static bool is_slight_sky(const ty_segment *segment)
{
    return segment->weight <= slight_weight && segment->path == 1 && isinf(segment->length);
}

/* Tries the levels from `coarsest` down. The finest serves only between the pixels' centres, and
 * costs more than a pixel's quarters. */
TY_INLINE bool interpolate(ty_sheet *sheet, const ty_segment *segment, int coarsest, ty_veil *veil)
{
    double x = in_nodes(sheet, segment->x), y = in_nodes(sheet, segment->y);
    int column = (int)x, row = (int)y;
    bool centred = x == column && y == row && sheet->media->spacing == 1;
    int finest = (centred || is_slight_sky(segment)) && sheet->media->spacing == 1;
    for (int level = coarsest; level >= finest; level--) {
        const ty_quad *quad = ty_sheet_quad(sheet, level, column, row);
        if (!quad->smooth || quad->kind != kind_of(segment))
            continue;
        float across = (float)(x - quad->x), down = (float)(y - quad->y);
        ty_octet values =
            quad->first + quad->down * down + (quad->across + quad->twist * down) * across;
        *veil = ty_node_veil(&values);
        if (ends_with(quad, segment->length, values[TY_INVERSE_LENGTH]) &&
            (segment->path == 1 || goes_with(sheet, quad, &segment->ray, across, down)))
            return true;
    }
    if (!centred || (column | row) % 2 != 0)
        return false;
    const ty_node *node = ty_sheet_node(sheet, column, row);
    *veil = ty_node_veil(&node->values);
    return node->kind == kind_of(segment) && node->length == segment->length;
}

/* NULL if no nodes can serve the segment. */
TY_INLINE ty_sheet *veils_for(ty_lattice *lattice, const ty_segment *segment)
{
    const ty_lattice_plan *plan = lattice->plan;
    uint32_t path = segment->path;
    if (path == 0 || path >= PATHS || (plan->has_specks && ty_plan_meets_speck(plan, segment)))
        return NULL;
    return sheet_for(lattice, &lattice->veils[path], fill_veil, path);
}

static quartering quarter_pixel(const ty_sheet *sheet, double x, double y)
{
    const ty_lattice *lattice = sheet->context;
    quartering pixel = {.x = x, .y = y, .open = true};
    ty_segment rays[4];
    for (int i = 0; i < 4 && pixel.open; i++)
        pixel.open = survey(sheet, &(ty_node){0}, x + (i & 1 ? 0.25 : -0.25),
                            y + (i & 2 ? 0.25 : -0.25), &rays[i]) &&
                     isinf(rays[i].length);
    for (int i = 0; i < 4 && pixel.open; i++) {
        rays[i].weight = slight_weight / 2;
        ty_veil veil = lattice->source.stray(lattice->cursor, &rays[i]).veil;
        pixel.mean.glow = ty_rgb_step(pixel.mean.glow, veil.glow, 0.25f);
        pixel.mean.transmittance = ty_rgb_step(pixel.mean.transmittance, veil.transmittance, 0.25f);
    }
    return pixel;
}

/* Media have soft edges, so the many samples that anti-alias a pixel of sky share four rays. */
static bool shares_quarters(const ty_sheet *sheet, const ty_segment *segment)
{
    ty_lattice *lattice = sheet->context;
    if (!is_slight_sky(segment))
        return false;
    double x = floor(segment->x) + 0.5, y = floor(segment->y) + 0.5;
    if (lattice->quarters.x != x || lattice->quarters.y != y)
        lattice->quarters = quarter_pixel(sheet, x, y);
    return lattice->quarters.open;
}

ty_veil ty_lattice_veil(ty_lattice *lattice, const ty_segment *segment)
{
    ty_sheet *sheet = veils_for(lattice, segment);
    lattice->last = *segment;
    ty_veil veil;
    if (sheet && interpolate(sheet, segment, lattice->plan->coarsest, &veil))
        return veil;
    if (sheet && shares_quarters(sheet, segment))
        return lattice->quarters.mean;
    return lattice->source.stray(lattice->cursor, segment).veil;
}

bool ty_lattice_corners(ty_lattice *lattice, const ty_segment *segment, ty_corner corners[4])
{
    ty_sheet *sheet = veils_for(lattice, segment);
    if (!sheet)
        return false;
    double x = in_nodes(sheet, segment->x), y = in_nodes(sheet, segment->y);
    for (int i = 0; i < 4; i++) {
        int column = (int)x + i % 2, row = (int)y + i / 2;
        const ty_node *node = ty_sheet_node(sheet, column, row);
        double weight =
            node->kind == kind_of(segment) ? (1 - fabs(x - column)) * (1 - fabs(y - row)) : 0;
        corners[i] = (ty_corner){node, ty_sheet_place(sheet, column), ty_sheet_place(sheet, row),
                                 (float)weight};
        if (node->sides != corners->node->sides || (node->kind == 0 && segment->path != 1))
            return false;
    }
    return segment->path == 1 || goes_with(sheet, &(ty_quad){.x = (int)x, .y = (int)y},
                                           &segment->ray, x - (int)x, y - (int)y);
}

ty_beam_share ty_lattice_transmittance(ty_lattice *lattice, size_t lamp, ty_vec3 point)
{
    const ty_segment *last = &lattice->last;
    const ty_lattice_plan *plan = lattice->plan;
    bool seen = last->path == 1 && ty_magnitude(ty_sub(ty_ray_at(&last->ray, last->length),
                                                       point)) < 1e-6 * last->length;
    ty_veil veil;
    if (seen && lamp < LAMPS && !plan->has_specks &&
        interpolate(sheet_for(lattice, &lattice->lamps[lamp], fill_lamp, lamp), last,
                    plan->coarsest_intricate, &veil))
        return (ty_beam_share){veil.transmittance, veil.glow};
    return ty_gather_transmittance(lattice->cursor, lamp, point);
}
