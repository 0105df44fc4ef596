/* Tyndall's own --options. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/request.h"
#include "cli/text.h"

static bool set_output(cli_request *request, const char *value)
{
    const char *ending = cli_ending(value);
    if (*ending && strcasecmp(ending, ".png") != 0)
        return cli_refuse(request, "Tyndall writes PNG only, and '%s' does not end in .png", value);
    bool named = cli_apply_key(request, "Output_File_Name", value);
    request->exact_output = true;
    return named;
}

static bool set_size(cli_request *request, const char *value)
{
    size_t cross = strcspn(value, "xX");
    if (!value[cross])
        return cli_refuse(request, "the value must be WIDTHxHEIGHT, such as 1280x720");
    char *width = cli_format("%.*s", (int)cross, value);
    bool set = cli_set_number(request, TYNDALL_WIDTH, width) &&
               cli_set_number(request, TYNDALL_HEIGHT, value + cross + 1);
    free(width);
    return set;
}

static bool set_threads(cli_request *request, const char *value)
{
    return cli_set_number(request, TYNDALL_THREADS, value);
}

static bool set_tolerance(cli_request *request, const char *value)
{
    return cli_set_number(request, TYNDALL_TOLERANCE, value);
}

static bool set_integrator(cli_request *request, const char *value)
{
    return cli_accept_status(request, tyndall_set_integrator(request->job, value));
}

static bool set_samples(cli_request *request, const char *value)
{
    return cli_set_number(request, TYNDALL_SAMPLES, value);
}

static bool define(cli_request *request, const char *value)
{
    return cli_apply_key(request, "Declare", value);
}

static bool include(cli_request *request, const char *value)
{
    return cli_apply_key(request, "Library_Path", value);
}

static bool set_simd(cli_request *request, const char *value)
{
    return cli_accept_status(request, tyndall_set_simd(request->job, value));
}

static bool set_cache(cli_request *request, const char *value)
{
    request->cache_stated = true;
    return cli_accept_status(
        request,
        tyndall_set_cache(request->job, *value && strcmp(value, "none") != 0 ? value : NULL));
}

static void check(cli_request *request)
{
    request->action = CLI_CHECK;
}

static void help(cli_request *request)
{
    request->action = CLI_HELP;
}

static void version(cli_request *request)
{
    request->action = CLI_VERSION;
}

static void stats(cli_request *request)
{
    request->statistics = true;
}

static void quiet(cli_request *request)
{
    request->quiet = true;
}

/* Each has one of the two functions. */
typedef struct long_option {
    const char *name;
    bool (*with_value)(cli_request *request, const char *value);
    void (*alone)(cli_request *request);
} long_option;

static const long_option long_options[] = {
    {"output", set_output, NULL},
    {"size", set_size, NULL},
    {"threads", set_threads, NULL},
    {"define", define, NULL},
    {"include", include, NULL},
    {"tolerance", set_tolerance, NULL},
    {"integrator", set_integrator, NULL},
    {"samples", set_samples, NULL},
    {"simd", set_simd, NULL},
    {"cache", set_cache, NULL},
    {"check", NULL, check},
    {"stats", NULL, stats},
    {"quiet", NULL, quiet},
    {"help", NULL, help},
    {"version", NULL, version},
};

static bool apply(cli_request *request, const long_option *option, const char *value,
                  const char **next)
{
    if (option->alone) {
        option->alone(request);
        return !value || cli_refuse(request, "this option takes no value");
    }
    if (!value) {
        value = *next;
        *next = NULL;
    }
    return value ? option->with_value(request, value) : cli_refuse(request, "the value is missing");
}

bool cli_apply_long_option(cli_request *request, const char *option, const char **next)
{
    const char *equals = strchr(option, '=');
    char *name = cli_format("%.*s", (int)strcspn(option + 2, "="), option + 2);
    const long_option *found = NULL;
    cli_guess guess = {.word = name};
    for (size_t i = 0; i < sizeof long_options / sizeof *long_options; i++) {
        found = strcasecmp(name, long_options[i].name) == 0 ? &long_options[i] : found;
        cli_guess_try(&guess, long_options[i].name);
    }
    free(name);
    if (!found)
        return cli_refuse_unknown(request, "--", guess.nearest);
    return apply(request, found, equals ? equals + 1 : NULL, next);
}
