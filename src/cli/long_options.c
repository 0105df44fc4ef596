/* Tyndall's own --options. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/spelling.h"
#include "cli/names.h"

typedef struct long_option long_option;
typedef bool option_function(cli_request *request, const long_option *option, const char *value);

struct long_option {
    const char *name;
    option_function *apply;
    bool takes_value;
    cli_command command; /* CLI_RENDER's are every command's. */
    size_t detail;       /* A setting, or where a member of the request is. */
    const char *key;     /* Or examples of a value. */
};

static bool as_key(cli_request *request, const long_option *option, const char *value)
{
    if (value && !*value)
        return cli_refuse(request, "the value is missing");
    return cli_apply_key(request, option->key, value ? value : "on");
}

static bool as_setting(cli_request *request, const long_option *option, const char *value)
{
    return cli_set_number(request, (int)option->detail, value ? value : "1");
}

static bool as_flag(cli_request *request, const long_option *option, const char *value)
{
    (void)value;
    *(bool *)((char *)request + option->detail) = true;
    return true;
}

static bool as_amount(cli_request *request, const long_option *option, const char *value)
{
    double *amount = (double *)((char *)request + option->detail);
    return cli_read_number(request, value, amount) &&
           (*amount >= 0 || cli_refuse(request, "the value must not be negative"));
}

/* A number, perhaps with a unit whose first letter is among `letters`. */
static bool set_with_unit(cli_request *request, const long_option *option, const char *value,
                          const char *letters, const double *factors)
{
    char *unit = NULL;
    double number = strtod(value, &unit);
    const char *letter = *unit ? strchr(letters, tolower((unsigned char)*unit)) : letters;
    const char *rest = unit + (*unit != '\0');
    if (unit == value || !letter ||
        (*rest && strcasecmp(rest, "b") != 0 && strcasecmp(rest, "ib") != 0))
        return cli_refuse(request, "the value must be a number, perhaps with a unit, such as %s",
                          option->key);
    return cli_accept_status(request, tyndall_set(request->job, (tyndall_setting)option->detail,
                                                  number * factors[letter - letters]));
}

static bool set_memory(cli_request *request, const long_option *option, const char *value)
{
    return set_with_unit(request, option, value, "mkgt",
                         (const double[]){1, 0x1p-10, 0x1p10, 0x1p20});
}

static bool set_time(cli_request *request, const long_option *option, const char *value)
{
    return set_with_unit(request, option, value, "smh", (const double[]){1, 60, 3600});
}

static bool allow_writing(cli_request *request, const long_option *option, const char *value)
{
    (void)option;
    if (access(value, F_OK) != 0)
        return cli_refuse(request, "there is no folder or file '%s'", value);
    return cli_accept_status(request, tyndall_allow_replacing(request->job, value));
}

static bool set_output(cli_request *request, const long_option *option, const char *value)
{
    if (*cli_ending(value) && !cli_format_by_ending(cli_ending(value), &(tyndall_format){0}))
        return cli_refuse(request,
                          "'%s' does not end in .png, .jpg, .ppm, .tga, .bmp, .hdr, .exr or .shard",
                          value);
    bool named = as_key(request, option, value);
    request->exact_output = true;
    return named && (strcasecmp(cli_ending(value), ".pgm") != 0 ||
                     cli_apply_key(request, "Grayscale_Output", "on"));
}

static bool set_size(cli_request *request, const long_option *option, const char *value)
{
    (void)option;
    size_t cross = strcspn(value, "xX");
    if (!value[cross])
        return cli_refuse(request, "the value must be WIDTHxHEIGHT, such as 1280x720");
    char *width = cli_format("%.*s", (int)cross, value);
    bool set = cli_apply_key(request, "Width", width) &&
               cli_apply_key(request, "Height", value + cross + 1);
    free(width);
    return set;
}

static bool set_shard(cli_request *request, const long_option *option, const char *value)
{
    (void)option;
    size_t slash = strspn(value, "0123456789");
    if (value[slash] != '/' || value[slash + 1 + strspn(value + slash + 1, "0123456789")])
        return cli_refuse(request, "the value must be K/N, such as 2/8");
    char *part = cli_format("%.*s", (int)slash, value);
    request->sharded = cli_set_number(request, TYNDALL_SHARD, part) &&
                       cli_set_number(request, TYNDALL_SHARD_COUNT, value + slash + 1);
    free(part);
    return request->sharded;
}

static bool set_shards(cli_request *request, const long_option *option, const char *value)
{
    bool set = as_setting(request, option, value); /* Which checks the range. */
    request->shards = (int)tyndall_get(request->job, TYNDALL_SHARD_COUNT);
    tyndall_set(request->job, TYNDALL_SHARD_COUNT, 1);
    return set;
}

static bool add_for_sbatch(cli_request *request, const long_option *option, const char *value)
{
    (void)option;
    cli_list_add(&request->sbatch, cli_format("%s", value));
    return *value == '-' ||
           cli_refuse(request, "the value must be one option, such as --partition=long");
}

static bool set_integrator(cli_request *request, const long_option *option, const char *value)
{
    (void)option;
    cli_replace(&request->integrator, cli_format("%s", value));
    return cli_accept_status(request, tyndall_set_integrator(request->job, value));
}

static bool set_simd(cli_request *request, const long_option *option, const char *value)
{
    (void)option;
    return cli_accept_status(request, tyndall_set_simd(request->job, value));
}

static bool set_cache(cli_request *request, const long_option *option, const char *value)
{
    (void)option;
    request->cache_stated = true;
    return cli_accept_status(
        request,
        tyndall_set_cache(request->job, *value && strcmp(value, "none") != 0 ? value : NULL));
}

#define MEMBER(name) .detail = offsetof(cli_request, name)

static const long_option long_options[] = {
    {"output", set_output, true, .key = "Output_File_Name"},
    {"size", set_size, .takes_value = true},
    {"threads", as_key, true, .key = "Work_Threads"},
    {"define", as_key, true, .key = "Declare"},
    {"include", as_key, true, .key = "Library_Path"},
    {"tolerance", as_setting, true, .detail = TYNDALL_TOLERANCE},
    {"integrator", set_integrator, .takes_value = true},
    {"samples", as_setting, true, .detail = TYNDALL_SAMPLES},
    {"simd", set_simd, .takes_value = true},
    {"cache", set_cache, .takes_value = true},
    {"shard", set_shard, .takes_value = true},
    {"checkpoint", as_setting, true, .detail = TYNDALL_CHECKPOINT_SECONDS},
    {"max-memory", set_memory, true, .detail = TYNDALL_MAX_MEMORY, .key = "500M or 4G"},
    {"time-limit", set_time, true, .detail = TYNDALL_TIME_LIMIT, .key = "30s or 2h"},
    {"allow-write", allow_writing, .takes_value = true},
    {"sandbox", as_setting, .detail = TYNDALL_SANDBOX},
    {"continue", as_key, .key = "Continue_Trace"},
    {"dither", as_key, .key = "Dither"},
    {"layers", as_setting, .detail = TYNDALL_LAYERS},
    {"preview", as_key, .key = "Display"},
    {"stats", as_key, .key = "Statistic_Console"},
    {"watch", as_flag, MEMBER(watch)},
    {"check", as_flag, MEMBER(check)},
    {"quiet", as_flag, MEMBER(quiet)},
    {"help", as_flag, MEMBER(help)},
    {"version", as_flag, MEMBER(version)},

    {"gain", as_amount, true, CLI_COMPARE, MEMBER(gain)},
    {"limit", as_amount, true, CLI_COMPARE, MEMBER(most_difference)},

    {"shards", set_shards, true, CLI_FARM, .detail = TYNDALL_SHARD_COUNT},
    {"sbatch", add_for_sbatch, true, .command = CLI_FARM},
    {"wait", as_flag, false, CLI_FARM, MEMBER(wait)},
    {"dry-run", as_flag, false, CLI_FARM, MEMBER(dry_run)},
};

static bool belongs(const long_option *option, cli_command command)
{
    return option->command == CLI_RENDER || option->command == command;
}

static const long_option *find(const char *argument, cli_command command)
{
    size_t length = strcspn(argument + 2, "=");
    for (const long_option *at = long_options; at < long_options + CLI_COUNT(long_options); at++)
        if (belongs(at, command) && strlen(at->name) == length &&
            strncasecmp(argument + 2, at->name, length) == 0)
            return at;
    return NULL;
}

bool cli_is_farm_option(const char *argument)
{
    const long_option *option = strncmp(argument, "--", 2) == 0 ? find(argument, CLI_FARM) : NULL;
    return option && option->command == CLI_FARM;
}

static bool refuse_unknown(cli_request *request, const char *argument)
{
    char *name = cli_format("%.*s", (int)strcspn(argument + 2, "="), argument + 2);
    ty_suggestion suggestion = {.word = name};
    for (size_t i = 0; i < CLI_COUNT(long_options); i++)
        if (belongs(&long_options[i], request->command))
            ty_suggest(&suggestion, long_options[i].name);
    free(name);
    return cli_refuse_unknown(request, "--", suggestion.nearest);
}

bool cli_apply_long_option(cli_request *request, const char *argument, const char **next)
{
    const long_option *option = find(argument, request->command);
    const char *equals = strchr(argument, '='), *value = equals ? equals + 1 : NULL;
    if (!option)
        return refuse_unknown(request, argument);
    if (value && !option->takes_value)
        return cli_refuse(request, "this option takes no value");
    if (!value && option->takes_value) {
        value = *next;
        *next = NULL;
        if (!value)
            return cli_refuse(request, "the value is missing");
    }
    return option->apply(request, option, value);
}
