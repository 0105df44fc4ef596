#include "render/stream/voxel_tracking.h"

#include "medium/convex_clip.h"

/* A ray is cut into runs, each straight and in one level. Rays and runs wait in two queues, which
 * are tables with a row for each quantity. Those that have ended are dropped, so the lanes stay
 * full. */
enum {
    ORIGIN,
    DIRECTION = ORIGIN + 3, /* From where it enters the grid, along the frame's axes. */
    ENTRY = DIRECTION + 3,
    TRAVELLED,
    END,
    COLUMN,
    LIMIT,
    FOOTPRINT,
    NUMBER,
    RAY_ROWS,
    /* These hold only from the start of a run to its end. */
    RUN = RAY_ROWS,
    WIDTH,
    NEXT_FOOTPRINT,
    /* The run's results, in their order. */
    REACHED,
    FOUND_COLUMN,
    FOUND_VOXEL,
    ALL_RAY_ROWS
};

/* Places are in voxels, and mirrored so that all directions are positive. Strides are
 * from brick to brick. The low bits of FIRST mirror a place within its brick. */
enum {
    PLACE,
    VELOCITY = PLACE + 3,
    INVERSE = VELOCITY + 3,
    STRIDE = INVERSE + 3,
    FIRST = STRIDE + 3,
    STOP,
    MOST,
    /* These are its results. */
    LENGTH,
    SUM,
    VOXEL,
    RAY,
    RUN_ROWS
};

/* Rows are staggered. A processor makes a load wait for a recent store that is a multiple of 4 KiB
 * away. */
enum { ROW_LENGTH = TY_STREAM_RAYS + 6 * TY_LANES };

typedef float row[ROW_LENGTH];

typedef struct ty_voxel_queues {
    _Alignas(64) row rays[ALL_RAY_ROWS];
    row runs[RUN_ROWS], ended[RUN_ROWS - LENGTH];
    ty_range8 second_parts[TY_STREAM_PACKETS]; /* Of rays that dip under a curved grid. */
} queues;

/* Runs take this many steps before those that have ended are dropped. */
enum { STEPS = 4 };

/* A grid of up to this many voxels stays in the cache. */
enum { CACHED_VOXELS = 1 << 19 };

/* Where each axis has its bits, in the index of a voxel within its brick. */
enum { BRICK_BITS = 2 };
static const int brick_shifts[] = {BRICK_BITS, 0, 2 * BRICK_BITS};
_Static_assert(1 << BRICK_BITS == TY_VOXEL_BRICK, "a brick's side has these bits");

/* A step goes this part of a voxel too far, so that the next surely starts in the next voxel. */
static const float overshoot = 1e-3f;

typedef struct tracker {
    const ty_volume *volume;
    const ty_voxel_grid *grid;
    const ty_voxel *voxels;
    const ty_tracking *tracking;
    queues *queues;
    size_t count; /* Of the rays in their queue. */
} tracker;

static const ty_int32x8 lane_numbers = {0, 1, 2, 3, 4, 5, 6, 7};

TY_INLINE ty_float8 *floats(row *table, int number, size_t at)
{
    return (ty_float8 *)&table[number][at];
}

TY_INLINE ty_int32x8 ints(row *table, int number, size_t at)
{
    return (ty_int32x8)*floats(table, number, at);
}

TY_INLINE int32_t int_at(row *table, int number, size_t at)
{
    int32_t value;
    memcpy(&value, &table[number][at], sizeof value);
    return value;
}

TY_INLINE ty_vec8 load_vectors(row *table, int first, size_t at)
{
    return (ty_vec8){
        {*floats(table, first, at), *floats(table, first + 1, at), *floats(table, first + 2, at)}};
}

TY_INLINE void store_vectors(row *table, int first, size_t at, ty_vec8 vectors)
{
    *floats(table, first, at) = vectors.at[0];
    *floats(table, first + 1, at) = vectors.at[1];
    *floats(table, first + 2, at) = vectors.at[2];
}

/* The lanes at a place in a queue that hold anything. */
TY_INLINE ty_int32x8 within(size_t at, size_t count)
{
    return lane_numbers < (int32_t)(count - at);
}

/* Copies some of the eight entries at `from` to `to`, and returns the place after them. */
TY_INLINE size_t copy_lanes(row *target, size_t to, row *source, size_t from, int rows,
                            unsigned lanes)
{
    ty_int32x8 order = ty_lanes_to_front(lanes);
#pragma GCC unroll 20
    for (int i = 0; i < rows; i++)
        *floats(target, i, to) = ty_float8_permute(*floats(source, i, from), order);
    return to + (size_t)__builtin_popcount(lanes);
}

TY_INLINE ty_range8 between_sides(const ty_box *box, int axis, ty_vec8 origin, ty_vec8 direction)
{
    return ty_range8_between((float)box->low.at[axis] - origin.at[axis],
                             (float)box->high.at[axis] - origin.at[axis],
                             ty_inverse_directions(direction).at[axis]);
}

/* Where rays are below a height in a curved frame. */
TY_INLINE ty_range8 below(const ty_voxel_frame *frame, double height, ty_float8 excess,
                          ty_float8 rate)
{
    return ty_range8_in_ball(excess - (float)(height * (height + 2 * frame->radius)), rate);
}

/* Narrows `along` to its first part in the grid, and returns its second. */
TY_INLINE ty_range8 clip(const ty_voxel_grid *grid, ty_vec8 origin, ty_vec8 direction,
                         ty_range8 *along)
{
    const ty_voxel_frame *frame = &grid->frame;
    *along = ty_range8_overlap(*along, between_sides(&grid->extent, 0, origin, direction));
    *along = ty_range8_overlap(*along, between_sides(&grid->extent, 2, origin, direction));
    if (!frame->curved) {
        *along = ty_range8_overlap(*along, between_sides(&grid->extent, 1, origin, direction));
        return (ty_range8){0};
    }
    ty_float8 excess = ty_voxel_frame_excess(frame, origin);
    ty_float8 rate = ty_vec8_dot(origin, direction) + direction.at[1] * (float)frame->radius;
    *along = ty_range8_overlap(*along, below(frame, grid->extent.high.y, excess, rate));
    ty_range8 hole = below(frame, grid->extent.low.y, excess, rate);
    ty_int32x8 dips = hole.high > 0;
    ty_int32x8 lands =
        (rate < 0) &
        (rate * rate > excess - (float)(frame->ground * (frame->ground + 2 * frame->radius)));
    ty_range8 second = {ty_float8_max(hole.high, along->low),
                        ty_float8_keep(dips & ~lands, along->high)};
    along->high = ty_float8_pick(dips, ty_float8_min(hole.low, along->high), along->high);
    ty_int32x8 has_first = along->low < along->high;
    *along = (ty_range8){ty_float8_pick(has_first, along->low, second.low),
                         ty_float8_pick(has_first, along->high, second.high)};
    return (ty_range8){second.low, ty_float8_keep(has_first, second.high)};
}

/* A ray's own footprint may come from another medium, so it asks for no more than the first level
 * that holds all of this one. */
TY_INLINE ty_float8 footprints_of(const ty_volume *volume, const ty_ray_packet *rays)
{
    ty_float8 own = ty_float8_min(rays->footprint, ty_float8_all(volume->grid->whole_width));
    if (!ty_mask_bits(rays->width > 0))
        return own;
    return ty_float8_max(
        ty_float8_keep(rays->width > 0, volume->coarseness / ty_volume_rate(volume, rays->width)),
        own);
}

TY_INLINE void enqueue(tracker *self, size_t packet, ty_vec8 origin, ty_vec8 direction,
                       ty_range8 along)
{
    const ty_packet_track *track = &self->tracking->tracks[packet];
    ty_float8 end = ty_float8_min(along.high, track->reach) - along.low;
    unsigned lanes = ty_mask_bits((end > 0) & (track->cell < 0));
    if (lanes == 0)
        return;
    row *rays = self->queues->rays;
    size_t at = self->count;
    store_vectors(rays, ORIGIN, at, ty_vec8_step(origin, direction, along.low));
    store_vectors(rays, DIRECTION, at, direction);
    *floats(rays, ENTRY, at) = along.low;
    *floats(rays, TRAVELLED, at) = ty_float8_all(0);
    *floats(rays, END, at) = end;
    *floats(rays, COLUMN, at) = track->column;
    *floats(rays, LIMIT, at) = track->limit;
    *floats(rays, FOOTPRINT, at) = footprints_of(self->volume, &self->tracking->rays[packet]);
    *floats(rays, NUMBER, at) = (ty_float8)(lane_numbers + (int32_t)(packet * TY_LANES));
    self->count = copy_lanes(rays, at, rays, at, RAY_ROWS, lanes);
}

/* Returns whether any of its rays has a second part. */
static bool enqueue_first_part(tracker *self, size_t packet, unsigned flags)
{
    const ty_ray_packet *rays = &self->tracking->rays[packet];
    ty_packet_track *track = &self->tracking->tracks[packet];
    ty_vec8 origin = ty_voxel_frame_offsets(&self->grid->frame, &rays->origin);
    ty_vec8 direction = ty_voxel_frame_turn(&self->grid->frame, rays->direction);
    ty_range8 along = {ty_float8_all(0), ty_float8_keep(ty_packet_sees(rays, flags), rays->length)};
    ty_range8 second = self->queues->second_parts[packet] =
        clip(self->grid, origin, direction, &along);
    ty_packet_track_clear(track);
    track->exit = ty_float8_pick(second.low < second.high, second.high,
                                 ty_float8_keep(along.low < along.high, along.high));
    enqueue(self, packet, origin, direction, along);
    return ty_mask_bits(second.low < second.high);
}

static void enqueue_second_part(tracker *self, size_t packet)
{
    const ty_ray_packet *rays = &self->tracking->rays[packet];
    enqueue(self, packet, ty_voxel_frame_offsets(&self->grid->frame, &rays->origin),
            ty_voxel_frame_turn(&self->grid->frame, rays->direction),
            self->queues->second_parts[packet]);
}

/* The level that each of eight rays is in. */
typedef struct levels {
    ty_vec8 low, per_cell, size;
    ty_float8 width, straight;
    ty_int32x8 first;
} levels;

TY_INLINE levels levels_at(const ty_voxel_grid *grid, ty_vec8 places, ty_float8 footprint,
                           ty_int32x8 open)
{
    levels found = {0};
    const ty_voxel_level *last = TY_END(grid->levels) - 1;
    for (const ty_voxel_level *level = grid->levels.items; ty_mask_bits(open); level++) {
        ty_int32x8 own =
            level == last ? open
                          : open & (footprint <= level->width) & ty_box_holds(&level->box, places);
        if (!ty_mask_bits(own))
            continue;
        open &= ~own;
        found.low = ty_vec8_pick(own, ty_vec8_vector(level->box.low), found.low);
        found.per_cell = ty_vec8_pick(own, ty_vec8_vector(level->per_cell), found.per_cell);
        found.size = ty_vec8_pick(
            own, ty_vec8_vector(ty_vec(level->size[0], level->size[1], level->size[2])),
            found.size);
        found.width = ty_float8_pick(own, ty_float8_all(level->width), found.width);
        found.straight = ty_float8_pick(own, ty_float8_all(level->straight), found.straight);
        found.first |= own & (int32_t)level->first;
    }
    return found;
}

/* The tangents to eight rays in the frame, where they have got to. */
TY_INLINE void find_tangents(const ty_voxel_grid *grid, row *rays, size_t at, ty_vec8 *places,
                             ty_vec8 *direction)
{
    *direction = load_vectors(rays, DIRECTION, at);
    ty_vec8 offsets =
        ty_vec8_step(load_vectors(rays, ORIGIN, at), *direction, *floats(rays, TRAVELLED, at));
    *places = ty_voxel_frame_bend(&grid->frame, offsets);
    *direction = ty_voxel_frame_tangent(&grid->frame, offsets, *direction);

#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        places->at[i] = ty_float8_clamp(places->at[i], (float)grid->extent.low.at[i],
                                        (float)grid->extent.high.at[i]);
}

/* Starts the next run of eight rays, at the same place in the other queue. */
static void start_runs(const tracker *self, size_t at)
{
    const ty_voxel_grid *grid = self->grid;
    row *rays = self->queues->rays, *runs = self->queues->runs;
    ty_vec8 places, direction;
    find_tangents(grid, rays, at, &places, &direction);
    levels level = levels_at(grid, places, *floats(rays, FOOTPRINT, at), within(at, self->count));
    ty_int32x8 bricks[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        bricks[i] = (ty_float8_truncate(level.size.at[i]) + (TY_VOXEL_BRICK - 1)) >> BRICK_BITS;
    ty_int32x8 strides[] = {bricks[1] * TY_BRICK_VOXELS, ty_int32x8_all(TY_BRICK_VOXELS),
                            bricks[0] * bricks[1] * TY_BRICK_VOXELS};

    ty_float8 in_level = ty_float8_all(INFINITY), in_grid = in_level;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        ty_int32x8 back = direction.at[i] < 0;
        ty_float8 place = (places.at[i] - level.low.at[i]) * level.per_cell.at[i];
        ty_float8 velocity = ty_float8_abs(direction.at[i]) * level.per_cell.at[i] + 1e-30f,
                  inverse = 1 / velocity;
        ty_float8 room = ty_float8_pick(back, places.at[i] - (float)grid->extent.low.at[i],
                                        (float)grid->extent.high.at[i] - places.at[i]);
        ty_float8 end =
            ty_float8_pick(back, ty_float8_of_ints(bricks[i] << BRICK_BITS), level.size.at[i]);
        place = ty_float8_pick(back, end - place, place);
        in_level = ty_float8_min(in_level, (end - place) * inverse);
        in_grid = ty_float8_min(in_grid, (room * level.per_cell.at[i] - overshoot) * inverse);
        *floats(runs, PLACE + i, at) = ty_float8_min(place + overshoot, end - overshoot);
        *floats(runs, VELOCITY + i, at) = velocity;
        *floats(runs, INVERSE + i, at) = inverse;
        *floats(runs, STRIDE + i, at) = (ty_float8)((strides[i] ^ back) - back);
        level.first +=
            back & ((bricks[i] - 1) * strides[i] + ((TY_VOXEL_BRICK - 1) << brick_shifts[i]));
    }
    ty_float8 rest = *floats(rays, END, at) - *floats(rays, TRAVELLED, at);
    ty_float8 run = ty_float8_max(ty_float8_min(ty_float8_min(in_level, level.straight), rest),
                                  ty_float8_all(0));
    ty_int32x8 goes_on = (run < rest) & (run * 1.0001f < in_grid);
    *floats(rays, RUN, at) = ty_float8_pick(goes_on, run, ty_float8_all(-1));
    *floats(rays, WIDTH, at) = level.width;
    *floats(rays, NEXT_FOOTPRINT, at) =
        ty_float8_pick(run < in_level, level.width, level.width * 1.01f);
    *floats(runs, FIRST, at) = (ty_float8)level.first;
    *floats(runs, LENGTH, at) = ty_float8_all(0);
    *floats(runs, STOP, at) = run;
    *floats(runs, SUM, at) = *floats(rays, COLUMN, at);
    *floats(runs, MOST, at) = *floats(rays, LIMIT, at);
    *floats(runs, VOXEL, at) = (ty_float8)ty_int32x8_all(-1);
    *floats(runs, RAY, at) = (ty_float8)(lane_numbers + (int32_t)at);
}

/* Some runs, and the voxels that they are in. Each part of a step is a short loop over them all,
 * since a processor overlaps the passes of such a loop far better than those of a long one. */
enum { BLOCK = 96, VECTOR = 16 };

typedef struct block {
    size_t first, count; /* The second is rounded up to whole vectors of any width. */
    _Alignas(64) int32_t indices[BLOCK];
    float values[BLOCK];
} block;

typedef int32_t __attribute__((may_alias)) int_entry;

TY_INLINE void locate(const row *runs, block *own, uint32_t voxel_count)
{
    const int_entry(*numbers)[ROW_LENGTH] = (const int_entry(*)[ROW_LENGTH])runs;
    TY_VECTORISE
    for (size_t i = 0; i < own->count; i++) {
        size_t at = own->first + i;
        float length = runs[LENGTH][at];
        uint32_t index = (uint32_t)numbers[FIRST][at];
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            uint32_t cell =
                (uint32_t)(int32_t)(runs[PLACE + axis][at] + runs[VELOCITY + axis][at] * length);
            index += (cell >> BRICK_BITS) * (uint32_t)numbers[STRIDE + axis][at];
            index ^= cell % TY_VOXEL_BRICK << brick_shifts[axis];
        }

        own->indices[i] = index < voxel_count ? (int32_t)index : 0;
    }
}

/* A processor has more prefetches in flight than loads. */
TY_INLINE void prefetch(const block *own, const ty_voxel *voxels)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < own->count; i++)
        __builtin_prefetch(voxels + own->indices[i]);
}

TY_INLINE void look_up(block *own, const ty_voxel *restrict voxels)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < own->count; i++)
        own->values[i] = ty_voxel_value(voxels[own->indices[i]]);
}

/* The length at which a run has crossed its voxel along an axis, and `leap` more. */
TY_INLINE float crossing(const row *runs, int axis, size_t at, float leap)
{
    float place = runs[PLACE + axis][at],
          cell = (float)(int32_t)(place + runs[VELOCITY + axis][at] * runs[LENGTH][at]);
    return (cell + (1 + overshoot - place) + leap) * runs[INVERSE + axis][at];
}

TY_INLINE float lesser(float a, float b)
{
    return a < b ? a : b;
}

TY_INLINE float greater(float a, float b)
{
    return a > b ? a : b;
}

/* Takes each run across its voxel, or across all the empty ones about it. One that would pass its
 * limit there stops short of the voxel, and notes it. */
TY_INLINE void cross(row *runs, const block *own)
{
    int_entry *stopped_in = (int_entry *)runs[VOXEL];
    TY_VECTORISE
    for (size_t i = 0; i < own->count; i++) {
        size_t at = own->first + i;
        float value = own->values[i], density = greater(value, 0), leap = density - value;
        float length = runs[LENGTH][at], stop = runs[STOP][at], sum = runs[SUM][at];
        float end = lesser(lesser(crossing(runs, 0, at, leap), crossing(runs, 1, at, leap)),
                           crossing(runs, 2, at, leap));
        end = lesser(greater(end, length * 1.000001f), stop);
        float more = sum + density * (end - length);
        int32_t index = own->indices[i], before = stopped_in[at];
        bool passes = more > runs[MOST][at];
        runs[LENGTH][at] = passes ? length : end;
        runs[STOP][at] = passes ? length : stop;
        runs[SUM][at] = passes ? sum : more;
        stopped_in[at] = before + (-(int32_t)passes & (index - before));
    }
}

/* Blocks take turns in pairs, so that one's voxels are on their way while the other is crossed. */
static void step_runs(const tracker *self, size_t count)
{
    row *runs = self->queues->runs;
    count = (count + VECTOR - 1) / VECTOR * VECTOR;
    for (size_t first = 0; first < count; first += 2 * BLOCK) {
        size_t both = ty_fewer(count - first, 2 * BLOCK), half = both / (2 * VECTOR) * VECTOR;
        block pair[2];
        pair[0].first = first, pair[0].count = half;
        pair[1].first = first + half, pair[1].count = both - half;
        for (int i = 0; i < 2 * (STEPS + 1); i++) {
            block *own = &pair[i % 2];
            if (i >= 2) {
                look_up(own, self->voxels);
                cross(runs, own);
            }
            if (i < 2 * STEPS) {
                locate(runs, own, (uint32_t)self->grid->count);
                if (self->grid->count > CACHED_VOXELS)
                    prefetch(own, self->voxels);
            }
        }
    }
}

/* Hands the results of the runs that have ended to their rays. Returns how many are left. */
static size_t drop_ended_runs(queues *own, size_t count)
{
    row *runs = own->runs;
    size_t kept = 0, ended = 0;
    for (size_t at = 0; at < count; at += TY_LANES) {
        unsigned all = ty_mask_bits(within(at, count)),
                 open = all & ty_mask_bits(*floats(runs, LENGTH, at) < *floats(runs, STOP, at));
        ended = copy_lanes(own->ended, ended, runs + LENGTH, at, RUN_ROWS - LENGTH, all & ~open);
        kept = copy_lanes(runs, kept, runs, at, RUN_ROWS, open);
    }
    for (size_t i = 0; i < ended; i++) {
        int32_t ray = int_at(own->ended, RAY - LENGTH, i);
        for (int k = 0; k < RAY - LENGTH; k++)
            memcpy(&own->rays[REACHED + k][ray], &own->ended[k][i], sizeof(float));
    }
    return kept;
}

/* Stores the tracks of the eight rays that have ended, and returns the lanes of the others. */
static unsigned end_runs(const tracker *self, size_t at)
{
    row *rays = self->queues->rays;
    ty_int32x8 all = within(at, self->count), voxel = ints(rays, FOUND_VOXEL, at),
               stopped = all & (voxel >= 0);
    ty_float8 column = *floats(rays, FOUND_COLUMN, at), limit = *floats(rays, LIMIT, at),
              travelled = *floats(rays, TRAVELLED, at);
    ty_float8 distance = *floats(rays, ENTRY, at) +
                         (travelled + *floats(rays, REACHED, at) +
                          (limit - column) / ty_voxels_gather(self->voxels, voxel & stopped));
    unsigned open = ty_mask_bits(all & ~stopped & (*floats(rays, RUN, at) >= 0));
    column = ty_float8_pick(stopped, limit, column);
    TY_EACH_LANE (i, ty_mask_bits(all) & ~open) {
        unsigned number = (unsigned)int_at(rays, NUMBER, at + i), lane = number % TY_LANES;
        ty_packet_track *track = &self->tracking->tracks[number / TY_LANES];
        track->cell[lane] = voxel[i];
        track->distance[lane] = distance[i];
        track->column[lane] = column[i];
        track->footprint[lane] = rays[WIDTH][at + i];
    }
    *floats(rays, TRAVELLED, at) = travelled + *floats(rays, RUN, at);
    *floats(rays, COLUMN, at) = column;
    *floats(rays, FOOTPRINT, at) = *floats(rays, NEXT_FOOTPRINT, at);
    return open;
}

static void track_queue(tracker *self)
{
    queues *own = self->queues;
    while (self->count > 0) {
        for (size_t at = 0; at < self->count; at += TY_LANES)
            start_runs(self, at);
        for (size_t count = self->count; count > 0; count = drop_ended_runs(own, count))
            step_runs(self, count);
        size_t kept = 0;
        for (size_t at = 0; at < self->count; at += TY_LANES)
            kept = copy_lanes(own->rays, kept, own->rays, at, RAY_ROWS, end_runs(self, at));
        self->count = kept;
    }
}

void ty_voxels_track(ty_stream *stream, const ty_volume *volume, const ty_voxel *voxels,
                     const ty_tracking *tracking)
{
    if (!stream->queues)
        stream->queues = TY_NEW(stream->tracer->arena, queues);
    tracker self = {volume, volume->grid, voxels, tracking, stream->queues, 0};
    const ty_packet_list *packets = tracking->packets;
    ty_packet_list dipping = {0};
    for (size_t i = 0; i < packets->count; i++)
        if (enqueue_first_part(&self, packets->items[i], volume->container->flags))
            dipping.items[dipping.count++] = packets->items[i];
    track_queue(&self);
    for (size_t i = 0; i < dipping.count; i++)
        enqueue_second_part(&self, dipping.items[i]);
    track_queue(&self);
}
