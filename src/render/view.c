#include "render/view.h"

static ty_vec3 perspective(const ty_camera *camera, double u, double v)
{
    return ty_step(ty_step(camera->direction, camera->right, u), camera->up, v);
}

/* cos(polar) ahead + sin(polar) (x right + y up), for a point of the unit disc. */
static ty_vec3 from_disc(const ty_view *view, double x, double y, double polar)
{
    double radius = hypot(x, y);
    if (radius == 0)
        return view->ahead;
    ty_vec3 outwards = ty_step(ty_scale(view->right, x / radius), view->up, y / radius);
    return ty_step(ty_scale(view->ahead, cos(polar)), outwards, sin(polar));
}

static bool fisheye(const ty_view *view, double u, double v, ty_vec3 *direction)
{
    double x = 2 * u * ty_length(view->camera.right), y = 2 * v * ty_length(view->camera.up);
    double radius = hypot(x, y);
    *direction = from_disc(view, x, y, radius * ty_radians(view->camera.angle) / 2);
    return radius <= 1;
}

/* A fisheye with the Omnimax lens's distortion, cut off 45 degrees below the view. */
static bool omnimax(const ty_view *view, double u, double v, ty_vec3 *direction)
{
    const double frame_aspect = 1.283458;
    double aspect = ty_length(view->camera.right) / ty_length(view->camera.up);
    double x = 2 * u * ty_max(1, aspect / frame_aspect);
    double y = aspect > 1 ? 1 + (2 * v - 1) / ty_min(aspect, frame_aspect) : 2 * v / aspect;
    double radius = hypot(x, y), square = radius * radius;
    double polar = radius * (1.411269 + square * (0.25674 * square - 0.09439));
    *direction = from_disc(view, x, y, polar);
    return radius <= 1 && y * sin(polar) >= -cos(polar) * radius;
}

static ty_vec3 ultra_wide_angle(const ty_view *view, double u, double v)
{
    double angle = ty_radians(view->camera.angle), across = u * angle;
    double rise = v * angle * ty_length(view->camera.up) / ty_length(view->camera.right);
    ty_vec3 aside = ty_step(ty_scale(view->right, sin(across)), view->up, sin(rise));
    return ty_step(aside, view->ahead, cos(across) * cos(rise));
}

/* `from` turned by an angle towards `to`. */
static ty_vec3 turned(ty_vec3 from, ty_vec3 to, double angle)
{
    return ty_step(ty_scale(from, cos(angle)), to, sin(angle));
}

static ty_vec3 spherical(const ty_view *view, double u, double v)
{
    ty_vec3 level =
        turned(view->ahead, ty_cross(view->up, view->ahead), u * ty_radians(view->camera.angle));
    return turned(level, ty_cross(view->ahead, view->right),
                  v * ty_radians(view->camera.vertical_angle));
}

/* Moves a ray from the camera's location to (u, v), each from -1/2 to 1/2 across the picture. */
static bool project(const ty_view *view, double u, double v, ty_ray *ray)
{
    const ty_camera *camera = &view->camera;
    double angle = ty_radians(camera->angle);
    switch (camera->projection) {
    case TY_PROJECTION_PERSPECTIVE: ray->direction = perspective(camera, u, v); break;
    case TY_PROJECTION_ORTHOGRAPHIC:
        ray->origin = ty_step(ty_step(ray->origin, camera->right, u), camera->up, v);
        ray->direction = camera->direction;
        break;
    case TY_PROJECTION_MESH: return false;
    case TY_PROJECTION_FISHEYE: return fisheye(view, u, v, &ray->direction);
    case TY_PROJECTION_OMNIMAX: return omnimax(view, u, v, &ray->direction);
    case TY_PROJECTION_ULTRA_WIDE_ANGLE: ray->direction = ultra_wide_angle(view, u, v); break;
    case TY_PROJECTION_SPHERICAL: ray->direction = spherical(view, u, v); break;
    case TY_PROJECTION_PANORAMIC:
        ray->direction = ty_step(turned(camera->direction, camera->right, TY_PI * u), camera->up,
                                 tan(TY_PI * v));
        break;
    case TY_PROJECTION_CYLINDER_1:
        ray->direction = ty_step(turned(view->ahead, view->right, u * angle), camera->up, v);
        break;
    case TY_PROJECTION_CYLINDER_2:
        ray->direction = ty_step(turned(view->ahead, view->up, v * angle), camera->right, u);
        break;
    case TY_PROJECTION_CYLINDER_3:
        ray->origin = ty_step(ray->origin, camera->up, v);
        ray->direction = turned(view->ahead, view->right, u * angle);
        break;
    case TY_PROJECTION_CYLINDER_4:
        ray->origin = ty_step(ray->origin, camera->right, u);
        ray->direction = turned(view->ahead, view->up, v * angle);
        break;
    }
    return true;
}

bool ty_view_ray(const ty_view *view, double x, double y, ty_ray *ray)
{
    double u = x * view->per_column - 0.5, v = 0.5 - y * view->per_row;
    ray->origin = view->camera.location;
    if (view->camera.projection == TY_PROJECTION_PERSPECTIVE) /* It is spared the call. */
        ray->direction = ty_unit(perspective(&view->camera, u, v));
    else if (view->mesh)
        return ty_mesh_view_ray(view->mesh, x, y, 0, ray);
    else if (project(view, u, v, ray))
        ray->direction = ty_unit(ray->direction);
    else
        return false;
    if (view->bump) {
        ty_site site = {.point = ty_vec(u, v, 0), .normal = ray->direction};
        ray->direction = ty_bump_perturb(view->bump, &site, NULL);
    }
    return true;
}

/* Compares the central ray with two close by. The origins are taken from 0, to lose no digits. */
static void measure_pixel(ty_view *view)
{
    const double step = 1e-3;
    ty_ray centre = {0}, across = {0}, down = {0};
    project(view, 0, 0, &centre);
    project(view, step, 0, &across);
    project(view, 0, step, &down);
    ty_vec3 ahead = ty_unit(centre.direction);
    double columns = view->per_column / step, rows = view->per_row / step;
    view->pixel_width = ty_max(ty_length(across.origin) * columns, ty_length(down.origin) * rows);
    view->pixel_spread = ty_max(ty_length(ty_sub(ty_unit(across.direction), ahead)) * columns,
                                ty_length(ty_sub(ty_unit(down.direction), ahead)) * rows);
}

/* The camera is taken to stand where its middle ray starts. */
static void prepare_meshes(ty_arena *arena, ty_view *view, int width, int height)
{
    const ty_mesh_camera *meshes = &view->camera.mesh;
    view->mesh = ty_mesh_view_prepare(arena, &view->camera, width, height);
    view->reach = meshes->reach > 0 ? meshes->reach : INFINITY;
    view->blurred = meshes->rays > 1 && meshes->distribution <= TY_MESHES_JOINED;
    view->moves_origin = true;
    double widths = 0, spreads = 0, found = 0;
    for (int i = 0; i < 64; i++) {
        double x = width * (1 + i % 8) / 9.0, y = height * (1 + (i >> 3)) / 9.0;
        ty_ray here, below;
        if (!ty_view_ray(view, x, y, &here) || !ty_view_ray(view, x, y + 1, &below))
            continue;
        view->camera.location = found++ == 0 || i == 36 ? here.origin : view->camera.location;
        widths += ty_length(ty_sub(here.origin, below.origin));
        spreads += ty_length(ty_sub(here.direction, below.direction));
    }
    view->pixel_width = widths / ty_max(found, 1);
    view->pixel_spread = widths + spreads > 0 ? spreads / found : view->per_row;
    if (meshes->distribution == TY_MESHES_BY_UV && view->camera.direction.z < 0)
        view->pixel_spread = 0; /* It looks back at its own faces. */
}

ty_view ty_view_prepare(ty_arena *arena, ty_compiler *compiler, const ty_camera *camera, int width,
                        int height)
{
    const ty_lens *lens = &camera->lens;
    ty_view view = {
        .camera = *camera,
        .bump = camera->normal ? ty_bump_compile(compiler, camera->normal) : NULL,
        .bokeh = lens->bokeh ? ty_field_of_pigment(compiler, lens->bokeh, NULL) : NULL,
        .right = ty_unit(camera->right),
        .up = ty_unit(camera->up),
        .ahead = ty_unit(camera->direction),
        .reach = INFINITY,
        .per_column = 1.0 / width,
        .per_row = 1.0 / height,
        .blurred = lens->aperture != 0 && lens->max_samples > 0,
    };
    measure_pixel(&view);
    view.moves_origin = view.pixel_width > 0;
    if (camera->projection == TY_PROJECTION_MESH)
        prepare_meshes(arena, &view, width, height);
    return view;
}
