/* From a scene's numbers to a file's: floor(convert(x) * max + 1/2), limited to 0..max, with no
 * power taken per pixel. A table on the top bits of the float gives the code. Where that is only
 * near, the least float of each code settles it, so the result is exact. */
#ifndef TY_IMAGE_QUANTIZER_H
#define TY_IMAGE_QUANTIZER_H

#include "base/arena.h"
#include "base/lanes.h"
#include "image/transfer.h"

/* Each octave from 2^-24 to 1 is cut into 256 buckets. */
enum {
    TY_BUCKET_SHIFT = 15,
    TY_BUCKET_SIZE = 1 << TY_BUCKET_SHIFT, /* In floats. */
    TY_BUCKET_ORIGIN = (127 - 24) << 23,   /* The bits of 2^-24. */
    TY_BUCKET_COUNT = 24 * 256 + 1,
};

typedef struct ty_quantizer {
    const float *least; /* For each code, then an infinity. */

    /* The code at the start of each bucket, shifted up by TY_BUCKET_SHIFT. Adding a value's place
     * in the bucket carries into that code if the value is past the bucket's first step. */
    uint32_t buckets[TY_BUCKET_COUNT + 1];
    bool is_steep; /* Some bucket holds two steps, or a step lies below the first bucket. */
} ty_quantizer;

/* `max` is 255 or 65535. */
const ty_quantizer *ty_quantizer_create(ty_arena *arena, ty_transfer from, ty_transfer to,
                                        unsigned max);

/* Limits four values to 0..1, with NaN as 0, and returns their bits above those of the first
 * bucket. */
static inline ty_int_quad ty_quantizer_locate(ty_quad *values)
{
    *values = ty_quad_min((ty_quad)((*values > 0) & (ty_int_quad)*values), ty_quad_all(1));
    ty_int_quad bits = (ty_int_quad)*values - TY_BUCKET_ORIGIN;
    return bits & (bits > 0);
}

/* Stores `count` of the values, for 255 codes, where a bucket seldom holds more than one step. */
TY_INLINE void ty_quantize_8(const ty_quantizer *table, ty_quad values, int count,
                             uint8_t *restrict codes)
{
    ty_int_quad bits = ty_quantizer_locate(&values);
    ty_int_quad bucket = bits >> TY_BUCKET_SHIFT, within = bits & (TY_BUCKET_SIZE - 1);
    TY_UNROLLED
    for (int i = 0; i < count; i++)
        codes[i] = (uint8_t)((table->buckets[bucket[i]] + (uint32_t)within[i]) >> TY_BUCKET_SHIFT);
    for (int i = 0; i < count && table->is_steep; i++)
        while (values[i] >= table->least[codes[i] + 1])
            codes[i]++;
}

/* For 65535 codes, where a bucket holds hundreds, almost evenly spaced. */
static inline uint16_t ty_quantize_16(const ty_quantizer *table, float value)
{
    ty_quad values = {value};
    uint32_t bits = (uint32_t)ty_quantizer_locate(&values)[0], within = bits % TY_BUCKET_SIZE;
    const uint32_t *ends = &table->buckets[bits >> TY_BUCKET_SHIFT];
    unsigned code = ends[0] >> TY_BUCKET_SHIFT;
    code += ((ends[1] >> TY_BUCKET_SHIFT) - code) * within >> TY_BUCKET_SHIFT;
    value = values[0];
    code += value >= table->least[code + 1];
    while (value >= table->least[code + 1])
        code++;
    while (value < table->least[code])
        code--;
    return (uint16_t)code;
}

#endif
