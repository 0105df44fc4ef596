#include "parser/build/particles.h"

#include "optics/presets.h"
#include "optics/spectrum.h"

/* Koschmieder's optical depth, at which a contrast has fallen to 2%. */
#define VISIBLE_DEPTH 3.912

/* Per metre. No solid comes near it. */
#define MOST_EXTINCTION 1e12

/* In metres: that of a sphere with the mean shadow of a small crystal in cirrus. */
#define ICE_RADIUS 5e-5

struct ty_particles_builder {
    ty_place place;
    const ty_preset *preset;
    ty_particles stated; /* The radius and n are 0 unless stated. */
    ty_ice_mixture *ice; /* NULL for spheres. */
    enum { UNSTATED, CONCENTRATION, VISIBILITY, EXTINCTION } measure;
    double amount;
    ty_place amount_place;
};

ty_particles_builder *ty_particles_begin(ty_parser *p, ty_place place)
{
    ty_particles_builder *builder = TY_NEW(p->arena, ty_particles_builder);
    builder->place = place;
    return builder;
}

void ty_particles_set_preset(ty_parser *p, ty_particles_builder *builder, const char *name,
                             ty_place place)
{
    builder->preset = ty_preset_find(name);
    if (!builder->preset)
        ty_fail(p->errors, place, "%s", ty_preset_refusal(p->arena, name));
}

void ty_particles_set_radius(ty_parser *p, ty_particles_builder *builder, double radius,
                             ty_place place)
{
    if (ty_radius_fault(radius))
        ty_fail(p->errors, place, "%s, not %g", ty_radius_fault(radius), radius);
    builder->stated.radius = radius;
}

void ty_particles_set_spread(ty_parser *p, ty_particles_builder *builder, double spread,
                             ty_place place)
{
    if (ty_spread_fault(spread))
        ty_fail(p->errors, place, "%s, not %g", ty_spread_fault(spread), spread);
    builder->stated.spread = spread;
}

void ty_particles_set_index(ty_parser *p, ty_particles_builder *builder, double n, double k,
                            ty_place place)
{
    if (ty_index_fault(n, k))
        ty_fail(p->errors, place, "%s", ty_index_fault(n, k));
    builder->stated.index = (ty_refractive_index){.n = n, .k = k};
}

static void set_amount(ty_parser *p, ty_particles_builder *builder, unsigned measure, double amount,
                       ty_place place)
{
    static const char *const names[] = {[CONCENTRATION] = "a concentration",
                                        [VISIBILITY] = "a visibility",
                                        [EXTINCTION] = "an extinction"};
    if (builder->measure != UNSTATED && builder->measure != measure)
        ty_fail(p->errors, place, "particles take %s or %s, not both", names[builder->measure],
                names[measure]);
    builder->measure = measure;
    builder->amount = amount;
    builder->amount_place = place;
}

void ty_particles_set_concentration(ty_parser *p, ty_particles_builder *builder,
                                    double concentration, ty_place place)
{
    if (concentration < 0)
        ty_fail(p->errors, place,
                "the concentration must be 0 or more particles per cubic metre, not %g",
                concentration);
    set_amount(p, builder, CONCENTRATION, concentration, place);
}

void ty_particles_set_visibility(ty_parser *p, ty_particles_builder *builder, double visibility,
                                 ty_place place)
{
    if (visibility <= 0)
        ty_fail(p->errors, place, "the visibility must be above 0 metres, not %g", visibility);
    set_amount(p, builder, VISIBILITY, visibility, place);
}

void ty_particles_set_extinction(ty_parser *p, ty_particles_builder *builder, double extinction,
                                 ty_place place)
{
    if (extinction < 0)
        ty_fail(p->errors, place, "the extinction must be 0 or more, not %g", extinction);
    set_amount(p, builder, EXTINCTION, extinction, place);
}

void ty_particles_add_ice(ty_parser *p, ty_particles_builder *builder, const char *habit,
                          ty_place place)
{
    builder->ice = ty_ice_add_kind(p, builder->ice, habit, place);
}

ty_ice_mixture *ty_particles_ice(const ty_particles_builder *builder)
{
    return builder->ice;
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
        ty_particles_solve(&solved->arena, p->options->threads, particles, optics);
        solved->value = optics;
    }
    return solved->value;
}

/* The mean shadow of a crystal, in square metres. */
static double area_of_ice(const ty_particles *stated)
{
    double radius = stated->radius > 0 ? stated->radius : ICE_RADIUS;
    return M_PI * radius * radius * exp(2 * stated->spread * stated->spread);
}

static void check_items(ty_parser *p, const ty_particles_builder *builder)
{
    if (builder->ice && (builder->preset || builder->stated.index.n != 0))
        ty_fail(p->errors, builder->place,
                "ice takes no preset and no ior; to mix it with spheres, write two media");
    if (!builder->ice && !builder->preset && builder->stated.radius == 0)
        ty_fail(p->errors, builder->place, "particles need ice, a radius, or one of the presets%s",
                ty_preset_names(p->arena));
    if (builder->measure == UNSTATED)
        ty_fail(p->errors, builder->place,
                "particles need a concentration (per cubic metre) or a visibility (in metres), or "
                "an extinction");
}

/* What a particle's cross sections are multiplied by. Those of ice are over its mean shadow. */
static double count_of(const ty_particles_builder *builder, double section)
{
    if (builder->measure == CONCENTRATION)
        return builder->amount * (builder->ice ? area_of_ice(&builder->stated) : 1);
    return (builder->measure == VISIBILITY ? VISIBLE_DEPTH / builder->amount : builder->amount) /
           section;
}

void ty_medium_set_particles(ty_parser *p, ty_medium_description *medium,
                             const ty_particles_builder *builder)
{
    check_items(p, builder);
    if (ty_rgb_peak(medium->scattering) > 0)
        ty_refuse_two_scatterers(p, builder->place);

    ty_particles particles = ty_preset_vary(builder->preset, &builder->stated);
    const ty_ice *ice = builder->ice ? ty_ice_finish(p, builder->ice) : NULL;
    const ty_particle_optics *optics = ice ? &ice->mean : optics_of(p, &particles);
    double section = ty_luminance(optics->extinction);
    double count = count_of(builder, section);
    if (!(count * section <= MOST_EXTINCTION))
        ty_fail(p->errors, builder->amount_place,
                "these particles are too dense: their extinction must be at most %g per metre",
                MOST_EXTINCTION);
    for (int c = 0; c < 3; c++) {
        medium->particle_scattering.at[c] = (float)(count * optics->scattering[c]);
        medium->particle_absorption.at[c] =
            (float)(count * (optics->extinction[c] - optics->scattering[c]));
    }
    medium->phase_table = &optics->phase;
    medium->ice = ice && ice->oriented_count > 0 ? ice : NULL;
    medium->extinction = 1;
    medium->physical = medium->has_particles = true;
    medium->particles_per_unit = builder->measure == EXTINCTION;
    p->builder->has_particles |= !medium->particles_per_unit;
}

void ty_refuse_two_scatterers(ty_parser *p, ty_place place)
{
    ty_fail(p->errors, place,
            "a medium takes 'particles' or 'scattering', not both; to mix them, write two media");
}

void ty_particles_check_unit(ty_parser *p)
{
    const ty_scene_builder *builder = p->builder;
    double unit = builder->scene->settings.mm_per_unit;
    if (builder->has_particles && builder->unit_place.source && !(unit > 0 && unit <= 1e18))
        ty_fail(p->errors, builder->unit_place,
                "with particles, mm_per_unit must be above 0 and at most 1e18, not %g", unit);
}
