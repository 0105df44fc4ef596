#include "render/multiscatter/ratio_exchange.h"

static bool is_zero(const ty_ratio_sums *sums)
{
    const unsigned char *bytes = (const unsigned char *)sums;
    unsigned char any = 0;
    for (size_t i = 0; i < sizeof *sums; i++)
        any |= bytes[i];
    return any == 0;
}

/* In most fields, most cells have had no walk. They are left out. */
void ty_ratio_sums_exchange(ty_ratio_field *field, int x, int y, size_t count, ty_arena *arena,
                            ty_archive *archive)
{
    if (!ty_archive_flag(archive, __atomic_load_n(&field->rows[y], __ATOMIC_ACQUIRE) != NULL))
        return;
    ty_ratio_sums *first = ty_ratio_sums_at(field, x, y, arena);
    for (ty_ratio_sums *own = first; own < first + count; own++)
        if (ty_archive_flag(archive, !archive->is_reading && !is_zero(own)))
            ty_archive_exchange(archive, own, sizeof *own);
}

void ty_ratios_exchange(ty_ratio_field *field, ty_arena *arena, ty_archive *archive)
{
    size_t count = (size_t)field->width * (size_t)field->height;
    if (!ty_archive_flag(archive, field->ratios != NULL))
        return;
    if (!field->ratios)
        field->ratios = TY_NEW_ARRAY(arena, ty_ratio, count);
    ty_archive_exchange(archive, field->ratios, count * sizeof(ty_ratio));
}
