#include "image/writer.h"

#include <errno.h>

#include "base/vector.h"

void ty_writer_open(ty_writer *writer, struct ty_monitor *monitor)
{
    writer->errors.monitor = monitor;
    pthread_mutex_init(&writer->lock, NULL);
    writer->arena.errors = &writer->errors;
}

void ty_writer_put(ty_writer *writer, const void *bytes, size_t size)
{
    if (fwrite(bytes, 1, size, writer->out) != size)
        ty_fail(&writer->errors, TY_NOWHERE, "%s", strerror(errno));
}

typedef struct turn {
    ty_writer *writer;
    int bottom;
} turn;

static void write_rows(void *context)
{
    const turn *own = context;
    ty_writer *writer = own->writer;
    writer->format->write(writer, writer->rows_written, own->bottom);
    writer->rows_written = own->bottom;
    if (own->bottom == writer->canvas->layout.height && fflush(writer->out) != 0)
        ty_fail(&writer->errors, TY_NOWHERE, "%s", strerror(errno));
}

/* Claims the rows that come next, if they are done and nobody is writing. */
static bool take_turn(turn *own)
{
    ty_writer *writer = own->writer;
    const ty_canvas *canvas = writer->canvas;
    while (writer->tiles_ready < canvas->tile_count && ty_canvas_has(canvas, writer->tiles_ready))
        writer->tiles_ready++;
    int bands = (int)(writer->tiles_ready / canvas->columns);
    own->bottom = (int)ty_min(bands * TY_TILE_SIZE, canvas->layout.height);
    if (writer->busy || writer->failed || own->bottom == writer->rows_written)
        return false;
    writer->busy = true;
    return true;
}

bool ty_writer_advance(ty_writer *writer)
{
    pthread_mutex_lock(&writer->lock);
    for (turn own = {writer, 0}; take_turn(&own);) {
        pthread_mutex_unlock(&writer->lock);
        bool written = ty_protect(&writer->errors, write_rows, &own);
        pthread_mutex_lock(&writer->lock);
        writer->failed = !written;
        writer->busy = false;
    }
    bool sound = !writer->failed;
    pthread_mutex_unlock(&writer->lock);
    return sound;
}

void ty_writer_close(ty_writer *writer)
{
    if (writer->state && writer->format->close)
        writer->format->close(writer);
    ty_arena_free(&writer->arena);
    pthread_mutex_destroy(&writer->lock);
}
