#include "render/multiscatter/diffuse_sources.h"

#include "render/scene/media.h"
#include "render/stream/volume_tracking.h"
#include "render/walk/light_choice.h"

/* A stream of a slice's cells that hold any density. */
typedef struct cell_stream {
    ty_stream *stream;
    const ty_diffuse_slice *slice;
    size_t count, packets;
    size_t cells[TY_STREAM_RAYS];
    ty_nodes centres[TY_STREAM_PACKETS];
    ty_float8 sigma_t[TY_STREAM_PACKETS]; /* 0 in the lanes that are left over. */
    ty_float8 source[TY_STREAM_PACKETS], turned[TY_STREAM_PACKETS];
    ty_ray_packet rays[TY_STREAM_PACKETS];
} cell_stream;

static float mean_density(const ty_voxel_grid *grid, const ty_voxel_level *level, int x, int y,
                          int z)
{
    const ty_voxel *first =
        grid->voxels + ty_voxel_column(level, 2 * x - 2, 2 * z - 2) + ty_voxel_in_column(2 * y - 2);
    const int brick[] = {TY_VOXEL_BRICK, TY_VOXEL_BRICK, TY_VOXEL_BRICK};
    if (ty_voxel_value(*first) < 0)
        return 0;
    float sum = 0;
    for (int i = 0; i < 8; i++)
        sum += ty_voxel_value(first[ty_voxel_index(brick, i / 2 % 2, i % 2, i / 4)]);
    return sum / 8;
}

static void start_rays(cell_stream *self, size_t packet)
{
    self->rays[packet] = (ty_ray_packet){
        self->centres[packet], .footprint = ty_float8_all(self->slice->level->voxels->width),
        .hidden = ty_int32x8_all(TY_OBJECT_NO_RADIOSITY)};
}

/* The mean over each cell of one light's mean radiance, if nothing were in its way. It is found
 * where the light enters the cell, and dimmed in closed form, so that a thick cell takes in just
 * what falls on it. */
static ty_vec8 aim_at_light(cell_stream *self, size_t packet, size_t light,
                            ty_shadow_packet *shadow)
{
    const ty_voxel_frame *frame = &self->slice->grid->volume->grid->frame;
    ty_ray_packet *rays = &self->rays[packet];
    ty_chosen_lights way;
    start_rays(self, packet);
    ty_light_at_points(self->stream->shared->scene, light, &rays->origin, &way);
    ty_vec8 direction = ty_voxel_frame_tangent(frame, ty_voxel_frame_offsets(frame, &rays->origin),
                                               ty_voxel_frame_turn(frame, way.direction));
    ty_float8 half =
        1 /
        ty_vec8_peak(ty_vec8_mul(direction, ty_vec8_vector(self->slice->level->voxels->per_cell)));
    ty_float8 distance = way.distance, tau = self->sigma_t[packet] * 2 * half;
    rays->direction = way.direction;
    ty_nodes_move(&rays->origin, ty_vec8_scale(way.direction, half));
    if (!self->stream->shared->scene->lights[light].directional && ty_mask_bits(distance < half)) {
        ty_nodes edge = self->centres[packet];
        ty_nodes_move(
            &edge, ty_vec8_scale(way.direction, ty_float8_min(distance - half, ty_float8_all(0))));
        ty_light_at_points(self->stream->shared->scene, light, &edge, &way);
    }
    ty_int32x8 lanes = (tau > 0) & (ty_vec8_norm(way.color) > 0);
    rays->length = ty_float8_keep(lanes, ty_float8_max(distance - half, ty_float8_all(0)));
    *shadow = (ty_shadow_packet){way.light, ty_float8_all(TY_ISOTROPIC),
                                 .limit = ty_float8_all(TY_SHADOW_LIMIT)};
    return ty_vec8_keep(lanes, ty_vec8_scale(way.color, ty_mean_transmittance(tau)));
}

/* Even when it is scaled, a medium sends more of the direct light forwards. So towards the eye it
 * has the lobe of three collisions, for each unit of reduced scattering. */
static void add_light(cell_stream *self, size_t light)
{
    ty_shadow_packet shadows[TY_STREAM_PACKETS];
    ty_vec8 colors[TY_STREAM_PACKETS];
    for (size_t i = 0; i < self->packets; i++)
        colors[i] = aim_at_light(self, i, light, &shadows[i]);
    ty_shadows_find(self->stream, self->rays, shadows, self->packets);
    const ty_walk_medium *medium = self->slice->grid->volume->medium;
    float gain = self->slice->level->lattice.albedo * medium->medium->light_gain *
                 medium->medium->delta.phase_mean;
    float g = medium->g * medium->g * medium->g;
    for (size_t i = 0; i < self->packets; i++) {
        ty_vec8 passed =
            ty_vec8_mul(shadows[i].visible,
                        ty_vec8_transmittance(ty_vec8_add(shadows[i].depth, shadows[i].air)));
        ty_float8 scattered =
            gain * ty_float8_abs(ty_vec8_luminance(ty_vec8_mul(passed, colors[i])));
        ty_float8 cosine = ty_vec8_dot(
            ty_sight_directions(&self->stream->shared->scene->camera, &self->centres[i]),
            self->rays[i].direction);
        self->source[i] += scattered;
        self->turned[i] += scattered * ty_henyey_greenstein(ty_float8_all(g), cosine) / (1 - g);
    }
}

/* It is the mean along a short ray up through each cell's centre. */
static void add_emission(void *context, const ty_volume *volume, const ty_packet_list *packets)
{
    cell_stream *self = context;
    if (!volume->glow)
        return;
    ty_packet_track tracks[TY_STREAM_PACKETS];
    ty_vec8 columns[TY_STREAM_PACKETS];
    for (size_t i = 0; i < packets->count; i++)
        tracks[packets->items[i]] = (ty_packet_track){self->rays[packets->items[i]].length,
                                                      .limit = ty_float8_all(INFINITY)};
    ty_volume_columns(self->stream, volume, &(ty_tracking){self->rays, tracks, packets}, columns);
    for (size_t i = 0; i < packets->count; i++) {
        size_t packet = packets->items[i];
        ty_float8 emitted = ty_vec8_luminance(
            ty_vec8_mul(columns[packet], ty_vec8_color(volume->medium->emission)));
        emitted = ty_float8_keep(emitted > 0,
                                 emitted / (self->rays[packet].length * self->sigma_t[packet]));
        self->source[packet] += emitted;
        self->turned[packet] += emitted;
    }
}

static void add_glows(cell_stream *self)
{
    float length = (float)self->slice->level->lattice.cell.y / 2;
    for (size_t i = 0; i < self->packets; i++) {
        ty_ray_packet *rays = &self->rays[i];
        start_rays(self, i);
        rays->footprint = ty_float8_all(0);
        rays->direction = ty_vec8_vector(ty_vec(0, 1, 0));
        rays->length = ty_float8_keep(self->sigma_t[i] > 0, ty_float8_all(length));
        ty_nodes_move(&rays->origin, ty_vec8_scale(rays->direction, ty_float8_all(-length / 2)));
    }
    ty_volumes_visit_all(self->stream->shared->volumes, self->rays, self->packets, add_emission,
                         self);
}

static void light_cells(cell_stream *self)
{
    const ty_stream_scene *shared = self->stream->shared;
    const ty_diffuse_level *level = self->slice->level;
    self->packets = ty_packets_for(self->count);
    if (shared->volumes->glows.count > 0)
        add_glows(self);
    for (size_t i = 0; i < shared->scene->light_count; i++)
        if (shared->lights[i].lights_media &&
            ty_light_shines_on(shared->scene, shared->lights[i].light,
                               self->slice->grid->volume->medium->medium, 0))
            add_light(self, i);
    for (size_t i = 0; i < self->count; i++) {
        level->lattice.source[self->cells[i]] = self->source[i / TY_LANES][i % TY_LANES];
        level->values[TY_DIFFUSE_TO_EYE][self->cells[i]] = self->turned[i / TY_LANES][i % TY_LANES];
    }
    self->count = 0;
}

static void add_cell(cell_stream *self, size_t cell, ty_vec3 centre, float sigma_t)
{
    size_t packet = self->count / TY_LANES, lane = self->count % TY_LANES;
    if (lane == 0) {
        self->sigma_t[packet] = self->source[packet] = self->turned[packet] = ty_float8_all(0);
        self->centres[packet] = (ty_nodes){0};
    }
    ty_nodes_set(&self->centres[packet], (int)lane, centre);
    self->sigma_t[packet][lane] = self->slice->level->lattice.sigma_t[cell] = sigma_t;
    self->cells[self->count++] = cell;
    if (self->count == TY_STREAM_RAYS)
        light_cells(self);
}

void ty_diffuse_sources_find(ty_stream *stream, const ty_diffuse_slice *slice)
{
    const ty_voxel_grid *grid = slice->grid->volume->grid;
    const int *size = slice->level->lattice.size;
    float sigma_t = ty_rgba_grey(ty_walk_medium_transport(slice->grid->volume->medium));
    cell_stream self;
    self.stream = stream, self.slice = slice, self.count = 0;
    for (int x = 1; x < size[0] - 1; x++)
        for (int y = 1; y < size[1] - 1; y++) {
            float own = sigma_t * mean_density(grid, slice->level->voxels, x, y, slice->z);
            if (own > 0)
                add_cell(&self, ty_voxel_index(size, x, y, slice->z),
                         ty_voxel_frame_world(&grid->frame,
                                              ty_diffuse_cell_centre(slice->level, x, y, slice->z)),
                         own);
        }
    light_cells(&self);
}
