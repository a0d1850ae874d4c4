/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The search for seams, by the steps in carve/ops/general_dp.h. A seam takes one launch of
 * `accumulate` for each band of rows, and then one each of `trace`, `close_rows` and
 * `update_costs`. Work-groups meet only between launches, and may have any size up to TILE.
 *
 * An entry depends on the triangle of entries above it. So a work-group starts a band with a tile
 * that is wider than its own span, and loses a column on each side with each row:
 *
 *     \    X    X    /     The tiles overlap at the top of the band,
 *      \__/ \__/ \__/      and lie side by side in its last row.
 */

#include "opencl/kernels/kernel.cl"

enum {
    BAND = CARVE_CL_BAND,
    SPAN = CARVE_CL_SPAN_BANDS * BAND,
    TILE = CARVE_CL_TILE_BANDS * BAND,
};

typedef struct Search {
    CarveGeneralDp dp;
    CarvePlane turns, origins;
    __global int32_t *width_left, *verdicts;
    int width, n_bands;
} Search;

CARVE_INLINE Search search_in(const CarvePlane planes[CARVE_CL_PLANES], const CarveClArgs *args)
{
    const CarveSize size = carve_plane_size(planes[0]);
    const CarveClScratch at = carve_cl_scratch(size);
    __global uchar *scratch = planes[4].data;
    const Search search = {
        {planes[0], planes[1], planes[2], args->params.dp.params,
         (__global int32_t *)(scratch + at.costs), (__global int32_t *)(scratch + at.seam)},
        planes[3],
        {scratch + at.origins, 2 * size.width},
        (__global int32_t *)scratch,
        (__global int32_t *)(scratch + at.verdicts),
        args->params.dp.width,
        carve_div_up(size.height, BAND),
    };
    return search;
}

#define DECLARE_SEARCH(name)                                                                       \
    const CarvePlane planes[] = {PLANE(0), PLANE(1), PLANE(2), PLANE(3), PLANE(4)};                \
    const Search name = search_in(planes, &args)

KERNEL(start_seams)
{
    DECLARE_SEARCH(s);

    if (pixel_x() == 0)
        *s.width_left = s.width;
}

/* Stores the turns of a band, and the costs and origins of its last row, in one span of columns. */
KERNEL(accumulate)
{
    /* The rows use these in turn, so that one barrier for each is enough. */
    __local int32_t costs[2][TILE];
    __local uint16_t origins[2][TILE];
    DECLARE_SEARCH(s);
    const int item = get_local_id(0), n_items = get_local_size(0), band = args.params.dp.band;
    const int left = get_group_id(0) * SPAN - BAND, top = band * BAND;
    const int n_rows = *s.width_left == s.width ? carve_min(s.dp.working.height - top, BAND) : 0;
    /* Outside these, the tile lies beyond the frame, and stays unreachable. */
    const int begin = carve_max(-left, 0), end = carve_min(s.width - left, TILE);

    for (int i = item; i < TILE; i += n_items) {
        costs[0][i] = costs[1][i] = i < begin || i >= end ? CARVE_UNREACHABLE
                                    : band ? carve_general_costs(&s.dp, band - 1)[left + i]
                                           : 0;
        origins[0][i] = origins[1][i] = (uint16_t)(left + i);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int y = 0; y < n_rows; y++) {
        const int from = y % 2, reach = n_rows - 1 - y;

        for (int i = carve_max(BAND - reach, begin) + item; i < carve_min(BAND + SPAN + reach, end);
             i += n_items) {
            const int32_t above[] = {costs[from][i - 1], costs[from][i], costs[from][i + 1]};
            uint8_t turn;

            costs[!from][i] = carve_general_step(&turn, above + 1,
                                                 carve_pixels(s.dp.pixel_costs, top + y)[left + i],
                                                 s.dp.params.reward);
            origins[!from][i] = origins[from][i + turn - 1];
            if (i >= BAND && i < BAND + SPAN)
                carve_row(s.turns, top + y)[left + i] = turn;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    for (int i = BAND + item; n_rows && i < carve_min(BAND + SPAN, end); i += n_items) {
        carve_general_costs(&s.dp, band)[left + i] = costs[n_rows % 2][i];
        carve_words(s.origins, band)[left + i] = origins[n_rows % 2][i];
    }
}

/* Stores a band's part of the seam that ends in column `x` of the frame's last row, and returns
 * whether that part crosses the object to be removed. */
CARVE_INLINE bool trace_band(const Search *s, int band, int x)
{
    bool crosses_object = false;

    for (int below = s->n_bands - 1; below > band; below--)
        x = carve_words(s->origins, below)[x];
    for (int y = carve_min((band + 1) * BAND, s->dp.working.height) - 1; y >= band * BAND; y--) {
        s->dp.seam[y] = x;
        crosses_object |= s->dp.params.removes_object && carve_general_is_object(&s->dp, x, y);
        x += carve_row(s->turns, y)[x] - 1;
    }
    return crosses_object;
}

/* A work-group for each band finds where the cheapest seam ends, and traces it through that band.
 */
KERNEL(trace)
{
    __local int64_t least[TILE]; /* for each item: a cost, and below that its column */
    DECLARE_SEARCH(s);
    const int item = get_local_id(0), n_items = get_local_size(0), band = get_group_id(0);
    const int width = *s.width_left == s.width ? s.width : 0;
    const int64_t none = (int64_t)CARVE_UNREACHABLE * CARVE_MAX_SIDE;
    int64_t best = none;

    for (int x = item; x < width; x += n_items)
        best =
            min(best, (int64_t)carve_general_costs(&s.dp, s.n_bands - 1)[x] * CARVE_MAX_SIDE + x);
    least[item] = best;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (item == 0) {
        for (int i = 1; i < n_items; i++)
            best = min(best, least[i]);
        s.verdicts[band] = best < none && (trace_band(&s, band, best & (CARVE_MAX_SIDE - 1)) ||
                                           !s.dp.params.removes_object);
    }
}

/* A work-group for each row takes the seam out of it, in place, if any band is for that. */
KERNEL(close_rows)
{
    DECLARE_SEARCH(s);
    const int y = get_group_id(0), width = s.width - 1;
    __global uint32_t *pixel_costs = carve_pixels(s.dp.pixel_costs, y);
    __global uint16_t *columns = carve_words(s.dp.columns, y);
    bool is_taken = false;

    for (int band = 0; band < s.n_bands && !is_taken; band++)
        is_taken = s.verdicts[band];
    if (is_taken && pixel_x() == 0)
        *s.width_left = width;

    for (int left = is_taken ? s.dp.seam[y] : width; left < width; left += get_local_size(0)) {
        const int x = left + get_local_id(0);
        const uint32_t pixel_cost = x < width ? pixel_costs[x + 1] : 0;
        const uint16_t column = x < width ? columns[x + 1] : 0;

        barrier(CLK_GLOBAL_MEM_FENCE);
        if (x < width) {
            pixel_costs[x] = pixel_cost;
            columns[x] = column;
        }
    }
}

/* Four work-items for each row update the pixel costs beside the seam. */
KERNEL(update_costs)
{
    DECLARE_SEARCH(s);

    if (*s.width_left == s.width - 1 && pixel_x() < 4 * s.dp.working.height)
        carve_general_update_cost(&s.dp, pixel_x() / 4, pixel_x() % 4, s.width - 1);
}
