/* Finds the volumes that a stream of rays meets, and tracks it through any of them. */
#ifndef TY_RENDER_STREAM_VOLUME_TRACKING_H
#define TY_RENDER_STREAM_VOLUME_TRACKING_H

#include "render/stream/stream.h"
#include "render/stream/track.h"

#define ty_volumes_visit TY_KERNEL(ty_volumes_visit)
#define ty_volume_track TY_KERNEL(ty_volume_track)
#define ty_volume_columns TY_KERNEL(ty_volume_columns)

typedef void ty_volume_visitor(void *context, const ty_volume *volume,
                               const ty_packet_list *packets);

/* The packets that hold any ray. */
TY_INLINE ty_packet_list ty_packets_in_use(const ty_ray_packet *rays, size_t count)
{
    ty_packet_list list;
    list.count = 0;
    for (size_t i = 0; i < count; i++) {
        list.items[list.count] = (uint8_t)i;
        list.count += ty_mask_bits(rays[i].length > 0) != 0;
    }
    return list;
}

/* Calls `visit` for each volume but the eye's own air, with those packets that may meet it. */
void ty_volumes_visit(const ty_volumes *volumes, const ty_ray_packet *rays,
                      const ty_packet_list *packets, ty_volume_visitor *visit, void *context);

/* The same, and then for that air too. */
static inline void ty_volumes_visit_all(const ty_volumes *volumes, const ty_ray_packet *rays,
                                        size_t count, ty_volume_visitor *visit, void *context)
{
    ty_packet_list packets = ty_packets_in_use(rays, count);
    ty_volumes_visit(volumes, rays, &packets, visit, context);
    if (volumes->own_air)
        visit(context, volumes->own_air, &packets);
}

/* A tinted density counts as its greatest channel. */
void ty_volume_track(ty_stream *stream, const ty_volume *volume, const ty_tracking *tracking);

/* Tracks each channel of a volume that is not air, and stores the columns by packet. */
void ty_volume_columns(ty_stream *stream, const ty_volume *volume, const ty_tracking *tracking,
                       ty_vec8 *columns);

#endif
