/* The froxels along one ray. They are sliced where the media are, so a column may span a planet. */
#ifndef TY_RENDER_FROXEL_COLUMN_H
#define TY_RENDER_FROXEL_COLUMN_H

#include "render/froxel/slab.h"
#include "render/media/gather.h"

/* From front to back. Nothing lies between the slabs. */
typedef TY_LIST(ty_slab) ty_column;

/* Replaces the column's slabs, which grow in the worker's lasting arena. */
ty_gathered ty_column_build(ty_column *column, ty_media_cursor *cursor, const ty_segment *segment);

typedef struct ty_reading {
    ty_veil veil;
    float doubt; /* How far a pixel may be wrong for not knowing the inside of a froxel. */
} ty_reading;

/* The veil up to a distance along the ray. */
ty_reading ty_column_read(const ty_column *column, double distance);

/* About the most that a stored pixel would differ under the two veils. */
float ty_veil_change(const ty_veil *a, const ty_veil *b);

#endif
