/* Renders a small sky into memory, and prints the colour of its zenith at three times of day.
 *
 *     cc sky.c $(pkg-config --cflags --libs tyndall) -o sky */
#include <string.h>

#include <tyndall.h>

enum { WIDTH = 32, HEIGHT = 16 };

static const char scene[] = "#version 3.7;\n"
                            "#include \"atmosphere.inc\"\n"
                            "camera { location 2*y look_at <0, 1000, 1> angle 20 }\n"
                            "Sun(Elevation = Elevation_Now)\n"
                            "Earth()\n";

/* Returning false would cancel the render. */
static bool show_progress(void *context, double done)
{
    fprintf(context, "%3.0f%%\r", 100 * done);
    return true;
}

static tyndall_status print_zenith(tyndall_job *job, double elevation)
{
    static float pixels[HEIGHT][WIDTH][4];
    tyndall_status status = tyndall_define(job, "Elevation_Now", elevation);
    if (status == TYNDALL_OK)
        status = tyndall_parse_text(job, "sky", scene, strlen(scene));
    if (status == TYNDALL_OK)
        status = tyndall_render(job, **pixels);
    const float *middle = pixels[HEIGHT / 2][WIDTH / 2];
    if (status == TYNDALL_OK)
        printf("sun at %2.0f degrees: %.4f %.4f %.4f\n", elevation, middle[0], middle[1],
               middle[2]);
    return status;
}

/* Any arguments are folders in which to look for atmosphere.inc before the installed one. */
int main(int argc, char **argv)
{
    tyndall_job *job = tyndall_create();
    if (!job)
        return 1;
    tyndall_set(job, TYNDALL_WIDTH, WIDTH);
    tyndall_set(job, TYNDALL_HEIGHT, HEIGHT);
    tyndall_on_progress(job, show_progress, stderr);
    bool failed = false;
    for (int i = 1; i < argc && !failed; i++)
        failed = tyndall_add_include_folder(job, argv[i]) != TYNDALL_OK;
    for (int elevation = 60; elevation >= 0 && !failed; elevation -= 30)
        failed = print_zenith(job, elevation) != TYNDALL_OK;
    if (failed)
        fputs(tyndall_error(job), stderr);
    tyndall_destroy(job);
    return failed;
}
