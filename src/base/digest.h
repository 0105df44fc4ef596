/* A 128-bit fingerprint of data, to tell inputs apart. It is no defence against forgery.
 * Checkpoints, shards and caches store digests, so the arithmetic must never change. */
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

/* The bytes alone. They may come in several calls, if all but the last give whole words. */
static inline void ty_digest_words(ty_digest *digest, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
        ty_digest_word(digest, word);
    }
}

static inline void ty_digest_bytes(ty_digest *digest, const void *bytes, size_t size)
{
    ty_digest_word(digest, size);
    ty_digest_words(digest, bytes, size);
}

/* For long data: eight chains that do not wait for one another. */
static inline void ty_digest_bulk(ty_digest *digest, const void *bytes, size_t size)
{
    uint64_t chains[8] = {0}, words[8];
    const char *at = bytes;
    for (; size >= sizeof words; size -= sizeof words, at += sizeof words) {
        memcpy(words, at, sizeof words);
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++)
            chains[i] = ty_mix(chains[i] + words[i] + 1);
    }
    ty_digest_bytes(digest, chains, sizeof chains);
    ty_digest_bytes(digest, at, size);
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
