#include "render/walk/sorting.h"

#include <string.h>

/* A collision's bin follows from its volume, and from whether the walk is scaled there. Those that
 * escape come last, since they are about to end. */
enum { VOLUME_BINS = 14, HIT_BIN = 2 * VOLUME_BINS, ESCAPE_BIN, BINS };

static ty_int32x8 bins_of(const ty_wavefront *front, size_t packet, unsigned live)
{
    ty_int32x8 end = front->flights[packet].end;
    ty_int32x8 bins =
        ty_int32x8_pick(end == TY_FLIGHT_HITS, ty_int32x8_all(HIT_BIN), ty_int32x8_all(ESCAPE_BIN));
    TY_EACH_KEY (volumes, end, live & ty_mask_bits(end >= 0)) {
        const ty_walk_medium *medium = front->scene->volumes->list.items[volumes.key].medium;
        ty_int32x8 own = ty_int32x8_all(2 * (volumes.key % VOLUME_BINS));
        if (medium)
            own -= ty_walk_medium_width(medium, front->walks[packet].width) > 1 - medium->g;
        bins = ty_int32x8_pick(ty_mask_of(volumes.lanes), own, bins);
    }
    return bins;
}

/* Some lanes of a packet take lanes of another. */
typedef struct move {
    ty_int32x8 sources;
    unsigned lanes;
} move;

/* For a run of vectors of any type with 32 bits. */
TY_INLINE void move_rows(void *to, const void *from, size_t size, move own)
{
#pragma GCC unroll 16
    for (size_t at = 0; at < size; at += sizeof(ty_float8)) {
        ty_float8 given;
        memcpy(&given, (const char *)from + at, sizeof given);
        ty_float8_store_lanes((char *)to + at, ty_float8_permute(given, own.sources), own.lanes);
    }
}

TY_INLINE void move_walks(ty_wavefront *front, size_t to, size_t from, move own)
{
    const size_t rows = offsetof(ty_ray_packet, direction);
    ty_walk_set *sorted = front->spare;
    ty_nodes_take(&sorted->rays[to].origin, &front->rays[from].origin, own.sources, own.lanes);
    move_rows((char *)&sorted->rays[to] + rows, (char *)&front->rays[from] + rows,
              sizeof(ty_ray_packet) - rows, own);
    move_rows(&sorted->walks[to], &front->walks[from], sizeof(ty_walk_packet), own);
    move_rows(&sorted->flights[to], &front->flights[from],
              offsetof(ty_flight_packet, simple.unsure), own);
}

/* Moves some lanes of a packet to the places from `first` on, which lie in one packet or two.
 * Returns the next place. */
static size_t append(ty_wavefront *front, size_t packet, unsigned lanes, size_t first)
{
    size_t count = (size_t)__builtin_popcount(lanes), start = first % TY_LANES;
    ty_int32x8 turned = ((ty_int32x8){0, 1, 2, 3, 4, 5, 6, 7} - (int32_t)start) & (TY_LANES - 1);
    ty_int32x8 sources = (ty_int32x8)ty_float8_permute((ty_float8)ty_lanes_to_front(lanes), turned);
    size_t to = first / TY_LANES;
    for (unsigned places = ((1u << count) - 1) << start; places != 0; places >>= TY_LANES)
        move_walks(front, to++, packet, (move){sources, places & 0xff});
    return first + count;
}

void ty_walks_sort(ty_wavefront *front)
{
    ty_int32x8 bins[TY_STREAM_PACKETS];
    unsigned live[TY_STREAM_PACKETS];
    size_t starts[BINS + 1] = {0};
    for (size_t i = 0; i < front->count; i++) {
        live[i] = ty_mask_bits(ty_walks_live(&front->walks[i]));
        bins[i] = bins_of(front, i, live[i]);
        for (int lane = 0; lane < TY_LANES; lane++)
            starts[bins[i][lane] + 1] += live[i] >> lane & 1;
    }
    for (int bin = 0; bin < BINS; bin++)
        starts[bin + 1] += starts[bin];

    size_t packets = ty_packets_for(starts[BINS]);
    ty_walk_set *sorted = front->spare;
    if (packets > 0) {
        sorted->rays[packets - 1] = (ty_ray_packet){0};
        sorted->walks[packets - 1] = (ty_walk_packet){0};
        sorted->flights[packets - 1] = (ty_flight_packet){0};
    }
    for (size_t i = 0; i < front->count; i++)
        TY_EACH_KEY (bin, bins[i], live[i])
            starts[bin.key] = append(front, i, bin.lanes, starts[bin.key]);
    for (size_t i = 0; i < packets; i++)
        sorted->flights[i].simple.unsure = ty_mask_bits(sorted->flights[i].hit > 0);
    ty_wavefront_use(front, sorted);
    front->count = packets;
}
