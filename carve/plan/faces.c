/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/faces.h"

#include <stdlib.h>
#include <string.h>
#define T(name, value) (getenv(#name) ? (float)atof(getenv(#name)) : value)

enum {
    COLUMNS = CARVE_CELL_COLUMNS,
};

/* A face that is less prominent than this only adds importance. */
static const float min_prominence = 0.5f;
/* Faces may take this share of the output, so that the rest does not vanish. */
#define max_share T(MS, 0.8f)
/* The margin that a face gets if there is room, as a share of the largest head's length. */
#define margin_share T(MG, 0.25f)

typedef struct Candidate {
    unsigned id;
    float rank;      /* its greatest area ahead, times its prominence there */
    float length;    /* of its head, in cells */
    CarveSpan cells; /* that it passes through */
} Candidate;

static void add_sighting(Candidate *candidates, int *n, const CarveTrack *track, float prominence,
                         const CarveCellGeometry *geometry)
{
    const CarveSpan cells = carve_box_columns(geometry, track->box);
    Candidate *c = candidates;

    while (c < candidates + *n && c->id != track->id)
        c++;
    if (c == candidates + CARVE_MAX_REGIONS)
        return;
    if (c == candidates + *n)
        candidates[(*n)++] = (Candidate){track->id, .cells = cells};
    c->rank = carve_maxf(c->rank, prominence * (float)track->box.width * (float)track->box.height);
    c->length = carve_maxf(c->length, (float)(cells.end - cells.begin));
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

static int find_candidates(Candidate *candidates, CarveAhead ahead,
                           const CarveCellGeometry *geometry)
{
    const CarveTracks *later = &ahead.frames[ahead.count - 1]->tracks;
    int n = 0;

    for (int i = 0; i < ahead.count; i++) {
        const CarveTracks *tracks = &ahead.frames[i]->tracks;

        for (const CarveTrack *t = tracks->items; t < tracks->items + tracks->count; t++) {
            const float prominence = carve_face_prominence(tracks, t, geometry->frame);
            if (prominence >= min_prominence && !carve_is_false_positive(t, later))
                add_sighting(candidates, &n, t, prominence, geometry);
        }
    }
    qsort(candidates, n, sizeof *candidates, compare_candidates);
    return n;
}

static int count_free(const bool taken[COLUMNS], CarveSpan cells)
{
    int n = 0;

    for (int x = cells.begin; x < cells.end; x++)
        n += !taken[x];
    return n;
}

CarveFaceChoice carve_choose_faces(CarveAhead ahead, const CarveCellGeometry *geometry,
                                   const CarveCells *protection, float room)
{
    Candidate candidates[CARVE_MAX_REGIONS];
    const int n = find_candidates(candidates, ahead, geometry);
    CarveFaceChoice choice = {.fits = true};
    bool taken[COLUMNS] = {0};

    if (!n)
        return choice;
    for (int row = 0; row < CARVE_MAP_ROWS; row++)
        for (int x = 0; x < COLUMNS; x++)
            taken[x] |= protection->cells[row][x] > 0.5f;

    float left = max_share * room - (float)(COLUMNS - count_free(taken, (CarveSpan){0, COLUMNS}));
    for (const Candidate *c = candidates; c < candidates + n && choice.fits; c++) {
        const float need = (float)count_free(taken, c->cells);

        if (need > left && choice.count)
            continue;
        choice.fits = need <= left;
        choice.ids[choice.count++] = c->id;
        left -= need;
        memset(taken + c->cells.begin, true, c->cells.end - c->cells.begin);
    }
    choice.margin =
        carve_clampf(left / (float)(2 * choice.count), 0, margin_share * candidates->length);
    return choice;
}

static bool is_chosen(const CarveFaceChoice *choice, const CarveTrack *track)
{
    for (int i = 0; i < choice->count; i++)
        if (choice->ids[i] == track->id)
            return true;
    return false;
}

void carve_protect_faces_ahead(CarveCells *protection, const CarveCellGeometry *geometry,
                               const CarveFaceChoice *choice, CarveAhead ahead, float margin)
{
    for (int i = 0; i < ahead.count; i++) {
        const CarveTracks *tracks = &ahead.frames[i]->tracks;

        for (const CarveTrack *t = tracks->items; t < tracks->items + tracks->count; t++)
            if (t->is_confirmed && is_chosen(choice, t))
                carve_cover_box(protection, geometry, t->box, margin, 1);
    }
}

void carve_protect_faces(CarveCells *protection, const CarveCellGeometry *geometry,
                         const CarveFaceChoice *choice, const CarveTracks *tracks)
{
    for (const CarveTrack *t = tracks->items; t < tracks->items + tracks->count; t++)
        if (choice->fits && is_chosen(choice, t))
            carve_cover_eased_track(protection, geometry, t);
}
