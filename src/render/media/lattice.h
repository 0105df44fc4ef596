/* Veils interpolated across the picture, where that is within the tolerance.
 *
 * Nodes are the rays of every 16th, 8th ... pixel, and their reflections. A cell of 3 by 3 nodes is
 * smooth if its corners predict the other five. A segment takes its veil from the coarsest smooth
 * cell whose nodes go where it goes and end where it ends, and is gathered itself if there is none.
 * Nodes and verdicts are cached by each thread, but depend on their coordinates alone. */
#ifndef TY_RENDER_MEDIA_LATTICE_H
#define TY_RENDER_MEDIA_LATTICE_H

#include "render/media/gather.h"
#include "render/media/sheet.h"

typedef struct ty_lattice ty_lattice;

/* Where veils come from: for a node, and for a segment that cannot be interpolated. */
typedef struct ty_lattice_source {
    ty_gathered (*node)(ty_media_cursor *cursor, const ty_segment *segment);
    ty_gathered (*stray)(ty_media_cursor *cursor, const ty_segment *segment);
} ty_lattice_source;

/* The cursor's media must have a plan. */
ty_lattice *ty_lattice_create(ty_media_cursor *cursor, ty_lattice_source source);

/* One of the finest nodes about a segment, its place in the picture, and its bilinear weight. */
typedef struct ty_corner {
    const ty_node *node;
    double x, y;
    float weight;
} ty_corner;

/* For a stray. Returns false unless the four go where it goes, and pass the same things. Those of
 * another kind get no weight. */
bool ty_lattice_corners(ty_lattice *lattice, const ty_segment *segment, ty_corner corners[4]);

ty_veil ty_lattice_veil(ty_lattice *lattice, const ty_segment *segment);

/* The same for a lamp's light on a surface, if the point ends the camera's segment that was last
 * given to ty_lattice_veil(). */
ty_beam_share ty_lattice_transmittance(ty_lattice *lattice, size_t lamp, ty_vec3 point);

#endif
