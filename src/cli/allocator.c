#include "cli/allocator.h"

#include <stdlib.h>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20, RESERVE = 64 << 20 };

/* A quick picture would spend an eighth of its time in page faults. So all threads share one heap,
 * which they seldom lock, and its first stretch is asked for in huge pages. */
void cli_allocator_tune(void)
{
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, HUGE_PAGE);
    mallopt(M_TRIM_THRESHOLD, 2 * RESERVE);
    mallopt(M_TOP_PAD, RESERVE);
    char *start = sbrk(0);
    void *volatile growth = malloc(HUGE_PAGE / 2);
    free(growth);
    madvise(start, (size_t)((char *)sbrk(0) - start), MADV_HUGEPAGE);
    mallopt(M_TOP_PAD, HUGE_PAGE);
}
#else
void cli_allocator_tune(void)
{
}
#endif
