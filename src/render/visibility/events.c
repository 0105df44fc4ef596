#include "render/visibility/events.h"

#include <stdlib.h>

#include "render/surface/shadow_ray.h"
#include "render/visibility/mesh_shadow.h"

enum {
    MOST_FOR_INSERTION_SORT = 64,
    MOST_SECTIONS = 48 /* More are sampled, since their crossings grow quadratically. */
};

typedef struct collector {
    ty_visibility_events *events;
    const ty_epipolar_slice *slice;
} collector;

void ty_visibility_events_clear(ty_visibility_events *events)
{
    events->distances.count = events->unknown.count = 0;
    events->shaded = TY_NO_CHORD;
}

void ty_visibility_events_add_unknown(ty_visibility_events *events, ty_range range)
{
    if (!(range.low < range.high))
        return;
    TY_PUSH(events->arena, events->unknown) = range;
    TY_PUSH(events->arena, events->distances) = range.low;
    TY_PUSH(events->arena, events->distances) = range.high;
    events->shaded = ty_range_join(range, events->shaded);
}

static void add_landmark(void *context, ty_vec3 point)
{
    const collector *s = context;
    TY_PUSH(s->events->arena, s->events->distances) = ty_epipolar_slice_project(s->slice, point);
}

/* Returns false if the leaf has landmarks, and none in the slice's plane. */
static bool add_landmarks(const collector *s, const ty_solid *leaf)
{
    if (!leaf->primitive.type->landmarks)
        return true;
    ty_epipolar_slice local;
    ty_epipolar_slice_for_leaf(s->slice, leaf, &local);
    ty_vec3 normal = ty_unit(local.axes[0].direction);
    ty_landmark_query query = {
        {normal, ty_dot(normal, local.ray.origin)}, add_landmark, &(collector){s->events, &local}};
    size_t before = s->events->distances.count;
    leaf->primitive.type->landmarks(leaf->primitive.data, &query);
    return s->events->distances.count > before;
}

/* The range that the leaf's local bounding box shadows. */
static ty_range shadow_of_bounds(const ty_epipolar_slice *slice, const ty_solid *leaf)
{
    ty_box box = leaf->primitive.type->bounds(leaf->primitive.data);
    ty_cross_section section;
    ty_quadric_solid_of_box(&box, leaf->to_local, &section.solid);
    return ty_cross_section_make(&section, slice, NULL) ? section.shaded : TY_NO_CHORD;
}

static void add_unknown_leaf(const collector *s, const ty_solid *leaf)
{
    ty_range shaded = TY_NO_CHORD;
    if (leaf->primitive.type->body && !ty_box_is_finite(leaf->bounds))
        shaded = s->slice->along; /* In CSG it cuts other surfaces far from its own. */
    else if (leaf->primitive.type->facets)
        shaded = ty_mesh_shadow_range(s->slice, leaf);
    else if (add_landmarks(s, leaf))
        shaded = shadow_of_bounds(s->slice, leaf);
    ty_visibility_events_add_unknown(s->events, shaded);
}

static void add_leaf(const collector *s, const ty_solid *leaf)
{
    ty_visibility_events *events = s->events;
    ty_cross_section *section = &TY_PUSH(events->arena, events->sections);
    bool simple = ty_quadric_solid_of(leaf, &section->solid);
    if (!simple || !ty_cross_section_make(section, s->slice, &events->vertices)) {
        events->sections.count--;
        if (!simple)
            add_unknown_leaf(s, leaf);
        return;
    }
    TY_PUSH(events->arena, events->leaves) = leaf;
    for (size_t i = 0; i + 1 < events->sections.count && events->sections.count <= MOST_SECTIONS;
         i++)
        ty_cross_section_cross(section, &events->sections.items[i], s->slice, &events->vertices);
    ty_rgb transmittance;
    if (leaf->label.tag && !leaf->label.opaque && !ty_leaf_is_uniform(leaf, &transmittance))
        ty_visibility_events_add_unknown(events, section->shaded);
}

static bool add_solid(void *context, const ty_solid *solid)
{
    const collector *s = context;
    if (solid->kind == TY_SOLID_LEAF)
        add_leaf(s, solid);
    else
        ty_epipolar_slice_search(s->slice, solid, add_solid, context);
    if (solid->clip)
        add_solid(context, solid->clip);
    return true;
}

/* Drops the vertices that lie clearly inside (or outside) one of a CSG operation's leaves, where
 * the operation has no surface. */
static void drop_hidden_vertices(ty_slice_vertices *vertices, const ty_cross_section *section,
                                 const ty_epipolar_slice *slice, bool inside)
{
    double reach = ty_magnitude(slice->ray.origin) + ty_range_peak(slice->along);
    size_t kept = 0;
    for (size_t i = 0; i < vertices->list.count; i++) {
        const ty_slice_vertex *vertex = &vertices->list.items[i];
        bool beside = vertex->moment < section->shaded.low * vertex->weight ||
                      vertex->moment > section->shaded.high * vertex->weight;
        if ((inside && beside) || isnan(vertex->point.x) ||
            !ty_quadric_solid_classifies(&section->solid, vertex->point,
                                         reach + ty_magnitude(vertex->point), inside))
            vertices->list.items[kept++] = *vertex;
    }
    vertices->list.count = kept;
}

static void add_vertex_events(ty_visibility_events *events, const ty_epipolar_slice *slice,
                              const ty_solid *solid)
{
    bool hides = solid->kind == TY_SOLID_MERGE || solid->kind == TY_SOLID_INTERSECTION;
    for (size_t i = 0; hides && i < events->sections.count; i++) {
        const ty_solid *leaf = events->leaves.items[i];
        if (ty_solid_has_child(solid, leaf) && !leaf->clip)
            drop_hidden_vertices(&events->vertices, &events->sections.items[i], slice,
                                 (solid->kind == TY_SOLID_MERGE) != leaf->inverse);
    }
    for (size_t i = 0; i < events->vertices.list.count; i++) {
        double cut = ty_slice_vertex_distance(&events->vertices.list.items[i]);
        TY_PUSH(events->arena, events->distances) = cut;
        events->shaded = ty_range_join((ty_range){cut, cut}, events->shaded);
    }
}

/* Leaves the solid to sampling. The ends of each section stay as events, so that none is missed. */
static void leave_to_sampling(ty_visibility_events *events)
{
    ty_range hull = TY_NO_CHORD;
    for (size_t i = 0; i < events->sections.count; i++) {
        ty_range shaded = events->sections.items[i].shaded;
        TY_PUSH(events->arena, events->distances) = shaded.low;
        TY_PUSH(events->arena, events->distances) = shaded.high;
        hull = ty_range_join(hull, shaded);
    }
    ty_visibility_events_add_unknown(events, hull);
}

void ty_visibility_events_add(ty_visibility_events *events, const ty_epipolar_slice *slice,
                              const ty_solid *solid)
{
    events->vertices.arena = events->arena;
    events->sections.count = events->leaves.count = events->vertices.list.count = 0;
    add_solid(&(collector){events, slice}, solid);
    if (events->sections.count <= MOST_SECTIONS)
        add_vertex_events(events, slice, solid);
    else
        leave_to_sampling(events);
}

static int by_value(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void ty_visibility_events_sort(ty_visibility_events *events)
{
    double *places = events->distances.items;
    size_t count = events->distances.count, kept = 0;
    bool few = count <= MOST_FOR_INSERTION_SORT;
    for (size_t i = 0; i < count; i++) {
        double place = places[i];
        if (!(place > events->shaded.low && place < events->shaded.high))
            continue;
        size_t slot = kept++;
        for (; few && slot > 0 && places[slot - 1] > place; slot--)
            places[slot] = places[slot - 1];
        places[slot] = place;
    }
    if (!few)
        qsort(places, kept, sizeof *places, by_value);
    events->distances.count = kept;
}

bool ty_visibility_events_is_unknown(const ty_visibility_events *events, double distance)
{
    for (size_t i = 0; i < events->unknown.count; i++)
        if (distance > events->unknown.items[i].low && distance < events->unknown.items[i].high)
            return true;
    return false;
}
