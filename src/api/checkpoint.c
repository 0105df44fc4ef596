#include "api/checkpoint.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct ty_checkpoint {
    const char *path;
    ty_log log;
    ty_canvas *canvas;
    ty_tile_header header;
    double interval;

    atomic_bool busy; /* The rest belongs to the thread that set it. */
    bool *saved;      /* For each tile. */
    off_t sound_size; /* What follows in the file is torn, or of another picture. */
    double due;
    bool warned;
};

static void digest_layout(ty_digest *digest, const ty_layout *layout)
{
    const double parts[] = {layout->bits,   layout->grey,   layout->alpha,
                            layout->mattes, layout->dither, layout->file.gamma};
    ty_digest_bytes(digest, parts, sizeof parts);
}

static void read_tiles(ty_checkpoint *self, FILE *in, bool resume)
{
    ty_tile_record record;
    self->sound_size = ftello(in);
    while (ty_tiles_read(in, self->canvas, &record) && record.head.number != TY_LAST_TILE) {
        self->saved[record.head.number] = true;
        self->sound_size = ftello(in);
        if (resume)
            ty_canvas_set_tile(self->canvas, record.head.number, record.bytes);
    }
}

/* Tiles come out the same every time, so those of a run that is not continued still hold. */
static void read_file(ty_checkpoint *self, FILE *in, bool resume)
{
    ty_tile_header found;
    const char *fault = ty_tiles_read_header(in, TY_CHECKPOINT_MAGIC, &found);
    if (!fault && !ty_digest_equal(found.picture, self->header.picture))
        fault = "was made before the scene or its options changed";
    if (!fault)
        read_tiles(self, in, resume);
    if (fault && resume)
        ty_warn(&self->log, TY_NOWHERE, "the checkpoint '%s' is not used: it %s", self->path,
                fault);
    if (!fault && !resume)
        ty_warn(&self->log, TY_NOWHERE, "starting afresh, though +C would continue from '%s'",
                self->path);
}

ty_checkpoint *ty_checkpoint_open(tyndall_job *job, ty_arena *arena, ty_canvas *canvas)
{
    ty_checkpoint *self = TY_NEW(arena, ty_checkpoint);
    self->path = job->checkpoint;
    self->log = ty_job_log(job);
    self->canvas = canvas;
    self->header = ty_tiles_describe(job, TY_CHECKPOINT_MAGIC);
    digest_layout(&self->header.picture, &canvas->layout);
    self->saved = TY_NEW_ARRAY(arena, bool, canvas->tile_count);
    self->interval = job->settings[TYNDALL_CHECKPOINT_SECONDS];
    self->due = ty_stats_clock() + self->interval;
    FILE *in = fopen(self->path, "rbe");
    if (in) {
        read_file(self, in, job->settings[TYNDALL_CONTINUE] != 0);
        fclose(in);
    }
    return self;
}

static size_t next_unsaved(const ty_checkpoint *self, size_t tile)
{
    const ty_canvas *canvas = self->canvas;
    while (tile < canvas->tile_count && (self->saved[tile] || !ty_canvas_has(canvas, tile) ||
                                         ty_canvas_tile_size(canvas, tile) == 0))
        tile++;
    return tile;
}

static bool append(ty_checkpoint *self, FILE *out)
{
    if (ftruncate(fileno(out), self->sound_size) != 0 ||
        (self->sound_size == 0 && !ty_tiles_write_header(out, &self->header)))
        return false;
    for (size_t tile = 0; (tile = next_unsaved(self, tile)) < self->canvas->tile_count;) {
        if (!ty_tiles_write(out, self->canvas, tile) || fflush(out) != 0)
            return false;
        self->saved[tile] = true;
        self->sound_size = ftello(out);
    }
    return fsync(fileno(out)) == 0;
}

void ty_checkpoint_save(ty_checkpoint *self)
{
    if (next_unsaved(self, 0) == self->canvas->tile_count)
        return;
    int descriptor = open(self->path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666);
    FILE *out = descriptor < 0 ? NULL : fdopen(descriptor, "ab");
    if (!(out && append(self, out)) && !self->warned) {
        ty_warn(&self->log, TY_NOWHERE, "cannot write the checkpoint '%s': %s", self->path,
                strerror(errno));
        self->warned = true;
    }
    if (out)
        fclose(out);
    if (out && self->sound_size == 0)
        unlink(self->path);
}

void ty_checkpoint_tend(ty_checkpoint *self)
{
    if (atomic_exchange(&self->busy, true))
        return;
    if (ty_stats_clock() >= self->due) {
        ty_checkpoint_save(self);
        self->due = ty_stats_clock() + self->interval;
    }
    self->busy = false;
}
