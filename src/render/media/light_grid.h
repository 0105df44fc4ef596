/* The density between a point and a bulb, for volumes of no special form.
 *
 * It is read from a quadtree of tiles, built on demand and shared by all threads. A tile is
 * replaced by four where it is too coarse, down to the size of a pixel at the point. What is read
 * depends on the point alone, never on which tiles were built before or on whether they were kept.
 */
#ifndef TY_RENDER_MEDIA_LIGHT_GRID_H
#define TY_RENDER_MEDIA_LIGHT_GRID_H

#include "render/media/state.h"

typedef struct ty_tile_table ty_tile_table;
typedef struct ty_tile_cursor ty_tile_cursor;

/* Once the table holds `budget` bytes, each thread keeps a few recent tiles of its own instead. */
ty_tile_table *ty_tile_table_create(ty_arena *arena, size_t budget);

ty_tile_cursor *ty_tile_cursor_create(ty_worker *worker);

/* Adds the integral of each channel of the density, for the points whose bit is set in `wanted`. */
void ty_light_grid_add(ty_media_cursor *cursor, const ty_volume *volume, const ty_bulb *bulb,
                       const ty_nodes *points, unsigned wanted, ty_octet columns[3]);

#endif
