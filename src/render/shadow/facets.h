/* The shadows of leaves that are made of triangles, each of which shades one stretch. */
#ifndef TY_RENDER_SHADOW_FACETS_H
#define TY_RENDER_SHADOW_FACETS_H

#include "render/shadow/fan.h"
#include "render/shadow/lit.h"

/* Takes the leaf to be opaque. */
void ty_facets_darken(const ty_fan *fan, const ty_solid *leaf, ty_lit *lit);

/* The least stretch that holds the leaf's shadow; low > high if there is none. */
ty_range ty_facets_hull(const ty_fan *fan, const ty_solid *leaf);

#endif
