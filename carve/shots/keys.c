/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/shots/keys.h"

#include <string.h>

enum {
    N_NUMBERS = 4, /* the middle and the size, on each axis */
};

/* The share of the source by which picked keys may miss a sample. */
static const double tolerance = 0.004;

static double number_of(const CarveKey *key, int i)
{
    const CarveWindow w = carve_area_bounds(key->from).on[i / 2];
    return i % 2 ? carve_extent(w) : carve_middle(w);
}

static double chord(const CarveKey *key, int i)
{
    return (number_of(key + 1, i) - number_of(key, i)) / (double)(key[1].time - key->time);
}

static double slope_at(const CarveKey *keys, int n_keys, int k, int i)
{
    if (k == 0 || k == n_keys - 1)
        return 0;

    const double before = chord(&keys[k - 1], i), after = chord(&keys[k], i);
    const double share = (1 + (double)(keys[k + 1].time - keys[k].time) /
                                  (double)(keys[k + 1].time - keys[k - 1].time)) /
                         3;
    return before * after > 0 ? before * after / (share * after + (1 - share) * before) : 0;
}

/* The last key that is not after `time`, or the first. */
static int key_before(const CarveKey *keys, int n_keys, int64_t time)
{
    int low = 0, high = n_keys;

    while (high - low > 1) {
        const int middle = (low + high) / 2;
        *(keys[middle].time <= time ? &low : &high) = middle;
    }
    return low;
}

CarveBounds carve_view_at(const CarveKey *keys, int n_keys, int64_t time)
{
    const int k = key_before(keys, n_keys, time);
    double numbers[N_NUMBERS];

    if (time <= keys[k].time || k == n_keys - 1 ||
        !carve_bounds_distance(carve_area_bounds(keys[k].from),
                               carve_area_bounds(keys[k + 1].from)))
        return carve_area_bounds(keys[k].from);

    const double span = (double)(keys[k + 1].time - keys[k].time),
                 t = (double)(time - keys[k].time) / span;
    for (int i = 0; i < N_NUMBERS; i++)
        numbers[i] =
            number_of(&keys[k], i) + span * t *
                                         (chord(&keys[k], i) * t * (3 - 2 * t) +
                                          (1 - t) * ((1 - t) * slope_at(keys, n_keys, k, i) -
                                                     t * slope_at(keys, n_keys, k + 1, i)));
    return (CarveBounds){{carve_confine(carve_around(numbers[0], numbers[1]), CARVE_WHOLE),
                          carve_confine(carve_around(numbers[2], numbers[3]), CARVE_WHOLE)}};
}

static bool moves_after(const CarveKey *samples, int n, int i)
{
    return i >= 0 && i < n - 1 &&
           carve_bounds_distance(carve_area_bounds(samples[i].from),
                                 carve_area_bounds(samples[i + 1].from)) > 0;
}

static bool ends_move(const CarveKey *samples, int n, int i)
{
    return moves_after(samples, n, i - 1) != moves_after(samples, n, i);
}

/* Returns the sample that the keys miss the most, or NULL if all are within the tolerance. */
static const CarveKey *find_worst(const CarveKey *keys, int n_keys, const CarveKey *samples, int n)
{
    const CarveKey *worst = NULL;
    double most = tolerance;

    for (const CarveKey *s = samples; s < samples + n; s++) {
        const double miss =
            carve_bounds_distance(carve_view_at(keys, n_keys, s->time), carve_area_bounds(s->from));
        worst = miss > most ? s : worst;
        most = fmax(most, miss);
    }
    return worst;
}

static void insert_key(CarveKey *keys, int *n_keys, CarveKey key)
{
    const int at = key_before(keys, *n_keys, key.time) + 1;

    memmove(keys + at + 1, keys + at, ((*n_keys)++ - at) * sizeof *keys);
    keys[at] = key;
}

/* Drops the keys within a move that later ones have made needless. A key shapes the path only as
 * far as the second on each side. */
static void prune(CarveKey *keys, int *n_keys, const CarveKey *samples, int n)
{
    for (int k = *n_keys - 2; k > 0; k--) {
        const CarveKey key = keys[k];
        const int first = key_before(samples, n, keys[k > 1 ? k - 2 : 0].time),
                  last = key_before(samples, n, keys[carve_min(k + 2, *n_keys - 1)].time);

        if (ends_move(samples, n, key_before(samples, n, key.time)))
            continue;
        memmove(keys + k, keys + k + 1, (--*n_keys - k) * sizeof *keys);
        if (find_worst(keys, *n_keys, samples + first, last - first + 1))
            insert_key(keys, n_keys, key);
    }
}

/* Starts with the ends of each move, and then adds the sample that is missed the most, as Douglas
 * and Peucker do. */
int carve_pick_keys(CarveKey *keys, const CarveKey *samples, int n)
{
    int n_keys = 0;

    for (int i = 0; i < n; i++)
        if (ends_move(samples, n, i))
            keys[n_keys++] = samples[i];
    if (!n_keys)
        keys[n_keys++] = samples[0];
    for (const CarveKey *worst; n_keys < n && (worst = find_worst(keys, n_keys, samples, n));)
        insert_key(keys, &n_keys, *worst);
    prune(keys, &n_keys, samples, n);
    return n_keys;
}
