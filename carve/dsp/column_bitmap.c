/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/dsp/column_bitmap.h"

_Static_assert(INT16_MAX - (CARVE_MAX_SIDE - 1) >= CARVE_MAX_SIDE,
               "padding ranks fall by one with each seam, and must never match a column");

void carve_bitmap_reserve(CarveColumnBitmap *columns, CarveArena *arena, CarveSize size)
{
    columns->n_words = carve_div_up(size.width, 64);
    columns->n_ranks = carve_round_up(columns->n_words, CARVE_RANK_LANES);
    columns->alive = carve_arena_take(arena, size.height, columns->n_words * sizeof(uint64_t));
    columns->rank = carve_arena_take(arena, size.height, columns->n_ranks * sizeof(int16_t));
}

void carve_bitmap_reset(const CarveColumnBitmap *columns, int y, int width)
{
    uint64_t *alive = carve_bitmap_alive(columns, y);
    int16_t *rank = carve_bitmap_rank(columns, y);

    for (int i = 0; i < columns->n_words; i++)
        alive[i] = UINT64_MAX >> carve_max(64 * (i + 1) - width, 0);
    for (int i = 0; i < columns->n_ranks; i++)
        rank[i] = (int16_t)(i < columns->n_words ? 64 * i : INT16_MAX);
}

void carve_bitmap_list(uint16_t *list, const CarveColumnBitmap *columns, int y, int n)
{
    const uint64_t *alive = carve_bitmap_alive(columns, y);
    const uint16_t *end = list + n;

    for (int x = 0; list < end; x += 64) {
        uint64_t bits = *alive++;
        if (bits == UINT64_MAX) {
            for (int i = 0; i < 64; i++)
                list[i] = (uint16_t)(x + i);
            list += 64;
        } else {
            for (; bits; bits &= bits - 1)
                *list++ = (uint16_t)(x + __builtin_ctzll(bits));
        }
    }
}
