/* The tyndall program. */
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cli/mie.h"
#include "cli/output.h"
#include "cli/text.h"

typedef enum exit_status { DONE, FAULT, MISUSE } exit_status;

static const char help[] =
    "Usage: tyndall [scene.pov | options.ini | -] [POV-Ray options] [long options]\n"
    "       tyndall mie --help         the optics of fog, smoke and dust\n"
    "Renders a scene in POV-Ray's language. Unless told otherwise, scene.pov gives scene.png.\n"
    "\n"
    "  --output FILE        +Ofile     the PNG file to write; - is standard output\n"
    "  --size WxH           +Ww +Hh    pixels (800x600)\n"
    "  --integrator NAME               adaptive, froxel for a preview, or path for a reference\n"
    "  --tolerance E                   the error that media aim for (0.004)\n"
    "  --samples N                     paths for each pixel, with --integrator path (256)\n"
    "  --define NAME=N      Declare=NAME=N\n"
    "  --include DIR        +Ldir      where else to look for included files\n"
    "  --threads N          +WTn       (one for each processor)\n"
    "  --simd SET                      none, avx2, avx512 or neon (the widest there is)\n"
    "  --cache DIR|none                where simulations are kept (~/.cache/tyndall)\n"
    "  --check                         parse the scene, and render nothing\n"
    "  --stats                         show the time and work of each pass\n"
    "  --quiet                         show errors only\n"
    "  --help, --version\n"
    "\n"
    "  +A[t] +AM1|2 +Rn +J[n]          anti-aliasing: threshold, method, depth, jitter\n"
    "  +FN8 +FN16 +UA File_Gamma=g     bits a channel, alpha, the file's curve (sRGB)\n"
    "  +KFIn +KFFn +KIc +KFc +KC       animation: first and last frame and clock, cyclic\n"
    "  +SFn +EFn                       only these frames of it\n"
    "  +Kc Version=v +GDfile           clock, language version, a file for #debug text\n"
    "\n"
    "The manual pages tyndall(1) and tyndall(5) say more.\n";

static exit_status judge(cli_request *request, tyndall_status status)
{
    if (status == TYNDALL_OK)
        return DONE;
    if (status == TYNDALL_FAILED) {
        cli_console_write(&request->console, CLI_FATAL, tyndall_error(request->job));
        return FAULT;
    }
    cli_console_error(&request->console, "%s", tyndall_error(request->job));
    return MISUSE;
}

/* The standard includes lie beside the program where it was built, and under share/ wherever an
 * installed tree is moved. */
static tyndall_status add_own_includes(tyndall_job *job)
{
    static const char *const places[] = {"stdlib", "../share/tyndall/stdlib"};
    tyndall_status status = TYNDALL_OK;
    char *program = realpath("/proc/self/exe", NULL);
    for (size_t i = 0; program && i < sizeof places / sizeof *places && !status; i++) {
        int folder_length = (int)(cli_base_name(program) - program);
        char *folder = cli_format("%.*s%s", folder_length, program, places[i]);
        if (access(folder, X_OK) == 0)
            status = tyndall_add_include_folder(job, folder);
        free(folder);
    }
    free(program);
    return status;
}

/* As the XDG Base Directory Specification has it. */
static tyndall_status set_usual_cache(tyndall_job *job)
{
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    char *folder = caches && *caches == '/' ? cli_format("%s/tyndall", caches)
                   : home && *home          ? cli_format("%s/.cache/tyndall", home)
                                            : NULL;
    tyndall_status status = tyndall_set_cache(job, folder);
    free(folder);
    return status;
}

/* A scene on standard input is kept, since each frame reads it again. */
typedef struct piped_scene {
    char *text;
    size_t size;
} piped_scene;

static exit_status find_scene(cli_request *request, piped_scene *piped)
{
    if (strcmp(request->input, "-") == 0) {
        piped->text = cli_read_all(stdin, UINT32_MAX, &piped->size);
        if (!piped->text)
            cli_console_error(&request->console, "cannot read standard input: %s", strerror(errno));
        return piped->text ? DONE : FAULT;
    }
    char *completed = cli_format("%s.pov", request->input);
    if (cli_is_file(completed) && !cli_is_file(request->input))
        cli_replace(&request->input, completed);
    else
        free(completed);
    return DONE;
}

static exit_status render(cli_request *request, const char *frame)
{
    cli_output output;
    exit_status status = FAULT;
    if (cli_output_open(&output, request, frame))
        status = judge(request, tyndall_render_png(request->job, output.file));
    cli_console_erase_bar(&request->console);
    return cli_output_close(&output, request, status == DONE) ? status : FAULT;
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

static void print_statistics(tyndall_job *job, double started)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    fputs(tyndall_statistics(job), stderr);
    fprintf(stderr, "%-10s %-28s %12.4f s\n", "total", "time", cli_clock() - started);
    fprintf(stderr, "%-10s %-28s %12.4f s\n", "", "CPU time",
            seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime));
    fprintf(stderr, "%-10s %-28s %12.2f MiB\n", "", "peak memory", (double)usage.ru_maxrss / 1024);
}

static exit_status make_frame(cli_request *request, const piped_scene *piped, int frame, int digits)
{
    tyndall_job *job = request->job;
    double started = cli_clock();
    char *number = digits > 0 ? cli_format("%0*d", digits, frame) : cli_format("%s", "");
    tyndall_set(job, TYNDALL_FRAME, frame);
    exit_status status =
        judge(request, piped->text ? tyndall_parse_text(job, "stdin", piped->text, piped->size)
                                   : tyndall_parse_file(job, request->input));
    if (status == DONE && request->action == CLI_RENDER)
        status = render(request, number);
    if (status == DONE && request->statistics)
        print_statistics(job, started);
    free(number);
    return status;
}

static exit_status make_frames(cli_request *request, const cli_frames *frames)
{
    piped_scene piped = {0};
    exit_status status = judge(request, add_own_includes(request->job));
    if (status == DONE && !request->cache_stated)
        status = judge(request, set_usual_cache(request->job));
    if (status == DONE)
        status = find_scene(request, &piped);
    for (int frame = frames->first; frame <= frames->last && status == DONE; frame += frames->step)
        status = make_frame(request, &piped, frame, frames->digits);
    free(piped.text);
    return status;
}

static exit_status work(cli_request *request)
{
    cli_console *console = &request->console;
    cli_frames frames;
    if (!cli_frames_choose(&request->frames, console, &frames))
        return MISUSE;
    if (!request->input) {
        cli_console_error(console, "no scene is named; see tyndall --help");
        return MISUSE;
    }
    if (request->quiet)
        console->hidden[CLI_DEBUG] = console->hidden[CLI_WARNING] = console->no_progress = true;
    if (!cli_console_open(console))
        return FAULT;
    cli_console_attach(console, request->job);
    if (request->warnings)
        cli_console_write(console, CLI_WARNING, request->warnings);

    return make_frames(request, &frames);
}

static exit_status obey(cli_request *request, int count, char **arguments)
{
    if (count > 0 && strcmp(arguments[0], "mie") == 0) {
        tyndall_status status = cli_mie(request, count - 1, arguments + 1);
        return status == TYNDALL_OK ? DONE : status == TYNDALL_INVALID ? MISUSE : FAULT;
    }
    if (!cli_read_arguments(request, count, arguments))
        return request->unreadable ? FAULT : MISUSE;
    switch (request->action) {
    case CLI_HELP: fputs(help, stdout); break;
    case CLI_VERSION: printf("tyndall %s\n", tyndall_version()); break;
    case CLI_CHECK:
    case CLI_RENDER: return work(request);
    }
    return DONE;
}

int main(int argc, char **argv)
{
    cli_output_catch_signals();
    cli_request request = {.job = tyndall_create()};
    if (!request.job) {
        cli_console_error(&request.console, "out of memory");
        return FAULT;
    }
    exit_status status = obey(&request, argc - 1, argv + 1);
    if (!cli_console_close(&request.console) && status == DONE)
        status = FAULT;
    free(request.input);
    free(request.output);
    free(request.warnings);
    tyndall_destroy(request.job);
    return (int)status;
}
