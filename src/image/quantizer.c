#include "image/quantizer.h"

#include <float.h>
#include <math.h>

static float round_up(double value)
{
    float near = (float)value;
    return near < value ? nextafterf(near, INFINITY) : near;
}

static float bucket_start(uint32_t bucket)
{
    uint32_t bits = TY_BUCKET_ORIGIN + (bucket << TY_BUCKET_SHIFT);
    float start = 0;
    memcpy(&start, &bits, sizeof start);
    return start;
}

const ty_quantizer *ty_quantizer_create(ty_arena *arena, ty_transfer from, ty_transfer to,
                                        unsigned max)
{
    float *least = TY_NEW_ARRAY(arena, float, max + 2);
    for (unsigned code = 1; code <= max; code++)
        least[code] = round_up(fmax(ty_transfer_convert(to, from, (code - 0.5) / max), DBL_MIN));
    least[max + 1] = INFINITY;

    /* The first bucket reaches down to 0, and so keeps code 0. */
    ty_quantizer *table = TY_NEW(arena, ty_quantizer);
    table->least = least;
    unsigned code = 0;
    for (uint32_t bucket = 1; bucket <= TY_BUCKET_COUNT; bucket++) {
        while (bucket_start(bucket) >= least[code + 1])
            code++;
        table->bucket_code[bucket] = (uint16_t)code;
    }
    return table;
}
