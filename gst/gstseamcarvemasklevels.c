/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvemasklevels.h"

enum {
    CLEAR_ALPHA = 32,   /* of 255: a pixel below this counts as transparent */
    OPAQUE_ALPHA = 224, /* of 255: a pixel from this up counts as opaque */
};

/* The two ways to take a value from a pixel. */
typedef enum Measure {
    BY_BRIGHTNESS, /* as it looks over black */
    BY_ALPHA,      /* so that paint of any colour marks */
    N_MEASURES,
} Measure;

typedef struct Survey {
    gboolean has_clear, has_dark, has_bright; /* The last two are among the opaque pixels. */
    guint8 least[N_MEASURES], most[N_MEASURES];
} Survey;

/* How to get from the stored picture to the upright one, for each of EXIF's numbers: first mirror
 * it, then swap its axes. */
static const struct {
    gboolean mirror_x, mirror_y, transpose;
} TURNS[] = {
    [2] = {TRUE, FALSE, FALSE}, [3] = {TRUE, TRUE, FALSE}, [4] = {FALSE, TRUE, FALSE},
    [5] = {FALSE, FALSE, TRUE}, [6] = {FALSE, TRUE, TRUE}, [7] = {TRUE, TRUE, TRUE},
    [8] = {TRUE, FALSE, TRUE},
};

static guint8 value_of(GstSeamCarveMaskPixel pixel, Measure measure)
{
    return measure == BY_ALPHA ? pixel.alpha : pixel.brightness * pixel.alpha / 255;
}

static gboolean take_survey(const GstSeamCarveMaskReader *reader, Survey *result)
{
    const GstSeamCarveMaskPixel *pixel = reader->pixels;
    Survey survey = {.least = {G_MAXUINT8, G_MAXUINT8}};

    for (gint y = 0; y < reader->size.height; y++) {
        if (reader->is_interrupted(reader->data))
            return FALSE;
        for (gint x = 0; x < reader->size.width; x++, pixel++) {
            const gboolean is_opaque = pixel->alpha >= OPAQUE_ALPHA;

            survey.has_clear |= pixel->alpha < CLEAR_ALPHA;
            survey.has_dark |= is_opaque && pixel->brightness < CARVE_MASK_LOW;
            survey.has_bright |= is_opaque && pixel->brightness >= CARVE_MASK_HIGH;
            for (Measure m = 0; m < N_MEASURES; m++) {
                survey.least[m] = MIN(survey.least[m], value_of(*pixel, m));
                survey.most[m] = MAX(survey.most[m], value_of(*pixel, m));
            }
        }
    }
    *result = survey;
    return TRUE;
}

/* A picture counts as a layer of paint if it has transparent pixels, unless its opaque pixels
 * include both dark and bright ones. */
static Measure choose_measure(const Survey *survey)
{
    return survey->has_clear && !(survey->has_dark && survey->has_bright) ? BY_ALPHA
                                                                          : BY_BRIGHTNESS;
}

/* Returns the value that is stretched to level 255. */
static gint choose_full_value(const Survey *survey, Measure measure)
{
    const gint most = survey->most[measure];

    /* A segmenter's labels: 0 for the background, and 1, 2, ... for objects. */
    if (most < CARVE_MASK_LOW)
        return survey->least[measure] == 0 ? 1 : G_MAXUINT8;
    /* Paint that was kept faint, to let the picture show through. */
    return measure == BY_ALPHA && most < CARVE_MASK_HIGH ? most : G_MAXUINT8;
}

static gboolean write_upright(const GstSeamCarveMaskReader *reader, Measure measure,
                              const guint8 level_of[256], guint8 *levels)
{
    const GstSeamCarveMaskPixel *pixel = reader->pixels;
    const gint width = reader->size.width, height = reader->size.height, turn = reader->orientation;
    const gsize x_stride = TURNS[turn].transpose ? height : 1;
    const gsize y_stride = TURNS[turn].transpose ? 1 : width;

    for (gint y = 0; y < height; y++) {
        guint8 *line = levels + (TURNS[turn].mirror_y ? height - 1 - y : y) * y_stride;

        if (reader->is_interrupted(reader->data))
            return FALSE;
        for (gint x = 0; x < width; x++)
            line[(TURNS[turn].mirror_x ? width - 1 - x : x) * x_stride] =
                level_of[value_of(*pixel++, measure)];
    }
    return TRUE;
}

GstSeamCarveMaskLevels gst_seam_carve_mask_to_levels(GstSeamCarveMaskReader *reader)
{
    const CarveSize stored = reader->size;
    guint8 level_of[256];
    Survey survey;

    if (!take_survey(reader, &survey))
        return (GstSeamCarveMaskLevels){0};

    const Measure measure = choose_measure(&survey);
    const gint full = choose_full_value(&survey, measure);
    for (gint value = 0; value < 256; value++)
        level_of[value] = MIN(value, full) * 255 / full;

    guint8 *data = g_try_malloc_n(stored.width, stored.height);
    if (!data)
        gst_seam_carve_mask_reader_fail(reader, "Out of memory.");
    else if (!write_upright(reader, measure, level_of, data))
        g_clear_pointer(&data, g_free);

    return (GstSeamCarveMaskLevels){
        .data = data,
        .size = TURNS[reader->orientation].transpose ? (CarveSize){stored.height, stored.width}
                                                     : stored,
        .peak = level_of[survey.most[measure]],
    };
}
