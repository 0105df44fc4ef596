/* The two scripts of a farm, and what they leave in its folder of parts.
 *
 * A task or merge that succeeds writes the name of the run into a file of its own, as in "3.done".
 * Only that tells its work from an earlier run's, since Slurm gives a cancelled job the status 0.
 */
#ifndef TY_CLI_FARM_SCRIPTS_H
#define TY_CLI_FARM_SCRIPTS_H

#include "cli/request.h"

typedef struct cli_farm_plan {
    cli_request *request;
    int shards;
    int throttle; /* The most tasks at once; 0 for any. */
    char *program, *folder;
    char *name, *parts; /* Of the picture, and of the folder of parts. */
    char *run;          /* A word that no other run has. */
} cli_farm_plan;

/* Both return a string from malloc(), or abort as cli_format() does. */
char *cli_farm_render_script(const cli_farm_plan *plan);
char *cli_farm_merge_script(const cli_farm_plan *plan);

/* Whether this run has finished a step: the number of a part, or "merge". */
bool cli_farm_has_done(const cli_farm_plan *plan, const char *step);

#endif
