/* Runs Slurm's sbatch. */
#ifndef TY_CLI_SBATCH_H
#define TY_CLI_SBATCH_H

#include <sys/types.h>

#include "cli/text.h"

typedef struct cli_sbatch {
    pid_t process;
    FILE *answer;
    long job;
    char *cluster; /* From malloc(); NULL unless one was asked for. */
} cli_sbatch;

/* Returns as soon as the job has a number, or false after reporting that it has none. Either way,
 * call cli_sbatch_finish() next. */
bool cli_sbatch_submit(cli_sbatch *sbatch, cli_console *console, const cli_list *options,
                       const char *script);

/* Waits for sbatch to end, which with --wait is when the job does. A signal ends it sooner. */
void cli_sbatch_finish(cli_sbatch *sbatch);

#endif
