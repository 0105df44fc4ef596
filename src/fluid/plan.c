#include "fluid/plan.h"

void ty_cell_list_add(ty_arena *arena, ty_cell_list *list, const ty_cells *cells, ty_box box,
                      const ty_solid *solid)
{
    ty_probe probe = {.arena = arena};
    ty_vec3 size = ty_box_size(box);
    double height = size.y / cells->size[1];
    for (int z = 1; z <= cells->size[2]; z++)
        for (int x = 1; x <= cells->size[0]; x++) {
            ty_check_cancel(arena->errors);
            ty_ray up = {ty_vec(box.low.x + size.x * (x - 0.5) / cells->size[0], box.low.y,
                                box.low.z + size.z * (z - 0.5) / cells->size[2]),
                         ty_vec(0, 1, 0)};
            const ty_spans *spans = ty_solid_spans(solid, &probe, &up, (ty_range){0, size.y});
            for (const ty_range *span = spans->items; span < TY_END(*spans); span++)
                for (int y = (int)ceil(span->low / height + 0.5); y < span->high / height + 0.5;
                     y++)
                    TY_PUSH(arena, *list) = (uint32_t)ty_cell_at(cells, x, y, z);
        }
}

/* As ty_digest_bytes(), but it can be stopped: obstacles may add up to gigabytes. */
static void add_list(ty_digest *digest, const ty_cell_list *list)
{
    ty_digest_word(digest, list->count * sizeof *list->items);
    const size_t run = 4096;
    for (size_t i = 0; i < list->count; i += run) {
        ty_check_cancel_here();
        size_t count = list->count - i < run ? list->count - i : run;
        ty_digest_words(digest, list->items + i, count * sizeof *list->items);
    }
}

ty_digest ty_fluid_plan_digest(const ty_fluid_plan *plan)
{
    /* The solver's revision. A change to its results needs a new one, or old caches would be used.
     */
    ty_digest digest = ty_digest_of("fluid 1");
    const ty_bubbles *bubbles = &plan->bubbles;
    const double numbers[] = {plan->buoyancy,  plan->settling,  plan->dissipation, plan->diffusion,
                              plan->viscosity, plan->vorticity, bubbles->count,    bubbles->radius,
                              plan->seed,      plan->detailed};
    ty_digest_bytes(&digest, numbers, sizeof numbers);
    ty_digest_bytes(&digest, plan->cells.size, sizeof plan->cells.size);
    ty_digest_bytes(&digest, plan->open, sizeof plan->open);
    ty_digest_bytes(&digest, plan->wind.at, sizeof plan->wind.at);
    ty_digest_bytes(&digest, bubbles->velocity.at, sizeof bubbles->velocity.at);
    add_list(&digest, &plan->solid);
    for (size_t i = 0; i < plan->sources.count; i++) {
        const ty_fluid_source *source = &plan->sources.items[i];
        const double own[] = {source->rate,       source->until,      source->blows,
                              source->velocity.x, source->velocity.y, source->velocity.z};
        ty_digest_bytes(&digest, own, sizeof own);
        add_list(&digest, &source->cells);
    }
    return digest;
}
