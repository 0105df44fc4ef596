/* Notes which frames of an animation are done, so that +C can skip them. */
#ifndef TY_CLI_LEDGER_H
#define TY_CLI_LEDGER_H

#include "tyndall.h"

/* All zero notes nothing. */
typedef struct cli_ledger {
    char *path;
    char *earlier; /* What earlier runs noted, less the frames that this one has skipped. */
    char *next;
    bool resume;
} cli_ledger;

void cli_ledger_open(cli_ledger *ledger, const char *path, bool resume);

/* Whether the file was written for the job's present scene, and not touched since. */
bool cli_ledger_has(cli_ledger *ledger, tyndall_job *job, const char *path);

void cli_ledger_add(const cli_ledger *ledger, tyndall_job *job, const char *path);

/* A finished run removes the ledger, unless it still lists frames of another that was stopped. */
void cli_ledger_close(cli_ledger *ledger, bool finished);

#endif
