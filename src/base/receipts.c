#include "base/receipts.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/paths.h"

#define UNFINISHED "TYWRITTEN 1 unfinished\n"

enum { LINE_SIZE = 64, BLOCK_SIZE = 1 << 15, MOST_COPIES = 1000 };

/* No link is followed, and no pipe is waited for. */
enum { OPEN_FLAGS = O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC };

/* The bytes of a receipt that stand for its two locks: one that each writer of the file shares, and
 * one that guards the receipt itself. */
enum { WRITERS_LOCK, RECEIPT_LOCK };

/* In a folder that users share, all but the first keep their receipts apart. */
static bool name_folder(const char *real, char path[PATH_MAX])
{
    struct stat status;
    int size = snprintf(path, PATH_MAX, "%.*s.tyndall-written", ty_folder_length(real), real);
    if (size < PATH_MAX && lstat(path, &status) == 0 && status.st_uid != geteuid() &&
        access(path, W_OK) != 0)
        size += snprintf(path + size, (size_t)(PATH_MAX - size), "-%u", geteuid());
    return size < PATH_MAX;
}

/* A receipt is named by the digest of its file's name. */
static int open_receipt(const char *real, int flags)
{
    char path[PATH_MAX], name[LINE_SIZE];
    if (!name_folder(real, path))
        return -1;
    if (flags & O_CREAT)
        mkdir(path, ACCESSPERMS);
    int folder = open(path, O_RDONLY | O_DIRECTORY | OPEN_FLAGS);
    if (folder < 0)
        return -1;
    snprintf(name, sizeof name, "%016" PRIx64,
             ty_digest_of(real + ty_folder_length(real)).halves[1]);
    int receipt = openat(folder, name, flags | OPEN_FLAGS, DEFFILEMODE);
    close(folder);
    return receipt;
}

static void set_lock(int receipt, int byte, short type)
{
    fcntl(receipt, F_OFD_SETLKW, &(struct flock){.l_type = type, .l_start = byte, .l_len = 1});
}

static bool has_other_writer(int receipt)
{
    struct flock lock = {.l_type = F_WRLCK, .l_start = WRITERS_LOCK, .l_len = 1};
    return fcntl(receipt, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

/* What the file's receipt would say now. False if it is not a plain file that can be read. */
static bool describe(const char *path, char line[LINE_SIZE])
{
    char block[BLOCK_SIZE];
    struct stat status;
    int file = open(path, O_RDONLY | OPEN_FLAGS);
    if (file < 0)
        return false;
    ty_digest digest = {0};
    ssize_t size = fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? 1 : -1;
    while (size > 0 && (size = read(file, block, sizeof block)) > 0)
        ty_digest_bulk(&digest, block, (size_t)size);
    close(file);
    snprintf(line, LINE_SIZE, "TYWRITTEN 1 %016" PRIx64 "%016" PRIx64 "\n", digest.halves[0],
             digest.halves[1]);
    return size == 0;
}

int ty_receipt_begin(const char *real)
{
    int receipt = open_receipt(real, O_RDWR | O_CREAT);
    if (receipt < 0)
        return -1;
    set_lock(receipt, RECEIPT_LOCK, F_WRLCK);
    set_lock(receipt, WRITERS_LOCK, F_RDLCK);
    (void)!pwrite(receipt, (char[LINE_SIZE]){UNFINISHED}, LINE_SIZE, 0);
    set_lock(receipt, RECEIPT_LOCK, F_UNLCK);
    return receipt;
}

/* Of several runs that write one file, the last to finish records it. */
void ty_receipt_finish(const char *real, int receipt)
{
    char line[LINE_SIZE] = "";
    receipt = receipt >= 0 ? receipt : open_receipt(real, O_RDWR);
    if (receipt < 0)
        return;
    set_lock(receipt, RECEIPT_LOCK, F_WRLCK);
    if (!has_other_writer(receipt) && describe(real, line))
        (void)!pwrite(receipt, line, LINE_SIZE, 0);
    close(receipt);
}

ty_provenance ty_receipt_check(const char *real)
{
    char stored[LINE_SIZE] = "", line[LINE_SIZE];
    int receipt = open_receipt(real, O_RDONLY);
    if (receipt < 0)
        return TY_NOT_OURS;
    set_lock(receipt, RECEIPT_LOCK, F_RDLCK);
    bool ours = has_other_writer(receipt) || (read(receipt, stored, sizeof stored - 1) > 0 &&
                                              describe(real, line) && strcmp(stored, line) == 0);
    close(receipt);
    return ours ? TY_OURS : strcmp(stored, UNFINISHED) == 0 ? TY_PERHAPS_OURS : TY_NOT_OURS;
}

static bool copy_contents(int from, int to)
{
    char block[BLOCK_SIZE];
    ssize_t size = 0;
    errno = ENOSPC; /* A short write sets none. */
    while ((size = read(from, block, sizeof block)) > 0 && write(to, block, (size_t)size) == size)
        continue;
    return size == 0 && fsync(to) == 0;
}

/* Fails with EEXIST if the name is taken. */
static bool copy_file(const char *real, const char *copy)
{
    struct stat status;
    int from = open(real, O_RDONLY | OPEN_FLAGS);
    int to =
        from >= 0 && fstat(from, &status) == 0
            ? open(copy, O_WRONLY | O_CREAT | O_EXCL | OPEN_FLAGS, status.st_mode & DEFFILEMODE)
            : -1;
    bool copied = to >= 0 && copy_contents(from, to);
    int error = errno;
    if (to >= 0 && !copied)
        unlink(copy);
    if (to >= 0)
        close(to);
    if (from >= 0)
        close(from);
    errno = error;
    return copied;
}

bool ty_keep_copy(const char *real, char copy[PATH_MAX])
{
    char own[LINE_SIZE], other[LINE_SIZE];
    if (!describe(real, own))
        return false;
    for (int number = 1; number <= MOST_COPIES; number++) {
        errno = ENAMETOOLONG;
        if (snprintf(copy, PATH_MAX, "%s.orig%.0d", real, number > 1 ? number : 0) >= PATH_MAX)
            return false;
        if (copy_file(real, copy))
            return true;
        if (errno != EEXIST)
            return false;
        if (describe(copy, other) && strcmp(own, other) == 0)
            return true;
    }
    errno = EEXIST;
    return false;
}
