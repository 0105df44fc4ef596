#include "api/key_frames.h"

#include "scene/scene.h"

enum { KEY_INTERVAL = 8 };

static int key_number(const tyndall_job *job)
{
    ty_animation own = ty_job_animation(job);
    return own.frame_number - (own.frame_number - own.initial_frame) % KEY_INTERVAL;
}

static ty_digest key_name(const tyndall_job *job)
{
    ty_digest name = ty_job_digest(job);
    ty_digest_word(&name, (uint64_t)key_number(job));
    return name;
}

void ty_key_frame_tidy(tyndall_job *job)
{
    ty_arena_free(&job->key_frame.work);
    ty_parsed_free(&job->key_frame.parsed);
}

void ty_key_frame_forget(tyndall_job *job)
{
    ty_key_frame *key = &job->key_frame;
    ty_arena_free(&key->arena);
    *key = (ty_key_frame){.arena.errors = &job->errors, .work.errors = &job->errors};
}

static void describe(tyndall_job *job, const ty_parsed *parsed)
{
    ty_key_frame *key = &job->key_frame;
    ty_arena_free(&key->arena);
    key->walks = NULL;
    key->name = key_name(job);
    key->world = parsed->world;
    key->eye = parsed->scene->camera.location;
}

/* Returns false if the key frame cannot be read as one of the same world. */
static bool parse_key(tyndall_job *job)
{
    ty_parse_options options = job->parse_options;
    options.animation = ty_job_animation_at(job, key_number(job));
    options.files.uses = NULL;
    options.files.compared_with = &job->uses;
    options.cache = NULL;
    options.log = (ty_log){0};
    job->key_frame.parsed = ty_parse(&options);
    ty_check_cancel(&job->errors);
    if (job->key_frame.parsed.scene)
        describe(job, &job->key_frame.parsed);
    return job->key_frame.parsed.scene != NULL;
}

static ty_key_frame_link link_to_keep(ty_key_frame *key)
{
    return (ty_key_frame_link){&key->arena, .kept = &key->walks};
}

static void solve_key(tyndall_job *job)
{
    ty_key_frame *key = &job->key_frame;
    ty_render_options options = ty_job_render_options(job);
    options.aovs = false;
    options.log = (ty_log){0};
    options.key_frame = link_to_keep(key);
    ty_render_key_walks(&key->work, key->parsed.scene, &options);
}

static const ty_kept_walks *find(void *context, ty_vec3 eye, double reach)
{
    tyndall_job *job = context;
    ty_key_frame *key = &job->key_frame;
    bool suits = (ty_digest_equal(key->name, key_name(job)) || parse_key(job)) &&
                 ty_digest_equal(key->world, job->parsed.world) &&
                 ty_length(ty_sub(key->eye, eye)) <= reach;
    if (suits && !key->walks && (key->parsed.scene || parse_key(job)))
        solve_key(job);
    ty_key_frame_tidy(job);
    return suits ? key->walks : NULL;
}

ty_key_frame_link ty_key_frame_link_of(tyndall_job *job)
{
    if (ty_digest_equal(job->parsed.world, (ty_digest){0}) ||
        job->integrator == TY_INTEGRATOR_FROXEL)
        return (ty_key_frame_link){0};
    if (ty_job_animation(job).frame_number != key_number(job))
        return (ty_key_frame_link){.find = find, job};
    describe(job, &job->parsed);
    return link_to_keep(&job->key_frame);
}
