/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * After a stem, the network is made of units: a 1x1 convolution, a depthwise 3x3, and ReLU. Each
 * number below is a unit, and says how many channels it makes. A head has no ReLU.
 *
 *     stride  2   stem, 16, pool
 *             4   16, 32, 32, 64, pool
 *             8   64, 64 --------------------------------> add, 64, head
 *            16       pool, 64, 64 ----------> add, 64, head
 *            32                 pool, 64, 64, 64, head
 *
 * Each "add" takes what the head below it is given, at twice the size. The file has the weights of
 * the stem, of the units on the way down, and of the unit and the head of each stride on the way
 * up. conv_dsp.h gives the order within each convolution.
 */

#include "carve/nn/yunet.h"

#include <stdlib.h>
#include <string.h>

#include "carve/base/arena.h"
#include "carve/nn/conv_dsp.h"

enum {
    NARROW = CARVE_STEM_CHANNELS,
    MEDIUM = 2 * NARROW,
    WIDE = 4 * NARROW,

    N_LEVELS = 3,      /* of the pyramid, each with a head */
    FINEST_STRIDE = 8, /* pixels of the picture to a cell of the first level */
    UNITS_PER_LEVEL = 2,
    N_LANDMARKS = 5,

    /* The channels of a head. Places are in cells, from the top left corner of their own cell. */
    HEAD_CLASS = 0, /* this and the next are logits */
    HEAD_OBJECT = 1,
    HEAD_CENTRE = 2,
    HEAD_LOG_SIZE = 4,
    HEAD_LANDMARKS = 6,
    HEAD_CHANNELS = HEAD_LANDMARKS + 2 * N_LANDMARKS,

    /* The largest map that is stored whole has MEDIUM channels at this stride. */
    STORED_STRIDE = 4,
    /* The longest row is WIDE at that stride. This is in floats, with a pixel at either end. */
    ROW_SIZE = (CARVE_YUNET_MAX_SIDE / STORED_STRIDE + 2) * WIDE,
    STEM_WEIGHTS = (1 + CARVE_STEM_TAPS) * CARVE_STEM_CHANNELS,
};

/* Of two boxes whose intersection is more than this share of their union, the worse is dropped. */
static const float max_overlap = 0.3f;
/* A head's outputs stay far below this, unless the weights are nonsense. */
static const float max_output = 128;
/* The sides of a box are clamped to these, in pixels. */
static const float min_side = 1, max_side = 4 * CARVE_YUNET_MAX_SIDE;

typedef enum Ending {
    END_RELU,
    END_POOL, /* ReLU, and then the maximum of each 2x2 pixels */
    END_LINEAR,
} Ending;

typedef struct Unit {
    int n_in, n_out;
    Ending ending;
} Unit;

/* These lead from the stem to FINEST_STRIDE. */
static const Unit entry_units[] = {
    {NARROW, NARROW, END_POOL}, {NARROW, NARROW, END_RELU}, {NARROW, MEDIUM, END_RELU},
    {MEDIUM, MEDIUM, END_RELU}, {MEDIUM, WIDE, END_POOL},
};
static const Unit level_unit = {WIDE, WIDE, END_RELU}, head = {WIDE, HEAD_CHANNELS, END_LINEAR};

enum {
    N_ENTRY_UNITS = sizeof entry_units / sizeof *entry_units,
};

/* A feature map. Its rows have room for more channels than it has, so that units work in place. */
typedef struct Map {
    float *data;
    ptrdiff_t stride; /* floats */
    int width, height;
} Map;

struct CarveYunet {
    const CarveConvDsp *dsp;
    const float *weights;
    CarveArena arena;
    float *maps;
    float *widened[CARVE_CONV_SIDE]; /* the rows of the picture that the stem is reading */
    float *mixed[CARVE_CONV_SIDE];   /* the rows between a unit's two convolutions */
    float *stem_row, *unpooled[2];
    CarveFace *candidates; /* room for one from each cell of each level */
};

static int pointwise_weights(Unit unit)
{
    return (1 + unit.n_in) * unit.n_out;
}

static int unit_weights(Unit unit)
{
    return pointwise_weights(unit) + (1 + CARVE_CONV_TAPS) * unit.n_out;
}

static size_t model_bytes(void)
{
    int n = STEM_WEIGHTS +
            N_LEVELS * ((UNITS_PER_LEVEL + 1) * unit_weights(level_unit) + unit_weights(head));

    for (int i = 0; i < N_ENTRY_UNITS; i++)
        n += unit_weights(entry_units[i]);
    return n * sizeof(float);
}

const CarveModelSpec carve_yunet_model = {.name = "faces", .version = 1, .bytes = model_bytes};

/* The row has a pixel of zeros before its start, which is never written. */
static float *take_row(CarveArena *arena)
{
    float *row = carve_arena_take(arena, ROW_SIZE, sizeof *row);

    if (!row)
        return NULL;
    memset(row, 0, WIDE * sizeof *row);
    return row + WIDE;
}

static void reserve(CarveYunet *net, int max_area)
{
    CarveArena *arena = &net->arena;
    int n_cells = 0;

    net->maps =
        carve_arena_take(arena, max_area / (STORED_STRIDE * STORED_STRIDE), MEDIUM * sizeof(float));
    for (int i = 0; i < CARVE_CONV_SIDE; i++) {
        net->widened[i] = take_row(arena);
        net->mixed[i] = take_row(arena);
    }
    net->stem_row = take_row(arena);
    net->unpooled[0] = take_row(arena);
    net->unpooled[1] = take_row(arena);
    for (int level = 0; level < N_LEVELS; level++)
        n_cells += max_area / (FINEST_STRIDE * FINEST_STRIDE) >> 2 * level;
    net->candidates = carve_arena_take(arena, n_cells, sizeof *net->candidates);
}

static const CarveConvDsp *choose_dsp(CarveSimd simd)
{
#ifdef __x86_64__
    if (simd == CARVE_SIMD_AVX512)
        return &carve_conv_dsp_avx512;
    if (simd == CARVE_SIMD_AVX2 && __builtin_cpu_supports("fma"))
        return &carve_conv_dsp_avx2;
#endif
    (void)simd;
    return &carve_conv_dsp_c;
}

CarveYunet *carve_yunet_new(const void *weights, CarveSimd simd, int max_area)
{
    CarveYunet *net = malloc(sizeof *net);

    if (!net)
        return NULL;
    *net = (CarveYunet){.dsp = choose_dsp(simd), .weights = weights};
    reserve(net, max_area);
    if (!carve_arena_allocate(&net->arena)) {
        free(net);
        return NULL;
    }
    reserve(net, max_area);
    return net;
}

void carve_yunet_free(CarveYunet *net)
{
    if (net)
        carve_arena_free(&net->arena);
    free(net);
}

static float *map_row(Map map, int y)
{
    return map.data + y * map.stride;
}

static Map halved(Map map)
{
    return (Map){map.data, map.stride, map.width / 2, map.height / 2};
}

/* The stem's map would be the largest by far, so each row is made when it is needed. */
static const float *run_stem(const CarveYunet *net, const CarvePlane *picture, int y)
{
    const int n = picture->width * CARVE_STEM_PIXEL;

    for (int i = 0; i < CARVE_CONV_SIDE; i++) {
        const int row = 2 * y + i - 1;
        if (row < 0)
            memset(net->widened[i], 0, n * sizeof(float));
        else
            net->dsp->widen(net->widened[i], carve_row(*picture, row), n);
    }
    net->dsp->stem(net->stem_row, net->widened, net->weights, picture->width / 2);
    return net->stem_row;
}

/* Replaces a map by what a unit makes of it, and moves *weights on to the next unit's. With a
 * `picture`, the unit reads the stem instead of the map. */
static void run_unit(const CarveYunet *net, Unit unit, const float **weights, Map *map,
                     const CarvePlane *picture)
{
    const CarveConvDsp *dsp = net->dsp;
    const float *pointwise = *weights, *depthwise = pointwise + pointwise_weights(unit);
    const int width = map->width, height = map->height, n = width * unit.n_out;
    float *rows[CARVE_CONV_SIDE] = {net->mixed[0], net->mixed[1], net->mixed[2]};

    /* Around the map, the depthwise convolution sees zeros. */
    for (int i = 0; i < CARVE_CONV_SIDE; i++)
        memset(rows[i], 0, (n + unit.n_out) * sizeof(float));
    for (int y = -1; y < height; y++) {
        float *below = rows[0];
        rows[0] = rows[1];
        rows[1] = rows[2];
        rows[2] = below;
        if (y + 1 < height)
            dsp->pointwise(below, picture ? run_stem(net, picture, y + 1) : map_row(*map, y + 1),
                           pointwise, width, unit.n_in, unit.n_out);
        else
            memset(below, 0, n * sizeof(float));
        if (y < 0)
            continue;

        dsp->depthwise(unit.ending == END_POOL ? net->unpooled[y % 2] : map_row(*map, y), rows,
                       depthwise, width, unit.n_out, unit.ending != END_LINEAR);
        if (unit.ending == END_POOL && y % 2)
            dsp->pool(map_row(*map, y / 2), net->unpooled[0], net->unpooled[1], width / 2,
                      unit.n_out);
    }
    if (unit.ending == END_POOL)
        *map = halved(*map);
    *weights += unit_weights(unit);
}

/* The result goes into the rows below the map. The levels together have 7/32 as many rows as the
 * picture, and there is room for 8/32. */
static Map pool_below(const CarveYunet *net, Map fine)
{
    Map coarse = halved(fine);

    coarse.data = map_row(fine, fine.height);
    for (int y = 0; y < coarse.height; y++)
        net->dsp->pool(map_row(coarse, y), map_row(fine, 2 * y), map_row(fine, 2 * y + 1),
                       coarse.width, WIDE);
    return coarse;
}

/* Leaves the outputs of each head in its level. */
static void run_network(const CarveYunet *net, CarvePlane picture, Map levels[N_LEVELS])
{
    const float *weights = net->weights + STEM_WEIGHTS;

    levels[0] = (Map){net->maps, picture.width / STORED_STRIDE * MEDIUM, picture.width / 2,
                      picture.height / 2};
    for (int i = 0; i < N_ENTRY_UNITS; i++)
        run_unit(net, entry_units[i], &weights, &levels[0], i == 0 ? &picture : NULL);
    for (int level = 0; level < N_LEVELS; level++) {
        if (level > 0)
            levels[level] = pool_below(net, levels[level - 1]);
        for (int i = 0; i < UNITS_PER_LEVEL; i++)
            run_unit(net, level_unit, &weights, &levels[level], NULL);
    }
    for (int level = N_LEVELS - 1; level >= 0; level--) {
        run_unit(net, level_unit, &weights, &levels[level], NULL);
        for (int y = 0; level > 0 && y < levels[level - 1].height; y++)
            net->dsp->add_upsampled(map_row(levels[level - 1], y), map_row(levels[level], y / 2),
                                    levels[level - 1].width, WIDE);
        run_unit(net, head, &weights, &levels[level], NULL);
    }
}

/* The C libraries differ in the last bit of exp(). This is the Taylor series of the 2^n-th root to
 * the third power, squared n times. Up to max_output, its relative error is below 1e-8. */
static double exponential(double x)
{
    enum {
        N_SQUARINGS = 16
    };
    const double small = x / (1 << N_SQUARINGS);
    double power = 1 + small * (1 + small * (1 / 2.0 + small * (1 / 6.0)));

    for (int i = 0; i < N_SQUARINGS; i++)
        power *= power;
    return power;
}

/* The geometric mean of the sigmoids of the two logits. */
static float decode_score(const float *cell)
{
    return (float)(1 / sqrt((1 + exponential(-cell[HEAD_CLASS])) *
                            (1 + exponential(-cell[HEAD_OBJECT]))));
}

static float decode_side(float log_cells, int stride)
{
    return carve_maxf((float)fmin(exponential(log_cells) * stride, max_side), min_side);
}

static CarveFace decode_face(const float *cell, int x, int y, int stride)
{
    CarveFace face = {
        .width = decode_side(cell[HEAD_LOG_SIZE], stride),
        .height = decode_side(cell[HEAD_LOG_SIZE + 1], stride),
        .score = decode_score(cell),
    };

    face.x = (x + cell[HEAD_CENTRE]) * stride - face.width / 2;
    face.y = (y + cell[HEAD_CENTRE + 1]) * stride - face.height / 2;
    for (int i = 0; i < N_LANDMARKS; i++) {
        face.landmarks[i][0] = (x + cell[HEAD_LANDMARKS + 2 * i]) * stride;
        face.landmarks[i][1] = (y + cell[HEAD_LANDMARKS + 2 * i + 1]) * stride;
    }
    return face;
}

static bool is_sane(const float *cell)
{
    for (int channel = 0; channel < HEAD_CHANNELS; channel++)
        if (!(fabsf(cell[channel]) < max_output))
            return false;
    return true;
}

static int find_candidates(CarveFace *candidates, const Map levels[N_LEVELS], float min_score)
{
    int n = 0;

    for (int level = 0; level < N_LEVELS; level++)
        for (int y = 0; y < levels[level].height; y++)
            for (int x = 0; x < levels[level].width; x++) {
                const float *cell = map_row(levels[level], y) + x * HEAD_CHANNELS;
                if (decode_score(cell) >= min_score && is_sane(cell))
                    candidates[n++] = decode_face(cell, x, y, FINEST_STRIDE << level);
            }
    return n;
}

static float shared_length(float a, float a_length, float b, float b_length)
{
    return carve_maxf(carve_minf(a + a_length, b + b_length) - carve_maxf(a, b), 0);
}

static bool overlap(const CarveFace *a, const CarveFace *b)
{
    const float both = shared_length(a->x, a->width, b->x, b->width) *
                       shared_length(a->y, a->height, b->y, b->height);

    return both > max_overlap * (a->width * a->height + b->width * b->height - both);
}

/* Greedy non-maximum suppression. Among equal scores, the first wins. */
static int keep_best(CarveFace *faces, int max_faces, CarveFace *candidates, int n_candidates)
{
    int n = 0;

    for (; n < max_faces && n_candidates > 0; n++) {
        int best = 0, n_left = 0;

        for (int i = 1; i < n_candidates; i++)
            if (candidates[i].score > candidates[best].score)
                best = i;
        faces[n] = candidates[best];
        for (int i = 0; i < n_candidates; i++)
            if (i != best && !overlap(&faces[n], &candidates[i]))
                candidates[n_left++] = candidates[i];
        n_candidates = n_left;
    }
    return n;
}

int carve_yunet_run(CarveYunet *net, CarvePlane rgbx, float min_score, CarveFace *faces,
                    int max_faces)
{
    Map levels[N_LEVELS];

    run_network(net, rgbx, levels);
    return keep_best(faces, max_faces, net->candidates,
                     find_candidates(net->candidates, levels, min_score));
}
