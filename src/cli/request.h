/* What the command line and its INI files ask for. */
#ifndef TY_CLI_REQUEST_H
#define TY_CLI_REQUEST_H

#include "cli/frames.h"

typedef enum cli_action { CLI_RENDER, CLI_CHECK, CLI_HELP, CLI_VERSION } cli_action;

/* Where an option was written. */
typedef struct cli_place {
    const char *path; /* NULL for the command line. */
    const char *text; /* The INI file's. */
    const char *start, *end;
} cli_place;

/* Options of the picture go straight to the job. The strings are from malloc(). */
typedef struct cli_request {
    tyndall_job *job;
    cli_console console;
    cli_action action;
    char *input, *output;
    bool exact_output; /* The name gets no ending added. */
    bool discard, statistics, quiet;
    bool cache_stated;
    cli_frame_options frames;

    cli_place place; /* Of the option being read. */
    char *warnings;  /* Held back until it is known where warnings go. */
    unsigned ini_depth, warning_count;
    bool named_scene; /* By a bare word. */
    bool unreadable;  /* The fault is a file's, not the command line's. */
} cli_request;

/* Functions that return a bool return false after reporting a fault. */

bool cli_read_arguments(cli_request *request, int count, char **arguments);

/* Applies POV-Ray's option of that name, in any letter case. */
bool cli_apply_key(cli_request *request, const char *key, const char *value);

/* `text` follows the sign, which is `on` for a plus. */
bool cli_apply_switch(cli_request *request, bool on, const char *text);

/* Whether the text is the letters of a switch that means nothing without a value. */
bool cli_switch_lacks_value(const char *text);

/* Applies "--name" or "--name=value". If it takes `*next` as its value, it sets that to NULL. */
bool cli_apply_long_option(cli_request *request, const char *option, const char **next);

/* Each of these concerns the option being read. */
bool cli_refuse(cli_request *request, const char *format, ...) CLI_PRINTF(2);
void cli_warn(cli_request *request, const char *reason);
bool cli_refuse_unknown(cli_request *request, const char *prefix, const char *nearest);
bool cli_accept_status(cli_request *request, tyndall_status status);
bool cli_read_number(cli_request *request, const char *text, double *number);
bool cli_set_number(cli_request *request, int setting, const char *text);

#endif
