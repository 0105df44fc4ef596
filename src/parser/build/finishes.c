#include "parser/build/finishes.h"

const ty_finish *ty_finish_adopt(ty_arena *arena, const ty_finish *finish)
{
    ty_finish_draft *draft = TY_NEW(arena, ty_finish_draft);
    draft->finish = *finish;
    return &draft->finish;
}

ty_finish_draft *ty_finish_begin(ty_parser *p, const ty_finish *start)
{
    return TY_CLONE(p->arena, ty_finish_draft_of(start));
}

/* `albedo` asks that a term send back that part of the light in all, whatever its spread. */
const ty_finish *ty_finish_end(ty_finish_draft *draft)
{
    ty_finish *finish = &draft->finish;
    if (draft->diffuse_albedo) {
        finish->diffuse *= (finish->brilliance + 1) / 2;
        finish->diffuse_back *= (finish->brilliance + 1) / 2;
    }
    if (draft->phong_albedo)
        finish->phong *= (finish->phong_size + 1) / 2;
    if (draft->specular_albedo) {
        float exponent = finish->specular_exponent;
        finish->specular *= (exponent + 2) / (4 * (2 - exp2f(-exponent / 2)));
    }
    draft->diffuse_albedo = draft->phong_albedo = draft->specular_albedo = false;
    return finish;
}

void ty_finish_diffuse(ty_finish_draft *draft, bool albedo, double front, double back)
{
    draft->diffuse_albedo = albedo;
    draft->finish.diffuse = (float)front;
    draft->finish.diffuse_back = (float)back;
}

void ty_finish_phong(ty_finish_draft *draft, bool albedo, double amount)
{
    draft->phong_albedo = albedo;
    draft->finish.phong = (float)amount;
}

void ty_finish_specular(ty_finish_draft *draft, bool albedo, double amount)
{
    draft->specular_albedo = albedo;
    draft->finish.specular = (float)amount;
}

void ty_finish_roughness(ty_parser *p, ty_finish_draft *draft, double roughness, ty_place place)
{
    if (roughness == 0)
        ty_warn(p->log, place, "a roughness of 0 spreads the highlight over the whole surface");
    draft->finish.specular_exponent = roughness == 0 ? 0 : (float)(1 / roughness);
}

void ty_finish_refraction(ty_parser *p, double amount, ty_place place)
{
    if (amount != 1)
        ty_build_omit(p, TY_OMIT_REFRACTION, place);
}

void ty_finish_mirror(ty_finish_draft *draft, ty_rgb color)
{
    ty_finish_reflect(draft, color, NULL);
    draft->finish.reflection.falloff = 1;
    draft->finish.reflection.fresnel = false;
}

void ty_finish_reflect(ty_finish_draft *draft, ty_rgb color, const ty_rgb *grazing)
{
    draft->finish.reflection.low = color;
    draft->finish.reflection.high = grazing ? *grazing : color;
    draft->two_reflections = grazing != NULL;
}

void ty_finish_fresnel(ty_finish_draft *draft, bool on)
{
    draft->finish.reflection.fresnel = on;
    if (on && !draft->two_reflections)
        draft->finish.reflection.low = ty_rgb_all(0);
}
