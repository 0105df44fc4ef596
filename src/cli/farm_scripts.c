#include "cli/farm_scripts.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli/names.h"

enum { MOST_RESTARTS = 5 };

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
static void put_start(FILE *out, const cli_farm_plan *plan, const char *step)
{
    fputs("#SBATCH --output=/dev/null\n#SBATCH --requeue\n#SBATCH --kill-on-invalid-dep=yes\n"
          "set -eu\n",
          out);
    put_word(out, "cd -- ", plan->folder);
    put_word(out, "\ntyndall=", plan->program);
    put_word(out, "\nparts=", plan->parts);
    put_word(out, "\nrun=", plan->run);
    fprintf(out, "\nexec >>\"$parts/%s.log\" 2>&1\necho \"== run $run\"\n", step);
}

/* The last task to start has the number of the whole array as its SLURM_JOB_ID. */
static void put_render_script(FILE *out, const cli_farm_plan *plan)
{
    const cli_request *request = plan->request;
    double threads = tyndall_get(request->job, TYNDALL_THREADS);
    fprintf(out, "#!/bin/bash\n#SBATCH --job-name=tyndall\n#SBATCH --array=1-%d", plan->shards);
    if (plan->throttle > 0)
        fprintf(out, "%%%d", plan->throttle);
    fputc('\n', out);
    if (threads > 0)
        fprintf(out, "#SBATCH --cpus-per-task=%.0f\n", threads);
    put_start(out, plan, "$SLURM_ARRAY_TASK_ID");
    fputs("status=0\n\"$tyndall\" --threads \"${SLURM_CPUS_ON_NODE:-0}\"", out);
    for (size_t i = 0; i < request->passed_on.count; i++)
        put_word(out, " ", request->passed_on.items[i]);
    fprintf(out,
            " \\\n    +C --shard \"$SLURM_ARRAY_TASK_ID/%d\" --output "
            "\"$parts/$SLURM_ARRAY_TASK_ID.shard\" || status=$?\n"
            "# Slurm requeues a task by itself when its node fails, but not when it is killed.\n"
            "if [ $status = 137 ] && [ \"${SLURM_RESTART_COUNT:-0}\" -lt %d ]; then\n"
            "    scontrol requeue \"${SLURM_ARRAY_JOB_ID}_${SLURM_ARRAY_TASK_ID}\" && sleep 60\n"
            "fi\n"
            "[ $status = 0 ] || exit $status\n"
            "echo \"$run\" >\"$parts/$SLURM_ARRAY_TASK_ID.done\"\n",
            plan->shards, MOST_RESTARTS);
}

static void put_merge_script(FILE *out, const cli_farm_plan *plan)
{
    fputs("#!/bin/bash\n#SBATCH --job-name=tyndall-merge\n", out);
    put_start(out, plan, "merge");
    fprintf(out,
            "for part in {1..%d}; do\n"
            "    if ! read -r made <\"$parts/$part.done\" || [ \"$made\" != \"$run\" ]; then\n"
            "        echo \"This run has not made part $part.\" && exit 1\n"
            "    fi\n"
            "done\n"
            "\"$tyndall\" merge \"$parts\"/{1..%d}.shard +F%c",
            plan->shards, plan->shards, cli_format_letter(cli_output_format(plan->request)));
    put_word(out, " --output ", plan->name);
    fprintf(out,
            "\necho \"$run\" >\"$parts/merge.done\"\nrm -f -- \"$parts\"/{1..%d}.{shard,done}\n",
            plan->shards);
}

static char *text_of(void (*put_script)(FILE *, const cli_farm_plan *), const cli_farm_plan *plan)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        abort();
    put_script(out, plan);
    if (fclose(out) != 0)
        abort();
    return text;
}

char *cli_farm_render_script(const cli_farm_plan *plan)
{
    return text_of(put_render_script, plan);
}

char *cli_farm_merge_script(const cli_farm_plan *plan)
{
    return text_of(put_merge_script, plan);
}

bool cli_farm_has_done(const cli_farm_plan *plan, const char *step)
{
    char *path = cli_format("%s/%s.done", plan->parts, step), line[128] = "";
    FILE *file = fopen(path, "re");
    bool found = file && fgets(line, sizeof line, file);
    if (file)
        fclose(file);
    free(path);
    line[strcspn(line, "\n")] = '\0';
    return found && strcmp(line, plan->run) == 0;
}
