#include "render/surface.h"

typedef struct resolver {
    ty_arena *arena;
    ty_stage *stage;
    ty_painter painter;
    ty_surface unstated;             /* What a top-level object inherits. */
    TY_LIST(const ty_body *) bodies; /* One for each of the stage's containers. */
    bool has_cutaway;
} resolver;

static unsigned inherit_flags(unsigned own, unsigned inherited)
{
    if (own & TY_OBJECT_HOLLOW_STATED)
        inherited &= ~(unsigned)TY_OBJECT_HOLLOW;
    for (unsigned yes = TY_OBJECT_REFRACTS; yes <= TY_OBJECT_REFLECTS; yes <<= 2)
        inherited &= own & (yes | yes << 1) ? ~(yes | yes << 1) : ~0u;
    return own | inherited;
}

/* Whether the shape's inside may be less than that of one of its parts. */
static bool encloses(const ty_shape *shape)
{
    return shape->kind == TY_SHAPE_INTERSECTION || shape->kind == TY_SHAPE_DIFFERENCE ||
           (shape->kind != TY_SHAPE_PRIMITIVE && shape->clipped_by);
}

static bool is_cutaway(const ty_surface *surface, const ty_shape *shape, unsigned flags)
{
    return (flags & TY_OBJECT_CUTAWAY_TEXTURES) && shape->kind == TY_SHAPE_PRIMITIVE &&
           !surface->textured;
}

static bool states_something(const ty_object *object)
{
    return object->texture || object->interior_texture || object->interior ||
           object->face_textures || object->light_group != 0 || encloses(&object->shape);
}

static void take_textures(resolver *self, ty_surface *surface, const ty_object *object,
                          const ty_transform *outer)
{
    if (object->texture) {
        surface->outer = (ty_placed_paint){ty_paint_of(&self->painter, object->texture), outer};
        surface->textured = true;
    }
    if (object->interior_texture)
        surface->inner =
            (ty_placed_paint){ty_paint_of(&self->painter, object->interior_texture), outer};
    if (object->face_textures)
        surface->faces = ty_paint_list_of(&self->painter, object->face_textures);
    surface->traits = (uint8_t)(surface->outer.paint->traits |
                                (surface->inner.paint ? surface->inner.paint->traits : 0) |
                                (surface->faces ? surface->faces->traits : 0));
}

static void take_interior(resolver *self, ty_surface *surface, const ty_container *container)
{
    const ty_interior *interior = container->object->interior;
    surface->body = TY_NEW(self->arena, ty_body);
    surface->body->interior = interior ? interior : &ty_default_interior;
    if (interior && interior->fade_distance != 0)
        self->stage->has_fading = true;
    if (interior && interior->media_count > 0 && self->stage->options.quality >= TY_QUALITY_FULL) {
        TY_PUSH(self->arena, self->stage->containers) = *container;
        TY_PUSH(self->arena, self->bodies) = surface->body;
    }
}

static ty_surface *derive(resolver *self, const ty_surface *parent, const ty_object *object,
                          const ty_transform *outer, unsigned flags)
{
    ty_surface *surface = TY_CLONE(self->arena, parent);
    surface->place = &object->place;
    take_textures(self, surface, object, outer);
    if (object->light_group != 0)
        surface->lights = object->light_group;
    if (object->interior || !parent->body)
        take_interior(self, surface,
                      &(ty_container){.object = object,
                                      .outer = outer,
                                      .enclosure = parent->enclosure,
                                      .flags = flags,
                                      .lights = surface->lights});
    if (encloses(&object->shape)) {
        ty_enclosure enclosure = {&object->shape, outer, parent->enclosure};
        surface->enclosure = TY_CLONE(self->arena, &enclosure);
    }
    if (is_cutaway(surface, &object->shape, flags)) {
        surface->traits = UINT8_MAX; /* It may show any texture. */
        self->has_cutaway = true;
    }
    return surface;
}

/* Whether the surface does nothing but hold media. One without media stays in the world, since it
 * may be there as a bubble in glass. */
static bool is_unseen(const ty_surface *surface)
{
    const ty_interior *interior = surface->body->interior;
    return interior->media_count > 0 && surface->body->hollow &&
           !(surface->traits & TY_TRAIT_SHOWS) && interior->ior == 1 && interior->dispersion == 1 &&
           interior->fade_distance == 0 && interior->caustics == 0;
}

static ty_label label_of(void *context, const ty_shape *shape, const ty_transform *outer,
                         ty_label inherited)
{
    resolver *self = context;
    const ty_object *object = ty_object_of(shape);
    self->arena->trap->doing = object->place;
    ty_heed(self->arena->trap);
    unsigned flags = inherit_flags(object->flags, inherited.flags);
    if (self->stage->options.quality < TY_QUALITY_SHADOWS)
        flags |= TY_OBJECT_NO_SHADOW;
    if (flags & ~inherited.flags & TY_OBJECT_TARGET)
        TY_PUSH(self->arena, self->stage->targets) = (ty_target){object, outer};
    const ty_surface *surface = inherited.tag ? inherited.tag : &self->unstated;
    if (!surface->body || states_something(object) || is_cutaway(surface, shape, flags))
        surface = derive(self, surface, object, outer, flags);
    surface->body->hollow = flags & TY_OBJECT_HOLLOW;
    bool aimed_at = (flags & TY_OBJECT_TARGET) && self->stage->scene->settings.photons.on;
    if (shape->kind == TY_SHAPE_PRIMITIVE && is_unseen(surface) && !aimed_at) {
        surface->body->has_gap = true;
        flags |= TY_LABEL_ABSENT;
    } else if (shape->kind == TY_SHAPE_PRIMITIVE) {
        surface->body->has_surface = true;
        self->stage->has_clear_casters |=
            (surface->traits & TY_TRAIT_PASSES) && !(flags & TY_OBJECT_NO_SHADOW);
    }
    return (ty_label){surface, flags, !(surface->traits & TY_TRAIT_PASSES)};
}

/* Tells each cutaway leaf of the outermost intersection that it is in. */
static void link_cutaways(const ty_solid *solid, const ty_solid *cut)
{
    if (solid->kind == TY_SOLID_LEAF) {
        ty_surface *surface =
            (ty_surface *)ty_surface_of(solid); /* derive() made it for this leaf. */
        if ((solid->label.flags & TY_OBJECT_CUTAWAY_TEXTURES) && !surface->textured)
            surface->cut = cut;
        return;
    }
    for (size_t i = 0; i < solid->child_count; i++)
        link_cutaways(&solid->children[i],
                      !cut && solid->kind == TY_SOLID_INTERSECTION ? solid : cut);
}

static void compile_world(resolver *self)
{
    const ty_scene *scene = self->stage->scene;
    self->unstated.outer.paint = ty_paint_of(&self->painter, scene->default_texture);
    self->stage->world =
        ty_solid_compile(self->arena, (const ty_shape *const *)scene->objects.items,
                         scene->objects.count, &(ty_labeller){label_of, self});
}

void ty_surfaces_prepare(ty_arena *arena, ty_stage *stage)
{
    resolver self = {.arena = arena,
                     .stage = stage,
                     .painter = ty_painter_start(arena, stage->compiler, &stage->scene->settings)};
    self.painter.quality = stage->options.quality;
    compile_world(&self);
    arena->trap->doing = TY_NOWHERE;
    for (size_t i = 0; i < self.bodies.count; i++)
        stage->containers.items[i].hollow = self.bodies.items[i]->hollow;
    stage->has_translucency = self.painter.translucent && stage->scene->settings.subsurface;
    stage->glare = self.painter.glare;
    if (self.has_cutaway)
        link_cutaways(stage->world, NULL);
}
