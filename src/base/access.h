/* The one policy for what a run may read and write. docs/safety.md states it for users.
 *
 * The command line is the user's own, but a scene or an INI file may have come from a stranger, and
 * so may the links beside it. A denial is a phrase that says why, and what the user can do. */
#ifndef TY_BASE_ACCESS_H
#define TY_BASE_ACCESS_H

#include "base/file_uses.h"
#include "base/paths.h"

typedef TY_LIST(const char *) ty_path_list;

typedef struct ty_files {
    const char *scene_path; /* Or that of the INI file which names the files. May be NULL. */

    /* The INI file that named the scene, or NULL. The scene then writes in that file's folder
     * instead of its own, or else an INI file could open any folder by naming a file there. */
    const char *scene_named_in;

    ty_path_list folders;     /* Searched in order, after the current folder. */
    ty_path_list writable;    /* Folders for new files, beside the scene's and the current one. */
    ty_path_list replaceable; /* Files and folders whose contents the user has given up. */
    bool sandbox;
    ty_file_uses *uses;

    /* Unless it is NULL, the scene is read only to be compared with the parse that this records. It
     * may write nothing, and decode no image, grid or font that the other did not. */
    const ty_file_uses *compared_with;
} ty_files;

/* Returns why the file or folder may not be read, or NULL. */
const char *ty_access_deny_read(const ty_files *files, const char *path);

typedef enum ty_author { TY_BY_USER, TY_BY_INI_FILE, TY_BY_SCENE } ty_author;

typedef struct ty_write_request {
    const char *path;
    ty_output_kind kind;
    ty_author author;
    bool derived; /* The author did not spell the name: it is a default, or a frame's. */
} ty_write_request;

typedef struct ty_write_permit {
    char real[PATH_MAX];
    bool stream;       /* It is a device or a pipe, and `real` is the path as it was given. */
    bool keep_copy;    /* What is there now must be copied first. */
    bool keep_receipt; /* Later runs must be able to tell that Tyndall wrote it. */
} ty_write_permit;

/* Returns why the file may not be written. Otherwise it returns NULL, fills the permit, and notes
 * the file as an output of the run. */
const char *ty_access_deny_write(const ty_files *files, const ty_write_request *request,
                                 ty_write_permit *permit);

#endif
