/* A program that the build runs: it prints the C source of ty_preset_optics and
 * ty_tumbling_optics. */
#include <stdio.h>

#include "optics/presets.h"
#include "optics/tumbling.h"

static void print_optics(const ty_particle_optics *optics)
{
    const double *e = optics->extinction, *s = optics->scattering;
    printf("{{%a, %a, %a}, {%a, %a, %a}, %a, {{\n", e[0], e[1], e[2], s[0], s[1], s[2], optics->g);
    for (int c = 0; c < 3; c++) {
        printf("{");
        for (int i = 0; i <= TY_PHASE_STEPS; i++)
            printf("%a,%c", optics->phase.values[c][i], i % 8 == 7 ? '\n' : ' ');
        printf("},\n");
    }
    printf("}}},\n");
}

static void print_source(void *scratch)
{
    printf("#include \"optics/ice.h\"\n"
           "#include \"optics/presets.h\"\n"
           "const ty_particle_optics ty_preset_optics[TY_PRESET_COUNT] = {\n");
    for (int i = 0; i < TY_PRESET_COUNT; i++) {
        ty_particle_optics optics;
        ty_particles_solve(scratch, 0, &ty_presets[i].particles, &optics);
        print_optics(&optics);
    }
    printf("};\nconst ty_particle_optics ty_tumbling_optics[TY_HABIT_COUNT] = {\n");
    for (int i = 0; i < TY_HABIT_COUNT; i++) {
        ty_particle_optics optics;
        ty_tumbling_solve((ty_habit)i, &optics);
        print_optics(&optics);
    }
    printf("};\n");
}

int main(void)
{
    ty_error_context errors = {0};
    ty_arena scratch = {.errors = &errors};
    bool solved = ty_protect(&errors, print_source, &scratch);
    if (!solved)
        fprintf(stderr, "solve_presets: %s\n", errors.reason);
    ty_arena_free(&scratch);
    return !solved || fflush(stdout) != 0 || ferror(stdout);
}
