/* Lorenz-Mie theory by itself. */
#include "optics/mie.h"
#include "api/job.h"
#include "optics/presets.h"

static double cosine_of(size_t angle, size_t angles)
{
    return angle == 0 ? 1 : cos(M_PI * (double)angle / (double)(angles - 1));
}

/* Runs a solver that takes its memory from the job's arena, and gives that back. */
static tyndall_status solve(tyndall_job *job, void (*body)(void *context), void *context)
{
    ty_arena_mark mark = job->arena.top;
    tyndall_status status = ty_job_protect(job, body, context);
    ty_arena_rewind(&job->arena, mark);
    return status;
}

typedef struct sphere_task {
    ty_arena *arena;
    double x;
    double complex m;
    ty_mie_efficiencies q;
    size_t angles;
    double (*intensities)[2];
} sphere_task;

static void solve_sphere(void *context)
{
    sphere_task *task = context;
    ty_mie_series series = ty_mie_solve(task->arena, task->x, task->m);
    task->q = ty_mie_efficiencies_of(&series);
    for (size_t i = 0; i < task->angles; i++)
        ty_mie_intensities(&series, cosine_of(i, task->angles), task->intensities[i]);
}

tyndall_status tyndall_mie_sphere(tyndall_job *job, double x, double n, double k,
                                  tyndall_efficiencies *result, size_t angles,
                                  double (*intensities)[2])
{
    if (!(x >= TY_MIE_LEAST_X && x <= TY_MIE_MOST_X))
        return ty_job_refuse(job, TYNDALL_INVALID, "x must be from %g to %g", TY_MIE_LEAST_X,
                             TY_MIE_MOST_X);
    if (ty_index_fault(n, k))
        return ty_job_refuse(job, TYNDALL_INVALID, "%s", ty_index_fault(n, k));
    sphere_task task = {&job->arena, x, n + I * k, .angles = angles, .intensities = intensities};
    tyndall_status status = solve(job, solve_sphere, &task);
    *result = (tyndall_efficiencies){task.q.extinction, task.q.scattering, task.q.g};
    return status;
}

typedef struct particles_task {
    ty_arena *arena;
    const tyndall_particles *given;
    ty_particles particles;
    ty_particle_optics optics;
    char fault[TY_REASON_SIZE];
} particles_task;

/* Fills in the task's particles, or says what is wrong with them. */
static const char *read_particles(particles_task *task)
{
    const tyndall_particles *given = task->given;
    const ty_preset *preset = given->preset ? ty_preset_find(given->preset) : NULL;
    if (given->preset && !preset)
        return ty_preset_refusal(task->arena, given->preset);
    ty_particles stated = {given->radius, given->spread, {.n = given->n, .k = given->k}};
    task->particles = ty_preset_vary(preset, &stated);
    const char *fault = given->n != 0 || given->k != 0 ? ty_index_fault(given->n, given->k) : NULL;
    fault = fault ? fault : ty_radius_fault(task->particles.radius);
    return fault ? fault : ty_spread_fault(given->spread);
}

static void solve_particles(void *context)
{
    particles_task *task = context;
    const char *fault = read_particles(task);
    if (fault)
        snprintf(task->fault, sizeof task->fault, "%s", fault);
    else if (ty_preset_optics_of(&task->particles))
        task->optics = *ty_preset_optics_of(&task->particles);
    else
        ty_particles_solve(task->arena, 0, &task->particles, &task->optics);
}

tyndall_status tyndall_mie_particles(tyndall_job *job, const tyndall_particles *particles,
                                     tyndall_cross_sections *result, size_t angles,
                                     double (*phase)[3])
{
    particles_task task = {.arena = &job->arena, .given = particles};
    tyndall_status status = solve(job, solve_particles, &task);
    if (status != TYNDALL_OK)
        return status;
    if (*task.fault)
        return ty_job_refuse(job, TYNDALL_INVALID, "%s", task.fault);

    *result = (tyndall_cross_sections){.radius = task.particles.radius, .g = task.optics.g};
    for (int c = 0; c < 3; c++) {
        result->extinction[c] = task.optics.extinction[c];
        result->scattering[c] = task.optics.scattering[c];
    }
    const ty_phase table = {.kind = TY_PHASE_TABULATED, .table = &task.optics.phase};
    for (size_t i = 0; i < angles; i++) {
        ty_float8 values[3];
        ty_phase_at(&table, ty_float8_all((float)cosine_of(i, angles)), values);
        for (int c = 0; c < 3; c++)
            phase[i][c] = values[c][0] / (4 * M_PI);
    }
    return TYNDALL_OK;
}

const char *tyndall_mie_preset(size_t number)
{
    return number < TY_PRESET_COUNT ? ty_presets[number].name : NULL;
}
