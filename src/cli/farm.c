/* The subcommand `tyndall farm`: a Slurm job array of shards, and a job that merges them. */
#include <ctype.h>
#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/names.h"
#include "cli/output.h"
#include "cli/signals.h"

enum { USUAL_SHARDS = 16, MOST_RESTARTS = 5, ANSWER_SIZE = 4096 };

typedef struct farm {
    cli_request *request;
    int shards;
    char *program, *folder, *name, *parts;
} farm;

/* A word of Bash that means just this text, and stays on one line. */
static void put_word(FILE *out, const char *before, const char *text)
{
    static const char plain[] = "+,-./:=@_";
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || (text[length] && strchr(plain, text[length])))
        length++;
    if (length > 0 && !text[length]) {
        fprintf(out, "%s%s", before, text);
        return;
    }
    fprintf(out, "%s$'", before);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        fprintf(out, *at == '\'' || *at == '\\' ? "\\%c" : isprint(*at) ? "%c" : "\\%03o", *at);
    fputc('\'', out);
}

/* Slurm would read patterns into the name of a log, so the scripts open their own. */
static void put_start(FILE *out, const farm *self, const char *log)
{
    fputs("#SBATCH --output=/dev/null\n#SBATCH --requeue\nset -eu\n", out);
    put_word(out, "cd -- ", self->folder);
    put_word(out, "\ntyndall=", self->program);
    put_word(out, "\nparts=", self->parts);
    fprintf(out, "\nexec >>\"$parts/%s.log\" 2>&1\n", log);
}

static void put_render_script(FILE *out, const farm *self)
{
    const cli_request *request = self->request;
    double threads = tyndall_get(request->job, TYNDALL_THREADS);
    fprintf(out, "#!/bin/bash\n#SBATCH --job-name=tyndall\n#SBATCH --array=1-%d\n", self->shards);
    if (threads > 0)
        fprintf(out, "#SBATCH --cpus-per-task=%.0f\n", threads);
    put_start(out, self, "$SLURM_ARRAY_TASK_ID");
    fputs("status=0\n\"$tyndall\" --threads \"${SLURM_CPUS_ON_NODE:-0}\"", out);
    for (size_t i = 0; i < request->passed_on.count; i++)
        put_word(out, " ", request->passed_on.items[i]);
    fprintf(out,
            " \\\n    +C --shard \"$SLURM_ARRAY_TASK_ID/%d\" --output "
            "\"$parts/$SLURM_ARRAY_TASK_ID.shard\" || status=$?\n"
            "# Slurm requeues a task by itself when its node fails, but not when it is killed.\n"
            "if [ $status = 137 ] && [ \"${SLURM_RESTART_COUNT:-0}\" -lt %d ]; then\n"
            "    scontrol requeue \"$SLURM_JOB_ID\" && sleep 60\n"
            "fi\nexit $status\n",
            self->shards, MOST_RESTARTS);
}

static void put_merge_script(FILE *out, const farm *self)
{
    fputs("#!/bin/bash\n#SBATCH --job-name=tyndall-merge\n#SBATCH --kill-on-invalid-dep=yes\n",
          out);
    put_start(out, self, "merge");
    fprintf(out, "\"$tyndall\" merge \"$parts\"/{1..%d}.shard +F%c", self->shards,
            cli_format_letter(cli_output_format(self->request)));
    put_word(out, " --output ", self->name);
    fprintf(out, "\nrm -f -- \"$parts\"/{1..%d}.shard\n", self->shards);
}

/* Runs sbatch between two files in memory, and returns its exit status or -1. */
static int run_sbatch(char **arguments, FILE *script, FILE *answer)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(script), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(answer), STDOUT_FILENO);
    pid_t child = 0;
    int status = 0;
    errno = posix_spawnp(&child, *arguments, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (errno != 0 || waitpid(child, &status, 0) != child)
        return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

static FILE *open_in_memory(void)
{
    return fdopen(memfd_create("tyndall", MFD_CLOEXEC), "w+");
}

/* Returns the job's number, or 0 after reporting a fault. */
static long submit(const farm *self, void (*put_script)(FILE *, const farm *), long after)
{
    const cli_request *request = self->request;
    cli_list arguments = {0};
    cli_list_add(&arguments, cli_format("sbatch"));
    cli_list_add(&arguments, cli_format("--parsable"));
    for (size_t i = 0; i < request->sbatch.count; i++)
        cli_list_add(&arguments, cli_format("%s", request->sbatch.items[i]));
    if (after)
        cli_list_add(&arguments, cli_format("--dependency=afterok:%ld", after));
    if (after && request->wait)
        cli_list_add(&arguments, cli_format("--wait"));
    cli_list_add(&arguments, NULL);

    char text[ANSWER_SIZE] = "";
    int status = -1;
    FILE *script = open_in_memory(), *answer = open_in_memory();
    if (script && answer) {
        put_script(script, self);
        rewind(script);
        status = run_sbatch(arguments.items, script, answer);
    }
    long job = status >= 0 && pread(fileno(answer), text, sizeof text - 1, 0) > 0
                   ? strtol(text, NULL, 10)
                   : 0;
    cli_console *console = &self->request->console;
    if (status < 0 && !cli_signal_caught())
        cli_console_error(console, "cannot run sbatch: %s", strerror(errno));
    else if (status >= 0 && job <= 0)
        cli_console_error(console, "sbatch did not take the job");
    else if (status > 0)
        cli_console_error(console, "the jobs failed; their logs are in '%s'", self->parts);
    if (script)
        fclose(script);
    if (answer)
        fclose(answer);
    cli_list_free(&arguments);
    return status == 0 ? job : 0;
}

static bool submit_both(const farm *self)
{
    cli_console *console = &self->request->console;
    if (mkdir(self->parts, ACCESSPERMS) != 0 && errno != EEXIST)
        return cli_console_error(console, "cannot make '%s': %s", self->parts, strerror(errno));
    long array = submit(self, put_render_script, 0);
    if (!array) {
        rmdir(self->parts);
        return false;
    }
    printf("render %ld\n", array);
    fflush(stdout);
    long merge = submit(self, put_merge_script, array);
    if (merge)
        printf("merge %ld\n", merge);
    return merge;
}

/* Nothing is submitted that would fail at once. */
static tyndall_status check(farm *self)
{
    cli_request *request = self->request;
    tyndall_frame_range frames;
    if (strcmp(request->input.path, "-") == 0 || cli_output_is_stream(self->name))
        return cli_misuse(request, "a farm needs files for its scene and its picture");
    if (request->watch || request->sharded || request->check ||
        cli_output_format(request) == TYNDALL_FORMAT_SHARD)
        return cli_misuse(request,
                          "a farm makes its own shards, and takes no --shard, --watch or --check");
    tyndall_status status = cli_judge(request, tyndall_frames(request->job, &frames));
    if (status != TYNDALL_OK)
        return status;
    int count = (frames.last - frames.first) / frames.step + 1;
    if (frames.digits > 0 && count < self->shards)
        self->shards = count;
    if (!self->program || !self->folder) {
        cli_console_error(&request->console,
                          "cannot tell where the program or the current folder is");
        return TYNDALL_FAILED;
    }
    if (request->dry_run)
        return TYNDALL_OK;
    char *first = cli_frame_name(self->name, frames.first, frames.digits);
    cli_output output;
    bool writable = cli_output_open(&output, request, first);
    cli_output_close(&output, &request->console, false);
    free(first);
    tyndall_set(request->job, TYNDALL_FRAME, frames.first);
    return writable ? cli_judge(request, tyndall_parse_file(request->job, request->input.path))
                    : TYNDALL_FAILED;
}

tyndall_status cli_farm(cli_request *request)
{
    farm self = {request,
                 request->shards > 0 ? request->shards : USUAL_SHARDS,
                 realpath("/proc/self/exe", NULL),
                 getcwd(NULL, 0),
                 cli_output_name(request),
                 NULL};
    self.parts = cli_format("%s%s.parts", *self.name == '/' ? "" : "./", self.name);
    tyndall_status status = check(&self);
    if (status == TYNDALL_OK && request->dry_run) {
        put_render_script(stdout, &self);
        putchar('\n');
        put_merge_script(stdout, &self);
    } else if (status == TYNDALL_OK && !submit_both(&self)) {
        status = TYNDALL_FAILED;
    }
    free(self.program);
    free(self.folder);
    free(self.name);
    free(self.parts);
    return cli_console_flush_result(&request->console) ? status : TYNDALL_FAILED;
}
