#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/monitor.h"
#include "base/receipts.h"

/* Each receipt that is held takes a descriptor. The rest only cost a run beside this one a copy. */
enum { MOST_HELD_RECEIPTS = 64 };

typedef struct search {
    const ty_files *files;
    ty_arena *arena;
    const char *near;

    /* For a hint: letter case is ignored, and the first place that may not be read says why. */
    const char **denial;
} search;

/* Respells the part of a path that starts at `part` as its folder has it. */
static void match_case(char *path, char *part)
{
    char first = *part;
    size_t length = strcspn(part, "/");
    *part = '\0';
    DIR *folder = opendir(*path ? path : ".");
    *part = first;
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (strlen(entry->d_name) == length && strncasecmp(entry->d_name, part, length) == 0)
            memcpy(part, entry->d_name, length);
    if (folder)
        closedir(folder);
}

/* Returns the path of `name` in the first `length` bytes of `folder`, if a file is there. */
static const char *look_in(const search *s, const char *folder, int length, const char *name)
{
    char path[PATH_MAX];
    const char *slash = length > 0 && folder[length - 1] != '/' ? "/" : "";
    struct stat status;
    if (snprintf(path, sizeof path, "%.*s%s%s", length, folder, slash, name) >= PATH_MAX)
        return NULL;
    for (char *part = path + strlen(path) - strlen(name); s->denial && *part;
         part += strspn(part, "/")) {
        match_case(path, part);
        part += strcspn(part, "/");
    }
    ty_report_file(s->arena->errors, path, false);
    if (s->denial && !*s->denial)
        *s->denial = ty_access_deny_read(s->files, path);
    if (stat(path, &status) != 0 || S_ISDIR(status.st_mode) || ty_access_deny_read(s->files, path))
        return NULL;
    return ty_arena_format(s->arena, "%s", path);
}

static const char *look_beside(const search *s, const char *file, const char *name)
{
    return file ? look_in(s, file, ty_folder_length(file), name) : NULL;
}

static const char *look_everywhere(const search *s, const char *name)
{
    const ty_files *files = s->files;
    if (name[0] == '/')
        return look_in(s, "", 0, name);
    const char *path = look_beside(s, s->near, name);
    if (!path)
        path = look_in(s, "", 0, name);
    if (!path)
        path = look_beside(s, files->scene_path, name);
    for (size_t i = 0; !path && i < files->folders.count; i++)
        path = look_in(s, files->folders.items[i], (int)strlen(files->folders.items[i]), name);
    return path;
}

static bool follows_in_utf8(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* Backslashes become slashes, and accents in Latin-1 those of UTF-8. False if nothing changes. */
static bool respell(const char *name, char spelt[PATH_MAX])
{
    size_t size = 0;
    for (const char *at = name; *at && size + 2 < PATH_MAX; at++) {
        unsigned char byte = (unsigned char)*at;
        if (byte >= 0xc0 && !follows_in_utf8(at[1])) {
            spelt[size++] = (char)0xc3;
            byte -= 0x40;
        }
        spelt[size++] = (char)(byte == '\\' ? '/' : byte);
    }
    spelt[size] = '\0';
    return size >= strlen(name) && strcmp(name, spelt) != 0;
}

static const char *find(const search *s, const char *name)
{
    char spelt[PATH_MAX];
    const char *path = look_everywhere(s, name);
    return !path && respell(name, spelt) ? look_everywhere(s, spelt) : path;
}

const char *ty_files_find(const ty_files *files, ty_arena *arena, const char *name,
                          const char *near)
{
    return find(&(search){files, arena, near, NULL}, name);
}

const char *ty_files_hint(const ty_files *files, ty_arena *arena, const char *name,
                          const char *near)
{
    const char *denial = NULL;
    const char *path = find(&(search){files, arena, near, &denial}, name);
    if (path)
        return ty_arena_format(arena, "; letter case matters here: did you mean '%s'?", path);
    return denial ? ty_arena_format(arena, "; %s", denial) : "";
}

static _Noreturn void cannot_read(ty_arena *arena, ty_place place, const char *path,
                                  const char *reason)
{
    ty_fail(arena->errors, place, "cannot read '%s': %s", path, reason);
}

ty_source ty_files_read(ty_arena *arena, const char *path, ty_place place)
{
    struct stat status;
    ty_report_file(arena->errors, path, false);
    if (stat(path, &status) != 0)
        cannot_read(arena, place, path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        cannot_read(arena, place, path, "it is not a plain file");
    if (status.st_size > UINT32_MAX)
        cannot_read(arena, place, path, "it is larger than the limit of 4 GiB");

    char *text = ty_arena_alloc(arena, (size_t)status.st_size + 1, 1);
    FILE *file = fopen(path, "rb");
    if (!file)
        cannot_read(arena, place, path, strerror(errno));
    size_t size = fread(text, 1, (size_t)status.st_size, file);
    int error = ferror(file) ? errno : 0;
    fclose(file);
    if (error)
        cannot_read(arena, place, path, strerror(error));
    return (ty_source){path, text, size};
}

ty_digest ty_files_digest(ty_arena *arena, const char *path)
{
    char block[1 << 15];
    FILE *file = fopen(path, "rb");
    if (!file)
        cannot_read(arena, TY_NOWHERE, path, strerror(errno));
    ty_digest digest = {0};
    for (size_t size;
         !ty_must_stop(arena->errors) && (size = fread(block, 1, sizeof block, file)) > 0;)
        ty_digest_bulk(&digest, block, size);
    fclose(file);
    ty_check_cancel(arena->errors);
    return digest;
}

static const char *portable_name(const ty_files *files, const char *path)
{
    ty_arena *arena = &files->uses->parse_arena;
    size_t own = files->scene_path ? (size_t)ty_folder_length(files->scene_path) : 0;
    if (own > 0 ? strncmp(path, files->scene_path, own) == 0 : *path != '/')
        return ty_arena_format(arena, "%s", path + own);
    for (size_t i = 0; i < files->folders.count; i++) {
        const char *folder = files->folders.items[i],
                   *rest = *folder ? ty_path_below(path, folder) : NULL;
        if (rest && *rest)
            return ty_arena_format(arena, "%s in include folder %zu", rest + 1, i + 1);
    }
    return ty_arena_format(arena, "%s%s", *path == '/' ? "" : "./", path);
}

/* Returns the file's place in the list, unless this parse has listed it or the run has written it.
 */
static ty_input *list_input(const ty_files *files, const char *path, ty_input_kind kind)
{
    ty_file_uses *uses = files->uses;
    ty_file_use *use = ty_file_uses_note_input(uses, path, kind);
    if (!use || use->parse == uses->parse)
        return NULL;
    use->parse = uses->parse;
    if (ty_file_uses_is_generated(uses, path))
        return NULL;
    ty_input input = {.path = ty_arena_format(&uses->parse_arena, "%s", path),
                      .name = portable_name(files, path)};
    TY_PUSH(&uses->parse_arena, uses->read) = input;
    return TY_END(uses->read) - 1;
}

void ty_files_note_source(const ty_files *files, const char *path, ty_digest contents)
{
    ty_input *input = list_input(files, path, TY_READ_AS_SOURCE);
    if (input)
        input->contents = contents;
}

void ty_files_note_text(const ty_files *files, const ty_source *text, ty_input_kind kind)
{
    ty_input *input = list_input(files, text->path, kind);
    if (input)
        ty_digest_bulk(&input->contents, text->text, text->size);
}

FILE *ty_files_open_text(const ty_write_permit *permit, bool append, int *receipt,
                         const ty_log *log, ty_place place)
{
    char copy[PATH_MAX];
    const char *real = permit->real;
    if (permit->keep_copy && (access(real, W_OK) != 0 || !ty_keep_copy(real, copy)))
        return NULL;
    if (permit->keep_copy)
        ty_warn(log, place, "what is in '%s' may be your own work, so it is kept as '%s'", real,
                copy + ty_folder_length(copy));

    /* What is still a link here leads to no file, and could make one anywhere. */
    int flags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | (permit->keep_receipt ? O_NOFOLLOW : 0);
    int descriptor = open(real, flags, DEFFILEMODE);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "a");
    if (file && receipt)
        *receipt = ty_receipt_begin(real);
    if (!file || append || permit->stream || ftruncate(descriptor, 0) == 0)
        return file;
    fclose(file);
    if (receipt && *receipt >= 0)
        close(*receipt);
    return NULL;
}

FILE *ty_files_create(const ty_files *files, ty_error_context *errors, const char *name,
                      ty_output_kind kind, bool append, const ty_log *log, ty_place place)
{
    char spelt[PATH_MAX];
    ty_write_permit permit;
    ty_write_request request = {
        .path = respell(name, spelt) ? spelt : name, .kind = kind, .author = TY_BY_SCENE};
    const char *denial = files->compared_with ? "the scene is only being compared"
                                              : ty_access_deny_write(files, &request, &permit);
    if (denial)
        ty_fail(errors, place, "cannot write '%s': %s", name, denial);
    ty_report_file(errors, permit.real, true);

    /* A loop may open one file many times, so its receipt is finished only after the parse. */
    ty_file_uses *uses = files->uses;
    ty_file_use *use = ty_file_uses_output(uses, permit.real);
    bool first = use->parse != uses->parse;
    if (first) {
        const char *real = ty_arena_format(&uses->parse_arena, "%s", permit.real);
        TY_PUSH(&uses->parse_arena, uses->written) = (ty_written){real, -1};
    }
    int *receipt = first ? &TY_END(uses->written)[-1].receipt : NULL;
    FILE *file = ty_files_open_text(&permit, append, receipt, log, place);
    if (!file) {
        uses->written.count -= first;
        ty_fail(errors, place, "cannot write '%s': %s", name, strerror(errno));
    }
    if (first && *receipt >= 0 && uses->written.count > MOST_HELD_RECEIPTS) {
        close(*receipt);
        *receipt = -1;
    }
    use->parse = uses->parse;
    return file;
}

void ty_files_finish_parse(const ty_files *files)
{
    for (const ty_written *at = files->uses->written.items; at < TY_END(files->uses->written); at++)
        ty_receipt_finish(at->real, at->receipt);
}
