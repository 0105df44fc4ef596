/* Sorts a user's options for sbatch between the two jobs of a farm. */
#ifndef TY_CLI_SBATCH_OPTIONS_H
#define TY_CLI_SBATCH_OPTIONS_H

#include "cli/request.h"

typedef struct cli_sbatch_options {
    cli_list for_array, for_merge;
    int tasks;    /* The N of --array=1-N%K, or 0. */
    int throttle; /* Its K, or 0. */
    bool wait;
} cli_sbatch_options;

/* Reads --sbatch and the SBATCH_ variables, and takes those that the farm applies by itself out of
 * the environment. Returns false after naming one that a farm cannot work with. */
bool cli_sbatch_read_options(cli_request *request, cli_sbatch_options *options);
void cli_sbatch_free_options(cli_sbatch_options *options);

#endif
