/* The froxels along one ray. They are sliced where the media are, so a column may span a planet. */
#ifndef TY_RENDER_MARCH_FROXEL_COLUMN_H
#define TY_RENDER_MARCH_FROXEL_COLUMN_H

#include "render/march/froxel_batch.h"
#include "render/march/march.h"

/* From front to back. Nothing lies between the slabs. */
typedef TY_LIST(ty_froxel_batch) ty_froxel_column;

/* Replaces the column's slabs, which grow in the worker's persistent arena. */
ty_gathered ty_froxel_column_build(ty_froxel_column *column, ty_media_cursor *cursor,
                                   const ty_segment *segment);

typedef struct ty_froxel_reading {
    ty_segment_radiance integral;
    float doubt; /* How far a pixel may be wrong for not knowing the inside of a froxel. */
} ty_froxel_reading;

/* The veil up to a distance along the ray. */
ty_froxel_reading ty_froxel_column_read(const ty_froxel_column *column, double distance);

/* About the most that a stored pixel would differ under the two veils. */
float ty_segment_radiance_change(const ty_segment_radiance *a, const ty_segment_radiance *b);

#endif
