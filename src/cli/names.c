#include "cli/names.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "cli/output.h"

/* A format's first row has its usual letter and ending. S is POV-Ray's "system format". */
static const struct {
    const char *ending;
    tyndall_format format;
    char letter;
} kinds[] = {
    {".png", TYNDALL_FORMAT_PNG, 'N'},   {".png", TYNDALL_FORMAT_PNG, 'S'},
    {".jpg", TYNDALL_FORMAT_JPEG, 'J'},  {".jpeg", TYNDALL_FORMAT_JPEG, 'J'},
    {".ppm", TYNDALL_FORMAT_PPM, 'P'},   {".pgm", TYNDALL_FORMAT_PPM, 'P'},
    {".tga", TYNDALL_FORMAT_TARGA, 'T'}, {".tga", TYNDALL_FORMAT_TARGA_RLE, 'C'},
    {".bmp", TYNDALL_FORMAT_BMP, 'B'},   {".hdr", TYNDALL_FORMAT_HDR, 'H'},
    {".exr", TYNDALL_FORMAT_EXR, 'E'},   {".shard", TYNDALL_FORMAT_SHARD, '\0'},
};

bool cli_format_by_letter(char letter, tyndall_format *format)
{
    for (size_t i = 0; i < CLI_COUNT(kinds) && letter; i++)
        if (kinds[i].letter == toupper((unsigned char)letter)) {
            *format = kinds[i].format;
            return true;
        }
    return false;
}

bool cli_format_by_ending(const char *ending, tyndall_format *format)
{
    for (size_t i = 0; i < CLI_COUNT(kinds); i++)
        if (strcasecmp(kinds[i].ending, ending) == 0) {
            *format = kinds[i].format;
            return true;
        }
    return false;
}

static size_t row_of(tyndall_format format)
{
    size_t row = 0;
    while (row + 1 < CLI_COUNT(kinds) && kinds[row].format != format)
        row++;
    return row;
}

char cli_format_letter(tyndall_format format)
{
    return kinds[row_of(format)].letter;
}

static bool suits(const char *name, tyndall_format format)
{
    tyndall_format named = TYNDALL_FORMAT_PNG;
    return cli_format_by_ending(cli_ending(name), &named) &&
           strcmp(kinds[row_of(named)].ending, kinds[row_of(format)].ending) == 0;
}

tyndall_format cli_output_format(const cli_request *request)
{
    tyndall_format format = request->format;
    const char *name = request->output.path ? request->output.path : "";
    if (request->exact_output &&
        (suits(name, format) || cli_format_by_ending(cli_ending(name), &format)))
        return format;
    if (request->sharded && (!cli_is_animated(request) || suits(name, TYNDALL_FORMAT_SHARD)))
        return TYNDALL_FORMAT_SHARD;
    return format;
}

/* POV-Ray's rules: beside the scene, or in the folder that a final slash names. */
char *cli_output_name(const cli_request *request)
{
    tyndall_format format = cli_output_format(request);
    const char *name = request->output.path, *ending = kinds[row_of(format)].ending;
    if (request->discard)
        return cli_format("/dev/null");
    if (name && *cli_base_name(name)) {
        bool complete = request->exact_output || suits(name, format) || cli_output_is_stream(name);
        return cli_format("%s%s", name, complete ? "" : ending);
    }
    const char *scene = !request->input.path || strcmp(request->input.path, "-") == 0
                            ? "stdin"
                            : request->input.path;
    const char *stem = name ? cli_base_name(scene) : scene;
    char part[32] = "";
    if (format == TYNDALL_FORMAT_SHARD)
        snprintf(part, sizeof part, "-%dof%d", (int)tyndall_get(request->job, TYNDALL_SHARD),
                 (int)tyndall_get(request->job, TYNDALL_SHARD_COUNT));
    return cli_format("%s%.*s%s%s", name ? name : "", (int)(cli_ending(stem) - stem), stem, part,
                      ending);
}

char *cli_frame_name(const char *name, int frame, int digits)
{
    const char *ending = cli_ending(name);
    if (digits == 0 || cli_output_is_stream(name))
        return cli_format("%s", name);
    if (suits(name, TYNDALL_FORMAT_SHARD))
        return cli_format("%s.%0*d", name, digits, frame);
    return cli_format("%.*s%0*d%s", (int)(ending - name), name, digits, frame, ending);
}
