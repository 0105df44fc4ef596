#include "render/march/light_tree.h"

#include <stdlib.h>
#include <string.h>

enum { FEWEST_LAMPS = 16 };

/* A cluster's light may be wrong by this many tolerances of itself, which is about one in stored
 * pixel values. */
static const double relative_error = 2.5;

typedef struct cluster {
    ty_media_light light;  /* Stands for all of its lamps. */
    uint32_t first, end;   /* Their places. */
    double least_distance; /* A ray that passes nearer takes its halves instead. */
    const struct cluster *halves;
} cluster;

struct ty_light_tree {
    size_t count;
    uint32_t *places; /* By light, counted from 1; 0 for one that is not in the tree. */
    cluster root;
};

typedef struct lamp {
    const ty_media_light *light;
    double key; /* For sorting. */
} lamp;

typedef struct builder {
    ty_arena *arena;
    TY_LIST(lamp) lamps;
    double error;   /* That which a cluster may have, as a part of its light. */
    double sigma_t; /* The most that any place has. */
    double peak;    /* That of the sharpest phase function. */
} builder;

/* Whether a container dims a lamp nearly as it does the lamp's neighbours. */
static bool shades_evenly(const ty_container *container, const ty_light_point *point)
{
    for (size_t i = 0; i < container->medium_count; i++)
        if (container->media[i].attenuates && container->media[i].field &&
            !container->media[i].profile)
            return false;
    return !container->solid || container->atmosphere ||
           (container->convex && !container->convex->hole &&
            ty_light_point_is_within(point, container));
}

static bool may_cluster(const ty_transmittance *shared, const ty_media_light *own)
{
    const ty_light *light = own->light;
    ty_rgb color = light->source.color;
    if (!own->lights_media || light->source.kind != TY_LIGHT_POINT || light->directional ||
        light->is_area || light->projector ||
        !(color.r >= 0 && color.g >= 0 && color.b >= 0 && ty_rgb_peak(color) > 0) ||
        (own->points->attenuated && shared->scene->graph->fogs.count > 0))
        return false;
    for (size_t i = 0; i < shared->media->containers.count && own->has_occluders; i++) {
        const ty_container *container = &shared->media->containers.items[i];
        if (container->attenuates && !shades_evenly(container, own->points))
            return false;
    }
    return true;
}

/* Lamps of one kind differ only in place and colour. */
static int by_kind(const void *left, const void *right)
{
    const ty_media_light *lights[] = {((const lamp *)left)->light, ((const lamp *)right)->light};
    double kinds[2][6];
    for (int i = 0; i < 2; i++) {
        const ty_light *own = lights[i]->light;
        memcpy(kinds[i],
               (double[]){own->source.group, own->source.fade_distance, own->source.fade_power,
                          own->fade_floor, lights[i]->points->attenuated, lights[i]->has_occluders},
               sizeof kinds[i]);
    }
    for (size_t k = 0; k < TY_COUNT(kinds[0]); k++)
        if (kinds[0][k] != kinds[1][k])
            return kinds[0][k] < kinds[1][k] ? -1 : 1;
    return 0;
}

static int by_key(const void *left, const void *right)
{
    const lamp *a = left, *b = right;
    int kind = by_kind(a, b);
    if (kind != 0)
        return kind;
    return a->key != b->key ? (a->key < b->key ? -1 : 1)
                            : (a->light > b->light) - (a->light < b->light);
}

static const ty_light_source *source_at(const builder *b, uint32_t place)
{
    return &b->lamps.items[place].light->light->source;
}

/* Sorts a cluster's lamps by kind, and then along its longest side. */
static void sort_lamps(const builder *b, const cluster *own)
{
    ty_box box = ty_box_nothing();
    for (uint32_t i = own->first; i < own->end; i++)
        box = ty_box_join(box, (ty_box){source_at(b, i)->position, source_at(b, i)->position});
    int axis = ty_box_longest_axis(box);
    for (uint32_t i = own->first; i < own->end; i++)
        b->lamps.items[i].key = source_at(b, i)->position.at[axis];
    qsort(b->lamps.items + own->first, own->end - own->first, sizeof(lamp), by_key);
}

/* Gives a cluster the sum of its lamps' colours, at their mean place by brightness. */
static void merge_lamps(const builder *b, cluster *own)
{
    own->light = *b->lamps.items[own->first].light;
    ty_light light = *own->light.light;
    ty_light_point point = *own->light.points;
    ty_vec3 offset = {0};
    light.source.color = ty_rgb_all(0);
    for (uint32_t i = own->first; i < own->end; i++) {
        const ty_light_source *source = source_at(b, i);
        light.source.color = ty_rgb_add(light.source.color, source->color);
        offset =
            ty_step(offset, ty_sub(source->position, point.position), ty_rgb_grey(source->color));
    }
    point.position = light.source.position =
        ty_step(point.position, offset, 1 / ty_rgb_grey(light.source.color));
    point.light = own->light.light = TY_CLONE(b->arena, &light);
    own->light.points = TY_CLONE(b->arena, &point);
}

/* From 0 for an even phase function to 1 for a sharp forward peak. A table may hold a rainbow,
 * which is sharper than any. */
static double peak_of(const ty_phase *phase)
{
    switch (phase->kind) {
    case TY_PHASE_ISOTROPIC:
    case TY_PHASE_RAYLEIGH: return 0;
    case TY_PHASE_MIE_HAZY:
    case TY_PHASE_MIE_MURKY: return 1;
    case TY_PHASE_TABULATED: return INFINITY;
    default: return phase->eccentricity * phase->eccentricity;
    }
}

/* The light that a ray gets of a lamp falls as this power of its distance: the first for the
 * inverse square law, and the third in the skirt of a forward peak. */
static double falloff_power(const builder *b, const ty_light_source *source)
{
    return ty_max(source->fade_power - 1, 1) + 2 * b->peak;
}

/* Each channel is wrong in the first order by how far its own centre is off, and in the second by
 * the lamps' spread. */
static double least_distance(const builder *b, const cluster *own)
{
    const ty_light_source *sum = &own->light.light->source;
    double variance = 0, radius = 0, least = 0;
    ty_vec3 centres[3] = {0};
    for (uint32_t i = own->first; i < own->end; i++) {
        const ty_light_source *source = source_at(b, i);
        ty_vec3 offset = ty_sub(source->position, sum->position);
        variance += ty_dot(offset, offset) * ty_rgb_grey(source->color) / ty_rgb_grey(sum->color);
        radius = ty_max(radius, ty_length(offset));
        for (int c = 0; c < 3; c++)
            centres[c] = ty_step(centres[c], offset, source->color.at[c] / ty_rgb_peak(sum->color));
    }
    if (own->light.has_occluders && b->sigma_t * b->sigma_t * variance / 2 > b->error)
        return INFINITY;
    double power = falloff_power(b, sum), curvature = power * (power + 1) / 2;
    for (int c = 0; c < 3; c++)
        least = ty_max(least, power * ty_length(centres[c]) / b->error);
    return ty_max(ty_max(least, 4 * radius), sqrt(curvature * variance / b->error));
}

static cluster cluster_of(const builder *b, uint32_t first, uint32_t end)
{
    cluster own = {*b->lamps.items[first].light, first, .end = end};
    if (end - first == 1)
        return own;
    sort_lamps(b, &own);
    bool is_one_kind = by_kind(&b->lamps.items[first], &b->lamps.items[end - 1]) == 0;
    merge_lamps(b, &own);
    own.least_distance = is_one_kind ? least_distance(b, &own) : INFINITY;
    cluster *halves = TY_NEW_ARRAY(b->arena, cluster, 2);
    halves[0] = cluster_of(b, first, (first + end) / 2);
    halves[1] = cluster_of(b, (first + end) / 2, end);
    own.halves = halves;
    return own;
}

const ty_light_tree *ty_light_tree_build(ty_arena *arena, const ty_transmittance *transmittance)
{
    const ty_media *media = transmittance->media;
    size_t count = transmittance->scene->light_count;
    builder b = {arena, .error = relative_error * media->sampling.tolerance};
    for (size_t i = 0; i < count && count >= FEWEST_LAMPS && media->halo_width == 0; i++)
        if (may_cluster(transmittance, &transmittance->media_lights[i]))
            TY_PUSH(arena, b.lamps) = (lamp){.light = &transmittance->media_lights[i]};
    for (size_t i = 0; i < media->all.count; i++) {
        const ty_medium *medium = media->all.items[i];
        b.sigma_t += ty_rgb_peak(medium->sigma_t) * medium->peak_density;
        b.peak = ty_max(b.peak, peak_of(&medium->phase));
    }
    if (b.lamps.count < FEWEST_LAMPS || isinf(b.peak))
        return NULL;
    ty_light_tree tree = {b.lamps.count, TY_NEW_ARRAY(arena, uint32_t, count),
                          cluster_of(&b, 0, (uint32_t)b.lamps.count)};
    for (uint32_t i = 0; i < b.lamps.count; i++)
        tree.places[b.lamps.items[i].light - transmittance->media_lights] = i + 1;
    return TY_CLONE(arena, &tree);
}

ty_light_cut ty_light_cut_begin(ty_arena *scratch, const ty_light_tree *tree)
{
    return (ty_light_cut){tree, tree ? TY_NEW_ARRAY(scratch, uint32_t, tree->count + 1) : NULL};
}

bool ty_light_cut_take(const ty_light_cut *cut, size_t light)
{
    if (!cut->tree || cut->tree->places[light] == 0)
        return false;
    cut->taken[cut->tree->places[light]] = 1;
    return true;
}

typedef struct search {
    const uint32_t *taken_before; /* By place. */
    const ty_ray *ray;
    ty_light_visitor *visit;
    void *context;
} search;

/* The distance is from the ray's whole line, since a forward peak makes the angle to that matter.
 */
static void visit_cluster(const search *s, const cluster *own)
{
    uint32_t taken = s->taken_before[own->end] - s->taken_before[own->first];
    if (taken == 0)
        return;
    ty_vec3 miss = ty_cross(ty_sub(own->light.points->position, s->ray->origin), s->ray->direction);
    if (!own->halves || (taken == own->end - own->first &&
                         ty_dot(miss, miss) >= own->least_distance * own->least_distance)) {
        s->visit(s->context, &own->light);
        return;
    }
    visit_cluster(s, &own->halves[0]);
    visit_cluster(s, &own->halves[1]);
}

void ty_light_cut_visit(const ty_light_cut *cut, const ty_ray *ray, ty_light_visitor *visit,
                        void *context)
{
    if (!cut->tree)
        return;
    for (size_t i = 0; i < cut->tree->count; i++)
        cut->taken[i + 1] += cut->taken[i];
    visit_cluster(&(search){cut->taken, ray, visit, context}, &cut->tree->root);
}
