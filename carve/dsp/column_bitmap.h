/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A bitmap of the columns in each row that no seam has taken, which are called alive. Pixels stay
 * where they are until the last seam is found. Meanwhile a select query on the bitmap leads from a
 * column of the narrowed frame to its pixel. */

#ifndef CARVE_DSP_COLUMN_BITMAP_H
#define CARVE_DSP_COLUMN_BITMAP_H

#include "carve/base/arena.h"
#include "carve/base/common.h"

enum {
    CARVE_RANK_LANES = 32, /* a row's ranks are padded to a multiple of this */
};

typedef struct CarveColumnBitmap {
    uint64_t *alive; /* a bit for each source column */
    /* For each word of `alive`, how many bits are set in the row's earlier words. The padding stays
     * above every column's number. */
    int16_t *rank;
    int n_words, n_ranks; /* in a row */
} CarveColumnBitmap;

/* The source columns of the two pixels that are alive on each side of a removed one, from left to
 * right. Where the frame ends, its border pixel repeats. */
typedef struct CarveSeamNeighbours {
    uint16_t column[4];
} CarveSeamNeighbours;

void carve_bitmap_reserve(CarveColumnBitmap *columns, CarveArena *arena, CarveSize size);

/* Makes all `width` columns of row `y` alive. */
void carve_bitmap_reset(const CarveColumnBitmap *columns, int y, int width);

/* Lists the `n` columns of row `y` that are alive. */
void carve_bitmap_list(uint16_t *list, const CarveColumnBitmap *columns, int y, int n);

CARVE_INLINE uint64_t *carve_bitmap_alive(const CarveColumnBitmap *columns, int y)
{
    return columns->alive + (ptrdiff_t)y * columns->n_words;
}

CARVE_INLINE int16_t *carve_bitmap_rank(const CarveColumnBitmap *columns, int y)
{
    return columns->rank + (ptrdiff_t)y * columns->n_ranks;
}

CARVE_INLINE bool carve_is_alive(const CarveColumnBitmap *columns, int x, int y)
{
    return carve_bitmap_alive(columns, y)[x / 64] >> x % 64 & 1;
}

/* Takes the highest set bit from `bits`, which is what is left of alive[*word], and returns its
 * column. If there is none, it goes on to earlier words. */
CARVE_INLINE int carve_take_previous(const uint64_t *alive, int *word, uint64_t *bits)
{
    while (!*bits)
        *bits = alive[--*word];
    const int bit = 63 - __builtin_clzll(*bits);
    *bits ^= UINT64_C(1) << bit;
    return *word * 64 + bit;
}

/* This does the same with the lowest set bit, and later words. */
CARVE_INLINE int carve_take_next(const uint64_t *alive, int *word, uint64_t *bits)
{
    while (!*bits)
        *bits = alive[++*word];
    const int bit = __builtin_ctzll(*bits);
    *bits &= *bits - 1;
    return *word * 64 + bit;
}

/* Clears `bit` in alive[word]. That is column `x` among those that are alive, and `width` of them
 * are left, which must be at least one. */
CARVE_INLINE CarveSeamNeighbours carve_remove_bit(uint64_t *alive, int word, uint64_t bit, int x,
                                                  int width)
{
    const uint64_t rest = alive[word] ^= bit;
    uint64_t lower = rest & (bit - 1), upper = rest ^ lower;
    int down = word, up = word;

    int right = x < width ? carve_take_next(alive, &up, &upper) : 0;
    const int left = x > 0 ? carve_take_previous(alive, &down, &lower) : right;
    if (x == width)
        right = left;
    const int far_left = x > 1 ? carve_take_previous(alive, &down, &lower) : left;
    const int far_right = x + 1 < width ? carve_take_next(alive, &up, &upper) : right;
    return (CarveSeamNeighbours){
        {(uint16_t)far_left, (uint16_t)left, (uint16_t)right, (uint16_t)far_right}};
}

/* Returns the next two columns on each side, beyond the `near` ones that carve_remove_bit() gave.
 */
CARVE_INLINE CarveSeamNeighbours carve_far_neighbours(const uint64_t *alive,
                                                      CarveSeamNeighbours near, int x, int width)
{
    const int first = near.column[0], last = near.column[3];
    int down = first / 64, up = last / 64;
    uint64_t lower = alive[down] & ~(UINT64_MAX << first % 64),
             upper = alive[up] & (UINT64_MAX - 1) << last % 64;

    const int left = x > 2 ? carve_take_previous(alive, &down, &lower) : first;
    const int far_left = x > 3 ? carve_take_previous(alive, &down, &lower) : left;
    const int right = x + 2 < width ? carve_take_next(alive, &up, &upper) : last;
    const int far_right = x + 3 < width ? carve_take_next(alive, &up, &upper) : right;
    return (CarveSeamNeighbours){
        {(uint16_t)far_left, (uint16_t)left, (uint16_t)right, (uint16_t)far_right}};
}

#endif
