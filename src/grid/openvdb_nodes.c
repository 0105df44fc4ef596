#include "grid/openvdb_nodes.h"

#include <stdlib.h>
#include <zlib.h>

#include "grid/blosc_data.h"

enum {
    MOST_LISTED = TY_VDB_MOST_PARTS * sizeof(double),
    MOST_STORED = 2 * MOST_LISTED, /* Compression may lengthen data, but by far less than this. */
    MASK_SIZE = TY_VDB_MOST_PARTS / 8
};

typedef struct node_reader {
    ty_reader *reader;
    ty_openvdb_encoding encoding;
    const ty_blosc *blosc; /* NULL unless the values are read, and need it. */
    ty_vdb_tree *tree;
    float background;
    TY_LIST(ty_vdb_index) leaves;

    /* The values of the latest node: as stored, once expanded, and one for each part. */
    uint8_t *stored, *listed;
    float *values;
} node_reader;

void ty_openvdb_skip(ty_reader *reader, uint64_t size)
{
    if (size > reader->size - (uint64_t)ftello(reader->file))
        ty_reader_fail(reader, "the file ends too soon");
    fseeko(reader->file, (off_t)size, SEEK_CUR);
}

static void require(const node_reader *n, bool sound)
{
    if (!sound)
        ty_reader_fail(n->reader, "a grid's tree is damaged");
}

static void take_unless_passing(const node_reader *n, void *bytes, size_t size)
{
    if (n->tree)
        ty_reader_take(n->reader, bytes, size);
    else
        ty_openvdb_skip(n->reader, size);
}

static float take_value(const node_reader *n)
{
    uint8_t bytes[sizeof(double)];
    take_unless_passing(n, bytes, n->encoding.value_size);
    return n->tree ? ty_vdb_real(bytes, n->encoding.value_size) : 0;
}

static void expand(const node_reader *n, size_t stored_size, size_t size)
{
    uLongf length = size;
    if (n->encoding.compression & TY_OPENVDB_BLOSC)
        ty_blosc_expand(n->blosc, (ty_blosc_data){n->stored, stored_size, size}, n->listed);
    else if (uncompress(n->listed, &length, n->stored, stored_size) != Z_OK || length != size)
        ty_reader_fail(n->reader, "its compressed data is damaged");
}

/* In a compressed grid a list follows its own length, which is negative if it was left plain. An
 * empty list of halves has no length. */
static void take_list(const node_reader *n, size_t count)
{
    const ty_openvdb_encoding *encoding = &n->encoding;
    size_t size = count * encoding->listed_size;
    int64_t length = -(int64_t)size;
    if (encoding->compression & (TY_OPENVDB_ZIP | TY_OPENVDB_BLOSC) &&
        (count > 0 || encoding->listed_size == encoding->value_size))
        ty_reader_take(n->reader, &length, sizeof length);
    require(n, length == -(int64_t)size || (length > 0 && (length <= MOST_STORED || !n->tree)));
    take_unless_passing(n, length > 0 ? n->stored : n->listed, (size_t)llabs(length));
    if (n->tree && length > 0 && count > 0)
        expand(n, (size_t)length, size);
}

static size_t count_on(const uint8_t *mask, size_t parts)
{
    size_t count = 0;
    for (uint64_t word = 0, at = 0; at < parts / 8; at += sizeof word) {
        memcpy(&word, mask + at, sizeof word);
        count += (size_t)__builtin_popcountll(word);
    }
    return count;
}

static void take_values(const node_reader *n, size_t parts, const uint8_t *active)
{
    ty_openvdb_inactive kind = ty_reader_byte(n->reader);
    require(n, kind <= TY_INACTIVE_LISTED);
    float inactive[] = {kind == TY_INACTIVE_BACKGROUND ? n->background : -n->background,
                        n->background};
    if (kind == TY_INACTIVE_ONE_VALUE || kind == TY_INACTIVE_VALUE_OR_BACKGROUND ||
        kind == TY_INACTIVE_TWO_VALUES)
        inactive[0] = take_value(n);
    if (kind == TY_INACTIVE_TWO_VALUES)
        inactive[1] = take_value(n);
    uint8_t selection[MASK_SIZE];
    bool selects = kind >= TY_INACTIVE_EITHER_BACKGROUND && kind <= TY_INACTIVE_TWO_VALUES;
    if (selects)
        ty_reader_take(n->reader, selection, parts / 8);

    bool lists_all =
        kind == TY_INACTIVE_LISTED || !(n->encoding.compression & TY_OPENVDB_ACTIVE_MASK);
    take_list(n, lists_all ? parts : count_on(active, parts));
    size_t size = n->encoding.listed_size;
    for (size_t i = 0, listed = 0; i < parts && n->tree; i++)
        n->values[i] = lists_all || ty_vdb_is_on(active, i)
                           ? ty_vdb_real(n->listed + listed++ * size, size)
                           : inactive[selects && ty_vdb_is_on(selection, i)];
}

/* Of a leaf there is only its mask, which comes again with its voxels. */
static void take_node(node_reader *n, int level, ty_vdb_index origin)
{
    size_t parts = ty_vdb_part_count(level);
    uint8_t children[MASK_SIZE], active[MASK_SIZE];
    if (level == TY_VDB_LEAF) {
        ty_reader_take(n->reader, active, parts / 8);
        TY_PUSH(&n->reader->scratch, n->leaves) = origin;
        return;
    }
    ty_check_cancel(n->reader->arena->errors);
    ty_reader_take(n->reader, children, parts / 8);
    ty_reader_take(n->reader, active, parts / 8);
    take_values(n, parts, active);
    for (size_t i = 0; i < parts && n->tree; i++)
        if (!ty_vdb_is_on(children, i))
            ty_vdb_tree_add_tile(n->tree, ty_vdb_part_origin(level, origin, i),
                                 ty_vdb_levels[level].part_width, n->values[i],
                                 ty_vdb_is_on(active, i));
    for (size_t i = 0; i < parts; i++)
        if (ty_vdb_is_on(children, i))
            take_node(n, level + 1, ty_vdb_part_origin(level, origin, i));
}

static ty_vdb_index take_origin(const node_reader *n)
{
    ty_vdb_index origin;
    ty_reader_take(n->reader, &origin, sizeof origin);
    require(n, (origin.at[0] | origin.at[1] | origin.at[2]) % TY_VDB_UPPER_WIDTH == 0);
    return origin;
}

static void take_root(node_reader *n)
{
    require(n, ty_reader_number(n->reader, 4) == 1); /* The buffers of each leaf. */
    n->background = take_value(n);
    if (n->tree)
        ty_vdb_tree_set_background(n->tree, n->background);
    uint32_t tiles = ty_reader_number(n->reader, 4), children = ty_reader_number(n->reader, 4);
    for (uint32_t i = 0; i < tiles; i++) {
        ty_vdb_index origin = take_origin(n);
        float value = take_value(n);
        bool active = ty_reader_byte(n->reader);
        if (n->tree)
            ty_vdb_tree_add_tile(n->tree, origin, TY_VDB_UPPER_WIDTH, value, active);
    }
    for (uint32_t i = 0; i < children; i++)
        take_node(n, TY_VDB_UPPER, take_origin(n));
}

void ty_openvdb_read_nodes(ty_reader *reader, ty_openvdb_encoding encoding, ty_vdb_tree *tree)
{
    node_reader n = {.reader = reader, .encoding = encoding, .tree = tree};
    if (tree) {
        n.blosc = encoding.compression & TY_OPENVDB_BLOSC ? ty_blosc_load(reader) : NULL;
        n.stored = TY_NEW_ARRAY(&reader->scratch, uint8_t, MOST_STORED);
        n.listed = TY_NEW_ARRAY(&reader->scratch, uint8_t, MOST_LISTED);
        n.values = TY_NEW_ARRAY(&reader->scratch, float, TY_VDB_MOST_PARTS);
    }
    take_root(&n);
    for (size_t i = 0; i < n.leaves.count; i++) {
        uint8_t active[TY_GRID_TILE_VOXELS / 8];
        ty_reader_take(reader, active, sizeof active);
        take_values(&n, TY_GRID_TILE_VOXELS, active);
        if (tree)
            ty_vdb_tree_add_leaf(tree, n.leaves.items[i], n.values, active);
    }
}
