#include "render/surface/interaction.h"

#include "base/monitor.h"

/* The point at which a material's own patterns are evaluated. */
static inline ty_eval_point eval_point_of(const ty_surface_interaction *interaction,
                                          const ty_material *material, ty_vec3 point,
                                          ty_vec3 normal)
{
    return (ty_eval_point){.point = ty_point_within(material->transform, point),
                           .normal = normal,
                           .direction = interaction->direction,
                           .world = interaction->contact->point,
                           .u = interaction->uv.u,
                           .v = interaction->uv.v};
}

/* Composes two transforms, either of which may be NULL. The result may be stored in `room`. */
static const ty_transform *joined(const ty_transform *first, const ty_transform *second,
                                  ty_transform *room)
{
    if (!first || !second)
        return first ? first : second;
    *room = ty_transform_then(first, second);
    return room;
}

ty_vec3 ty_layer_bumped_normal(const ty_surface_interaction *interaction,
                               const ty_layer_stack *stack, const ty_material *layer)
{
    ty_transform room;
    ty_eval_point eval_point = eval_point_of(interaction, layer, stack->point, interaction->normal);
    return ty_bump_perturb(layer->bump, &eval_point, joined(layer->transform, stack->frame, &room));
}

ty_color ty_layer_pattern_color(const ty_surface_interaction *interaction,
                                const ty_layer_stack *stack, const ty_material *layer,
                                const ty_vec3 *normal)
{
    ty_eval_point eval_point = eval_point_of(interaction, layer, stack->point, *normal);
    return ty_field_color(layer->field, &eval_point);
}

typedef struct walk {
    const ty_surface_interaction *interaction;
    ty_layer_stack_visitor *visit;
    void *context;
} walk;

static void walk_map(const walk *self, const ty_layer_stack *stack);

static inline void walk_material(const walk *self, const ty_layer_stack *stack)
{
    if (stack->material->kind == TY_TEXTURE_PLAIN)
        self->visit(self->context, stack);
    else
        walk_map(self, stack);
}

/* `stack` holds the map, and the point and frame of its entries. */
static void walk_entry(const walk *self, ty_layer_stack stack, size_t index, double share)
{
    stack.material = stack.material->entries[index];
    stack.weight *= (float)share;
    if (stack.weight != 0)
        walk_material(self, &stack);
}

static void walk_average(const walk *self, const ty_layer_stack *stack)
{
    const ty_map *map = stack->material->map;
    double total = 0;
    for (size_t i = 0; i < map->count; i++)
        total += map->entries[i].position;
    for (size_t i = 0; i < map->count && total != 0; i++)
        walk_entry(self, *stack, i, map->entries[i].position / total);
}

static void walk_selected(const walk *self, const ty_layer_stack *stack, double value)
{
    const ty_map *map = stack->material->map;
    if (stack->material->kind == TY_TEXTURE_AVERAGE) {
        walk_average(self, stack);
    } else if (stack->material->kind == TY_TEXTURE_MATERIAL_MAP) {
        /* As in POV-Ray, the number just past the end names the last texture, not the first. */
        size_t number = (size_t)ty_clamp(value, 0, UINT32_MAX);
        walk_entry(self, *stack, number == map->count ? number - 1 : number % map->count, 1);
    } else {
        ty_blend blend = ty_map_find(map, value);
        walk_entry(self, *stack, blend.first, 1 - blend.weight);
        walk_entry(self, *stack, blend.second, blend.weight);
    }
}

static void walk_map(const walk *self, const ty_layer_stack *stack)
{
    const ty_surface_interaction *interaction = self->interaction;
    const ty_material *material = stack->material;
    ty_transform room;
    ty_check_cancel_here();
    ty_layer_stack entries = {material, ty_vec(interaction->uv.u, interaction->uv.v, 0), NULL,
                              stack->weight};
    if (material->flags & TY_MATERIAL_BUMPED)
        entries.frame = joined(material->entry_frame, stack->frame, &room);
    if (material->kind == TY_TEXTURE_UV) {
        walk_entry(self, entries, 0, 1);
        return;
    }
    double channels[TY_MOST_CHANNELS];
    ty_eval_point eval_point =
        eval_point_of(interaction, material, stack->point, interaction->normal);
    ty_field_sample(material->field, &eval_point, channels);
    entries.point = ty_vec(channels[1], channels[2], channels[3]);
    walk_selected(self, &entries, channels[0]);
}

static inline void walk_placed(const walk *self, ty_placed_material placed, float weight)
{
    const ty_surface_interaction *interaction = self->interaction;
    ty_layer_stack stack = {placed.material, interaction->contact->point, NULL, weight};
    if (interaction->hit->leaf->label.flags & TY_OBJECT_UV_MAPPING) {
        stack.point = ty_vec(interaction->uv.u, interaction->uv.v, 0);
    } else if (placed.material->flags & (TY_MATERIAL_VARIES | TY_MATERIAL_BUMPED)) {
        stack.point = ty_point_within(placed.placement, stack.point);
        stack.frame = placed.placement;
    }
    walk_material(self, &stack);
}

/* Returns false if the triangle or blob has no textures of its own there. */
static bool walk_parts(const walk *self)
{
    const ty_surface_interaction *interaction = self->interaction;
    ty_part_textures parts;
    if (!ty_hit_textures(interaction->hit, interaction->contact->point, &parts))
        return false;
    const ty_material_list *faces = interaction->surface->faces;
    for (int i = 0; i < parts.count; i++) {
        ty_placed_material placed = interaction->surface->outer;
        if (parts.indices[i] < faces->count)
            placed = (ty_placed_material){faces->items[parts.indices[i]],
                                          interaction->hit->leaf->transform};
        if (parts.weights[i] != 0)
            walk_placed(self, placed, (float)parts.weights[i]);
    }
    return true;
}

/* Counts the textured leaves of a solid that contain a point, and visits them if `weight` is not
 * 0. */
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
    const ty_contact *contact = self->interaction->contact;
    const ty_solid *cut = self->interaction->surface->cut;
    ty_vec3 beneath = ty_contact_leave(contact, ty_negate(contact->normal)).origin;
    size_t count = walk_filling(self, cut, beneath, 0);
    return count > 0 && walk_filling(self, cut, beneath, 1 / (float)count) > 0;
}

void ty_interaction_layer_stacks(const ty_surface_interaction *interaction,
                                 ty_layer_stack_visitor *visit, void *context)
{
    const walk self = {interaction, visit, context};
    const ty_surface *surface = interaction->surface;
    bool inner = interaction->from_within && surface->inner.material;
    if (!inner && surface->faces && walk_parts(&self))
        return;
    if (!inner && surface->cut && walk_cutaway(&self))
        return;
    walk_placed(&self, inner ? surface->inner : surface->outer, 1);
}

ty_ray ty_interaction_leaving(const ty_surface_interaction *interaction)
{
    ty_vec3 normal = interaction->contact->true_normal;
    ty_ray ray =
        ty_contact_leave(interaction->contact,
                         ty_dot(normal, interaction->direction) > 0 ? ty_negate(normal) : normal);
    ray.direction = interaction->normal;
    return ray;
}
