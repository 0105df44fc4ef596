#include "render/surface/interaction.h"

#include "base/monitor.h"

static ty_vec3 point_within(const ty_transform *transform, ty_vec3 point)
{
    return transform ? ty_matrix_point(&transform->inverse, point) : point;
}

/* Where a paint's own patterns are read. */
static inline ty_eval_point site_of(const ty_surface_interaction *spot, const ty_material *material,
                                    ty_vec3 point, ty_vec3 normal)
{
    return (ty_eval_point){.point = point_within(material->transform, point),
                           .normal = normal,
                           .direction = spot->direction,
                           .world = spot->contact->point,
                           .u = spot->uv.u,
                           .v = spot->uv.v};
}

/* `first` and then `second`, either of which may be NULL. It uses `room` if it needs to. */
static const ty_transform *joined(const ty_transform *first, const ty_transform *second,
                                  ty_transform *room)
{
    if (!first || !second)
        return first ? first : second;
    *room = ty_transform_then(first, second);
    return room;
}

ty_vec3 ty_layer_bumped_normal(const ty_surface_interaction *spot, const ty_layer_stack *coat,
                               const ty_material *layer)
{
    ty_transform room;
    ty_eval_point site = site_of(spot, layer, coat->point, spot->normal);
    return ty_bump_perturb(layer->bump, &site, joined(layer->transform, coat->frame, &room));
}

ty_color ty_layer_pattern_color(const ty_surface_interaction *spot, const ty_layer_stack *coat,
                                const ty_material *layer, const ty_vec3 *normal)
{
    ty_eval_point site = site_of(spot, layer, coat->point, *normal);
    return ty_field_color(layer->field, &site);
}

typedef struct walk {
    const ty_surface_interaction *spot;
    ty_layer_stack_visitor *visit;
    void *context;
} walk;

static void walk_map(const walk *self, const ty_layer_stack *coat);

static inline void walk_paint(const walk *self, const ty_layer_stack *coat)
{
    if (coat->material->kind == TY_TEXTURE_PLAIN)
        self->visit(self->context, coat);
    else
        walk_map(self, coat);
}

/* `coat` holds the map, and the point and frame of its entries. */
static void walk_entry(const walk *self, ty_layer_stack coat, size_t index, double share)
{
    coat.material = coat.material->entries[index];
    coat.weight *= (float)share;
    if (coat.weight != 0)
        walk_paint(self, &coat);
}

static void walk_average(const walk *self, const ty_layer_stack *coat)
{
    const ty_map *map = coat->material->map;
    double total = 0;
    for (size_t i = 0; i < map->count; i++)
        total += map->entries[i].position;
    for (size_t i = 0; i < map->count && total != 0; i++)
        walk_entry(self, *coat, i, map->entries[i].position / total);
}

static void walk_selected(const walk *self, const ty_layer_stack *coat, double value)
{
    const ty_map *map = coat->material->map;
    if (coat->material->kind == TY_TEXTURE_AVERAGE) {
        walk_average(self, coat);
    } else if (coat->material->kind == TY_TEXTURE_MATERIAL_MAP) {
        /* As in POV-Ray, the number just past the end names the last texture, not the first. */
        size_t number = (size_t)ty_clamp(value, 0, UINT32_MAX);
        walk_entry(self, *coat, number == map->count ? number - 1 : number % map->count, 1);
    } else {
        ty_blend blend = ty_map_find(map, value);
        walk_entry(self, *coat, blend.first, 1 - blend.weight);
        walk_entry(self, *coat, blend.second, blend.weight);
    }
}

static void walk_map(const walk *self, const ty_layer_stack *coat)
{
    const ty_surface_interaction *spot = self->spot;
    const ty_material *material = coat->material;
    ty_transform room;
    ty_check_cancel_here();
    ty_layer_stack entries = {material, ty_vec(spot->uv.u, spot->uv.v, 0), NULL, coat->weight};
    if (material->material_flags & TY_MATERIAL_BUMPED)
        entries.frame = joined(material->entry_frame, coat->frame, &room);
    if (material->kind == TY_TEXTURE_UV) {
        walk_entry(self, entries, 0, 1);
        return;
    }
    double channels[TY_MOST_CHANNELS];
    ty_eval_point site = site_of(spot, material, coat->point, spot->normal);
    ty_field_sample(material->field, &site, channels);
    entries.point = ty_vec(channels[1], channels[2], channels[3]);
    walk_selected(self, &entries, channels[0]);
}

static inline void walk_placed(const walk *self, ty_placed_material placed, float weight)
{
    const ty_surface_interaction *spot = self->spot;
    ty_layer_stack coat = {placed.material, spot->contact->point, NULL, weight};
    if (spot->hit->leaf->label.flags & TY_OBJECT_UV_MAPPING) {
        coat.point = ty_vec(spot->uv.u, spot->uv.v, 0);
    } else if (placed.material->material_flags & (TY_MATERIAL_VARIES | TY_MATERIAL_BUMPED)) {
        coat.point = point_within(placed.placement, coat.point);
        coat.frame = placed.placement;
    }
    walk_paint(self, &coat);
}

/* Returns false if the triangle or blob has no textures of its own there. */
static bool walk_parts(const walk *self)
{
    const ty_surface_interaction *spot = self->spot;
    ty_part_textures parts;
    if (!ty_hit_textures(spot->hit, spot->contact->point, &parts))
        return false;
    const ty_material_list *faces = spot->surface->faces;
    for (int i = 0; i < parts.count; i++) {
        ty_placed_material placed = spot->surface->outer;
        if (parts.indices[i] < faces->count)
            placed =
                (ty_placed_material){faces->items[parts.indices[i]], spot->hit->leaf->transform};
        if (parts.weights[i] != 0)
            walk_placed(self, placed, (float)parts.weights[i]);
    }
    return true;
}

/* Counts the textured leaves that fill a point of a solid, and walks them if `weight` is not 0. */
static size_t walk_filling(const walk *self, const ty_solid *solid, ty_vec3 point, float weight)
{
    if (solid->inverse || !ty_solid_inside(solid, point))
        return 0;
    if (solid->kind == TY_SOLID_LEAF) {
        const ty_surface *surface = ty_surface_of(solid);
        if (surface->textured && weight != 0)
            walk_placed(self, surface->outer, weight);
        return surface->textured;
    }
    size_t count = 0;
    for (size_t i = 0; i < solid->child_count; i++)
        count += walk_filling(self, &solid->children[i], point, weight);
    return count;
}

/* Returns false if the surface cuts through nothing that has a texture. */
static bool walk_cutaway(const walk *self)
{
    const ty_contact *contact = self->spot->contact;
    const ty_solid *cut = self->spot->surface->cut;
    ty_vec3 beneath = ty_contact_leave(contact, ty_negate(contact->normal)).origin;
    size_t count = walk_filling(self, cut, beneath, 0);
    return count > 0 && walk_filling(self, cut, beneath, 1 / (float)count) > 0;
}

void ty_interaction_layer_stacks(const ty_surface_interaction *spot, ty_layer_stack_visitor *visit,
                                 void *context)
{
    const walk self = {spot, visit, context};
    const ty_surface *surface = spot->surface;
    bool inner = spot->from_within && surface->inner.material;
    if (!inner && surface->faces && walk_parts(&self))
        return;
    if (!inner && surface->cut && walk_cutaway(&self))
        return;
    walk_placed(&self, inner ? surface->inner : surface->outer, 1);
}

ty_ray ty_interaction_leaving(const ty_surface_interaction *spot)
{
    ty_vec3 normal = spot->contact->true_normal;
    ty_ray ray = ty_contact_leave(spot->contact,
                                  ty_dot(normal, spot->direction) > 0 ? ty_negate(normal) : normal);
    ray.direction = spot->normal;
    return ray;
}
