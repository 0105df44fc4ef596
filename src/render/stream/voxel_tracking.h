/* Tracks a stream of rays through a grid of voxels. A ray starts in the finest level that its
 * footprint allows, and goes on only to coarser ones. */
#ifndef TY_RENDER_STREAM_VOXEL_TRACKING_H
#define TY_RENDER_STREAM_VOXEL_TRACKING_H

#include "render/stream/stream.h"
#include "render/stream/track.h"

#define ty_voxels_track TY_KERNEL(ty_voxels_track)

/* `voxels` is one of the grid's arrays. */
void ty_voxels_track(ty_stream *stream, const ty_volume *volume, const ty_voxel *voxels,
                     const ty_tracking *tracking);

#endif
