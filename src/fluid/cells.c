#include "fluid/cells.h"

/* A task has enough cells to be worth a thread. The pool is given so many rows at a time. */
enum { TASK_CELLS = 1 << 12, MOST_ROWS = 1 << 12 };

/* Rows are totalled in groups of at least so many cells, and at most so many groups. States in the
 * cache depend on that order. */
enum { GROUP_CELLS = 1 << 15, MOST_GROUPS = 256 };

typedef struct job {
    const ty_cells *cells;
    int start; /* The first coordinate: 1, or 0 to take in the low ghost cells. */
    int rim;   /* How many more there are along an axis than cells. */
    ty_row_task *task;
    const void *context;
    int first, count; /* The rows that the pool has now. */
    int rows_each;
    ty_reduction *results; /* Of those. */
} job;

ty_cells ty_cells_of(const int size[3])
{
    ptrdiff_t row = size[0] + 2, plane = row * (size[1] + 2);
    return (ty_cells){
        {size[0], size[1], size[2]}, {1, row, plane}, (size_t)(plane * (size[2] + 2))};
}

static ty_reduction combine(ty_reduction a, ty_reduction b)
{
    return (ty_reduction){a.sum + b.sum, b.peak > a.peak ? b.peak : a.peak};
}

static void run_rows(void *context, size_t number, ty_worker *worker)
{
    const job *j = context;
    const ty_cells *cells = j->cells;
    int high = cells->size[1] + j->rim, first = (int)number * j->rows_each;
    for (int i = first; i < first + j->rows_each && i < j->count; i++) {
        ty_check_cancel(&worker->errors);
        ty_row row = {.y = j->start + (j->first + i) % high, .z = j->start + (j->first + i) / high};
        row.first = ty_cell_at(cells, j->start, row.y, row.z);
        row.end = row.first + cells->size[0] + j->rim;
        j->results[i] = j->task(j->context, row);
    }
}

static ty_reduction run(job j, ty_pool *pool)
{
    const int *size = j.cells->size;
    int rows = (size[1] + j.rim) * (size[2] + j.rim);
    int group_rows = 1 + GROUP_CELLS / size[0] + rows / MOST_GROUPS, grouped = 0;
    ty_reduction results[MOST_ROWS], total = {0}, group = {0};
    j.rows_each = 1 + TASK_CELLS / size[0];
    j.results = results;
    for (; j.first < rows; j.first += j.count) {
        j.count = rows - j.first < MOST_ROWS ? rows - j.first : MOST_ROWS;
        ty_pool_run(pool, ty_parts_for((size_t)j.count, (size_t)j.rows_each), run_rows, &j);
        for (int i = 0; i < j.count; i++) {
            group = combine(group, results[i]);
            if (++grouped == group_rows)
                total = combine(total, group), group = (ty_reduction){0}, grouped = 0;
        }
    }
    return combine(total, group);
}

ty_reduction ty_cells_run(const ty_cells *cells, ty_pool *pool, ty_row_task *task,
                          const void *context)
{
    return run((job){.cells = cells, .start = 1, .task = task, .context = context}, pool);
}

ty_reduction ty_faces_run(const ty_cells *cells, ty_pool *pool, ty_row_task *task,
                          const void *context)
{
    return run((job){.cells = cells, .start = 1, .rim = 1, .task = task, .context = context}, pool);
}

ty_reduction ty_whole_field_run(const ty_cells *cells, ty_pool *pool, ty_row_task *task,
                                const void *context)
{
    return run((job){.cells = cells, .rim = 2, .task = task, .context = context}, pool);
}

void ty_cells_set_ghosts(const ty_cells *cells, float *field, ptrdiff_t stride,
                         ty_ghost_condition rule)
{
    int u = rule.axis == 0 ? 1 : 0, v = rule.axis == 2 ? 1 : 2;
    ptrdiff_t step = cells->step[rule.axis], inwards = (rule.end ? -step : step) * stride;
    ptrdiff_t first = rule.end ? (cells->size[rule.axis] + 1) * step : 0;
    for (int j = 0; j < cells->size[v] + 2; j++) {
        ty_check_cancel_here();
        for (int i = 0; i < cells->size[u] + 2; i++) {
            float *ghost = field + (first + i * cells->step[u] + j * cells->step[v]) * stride;
            *ghost = rule.factor * ghost[inwards] + rule.constant;
        }
    }
}
