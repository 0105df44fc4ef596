#include "render/coherent/block_tracer.h"

#include "geometry/crossings.h"
#include "render/coherent/block_hits.h"
#include "render/scene/fog_along.h"
#include "render/scene/sky.h"
#include "render/surface/interaction.h"

/* Floats resolve a pixel of this many radians, and the edge of a spotlight of this cosine. */
static const double narrowest_pixel = 2e-5, narrowest_spot = 0.999;

typedef struct block_tracer {
    ty_tracer *tracer;
    ty_part_cache *parts;
    ty_block_hits hits;
    ty_block_colors shown; /* What the surface or the sky sends, before media. */
    ty_float8 transparency[TY_BLOCK_ROWS];
} block_tracer;

/* A pattern may change exactly at the surface, so it is read at the exact hit. */
static void read_pigment(block_tracer *self, const ty_block_leaf *own, ty_block_mask pixels,
                         ty_block_colors *colors)
{
    ty_tracer *tracer = self->tracer;
    const ty_solid *leaf = own->leaf->solid;
    const ty_surface *surface = ty_surface_of(leaf);
    const ty_material *material = surface->outer.material;
    TY_EACH_ROW (row, pixels)
        colors->rows[row] = ty_vec8_color(ty_rgba_of(&material->color.rgb));
    if (!material->field)
        return;
    tracer->arena->errors->doing = *surface->place;
    TY_EACH_PIXEL (row, lane, pixels) {
        ty_ray ray = ty_block_segment(&self->hits.block, &tracer->scene->camera, row, lane).ray,
               local = ty_leaf_ray(leaf, &ray);
        ty_range chord = leaf->primitive.type->chord(leaf->primitive.data, &local);
        ty_contact contact = {.point = ty_ray_at(&ray, leaf->inverse ? chord.high : chord.low)};
        ty_vec3 normal = ty_vec8_vector_at(&self->hits.block.normals[row], lane),
                point = contact.point;
        if (surface->outer.placement)
            point = ty_matrix_point(&surface->outer.placement->inverse, point);
        ty_surface_interaction interaction = {.contact = &contact, .direction = ray.direction};
        ty_color color = ty_layer_pattern_color(&interaction, &(ty_layer_stack){.point = point},
                                                material, &normal);
        ty_vec8_set_color(&colors->rows[row], lane, ty_rgba_of(&color.rgb));
        self->hits.unsure |= ty_block_mask_of((unsigned)!(chord.low < chord.high) << lane, row);
    }
    tracer->arena->errors->doing = TY_NOWHERE;
}

TY_INLINE ty_block_mask lit_pixels(const ty_chosen_lights *light, ty_block_mask pixels)
{
    ty_block_mask lit = 0;
    TY_EACH_ROW (row, pixels)
        lit |= ty_block_mask_of(ty_mask_bits(ty_vec8_norm(light[row].color) > 0), row);
    return lit & pixels;
}

/* Adds the radiance that white Lambertian surfaces would reflect of one light. */
static void add_light(block_tracer *self, const ty_block_leaf *own, ty_block_mask pixels,
                      size_t number, ty_block_colors *sums)
{
    ty_tracer *tracer = self->tracer;
    const ty_pixel_block *block = &self->hits.block;
    ty_chosen_lights light[TY_BLOCK_ROWS];
    TY_EACH_ROW (row, pixels) {
        ty_light_at_points(tracer->scene, number, &block->points[row], &light[row]);
        ty_float8 cosine = ty_vec8_dot(block->normals[row], light[row].direction);
        light[row].color = ty_vec8_keep(cosine > 0, ty_vec8_scale(light[row].color, cosine));
    }
    bool casts_shadows = tracer->scene->lights[number].source.kind != TY_LIGHT_SHADOWLESS;
    pixels = lit_pixels(light, pixels);
    if (pixels && casts_shadows) {
        ty_block_shadows_cast(tracer, self->parts, &self->hits, own, pixels, light);
        pixels = lit_pixels(light, pixels & ~self->hits.unsure);
    }
    ty_block_colors passed;
    if (pixels && casts_shadows && tracer->media.context &&
        tracer->media.block_transmittance(tracer->media.context, number, block, pixels, &passed))
        TY_EACH_ROW (row, pixels)
            light[row].color = ty_vec8_mul(light[row].color, passed.rows[row]);
    TY_EACH_ROW (row, pixels)
        sums->rows[row] = ty_vec8_add(
            sums->rows[row], ty_vec8_keep(ty_mask_of(ty_block_row(pixels, row)), light[row].color));
}

static void shade(block_tracer *self, ty_block_leaf *own, ty_block_mask pixels)
{
    ty_tracer *tracer = self->tracer;
    const ty_finish *finish = ty_surface_of(own->leaf->solid)->outer.material->finish;
    const ty_light_set *lights = tracer->scene->light_sets;
    ty_block_colors colors, light = {0};
    ty_block_hits_touch(&self->hits, own);
    read_pigment(self, own, pixels, &colors);
    for (size_t i = 0; i < lights->count && finish->diffuse != 0; i++)
        add_light(self, own, pixels, lights->lights[i], &light);
    if (tracer->skylight.context && finish->diffuse != 0)
        tracer->skylight.add_to_block(tracer->skylight.context, &self->hits.block, pixels, &light);
    ty_vec8 own_light = ty_vec8_color(ty_finish_radiance(finish, tracer->settings));
    TY_EACH_ROW (row, pixels) {
        ty_int32x8 lanes = ty_mask_of(ty_block_row(pixels, row));
        ty_vec8 radiance =
            ty_vec8_mul(colors.rows[row],
                        ty_vec8_step(own_light, light.rows[row], ty_float8_all(finish->diffuse)));
        self->shown.rows[row] = ty_vec8_pick(lanes, radiance, self->shown.rows[row]);
        self->transparency[row] = ty_float8_keep(~lanes, self->transparency[row]);
        self->hits.unsure |= ty_block_mask_of(
            ty_mask_bits(lanes & ~(ty_vec8_norm(self->hits.block.normals[row]) > 0)), row);
    }
}

/* A batch does not notice a pattern that gives no number, so one direction is also read by itself.
 */
static void read_sky_pigment(block_tracer *self, const ty_plain_sky *sky)
{
    double way[3][TY_BLOCK_PIXELS];
    ty_float8 channels[TY_MOST_CHANNELS][TY_BLOCK_ROWS];
    for (size_t row = 0; row < TY_BLOCK_ROWS; row++)
        for (int i = 0; i < 3; i++)
            *(ty_double8 *)&way[i][row * TY_LANES] = TY_WIDEN(self->hits.directions[row].at[i]);
    ty_field_batch(sky->pigment, &(ty_points){way[0], way[1], way[2], .count = TY_BLOCK_PIXELS},
                   (float *[]){(float *)channels[0], (float *)channels[1], (float *)channels[2],
                               (float *)channels[3], (float *)channels[4]});
    ty_field_color(sky->pigment,
                   &(ty_eval_point){.point = ty_vec(way[0][0], way[1][0], way[2][0])});
    for (int row = 0; row < TY_BLOCK_ROWS; row++) {
        ty_float8 filter = channels[3][row], transmit = channels[4][row];
        for (int c = 0; c < 3; c++)
            self->shown.rows[row].at[c] =
                channels[c][row] * (1 - filter - transmit) * sky->emission[c] +
                (channels[c][row] * filter + transmit) * sky->background[c];
    }
}

/* It may set the other pixels too. */
static void show_sky(block_tracer *self, ty_block_mask pixels)
{
    const ty_render_scene *scene = self->tracer->scene;
    ty_plain_sky sky;
    bool is_plain = ty_sky_is_plain(scene->sky, &sky);
    ty_rgba even = is_plain && !sky.pigment && scene->options.alpha
                       ? ty_sky_with_alpha(scene->sky, &scene->camera.ahead)
                       : sky.background;
    for (int row = 0; row < TY_BLOCK_ROWS; row++) {
        self->shown.rows[row] = ty_vec8_color(even);
        self->transparency[row] = ty_float8_all(even[TY_TRANSPARENCY]);
    }
    if (!pixels || (is_plain && !sky.pigment))
        return;
    if (is_plain && !scene->options.alpha) {
        read_sky_pigment(self, &sky);
        return;
    }
    TY_EACH_PIXEL (row, lane, pixels) {
        ty_vec3 direction =
            ty_block_segment(&self->hits.block, &scene->camera, row, lane).ray.direction;
        ty_rgba found =
            (scene->options.alpha ? ty_sky_with_alpha : ty_sky_radiance)(scene->sky, &direction);
        ty_vec8_set_color(&self->shown.rows[row], lane, found);
        self->transparency[row][lane] = found[TY_TRANSPARENCY];
    }
}

static void put_media_in_front(block_tracer *self, ty_block_mask pixels)
{
    ty_block_radiance media;
    if (!self->tracer->media.integrate_block(self->tracer->media.context, &self->hits.block, pixels,
                                             &media))
        return;
    TY_EACH_ROW (row, pixels) {
        self->shown.rows[row] =
            ty_vec8_add(media.radiance.rows[row],
                        ty_vec8_mul(media.transmittance.rows[row], self->shown.rows[row]));
        self->transparency[row] *= ty_vec8_luminance(media.transmittance.rows[row]);
    }
}

/* Returns the pixels that are finite. The others are left to be clamped. */
static ty_block_mask store(const block_tracer *self, ty_block_mask pixels,
                           ty_rgba radiance[TY_BLOCK_PIXELS])
{
    ty_block_mask finite = 0;
    TY_EACH_ROW (row, pixels) {
        const ty_vec8 *own = &self->shown.rows[row];
        finite |= ty_block_mask_of(
            ty_mask_bits(ty_vec8_norm(*own) + self->transparency[row] < INFINITY), row);
        ty_vec8_store_colors(*own, self->transparency[row], &radiance[(size_t)row * TY_LANES]);
    }
    return pixels & finite;
}

static ty_block_mask trace(void *context, int x, int y, ty_block_mask wanted,
                           ty_rgba radiance[TY_BLOCK_PIXELS])
{
    block_tracer *self = context;
    ty_tracer *tracer = self->tracer;
    ty_block_hits *hits = &self->hits;
    ty_check_cancel(tracer->arena->errors);
    ty_part_cache_trim(self->parts);
    hits->block.x = x, hits->block.y = y;
    ty_block_hits_find(self->parts, &tracer->scene->camera, hits);
    ty_block_mask sky = 0, left = wanted & ~hits->unsure;
    if (!left)
        return 0;
    TY_EACH_ROW (row, left)
        sky |= ty_block_mask_of(ty_mask_bits(hits->leaves[row] < 0), row) & left;
    show_sky(self, sky);
    for (left &= ~sky; left;) {
        ty_block_leaf own = ty_block_leaf_of(hits, left);
        if (own.leaf->is_matt)
            shade(self, &own, own.pixels & left);
        else
            hits->unsure |= own.pixels;
        left &= ~own.pixels;
    }
    ty_block_mask done = wanted & ~hits->unsure;
    if (done && tracer->media.context)
        put_media_in_front(self, done);
    done = store(self, done, radiance);
    tracer->counts.samples += (uint64_t)__builtin_popcountll(done);
    tracer->counts.rays += (uint64_t)__builtin_popcountll(done);
    return done;
}

static bool suits_blocks(const ty_light *light)
{
    const ty_light_source *source = &light->source;
    return !light->is_area && !light->projector && source->kind != TY_LIGHT_CYLINDER &&
           (source->kind != TY_LIGHT_SPOT ||
            (source->falloff <= source->radius && source->falloff < narrowest_spot));
}

static ty_tracer_blocks hook_for(ty_tracer *tracer)
{
    const ty_render_scene *scene = tracer->scene;
    bool suits = ty_camera_has_frustum(&scene->camera) &&
                 scene->camera.pixel_spread > narrowest_pixel &&
                 scene->options.quality >= TY_QUALITY_FULL && !ty_scene_has_fog(scene->graph) &&
                 !tracer->indirect.context && ty_interior_stack_is_clear(tracer->camera_inside) &&
                 (!tracer->media.context || tracer->media.integrate_block);
    for (size_t i = 0; i < scene->light_sets->count; i++)
        suits &= suits_blocks(&scene->lights[scene->light_sets->lights[i]]);
    if (!suits)
        return (ty_tracer_blocks){0};
    block_tracer *self = TY_NEW(tracer->arena, block_tracer);
    self->tracer = tracer;
    self->parts = ty_part_cache_create(tracer->arena, scene);
    return (ty_tracer_blocks){self, trace};
}

const ty_block_kernels TY_KERNEL(ty_block_kernels) = {hook_for};
