/* POV-Ray's Key=Value options. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli/ini_rules.h"
#include "cli/names.h"

/* `detail` is the table's third column. */
typedef bool key_function(cli_request *request, int detail, const char *value);

/* 1 or 0, or -1 if the text is no boolean. */
static int truth_of(const char *text)
{
    static const char *const words[] = {"off", "on", "false", "true", "no", "yes", "0", "1"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (strcasecmp(text, words[i]) == 0)
            return (int)(i % 2);
    return -1;
}

static bool read_flag(cli_request *request, const char *text, bool *on)
{
    *on = truth_of(text) == 1;
    return truth_of(text) >= 0 || cli_refuse(request, "the value must be on or off");
}

static bool read_opposite(cli_request *request, const char *text, bool *off)
{
    bool read = read_flag(request, text, off);
    *off = !*off;
    return read;
}

static bool set_flag(cli_request *request, int setting, const char *value)
{
    bool on = false;
    return read_flag(request, value, &on) && cli_set_number(request, setting, on ? "1" : "0");
}

static bool set_gamma(cli_request *request, int setting, const char *value)
{
    return cli_set_number(request, setting, strcasecmp(value, "srgb") == 0 ? "0" : value);
}

static bool set_bits(cli_request *request, int setting, const char *value)
{
    double bits = 0;
    if (!cli_read_number(request, value, &bits))
        return false;
    if (bits < 5 || bits > 16)
        return cli_refuse(request, "the number of bits must be from 5 to 16");
    if (bits != 8 && bits != 16)
        cli_warn(request, bits < 8 ? "8 bits are written" : "16 bits are written");
    return cli_set_number(request, setting, bits <= 8 ? "8" : "16");
}

/* A letter, then perhaps g for grey, then perhaps the bits. */
static bool set_file_type(cli_request *request, int setting, const char *value)
{
    if (!cli_format_by_letter(*value, &request->format))
        return cli_refuse(request, "the type must be N (PNG), J (JPEG), P (PPM), T or C (Targa), B "
                                   "(BMP), H (Radiance) or E (OpenEXR)");
    const char *bits = value + 1;
    if (toupper((unsigned char)*bits) == 'G') {
        tyndall_set(request->job, TYNDALL_GREY, 1);
        bits = bits[1] || request->format != TYNDALL_FORMAT_PNG ? bits + 1 : "16";
    }
    return !*bits || set_bits(request, setting, bits);
}

/* Only JPEG has a degree of it; 0 and 1 are POV-Ray's "off" and "default". */
static bool set_compression(cli_request *request, int setting, const char *value)
{
    return truth_of(value) >= 0 || cli_set_number(request, setting, value);
}

/* Diffused error would make a pixel depend on others, and so on how the picture was cut up. */
static bool set_dither_method(cli_request *request, int setting, const char *value)
{
    static const char *const methods[][2] = {{"B2", "2"}, {"B3", "3"}, {"B4", "4"},
                                             {"D1", "1"}, {"D2", "1"}, {"FS", "1"}};
    for (size_t i = 0; i < CLI_COUNT(methods); i++)
        if (strcasecmp(value, methods[i][0]) == 0)
            return cli_set_number(request, setting, methods[i][1]);
    return cli_refuse(request, "the value must be B2, B3, B4, D1, D2 or FS");
}

/* POV-Ray's levels once went up to 11. */
static bool set_quality(cli_request *request, int setting, const char *value)
{
    double level = 0;
    return cli_read_number(request, value, &level) &&
           cli_accept_status(request,
                             tyndall_set(request->job, (tyndall_setting)setting, fmin(level, 9)));
}

enum { INPUT, OUTPUT, FOLDER, HEADER };

static bool set_path(cli_request *request, int role, const char *value)
{
    if (!*value)
        return cli_refuse(request, "the name is missing");
    if (role == OUTPUT && cli_is_confined(request)) {
        cli_warn(request,
                 "ignored: under --sandbox only the command line names the picture's file");
        return true;
    }
    if (role == OUTPUT)
        request->output_is_suspect = cli_is_hidden(request, value);
    if ((role == INPUT || role == FOLDER) && !cli_may_read(request, value))
        return false;
    if (role == HEADER)
        return cli_accept_status(request, tyndall_set_header(request->job, value));
    if (role == FOLDER) {
        cli_list_add(&request->folders, cli_format("%s", value));
        return cli_accept_status(request, tyndall_add_include_folder(request->job, value));
    }
    if (role == INPUT)
        request->confined_input = cli_is_confined(request);
    cli_replace(role == INPUT ? &request->input : &request->output, cli_format("%s", value));
    request->exact_output &= role == INPUT;
    return true;
}

static bool declare(cli_request *request, int detail, const char *value)
{
    (void)detail;
    const char *equals = strchr(value, '=');
    double number = 0;
    if (!equals)
        return cli_refuse(request, "the value must be NAME=NUMBER");
    int length = (int)(equals - value);
    while (length > 0 && isblank((unsigned char)value[length - 1]))
        length--;
    char *name = cli_format("%.*s", length, value);
    bool declared = cli_read_number(request, equals + 1, &number) &&
                    cli_accept_status(request, tyndall_define(request->job, name, number));
    free(name);
    return declared;
}

static bool set_frame(cli_request *request, int setting, const char *value)
{
    request->animated = true;
    return cli_set_number(request, setting, value);
}

enum { PICTURE, APPEND, PREVIEW };

static bool set_choice(cli_request *request, int what, const char *value)
{
    if (what == PICTURE)
        return read_opposite(request, value, &request->discard);
    if (what == PREVIEW && truth_of(value) == 1 && !isatty(STDERR_FILENO))
        cli_warn(request, "ignored: the picture is shown only on a terminal");
    return read_flag(request, value, what == APPEND ? &request->console.append : &request->preview);
}

static bool set_ini_path(cli_request *request, int detail, const char *value)
{
    (void)detail;
    if (truth_of(value) != 0 && !cli_may_write(request, value))
        return false;
    cli_replace(&request->ini_path,
                truth_of(value) == 0 ? NULL : cli_format("%s", truth_of(value) == 1 ? "" : value));
    return true;
}

/* Statistics are shown only if they are asked for by name. */
static bool set_console(cli_request *request, int stream, const char *value)
{
    for (int i = 0; i < CLI_ALL; i++)
        if ((stream == i || (stream == CLI_ALL && i != CLI_STATISTICS)) &&
            !read_opposite(request, value, &request->console.hidden[i]))
            return false;
    return true;
}

static bool set_stream_file(cli_request *request, int stream, const char *value)
{
    static const char *const usual[CLI_STREAM_COUNT] = {
        [CLI_DEBUG] = "debug.out",     [CLI_WARNING] = "warning.out",  [CLI_FATAL] = "fatal.out",
        [CLI_PROGRESS] = "render.out", [CLI_STATISTICS] = "stats.out", [CLI_ALL] = "alltext.out"};
    const char *path = truth_of(value) == 1 ? usual[stream] : value;
    bool wanted = *value && truth_of(value) != 0;
    if (wanted && !cli_may_write(request, path))
        return false;
    cli_replace(&request->console.paths[stream], wanted ? cli_format("%s", path) : NULL);
    return true;
}

static bool set_warning_level(cli_request *request, int stream, const char *value)
{
    double level = 0;
    bool read = cli_read_number(request, value, &level);
    request->console.hidden[stream] = level <= 0;
    return read;
}

enum { NO_EFFECT, SHELL_COMMAND, DISPLAY };

static bool ignore(cli_request *request, int why, const char *value)
{
    static const char *const reasons[] = {
        [NO_EFFECT] = "ignored: this POV-Ray option has no effect in Tyndall",
        [SHELL_COMMAND] = "ignored: Tyndall runs no shell commands",
        [DISPLAY] = "ignored: Tyndall opens no window",
    };
    (void)value;
    cli_warn(request, reasons[why]);
    return true;
}

/* To turn off what Tyndall does not do deserves no warning. */
static bool ignore_on(cli_request *request, int why, const char *value)
{
    return truth_of(value) == 0 || ignore(request, why, value);
}

static const struct {
    const char *name;
    key_function *apply;
    int detail;
} keys[] = {
    {"Input_File_Name", set_path, INPUT},
    {"Output_File_Name", set_path, OUTPUT},
    {"Library_Path", set_path, FOLDER},
    {"Include_Header", set_path, HEADER},
    {"Declare", declare, 0},
    {"Version", cli_set_number, TYNDALL_LANGUAGE_VERSION},
    {"Clock", cli_set_number, TYNDALL_CLOCK},
    {"Width", cli_set_number, TYNDALL_WIDTH},
    {"Height", cli_set_number, TYNDALL_HEIGHT},
    {"Work_Threads", cli_set_number, TYNDALL_THREADS},
    {"Quality", set_quality, TYNDALL_QUALITY},
    {"Start_Column", cli_set_number, TYNDALL_START_COLUMN},
    {"End_Column", cli_set_number, TYNDALL_END_COLUMN},
    {"Start_Row", cli_set_number, TYNDALL_START_ROW},
    {"End_Row", cli_set_number, TYNDALL_END_ROW},
    {"Continue_Trace", set_flag, TYNDALL_CONTINUE},
    {"Display", set_choice, PREVIEW},
    {"Create_Ini", set_ini_path, 0},

    {"Initial_Frame", set_frame, TYNDALL_INITIAL_FRAME},
    {"Final_Frame", set_frame, TYNDALL_FINAL_FRAME},
    {"Subset_Start_Frame", cli_set_number, TYNDALL_SUBSET_START},
    {"Subset_End_Frame", cli_set_number, TYNDALL_SUBSET_END},
    {"Frame_Step", cli_set_number, TYNDALL_FRAME_STEP},
    {"Initial_Clock", cli_set_number, TYNDALL_INITIAL_CLOCK},
    {"Final_Clock", cli_set_number, TYNDALL_FINAL_CLOCK},
    {"Cyclic_Animation", set_flag, TYNDALL_CYCLIC},

    {"Output_to_File", set_choice, PICTURE},
    {"Output_File_Type", set_file_type, TYNDALL_BITS},
    {"Bits_Per_Color", set_bits, TYNDALL_BITS},
    {"Bits_Per_Colour", set_bits, TYNDALL_BITS},
    {"Output_Alpha", set_flag, TYNDALL_ALPHA},
    {"File_Gamma", set_gamma, TYNDALL_FILE_GAMMA},
    {"Grayscale_Output", set_flag, TYNDALL_GREY},
    {"Compression", set_compression, TYNDALL_JPEG_QUALITY},
    {"Dither", set_flag, TYNDALL_DITHER},
    {"Dither_Method", set_dither_method, TYNDALL_DITHER_METHOD},

    {"Antialias", set_flag, TYNDALL_ANTIALIAS},
    {"Sampling_Method", cli_set_number, TYNDALL_ANTIALIAS_METHOD},
    {"Antialias_Depth", cli_set_number, TYNDALL_ANTIALIAS_DEPTH},
    {"Antialias_Threshold", cli_set_number, TYNDALL_ANTIALIAS_THRESHOLD},
    {"Antialias_Gamma", cli_set_number, TYNDALL_ANTIALIAS_GAMMA},
    {"Jitter", set_flag, TYNDALL_JITTER},
    {"Jitter_Amount", cli_set_number, TYNDALL_JITTER_AMOUNT},

    {"Verbose", set_console, CLI_PROGRESS},
    {"Warning_Level", set_warning_level, CLI_WARNING},
    {"All_Console", set_console, CLI_ALL},
    {"Debug_Console", set_console, CLI_DEBUG},
    {"Fatal_Console", set_console, CLI_FATAL},
    {"Warning_Console", set_console, CLI_WARNING},
    {"Render_Console", set_console, CLI_PROGRESS},
    {"Statistic_Console", set_console, CLI_STATISTICS},
    {"Append_File", set_choice, APPEND},
    {"Render_File", set_stream_file, CLI_PROGRESS},
    {"Statistic_File", set_stream_file, CLI_STATISTICS},
    {"All_File", set_stream_file, CLI_ALL},
    {"Debug_File", set_stream_file, CLI_DEBUG},
    {"Fatal_File", set_stream_file, CLI_FATAL},
    {"Warning_File", set_stream_file, CLI_WARNING},

    {"Bounding", ignore_on, NO_EFFECT},
    {"High_Reproducibility", ignore_on, NO_EFFECT},
    {"Light_Buffer", ignore_on, NO_EFFECT},
    {"Radiosity", ignore_on, NO_EFFECT},
    {"Radiosity_From_File", ignore_on, NO_EFFECT},
    {"Radiosity_To_File", ignore_on, NO_EFFECT},
    {"Radiosity_Vain_Pretrace", ignore_on, NO_EFFECT},
    {"Real_Time_Raytracing", ignore_on, NO_EFFECT},
    {"Remove_Bounds", ignore_on, NO_EFFECT},
    {"Split_Unions", ignore_on, NO_EFFECT},
    {"Test_Abort", ignore_on, NO_EFFECT},
    {"Vista_Buffer", ignore_on, NO_EFFECT},
    {"Buffer_Output", ignore_on, NO_EFFECT},
    {"Create_Histogram", ignore_on, NO_EFFECT},
    {"Bounding_Method", ignore, NO_EFFECT},
    {"Bounding_Threshold", ignore, NO_EFFECT},
    {"BSP_BaseAccessCost", ignore, NO_EFFECT},
    {"BSP_ChildAccessCost", ignore, NO_EFFECT},
    {"BSP_IsectCost", ignore, NO_EFFECT},
    {"BSP_MaxDepth", ignore, NO_EFFECT},
    {"BSP_MissChance", ignore, NO_EFFECT},
    {"Buffer_Size", ignore, NO_EFFECT},
    {"Max_Image_Buffer_Memory", ignore, NO_EFFECT},
    {"Radiosity_File_Name", ignore, NO_EFFECT},
    {"Render_Block_Size", ignore, NO_EFFECT},
    {"Render_Block_Step", ignore, NO_EFFECT},
    {"Render_Pattern", ignore, NO_EFFECT},
    {"Test_Abort_Count", ignore, NO_EFFECT},

    {"Draw_Vistas", ignore_on, DISPLAY},
    {"Pause_When_Done", ignore_on, DISPLAY},
    {"Display_Gamma", ignore, DISPLAY},
    {"Palette", ignore, DISPLAY},
    {"Preview_End_Size", ignore, DISPLAY},
    {"Preview_Start_Size", ignore, DISPLAY},
    {"Video_Mode", ignore, DISPLAY},

    {"Clockless_Animation", ignore_on, NO_EFFECT},
    {"Field_Render", ignore_on, NO_EFFECT},
    {"Odd_Field", ignore_on, NO_EFFECT},

    {"Pre_Scene_Command", ignore, SHELL_COMMAND},
    {"Pre_Scene_Return", ignore, SHELL_COMMAND},
    {"Pre_Frame_Command", ignore, SHELL_COMMAND},
    {"Pre_Frame_Return", ignore, SHELL_COMMAND},
    {"Post_Frame_Command", ignore, SHELL_COMMAND},
    {"Post_Frame_Return", ignore, SHELL_COMMAND},
    {"Post_Scene_Command", ignore, SHELL_COMMAND},
    {"Post_Scene_Return", ignore, SHELL_COMMAND},
    {"User_Abort_Command", ignore, SHELL_COMMAND},
    {"User_Abort_Return", ignore, SHELL_COMMAND},
    {"Fatal_Error_Command", ignore, SHELL_COMMAND},
    {"Fatal_Error_Return", ignore, SHELL_COMMAND},
};

/* The line that Create_Ini writes. */
static char *ini_line(const char *key, const char *value)
{
    const char *quote = !value[strcspn(value, " \t;#'\"")] ? "" : strchr(value, '"') ? "'" : "\"";
    return cli_format("%s=%s%.*s%s", key, quote, (int)strcspn(value, "\r\n"), value, quote);
}

bool cli_apply_key(cli_request *request, const char *key, const char *value)
{
    size_t count = CLI_COUNT(keys);
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(key, keys[i].name) != 0)
            continue;
        if (keys[i].apply != set_ini_path && keys[i].apply != ignore)
            cli_list_add(&request->keys, ini_line(keys[i].name, value));
        return keys[i].apply(request, keys[i].detail, value);
    }
    cli_guess guess = {.word = key};
    for (size_t i = 0; i < count; i++)
        cli_guess_try(&guess, keys[i].name);
    return cli_refuse_unknown(request, "", guess.nearest);
}
