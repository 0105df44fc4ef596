#include "render/visibility/mesh_shadow.h"

#include "geometry/shapes/facet.h"

typedef struct search {
    ty_epipolar_slice slice; /* In the primitive's space. */
    ty_visibility_function *lit;
    ty_range hull;
} search;

/* The range that a triangle shadows; low > high if there is none. */
static ty_range shadow_of(const ty_epipolar_slice *slice, const ty_vec3 corners[3])
{
    const ty_slab *across = &slice->axes[0];
    double a = ty_dot(across->direction, corners[0]), b = ty_dot(across->direction, corners[1]);
    double c = ty_dot(across->direction, corners[2]);
    ty_range shaded = TY_NO_CHORD;
    if (ty_min(a, ty_min(b, c)) > across->covered.high ||
        ty_max(a, ty_max(b, c)) < across->covered.low)
        return shaded;
    ty_vec3 normal = ty_facet_normal(corners);
    ty_slice_vertex ends[2];
    if (!ty_polygon_slice(&slice->polygon, &(ty_halfspace){normal, ty_dot(normal, corners[0])},
                          ends))
        return shaded;
    for (int i = 0; i < 3; i++) {
        /* The triangle is slightly enlarged, so that no light leaks between neighbours. */
        ty_vec3 outwards = ty_cross(normal, ty_sub(corners[(i + 1) % 3], corners[i]));
        double spare = TY_COINCIDENT * ty_magnitude(outwards) * ty_magnitude(corners[i]);
        if (!ty_segment_clip(ends, &(ty_halfspace){outwards, ty_dot(outwards, corners[i]) + spare},
                             1))
            return shaded;
    }
    ty_slice_vertex_widen(&ends[0], &shaded);
    ty_slice_vertex_widen(&ends[1], &shaded);
    return shaded;
}

static bool may_darken(void *context, const ty_box *box)
{
    const search *s = context;
    return ty_visibility_any_lit(s->lit, ty_epipolar_slice_box_shadow(&s->slice, box));
}

static bool darken(void *context, const ty_vec3 corners[3])
{
    const search *s = context;
    ty_range shaded = shadow_of(&s->slice, corners);
    if (shaded.low < shaded.high)
        ty_visibility_attenuate(s->lit, shaded, ty_rgb_all(0));
    return s->lit->intervals.count > 0;
}

void ty_mesh_shadow_add(const ty_epipolar_slice *slice, const ty_solid *leaf,
                        ty_visibility_function *lit)
{
    search s = {.lit = lit};
    ty_epipolar_slice_for_leaf(slice, leaf, &s.slice);
    ty_bvh_region region = ty_epipolar_slice_region(&s.slice);
    leaf->primitive.type->facets(leaf->primitive.data,
                                 &(ty_facet_query){&region, may_darken, darken, &s});
}

static bool may_widen(void *context, const ty_box *box)
{
    const search *s = context;
    ty_range shaded = ty_epipolar_slice_box_shadow(&s->slice, box);
    return shaded.low < s->hull.low || shaded.high > s->hull.high;
}

static bool widen(void *context, const ty_vec3 corners[3])
{
    search *s = context;
    s->hull = ty_range_join(shadow_of(&s->slice, corners), s->hull);
    return true;
}

ty_range ty_mesh_shadow_range(const ty_epipolar_slice *slice, const ty_solid *leaf)
{
    search s = {.hull = TY_NO_CHORD};
    ty_epipolar_slice_for_leaf(slice, leaf, &s.slice);
    ty_bvh_region region = ty_epipolar_slice_region(&s.slice);
    leaf->primitive.type->facets(leaf->primitive.data,
                                 &(ty_facet_query){&region, may_widen, widen, &s});
    return s.hull;
}
