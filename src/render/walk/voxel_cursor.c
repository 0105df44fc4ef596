#include "render/walk/voxel_cursor.h"

#include <stdatomic.h>

/* A shadow ray crosses this many voxels before it reads the cache. By then it is either out of the
 * cloud or deep in it, or the voxels are thin; so it does not matter where in a voxel it is. */
enum { SHADOW_VOXELS = 3 };

static bool is_obstructed(const ty_voxel_level *level, int index)
{
    return level->obstructed && level->obstructed[index];
}

void ty_voxel_cursor_start(ty_voxel_cursor *cursor, const ty_volume *volume, ty_vec3 point)
{
    cursor->volume = NULL;
    if (!volume->allows_cursor)
        return;
    const ty_voxel_frame *frame = &volume->grid->frame;
    ty_vec3 place = ty_voxel_frame_point(frame, point);
    const ty_voxel_level *level = cursor->level = ty_voxel_level_at(volume->grid, place);
    cursor->place = ty_floats_of(ty_mul(ty_sub(place, level->box.low), level->per_cell));
    int index = ty_voxel_steps_start(level, cursor->place, ty_rgba_all(1)).index;
    cursor->density = level->values[index];
    if (cursor->density <= volume->least_cursor_density || is_obstructed(level, index))
        return;
    cursor->volume = volume;
    ty_vec3 up = ty_scale(ty_sub(point, frame->centre), 1 / (place.y + frame->radius));
    for (int i = 0; i < 3; i++) {
        ty_vec3 axis = frame->curved ? ty_vec(frame->axes[0].at[i], up.at[i], frame->axes[2].at[i])
                                     : ty_vec(i == 0, i == 1, i == 2);
        cursor->to_voxels[i] = ty_floats_of(ty_mul(axis, level->per_cell));
    }
}

TY_INLINE ty_voxel_steps steps_from(const ty_voxel_cursor *cursor, ty_vec3 direction)
{
    return ty_voxel_steps_start(cursor->level, cursor->place,
                                cursor->to_voxels[0] * (float)direction.x +
                                    cursor->to_voxels[1] * (float)direction.y +
                                    cursor->to_voxels[2] * (float)direction.z);
}

float ty_voxel_cursor_fly(ty_voxel_cursor *cursor, ty_vec3 direction, float rate, float *depth)
{
    const ty_voxel_level *level = cursor->level;
    ty_voxel_steps steps = steps_from(cursor, direction);
    float end = (float)ty_min(ty_voxel_steps_exit(&steps, level), level->straight), length = 0;
    float column = *depth / rate;
    for (; steps.leaves < end; ty_voxel_steps_next(&steps)) {
        float value = level->values[steps.index];
        if (value <= -TY_SHORTEST_LEAP ||
            (value > 0 && value <= cursor->volume->least_cursor_density) ||
            is_obstructed(level, steps.index))
            break;
        float taken = value * (steps.leaves - length);
        if (taken > column) {
            length += column / value;
            cursor->place += steps.direction * length;
            cursor->density = value;
            *depth = 0;
            return length;
        }
        column -= taken;
        length = steps.leaves;
    }
    cursor->volume = NULL;
    *depth = column * rate;
    return length;
}

/* An entry of the cache holds the upper halves of four floats: the transmittance of all else in
 * each channel, and the grid's own column density. That is negative if other volumes that may be
 * scaled are in the way, and is never 0, so that an entry of 0 is one still to be found. */
static uint64_t packed(ty_rgba entry)
{
    ty_int32x4 halves = ((ty_int32x4)entry + 0x8000) >> 16 & 0xffff;
    return (uint64_t)halves[0] | (uint64_t)halves[1] << 16 | (uint64_t)halves[2] << 32 |
           (uint64_t)halves[3] << 48;
}

static ty_rgba unpacked(uint64_t bits)
{
    typedef uint32_t words __attribute__((vector_size(16)));
    return (ty_rgba)((words){(uint32_t)bits, (uint32_t)(bits >> 16), (uint32_t)(bits >> 32),
                             (uint32_t)(bits >> 48)}
                     << 16);
}

static uint64_t find_entry(const ty_voxel_cursor *cursor, ty_walker *walker,
                           const ty_media_light *light, int index)
{
    const ty_voxel_level *level = cursor->level;
    const ty_walk_medium *medium = cursor->volume->medium;
    int row = index / level->size[1], plane = row / level->size[0];
    ty_vec3 centre = ty_vec(row % level->size[0] + 0.5, index % level->size[1] + 0.5, plane + 0.5);
    ty_vec3 point = ty_voxel_frame_world(&cursor->volume->grid->frame,
                                         ty_add(level->box.low, ty_mul(centre, level->cell)));
    float widest = walker->shared->widest;
    walker->shadow_flight.watched = cursor->volume;
    ty_light_shadow shadow = ty_light_shadow_find(
        walker, point,
        &(ty_chosen_light){light, .to_light = ty_light_sample_at(light->light, point)}, widest);
    float column = shadow.media.watched_column;
    ty_rgba others = shadow.media.scaled - ty_walk_medium_sigma_t(medium, widest) * column;
    float unturned = ty_rgba_peak(shadow.media.tau - medium->sigma_t * column - others);
    bool depends_on_width = unturned > 1e-3f * (1 + ty_rgba_peak(shadow.media.tau));
    return packed(ty_rgba_with_transparency(shadow.visible * ty_beer_transmittance(others),
                                            (column + 1e-30f) * (depends_on_width ? -1.f : 1.f)));
}

/* Threads may find the same entry at once, and then store the same value. */
static ty_rgba entry_at(const ty_voxel_cursor *cursor, ty_walker *walker,
                        const ty_media_light *light, _Atomic uint64_t *cache, int index)
{
    uint64_t bits = atomic_load_explicit(&cache[index], memory_order_relaxed);
    if (bits == 0) {
        bits = find_entry(cursor, walker, light, index);
        atomic_store_explicit(&cache[index], bits, memory_order_relaxed);
    }
    return unpacked(bits);
}

bool ty_voxel_cursor_shadow(const ty_voxel_cursor *cursor, ty_walker *walker,
                            const ty_chosen_light *chosen, float width, ty_cursor_shadow *shadow)
{
    const ty_voxel_level *level = cursor->level;
    int slot = cursor->volume->cached_lights[0] == chosen->light->light ? 0 : 1;
    if (cursor->volume->cached_lights[slot] != chosen->light->light)
        return false;
    ty_voxel_steps steps = steps_from(cursor, chosen->to_light.direction);
    float end = ty_voxel_steps_exit(&steps, level), length = 0, column = 0;
    float near_end = end * 0.9999f;
    for (int i = 0; i < SHADOW_VOXELS && steps.leaves < near_end; i++) {
        column += (float)ty_max(level->values[steps.index], 0) * (steps.leaves - length);
        length = steps.leaves;
        ty_voxel_steps_next(&steps);
        if (is_obstructed(level, steps.index))
            return false;
    }
    float last = (float)ty_max(level->values[steps.index], 0);
    ty_rgba entry = entry_at(cursor, walker, chosen->light, level->light_caches[slot], steps.index);
    if (entry[3] < 0 && width < walker->shared->widest)
        return false;

    /* Where the ray leaves the grid, the one from the voxel's centre may still have far to go. */
    const ty_voxel_grid *grid = cursor->volume->grid;
    if (steps.leaves >= near_end && level + 1 == TY_END(grid->levels) && !grid->frame.curved) {
        *shadow =
            (ty_cursor_shadow){column + last * (end - length), ty_rgba_with_transparency(entry, 0)};
        return true;
    }

    /* The entry counts from the voxel's centre, which lies this far along the ray. */
    ty_rgba cosines = steps.direction * ty_floats_of(level->cell);
    ty_rgba parts = cosines * cosines * (steps.next - ty_rgba_abs(steps.inverse) / 2);
    column += (float)ty_max(fabsf(entry[3]) + last * (parts[0] + parts[1] + parts[2] - length), 0);
    *shadow = (ty_cursor_shadow){column, ty_rgba_with_transparency(entry, 0)};
    return true;
}
