#include "parser/build/particles.h"

#include "optics/presets.h"
#include "optics/spectrum.h"

/* Koschmieder's optical depth, at which a contrast has fallen to 2%. */
#define VISIBLE_DEPTH 3.912

/* Per metre. No solid comes near it. */
#define MOST_EXTINCTION 1e12

struct ty_particles_draft {
    ty_place place;
    const ty_preset *preset;
    ty_particles stated; /* The radius and n are 0 unless stated. */
    enum { UNSTATED, CONCENTRATION, VISIBILITY } measure;
    double amount;
    ty_place amount_place;
};

ty_particles_draft *ty_particles_begin(ty_parser *p, ty_place place)
{
    ty_particles_draft *draft = TY_NEW(p->arena, ty_particles_draft);
    draft->place = place;
    return draft;
}

void ty_particles_set_preset(ty_parser *p, ty_particles_draft *draft, const char *name,
                             ty_place place)
{
    draft->preset = ty_preset_find(name);
    if (!draft->preset)
        ty_fail(p->errors, place, "%s", ty_preset_refusal(p->arena, name));
}

void ty_particles_set_radius(ty_parser *p, ty_particles_draft *draft, double radius, ty_place place)
{
    if (ty_radius_fault(radius))
        ty_fail(p->errors, place, "%s, not %g", ty_radius_fault(radius), radius);
    draft->stated.radius = radius;
}

void ty_particles_set_spread(ty_parser *p, ty_particles_draft *draft, double spread, ty_place place)
{
    if (ty_spread_fault(spread))
        ty_fail(p->errors, place, "%s, not %g", ty_spread_fault(spread), spread);
    draft->stated.spread = spread;
}

void ty_particles_set_index(ty_parser *p, ty_particles_draft *draft, double n, double k,
                            ty_place place)
{
    if (ty_index_fault(n, k))
        ty_fail(p->errors, place, "%s", ty_index_fault(n, k));
    draft->stated.substance = (ty_substance){.n = n, .k = k};
}

static void set_amount(ty_parser *p, ty_particles_draft *draft, unsigned measure, double amount,
                       ty_place place)
{
    if (draft->measure != UNSTATED && draft->measure != measure)
        ty_fail(p->errors, place, "particles take a concentration or a visibility, not both");
    draft->measure = measure;
    draft->amount = amount;
    draft->amount_place = place;
}

void ty_particles_set_concentration(ty_parser *p, ty_particles_draft *draft, double concentration,
                                    ty_place place)
{
    if (concentration < 0)
        ty_fail(p->errors, place,
                "the concentration must be 0 or more particles per cubic metre, not %g",
                concentration);
    set_amount(p, draft, CONCENTRATION, concentration, place);
}

void ty_particles_set_visibility(ty_parser *p, ty_particles_draft *draft, double visibility,
                                 ty_place place)
{
    if (visibility <= 0)
        ty_fail(p->errors, place, "the visibility must be above 0 metres, not %g", visibility);
    set_amount(p, draft, VISIBILITY, visibility, place);
}

static const ty_particle_optics *optics_of(ty_parser *p, const ty_particles *particles)
{
    const ty_particle_optics *built_in = ty_preset_optics_of(particles);
    if (built_in)
        return built_in;
    ty_digest key = ty_digest_of("particles");
    ty_digest_bytes(&key, particles, sizeof *particles);
    ty_frame_cache_entry *solved = ty_frame_cache_find(p->frame_cache, key, p->errors);
    if (!solved->value) {
        ty_particle_optics *optics = TY_NEW(&solved->arena, ty_particle_optics);
        ty_particles_solve(&solved->arena, particles, optics);
        solved->value = optics;
    }
    return solved->value;
}

void ty_medium_set_particles(ty_parser *p, ty_medium_description *medium,
                             const ty_particles_draft *draft)
{
    if (!draft->preset && draft->stated.radius == 0)
        ty_fail(p->errors, draft->place, "particles need a radius, or one of the presets%s",
                ty_preset_names(p->arena));
    if (draft->measure == UNSTATED)
        ty_fail(p->errors, draft->place,
                "particles need a concentration (per cubic metre) or a visibility (in metres)");
    if (ty_rgb_peak(medium->scattering) > 0)
        ty_refuse_two_scatterers(p, draft->place);

    ty_particles particles = ty_preset_vary(draft->preset, &draft->stated);
    const ty_particle_optics *optics = optics_of(p, &particles);
    double section = ty_luminance(optics->extinction);
    double count =
        draft->measure == VISIBILITY ? VISIBLE_DEPTH / draft->amount / section : draft->amount;
    if (!(count * section <= MOST_EXTINCTION))
        ty_fail(p->errors, draft->amount_place,
                "these particles are too dense: their extinction must be at most %g per metre",
                MOST_EXTINCTION);
    for (int c = 0; c < 3; c++) {
        medium->particle_scattering.at[c] = (float)(count * optics->scattering[c]);
        medium->particle_absorption.at[c] =
            (float)(count * (optics->extinction[c] - optics->scattering[c]));
    }
    medium->phase_table = &optics->phase;
    medium->extinction = 1;
    medium->physical = p->builder->has_particles = true;
}

void ty_refuse_two_scatterers(ty_parser *p, ty_place place)
{
    ty_fail(p->errors, place,
            "a medium takes 'particles' or 'scattering', not both; to mix them, write two media");
}

void ty_particles_check_unit(ty_parser *p)
{
    const ty_builder *builder = p->builder;
    double unit = builder->scene->settings.mm_per_unit;
    if (builder->has_particles && builder->unit_place.source && !(unit > 0 && unit <= 1e18))
        ty_fail(p->errors, builder->unit_place,
                "with particles, mm_per_unit must be above 0 and at most 1e18, not %g", unit);
}
