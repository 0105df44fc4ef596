/* Patterns, warps, blend maps, pigments and normals, as plain data. A density is a pigment.
 *
 * All are immutable once built, and shared by pointer. A member is a `float` where POV-Ray rounds
 * it to single precision. */
#ifndef TY_FIELD_PATTERN_H
#define TY_FIELD_PATTERN_H

#include "base/arena.h"
#include "base/color.h"
#include "base/transform.h"
#include "image/transfer.h"

struct ty_function;
struct ty_grid;
struct ty_image;
struct ty_texture;
typedef struct ty_pigment ty_pigment;
typedef struct ty_normal ty_normal;

typedef struct ty_turbulence {
    ty_vec3 amount;
    int octaves; /* Used as 1 to TY_MOST_OCTAVES. */
    float lambda, omega;
} ty_turbulence;

enum { TY_MOST_OCTAVES = 10 };

#define TY_DEFAULT_TURBULENCE ((ty_turbulence){.octaves = 6, .lambda = 2, .omega = 0.5f})

typedef enum ty_warp_kind {
    TY_WARP_TRANSFORM,
    TY_WARP_TURBULENCE,
    TY_WARP_REPEAT,
    TY_WARP_BLACK_HOLE,
    TY_WARP_PLANAR,
    TY_WARP_CYLINDRICAL,
    TY_WARP_SPHERICAL,
    TY_WARP_TOROIDAL,
    TY_WARP_CUBIC
} ty_warp_kind;

/* Values as written; compiling normalises and adjusts them. */
typedef struct ty_warp {
    ty_warp_kind kind;
    const struct ty_warp *earlier; /* The list runs from the last written to the first. */
    union {
        ty_transform transform;
        ty_turbulence turbulence;
        struct {
            int axis;
            float width;
            ty_vec3 flip, offset;
        } repeat;
        struct {
            ty_vec3 centre, repeat, turbulence;
            double radius, strength, falloff;
            bool inverse;
            int type;
        } hole;
        struct {
            ty_vec3 orientation;
            double dist_exp, major_radius, distance; /* `distance` is the planar warp's. */
        } mapping;
    };
} ty_warp;

ty_warp ty_warp_default(ty_warp_kind kind);

/* Each returns a longer list and leaves the old one (NULL if empty) as it was. */
const ty_warp *ty_warps_add(ty_arena *arena, const ty_warp *warps, const ty_warp *warp);
const ty_warp *ty_warps_transform(ty_arena *arena, const ty_warp *warps, const ty_transform *by);

/* All the transforms of a list together, without its other warps. */
ty_transform ty_warps_frame(const ty_warp *warps);

typedef enum ty_projection {
    TY_PROJECT_PLANAR = 0,
    TY_PROJECT_SPHERICAL = 1,
    TY_PROJECT_CYLINDRICAL = 2,
    TY_PROJECT_TOROIDAL = 5,
    TY_PROJECT_ANGULAR = 7 /* A light probe, with +z at its centre (Debevec 1998). */
} ty_projection;

/* What `filter` and `transmit` set for one entry of an image's palette. */
typedef struct ty_palette_change {
    unsigned index;
    bool transmit; /* Otherwise filter. */
    float value;
} ty_palette_change;

/* An image as an image_map, image_pattern, bump_map or material_map uses it. */
typedef struct ty_picture {
    const struct ty_image *image;
    ty_decoding decoding;
    ty_projection projection; /* map_type */
    int interpolation;        /* 0, 2, 3 or 4. */
    bool premultiplied;       /* An image_map divides the decoded colour by alpha. */
    bool once, use_alpha, use_index;
    float filter_all, transmit_all;
    bool alpha_scales_all; /* Those two act on what alpha leaves, instead of adding to it. */
    const ty_palette_change *changes;
    size_t change_count;
    double repeat[2], offset[2]; /* The image is read at (u, v) times `repeat`, less `offset`. */
} ty_picture;

/* The object pattern's solid. `contains` is called from any thread, and is false outside `box`. */
typedef struct ty_region {
    bool (*contains)(const void *solid, ty_vec3 point);
    const void *solid;
    ty_box box;
    int depth; /* How far `contains` may recurse, in levels of CSG. */
} ty_region;

/* The signed distance to a solid's surface, positive inside. A value v of the grid stands for
 * (v - 1/2) * scale, and the first voxel is at the box's low corner. */
typedef struct ty_distance_grid {
    const struct ty_grid *grid;
    ty_box box;
    double scale;
    double spacing; /* The error is about half of it, and more at a corner between the nodes. */
} ty_distance_grid;

/* X(name, keyword, length of its list if it is a block pattern) */
#define TY_PATTERNS(X)                       \
    X(PLAIN, "color", 0)                     \
    X(AVERAGE, "average", 0)                 \
    X(UV_MAPPING, "uv_mapping", 0)           \
    X(IMAGE_MAP, "image_map", 0)             \
    X(BUMP_MAP, "bump_map", 0)               \
    X(MATERIAL_MAP, "material_map", 0)       \
    X(USER_DEFINED, "user_defined", 0)       \
    X(AGATE, "agate", 0)                     \
    X(AOI, "aoi", 0)                         \
    X(BILLOWS, "billows", 0)                 \
    X(BOXED, "boxed", 0)                     \
    X(BOZO, "bozo", 0)                       \
    X(BRICK, "brick", 2)                     \
    X(BUMPS, "bumps", 0)                     \
    X(CELLS, "cells", 0)                     \
    X(CHECKER, "checker", 2)                 \
    X(CRACKLE, "crackle", 0)                 \
    X(CUBIC, "cubic", 6)                     \
    X(CYLINDRICAL, "cylindrical", 0)         \
    X(DENSITY_FILE, "density_file", 0)       \
    X(DENTS, "dents", 0)                     \
    X(FACETS, "facets", 0)                   \
    X(FUNCTION, "function", 0)               \
    X(GRADIENT, "gradient", 0)               \
    X(GRANITE, "granite", 0)                 \
    X(HEXAGON, "hexagon", 3)                 \
    X(IMAGE, "image_pattern", 0)             \
    X(JULIA, "julia", 0)                     \
    X(LEOPARD, "leopard", 0)                 \
    X(MAGNET, "magnet", 0)                   \
    X(MANDEL, "mandel", 0)                   \
    X(MARBLE, "marble", 0)                   \
    X(OBJECT, "object", 2)                   \
    X(ONION, "onion", 0)                     \
    X(PAVEMENT, "pavement", 0)               \
    X(PIGMENT, "pigment_pattern", 0)         \
    X(PLANAR, "planar", 0)                   \
    X(QUILTED, "quilted", 0)                 \
    X(RADIAL, "radial", 0)                   \
    X(RIPPLES, "ripples", 0)                 \
    X(SIGNED_DISTANCE, "signed_distance", 0) \
    X(SLOPE, "slope", 0)                     \
    X(SPHERICAL, "spherical", 0)             \
    X(SPIRAL1, "spiral1", 0)                 \
    X(SPIRAL2, "spiral2", 0)                 \
    X(SPOTTED, "spotted", 0)                 \
    X(SQUARE, "square", 4)                   \
    X(TILING, "tiling", 0)                   \
    X(TRIANGULAR, "triangular", 6)           \
    X(VIEW_WIDTH, "view_width", 0)           \
    X(WAVES, "waves", 0)                     \
    X(WOOD, "wood", 0)                       \
    X(WRINKLES, "wrinkles", 0)

#define TY_PATTERN_ENUMERATOR(name, keyword, blocks) TY_PATTERN_##name,
typedef enum ty_pattern_kind {
    TY_PATTERNS(TY_PATTERN_ENUMERATOR) TY_PATTERN_COUNT
} ty_pattern_kind;

typedef enum ty_wave {
    TY_WAVE_RAMP,
    TY_WAVE_TRIANGLE,
    TY_WAVE_SINE,
    TY_WAVE_SCALLOP,
    TY_WAVE_CUBIC,
    TY_WAVE_POLY,
    TY_WAVE_RAW /* The value as it is: not wrapped, and without frequency and phase. */
} ty_wave;

typedef struct ty_crackle {
    ty_vec3 form;
    double metric, offset;
    bool solid;
    unsigned periods[3]; /* In cells; 0 along an axis on which it does not repeat. */
} ty_crackle;

enum { TY_LAST_TILING = 27 };

typedef struct ty_pavement {
    int sides, tiles, number;
    int exterior, interior, form; /* The styles of tips, of concave corners and of other ones. */
} ty_pavement;

/* How many pavements there are of so many polygons with so many sides. */
int ty_pavement_count(int sides, int tiles);

/* mandel, julia and magnet. */
typedef struct ty_fractal {
    int iterations, exponent;
    int magnet_type;   /* 1 or 2. */
    bool magnet_julia; /* `magnet N julia`, not `magnet N mandel`. */
    double seed[2];    /* Julia's constant. */
    int exterior, interior;
    double exterior_factor, interior_factor;
} ty_fractal;

/* Vectors as written. A range with low == high was not given. */
typedef struct ty_slope {
    ty_vec3 direction, altitude;
    ty_range slope_range, altitude_range;
    bool point_at; /* `direction` is then the point. */
} ty_slope;

typedef struct ty_pattern {
    ty_pattern_kind kind;
    const ty_warp *warps;
    ty_turbulence turbulence; /* The bare one. */
    float frequency, phase;
    ty_wave wave;
    float wave_exponent;
    int noise_generator; /* 0 for the scene's. */
    union {
        float agate_turb;
        int arms;                           /* spiral1, spiral2 */
        ty_vec3 gradient;                   /* As written. */
        const struct ty_function *function; /* Of x, y and z. */
        const ty_pigment *pigment;          /* pigment_pattern */
        const ty_picture *picture;          /* image_map, image_pattern, bump_map, material_map */
        const ty_region *region;            /* object */
        const struct ty_function *const *channels; /* user_defined: five, each NULL for 0. */
        int tiling;
        ty_crackle crackle;
        ty_fractal fractal;
        ty_slope slope;
        struct {
            ty_vec3 size;
            float mortar;
        } brick;
        struct {
            float control0, control1;
        } quilted;
        struct {
            const struct ty_grid *grid;
            int interpolation;
            const ty_box
                *box; /* What the grid of a fluid fills; NULL for a file, in the unit cube. */
        } density_file;
        const ty_distance_grid *signed_distance;
        struct {
            double size, coords, metric;
        } facets;
        ty_pavement pavement;
    };
} ty_pattern;

/* TY_PATTERN_PLAIN, with no warps and every modifier at its default. */
ty_pattern ty_pattern_default(void);

/* Sets the kind and its parameters' defaults, and the frequency and wave form where the kind has
 * its own. Warps and other modifiers stay. */
void ty_pattern_choose(ty_pattern *pattern, ty_pattern_kind kind);

const char *ty_pattern_name(ty_pattern_kind kind);

/* The length of a block pattern's list; 0 for any other pattern. */
int ty_pattern_blocks(ty_pattern_kind kind);

typedef enum ty_map_kind {
    TY_MAP_COLOR,
    TY_MAP_PIGMENT, /* Also density_map. */
    TY_MAP_SLOPE,
    TY_MAP_NORMAL,
    TY_MAP_TEXTURE
} ty_map_kind;

typedef struct ty_map_entry {
    float position; /* A weight under `average`; 0, 1, 2... in a block pattern's list. */
    union {
        ty_color color;
        const ty_pigment *pigment;
        struct {
            double height, slope;
        };
        const ty_normal *normal;
        const struct ty_texture *texture;
    };
} ty_map_entry;

/* The space in which a map's colours are interpolated, numbered as in the scene language. */
typedef enum ty_blend_mode {
    TY_BLEND_WORKING, /* That of the scene's numbers. */
    TY_BLEND_LINEAR,
    TY_BLEND_GAMMA,
    TY_BLEND_BRIGHTNESS /* The hue as in linear light, and the brightness under the gamma. */
} ty_blend_mode;

typedef struct ty_blend_space {
    ty_blend_mode mode;
    double gamma;
    ty_transfer working; /* The scene's curve. */
} ty_blend_space;

typedef struct ty_map {
    ty_map_kind kind;
    size_t count; /* At least 1. */
    const ty_map_entry *entries;
    ty_blend_space space;
} ty_map;

/* Entry `first` counts for 1 - weight, and `second` for weight. They are equal if there is one. */
typedef struct ty_blend {
    size_t first, second;
    double weight;
} ty_blend;

ty_blend ty_map_find(const ty_map *map, double value);

/* The colours of a pigment or density that has no map. They also complete a short block list. */
const ty_map *ty_map_default(const ty_pattern *pattern);

/* Under TY_PATTERN_UV_MAPPING, the map of a pigment or normal holds the one inner entry. */
struct ty_pigment {
    ty_pattern pattern;
    ty_color color;              /* For TY_PATTERN_PLAIN. */
    const ty_map *map;           /* Colours or pigments; NULL for the default. */
    const ty_color *quick_color; /* May be NULL. */
};

struct ty_normal {
    ty_pattern pattern;     /* TY_PATTERN_PLAIN leaves the surface as it is. */
    float amount, accuracy; /* 0.5 and 0.02 by default. */
    bool no_bump_scale;
    const ty_map *map; /* Slopes or normals; may be NULL. */
};

ty_pigment ty_pigment_plain(ty_color color);
ty_normal ty_normal_default(void);

#endif
