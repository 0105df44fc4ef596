/* The stages' results are the entries of one journal. A stage that is solved together has another
 * for its steps, while it lasts. */
#include "base/prepass.h"

#include "base/journal.h"

/* Tasks are claimed and written in at most this many runs, since each costs a few round trips to a
 * file server. */
enum { MOST_RUNS = 128 };

/* A journal whose entries are used in order. */
typedef struct sequence {
    ty_journal *journal; /* NULL unless it is open. */
    size_t next;
} sequence;

struct ty_prepass {
    ty_arena *arena;
    ty_cache_name name; /* That of the results. */
    ty_log log;
    sequence results, steps;
    ty_journal_history history; /* Of all the journals that it has closed. */
};

ty_prepass *ty_prepass_open(ty_arena *arena, const char *folder, ty_digest key, ty_log log)
{
    ty_prepass *self = TY_NEW(arena, ty_prepass);
    *self = (ty_prepass){ty_arena_nest(arena), {folder, TY_CACHE_PREPASS, key, 0}, .log = log};
    return self;
}

static void finish(ty_prepass *self, sequence *own, ty_journal_history (*end)(ty_journal *))
{
    if (!own->journal)
        return;
    ty_journal_history history = end(own->journal);
    self->history.has_grown |= history.has_grown;
    self->history.was_damaged |= history.was_damaged;
    self->history.fault = history.fault != 0 ? history.fault : self->history.fault;
    *own = (sequence){0};
}

/* Stages */

typedef struct entry {
    ty_journal *journal;
    size_t number;
} entry;

static entry next_entry(ty_prepass *self)
{
    if (!self->results.journal)
        self->results.journal = ty_journal_open(self->arena, &self->name);
    sequence *own = self->steps.journal ? &self->steps : &self->results;
    return (entry){own->journal, own->next++};
}

static bool read_stage(const ty_prepass *self, entry at, ty_prepass_stage stage)
{
    ty_arena_mark mark = self->arena->top;
    ty_archive archive = {.arena = self->arena};
    bool is_read = ty_journal_read(at.journal, at.number, &archive);
    if (is_read)
        stage.exchange(stage.context, &archive);
    ty_arena_rewind(self->arena, mark);
    return is_read;
}

static void write_stage(const ty_prepass *self, entry at, ty_prepass_stage stage)
{
    ty_arena_mark mark = self->arena->top;
    ty_archive archive = {.arena = self->arena};
    stage.exchange(stage.context, &archive);
    ty_journal_write(at.journal, at.number, &archive);
    ty_arena_rewind(self->arena, mark);
}

/* Those that have waited in vain all solve it at once, and not one after another. */
void ty_prepass_solve_alone(ty_prepass *prepass, ty_prepass_stage stage)
{
    if (!prepass) {
        stage.solve(stage.context);
        return;
    }
    entry at = next_entry(prepass);
    if (!ty_journal_claim(at.journal, at.number) && read_stage(prepass, at, stage))
        return;
    stage.solve(stage.context);
    write_stage(prepass, at, stage);
}

/* The steps are opened before the result is sought. So they are not removed in between. */
void ty_prepass_solve_together(ty_prepass *prepass, ty_prepass_stage stage)
{
    if (!prepass) {
        stage.solve(stage.context);
        return;
    }
    entry at = next_entry(prepass);
    ty_cache_name name = prepass->name;
    name.number = (int)at.number + 1;
    prepass->steps.journal = ty_journal_open(prepass->arena, &name);
    if (!read_stage(prepass, at, stage)) {
        stage.solve(stage.context);
        if (ty_journal_claim(at.journal, at.number))
            write_stage(prepass, at, stage);
    }
    finish(prepass, &prepass->steps, ty_journal_remove);
}

/* Tasks */

typedef struct sharing {
    ty_prepass_tasks tasks;
    ty_journal *journal;
    size_t first_entry, runs;
    bool is_own[MOST_RUNS]; /* This shard has done the run. */
} sharing;

static size_t first_task(const sharing *all, size_t run)
{
    return run * all->tasks.count / all->runs;
}

static void exchange_run(const sharing *all, size_t run, ty_worker *worker, ty_archive *archive)
{
    for (size_t i = first_task(all, run); i < first_task(all, run + 1); i++)
        all->tasks.exchange(all->tasks.context, i, worker, archive);
}

static void do_run(const sharing *all, size_t run, ty_worker *worker)
{
    for (size_t i = first_task(all, run); i < first_task(all, run + 1); i++) {
        all->tasks.run(all->tasks.context, i, worker);
        ty_arena_rewind(&worker->scratch, (ty_arena_mark){0});
    }
    ty_archive archive = {.arena = &worker->scratch};
    exchange_run(all, run, worker, &archive);
    ty_journal_write(all->journal, all->first_entry + run, &archive);
}

static void do_if_unclaimed(void *context, size_t run, ty_worker *worker)
{
    sharing *all = context;
    all->is_own[run] = ty_journal_claim(all->journal, all->first_entry + run);
    if (all->is_own[run])
        do_run(all, run, worker);
}

static void read_or_take_over(void *context, size_t run, ty_worker *worker)
{
    const sharing *all = context;
    ty_archive archive = {.arena = &worker->scratch};
    if (all->is_own[run])
        return;
    if (ty_journal_read(all->journal, all->first_entry + run, &archive))
        exchange_run(all, run, worker, &archive);
    else
        do_run(all, run, worker);
}

/* A shard waits only once it holds no claim, so no two wait for each other. */
void ty_prepass_share(ty_prepass *prepass, ty_pool *pool, ty_prepass_tasks tasks)
{
    if (!prepass) {
        ty_pool_run(pool, tasks.count, tasks.run, tasks.context);
        return;
    }
    sharing all = {tasks, prepass->steps.journal, prepass->steps.next,
                   .runs = ty_fewer(tasks.count, MOST_RUNS)};
    prepass->steps.next += all.runs;
    ty_pool_run(pool, all.runs, do_if_unclaimed, &all);
    ty_pool_run(pool, all.runs, read_or_take_over, &all);
}

void ty_prepass_close(ty_prepass *prepass)
{
    if (!prepass)
        return;
    ty_prepass_release(prepass);
    if (prepass->history.was_damaged)
        ty_warn(&prepass->log, TY_NOWHERE,
                "some of the light that shards keep in '%s' is damaged, and was made again",
                prepass->name.folder);
    if (prepass->history.fault != 0)
        ty_warn(&prepass->log, TY_NOWHERE, "cannot keep the light for other shards in '%s': %s",
                prepass->name.folder, strerror(prepass->history.fault));
    if (prepass->history.has_grown)
        ty_cache_trim(prepass->name.folder, prepass->arena->errors);
}

void ty_prepass_release(ty_prepass *prepass)
{
    if (!prepass)
        return;
    finish(prepass, &prepass->steps, ty_journal_remove);
    finish(prepass, &prepass->results, ty_journal_close);
    ty_arena_free(prepass->arena);
}
