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

/* A receipt is named by the digest of its file's name. */
static int open_receipt(const char *real, int flags)
{
    char path[PATH_MAX], name[LINE_SIZE];
    int length = ty_folder_length(real);
    if (snprintf(path, sizeof path, "%.*s.tyndall-written", length, real) >= PATH_MAX)
        return -1;
    if (flags & O_CREAT)
        mkdir(path, ACCESSPERMS);
    int folder = open(path, O_RDONLY | O_DIRECTORY | OPEN_FLAGS);
    if (folder < 0)
        return -1;
    snprintf(name, sizeof name, "%016" PRIx64, ty_digest_of(real + length).halves[1]);
    int receipt = openat(folder, name, flags | OPEN_FLAGS, DEFFILEMODE);
    close(folder);
    return receipt;
}

/* Each line is written whole over the last, so that another run never finds an empty receipt. */
static void write_receipt(const char *real, const char line[LINE_SIZE])
{
    int receipt = open_receipt(real, O_WRONLY | O_CREAT);
    if (receipt >= 0) {
        (void)!write(receipt, line, LINE_SIZE);
        close(receipt);
    }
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

void ty_receipt_begin(const char *real)
{
    write_receipt(real, (char[LINE_SIZE]){UNFINISHED});
}

void ty_receipt_finish(const char *real)
{
    char line[LINE_SIZE] = "";
    describe(real, line);
    write_receipt(real, line);
}

bool ty_receipt_matches(const char *real)
{
    char stored[LINE_SIZE] = "", line[LINE_SIZE];
    int receipt = open_receipt(real, O_RDONLY);
    if (receipt < 0)
        return false;
    bool found = read(receipt, stored, sizeof stored - 1) > 0;
    close(receipt);
    return found &&
           (strcmp(stored, UNFINISHED) == 0 || (describe(real, line) && strcmp(stored, line) == 0));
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
