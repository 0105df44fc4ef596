/* Questions about the names of files. A real path is absolute and has no links. */
#ifndef TY_BASE_PATHS_H
#define TY_BASE_PATHS_H

#include <limits.h>
#include <stdbool.h>

/* The length of a path's folder, with its last slash. */
int ty_folder_length(const char *path);

/* Each gives a real path, or returns false and sets errno. The first resolves the first `length`
 * bytes of a path; none at all stand for the current folder. */
bool ty_path_resolve(const char *path, int length, char real[PATH_MAX]);

/* For a file that need not exist, in a folder that does. */
bool ty_path_resolve_new(const char *path, char real[PATH_MAX]);

/* What follows `top` in a real path: "" or "/...". NULL if the path is neither `top` nor under it.
 */
const char *ty_path_below(const char *real, const char *top);

/* Whether a real path lies in the folder `top` itself, and not deeper. */
bool ty_path_is_directly_in(const char *real, const char *top);

bool ty_path_is_link(const char *path);

/* Whether the path ends in one of `endings`, such as ".inc.pov", in any letter case. */
bool ty_path_has_ending(const char *path, const char *endings);

/* Whether a real folder is a general one, and no project's own: the home folder, one above it, or
 * one such as /tmp to which everybody adds. */
bool ty_folder_is_common(const char *real);

#endif
