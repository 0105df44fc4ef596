/* fog, rainbow, sky_sphere and background. */
#ifndef TY_PARSER_BUILD_ATMOSPHERE_H
#define TY_PARSER_BUILD_ATMOSPHERE_H

#include "parser/build/builder.h"

ty_fog *ty_fog_begin(ty_parser *p);

/* A bare expression: the colour or, in the old form, a float for the distance. */
void ty_fog_number(ty_parser *p, ty_fog *fog, const ty_number *number, ty_place place);

void ty_fog_set_type(ty_parser *p, ty_fog *fog, int type, ty_place place);
void ty_fog_transform(ty_fog *fog, const ty_transform *transform);
void ty_scene_add_fog(ty_parser *p, const ty_fog *fog, ty_place place);

ty_analytic_fog *ty_analytic_fog_begin(ty_parser *p, const char *kind, ty_place place);
void ty_scene_add_analytic_fog(ty_parser *p, const ty_analytic_fog *fog, ty_place place);

ty_rainbow *ty_rainbow_begin(ty_parser *p);
void ty_scene_add_rainbow(ty_parser *p, const ty_rainbow *rainbow, ty_place place);

ty_sky_sphere *ty_sky_begin(ty_parser *p);
void ty_sky_add_pigment(ty_parser *p, ty_sky_sphere *sky, const ty_pigment *pigment);
void ty_sky_transform(ty_parser *p, ty_sky_sphere *sky, const ty_transform *transform);
void ty_scene_set_sky(ty_parser *p, const ty_sky_sphere *sky, ty_place place);

void ty_scene_set_background(ty_parser *p, ty_color color);

#endif
