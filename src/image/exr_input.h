/* What the parts of the OpenEXR reader share. */
#ifndef TY_IMAGE_EXR_INPUT_H
#define TY_IMAGE_EXR_INPUT_H

#include "base/monitor.h"
#include "image/exr.h"
#include "image/reader.h"

/* The channels of one part of a file whose names start alike, such as "ViewLayer.Combined.R". */
typedef struct ty_exr_layer {
    int part;
    const char *prefix; /* Empty, or up to and with the last dot. */
    const exr_attr_chlist_t *part_channels;
    bool has_rgb; /* Any of the three. Otherwise it has luminance. */
    bool has_chroma, has_alpha;
} ty_exr_layer;

typedef struct ty_exr_input {
    ty_reader *reader;
    exr_context_t exr;
    ty_exr_layer layer;
    exr_compression_t compression;
    int32_t tile_width, tile_height;  /* Zero for scan lines. */
    TY_LIST(exr_chunk_info_t) chunks; /* Those of the finest level, from the top left. */
} ty_exr_input;

/* The layer that holds the picture. Fails if there is none, or no telling which. */
ty_exr_layer ty_exr_choose_layer(ty_reader *reader, exr_const_context_t exr);

/* What follows the layer's prefix in a channel's name, or NULL if it starts otherwise. */
const char *ty_exr_name_in_layer(const ty_exr_layer *layer, const char *name);

/* Fills the image's samples through the C++ library, at the precision of half floats. */
void ty_exr_read_rgba(const ty_exr_input *input, float *samples);

static inline bool ty_exr_is_dwa(exr_compression_t compression)
{
    return compression == EXR_COMPRESSION_DWAA || compression == EXR_COMPRESSION_DWAB;
}

#endif
