/* The subcommand `tyndall farm`: a Slurm job array of shards, and a job that merges them. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "cli/claims.h"
#include "cli/commands.h"
#include "cli/farm_scripts.h"
#include "cli/logs.h"
#include "cli/names.h"
#include "cli/output.h"
#include "cli/sbatch.h"
#include "cli/sbatch_options.h"
#include "cli/signals.h"

enum { USUAL_SHARDS = 16 };

/* Also tells the merge to follow the array, on the same cluster. */
static bool submit_array(const cli_farm_plan *self, cli_sbatch_options *options)
{
    cli_sbatch array;
    char *script = cli_farm_render_script(self);
    bool taken = cli_sbatch_submit(&array, &self->request->console, &options->for_array, script);
    if (taken) {
        printf("render %ld\n", array.job);
        fflush(stdout);
        cli_list_add(&options->for_merge, cli_format("--dependency=afterok:%ld", array.job));
    }
    if (array.cluster)
        cli_list_add(&options->for_merge, cli_format("--clusters=%s", array.cluster));
    cli_sbatch_finish(&array);
    free(script);
    return taken;
}

static bool submit_merge(const cli_farm_plan *self, cli_sbatch_options *options)
{
    if (options->wait)
        cli_list_add(&options->for_merge, cli_format("--wait"));
    cli_sbatch merge;
    char *script = cli_farm_merge_script(self);
    bool taken = cli_sbatch_submit(&merge, &self->request->console, &options->for_merge, script);
    if (taken) {
        printf("merge %ld\n", merge.job);
        fflush(stdout);
    }
    cli_sbatch_finish(&merge);
    free(script);
    return taken ||
           cli_console_error(&self->request->console,
                             "the array is queued, but nothing will merge its parts in '%s'",
                             self->parts);
}

static bool has_part(const cli_farm_plan *self, int part)
{
    char step[16];
    snprintf(step, sizeof step, "%d", part);
    return cli_farm_has_done(self, step);
}

/* Gives neighbours one line, since a fault in the scene fails them all. Returns whether any failed.
 */
static bool report_failed_parts(const cli_farm_plan *self)
{
    cli_console *console = &self->request->console;
    bool failed = false;
    for (int first = 1; first <= self->shards; first++) {
        if (has_part(self, first))
            continue;
        int last = first;
        while (last < self->shards && !has_part(self, last + 1))
            last++;
        if (last == first)
            cli_console_error(console, "part %d of %d did not finish; see '%s/%d.log'", first,
                              self->shards, self->parts, first);
        else
            cli_console_error(console,
                              "parts %d to %d of %d did not finish; see '%s/%d.log' to '%d.log'",
                              first, last, self->shards, self->parts, first, last);
        failed = true;
        first = last;
    }
    return failed;
}

/* For when the merge has left the queue. */
static bool confirm_picture(const cli_farm_plan *self)
{
    cli_console *console = &self->request->console;
    if (cli_farm_has_done(self, "merge"))
        return true;
    if (cli_signal_caught())
        return cli_console_error(console, "interrupted; the jobs go on, unless scancel stops them");
    if (!report_failed_parts(self))
        cli_console_error(console, "the merge did not finish; see '%s/merge.log'", self->parts);
    return cli_console_error(
        console, "'%s' was not made: a job failed, or was cancelled and may have no log",
        self->name);
}

static bool submit_both(const cli_farm_plan *self, cli_sbatch_options *options)
{
    cli_console *console = &self->request->console;
    if (mkdir(self->parts, ACCESSPERMS) != 0 && errno != EEXIST)
        return cli_console_error(console, "cannot make '%s': %s", self->parts, strerror(errno));
    if (!submit_array(self, options)) {
        rmdir(self->parts);
        return false;
    }
    return submit_merge(self, options) && (!options->wait || confirm_picture(self));
}

static void print_scripts(const cli_farm_plan *self)
{
    char *render = cli_farm_render_script(self), *merge = cli_farm_merge_script(self);
    printf("%s\n%s", render, merge);
    free(render);
    free(merge);
}

/* The merge gets the picture's name on its command line, so who chose it is weighed here. */
static bool claim_frames(const cli_farm_plan *self, const tyndall_frame_range *frames)
{
    bool claimed = true;
    for (int frame = frames->first; frame <= frames->last && claimed; frame += frames->step) {
        char *path = cli_frame_name(self->name, frame, frames->digits);
        claimed = cli_claim_picture(self->request, path);
        free(path);
    }
    return claimed;
}

/* The scripts write there with the shell, which would follow a link onto any file. */
static bool check_parts_folder(const cli_farm_plan *self)
{
    struct stat status;
    if (lstat(self->parts, &status) != 0)
        return true;
    DIR *folder = S_ISDIR(status.st_mode) ? opendir(self->parts) : NULL;
    bool plain = folder;
    for (const struct dirent *entry; plain && (entry = readdir(folder));)
        plain = fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
                !S_ISLNK(status.st_mode);
    if (folder)
        closedir(folder);
    return plain ||
           cli_console_error(&self->request->console,
                             "cannot write in '%s': it must be a folder with no links; remove it",
                             self->parts);
}

static tyndall_status try_first_frame(const cli_farm_plan *self, const tyndall_frame_range *frames)
{
    cli_request *request = self->request;
    char *first = cli_frame_name(self->name, frames->first, frames->digits);
    bool writable = cli_output_try(request, first);
    free(first);
    if (!writable)
        return TYNDALL_FAILED;
    tyndall_set(request->job, TYNDALL_FRAME, frames->first);
    tyndall_status status =
        cli_judge(request, tyndall_parse_file(request->job, request->input.path));
    if (status != TYNDALL_OK)
        return status;
    return cli_logs_open(request) && claim_frames(self, frames) ? TYNDALL_OK : TYNDALL_FAILED;
}

/* Nothing is submitted that would fail at once. */
static tyndall_status check(cli_farm_plan *self)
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
    if (!claim_frames(self, &frames) || !check_parts_folder(self))
        return TYNDALL_FAILED;
    return request->dry_run ? TYNDALL_OK : try_first_frame(self, &frames);
}

static char *name_of_run(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    char date[32] = "";
    strftime(date, sizeof date, "%FT%T", gmtime_r(&now.tv_sec, &(struct tm){0}));
    return cli_format("%s.%09ldZ", date, now.tv_nsec);
}

static tyndall_status run_farm(cli_request *request, cli_sbatch_options *options)
{
    int shards = options->tasks > 0 ? options->tasks : request->shards;
    cli_farm_plan self = {.request = request,
                          .shards = shards > 0 ? shards : USUAL_SHARDS,
                          .throttle = options->throttle,
                          .program = realpath("/proc/self/exe", NULL),
                          .folder = getcwd(NULL, 0),
                          .name = cli_output_name(request),
                          .run = name_of_run()};
    self.parts = cli_format("%s%s.parts", *self.name == '/' ? "" : "./", self.name);
    tyndall_status status = check(&self);
    if (status == TYNDALL_OK && request->dry_run)
        print_scripts(&self);
    else if (status == TYNDALL_OK && !submit_both(&self, options))
        status = TYNDALL_FAILED;
    free(self.program);
    free(self.folder);
    free(self.name);
    free(self.parts);
    free(self.run);
    return status;
}

tyndall_status cli_farm(cli_request *request)
{
    cli_sbatch_options options = {.wait = request->wait};
    tyndall_status status =
        cli_sbatch_read_options(request, &options) ? run_farm(request, &options) : TYNDALL_INVALID;
    cli_sbatch_free_options(&options);
    return cli_console_flush_result(&request->console) ? status : TYNDALL_FAILED;
}
