#include "image/quantizer.h"

#include <float.h>
#include <math.h>

static float round_up(double value)
{
    float near = (float)value;
    return near < value ? nextafterf(near, INFINITY) : near;
}

/* How many floats lie from the start of a bucket up to a value. */
static int64_t floats_past(uint32_t bucket, float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return (int64_t)bits - TY_BUCKET_ORIGIN - (int64_t)bucket * TY_BUCKET_SIZE;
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
        unsigned last = code;
        while (floats_past(bucket, least[code + 1]) <= 0)
            code++;
        int64_t rise = floats_past(bucket, least[code + 1]);
        table->buckets[bucket] =
            code * TY_BUCKET_SIZE + (uint32_t)(rise < TY_BUCKET_SIZE ? TY_BUCKET_SIZE - rise : 0);
        table->is_steep |= code > last + (bucket > 1);
    }
    return table;
}
