/* The camera. */

%code requires {
#include "parser/build/camera.h"

typedef struct ty_function_triple {
    const ty_function *at[3];
} ty_function_triple;
}

%type <const ty_camera_builder *> camera
%type <ty_camera_builder *> camera_items camera_meshes
%type <ty_camera_projection> projection
%type <ty_function_triple> functions

%%

camera: camera_items '}' { $$ = ty_camera_end(p, $1); ty_content_leave_camera(p); };

camera_items
    : "camera" '{'                           { $$ = ty_camera_begin(p, @1); ty_content_enter_camera(p); }
    | camera_items CAMERA_ID                 { ty_camera_use($$ = $1, $2); }
    | camera_items projection                { ty_camera_project(p, $$ = $1, $2); }
    | camera_items "cylinder" real_or_one    { ty_camera_cylinder(p, $$ = $1, $3, @2); }
    | camera_items "location" point          { ($$ = $1)->camera.location = $3; }
    | camera_items "direction" point         { ($$ = $1)->camera.direction = $3; }
    | camera_items "location" functions      { ty_camera_functions(p, $$ = $1, $1->camera.user.location, $3.at, @3); }
    | camera_items "direction" functions     { ty_camera_functions(p, $$ = $1, $1->camera.user.direction, $3.at, @3); }
    | camera_items "right" point             { ty_camera_right($$ = $1, $3); }
    | camera_items "up" point                { ty_camera_up($$ = $1, $3); }
    | camera_items "sky" point               { ($$ = $1)->sky = $3; }
    | camera_items "look_at" point           { ty_camera_look_at(p, $$ = $1, $3); }
    | camera_items "angle" real comma        { ty_camera_angle(p, $$ = $1, $3, $3 / 2, @3); }
    | camera_items "angle" real comma real   { ty_camera_angle(p, $$ = $1, $3, $5, @3); }
    | camera_items "focal_point" point       { ty_camera_focus($$ = $1, $3); }
    | camera_items "aperture" real           { ($$ = $1)->camera.lens.aperture = $3; }
    | camera_items "confidence" real         { ($$ = $1)->camera.lens.confidence = $3; }
    | camera_items "variance" real           { ($$ = $1)->camera.lens.variance = $3; }
    | camera_items "bokeh" '{' pigment '}'   { ($$ = $1)->camera.lens.bokeh = $4; }
    | camera_items "blur_samples" integer    { ty_camera_samples(p, $$ = $1, 0, $3, @3); }
    | camera_items "blur_samples" integer comma integer
        { ty_camera_samples(p, $$ = $1, $3, $5, @3); }
    | camera_items normal                    { ($$ = $1)->camera.normal = $2; }
    | camera_items transformation            { ty_camera_transform(p, $$ = $1, $2); }
    | camera_items "smooth"                  { ($$ = $1)->camera.mesh.smooth = true; }
    | camera_meshes '}'
    ;

functions
    : '{' function comma function comma function '}' { $$ = (ty_function_triple){{$2, $4, $6}}; }
    ;

camera_meshes
    : camera_items "mesh_camera" '{' integer comma integer comma real_or_zero
        { ty_camera_of_meshes(p, $$ = $1, $4, $6, @4); $$->camera.mesh.reach = $8; }
    | camera_meshes "smooth" { ($$ = $1)->camera.mesh.smooth = true; }
    | camera_meshes object { ty_camera_add_mesh(p, $$ = $1, $2, @2); }
    ;

projection
    : "perspective"      { $$ = TY_PROJECTION_PERSPECTIVE; }
    | "orthographic"     { $$ = TY_PROJECTION_ORTHOGRAPHIC; }
    | "fisheye"          { $$ = TY_PROJECTION_FISHEYE; }
    | "ultra_wide_angle" { $$ = TY_PROJECTION_ULTRA_WIDE_ANGLE; }
    | "omnimax"          { $$ = TY_PROJECTION_OMNIMAX; }
    | "panoramic"        { $$ = TY_PROJECTION_PANORAMIC; }
    | "spherical"        { $$ = TY_PROJECTION_SPHERICAL; }
    | "user_defined"     { $$ = TY_PROJECTION_USER_DEFINED; }
    ;
