/* A tree of lamps, in which a ray takes a far cluster as one lamp at its centre (Walter et al.
 * 2005). That is wrong only in the square of the cluster's angular size, since the ray takes no
 * cluster that surfaces or media shade unevenly. */
#ifndef TY_RENDER_MARCH_LIGHT_TREE_H
#define TY_RENDER_MARCH_LIGHT_TREE_H

#include "render/transmittance/transmittance.h"

typedef struct ty_light_tree ty_light_tree;

/* Returns NULL if too few of the scene's lights could be clustered. */
const ty_light_tree *ty_light_tree_build(ty_arena *arena, const ty_transmittance *transmittance);

/* Which of the tree's lamps shine on all of a ray. */
typedef struct ty_light_cut {
    const ty_light_tree *tree;
    uint32_t *taken; /* By the lamps' places in the tree, counted from 1. */
} ty_light_cut;

/* `tree` may be NULL. */
ty_light_cut ty_light_cut_begin(ty_arena *scratch, const ty_light_tree *tree);

/* Offers a light that nothing hides from the ray. Returns false if it is not in the tree. */
bool ty_light_cut_take(const ty_light_cut *cut, size_t light);

typedef void ty_light_visitor(void *context, const ty_media_light *light);

/* Ends the cut. Visits lamps and clusters, which together stand for each lamp that was taken once.
 */
void ty_light_cut_visit(const ty_light_cut *cut, const ty_ray *ray, ty_light_visitor *visit,
                        void *context);

#endif
