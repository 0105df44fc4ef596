#include "render/surface/pigment_batch.h"

#include "render/scene/sky.h"

/* NULL unless the surface has one texture all over, with no map. */
static const ty_field *top_pigment(const ty_solid *leaf)
{
    const ty_surface *surface = ty_surface_of(leaf);
    bool is_plain = surface->outer.material->kind == TY_TEXTURE_PLAIN && !surface->inner.material &&
                    !surface->faces && !surface->cut && !(leaf->label.flags & TY_OBJECT_UV_MAPPING);
    return is_plain ? surface->outer.material->field : NULL;
}

static const ty_field *sky_pigment(const ty_sky *sky)
{
    ty_plain_sky plain;
    return ty_sky_is_plain(sky, &plain) ? plain.pigment : NULL;
}

void ty_pigment_batch_add(ty_pigment_batch *batch, const ty_render_scene *scene, const ty_ray *ray,
                          ty_segment_end *end)
{
    const ty_field *field = end->hit ? top_pigment(end->hit->leaf) : sky_pigment(scene->sky);
    if (!field || !ty_field_suits_batches(field))
        return;
    size_t own = batch->count++;
    batch->fields[own] = field;
    end->pigment = &batch->colors[own];
    if (end->hit) {
        const ty_placed_material *outer = &ty_surface_of(end->hit->leaf)->outer;
        batch->points[own] = ty_point_within(
            outer->material->transform, ty_point_within(outer->placement, end->contact->point));
    } else {
        batch->points[own] = ray->direction;
    }
}

static void read_field(ty_pigment_batch *batch, const uint16_t *numbers, size_t count)
{
    double places[3][TY_MOST_BATCHED_PIGMENTS];
    float channels[TY_MOST_CHANNELS][TY_MOST_BATCHED_PIGMENTS];
    for (size_t i = 0; i < count; i++) {
        const ty_vec3 *point = &batch->points[numbers[i]];
        places[0][i] = point->x, places[1][i] = point->y, places[2][i] = point->z;
    }
    ty_points points = ty_points_padded(places[0], places[1], places[2], count);
    points.independent = true;
    ty_field_batch(batch->fields[numbers[0]], &points,
                   (float *[]){channels[0], channels[1], channels[2], channels[3], channels[4]});
    for (size_t i = 0; i < count; i++)
        batch->colors[numbers[i]] = (ty_color){
            .at = {channels[0][i], channels[1][i], channels[2][i], channels[3][i], channels[4][i]}};
}

void ty_pigment_batch_read(ty_pigment_batch *batch)
{
    uint16_t unread[TY_MOST_BATCHED_PIGMENTS], chosen[TY_MOST_BATCHED_PIGMENTS];
    for (size_t i = 0; i < batch->count; i++)
        unread[i] = (uint16_t)i;
    for (size_t left = batch->count; left > 0;) {
        const ty_field *field = batch->fields[unread[0]];
        size_t count = 0;
        for (size_t i = 0; i < left; i++) {
            uint16_t number = unread[i - count] = chosen[count] = unread[i];
            count += batch->fields[number] == field;
        }
        read_field(batch, chosen, count);
        left -= count;
    }
}
