#include "cli/ledger.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/text.h"

/* Each line starts with the version of its format, and is only ever compared whole. */
static char *line_for(tyndall_job *job, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    return cli_format("TYFRAME 1 %s %jd %jd.%09ld\n", tyndall_fingerprint(job),
                      (intmax_t)status.st_size, (intmax_t)status.st_mtim.tv_sec,
                      status.st_mtim.tv_nsec);
}

void cli_ledger_open(cli_ledger *ledger, const char *first_frame, bool resume)
{
    *ledger = (cli_ledger){.path = cli_format("%s.progress", first_frame)};
    FILE *file = resume ? fopen(ledger->path, "re") : NULL;
    if (file) {
        ledger->next = ledger->earlier = cli_read_all(file, INT32_MAX, &(size_t){0});
        fclose(file);
    }
}

bool cli_ledger_has(cli_ledger *ledger, tyndall_job *job, const char *path)
{
    char *line = ledger->earlier ? line_for(job, path) : NULL;
    const char *found = line ? strstr(ledger->next, line) : NULL;
    found = line && !found ? strstr(ledger->earlier, line) : found;
    ledger->next = found ? found : ledger->next;
    free(line);
    return found;
}

/* A line that is lost only costs its frame's time again. */
void cli_ledger_add(const cli_ledger *ledger, tyndall_job *job, const char *path)
{
    char *line = ledger->path ? line_for(job, path) : NULL;
    FILE *file = line ? fopen(ledger->path, "ae") : NULL;
    if (file) {
        fputs(line, file);
        fclose(file);
    }
    free(line);
}

void cli_ledger_close(cli_ledger *ledger, bool finished)
{
    if (ledger->path && finished)
        unlink(ledger->path);
    free(ledger->path);
    free(ledger->earlier);
}
