#include "render/visibility/events.h"

#include <stdlib.h>

#include "render/surface/shadow_ray.h"
#include "render/visibility/mesh_shadow.h"

enum {
    MOST_FOR_INSERTION_SORT = 64,
    MOST_SECTIONS = 48 /* More are sampled, since their crossings grow as the square. */
};

typedef struct surveyor {
    ty_visibility_events *survey;
    const ty_epipolar_slice *fan;
} surveyor;

void ty_visibility_events_clear(ty_visibility_events *survey)
{
    survey->cuts.count = survey->rough.count = 0;
    survey->shaded = TY_NO_CHORD;
}

void ty_visibility_events_add_rough(ty_visibility_events *survey, ty_range stretch)
{
    if (!(stretch.low < stretch.high))
        return;
    TY_PUSH(survey->arena, survey->rough) = stretch;
    TY_PUSH(survey->arena, survey->cuts) = stretch.low;
    TY_PUSH(survey->arena, survey->cuts) = stretch.high;
    survey->shaded = ty_range_join(stretch, survey->shaded);
}

static void add_landmark(void *context, ty_vec3 point)
{
    const surveyor *s = context;
    TY_PUSH(s->survey->arena, s->survey->cuts) = ty_epipolar_slice_project(s->fan, point);
}

/* Returns false if the leaf has landmarks, and none in the fan's plane. */
static bool add_landmarks(const surveyor *s, const ty_solid *leaf)
{
    if (!leaf->primitive.type->landmarks)
        return true;
    ty_epipolar_slice local;
    ty_epipolar_slice_for_leaf(s->fan, leaf, &local);
    ty_vec3 normal = ty_unit(local.axes[0].direction);
    ty_landmark_query query = {
        {normal, ty_dot(normal, local.ray.origin)}, add_landmark, &(surveyor){s->survey, &local}};
    size_t before = s->survey->cuts.count;
    leaf->primitive.type->landmarks(leaf->primitive.data, &query);
    return s->survey->cuts.count > before;
}

/* The stretch that the leaf's own box shades. */
static ty_range shade_of_bounds(const ty_epipolar_slice *fan, const ty_solid *leaf)
{
    ty_box box = leaf->primitive.type->bounds(leaf->primitive.data);
    ty_cross_section section;
    ty_quadric_solid_of_box(&box, leaf->to_local, &section.figure);
    return ty_cross_section_make(&section, fan, NULL) ? section.shaded : TY_NO_CHORD;
}

static void add_rough_leaf(const surveyor *s, const ty_solid *leaf)
{
    ty_range shaded = TY_NO_CHORD;
    if (leaf->primitive.type->body && !ty_box_is_finite(leaf->bounds))
        shaded = s->fan->along; /* In CSG it cuts other surfaces far from its own. */
    else if (leaf->primitive.type->facets)
        shaded = ty_mesh_shadow_hull(s->fan, leaf);
    else if (add_landmarks(s, leaf))
        shaded = shade_of_bounds(s->fan, leaf);
    ty_visibility_events_add_rough(s->survey, shaded);
}

static void add_leaf(const surveyor *s, const ty_solid *leaf)
{
    ty_visibility_events *survey = s->survey;
    ty_cross_section *section = &TY_PUSH(survey->arena, survey->sections);
    bool simple = ty_quadric_solid_of(leaf, &section->figure);
    if (!simple || !ty_cross_section_make(section, s->fan, &survey->marks)) {
        survey->sections.count--;
        if (!simple)
            add_rough_leaf(s, leaf);
        return;
    }
    TY_PUSH(survey->arena, survey->leaves) = leaf;
    for (size_t i = 0; i + 1 < survey->sections.count && survey->sections.count <= MOST_SECTIONS;
         i++)
        ty_cross_section_cross(section, &survey->sections.items[i], s->fan, &survey->marks);
    ty_rgb passed;
    if (leaf->label.tag && !leaf->label.opaque && !ty_leaf_passes_evenly(leaf, &passed))
        ty_visibility_events_add_rough(survey, section->shaded);
}

static bool add_solid(void *context, const ty_solid *solid)
{
    const surveyor *s = context;
    if (solid->kind == TY_SOLID_LEAF)
        add_leaf(s, solid);
    else
        ty_epipolar_slice_search(s->fan, solid, add_solid, context);
    if (solid->clip)
        add_solid(context, solid->clip);
    return true;
}

/* Drops the marks that one of an operation's own leaves puts where it has no surface. */
static void bury(ty_slice_vertices *marks, const ty_cross_section *section,
                 const ty_epipolar_slice *fan, bool inside)
{
    double reach = ty_magnitude(fan->ray.origin) + ty_range_peak(fan->along);
    size_t kept = 0;
    for (size_t i = 0; i < marks->list.count; i++) {
        const ty_slice_vertex *mark = &marks->list.items[i];
        bool beside = mark->moment < section->shaded.low * mark->weight ||
                      mark->moment > section->shaded.high * mark->weight;
        if ((inside && beside) || isnan(mark->point.x) ||
            !ty_quadric_solid_puts(&section->figure, mark->point, reach + ty_magnitude(mark->point),
                                   inside))
            marks->list.items[kept++] = *mark;
    }
    marks->list.count = kept;
}

static bool is_child(const ty_solid *solid, const ty_solid *leaf)
{
    return (uintptr_t)leaf - (uintptr_t)solid->children < solid->child_count * sizeof *leaf;
}

static void cut_at_marks(ty_visibility_events *survey, const ty_epipolar_slice *fan,
                         const ty_solid *solid)
{
    bool buries = solid->kind == TY_SOLID_MERGE || solid->kind == TY_SOLID_INTERSECTION;
    for (size_t i = 0; buries && i < survey->sections.count; i++) {
        const ty_solid *leaf = survey->leaves.items[i];
        if (is_child(solid, leaf) && !leaf->clip)
            bury(&survey->marks, &survey->sections.items[i], fan,
                 (solid->kind == TY_SOLID_MERGE) != leaf->inverse);
    }
    for (size_t i = 0; i < survey->marks.list.count; i++) {
        double cut = ty_slice_vertex_distance(&survey->marks.list.items[i]);
        TY_PUSH(survey->arena, survey->cuts) = cut;
        survey->shaded = ty_range_join((ty_range){cut, cut}, survey->shaded);
    }
}

/* The ends of each section stay as cuts, so that none is missed. */
static void give_to_sampling(ty_visibility_events *survey)
{
    ty_range convex = TY_NO_CHORD;
    for (size_t i = 0; i < survey->sections.count; i++) {
        ty_range shaded = survey->sections.items[i].shaded;
        TY_PUSH(survey->arena, survey->cuts) = shaded.low;
        TY_PUSH(survey->arena, survey->cuts) = shaded.high;
        convex = ty_range_join(convex, shaded);
    }
    ty_visibility_events_add_rough(survey, convex);
}

void ty_visibility_events_add(ty_visibility_events *survey, const ty_epipolar_slice *fan,
                              const ty_solid *solid)
{
    survey->marks.arena = survey->arena;
    survey->sections.count = survey->leaves.count = survey->marks.list.count = 0;
    add_solid(&(surveyor){survey, fan}, solid);
    if (survey->sections.count <= MOST_SECTIONS)
        cut_at_marks(survey, fan, solid);
    else
        give_to_sampling(survey);
}

static int by_value(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void ty_visibility_events_sort(ty_visibility_events *survey)
{
    double *places = survey->cuts.items;
    size_t count = survey->cuts.count, kept = 0;
    bool few = count <= MOST_FOR_INSERTION_SORT;
    for (size_t i = 0; i < count; i++) {
        double place = places[i];
        if (!(place > survey->shaded.low && place < survey->shaded.high))
            continue;
        size_t slot = kept++;
        for (; few && slot > 0 && places[slot - 1] > place; slot--)
            places[slot] = places[slot - 1];
        places[slot] = place;
    }
    if (!few)
        qsort(places, kept, sizeof *places, by_value);
    survey->cuts.count = kept;
}

bool ty_visibility_events_is_rough(const ty_visibility_events *survey, double distance)
{
    for (size_t i = 0; i < survey->rough.count; i++)
        if (distance > survey->rough.items[i].low && distance < survey->rough.items[i].high)
            return true;
    return false;
}
