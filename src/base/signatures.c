#include "base/signatures.h"

#include <stdio.h>
#include <string.h>

/* Targa has no signature, but its first three bytes are fixed. */
static const struct {
    const char *bytes;
    size_t size;
    ty_contents contents;
} signatures[] = {
    {"\x89PNG", 4, TY_CONTENTS_PICTURE},     {"\xff\xd8\xff", 3, TY_CONTENTS_PICTURE},
    {"P5\n", 3, TY_CONTENTS_PICTURE},        {"P6\n", 3, TY_CONTENTS_PICTURE},
    {"\0\0\x02", 3, TY_CONTENTS_PICTURE},    {"\0\0\x03", 3, TY_CONTENTS_PICTURE},
    {"\0\0\x0a", 3, TY_CONTENTS_PICTURE},    {"\0\0\x0b", 3, TY_CONTENTS_PICTURE},
    {"BM", 2, TY_CONTENTS_PICTURE},          {"#?R", 3, TY_CONTENTS_PICTURE},
    {"v/1\x01", 4, TY_CONTENTS_PICTURE},     {"TYSHARD", 7, TY_CONTENTS_PICTURE},
    {"TYFRAME", 7, TY_CONTENTS_FRAME_LIST},  {"#declare", 8, TY_CONTENTS_DECLARATIONS},
    {"#local", 6, TY_CONTENTS_DECLARATIONS}, {"#macro", 6, TY_CONTENTS_DECLARATIONS},
};

ty_contents ty_contents_of(const char *path)
{
    char start[64];
    FILE *file = fopen(path, "rbe");
    if (!file)
        return TY_CONTENTS_UNKNOWN;
    size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    if (memmem(start, size, "Exif", sizeof "Exif") && start[0] == '\xff')
        return TY_CONTENTS_PHOTOGRAPH;
    for (size_t i = 0; i < sizeof signatures / sizeof *signatures; i++)
        if (signatures[i].size <= size &&
            memcmp(start, signatures[i].bytes, signatures[i].size) == 0)
            return signatures[i].contents;
    return TY_CONTENTS_UNKNOWN;
}
