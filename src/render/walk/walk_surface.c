#include "render/walk/walk_surface.h"

#include "render/surface/shade.h"

static void go_on_from(ty_walk *self, ty_bounce bounce)
{
    self->state = bounce.state;
    self->weight *= bounce.weight;
    self->rate = 0;
    if (bounce.is_diffuse) {
        self->media_only = true;
        self->home = NULL;
        self->memory = 0.5f;
        self->width = 0;
    }
    ty_roulette(&self->rng, &self->weight, TY_LEAST_WALK_WEIGHT);
}

void ty_walk_meet_surface(ty_walk *self, const ty_hit *hit)
{
    ty_walker *walker = self->walker;
    ty_tracer *tracer = walker->tracer;
    ty_walk_next_event(self);
    if (self->media_only) {
        go_on_from(self, ty_bounce_through(tracer, &self->state, hit));
        return;
    }
    tracer->secondary_rays.count = 0;
    tracer->rng = ty_rng_seed(self->rng.state);
    walker->sunlight = walker->all_light = 0;
    ty_rgba light = self->weight * self->share * ty_shade(tracer, &self->state, hit);
    float sunlit = walker->all_light > 0 ? walker->sunlight / walker->all_light : 0;
    self->score.sunlit += light * sunlit;
    self->score.other += light * (1 - sunlit);
    ty_sample_vector sample = ty_sample_vector_random(&self->rng);
    go_on_from(self, ty_bounce_sample(tracer, &self->state, hit, self->weight, &sample));
}
