#include "render/multiscatter/surface_model.h"

#include "render/stream/outlook.h"

/* Glows get this part as many rays. Their light changes over this part of the distance to them. */
static const float glow_rays = 0.25f, glow_reach = 0.25f;

/* What the rays from a point have found so far, by lane. All but the first are grey. */
typedef struct gathering {
    ty_stream *stream;
    const ty_surface_query *query;
    ty_vec8 along[3];
    ty_float8 seen, squares; /* The light; and its square, for each of the environment's rays. */
    ty_float8 hidden;        /* The light that solids hide, */
    ty_float8 hiding;        /* and that over their distance. */
    ty_ray_packet *rays;
} gathering;

TY_INLINE ty_float8 cosines_of(const gathering *own, ty_vec8 directions)
{
    return ty_vec8_dot(directions, ty_vec8_vector(own->query->leaving.direction));
}

/* Returns what it adds to the grey irradiance. */
TY_INLINE ty_float8 gather(gathering *own, ty_vec8 directions, ty_vec8 light)
{
    for (int axis = 0; axis < 3; axis++)
        own->along[axis] = ty_vec8_step(own->along[axis], light, directions.at[axis]);
    ty_float8 added = ty_vec8_luminance(light) * cosines_of(own, directions);
    own->seen += added;
    return added;
}

TY_INLINE void hide(gathering *own, ty_float8 lost, ty_float8 distance)
{
    ty_int32x8 is_blocked = (distance > 0) & (distance < INFINITY);
    own->hidden += ty_float8_keep(is_blocked, lost);
    own->hiding += ty_float8_keep(is_blocked, lost / distance);
}

static void start_at_surface(const gathering *own, ty_ray_packet *rays)
{
    *rays = (ty_ray_packet){.hidden = ty_int32x8_all(TY_HIDDEN_FROM_INDIRECT)};
    for (int i = 0; i < TY_LANES; i++)
        ty_nodes_set(&rays->origin, i, own->query->leaving.origin);
}

/* Takes a stream of the query's packets from `next` on, and returns the first that is left. */
static size_t gather_environment(gathering *own, size_t next)
{
    const ty_surface_query *query = own->query;
    const ty_environment_packet *taken[TY_STREAM_PACKETS];
    ty_outlook outlooks[TY_STREAM_PACKETS];
    ty_ray_packet from;
    start_at_surface(own, &from);
    size_t count = 0;
    for (; next < query->count && count < TY_STREAM_PACKETS; next += query->stride) {
        from.direction = query->packets[next].direction;
        from.length = ty_float8_keep(cosines_of(own, from.direction) > 0, ty_float8_all(INFINITY));
        taken[count] = &query->packets[next];
        own->rays[count] = from;
        outlooks[count] = (ty_outlook){0};
        count += ty_float8_nonzero(from.length) != 0;
    }
    ty_outlooks_find(own->stream, own->rays, count, outlooks);
    for (size_t i = 0; i < count; i++) {
        ty_float8 cosines = cosines_of(own, taken[i]->direction),
                  gain = ty_float8_keep(cosines > 0, ty_float8_all((float)query->stride));
        ty_vec8 open = ty_vec8_scale(taken[i]->open, gain);
        ty_vec8 light = ty_vec8_pick(outlooks[i].distance == INFINITY, open,
                                     ty_vec8_scale(taken[i]->blocked, outlooks[i].opacity * gain));
        ty_float8 added = gather(own, taken[i]->direction, light);
        own->squares += added * added;
        hide(own, ty_float8_max(ty_vec8_luminance(open) * cosines - added, added),
             outlooks[i].distance);
    }
    return next;
}

static void gather_glows(gathering *own)
{
    const ty_surface_query *query = own->query;
    ty_ray_packet *rays = own->rays;
    ty_glow_packet aimed[TY_STREAM_PACKETS];
    ty_vec8 open[TY_STREAM_PACKETS], seen[TY_STREAM_PACKETS];
    ty_float8 distances[TY_STREAM_PACKETS];
    start_at_surface(own, rays);
    size_t wanted = (size_t)ty_min(glow_rays * (float)(query->count * TY_LANES), TY_STREAM_RAYS);
    size_t count =
        ty_glow_rays_aim(own->stream->shared->volumes,
                         (ty_ray_choice){wanted, query->first, query->stride}, rays, aimed);
    for (size_t i = 0; i < count; i++)
        rays[i].length = ty_float8_keep(cosines_of(own, rays[i].direction) > 0, rays[i].length);
    ty_glow_radiances(own->stream, rays, count, aimed, open);
    for (size_t i = 0; i < count; i++)
        rays[i].length = ty_float8_keep(ty_vec8_norm(open[i]) > 0, rays[i].length);
    ty_opaque_distances(own->stream, rays, count, distances);
    for (size_t i = 0; i < count; i++)
        rays[i].length = ty_float8_keep(distances[i] < INFINITY, distances[i]);
    ty_glow_radiances(own->stream, rays, count, aimed, seen);
    for (size_t i = 0; i < count; i++) {
        ty_float8 share = 4 * aimed[i].share * (float)query->stride;
        ty_vec8 light = ty_vec8_pick(distances[i] < INFINITY, seen[i], open[i]);
        hide(own,
             ty_float8_abs(ty_vec8_luminance(ty_vec8_sub(open[i], light))) * share *
                 cosines_of(own, rays[i].direction),
             distances[i]);
        ty_float8 added =
            ty_float8_abs(gather(own, rays[i].direction, ty_vec8_scale(light, share)));
        own->hiding += ty_float8_keep(added > 0, added / (glow_reach * aimed[i].distance));
    }
}

static ty_surface_estimate estimate(ty_stream *stream, const ty_surface_query *query)
{
    ty_ray_packet rays[TY_STREAM_PACKETS];
    gathering own = {stream, query, .rays = rays};
    for (size_t next = query->first; next < query->count;)
        next = gather_environment(&own, next);
    if (stream->shared->volumes->glows.count > 0)
        gather_glows(&own);
    double seen = ty_float8_sum(own.seen), hiding = ty_float8_sum(own.hiding);
    /* In a room, far more is hidden than could ever come into view. */
    ty_surface_estimate found = {
        .distance = hiding > 0 ? ty_max(seen, ty_float8_sum(own.hidden) / 2) / hiding : INFINITY,
        seen * seen / ty_float8_sum(own.squares)};
    for (int axis = 0; axis < 3; axis++)
        for (int c = 0; c < 3; c++)
            found.light.along[axis][c] = ty_float8_sum(own.along[axis].at[c]);
    return found;
}

const ty_surface_model_kernels TY_KERNEL(ty_surface_model_kernels) = {estimate};
