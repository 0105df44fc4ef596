#include "base/archive.h"

#include <string.h>

static void append(ty_archive *self, const void *memory, size_t size)
{
    while (self->bytes.capacity - self->bytes.count < size)
        self->bytes.items = ty_arena_grow(self->arena, self->bytes.items, &self->bytes.capacity, 1);
    memcpy(TY_END(self->bytes), memory, size);
    self->bytes.count += size;
}

static void take(ty_archive *self, void *memory, size_t size)
{
    if (size > self->bytes.count - self->next)
        ty_fail(self->arena->errors, TY_NOWHERE,
                "the light in the cache folder is not that of this picture; empty the folder");
    memcpy(memory, self->bytes.items + self->next, size);
    self->next += size;
}

void ty_archive_exchange(ty_archive *archive, void *memory, size_t size)
{
    if (size == 0)
        return;
    if (archive->is_reading)
        take(archive, memory, size);
    else
        append(archive, memory, size);
}

bool ty_archive_flag(ty_archive *archive, bool flag)
{
    unsigned char byte = flag;
    ty_archive_exchange(archive, &byte, sizeof byte);
    return byte != 0;
}
