/* A 128-bit fingerprint of data, to tell inputs apart. It is no defence against forgery. */
#ifndef TY_BASE_DIGEST_H
#define TY_BASE_DIGEST_H

#include <string.h>

#include "base/random.h"

typedef struct ty_digest {
    uint64_t halves[2];
} ty_digest;

static inline void ty_digest_word(ty_digest *digest, uint64_t word)
{
    digest->halves[0] = ty_mix(digest->halves[0] + 0x9e3779b97f4a7c15u + word);
    digest->halves[1] = ty_mix(digest->halves[1] ^ (word + 1)) + digest->halves[0];
}

static inline void ty_digest_bytes(ty_digest *digest, const void *bytes, size_t size)
{
    ty_digest_word(digest, size);
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
        ty_digest_word(digest, word);
    }
}

static inline void ty_digest_number(ty_digest *digest, double number)
{
    ty_digest_bytes(digest, &number, sizeof number);
}

static inline ty_digest ty_digest_of(const char *text)
{
    ty_digest digest = {0};
    ty_digest_bytes(&digest, text, strlen(text));
    return digest;
}

static inline bool ty_digest_equal(ty_digest a, ty_digest b)
{
    return a.halves[0] == b.halves[0] && a.halves[1] == b.halves[1];
}

#endif
