#include "cli/sbatch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/signals.h"

/* Returns 0, or the number of the error. */
static int spawn(cli_sbatch *sbatch, const cli_list *options, int input, int output)
{
    cli_list arguments = {0};
    cli_list_add(&arguments, cli_format("sbatch"));
    cli_list_add(&arguments, cli_format("--parsable"));
    for (size_t i = 0; i < options->count; i++)
        cli_list_add(&arguments, cli_format("%s", options->items[i]));
    cli_list_add(&arguments, NULL);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    pid_t child = 0;
    int fault = posix_spawnp(&child, "sbatch", &actions, NULL, arguments.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    cli_list_free(&arguments);
    sbatch->process = fault == 0 ? child : 0;
    return fault;
}

/* Gives sbatch the script as a file in memory, and a pipe to answer through. Returns as spawn(). */
static int start(cli_sbatch *sbatch, const cli_list *options, const char *script)
{
    int input = memfd_create("tyndall", MFD_CLOEXEC), ends[2] = {-1, -1};
    bool ready = input >= 0 &&
                 pwrite(input, script, strlen(script), 0) == (ssize_t)strlen(script) &&
                 pipe2(ends, O_CLOEXEC) == 0 && (sbatch->answer = fdopen(ends[0], "r")) != NULL;
    int fault = ready ? spawn(sbatch, options, input, ends[1]) : errno;
    if (input >= 0)
        close(input);
    if (ends[1] >= 0)
        close(ends[1]);
    return fault;
}

/* The answer is a line "job" or "job;cluster". A site's wrapper may print others. */
static void read_answer(cli_sbatch *sbatch)
{
    char *line = NULL;
    for (size_t size = 0; sbatch->job == 0 && getline(&line, &size, sbatch->answer) > 0;) {
        char *end = NULL;
        long job = strtol(line, &end, 10);
        if (job <= 0 || !strchr(";\n", *end))
            continue;
        sbatch->job = job;
        if (*end == ';')
            sbatch->cluster = cli_format("%.*s", (int)strcspn(end + 1, "\n"), end + 1);
    }
    free(line);
}

bool cli_sbatch_submit(cli_sbatch *sbatch, cli_console *console, const cli_list *options,
                       const char *script)
{
    *sbatch = (cli_sbatch){0};
    int fault = start(sbatch, options, script);
    if (!sbatch->process)
        return cli_console_error(console, "cannot run sbatch: %s", strerror(fault));
    read_answer(sbatch);
    if (sbatch->job == 0 && !cli_signal_caught())
        cli_console_error(console, "sbatch did not take the job");
    return sbatch->job != 0;
}

void cli_sbatch_finish(cli_sbatch *sbatch)
{
    while (sbatch->process && !cli_signal_caught() && getc(sbatch->answer) != EOF)
        continue;
    if (sbatch->answer)
        fclose(sbatch->answer);
    if (sbatch->process && cli_signal_caught())
        kill(sbatch->process, SIGTERM);
    if (sbatch->process)
        waitpid(sbatch->process, NULL, 0);
    free(sbatch->cluster);
}
