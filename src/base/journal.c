/* The file is a table with a slot for each entry, and then the entries in the order in which they
 * were finished. A slot is read and written only under a lock on its first byte. On NFS, taking a
 * lock also refreshes what the machine has cached of the file. */
#include "base/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/monitor.h"

typedef struct slot {
    uint64_t offset, size; /* The offset is 0 while the entry is missing. */
    ty_digest checksum;
} slot;

/* An entry with a greater number is always missing. */
enum { MOST_ENTRIES = 8192, TABLE_SIZE = MOST_ENTRIES * sizeof(slot) };

/* Entries start at multiples of this, so that no two machines write to one page. */
enum { PAGE = 4096 };

/* The locks on two spare bytes. The first is held to lengthen the file. Every process that has the
 * file open shares the second. */
enum { GROWTH_LOCK = 1, USE_LOCK = 2 };

/* A wait polls, so that it can be cancelled. Its pauses double from the first to the last. */
enum { FIRST_PAUSE_NS = 100000, LAST_PAUSE_NS = 6400000 };

struct ty_journal {
    const char *path;
    ty_digest key;
    int file;               /* -1 if it could not be opened. */
    pthread_mutex_t growth; /* A file's locks do not keep the threads of one process apart. */
    atomic_bool has_grown, was_damaged;
    atomic_int fault;
};

static off_t place_of(size_t entry)
{
    return (off_t)(entry * sizeof(slot));
}

/* Returns false only if another process is in the way, so a folder without locks still works. */
static bool set_lock(const ty_journal *self, off_t byte, short type)
{
    struct flock lock = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    return fcntl(self->file, F_OFD_SETLK, &lock) == 0 || (errno != EAGAIN && errno != EACCES);
}

/* Returns false if the work must stop. */
static bool await_lock(const ty_journal *self, off_t byte, short type,
                       const ty_error_context *errors)
{
    struct timespec pause = {.tv_nsec = FIRST_PAUSE_NS};
    while (!set_lock(self, byte, type)) {
        if (ty_must_stop(errors))
            return false;
        nanosleep(&pause, NULL);
        pause.tv_nsec *= pause.tv_nsec < LAST_PAUSE_NS ? 2 : 1;
    }
    return true;
}

static bool has_slot(const ty_journal *self, size_t entry)
{
    return self->file >= 0 && entry < MOST_ENTRIES;
}

static slot read_slot(const ty_journal *self, size_t entry)
{
    slot own;
    return pread(self->file, &own, sizeof own, place_of(entry)) == sizeof own ? own : (slot){0};
}

static bool write_slot(const ty_journal *self, size_t entry, slot own)
{
    return pwrite(self->file, &own, sizeof own, place_of(entry)) == sizeof own;
}

static ty_digest checksum_of(const ty_journal *self, size_t entry, const ty_archive *archive)
{
    ty_digest sum = self->key;
    ty_digest_word(&sum, entry);
    ty_digest_bulk(&sum, archive->bytes.items, archive->bytes.count);
    return sum;
}

static uint64_t file_size(const ty_journal *self)
{
    struct stat status;
    return fstat(self->file, &status) == 0 ? (uint64_t)status.st_size : 0;
}

ty_journal *ty_journal_open(ty_arena *arena, const ty_cache_name *name)
{
    ty_journal *self = TY_NEW(arena, ty_journal);
    *self =
        (ty_journal){ty_cache_path(arena, name), name->key, .growth = PTHREAD_MUTEX_INITIALIZER};
    ty_digest_word(&self->key, (uint64_t)name->number);
    self->file = ty_cache_open_shared(arena, name);
    self->fault = self->file < 0 ? errno : 0;
    set_lock(self, USE_LOCK, F_RDLCK);
    return self;
}

bool ty_journal_claim(ty_journal *journal, size_t entry)
{
    if (!has_slot(journal, entry))
        return true;
    if (!set_lock(journal, place_of(entry), F_WRLCK))
        return false;
    if (read_slot(journal, entry).offset == 0)
        return true;
    set_lock(journal, place_of(entry), F_UNLCK);
    return false;
}

static bool read_bytes(const ty_journal *self, slot own, ty_archive *archive)
{
    uint64_t size = file_size(self);
    if (own.offset > size || own.size > size - own.offset)
        return false;
    archive->bytes.items = ty_arena_reserve(archive->arena, own.size, 1);
    archive->bytes.count = own.size;
    archive->is_reading = true;
    return pread(self->file, archive->bytes.items, own.size, (off_t)own.offset) ==
           (ssize_t)own.size;
}

bool ty_journal_read(ty_journal *journal, size_t entry, ty_archive *archive)
{
    if (!has_slot(journal, entry))
        return false;
    if (!await_lock(journal, place_of(entry), F_RDLCK, archive->arena->errors))
        ty_fail_stopped(archive->arena->errors);
    slot own = read_slot(journal, entry);
    bool is_sound = own.offset != 0 && read_bytes(journal, own, archive) &&
                    ty_digest_equal(checksum_of(journal, entry, archive), own.checksum);
    if (own.offset != 0 && !is_sound) {
        journal->was_damaged = true;
        write_slot(journal, entry, (slot){0});
    }
    set_lock(journal, place_of(entry), F_UNLCK);
    return is_sound;
}

/* Each of the next three returns 0, or why it failed, as in errno. */
static int lengthen(const ty_journal *self, slot *own)
{
    uint64_t end = file_size(self);
    own->offset = end > TABLE_SIZE ? ty_parts_for(end, PAGE) * PAGE : TABLE_SIZE;
    if (own->offset + own->size > TY_CACHE_MOST_BYTES)
        return EFBIG;
    return ftruncate(self->file, (off_t)(own->offset + own->size)) == 0 ? 0 : errno;
}

static int find_room(ty_journal *self, slot *own, const ty_error_context *errors)
{
    pthread_mutex_lock(&self->growth);
    int fault = await_lock(self, GROWTH_LOCK, F_WRLCK, errors) ? lengthen(self, own) : ECANCELED;
    set_lock(self, GROWTH_LOCK, F_UNLCK);
    pthread_mutex_unlock(&self->growth);
    return fault;
}

static int append(ty_journal *self, size_t entry, const ty_archive *archive)
{
    slot own = {.size = archive->bytes.count, checksum_of(self, entry, archive)};
    int fault = find_room(self, &own, archive->arena->errors);
    if (fault != 0)
        return fault;
    self->has_grown = true;
    ssize_t written = pwrite(self->file, archive->bytes.items, own.size, (off_t)own.offset);
    if (written != (ssize_t)own.size)
        return written < 0 ? errno : ENOSPC;
    return write_slot(self, entry, own) ? 0 : errno;
}

void ty_journal_write(ty_journal *journal, size_t entry, const ty_archive *archive)
{
    if (!has_slot(journal, entry) || !ty_journal_claim(journal, entry))
        return;
    int fault = append(journal, entry, archive);
    if (fault != 0)
        journal->fault = fault;
    set_lock(journal, place_of(entry), F_UNLCK);
}

ty_journal_history ty_journal_close(ty_journal *journal)
{
    if (journal->file >= 0)
        close(journal->file);
    return (ty_journal_history){journal->has_grown, journal->was_damaged, journal->fault};
}

/* Each gives up its share first, so that of two which leave together, one finds itself alone. */
ty_journal_history ty_journal_remove(ty_journal *journal)
{
    set_lock(journal, USE_LOCK, F_UNLCK);
    if (journal->file >= 0 && set_lock(journal, USE_LOCK, F_WRLCK))
        unlink(journal->path);
    return ty_journal_close(journal);
}
