/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/support/clip.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Eight bits of alpha cannot number every column, so their rounding is dithered over this many
     * rows, and a column's number is read as the mean of as many. */
    DITHER_ROWS = 8,
};

const TestVariant clip_common_formats[] = {{"RGBA", CARVE_FORMAT_RGBA},
                                           {"I420", CARVE_FORMAT_I420},
                                           {"NV12", CARVE_FORMAT_NV12},
                                           {"P010", CARVE_FORMAT_P010},
                                           {0}};
const TestVariant clip_alpha_formats[] = {
    {"RGBA", CARVE_FORMAT_RGBA}, {"A420", CARVE_FORMAT_A420}, {0}};
const TestVariant clip_rgba_only[] = {{"RGBA", CARVE_FORMAT_RGBA}, {0}};

const TestVariant *clip_formats_for_long_clips(void)
{
    static const TestVariant i420_only[] = {{"I420", CARVE_FORMAT_I420}, {0}};
    const int n_common = COUNT(clip_common_formats) - 1;

    return test_scaled(n_common) < n_common ? i420_only : clip_common_formats;
}

/* The formats are laid out and converted here without the engine's tables, so that a mistake in
 * those cannot cancel out. */

static bool has_alpha(CarveFormat format)
{
    return format == CARVE_FORMAT_RGBA || format == CARVE_FORMAT_A420;
}

static bool interleaves_chroma(CarveFormat format)
{
    return format == CARVE_FORMAT_NV12 || format == CARVE_FORMAT_P010;
}

/* Returns the bytes in a row of a plane, which are 0 if the format has no such plane. */
static int row_bytes(CarveFormat format, int plane, int width)
{
    if (format == CARVE_FORMAT_RGBA)
        return plane == 0 ? 4 * width : 0;
    if (interleaves_chroma(format))
        return plane > 1 ? 0 : format == CARVE_FORMAT_P010 ? 2 * width : width;
    return plane == 0 ? width : plane < 3 ? width / 2 : has_alpha(format) ? width : 0;
}

static size_t plane_bytes(CarveFormat format, int plane, CarveSize size)
{
    const int n_rows = plane == 1 || plane == 2 ? size.height / 2 : size.height;
    return (size_t)row_bytes(format, plane, size.width) * n_rows;
}

static CarveFrame new_frame(CarveFormat format, CarveSize size)
{
    CarveFrame frame = {0};

    CHECK(size.width % 2 == 0 && size.height % 2 == 0);
    for (int i = 0; i < CARVE_MAX_PLANES; i++) {
        const size_t bytes = plane_bytes(format, i, size);
        frame.data[i] = bytes ? must_allocate(bytes, 1) : NULL;
        frame.stride[i] = row_bytes(format, i, size.width);
    }
    return frame;
}

static void free_frame(const CarveFrame *frame)
{
    for (int i = 0; i < CARVE_MAX_PLANES; i++)
        free(frame->data[i]);
}

static uint8_t *row_of(const CarveFrame *frame, int plane, int y)
{
    return (uint8_t *)frame->data[plane] + y * frame->stride[plane];
}

/* Samples are passed in 1/256 of an 8-bit level. P010 keeps their upper ten bits. */
static void store_sample(uint8_t *row, int i, CarveFormat format, int value)
{
    if (format == CARVE_FORMAT_P010)
        ((uint16_t *)row)[i] = (uint16_t)((value + 32) & 0xffc0);
    else
        row[i] = (uint8_t)((value + 128) >> 8);
}

static int load_sample(const uint8_t *row, int i, CarveFormat format)
{
    return format == CARVE_FORMAT_P010 ? ((const uint16_t *)row)[i] : row[i] << 8;
}

/* Converts to BT.601 in limited range. A chroma sample is the mean of its four pixels. */
static void convert_to_ycbcr(const CarveFrame *frame, CarveFormat format, Picture rgba)
{
    const int pairs = interleaves_chroma(format);

    for (int y = 0; y < rgba.plane.height; y += 2) {
        const uint8_t *const source[] = {picture_pixel(rgba, 0, y), picture_pixel(rgba, 0, y + 1)};
        uint8_t *const luma[] = {row_of(frame, 0, y), row_of(frame, 0, y + 1)};
        uint8_t *cb = row_of(frame, 1, y / 2), *cr = pairs ? cb : row_of(frame, 2, y / 2);

        for (int x = 0; x < rgba.plane.width; x += 2) {
            int r = 0, g = 0, b = 0;

            for (int i = 0; i < 4; i++) {
                const uint8_t *p = source[i / 2] + 4 * (x + i % 2);
                r += p[0], g += p[1], b += p[2];
                store_sample(luma[i / 2], x + i % 2, format,
                             66 * p[0] + 129 * p[1] + 25 * p[2] + (16 << 8));
            }
            store_sample(cb, pairs ? x : x / 2, format,
                         (112 * b - 38 * r - 74 * g) / 4 + (128 << 8));
            store_sample(cr, pairs ? x + 1 : x / 2, format,
                         (112 * r - 94 * g - 18 * b) / 4 + (128 << 8));
        }
    }
}

static uint8_t *alpha_at(const CarveFrame *frame, CarveFormat format, int x, int y)
{
    return format == CARVE_FORMAT_RGBA ? row_of(frame, 0, y) + 4 * x + 3 : row_of(frame, 3, y) + x;
}

static void number_columns(const CarveFrame *frame, CarveFormat format, CarveSize size)
{
    for (int y = 0; y < size.height; y++)
        for (int x = 0; x < size.width; x++)
            *alpha_at(frame, format, x, y) =
                (uint8_t)(x * 255.0 / size.width + (y % DITHER_ROWS + 0.5) / DITHER_ROWS);
}

static CarveFrame paint_frame(const ClipSpec *spec, CarveFormat format, double time)
{
    const Picture rgba = picture_new(CARVE_FORMAT_RGBA, spec->in, 0);
    CarveFrame frame = picture_frame(rgba);

    spec->paint(rgba, time, spec->data);
    if (format != CARVE_FORMAT_RGBA) {
        frame = new_frame(format, spec->in);
        convert_to_ycbcr(&frame, format, rgba);
        picture_free(rgba);
    }
    if (has_alpha(format))
        number_columns(&frame, format, spec->in);
    frame.time = (int64_t)(time * 1e9);
    return frame;
}

static CarveEngine *open_engine(const ClipSpec *spec, CarveFormat format)
{
    const CarveConfig config = {
        .format = format,
        .in = spec->in,
        .out = spec->out,
        .view = spec->view,
        .frame_duration = spec->irregular ? 0 : (int64_t)ceil(1e9 / spec->rate),
        .lookahead = spec->live ? 0 : -1,
        .pixel_stretch = spec->pixel_stretch,
    };
    const CarveParams params = {.mode = spec->mode,
                                .n_threads = carve_max(spec->n_threads, 1),
                                .backend = CARVE_BACKEND_CPU};
    CarveEngine *engine;

    CHECK_EQUAL(carve_open(&engine, &params), CARVE_OK);
    CHECK_EQUAL(carve_set_detectors(engine, spec->detectors, NULL), CARVE_OK);
    CHECK_EQUAL(carve_set_option(engine, CARVE_OPTION_ORIENTATION, carve_max(spec->orientation, 1)),
                CARVE_OK);
    CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);
    for (CarveMaskKind kind = 0; kind < CARVE_N_MASKS; kind++)
        CHECK_EQUAL(carve_set_mask(engine, kind, spec->masks[kind]), CARVE_OK);
    if (spec->controls)
        CHECK_EQUAL(carve_set_controls(engine, spec->controls), CARVE_OK);
    return engine;
}

CarvedClip clip_carve(ClipSpec spec)
{
    CHECK(test_variant.name);
    spec.paint = spec.paint ? spec.paint : scene_paint;
    spec.rate = spec.rate ? spec.rate : 25;
    spec.in = spec.in.width ? spec.in : (CarveSize){320, 180};
    spec.out = spec.out.width ? spec.out : (CarveSize){spec.in.width / 2, spec.in.height};

    const int n = carve_max((int)lrint(spec.seconds * spec.rate), 1);
    const CarvedClip clip = {
        .format = test_variant.value,
        .in = spec.in,
        .out = spec.out,
        .n_frames = n,
        .frames = must_allocate(n, sizeof(CarveFrame)),
        .maps = must_allocate(n, sizeof(CarveMap)),
        .times = must_allocate(n, sizeof(double)),
    };
    CarveFrame *inputs = must_allocate(n, sizeof *inputs);
    CarveEngine *engine = open_engine(&spec, clip.format);
    int n_received = 0;

    /* The last round sends NULL, which drains the engine. */
    for (int i = 0; i <= n; i++) {
        if (i < n) {
            const double jitter = spec.irregular && i ? test_between(-45, 45) / 100.0 : 0;
            clip.times[i] = (i + jitter) / spec.rate;
            inputs[i] = paint_frame(&spec, clip.format, clip.times[i]);
            if (spec.before_send)
                spec.before_send(&inputs[i], clip.times[i]);
        }
        CHECK_EQUAL(carve_send(engine, i < n ? &inputs[i] : NULL), CARVE_OK);
        for (; carve_peek(engine) == CARVE_OK; n_received++) {
            CHECK(n_received < n);
            clip.frames[n_received] = new_frame(clip.format, spec.out);
            CHECK_EQUAL(carve_receive(engine, &clip.frames[n_received]), CARVE_OK);
            clip.maps[n_received] = *carve_last_map(engine);
            free_frame(&inputs[n_received]);
        }
        CHECK(!spec.live || n_received == carve_min(i + 1, n));
    }
    CHECK_EQUAL(n_received, n);
    carve_close(engine);
    free(inputs);
    return clip;
}

void clip_release(CarvedClip clip)
{
    for (int i = 0; i < clip.n_frames; i++)
        free_frame(&clip.frames[i]);
    free(clip.frames);
    free(clip.maps);
    free(clip.times);
}

int clip_frame_at(CarvedClip clip, double time)
{
    int frame = 0;
    while (frame < clip.n_frames - 1 && clip.times[frame] < time - 1e-6)
        frame++;
    return frame;
}

static int to_level(double value)
{
    return carve_clamp((int)lrint(value), 0, 255);
}

Rgb clip_colour(CarvedClip clip, int frame, int x, int y)
{
    const CarveFrame *f = &clip.frames[frame];

    if (clip.format == CARVE_FORMAT_RGBA) {
        const uint8_t *pixel = row_of(f, 0, y) + 4 * x;
        return (Rgb){pixel[0], pixel[1], pixel[2]};
    }
    const int pairs = interleaves_chroma(clip.format), at = x / 2 * (1 + pairs);
    const double luma = 1.164 * (load_sample(row_of(f, 0, y), x, clip.format) / 256.0 - 16);
    const double cb = load_sample(row_of(f, 1, y / 2), at, clip.format) / 256.0 - 128;
    const double cr =
        load_sample(row_of(f, 2 - pairs, y / 2), at + pairs, clip.format) / 256.0 - 128;

    return (Rgb){to_level(luma + 1.596 * cr), to_level(luma - 0.392 * cb - 0.813 * cr),
                 to_level(luma + 2.017 * cb)};
}

bool clip_frames_equal(CarvedClip clip, int frame_a, int frame_b)
{
    for (int i = 0; i < CARVE_MAX_PLANES && clip.frames[frame_a].data[i]; i++)
        if (memcmp(clip.frames[frame_a].data[i], clip.frames[frame_b].data[i],
                   plane_bytes(clip.format, i, clip.out)) != 0)
            return false;
    return true;
}

static double source_x_from_alpha(CarvedClip clip, int frame, int x, int y)
{
    const int top = carve_clamp(y - DITHER_ROWS / 2, 0, clip.out.height - DITHER_ROWS);
    double sum = 0;

    for (int i = 0; i < DITHER_ROWS; i++)
        sum += *alpha_at(&clip.frames[frame], clip.format, x, top + i);
    return sum / DITHER_ROWS * clip.in.width / 255;
}

/* In a map's coordinates, the centre of column x lies at x + 0.5. */
static double source_x_from_map(CarvedClip clip, int frame, int x, int y)
{
    double map_x = x + 0.5, map_y = y;

    carve_map_back(&clip.maps[frame], &map_x, &map_y);
    return map_x - 0.5;
}

double clip_source_x(CarvedClip clip, int frame, int x, int y)
{
    return (has_alpha(clip.format) ? source_x_from_alpha : source_x_from_map)(clip, frame, x, y);
}

double clip_output_x(CarvedClip clip, int frame, double x, int y)
{
    double before = clip_source_x(clip, frame, 0, y);

    for (int i = 1; i < clip.out.width && before <= x; i++) {
        const double source = clip_source_x(clip, frame, i, y);
        if (source > x)
            return i - (source - x) / (source - before);
        before = source;
    }
    return before > x ? 0 : clip.out.width - 1;
}

double clip_kept_width(CarvedClip clip, int frame, const Disc *disc)
{
    const double x = disc_x(disc, clip.times[frame]);
    const int y = (int)disc->y * clip.out.height / clip.in.height;

    return (clip_output_x(clip, frame, x + disc->radius, y) -
            clip_output_x(clip, frame, x - disc->radius, y)) /
           (2 * disc->radius);
}

double clip_map_distance(CarvedClip a, int frame_a, CarvedClip b, int frame_b)
{
    double sum = 0;

    for (int quarter = 1; quarter <= 3; quarter++) {
        const int y = quarter * a.out.height / 4;
        for (int x = 0; x < a.out.width; x++)
            sum += fabs(clip_source_x(a, frame_a, x, y) - clip_source_x(b, frame_b, x, y));
    }
    return sum / (3 * a.out.width);
}
