/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The levels that mask files of every kind give, and the errors of those that give none. */

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "gst/gstseamcarveexif.h"
#include "gst/gstseamcarvemaskfile.h"
#include "tests/element/harness.h"
#include "tests/element/mask_writer.h"

enum {
    MAX_SIDE = 48,
    MAX_SAMPLES = MAX_SIDE * MAX_SIDE * 4,
    JPEG_ERROR = 3, /* in levels, at the highest quality */
};

typedef struct Outcome {
    CarveSize size;
    guint8 levels[MAX_SIDE * MAX_SIDE], peak;
    bool is_read;
    char error[256];
    int n_polls;
} Outcome;

/* The reading is interrupted from this poll on. */
static int interrupted_poll = G_MAXINT;

static gboolean count_poll(gpointer outcome)
{
    return ++((Outcome *)outcome)->n_polls >= interrupted_poll;
}

static Outcome read_path(const gchar *path)
{
    Outcome got = {0};
    g_auto(GstSeamCarveMaskReader) reader = {count_poll, &got};
    const GstSeamCarveMaskLevels levels = gst_seam_carve_mask_file_read(&reader, path);

    got.is_read = levels.data;
    got.size = levels.size;
    got.peak = levels.peak;
    if (levels.data)
        memcpy(got.levels, levels.data,
               MIN((gsize)got.size.width * got.size.height, sizeof got.levels));
    if (reader.error)
        g_strlcpy(got.error, reader.error->message, sizeof got.error);
    g_free(levels.data);
    return got;
}

static Outcome read_bytes(const GByteArray *bytes)
{
    g_autofree gchar *path = mask_save(bytes);
    const Outcome got = read_path(path);

    g_unlink(path);
    return got;
}

/* Frees the bytes. */
static Outcome read_valid(GByteArray *bytes, CarveSize size)
{
    const Outcome got = read_bytes(bytes);

    g_byte_array_unref(bytes);
    CHECK(got.is_read && !*got.error);
    CHECK_EQUAL(got.size.width, size.width);
    CHECK_EQUAL(got.size.height, size.height);
    return got;
}

static void check_error(Outcome got, const char *words)
{
    CHECK(!got.is_read);
    if (!strstr(got.error, words))
        test_fail(__FILE__, __LINE__, got.error);
}

static CarveSize any_size(void)
{
    const int most = test_between(0, 1) ? 9 : MAX_SIDE;
    return (CarveSize){test_between(2, most), test_between(1, most)};
}

static void add_noise(guint16 samples[MAX_SAMPLES], int most)
{
    for (int i = 0; i < MAX_SAMPLES; i++)
        samples[i] = test_between(0, most);
}

/* Returns grey noise as a plain or interlaced PNG, or as a baseline or progressive JPEG. */
static GByteArray *encode_noise(int kind, CarveSize size)
{
    guint16 samples[MAX_SAMPLES];

    add_noise(samples, 255);
    if (kind & 2)
        return mask_encode_jpeg(
            &(JpegFile){size, JCS_GRAYSCALE, JCS_GRAYSCALE, samples, .is_progressive = kind & 1});
    return mask_encode_png(
        &(PngFile){size, PNG_COLOR_TYPE_GRAY, 8, samples, .is_interlaced = kind & 1});
}

static int to_8_bits(int sample, int depth)
{
    return depth == 16 ? MAX(sample >> 8, sample > 0) : sample * 255 / ((1 << depth) - 1);
}

static void a_png_of_any_kind_gives_its_brightness_over_black(void)
{
    static const struct {
        int color_type, n_colours, n_channels, least_depth;
    } kinds[] = {
        {PNG_COLOR_TYPE_GRAY, 1, 1, 1},
        {PNG_COLOR_TYPE_GRAY_ALPHA, 1, 2, 8},
        {PNG_COLOR_TYPE_RGB, 3, 3, 8},
        {PNG_COLOR_TYPE_RGB_ALPHA, 3, 4, 8},
    };

    for (int round = 0; round < test_amount(40, 1000) * COUNT(kinds); round++) {
        const int k = round % COUNT(kinds), n = kinds[k].n_channels, n_colours = kinds[k].n_colours;
        const int depth = kinds[k].least_depth
                          << test_between(0, kinds[k].least_depth == 1 ? 4 : 1);
        guint16 samples[MAX_SAMPLES];
        const PngFile file = {any_size(), kinds[k].color_type, depth, samples, test_between(0, 1)};

        test_case("type %d, %d bits, %dx%d, interlaced %d", file.color_type, depth, file.size.width,
                  file.size.height, file.is_interlaced);
        add_noise(samples, (1 << depth) - 1);
        /* Opaque black and white make it an ordinary picture. */
        for (int i = 0; i < 2 * n; i++)
            samples[i] = i < n_colours ? 0 : (1 << depth) - 1;

        const Outcome got = read_valid(mask_encode_png(&file), file.size);
        for (int i = 0; i < file.size.width * file.size.height; i++) {
            const int alpha = n > n_colours ? samples[i * n + n_colours] >> (depth - 8) : 255;
            int brightest = 0;

            for (int c = 0; c < n_colours; c++)
                brightest = MAX(brightest, samples[i * n + c]);
            CHECK_EQUAL(got.levels[i], to_8_bits(brightest, depth) * alpha / 255);
        }
    }
}

static void a_palette_gives_its_colours_and_its_alpha(void)
{
    for (int round = 0; round < test_amount(64, 1000); round++) {
        png_color palette[256] = {{0, 0, 0}, {255, 255, 255}};
        guint8 alpha[256] = {255, 255};
        guint16 samples[MAX_SAMPLES];
        const PngFile file = {
            any_size(), PNG_COLOR_TYPE_PALETTE,  1 << round % 4, samples, test_between(0, 1),
            palette,    round & 4 ? alpha : NULL};

        test_case("round %d, %dx%d", round, file.size.width, file.size.height);
        for (int i = 2; i < 256; i++) {
            palette[i] =
                (png_color){test_between(0, 255), test_between(0, 255), test_between(0, 255)};
            alpha[i] = file.palette_alpha ? test_between(0, 255) : 255;
        }
        add_noise(samples, (1 << file.depth) - 1);
        samples[0] = 0;
        samples[1] = 1;

        const Outcome got = read_valid(mask_encode_png(&file), file.size);
        for (int i = 0; i < file.size.width * file.size.height; i++) {
            const png_color c = palette[samples[i]];
            CHECK_EQUAL(got.levels[i], MAX(MAX(c.red, c.green), c.blue) * alpha[samples[i]] / 255);
        }
    }
}

static void labels_and_paint_mark_in_full(void)
{
    enum {
        GREY = PNG_COLOR_TYPE_GRAY,
        RGB = PNG_COLOR_TYPE_RGB,
        GREY_A = PNG_COLOR_TYPE_GA,
        RGBA = PNG_COLOR_TYPE_RGBA
    };
    static const png_color_16 one = {.gray = 1}, white = {0, 255, 255, 255};
    static const struct {
        const char *name;
        int color_type, depth;
        guint16 samples[12];
        guint8 levels[3];
        const png_color_16 *clear;
    } cases[] = {
        {"8-bit labels", GREY, 8, {0, 1, 31}, {0, 255, 255}},
        {"16-bit labels", GREY, 16, {0, 1, 8191}, {0, 255, 255}},
        {"16-bit RGB labels", RGB, 16, {0, 0, 0, 0, 0, 1, 0, 256, 0}, {0, 255, 255}},
        {"too bright for labels", GREY, 8, {0, 1, 32}, {0, 1, 32}},
        {"too bright for 16-bit labels", GREY, 16, {0, 1, 8192}, {0, 1, 32}},
        {"no background for labels", GREY, 8, {1, 2, 3}, {1, 2, 3}},
        {"grey on black", GREY, 8, {0, 50, 100}, {0, 50, 100}},
        {"black paint", GREY_A, 8, {255, 0, 0, 100, 0, 255}, {0, 100, 255}},
        {"half-opaque paint", GREY_A, 8, {0, 0, 0, 64, 0, 128}, {0, 64, 128}},
        {"faint paint", RGBA, 8, {0, 0, 0, 0, 255, 0, 0, 20, 255, 0, 0, 100}, {0, 51, 255}},
        {"faint 16-bit paint", GREY_A, 16, {0, 0, 0, 0x800, 0, 0x2800}, {0, 51, 255}},
        {"barely visible paint", GREY_A, 8, {0, 0, 0, 1, 0, 9}, {0, 255, 255}},
        {"no paint", GREY_A, 8, {255, 0, 255, 0, 255, 0}, {0, 0, 0}},
        {"1-bit tRNS", GREY, 1, {1, 0, 1}, {0, 255, 0}, &one},
        {"RGB tRNS", RGB, 8, {255, 255, 255, 0, 0, 0, 0, 0, 90}, {0, 255, 255}, &white},
    };

    for (int i = 0; i < COUNT(cases); i++) {
        const PngFile file = {
            {3, 1}, cases[i].color_type, cases[i].depth, cases[i].samples, .clear = cases[i].clear};
        const guint8 *levels = cases[i].levels;

        test_case("%s", cases[i].name);
        const Outcome got = read_valid(mask_encode_png(&file), file.size);
        for (int x = 0; x < 3; x++)
            CHECK_EQUAL(got.levels[x], levels[x]);
        CHECK_EQUAL(got.peak, MAX(MAX(levels[0], levels[1]), levels[2]));
    }
}

static void a_jpeg_of_any_kind_gives_its_brightness(void)
{
    static const JpegFile kinds[] = {
        {.given = JCS_RGB, .stored = JCS_RGB},
        {.given = JCS_RGB, .stored = JCS_YCbCr, .subsampling = {1, 1}},
        {.given = JCS_RGB, .stored = JCS_YCbCr, .subsampling = {2, 2}},
        {.given = JCS_RGB, .stored = JCS_YCbCr, .subsampling = {4, 1}},
        {.given = JCS_CMYK, .stored = JCS_CMYK},
        {.given = JCS_CMYK, .stored = JCS_YCCK},
        {.given = JCS_CMYK, .stored = JCS_CMYK, .lacks_adobe_marker = true},
    };

    for (int round = 0; round < test_amount(12, 200) * COUNT(kinds); round++) {
        JpegFile file = kinds[round % COUNT(kinds)];
        const int n = file.given == JCS_RGB ? 3 : 4;
        const int tint[3] = {test_between(0, 80), test_between(0, 80), test_between(0, 80)};
        guint16 samples[MAX_SAMPLES], expected[MAX_SIDE * MAX_SIDE];

        file.size = any_size();
        file.samples = samples;
        file.is_progressive = test_between(0, 1);
        test_case("round %d, %dx%d", round, file.size.width, file.size.height);
        /* The tint is the same everywhere, so that subsampling loses nothing. */
        for (int i = 0; i < MAX_SIDE * MAX_SIDE; i++) {
            const int grey = test_between(70, 170), paper = n == 4 ? test_between(150, 255) : 255;

            for (int c = 0; c < n; c++) {
                const int light = c < 3 ? grey + tint[c] : paper;
                samples[i * n + c] = file.lacks_adobe_marker ? 255 - light : light;
            }
            expected[i] = (grey + MAX(MAX(tint[0], tint[1]), tint[2])) * paper / 255;
        }

        const Outcome got = read_valid(mask_encode_jpeg(&file), file.size);
        for (int i = 0; i < file.size.width * file.size.height; i++)
            CHECK_WITHIN(got.levels[i], expected[i] - JPEG_ERROR, expected[i] + JPEG_ERROR);
    }
}

static void exif_turns_a_mask_upright(void)
{
    /* Where the stored first row and first column lie, as EXIF defines it. 0 and 9 are not valid.
     */
    static const char sides[][3] = {"TL", "TL", "TR", "BR", "BL", "LT", "RT", "RB", "LB", "TL"};

    for (int round = 0; round < test_amount(3, 50) * COUNT(sides) * (N_EXIF_PLACES + 1); round++) {
        const int orientation = round % COUNT(sides),
                  place = round / COUNT(sides) % (N_EXIF_PLACES + 1);
        const bool is_jpeg = place == N_EXIF_PLACES,
                   is_sideways = strchr("LR", sides[orientation][0]);
        const CarveSize size = any_size(),
                        upright = is_sideways ? (CarveSize){size.height, size.width} : size;
        g_autoptr(GByteArray) exif = mask_encode_exif(orientation, test_between(0, 1));
        guint16 samples[MAX_SAMPLES];

        test_case("orientation %d in place %d, %dx%d", orientation, place, size.width, size.height);
        add_noise(samples, 255);
        samples[0] = 255;

        const PngFile png = {size,    PNG_COLOR_TYPE_GRAY, 8,
                             samples, .exif = exif,        .exif_place = place};
        const JpegFile jpeg = {size, JCS_GRAYSCALE, JCS_GRAYSCALE, samples, .exif = exif};
        const Outcome got =
            read_valid(is_jpeg ? mask_encode_jpeg(&jpeg) : mask_encode_png(&png), upright);
        for (int i = 0; i < size.width * size.height; i++) {
            const int x = i % upright.width, y = i / upright.width;
            const int distance[] = {['L'] = x,
                                    ['R'] = upright.width - 1 - x,
                                    ['T'] = y,
                                    ['B'] = upright.height - 1 - y};
            const int row = distance[(int)sides[orientation][0]],
                      column = distance[(int)sides[orientation][1]];

            CHECK(abs(got.levels[i] - samples[row * size.width + column]) <= is_jpeg * JPEG_ERROR);
        }
    }
}

static void damaged_exif_gives_a_valid_orientation_or_none(void)
{
    for (int round = 0; round < test_amount(3000, 100000); round++) {
        g_autoptr(GByteArray) exif = mask_encode_exif(6, round % 2);
        const int size = test_between(1, exif->len);
        g_autofree guint8 *exact = g_memdup2(exif->data, size);

        test_case("round %d", round);
        exact[test_between(0, size - 1)] = test_between(0, round & 2 ? 255 : 40);
        CHECK_WITHIN(gst_seam_carve_exif_orientation(exact, size), 0, 8);
    }
}

static void trailing_data_change_nothing(void)
{
    for (int kind = 0; kind < 4; kind++) {
        const CarveSize size = any_size();
        GByteArray *bytes = encode_noise(kind, size);
        g_autoptr(GByteArray) second = encode_noise(kind, (CarveSize){MAX_SIDE, 7});
        const Outcome alone = read_bytes(bytes);

        test_case("kind %d", kind);
        const Outcome got = read_valid(g_byte_array_append(bytes, second->data, second->len), size);
        CHECK(!memcmp(got.levels, alone.levels, sizeof got.levels));
    }
}

static void a_baseline_jpeg_needs_no_end_marker(void)
{
    for (int round = 0; round < test_amount(30, 1000); round++) {
        const CarveSize size = any_size();
        GByteArray *bytes = encode_noise(2, size);
        const Outcome whole = read_bytes(bytes);

        test_case("round %d", round);
        const Outcome got =
            read_valid(g_byte_array_set_size(bytes, bytes->len - 1 - round % 2), size);
        CHECK(!memcmp(got.levels, whole.levels, sizeof got.levels));
    }
}

static void a_file_cut_anywhere_is_truncated(void)
{
    for (int kind = 0; kind < 4; kind++) {
        g_autoptr(GByteArray) bytes = encode_noise(kind, (CarveSize){17, 9});

        /* A baseline JPEG is whole without its end marker. */
        for (int size = bytes->len - (kind == 2 ? 3 : 1); size >= 4; size--) {
            test_case("kind %d, %d bytes", kind, size);
            check_error(read_bytes(g_byte_array_set_size(bytes, size)), "truncated");
        }
        check_error(read_bytes(g_byte_array_set_size(bytes, 0)), "empty");
    }
}

static void lost_pixels_are_not_made_up(void)
{
    for (int kind = 0; kind < 3; kind++) {
        g_autoptr(GByteArray) bytes = encode_noise(kind, (CarveSize){MAX_SIDE, MAX_SIDE});

        test_case("kind %d", kind);
        /* JPEG has no checksum, so it loses the bytes before its end marker. */
        if (kind == 2)
            g_byte_array_remove_range(bytes, bytes->len - 102, 100);
        else
            bytes->data[bytes->len / 2] ^= 1;
        check_error(read_bytes(bytes), "damaged");
    }
}

static void a_damaged_file_gives_levels_or_a_cause(void)
{
    for (int round = 0; round < test_amount(600, 50000); round++) {
        g_autoptr(GByteArray) bytes = encode_noise(round % 4, any_size());

        test_case("round %d", round);
        for (int n = test_between(1, 3); n > 0; n--)
            bytes->data[test_between(0, bytes->len - 1)] = test_between(0, 255);

        const Outcome got = read_bytes(bytes);
        CHECK(got.is_read == !*got.error);
    }
}

static void too_large_a_file_is_refused(void)
{
    static const guint16 row[CARVE_MAX_SIDE + 1];

    for (int side = CARVE_MAX_SIDE; side <= CARVE_MAX_SIDE + 1; side++) {
        GByteArray *files[] = {
            mask_encode_png(&(PngFile){{side, 1}, PNG_COLOR_TYPE_GRAY, 16, row}),
            mask_encode_jpeg(&(JpegFile){{1, side}, JCS_GRAYSCALE, JCS_GRAYSCALE, row}),
        };

        for (int i = 0; i < COUNT(files); i++) {
            if (side == CARVE_MAX_SIDE)
                CHECK(read_bytes(files[i]).is_read);
            else
                check_error(read_bytes(files[i]), "the limit is 16384 pixels a side");
            g_byte_array_unref(files[i]);
        }
    }

    g_autoptr(GByteArray) bytes = encode_noise(2, any_size());
    g_autofree gchar *path = mask_save(bytes);
    CHECK(!truncate(path, (1 << 30) + 1));
    const Outcome got = read_path(path);
    g_unlink(path);
    check_error(got, "the limit is 1024 MiB");
}

static void a_reading_can_be_interrupted_at_any_row(void)
{
    for (int kind = 0; kind < 4; kind++) {
        g_autoptr(GByteArray) bytes = encode_noise(kind, (CarveSize){5, MAX_SIDE});
        const int n_polls = read_bytes(bytes).n_polls;

        /* The rows are decoded, surveyed and turned. */
        CHECK(n_polls >= 3 * MAX_SIDE);
        for (interrupted_poll = 1; interrupted_poll <= n_polls; interrupted_poll++) {
            const Outcome got = read_bytes(bytes);

            test_case("kind %d, poll %d", kind, interrupted_poll);
            CHECK(!got.is_read && !*got.error);
            CHECK_EQUAL(got.n_polls, interrupted_poll);
        }
        interrupted_poll = G_MAXINT;
    }
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_png_of_any_kind_gives_its_brightness_over_black),
        TEST(a_palette_gives_its_colours_and_its_alpha),
        TEST(labels_and_paint_mark_in_full),
        TEST(a_jpeg_of_any_kind_gives_its_brightness),
        TEST(exif_turns_a_mask_upright),
        TEST(damaged_exif_gives_a_valid_orientation_or_none),
        TEST(trailing_data_change_nothing),
        TEST(a_baseline_jpeg_needs_no_end_marker),
        TEST(a_file_cut_anywhere_is_truncated),
        TEST(lost_pixels_are_not_made_up),
        TEST(a_damaged_file_gives_levels_or_a_cause),
        TEST(too_large_a_file_is_refused),
        TEST(a_reading_can_be_interrupted_at_any_row),
    };
    return harness_main(tests, COUNT(tests), argc, argv);
}
