/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The saliency cue: what stands apart from the background, by the minimum barrier distance, which
 * raster scans approximate (Zhang and others, 2015). A path's barrier is the range of the values
 * along it, and the background is what the border reaches over a low barrier. The bottom border is
 * left out, as it cuts through most people. */

#include "carve/analysis/cues/cue.h"

enum {
    N_SWEEPS = 3,
};

static const float chroma_weight = 2.5f; /* of a level of Cb or Cr, in levels of luma */
/* Evidence is full at this multiple of the highest barriers, plus `faint_barrier` levels of luma.
 */
static const float full_multiple = 1.3f, faint_barrier = 30;
/* The share of its barrier that a point loses at the left or right, where stray things stand out
 * too. */
static const float side_loss = 0.4f;

/* Y, Cb, Cr and a spare, each on its own best path. */
typedef int16_t Channels __attribute__((vector_size(8)));

typedef struct Path {
    Channels value, low, high;
} Path;

typedef struct Saliency {
    Path *paths;
} Saliency;

static void saliency_reserve(void *self, CarveWorkspace *workspace, const CarveThumbnail *thumbnail)
{
    const CarveSize grid = carve_grid_size(carve_plane_size(thumbnail->luma.host));
    ((Saliency *)self)->paths =
        carve_arena_take(&workspace->host, (size_t)grid.width * grid.height, sizeof(Path));
}

CARVE_INLINE Channels choose(Channels mask, Channels a, Channels b)
{
    return (a & mask) | (b & ~mask);
}

CARVE_INLINE void extend(Path *path, const Path *from)
{
    const Channels low = choose(from->low < path->value, from->low, path->value);
    const Channels high = choose(from->high > path->value, from->high, path->value);
    const Channels better = high - low < path->high - path->low;

    path->low = choose(better, low, path->low);
    path->high = choose(better, high, path->high);
}

/* `direction` is 1 to go down and right, or -1. */
static void sweep(Path *paths, int width, int height, int direction)
{
    for (int i = 1; i < height; i++) {
        Path *row = paths + (direction > 0 ? i : height - 1 - i) * width;
        for (int x = 1; x < width - 1; x++)
            extend(&row[x], &row[x - direction * width]);
        for (int j = 1, x = direction > 0 ? 1 : width - 2; j < width - 1; j++, x += direction)
            extend(&row[x], &row[x - direction]);
    }
}

static void saliency_measure(void *self, const CarveScene *scene, const CarveCueOutput *output)
{
    const CarveFloatPlane evidence = output->evidence;
    Path *paths = ((Saliency *)self)->paths;
    const int width = evidence.width, height = evidence.height;
    const Channels unreached = {1024, 1024, 1024, 1024};

    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const uint32_t pixel = carve_pixels(scene->grid_colour, y)[x];
            const Channels value = {(int16_t)carve_channel(pixel, 0),
                                    (int16_t)carve_channel(pixel, 1),
                                    (int16_t)carve_channel(pixel, 2)};
            const bool is_seed = x == 0 || y == 0 || x == width - 1;
            paths[y * width + x] = (Path){value, value, is_seed ? value : unreached};
        }
    for (int i = 0; i < N_SWEEPS; i++)
        sweep(paths, width, height, i % 2 ? -1 : 1);

    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const Channels barrier = paths[y * width + x].high - paths[y * width + x].low;
            const float centrality = 1 - side_loss * carve_square(carve_centred(x, width));
            carve_floats_row(evidence, y)[x] =
                centrality * ((float)barrier[0] + chroma_weight * (float)(barrier[1] + barrier[2]));
        }
    carve_floats_normalise(evidence, full_multiple * carve_floats_contraharmonic_mean(evidence) +
                                         faint_barrier);
}

const CarveCue carve_saliency_cue = {sizeof(Saliency), saliency_reserve, saliency_measure};
