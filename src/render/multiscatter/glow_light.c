#include "render/multiscatter/glow_light.h"

#include "render/stream/volume_tracking.h"

static bool lights_surfaces(const ty_glow *glow)
{
    return glow->medium->medium->orders != TY_ORDERS_ONE;
}

typedef struct search {
    ty_stream *stream;
    const ty_ray_packet *rays;
    const ty_glow_packet *aimed;
    ty_vec8 *radiances;
    ty_packet_track tracks[TY_STREAM_PACKETS];
    ty_vec8 columns[TY_STREAM_PACKETS];
} search;

/* The lanes for which a glow counts. Aimed rays cover its cone alone, so the others leave out the
 * rest too. */
static ty_int32x8 lanes_for(const search *s, const ty_glow *glow, size_t packet)
{
    if (s->aimed)
        return s->aimed[packet].glow == (int32_t)(glow - s->stream->shared->volumes->glows.items);
    ty_glow_cone cone = ty_glow_cone_from(glow, &s->rays[packet].origin);
    return 1 - ty_vec8_dot(s->rays[packet].direction, cone.axis) <= cone.width;
}

/* Ends the rays where another medium of the glow's container, such as its smoke, reaches an optical
 * depth. */
typedef struct smoke_search {
    search *all;
    const ty_volume *glowing;
    float depth;
    bool has_ended_any;
} smoke_search;

static void end_in_smoke(void *context, const ty_volume *volume, const ty_packet_list *packets)
{
    smoke_search *own = context;
    ty_packet_track *tracks = own->all->tracks;
    ty_float8 rate = ty_volume_rate(volume, ty_float8_all(0));
    if (volume == own->glowing || volume->container != own->glowing->container || rate[0] == 0)
        return;
    for (size_t i = 0; i < packets->count; i++)
        tracks[packets->items[i]].limit = own->depth / rate;
    ty_volume_track(own->all->stream, volume, &(ty_tracking){own->all->rays, tracks, packets});
    for (size_t i = 0; i < packets->count; i++) {
        ty_packet_track *track = &tracks[packets->items[i]];
        track->reach = ty_float8_pick(track->cell >= 0, track->distance, track->reach);
        track->limit = ty_float8_all(INFINITY);
        own->has_ended_any |= ty_mask_bits(track->cell >= 0) != 0;
    }
}

/* Adds a part of what a volume emits within the tracks' reach. */
static void add_emission(search *s, const ty_volume *volume, const ty_packet_list *packets,
                         float part)
{
    ty_volume_columns(s->stream, volume, &(ty_tracking){s->rays, s->tracks, packets}, s->columns);
    const ty_walk_medium *medium = volume->medium;
    for (size_t i = 0; i < packets->count; i++)
        for (int c = 0; c < 3; c++) {
            ty_float8 column = s->columns[packets->items[i]].at[c];
            ty_float8 mean = ty_mean_transmittance(column * ty_maxf(medium->sigma_t[c], 0));
            s->radiances[packets->items[i]].at[c] += part * medium->emission[c] * column * mean;
        }
}

/* The light that gets through smoke is the mean of what is emitted before an optical depth, where
 * that depth has an exponential distribution. The mean is taken by Gauss-Laguerre quadrature. */
static void add_glow(void *context, const ty_volume *volume, const ty_packet_list *packets)
{
    const float depths[] = {0.5858f, 3.4142f}, weights[] = {0.85355f, 0.14645f};
    search *s = context;
    if (!volume->glow || !lights_surfaces(volume->glow))
        return;
    for (int node = 0; node < 2; node++) {
        for (size_t i = 0; i < packets->count; i++) {
            size_t packet = packets->items[i];
            s->tracks[packet].reach =
                ty_float8_keep(lanes_for(s, volume->glow, packet), s->rays[packet].length);
            s->tracks[packet].limit = ty_float8_all(INFINITY);
        }
        smoke_search smoke = {s, volume, depths[node], false};
        ty_volumes_visit(s->stream->shared->volumes, s->rays, packets, end_in_smoke, &smoke);
        bool is_clear = node == 0 && !smoke.has_ended_any;
        add_emission(s, volume, packets, is_clear ? 1 : weights[node]);
        if (is_clear)
            return;
    }
}

void ty_glow_radiances(ty_stream *stream, const ty_ray_packet *rays, size_t count,
                       const ty_glow_packet *aimed, ty_vec8 *radiances)
{
    search s;
    s.stream = stream, s.rays = rays, s.aimed = aimed, s.radiances = radiances;
    for (size_t i = 0; i < count; i++)
        radiances[i] = (ty_vec8){0};
    if (stream->shared->volumes->glows.count > 0)
        ty_volumes_visit_all(stream->shared->volumes, rays, count, add_glow, &s);
}

static double distance_to(const ty_glow *glow, ty_vec3 point)
{
    return ty_max(ty_length(ty_sub(glow->centre, point)), glow->radius);
}

static double light_of(const ty_glow *glow, ty_vec3 point)
{
    double distance = distance_to(glow, point);
    return lights_surfaces(glow) ? glow->intensity / (distance * distance) : 0;
}

/* The glows' light, laid end to end. */
typedef struct glow_line {
    const ty_volumes *volumes;
    ty_vec3 point;
    double step;          /* The light that each ray stands for. */
    size_t glow;          /* That of the last ray. */
    double before, light; /* That of the glows before it, and its own. */
} glow_line;

/* The rays are at even steps along the line. `places` gets where each is within its glow. */
static void place_ray(glow_line *line, size_t index, unsigned lane, ty_glow_packet *aimed,
                      ty_float8 *places)
{
    const ty_glow *glows = line->volumes->glows.items;
    double target = ((double)index + 0.5) * line->step;
    while (line->before + line->light <= target && line->glow + 1 < line->volumes->glows.count) {
        line->before += line->light;
        line->light = light_of(&glows[++line->glow], line->point);
    }
    aimed->glow[lane] = (int32_t)line->glow;
    aimed->share[lane] = (float)(line->step / line->light);
    aimed->distance[lane] = (float)distance_to(&glows[line->glow], line->point);
    (*places)[lane] = (float)((target - line->before) / line->light);
}

size_t ty_glow_rays_aim(const ty_volumes *volumes, ty_ray_choice choice, ty_ray_packet *rays,
                        ty_glow_packet *aimed)
{
    glow_line line = {volumes, .point = ty_nodes_get(&rays->origin, 0)};
    for (const ty_glow *glow = volumes->glows.items; glow < TY_END(volumes->glows); glow++)
        line.step += light_of(glow, line.point) / (double)choice.count;
    if (!(line.step > 0))
        return 0;
    line.light = light_of(volumes->glows.items, line.point);
    size_t count = 0;
    for (size_t index = choice.first; index < choice.count && count < TY_STREAM_PACKETS; count++) {
        ty_float8 places = {0}, turns = {0};
        unsigned lanes = 0;
        aimed[count] = (ty_glow_packet){0};
        for (unsigned lane = 0; lane < TY_LANES && index < choice.count;
             lane++, index += choice.stride) {
            place_ray(&line, index, lane, &aimed[count], &places);
            turns[lane] = (float)((double)index * TY_GOLDEN_RATIO -
                                  (double)(size_t)((double)index * TY_GOLDEN_RATIO));
            lanes |= 1u << lane;
        }
        rays[count] = *rays;
        rays[count].length = ty_float8_keep(ty_mask_of(lanes), ty_float8_all(INFINITY));
        TY_EACH_KEY (glow, aimed[count].glow, lanes) {
            ty_glow_cone cone = ty_glow_cone_from(&volumes->glows.items[glow.key], &rays->origin);
            ty_int32x8 own = ty_mask_of(glow.lanes);
            rays[count].direction =
                ty_vec8_pick(own, ty_vec8_about(cone.axis, 1 - cone.width * places, turns),
                             rays[count].direction);
            aimed[count].share =
                ty_float8_pick(own, aimed[count].share * cone.width / 2, aimed[count].share);
        }
    }
    return count;
}
