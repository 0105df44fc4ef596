/* From a scene's numbers to a file's: floor(convert(x) * max + 1/2), limited to 0..max, with no
 * power taken per pixel. A table on the top bits of the float gives a near code, and the least
 * float of each code settles it, so the result is exact. */
#ifndef TY_IMAGE_QUANTIZER_H
#define TY_IMAGE_QUANTIZER_H

#include <string.h>

#include "base/arena.h"
#include "image/transfer.h"

/* Each octave from 2^-24 to 1 is cut into 256 buckets. */
enum {
    TY_BUCKET_SHIFT = 15,
    TY_BUCKET_ORIGIN = (127 - 24) << 23, /* The bits of 2^-24. */
    TY_BUCKET_COUNT = 24 * 256 + 1,
};

typedef struct ty_quantizer {
    const float *least; /* For each code, then an infinity. */
    uint16_t bucket_code[TY_BUCKET_COUNT + 1];
} ty_quantizer;

/* `max` is 255 or 65535. */
const ty_quantizer *ty_quantizer_create(ty_arena *arena, ty_transfer from, ty_transfer to,
                                        unsigned max);

/* Limits a value to 0..1, with NaN as 0, and returns its bits above those of the first bucket. It
 * compares them as integers, which needs no branches. */
static inline uint32_t ty_quantizer_locate(float *value)
{
    const uint32_t one = 0x3f800000, infinity = 0x7f800000;
    uint32_t bits = 0;
    memcpy(&bits, value, sizeof bits);
    bits &= -(uint32_t)(bits <= infinity);
    bits = bits < one ? bits : one;
    memcpy(value, &bits, sizeof bits);
    return (bits > TY_BUCKET_ORIGIN ? bits : TY_BUCKET_ORIGIN) - TY_BUCKET_ORIGIN;
}

/* For 255 codes, where a bucket seldom holds more than one step. */
static inline uint8_t ty_quantize_8(const ty_quantizer *table, float value)
{
    unsigned code = table->bucket_code[ty_quantizer_locate(&value) >> TY_BUCKET_SHIFT];
    code += value >= table->least[code + 1];
    while (value >= table->least[code + 1])
        code++;
    return (uint8_t)code;
}

/* For 65535 codes, where a bucket holds hundreds, almost evenly spaced. */
static inline uint16_t ty_quantize_16(const ty_quantizer *table, float value)
{
    uint32_t bits = ty_quantizer_locate(&value), within = bits & ((1u << TY_BUCKET_SHIFT) - 1);
    const uint16_t *ends = &table->bucket_code[bits >> TY_BUCKET_SHIFT];
    unsigned code = ends[0] + ((unsigned)(ends[1] - ends[0]) * within >> TY_BUCKET_SHIFT);
    code += value >= table->least[code + 1];
    while (value >= table->least[code + 1])
        code++;
    while (value < table->least[code])
        code--;
    return (uint16_t)code;
}

#endif
