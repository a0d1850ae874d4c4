/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/nn/dinov2.h"

#include <stdlib.h>
#include <string.h>

#include "carve/base/arena.h"
#include "carve/nn/float_bits.h"
#include "carve/nn/transformer_dsp.h"

enum {
    LAYERS = 12,
    WIDTH = 384, /* channels of a token */
    HEADS = 6,
    HEAD_WIDTH = WIDTH / HEADS,
    HIDDEN_WIDTH = 4 * WIDTH,
    GRID = 37, /* patches a side, of the pictures for which positions were learnt */
    CUBIC_TAPS = 4,
    PATCH_ROW_BYTES = 4 * CARVE_PATCH,
    PATCH_BYTES = CARVE_PATCH * PATCH_ROW_BYTES,
    MID_GREY = 128,

    /* The patches come first, then the class token, and then padding for the kernels. Padding rows
     * hold what earlier runs left there, and never reach a result. */
    MAX_TOKENS = (CARVE_MAX_PATCHES / CARVE_PANEL + 1) * CARVE_PANEL,
};

_Static_assert((int)HIDDEN_WIDTH <= CARVE_MAX_DEPTH, "the kernels take the deepest matrix");
_Static_assert(CARVE_MAX_PATCHES + CARVE_ROW_GROUP <= MAX_TOKENS, "the last group of rows fits");

/* The free parameter of Keys's cubic, as PyTorch sets it. */
static const float cubic_a = -0.75f;

typedef struct Norm {
    const float *gain, *bias;
} Norm;

/* The converter has folded the layer scales into `output` and `contract`, and the temperature of
 * the softmax into `query`. */
typedef struct Layer {
    Norm attention_norm;
    CarveMatrix query, key, value, output;
    Norm mlp_norm;
    CarveMatrix expand, contract;
} Layer;

typedef struct Weights {
    const float *class_token; /* with its position added */
    const float *positions;   /* [GRID][GRID][WIDTH] */
    CarveMatrix embedding;
    Layer layers[LAYERS]; /* The last one ends after `key`. */
} Weights;

typedef struct Workspace {
    /* The residual stream, and what the latest step has yet to add to it. */
    float state[MAX_TOKENS][WIDTH], change[MAX_TOKENS][WIDTH];
    float queries[MAX_TOKENS][WIDTH], keys[MAX_TOKENS][WIDTH], values[MAX_TOKENS][WIDTH];
    float hidden[MAX_TOKENS][HIDDEN_WIDTH];

    /* These serve one head at a time. */
    float transposed_keys[HEAD_WIDTH][MAX_TOKENS], scores[MAX_TOKENS][MAX_TOKENS];
    int8_t packed[HEAD_WIDTH * MAX_TOKENS];
    float scale[MAX_TOKENS], total[MAX_TOKENS], zeros[MAX_TOKENS];

    /* The left side of the next product. */
    uint8_t codes[MAX_TOKENS * HIDDEN_WIDTH];
    CarveLevels levels[MAX_TOKENS];
} Workspace;

struct CarveDinov2 {
    CarveTransformerDsp dsp;
    Weights weights;
    CarveArena arena;
    Workspace *work;
    int n_tokens;
};

static float *take_floats(CarveArena *file, int count)
{
    return carve_arena_take(file, count, sizeof(float));
}

static void take_norm(Norm *norm, CarveArena *file)
{
    norm->gain = take_floats(file, WIDTH);
    norm->bias = take_floats(file, WIDTH);
}

static void take_matrix(CarveMatrix *matrix, CarveArena *file, int depth, int width)
{
    matrix->weights = carve_arena_take(file, depth, width);
    matrix->scale = take_floats(file, width);
    matrix->total = take_floats(file, width);
    matrix->bias = take_floats(file, width);
    matrix->depth = depth;
    matrix->width = width;
}

/* Finds the tensors in a model file, which pads them as an arena does, and returns their size. If
 * `data` is NULL, this only measures. */
static size_t find_weights(Weights *weights, const void *data)
{
    CarveArena file = {.block = (uint8_t *)data};

    weights->class_token = take_floats(&file, WIDTH);
    weights->positions = take_floats(&file, GRID * GRID * WIDTH);
    take_matrix(&weights->embedding, &file, PATCH_BYTES, WIDTH);
    for (int i = 0; i < LAYERS; i++) {
        Layer *layer = &weights->layers[i];
        take_norm(&layer->attention_norm, &file);
        take_matrix(&layer->query, &file, WIDTH, WIDTH);
        take_matrix(&layer->key, &file, WIDTH, WIDTH);
        if (i == LAYERS - 1)
            break;
        take_matrix(&layer->value, &file, WIDTH, WIDTH);
        take_matrix(&layer->output, &file, WIDTH, WIDTH);
        take_norm(&layer->mlp_norm, &file);
        take_matrix(&layer->expand, &file, WIDTH, HIDDEN_WIDTH);
        take_matrix(&layer->contract, &file, HIDDEN_WIDTH, WIDTH);
    }
    return file.used;
}

static size_t model_bytes(void)
{
    Weights weights;

    return find_weights(&weights, NULL);
}

const CarveModelSpec carve_dinov2_model = {.name = "subject", .version = 1, .bytes = model_bytes};

CarveDinov2 *carve_dinov2_new(const void *weights, CarveSimd simd)
{
    CarveDinov2 *net = calloc(1, sizeof *net);

    if (!net)
        return NULL;
    net->arena.used = sizeof *net->work;
    if (!carve_arena_allocate(&net->arena)) {
        free(net);
        return NULL;
    }
    net->work = carve_arena_take(&net->arena, 1, sizeof *net->work);
    memset(net->work, 0, sizeof *net->work);
    find_weights(&net->weights, weights);
    carve_transformer_dsp_init(&net->dsp, simd);
    return net;
}

void carve_dinov2_free(CarveDinov2 *net)
{
    if (net)
        carve_arena_free(&net->arena);
    free(net);
}

/* Multiplies the first `n` rows of codes by a matrix. */
static void multiply(const CarveDinov2 *net, float *out, ptrdiff_t stride, int n,
                     const CarveMatrix *matrix)
{
    const CarveTokens tokens = {net->work->codes, net->work->levels};

    net->dsp.multiply(out, stride, tokens, carve_round_up(n, CARVE_ROW_GROUP), matrix);
}

/* Applies a linear layer to the codes of all tokens. */
static void project(const CarveDinov2 *net, void *out, const CarveMatrix *matrix)
{
    multiply(net, out, matrix->width, net->n_tokens, matrix);
}

/* Sets row `y` of the codes. */
static void quantise(const CarveDinov2 *net, int y, const float *values, int n)
{
    net->work->levels[y] = net->dsp.quantise(net->work->codes + y * n, values, n);
}

typedef struct CubicTaps {
    int index[CUBIC_TAPS];
    float weight[CUBIC_TAPS];
} CubicTaps;

/* The taps for patch `i` of `n`, along one side of the grid of positions. */
static CubicTaps cubic_taps(int i, int n)
{
    const float centre = (float)((2 * i + 1) * GRID - n) / (float)(2 * n);
    const int first = (int)floorf(centre) - 1;
    CubicTaps taps;

    for (int tap = 0; tap < CUBIC_TAPS; tap++) {
        const float d = fabsf(centre - (float)(first + tap));
        taps.index[tap] = carve_clamp(first + tap, 0, GRID - 1);
        taps.weight[tap] = d <= 1 ? ((cubic_a + 2) * d - (cubic_a + 3)) * d * d + 1
                                  : cubic_a * (((d - 5) * d + 8) * d - 4);
    }
    return taps;
}

static void interpolate_position(float *restrict token, const float *restrict positions,
                                 CubicTaps across, CubicTaps down)
{
    memset(token, 0, WIDTH * sizeof *token);
    for (int y = 0; y < CUBIC_TAPS; y++)
        for (int x = 0; x < CUBIC_TAPS; x++) {
            const float *position = positions + (down.index[y] * GRID + across.index[x]) * WIDTH,
                        weight = down.weight[y] * across.weight[x];
            for (int i = 0; i < WIDTH; i++)
                token[i] += weight * position[i];
        }
}

/* Sets the state of each token to its position, and its change to what its patch shows. */
static void embed(CarveDinov2 *net, CarvePlane rgbx)
{
    Workspace *work = net->work;
    const int columns = rgbx.width / CARVE_PATCH, rows = rgbx.height / CARVE_PATCH,
              n_patches = columns * rows;

    net->n_tokens = n_patches + 1;
    for (int i = 0; i < n_patches; i++) {
        const int x = i % columns, y = i / columns;
        /* The pixels serve as codes. Their fourth bytes meet weights of zero. */
        for (int line = 0; line < CARVE_PATCH; line++)
            memcpy(work->codes + i * PATCH_BYTES + line * PATCH_ROW_BYTES,
                   carve_row(rgbx, y * CARVE_PATCH + line) + x * PATCH_ROW_BYTES, PATCH_ROW_BYTES);
        work->levels[i] = (CarveLevels){.low = -MID_GREY, .step = 1};
        interpolate_position(work->state[i], net->weights.positions, cubic_taps(x, columns),
                             cubic_taps(y, rows));
    }
    project(net, work->change, &net->weights.embedding);
    memcpy(work->state[n_patches], net->weights.class_token, sizeof *work->state);
    memset(work->change[n_patches], 0, sizeof *work->change);
}

/* Brings the state up to date, and sets the codes to its layer norm. */
static void normalise(const CarveDinov2 *net, Norm norm)
{
    _Alignas(64) float token[WIDTH];

    for (int y = 0; y < net->n_tokens; y++) {
        net->dsp.add_and_normalise(token, net->work->state[y], net->work->change[y], norm.gain,
                                   norm.bias, WIDTH);
        quantise(net, y, token, WIDTH);
    }
}

/* Quantises keys or values into the right side of a product. */
static CarveMatrix pack(const CarveDinov2 *net, const void *values, ptrdiff_t stride, int depth,
                        int width)
{
    Workspace *work = net->work;
    const CarveMatrix matrix = {work->packed, work->scale, work->total, work->zeros, depth, width};

    net->dsp.pack(&matrix, values, stride);
    return matrix;
}

/* Softmax ignores what all keys have in common, so their mean need not take up any levels. */
static CarveMatrix pack_keys(const CarveDinov2 *net, int channel)
{
    Workspace *work = net->work;
    const int n = net->n_tokens;
    float mean[HEAD_WIDTH] = {0};

    for (int y = 0; y < n; y++)
        for (int i = 0; i < HEAD_WIDTH; i++)
            mean[i] += work->keys[y][channel + i];
    for (int i = 0; i < HEAD_WIDTH; i++)
        mean[i] /= (float)n;
    for (int y = 0; y < n; y++)
        for (int i = 0; i < HEAD_WIDTH; i++)
            work->transposed_keys[i][y] = work->keys[y][channel + i] - mean[i];
    return pack(net, work->transposed_keys, MAX_TOKENS, HEAD_WIDTH, carve_round_up(n, CARVE_PANEL));
}

/* Scores the first `n` queries against all keys, in the head that starts at `channel`. */
static void score(const CarveDinov2 *net, int channel, int n)
{
    const CarveMatrix keys = pack_keys(net, channel);

    for (int y = 0; y < n; y++)
        quantise(net, y, &net->work->queries[y][channel], HEAD_WIDTH);
    multiply(net, (float *)net->work->scores, MAX_TOKENS, n, &keys);
}

/* Replaces the queries of one head by the values that they attend to. */
static void attend(const CarveDinov2 *net, int channel)
{
    Workspace *work = net->work;
    const int n = net->n_tokens, padded = carve_round_up(n, CARVE_PANEL);

    score(net, channel, n);
    for (int y = 0; y < n; y++) {
        for (int x = n; x < padded; x++)
            work->scores[y][x] = -INFINITY;
        work->levels[y] = net->dsp.softmax(work->codes + y * padded, work->scores[y], padded);
    }

    const CarveMatrix values =
        pack(net, (float *)work->values + channel, WIDTH, padded, HEAD_WIDTH);
    multiply(net, (float *)work->queries + channel, WIDTH, n, &values);
}

static void run_attention(const CarveDinov2 *net, const Layer *layer)
{
    Workspace *work = net->work;
    const int n = net->n_tokens;

    normalise(net, layer->attention_norm);
    project(net, work->queries, &layer->query);
    project(net, work->keys, &layer->key);
    project(net, work->values, &layer->value);
    /* Padding gets no attention, but it would count towards the scale of the values. */
    memset(work->values + n, 0, (carve_round_up(n, CARVE_PANEL) - n) * sizeof *work->values);
    for (int channel = 0; channel < WIDTH; channel += HEAD_WIDTH)
        attend(net, channel);
    for (int y = 0; y < n; y++)
        quantise(net, y, work->queries[y], WIDTH);
    project(net, work->change, &layer->output);
}

static void run_mlp(const CarveDinov2 *net, const Layer *layer)
{
    Workspace *work = net->work;

    normalise(net, layer->mlp_norm);
    project(net, work->hidden, &layer->expand);
    for (int y = 0; y < net->n_tokens; y++) {
        net->dsp.gelu(work->hidden[y], HIDDEN_WIDTH);
        quantise(net, y, work->hidden[y], HIDDEN_WIDTH);
    }
    project(net, work->change, &layer->contract);
}

/* Adds one head's share. This softmax stays in floats, since most of its results are small. */
static void add_head(float *attention, const float *scores, int n_tokens)
{
    float best = scores[0], sum = 0;

    for (int i = 1; i < n_tokens; i++)
        best = carve_maxf(best, scores[i]);
    for (int i = 0; i < n_tokens; i++)
        sum += carve_decay(best - scores[i]);
    for (int i = 0; i < n_tokens - 1; i++)
        attention[i] += carve_decay(best - scores[i]) / (HEADS * sum);
}

static void find_class_attention(const CarveDinov2 *net, const Layer *layer, float *attention)
{
    Workspace *work = net->work;
    const int class_row = net->n_tokens - 1;
    const CarveTokens class_token = {work->codes + class_row * WIDTH, work->levels + class_row};

    normalise(net, layer->attention_norm);
    project(net, work->keys, &layer->key);
    net->dsp.multiply((float *)work->queries, WIDTH, class_token, CARVE_ROW_GROUP, &layer->query);
    memset(attention, 0, class_row * sizeof *attention);
    for (int channel = 0; channel < WIDTH; channel += HEAD_WIDTH) {
        score(net, channel, 1);
        add_head(attention, work->scores[0], net->n_tokens);
    }
}

void carve_dinov2_run(CarveDinov2 *net, CarvePlane rgbx, float *attention)
{
    const Layer *layers = net->weights.layers;

    embed(net, rgbx);
    for (int i = 0; i < LAYERS - 1; i++) {
        run_attention(net, &layers[i]);
        run_mlp(net, &layers[i]);
    }
    find_class_attention(net, &layers[LAYERS - 1], attention);
}
