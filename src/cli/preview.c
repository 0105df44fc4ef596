#include "cli/preview.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/text.h"

enum { SPARE_LINES = 3, KITTY_MOST_PIXELS = 960, KITTY_CHUNK = 3072 };

typedef struct view {
    int columns, lines, width, height;
    unsigned char *rgb;
} view;

static bool has_kitty_graphics(void)
{
    const char *terminal = getenv("TERM");
    return terminal && (strstr(terminal, "kitty") || strstr(terminal, "ghostty"));
}

/* A cell is taken to be twice as high as it is wide. */
static view fit(double width, double height)
{
    struct winsize window = {0};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col == 0)
        window = (struct winsize){.ws_row = 24, .ws_col = 80};
    double scale =
        fmin(1, fmin((window.ws_col - 1) / width, 2 * (window.ws_row - SPARE_LINES) / height));
    view own = {.columns = (int)fmax(width * scale, 1),
                .lines = (int)fmax(height * scale / 2 + 0.5, 1)};
    scale = fmin(1, KITTY_MOST_PIXELS / fmax(width, height));
    own.width = has_kitty_graphics() ? (int)fmax(width * scale, 1) : own.columns;
    own.height = has_kitty_graphics() ? (int)fmax(height * scale, 1) : 2 * own.lines;
    return own;
}

static void put_half_blocks(FILE *out, const view *own)
{
    size_t row = 3 * (size_t)own->width;
    for (const unsigned char *line = own->rgb; line < own->rgb + row * (size_t)own->height;
         line += 2 * row) {
        for (const unsigned char *up = line, *down = line + row; up < line + row;
             up += 3, down += 3)
            fprintf(out, "\033[38;2;%d;%d;%d;48;2;%d;%d;%dm\u2580", up[0], up[1], up[2], down[0],
                    down[1], down[2]);
        fputs("\033[0m\n", out);
    }
}

/* Each pixel is four digits of base 64. */
static void put_base64(FILE *out, const unsigned char *rgb, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t i = 0; i < size; i += 3)
        for (int shift = 18; shift >= 0; shift -= 6)
            fputc(digits[(rgb[i] << 16 | rgb[i + 1] << 8 | rgb[i + 2]) >> shift & 63], out);
}

/* The lines are made first, so that any scrolling is over when the picture is placed. */
static void put_kitty(FILE *out, const view *own, unsigned id)
{
    size_t size = 3 * (size_t)own->width * (size_t)own->height;
    for (int i = 0; i < own->lines; i++)
        fputc('\n', out);
    fprintf(out, "\033[%dA", own->lines);
    for (size_t at = 0; at < size; at += KITTY_CHUNK) {
        bool more = size - at > KITTY_CHUNK;
        fputs("\033_G", out);
        if (at == 0)
            fprintf(out, "a=T,f=24,q=2,C=1,i=%u,p=1,s=%d,v=%d,c=%d,r=%d,", id, own->width,
                    own->height, own->columns, own->lines);
        fprintf(out, "m=%d;", more);
        put_base64(out, own->rgb + at, more ? KITTY_CHUNK : size - at);
        fputs("\033\\", out);
    }
    fprintf(out, "\033[%dB", own->lines);
}

bool cli_preview_draw(cli_preview *preview, const tyndall_job *job)
{
    view own = fit(tyndall_get(job, TYNDALL_WIDTH), tyndall_get(job, TYNDALL_HEIGHT));
    char *text = NULL;
    size_t size = 0;
    if (!preview->id)
        preview->id = (unsigned)fmod(cli_clock() * 1000, INT32_MAX) + 1;
    own.rgb = malloc(3 * (size_t)own.width * (size_t)own.height);
    FILE *out = own.rgb && tyndall_preview(job, own.width, own.height, own.rgb)
                    ? open_memstream(&text, &size)
                    : NULL;
    if (out && has_kitty_graphics())
        put_kitty(out, &own, preview->id);
    else if (out)
        put_half_blocks(out, &own);
    free(own.rgb);
    if (!out || fclose(out) != 0)
        return false;
    cli_replace(&preview->text, text);
    preview->lines = own.lines;
    return true;
}
