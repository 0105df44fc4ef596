/* A program that the build runs: it prints the C source of ty_billows. */
#include <stdio.h>

#include "base/random.h"
#include "field/noise/billows.h"

enum { SIDE = TY_BILLOWS_SIDE, VOXELS = SIDE * SIDE * SIDE, FINE_PERIOD = 13 };

static const float fine_weight = 0.45f;

/* In cells. Hardly any place is this far from every centre. */
static const double reach = 1.1;

/* The place of a voxel in the table, which repeats. */
static int index_of(int x, int y, int z)
{
    return ((z & (SIDE - 1)) * SIDE + (y & (SIDE - 1))) * SIDE + (x & (SIDE - 1));
}

/* Lowers each voxel about a centre to the square of its distance, in cells. */
static void press(float *squares, ty_vec3 centre, double cell)
{
    int half = (int)ceil(reach * cell), x0 = (int)centre.x, y0 = (int)centre.y, z0 = (int)centre.z;
    double per_cell = 1 / cell;
    for (int z = z0 - half; z <= z0 + half; z++)
        for (int y = y0 - half; y <= y0 + half; y++) {
            float aside =
                (float)(pow((y - centre.y) * per_cell, 2) + pow((z - centre.z) * per_cell, 2));
            for (int x = x0 - half; x <= x0 + half; x++) {
                float *own = &squares[index_of(x, y, z)];
                *own = fminf(*own, (float)pow((x - centre.x) * per_cell, 2) + aside);
            }
        }
}

static void add_octave(float *values, int period, float weight)
{
    static float squares[VOXELS];
    ty_rng rng = ty_rng_seed((uint64_t)period);
    double cell = (double)SIDE / period;
    for (int i = 0; i < VOXELS; i++)
        squares[i] = (float)(reach * reach);
    for (int z = 0; z < period; z++)
        for (int y = 0; y < period; y++)
            for (int x = 0; x < period; x++) {
                ty_box own = {ty_vec(x, y, z), ty_vec(x + 1, y + 1, z + 1)};
                press(squares, ty_scale(ty_rng_point(&rng, own), cell), cell);
            }
    for (int i = 0; i < VOXELS; i++)
        values[i] -= weight * squares[i];
}

/* Stretches the values over the range of a byte. */
static void normalise(const float *values, uint8_t *bytes)
{
    ty_range all = {INFINITY, -INFINITY};
    for (int i = 0; i < VOXELS; i++)
        all = ty_range_join(all, (ty_range){values[i], values[i]});
    for (int i = 0; i < VOXELS; i++)
        bytes[i] = (uint8_t)((values[i] - all.low) / ty_range_width(all) * UINT8_MAX + 0.5);
}

static void print_values(const uint8_t *bytes)
{
    printf("static const float values[] = {\n");
    for (int i = 0; i < VOXELS; i++)
        printf("%a,%s", (float)bytes[i] / UINT8_MAX, i % SIDE == SIDE - 1 ? "\n" : "");
    printf("};\n");
}

/* As ty_grid.periodic has them. */
static void print_pairs(const uint8_t *bytes)
{
    printf("static const uint8_t pairs[] = {\n");
    for (int z = 0; z <= SIDE; z++)
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x <= SIDE; x++)
                printf("%d,%d,%s", bytes[index_of(x, y, z)], bytes[index_of(x, y + 1, z)],
                       x == SIDE ? "\n" : "");
    printf("};\n");
}

int main(void)
{
    static float values[VOXELS];
    static uint8_t bytes[VOXELS];
    add_octave(values, TY_BILLOWS_PERIOD, 1);
    add_octave(values, FINE_PERIOD, fine_weight);
    normalise(values, bytes);

    printf("#include \"field/noise/billows.h\"\n");
    print_values(bytes);
    print_pairs(bytes);
    printf("const ty_grid ty_billows = {{%d, %d, %d}, values, .noise_cell = %a,\n"
           "                            .periodic = (const uint8_t(*)[2])pairs};\n",
           SIDE, SIDE, SIDE, (float)SIDE / TY_BILLOWS_PERIOD);
    return fflush(stdout) != 0 || ferror(stdout);
}
