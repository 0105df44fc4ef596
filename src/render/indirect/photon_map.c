#include "render/indirect/photon_map.h"

enum { GATHERED = 40, LEAF = 8 };

/* Hoare's quickselect, which puts the median along an axis in the middle. */
static void select_middle(ty_photon *photons, ptrdiff_t count, int axis)
{
    for (ptrdiff_t low = 0, high = count - 1, middle = count / 2; low < high;) {
        double pivot = photons[middle].point.at[axis];
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (photons[i].point.at[axis] < pivot)
                i++;
            while (photons[j].point.at[axis] > pivot)
                j--;
            if (i <= j) {
                ty_photon moved = photons[i];
                photons[i++] = photons[j];
                photons[j--] = moved;
            }
        }
        low = j < middle ? i : low;
        high = middle < i ? j : high;
    }
}

static ty_box arrange(ty_photon *photons, size_t count)
{
    ty_box box = ty_box_nothing();
    for (size_t i = 0; i < count; i++)
        box = ty_box_join(box, (ty_box){photons[i].point, photons[i].point});
    if (count <= LEAF)
        return box;
    int axis = ty_box_longest_axis(box);
    select_middle(photons, (ptrdiff_t)count, axis);
    photons[count / 2].axis = axis;
    arrange(photons, count / 2);
    arrange(photons + count / 2 + 1, count - count / 2 - 1);
    return box;
}

ty_photon_map ty_photon_map_make(ty_photon *photons, size_t count)
{
    return (ty_photon_map){photons, count, arrange(photons, count)};
}

/* A search for the nearest photons, in a max-heap by distance. */
typedef struct search {
    const ty_photon_query *query;
    double limit; /* The squared search radius so far. */
    int count;
    struct found {
        double square;
        const ty_photon *photon;
    } heap[GATHERED + 1];
} search;

static double along(const float v[3], ty_vec3 normal)
{
    return v[0] * normal.x + v[1] * normal.y + v[2] * normal.z;
}

static void consider(search *s, const ty_photon *photon)
{
    const ty_photon_query *query = s->query;
    ty_vec3 offset = ty_sub(photon->point, query->point);
    struct found own = {ty_dot(offset, offset), photon};
    if (own.square >= s->limit || along(photon->normal, query->normal) < 0.5 ||
        (photon->group != query->groups[0] && photon->group != query->groups[1]))
        return;
    int at = 1;
    if (s->count < GATHERED) {
        for (at = ++s->count; at > 1 && s->heap[at / 2].square < own.square; at /= 2)
            s->heap[at] = s->heap[at / 2];
    } else {
        for (int child = 2; child <= GATHERED; at = child, child *= 2) {
            child += child < GATHERED && s->heap[child + 1].square > s->heap[child].square;
            if (s->heap[child].square <= own.square)
                break;
            s->heap[at] = s->heap[child];
        }
    }
    s->heap[at] = own;
    s->limit = s->count == GATHERED ? s->heap[1].square : s->limit;
}

/* `gaps` is how far the point is from the photons' cell along each axis. */
static void descend(search *s, const ty_photon *photons, size_t count, ty_vec3 gaps)
{
    if (count <= LEAF) {
        for (size_t i = 0; i < count; i++)
            consider(s, &photons[i]);
        return;
    }
    const ty_photon *middle = &photons[count / 2];
    double gap = s->query->point.at[middle->axis] - middle->point.at[middle->axis];
    const ty_photon *halves[] = {photons, middle + 1};
    const size_t counts[] = {count / 2, count - count / 2 - 1};
    descend(s, halves[gap > 0], counts[gap > 0], gaps);
    gaps.at[middle->axis] = gap;
    if (ty_dot(gaps, gaps) >= s->limit)
        return;
    consider(s, middle);
    descend(s, halves[gap <= 0], counts[gap <= 0], gaps);
}

/* The kernel is Silverman's biweight, which falls smoothly to zero, so a regular grid of photons
 * leaves no pattern. */
ty_rgba ty_photon_map_light(const ty_photon_map *map, const ty_photon_query *query)
{
    search s;
    s.query = query;
    s.limit = query->reach * query->reach;
    s.count = 0;
    ty_vec3 gaps;
    for (int i = 0; i < 3; i++)
        gaps.at[i] = query->point.at[i] -
                     ty_clamp(query->point.at[i], map->bounds.low.at[i], map->bounds.high.at[i]);
    if (map->count > 0 && ty_dot(gaps, gaps) < s.limit)
        descend(&s, map->photons, map->count, gaps);
    ty_rgba sum = {0};
    double nearest = s.limit;
    for (const struct found *at = s.heap + 1; at <= s.heap + s.count; at++) {
        const ty_photon *photon = at->photon;
        nearest = ty_min(nearest, at->square);
        double kernel = 1 - at->square / s.limit,
               plain = ty_max(along(photon->direction, query->normal), 0);
        double tilt = (ty_max(along(photon->direction, query->bumped), 0) + 0.05) / (plain + 0.05);
        sum += ty_rgba_of(&photon->power) * (float)(kernel * kernel * ty_min(tilt, 3));
    }
    if (s.count == 0 || !(s.limit > 0))
        return sum;

    /* Next to a bright caustic the radius grows until it takes in the caustic's rim, which would
     * make a halo. So the estimate fades out where even the nearest photon is far away. */
    double isolation = sqrt(nearest / s.limit) * s.count / GATHERED;
    return sum * (float)(3 / (TY_PI * s.limit) * ty_clamp(1.4 - 2 * isolation, 0, 1));
}
