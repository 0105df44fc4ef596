/* Rays in packets of eight, and streams of such packets. Each stage of the work runs over a whole
 * stream, so that its vectors are full and its loads from memory overlap. */
#ifndef TY_RENDER_STREAM_RAY_PACKET_H
#define TY_RENDER_STREAM_RAY_PACKET_H

#include "medium/convex_clip.h"

/* The most packets in a stream. */
enum { TY_STREAM_PACKETS = 128, TY_STREAM_RAYS = TY_STREAM_PACKETS * TY_LANES };

static inline size_t ty_packets_for(size_t rays)
{
    return ty_parts_for(rays, TY_LANES);
}

typedef struct ty_ray_packet {
    ty_nodes origin;
    ty_vec8 direction;
    ty_float8 length;    /* 0 in a lane that holds no ray. */
    ty_float8 footprint; /* It reads no level of voxels that is finer than this. */
    ty_float8 width;     /* If above 0, it reads voxels as coarse as a flight of this width may. */
    ty_int32x8 hidden;   /* The flags of objects that it does not see. */
} ty_ray_packet;

static inline ty_ray ty_packet_ray(const ty_ray_packet *packet, unsigned lane)
{
    return (ty_ray){ty_nodes_get(&packet->origin, (int)lane),
                    ty_unit(ty_vec8_vector_at(&packet->direction, lane))};
}

TY_INLINE void ty_packet_set_ray(ty_ray_packet *packet, unsigned lane, const ty_ray *ray)
{
    ty_nodes_set(&packet->origin, (int)lane, ray->origin);
    ty_vec8_set_vector(&packet->direction, lane, ray->direction);
}

/* The lanes whose rays see an object with these flags. */
TY_INLINE ty_int32x8 ty_packet_sees(const ty_ray_packet *packet, unsigned flags)
{
    return (packet->length > 0) & ((packet->hidden & (int32_t)flags) == 0);
}

TY_INLINE ty_ray8 ty_packet_rays(const ty_ray_packet *packet)
{
    return ty_ray8_of(&packet->origin, packet->direction);
}

/* Some of a stream's packets, by their numbers. */
typedef struct ty_packet_list {
    size_t count;
    uint8_t items[TY_STREAM_PACKETS];
} ty_packet_list;

/* Loops over the distinct values of `keys` in some lanes. `group` holds the value, and the lanes
 * that have it. */
typedef struct ty_lane_group {
    int32_t key;
    unsigned lanes, rest;
} ty_lane_group;

TY_INLINE ty_lane_group ty_lane_group_first(ty_int32x8 keys, unsigned lanes)
{
    int32_t key = keys[__builtin_ctz(lanes | 1u << (TY_LANES - 1))];
    unsigned own = lanes & ty_mask_bits(keys == key);
    return (ty_lane_group){key, own, lanes & ~own};
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `group` is declared here. */
#define TY_EACH_KEY(group, keys, bits)                                            \
    for (ty_lane_group group = ty_lane_group_first(keys, bits); group.lanes != 0; \
         group = ty_lane_group_first(keys, group.rest))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
