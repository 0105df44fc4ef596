#include "base/prepass.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { VERSION = 1 };

typedef struct header {
    char magic[8];
    ty_digest key, checksum;
} header;

/* In the file, a piece is its size in 64 bits and then its bytes. */
typedef struct piece {
    uint64_t size;
    const char *bytes;
} piece;

struct ty_prepass {
    ty_arena *arena;
    ty_cache_name name;
    ty_log log;
    TY_LIST(piece) pieces;
    bool has_begun, is_loaded;
    int claim;   /* From ty_cache_claim(), or -1. */
    size_t next; /* Of the loaded pieces. */
};

static header header_of(const ty_prepass *self)
{
    header head = {"TYPREP", .key = self->name.key};
    for (const piece *own = self->pieces.items; own < TY_END(self->pieces); own++)
        ty_digest_bulk(&head.checksum, own->bytes, own->size);
    return head;
}

/* Finds the pieces in a file's bytes, and returns whether they are sound. */
static bool take_apart(ty_prepass *self, const char *bytes, size_t size)
{
    size_t at = sizeof(header);
    for (piece own; at + sizeof own.size <= size; at += own.size) {
        memcpy(&own.size, bytes + at, sizeof own.size);
        at += sizeof own.size;
        if (own.size > size - at)
            return false;
        own.bytes = bytes + at;
        TY_PUSH(self->arena, self->pieces) = own;
    }
    header expected = header_of(self);
    return at == size && memcmp(bytes, &expected, sizeof expected) == 0;
}

static void load(ty_prepass *self)
{
    const char *path = ty_cache_path(self->arena, &self->name);
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    char *bytes = ty_arena_alloc(self->arena, (size_t)status.st_size, 1);
    FILE *file = ty_cache_open(path);
    if (!file)
        return;
    size_t size = fread(bytes, 1, (size_t)status.st_size, file);
    fclose(file);
    self->is_loaded = take_apart(self, bytes, size);
    if (self->is_loaded)
        return;
    ty_cache_discard(path, &self->log, TY_NOWHERE);
    self->pieces.count = 0;
}

ty_prepass *ty_prepass_open(ty_arena *arena, const char *folder, ty_digest key, ty_log log)
{
    ty_prepass *self = TY_NEW(arena, ty_prepass);
    *self = (ty_prepass){
        ty_arena_nest(arena), {folder, TY_CACHE_PREPASS, key, VERSION}, .log = log, .claim = -1};
    return self;
}

/* The second look finds what another shard has kept since the first. */
void ty_prepass_begin(ty_prepass *prepass)
{
    if (!prepass || prepass->has_begun)
        return;
    prepass->has_begun = true;
    load(prepass);
    if (prepass->is_loaded)
        return;
    prepass->claim = ty_cache_claim(prepass->arena, &prepass->name);
    load(prepass);
}

bool ty_prepass_is_loaded(const ty_prepass *prepass)
{
    return prepass && prepass->is_loaded;
}

void ty_prepass_exchange(ty_prepass *prepass, void *bytes, size_t size)
{
    if (!prepass || size == 0)
        return;
    if (!prepass->is_loaded) {
        piece own = {size, ty_arena_copy(prepass->arena, bytes, size, 1)};
        TY_PUSH(prepass->arena, prepass->pieces) = own;
    } else if (prepass->next < prepass->pieces.count &&
               prepass->pieces.items[prepass->next].size == size) {
        memcpy(bytes, prepass->pieces.items[prepass->next++].bytes, size);
    } else {
        ty_fail(prepass->arena->errors, TY_NOWHERE,
                "the cache file '%s' is not of this picture; remove it",
                ty_cache_path(prepass->arena, &prepass->name));
    }
}

static bool write_pieces(const void *context, FILE *file)
{
    const ty_prepass *self = context;
    header head = header_of(self);
    bool written = fwrite(&head, sizeof head, 1, file) == 1;
    for (const piece *own = self->pieces.items; own < TY_END(self->pieces) && written; own++)
        written = fwrite(&own->size, sizeof own->size, 1, file) == 1 &&
                  fwrite(own->bytes, own->size, 1, file) == 1;
    return written;
}

void ty_prepass_close(ty_prepass *prepass)
{
    if (!prepass)
        return;
    if (!prepass->is_loaded && prepass->pieces.count > 0 &&
        !ty_cache_keep(prepass->arena, &prepass->name, write_pieces, prepass))
        ty_warn(&prepass->log, TY_NOWHERE, "cannot keep the light for other shards in '%s': %s",
                prepass->name.folder, strerror(errno));
    ty_prepass_release(prepass);
}

void ty_prepass_release(ty_prepass *prepass)
{
    if (!prepass)
        return;
    if (prepass->claim >= 0)
        close(prepass->claim);
    prepass->claim = -1;
    ty_arena_free(prepass->arena);
}
