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

static void drop_light(tyndall_job *job)
{
    ty_arena_free(&job->key_frame.light.arena);
    job->key_frame.light = (ty_kept_light){.arena.errors = &job->errors};
}

void ty_key_frame_forget(tyndall_job *job)
{
    drop_light(job);
    job->key_frame.name = (ty_digest){0};
    job->key_frame.work.errors = &job->errors;
}

static void describe(tyndall_job *job, const ty_parsed *parsed)
{
    ty_key_frame *key = &job->key_frame;
    key->name = key_name(job);
    key->world = parsed->world;
    key->eye = parsed->scene->camera.location;
}

/* Returns false if the key frame cannot be read as one of the same world. */
static bool parse_key(tyndall_job *job)
{
    ty_key_frame_tidy(job);
    ty_parse_options options = job->parse_options;
    options.animation = ty_job_animation_at(job, key_number(job));
    options.files.uses = NULL;
    options.files.compared_with = &job->uses;
    options.cache = NULL;
    options.log = (ty_log){0};
    job->key_frame.parsed = ty_parse(&options);
    ty_check_cancel(&job->errors);
    return job->key_frame.parsed.scene != NULL;
}

/* The light of a key frame with another world is of no more use. */
static bool has_key_world(tyndall_job *job)
{
    ty_key_frame *key = &job->key_frame;
    if (!ty_digest_equal(key->name, key_name(job))) {
        ty_key_frame_forget(job);
        if (!parse_key(job))
            return false;
        describe(job, &key->parsed);
    }
    if (ty_digest_equal(key->world, job->parsed.world))
        return true;
    drop_light(job);
    ty_key_frame_tidy(job);
    return false;
}

static void make_light(tyndall_job *job,
                       void (*render)(ty_arena *, const ty_scene *, const ty_render_options *))
{
    ty_key_frame *key = &job->key_frame;
    if (!key->parsed.scene && !parse_key(job))
        return;
    ty_render_options options = ty_job_render_options(job);
    options.aovs = false;
    options.log = (ty_log){0};
    options.key_frame.kept = &key->light;
    render(&key->work, key->parsed.scene, &options);
    ty_arena_free(&key->work);
}

static struct ty_kept_shadows *find_shadows(void *context)
{
    tyndall_job *job = context;
    if (has_key_world(job) && !job->key_frame.light.shadows)
        make_light(job, ty_render_key_shadows);
    return job->key_frame.light.shadows;
}

static const struct ty_kept_walks *find_walks(void *context, ty_vec3 eye, double reach)
{
    tyndall_job *job = context;
    ty_key_frame *key = &job->key_frame;
    bool suits = has_key_world(job) && ty_length(ty_sub(key->eye, eye)) <= reach;
    if (suits && !key->light.walks)
        make_light(job, ty_render_key_walks);
    ty_key_frame_tidy(job);
    return suits ? key->light.walks : NULL;
}

ty_key_frame_link ty_key_frame_link_of(tyndall_job *job)
{
    if (ty_digest_equal(job->parsed.world, (ty_digest){0}) ||
        job->integrator != TY_INTEGRATOR_ADAPTIVE)
        return (ty_key_frame_link){0};
    if (ty_job_animation(job).frame_number != key_number(job))
        return (ty_key_frame_link){.context = job, find_shadows, find_walks};
    drop_light(job);
    describe(job, &job->parsed);
    return (ty_key_frame_link){.kept = &job->key_frame.light};
}
