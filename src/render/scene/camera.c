#include "render/scene/camera.h"

/* cos(polar) ahead + sin(polar) (x right + y up), for a point of the unit disc. */
static ty_vec3 from_disc(const ty_camera *camera, double x, double y, double polar)
{
    double radius = hypot(x, y);
    if (radius == 0)
        return camera->ahead;
    ty_vec3 outwards = ty_step(ty_scale(camera->right, x / radius), camera->up, y / radius);
    return ty_step(ty_scale(camera->ahead, cos(polar)), outwards, sin(polar));
}

static bool fisheye(const ty_camera *camera, double u, double v, ty_vec3 *direction)
{
    double x = 2 * u * ty_length(camera->settings.right),
           y = 2 * v * ty_length(camera->settings.up);
    double radius = hypot(x, y);
    *direction = from_disc(camera, x, y, radius * ty_radians(camera->settings.angle) / 2);
    return radius <= 1;
}

/* A fisheye with the Omnimax lens's distortion, cut off 45 degrees below the view. */
static bool omnimax(const ty_camera *camera, double u, double v, ty_vec3 *direction)
{
    const double frame_aspect = 1.283458;
    double aspect = ty_length(camera->settings.right) / ty_length(camera->settings.up);
    double x = 2 * u * ty_max(1, aspect / frame_aspect);
    double y = aspect > 1 ? 1 + (2 * v - 1) / ty_min(aspect, frame_aspect) : 2 * v / aspect;
    double radius = hypot(x, y), square = radius * radius;
    double polar = radius * (1.411269 + square * (0.25674 * square - 0.09439));
    *direction = from_disc(camera, x, y, polar);
    return radius <= 1 && y * sin(polar) >= -cos(polar) * radius;
}

static ty_vec3 ultra_wide_angle(const ty_camera *camera, double u, double v)
{
    double angle = ty_radians(camera->settings.angle), across = u * angle;
    double rise = v * angle * ty_length(camera->settings.up) / ty_length(camera->settings.right);
    ty_vec3 aside = ty_step(ty_scale(camera->right, sin(across)), camera->up, sin(rise));
    return ty_step(aside, camera->ahead, cos(across) * cos(rise));
}

/* Rotates `from` by an angle towards `to`. */
static ty_vec3 turned(ty_vec3 from, ty_vec3 to, double angle)
{
    return ty_step(ty_scale(from, cos(angle)), to, sin(angle));
}

static ty_vec3 spherical(const ty_camera *camera, double u, double v)
{
    ty_vec3 level = turned(camera->ahead, ty_cross(camera->up, camera->ahead),
                           u * ty_radians(camera->settings.angle));
    return turned(level, ty_cross(camera->ahead, camera->right),
                  v * ty_radians(camera->settings.vertical_angle));
}

static ty_vec3 vector_at(const ty_field *const components[3], double u, double v)
{
    ty_vec3 at = ty_vec(u, v, 0);
    return ty_vec(ty_field_value(components[0], at), ty_field_value(components[1], at),
                  ty_field_value(components[2], at));
}

/* There is no ray where the direction has no length, or a value is not finite. */
static bool user_defined(const ty_camera *camera, double u, double v, ty_ray *ray)
{
    const ty_transform *placement = camera->settings.user.placement;
    ray->direction = camera->settings.direction;
    if (camera->location[0]) {
        ty_vec3 origin = vector_at(camera->location, u, v);
        ray->origin = placement ? ty_matrix_point(&placement->forward, origin) : origin;
    }
    if (camera->direction[0]) {
        ty_vec3 direction = vector_at(camera->direction, u, v);
        ray->direction =
            placement ? ty_matrix_direction(&placement->forward, direction) : direction;
    }
    return ty_length(ray->direction) > 0 &&
           isfinite(ty_length(ray->direction) + ty_length(ray->origin));
}

/* Moves a ray from the camera's location to (u, v), each from -1/2 to 1/2 across the picture. */
static bool project(const ty_camera *camera, double u, double v, ty_ray *ray)
{
    const ty_camera_settings *settings = &camera->settings;
    double angle = ty_radians(settings->angle);
    switch (settings->projection) {
    case TY_PROJECTION_PERSPECTIVE: ray->direction = ty_camera_perspective(settings, u, v); break;
    case TY_PROJECTION_ORTHOGRAPHIC:
        ray->origin = ty_step(ty_step(ray->origin, settings->right, u), settings->up, v);
        ray->direction = settings->direction;
        break;
    case TY_PROJECTION_MESH: return false;
    case TY_PROJECTION_USER_DEFINED: return user_defined(camera, u, v, ray);
    case TY_PROJECTION_FISHEYE: return fisheye(camera, u, v, &ray->direction);
    case TY_PROJECTION_OMNIMAX: return omnimax(camera, u, v, &ray->direction);
    case TY_PROJECTION_ULTRA_WIDE_ANGLE: ray->direction = ultra_wide_angle(camera, u, v); break;
    case TY_PROJECTION_SPHERICAL: ray->direction = spherical(camera, u, v); break;
    case TY_PROJECTION_PANORAMIC:
        ray->direction = ty_step(turned(settings->direction, settings->right, TY_PI * u),
                                 settings->up, tan(TY_PI * v));
        break;
    case TY_PROJECTION_CYLINDER_1:
        ray->direction = ty_step(turned(camera->ahead, camera->right, u * angle), settings->up, v);
        break;
    case TY_PROJECTION_CYLINDER_2:
        ray->direction = ty_step(turned(camera->ahead, camera->up, v * angle), settings->right, u);
        break;
    case TY_PROJECTION_CYLINDER_3:
        ray->origin = ty_step(ray->origin, settings->up, v);
        ray->direction = turned(camera->ahead, camera->right, u * angle);
        break;
    case TY_PROJECTION_CYLINDER_4:
        ray->origin = ty_step(ray->origin, settings->right, u);
        ray->direction = turned(camera->ahead, camera->up, v * angle);
        break;
    }
    return true;
}

bool ty_camera_ray(const ty_camera *camera, double x, double y, ty_ray *ray)
{
    double u = x * camera->per_column - 0.5, v = 0.5 - y * camera->per_row;
    ray->origin = camera->settings.location;
    if (camera->settings.projection == TY_PROJECTION_PERSPECTIVE) /* The common case is inlined. */
        ray->direction = ty_unit(ty_camera_perspective(&camera->settings, u, v));
    else if (camera->mesh)
        return ty_mesh_camera_ray(camera->mesh, x, y, 0, ray);
    else if (project(camera, u, v, ray))
        ray->direction = ty_unit(ray->direction);
    else
        return false;
    if (camera->bump) {
        ty_eval_point eval_point = {.point = ty_vec(u, v, 0), .normal = ray->direction};
        ray->direction = ty_bump_perturb(camera->bump, &eval_point, NULL);
    }
    return true;
}

/* Finds the pixel's footprint from ray differentials at the picture's centre. The origins are
 * relative to the camera, so that no precision is lost. */
static void measure_pixel(ty_camera *camera)
{
    const double step = 1e-3;
    ty_ray centre = {0}, across = {0}, down = {0};
    project(camera, 0, 0, &centre);
    project(camera, step, 0, &across);
    project(camera, 0, step, &down);
    ty_vec3 ahead = ty_unit(centre.direction);
    double columns = camera->per_column / step, rows = camera->per_row / step;
    camera->pixel_width = ty_max(ty_length(across.origin) * columns, ty_length(down.origin) * rows);
    camera->pixel_spread = ty_max(ty_length(ty_sub(ty_unit(across.direction), ahead)) * columns,
                                  ty_length(ty_sub(ty_unit(down.direction), ahead)) * rows);
}

/* Estimates the footprint from a grid of rays. The camera's location is where the middle one
 * starts. */
static void measure_by_grid(ty_camera *camera, int width, int height)
{
    double widths = 0, spreads = 0, found = 0;
    for (int i = 0; i < 64; i++) {
        double x = width * (1 + i % 8) / 9.0, y = height * (1 + (i >> 3)) / 9.0;
        ty_ray here, below;
        if (!ty_camera_ray(camera, x, y, &here) || !ty_camera_ray(camera, x, y + 1, &below))
            continue;
        camera->settings.location =
            found++ == 0 || i == 36 ? here.origin : camera->settings.location;
        widths += ty_length(ty_sub(here.origin, below.origin));
        spreads += ty_length(ty_sub(here.direction, below.direction));
    }
    camera->pixel_width = widths / ty_max(found, 1);
    camera->pixel_spread = widths + spreads > 0 ? spreads / found : camera->per_row;
}

static void prepare_meshes(ty_arena *arena, ty_camera *camera, int width, int height)
{
    const ty_mesh_camera *meshes = &camera->settings.mesh;
    camera->mesh = ty_mesh_rays_prepare(arena, &camera->settings, width, height);
    camera->reach = meshes->reach > 0 ? meshes->reach : INFINITY;
    camera->blurred = meshes->rays > 1 && meshes->distribution <= TY_MESHES_JOINED;
    camera->moves_origin = true;
    measure_by_grid(camera, width, height);
    if (meshes->distribution == TY_MESHES_BY_UV && camera->settings.direction.z < 0)
        camera->pixel_spread = 0; /* It looks back at its own faces. */
}

static void prepare_functions(ty_compiler *compiler, ty_camera *camera, int width, int height)
{
    const ty_user_camera *user = &camera->settings.user;
    for (int i = 0; i < 3; i++) {
        camera->location[i] =
            user->location[i] ? ty_field_of_function(compiler, user->location[i], NULL) : NULL;
        camera->direction[i] =
            user->direction[i] ? ty_field_of_function(compiler, user->direction[i], NULL) : NULL;
    }
    camera->moves_origin = camera->location[0] != NULL;
    measure_by_grid(camera, width, height);
}

ty_camera ty_camera_prepare(ty_arena *arena, ty_compiler *compiler,
                            const ty_camera_settings *settings, int width, int height)
{
    const ty_lens *lens = &settings->lens;
    ty_camera camera = {
        .settings = *settings,
        .bump = settings->normal ? ty_bump_compile(compiler, settings->normal) : NULL,
        .bokeh = lens->bokeh ? ty_field_of_pigment(compiler, lens->bokeh, NULL) : NULL,
        .right = ty_unit(settings->right),
        .up = ty_unit(settings->up),
        .ahead = ty_unit(settings->direction),
        .reach = INFINITY,
        .per_column = 1.0 / width,
        .per_row = 1.0 / height,
        .blurred = lens->aperture != 0 && lens->max_samples > 0,
    };
    measure_pixel(&camera);
    camera.moves_origin = camera.pixel_width > 0;
    if (settings->projection == TY_PROJECTION_MESH)
        prepare_meshes(arena, &camera, width, height);
    if (settings->projection == TY_PROJECTION_USER_DEFINED)
        prepare_functions(compiler, &camera, width, height);
    return camera;
}
