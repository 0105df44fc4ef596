/* What a file seems to hold, by its first bytes. */
#ifndef TY_BASE_SIGNATURES_H
#define TY_BASE_SIGNATURES_H

typedef enum ty_contents {
    TY_CONTENTS_UNKNOWN,
    TY_CONTENTS_PICTURE,    /* In a format that Tyndall writes, or a shard. */
    TY_CONTENTS_PHOTOGRAPH, /* A JPEG with Exif data, which a camera writes and a renderer does not.
                             */
    TY_CONTENTS_FRAME_LIST,
    TY_CONTENTS_DECLARATIONS /* In the scene language. */
} ty_contents;

ty_contents ty_contents_of(const char *path);

#endif
