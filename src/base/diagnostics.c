#include "base/diagnostics.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* Bytes quoted on each side of the place: a generated file may be one enormous line. */
enum { QUOTE_REACH = 120 };

static bool starts_character(char byte)
{
    return ((unsigned char)byte & 0xc0) != 0x80;
}

static bool breaks_line(char byte)
{
    return byte == '\n' || byte == '\r';
}

ty_position ty_place_position(ty_place place)
{
    const char *text = place.source->text;
    ty_position position = {1, 1};
    for (size_t i = 0; i < place.offset; i++) {
        if (text[i] == '\r' && i + 1 < place.source->size && text[i + 1] == '\n')
            continue;
        if (breaks_line(text[i]))
            position = (ty_position){position.line + 1, 1};
        else
            position.column += starts_character(text[i]);
    }
    return position;
}

static void quote_line(FILE *out, ty_place place)
{
    const char *text = place.source->text;
    size_t first = place.offset, end = place.offset;
    while (first > 0 && !breaks_line(text[first - 1]) && place.offset - first < QUOTE_REACH)
        first--;
    while (end < place.source->size && !breaks_line(text[end]) && end - place.offset < QUOTE_REACH)
        end++;

    fputs("    ", out);
    for (size_t i = first; i < end; i++) {
        bool control = ((unsigned char)text[i] < ' ' && text[i] != '\t') || text[i] == 0x7f;
        fputc(control ? '?' : text[i], out);
    }
    fputs("\n    ", out);
    for (size_t i = first; i < place.offset; i++)
        if (starts_character(text[i]))
            fputc(text[i] == '\t' ? '\t' : ' ', out);
    fputs("^\n", out);
}

void ty_place_print(FILE *out, ty_place place, const char *severity, const char *text)
{
    if (!place.source) {
        fprintf(out, "tyndall: %s: %s\n", severity, text);
        return;
    }
    ty_position at = ty_place_position(place);
    fprintf(out, "%s:%u:%u: %s: %s\n", place.source->path, at.line, at.column, severity, text);
    quote_line(out, place);
}

void ty_warn(const ty_log *log, ty_place place, const char *format, ...)
{
    if (!log->write)
        return;
    char reason[TY_REASON_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);

    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return;
    ty_place_print(out, place, "warning", reason);
    if (fclose(out) == 0)
        log->write(log->context, TY_WARNING, text);
    free(text);
}

static _Thread_local ty_error_context *innermost;

ty_error_context *ty_innermost_error_context(void)
{
    return innermost;
}

bool ty_protect(ty_error_context *errors, void (*body)(void *context), void *context)
{
    jmp_buf jump;
    jmp_buf *volatile outer_jump = errors->jump;
    ty_error_context *volatile outer = innermost;
    volatile ty_place doing = errors->doing;
    volatile bool finished = false;
    errors->jump = &jump;
    innermost = errors;
    if (setjmp(jump) == 0) {
        body(context);
        finished = true;
    }
    innermost = outer;
    errors->jump = outer_jump;
    errors->doing = doing;
    return finished;
}

void ty_fail(ty_error_context *errors, ty_place place, const char *format, ...)
{
    char reason[TY_REASON_SIZE] =
        ""; /* An argument may be the error context's own earlier reason. */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    memcpy(errors->reason, reason, sizeof reason);
    errors->place = place.source ? place : errors->doing;
    longjmp(*errors->jump, 1);
}

void ty_fail_again(ty_error_context *errors)
{
    longjmp(*errors->jump, 1);
}
