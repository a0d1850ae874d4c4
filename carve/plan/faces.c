/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/faces.h"

#include <stdlib.h>
#include <string.h>

enum {
    COLUMNS = CARVE_CELL_COLUMNS,
    /* Nanoseconds by which a track lags its face: the detector's delay, half its interval, and the
     * easing of the edges. */
    TRACK_LAG = 280000000,
};

/* A face that is chosen counts this many times as much, so that two equal ones do not take turns.
 */
static const float incumbent_gain = 1.4f;
/* Faces may take this share of the output, so that the rest does not vanish. */
static const float max_share = 0.85f;
/* The margin that a face gets if there is room, as a share of the leading head's length. */
static const float margin_share = 0.25f;

typedef struct Candidate {
    unsigned id;
    float rank;      /* its greatest area ahead, times its prominence there */
    int length;      /* of its head at the most, in cells */
    CarveSpan cells; /* that it passes through */
} Candidate;

typedef struct Candidates {
    int count;
    Candidate items[CARVE_MAX_KEPT_FACES];
} Candidates;

/* Returns its index, or -1. */
static int find_kept(const CarveKeptFaces *faces, unsigned id)
{
    for (int i = 0; i < faces->count; i++)
        if (faces->items[i].id == id)
            return i;
    return -1;
}

static bool is_chosen(const CarveKeptFaces *faces, unsigned id)
{
    const int index = find_kept(faces, id);
    return index >= 0 && faces->items[index].is_chosen;
}

static void add_sighting(Candidates *candidates, const CarveTrack *track, float prominence,
                         const CarveCellGeometry *geometry)
{
    const CarveSpan cells = carve_box_columns(geometry, track->box);
    Candidate *c = candidates->items;

    while (c < candidates->items + candidates->count && c->id != track->id)
        c++;
    if (c == candidates->items + CARVE_MAX_KEPT_FACES || cells.end <= cells.begin)
        return;
    if (c == candidates->items + candidates->count)
        candidates->items[candidates->count++] = (Candidate){track->id, .cells = cells};
    c->rank = carve_maxf(c->rank, prominence * (float)track->box.width * (float)track->box.height);
    c->length = carve_max(c->length, cells.end - cells.begin);
    c->cells = carve_join(c->cells, cells);
}

/* The best comes first, and the older among equals. */
static int compare_candidates(const void *a, const void *b)
{
    const Candidate *one = a, *other = b;

    if (one->rank != other->rank)
        return one->rank > other->rank ? -1 : 1;
    return one->id < other->id ? -1 : 1;
}

static Candidates find_candidates(const CarveKeptFaces *faces, CarveAhead ahead,
                                  const CarveCellGeometry *geometry)
{
    const CarveTracks *later = &ahead.frames[ahead.count - 1]->tracks;
    Candidates candidates = {0};

    for (int i = 0; i < ahead.count; i++) {
        const CarveTracks *tracks = &ahead.frames[i]->tracks;

        for (const CarveTrack *t = tracks->items; t < tracks->items + tracks->count; t++) {
            const float prominence = t->prominence * (is_chosen(faces, t->id) ? incumbent_gain : 1);
            if (prominence >= CARVE_PROMINENT && !carve_is_false_positive(t, later))
                add_sighting(&candidates, t, prominence, geometry);
        }
    }
    qsort(candidates.items, candidates.count, sizeof *candidates.items, compare_candidates);
    return candidates;
}

static float count_free(const bool taken[COLUMNS], CarveSpan cells)
{
    int n = 0;

    for (int x = cells.begin; x < cells.end; x++)
        n += !taken[x];
    return (float)n;
}

static void keep(CarveKeptFaces *faces, unsigned id, float excess)
{
    int index = find_kept(faces, id);

    if (index < 0 && faces->count == CARVE_MAX_KEPT_FACES)
        return;
    if (index < 0)
        faces->items[index = faces->count++] = (CarveKeptFace){id};
    faces->items[index].is_chosen = true;
    faces->items[index].excess = excess;
    faces->n_chosen++;
}

void carve_choose_faces(CarveKeptFaces *faces, CarveAhead ahead, const CarveCellGeometry *geometry,
                        const CarveCells *protection, float room)
{
    const Candidates candidates = find_candidates(faces, ahead, geometry);
    bool taken[COLUMNS] = {0};

    faces->n_chosen = 0;
    for (int i = 0; i < faces->count; i++)
        faces->items[i].is_chosen = false;
    if (!candidates.count || room <= 0)
        return;
    for (int row = 0; row < CARVE_MAP_ROWS; row++)
        for (int x = 0; x < COLUMNS; x++)
            taken[x] |= protection->cells[row][x] >= CARVE_FIRM;

    float left = max_share * room - (COLUMNS - count_free(taken, (CarveSpan){0, COLUMNS}));
    for (const Candidate *c = candidates.items; c < candidates.items + candidates.count; c++) {
        const float need = count_free(taken, c->cells);

        /* The leading face is kept even if there is no room for the whole of its path. */
        if (need > left && c > candidates.items)
            continue;
        keep(faces, c->id, carve_maxf(carve_minf(need, (float)c->length) - left, 0));
        left -= need;
        memset(taken + c->cells.begin, true, c->cells.end - c->cells.begin);
    }
    faces->margin = carve_clampf(left / (float)(2 * carve_max(faces->n_chosen, 1)), 0,
                                 margin_share * (float)candidates.items->length);
}

void carve_ease_faces(CarveKeptFaces *faces, float progress)
{
    for (int i = faces->count - 1; i >= 0; i--) {
        CarveKeptFace *face = &faces->items[i];

        face->level = carve_clampf(
            face->level + (face->is_chosen && face->excess == 0 ? progress : -progress), 0, 1);
        if (!face->is_chosen && face->level == 0)
            *face = faces->items[--faces->count];
    }
}

void carve_protect_faces_ahead(CarveCells *protection, const CarveCellGeometry *geometry,
                               const CarveKeptFaces *faces, CarveAhead ahead, float margin)
{
    for (int i = 0; i < ahead.count && faces->n_chosen; i++) {
        const CarveTracks *tracks = &ahead.frames[i]->tracks;

        for (const CarveTrack *t = tracks->items; t < tracks->items + tracks->count; t++)
            if (t->is_confirmed && is_chosen(faces, t->id)) {
                const float cropped =
                    geometry->crops ? faces->items[find_kept(faces, t->id)].excess : 0;
                carve_cover_box(protection, geometry, t->box, margin - cropped / 2, 1);
            }
    }
}

/* Returns a face's track in the frame that is TRACK_LAG ahead, which shows where the face is now.
 * If the track begins later than that, this returns it in its first frame. */
static const CarveTrack *find_present(CarveAhead ahead, unsigned id)
{
    const CarveTrack *present = NULL;

    for (int i = 0; i < ahead.count; i++) {
        if (present && ahead.frames[i]->time.clock - ahead.frames[0]->time.clock > TRACK_LAG)
            break;

        const CarveTrack *track = carve_find_track(&ahead.frames[i]->tracks, id);
        present = track ? track : present;
    }
    return present;
}

/* `cover` is the face's own protection, and `middle` the row through its middle. Whatever
 * compressibility is left on the face is taken off the whole of its columns, or the rows around it
 * would shear. Since they then join it smoothly, its protection can fade out sooner than usual,
 * which leaves a caption under the chin alone. */
static void protect_face(CarveCells *protection, CarveCells *compressibility,
                         const CarveCells *cover, int middle, float level)
{
    for (int x = 0; x < COLUMNS; x++) {
        const float left = level * cover->cells[middle][x] * compressibility->cells[middle][x];

        for (int row = 0; row < CARVE_MAP_ROWS; row++) {
            const float firm = level * carve_square(carve_square(cover->cells[row][x]));

            protection->cells[row][x] = carve_maxf(protection->cells[row][x], firm);
            compressibility->cells[row][x] = carve_maxf(compressibility->cells[row][x] - left, 0);
        }
    }
}

void carve_protect_faces(CarveCells *protection, CarveCells *compressibility,
                         const CarveCellGeometry *geometry, const CarveKeptFaces *faces,
                         CarveAhead ahead)
{
    for (const CarveKeptFace *f = faces->items; f < faces->items + faces->count; f++) {
        const CarveTrack *track = find_present(ahead, f->id);
        CarveCells cover = {0};

        if (!track)
            continue;

        const CarveAxis across = carve_other_axis(geometry->axis);
        const int middle =
            (int)lrintf((track->edges[across] + track->edges[2 + across]) / 2 *
                        (CARVE_MAP_ROWS - 1) / (float)carve_length(geometry->frame, across));
        carve_cover_eased_track(&cover, geometry, track, 1);
        protect_face(protection, compressibility, &cover, middle, carve_smoothstep(f->level));
    }
}

static bool is_protected(const CarveCells *protection, int row)
{
    for (int x = 0; x < COLUMNS; x++)
        if (protection->cells[row][x] >= CARVE_FIRM)
            return true;
    return false;
}

/* Blends the rows between `from` and `to` evenly from the one into the other. */
static void join_rows(CarveCells *compressibility, int from, int to)
{
    const float *first = compressibility->cells[from], *last = compressibility->cells[to];

    for (int row = from + 1; row < to; row++)
        for (int x = 0; x < COLUMNS; x++)
            compressibility->cells[row][x] =
                first[x] + (last[x] - first[x]) * (float)(row - from) / (float)(to - from);
}

void carve_keep_faces_upright(CarveCells *compressibility, const CarveCells *protection,
                              const bool is_fixed[CARVE_MAP_ROWS])
{
    for (int begin = 0, end = 0; begin < CARVE_MAP_ROWS; begin = ++end) {
        float common[COLUMNS] = {0};
        int fixed = -1;

        for (; end < CARVE_MAP_ROWS && is_protected(protection, end); end++)
            fixed = is_fixed[end] ? end : fixed;
        for (int row = begin; row < end; row++)
            for (int x = 0; x < COLUMNS; x++)
                common[x] +=
                    compressibility->cells[fixed < 0 ? row : fixed][x] / (float)(end - begin);
        for (int row = begin; row < end; row++)
            memcpy(compressibility->cells[row], common, sizeof common);
    }
    for (int row = 0, last = -1; row < CARVE_MAP_ROWS; row++) {
        if (!is_fixed[row] && !is_protected(protection, row))
            continue;
        if (last >= 0 && is_fixed[last] != is_fixed[row])
            join_rows(compressibility, last, row);
        last = row;
    }
}
