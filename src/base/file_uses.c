#include "base/file_uses.h"

#include <limits.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 64 };

static bool is_free(const ty_file_use *slot)
{
    return ty_digest_equal(slot->key, (ty_digest){0});
}

/* The slot that holds the key, or else the free one where it belongs. */
static ty_file_use *slot_of(const ty_file_uses *uses, ty_digest key)
{
    for (size_t i = key.halves[0];; i++) {
        ty_file_use *slot = &uses->slots[i & (uses->capacity - 1)];
        if (is_free(slot) || ty_digest_equal(slot->key, key))
            return slot;
    }
}

static void grow(ty_file_uses *uses)
{
    const ty_file_use *old = uses->slots;
    size_t count = uses->capacity, capacity = count > 0 ? 2 * count : FIRST_CAPACITY;
    uses->slots = TY_NEW_ARRAY(&uses->arena, ty_file_use, capacity);
    uses->capacity = capacity;
    for (size_t i = 0; i < count; i++)
        if (!is_free(&old[i]))
            *slot_of(uses, old[i].key) = old[i];
}

static ty_file_use *entry(ty_file_uses *uses, ty_digest key)
{
    if (2 * uses->count >= uses->capacity)
        grow(uses);
    ty_file_use *slot = slot_of(uses, key);
    uses->count += is_free(slot);
    slot->key = key;
    return slot;
}

ty_file_use *ty_file_uses_input(ty_file_uses *uses, const struct stat *status)
{
    const int64_t facts[] = {(int64_t)status->st_dev, (int64_t)status->st_ino,
                             status->st_mtim.tv_sec, status->st_mtim.tv_nsec};
    ty_digest key = {0};
    ty_digest_bytes(&key, facts, sizeof facts);
    return entry(uses, key);
}

ty_file_use *ty_file_uses_output(ty_file_uses *uses, const char *real)
{
    return entry(uses, ty_digest_of(real));
}

ty_file_use *ty_file_uses_note_input(ty_file_uses *uses, const char *path, ty_input_kind kind)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    ty_file_use *use = ty_file_uses_input(uses, &status);
    use->input = kind > use->input ? kind : use->input;
    return use;
}

bool ty_file_uses_has_read(const ty_file_uses *uses, const char *path)
{
    for (size_t i = 0; i < uses->read.count; i++)
        if (strcmp(uses->read.items[i].path, path) == 0)
            return true;
    return false;
}

bool ty_file_uses_is_generated(ty_file_uses *uses, const char *path)
{
    char real[PATH_MAX];
    return uses->capacity > 0 && realpath(path, real) &&
           slot_of(uses, ty_digest_of(real))->output >= TY_OUTPUT_SCRATCH;
}

void ty_file_uses_set_error_context(ty_file_uses *uses, ty_error_context *errors)
{
    uses->arena.errors = uses->parse_arena.errors = errors;
}

void ty_file_uses_begin_parse(ty_file_uses *uses)
{
    ty_arena_free(&uses->parse_arena);
    memset(&uses->read, 0, sizeof uses->read);
    memset(&uses->written, 0, sizeof uses->written);
    uses->parse++;
}

void ty_file_uses_free(ty_file_uses *uses)
{
    ty_arena_free(&uses->arena);
    ty_arena_free(&uses->parse_arena);
    *uses = (ty_file_uses){.arena = uses->arena, .parse_arena = uses->parse_arena};
}
