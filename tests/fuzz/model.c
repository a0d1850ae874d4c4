/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A model file is taken exactly if it is as model.h describes, and is otherwise refused with a
 * reason. One that is taken is safe to run, whatever its weights. Random bytes would never have the
 * right length and checksum, so each file is made sound around spoilt weights, and then damaged. */

#include <float.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "carve/detect/detector.h"
#include "carve/dsp/dsp.h"
#include "carve/nn/dinov2.h"
#include "carve/nn/yunet.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/video.h"

enum {
    PERIOD = 4099,    /* of made-up weights; a prime, so that no two rows of a matrix are alike */
    SPARE_BYTES = 64, /* by which a file can be too long */
    N_FRAMES = 3,
};

const int fuzz_rounds = 300;

/* As model.h lays it out. */
typedef struct Header {
    char magic[8];
    uint32_t header_version, version;
    char name[32];
    uint64_t bytes, checksum;
} Header;

typedef struct File {
    Header header;
    float weights[];
} File;

/* At the first of these sizes, the face network's signals neither fade nor explode. */
static void make_up_weights(float *weights, int n, Dice *dice)
{
    static const float sizes[] = {0.33f, 0.33f, 0.3f, 0.36f, 0.01f, 0, 4};
    const float size = PICK(dice, sizes);
    Random random = {roll(dice, 0, UINT8_MAX)};

    for (int i = 0; i < PERIOD; i++)
        weights[i] = size * (float)random_between(&random, -1024, 1024) / 1024;
    for (int i = PERIOD; i < n; i += PERIOD)
        memcpy(weights + i, weights, carve_min(PERIOD, n - i) * sizeof *weights);
}

/* Overwrites a run of weights. Most runs lie near the end, where no later layer can hide them. */
static void spoil_weights(float *weights, int n, Dice *dice)
{
    static const float odd[] = {0, NAN, INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, FLT_MIN, 1e19f};
    const int reach = n >> roll(dice, 0, 10), start = n - roll(dice, 1, reach),
              length = 1 << roll(dice, 0, 10);
    const float value = one_in(dice, 2) ? PICK(dice, odd) : (float)roll(dice, -127, 127);

    for (int i = start; i < carve_min(start + length, n); i++)
        weights[i] = value;
}

static Header sound_header(const CarveModelSpec *spec, const float *weights)
{
    Header header = {{'S', 'E', 'A', 'M', 'C', 'A', 'R', 'V'}, 1, spec->version, "", spec->bytes()};

    snprintf(header.name, sizeof header.name, "%s", spec->name);
    for (uint64_t i = 0, word; i < header.bytes / sizeof word; i++) {
        memcpy(&word, weights + 2 * i, sizeof word);
        header.checksum += word * (2 * i + 1);
    }
    return header;
}

/* Changes some bytes or the size of a sound file, and returns its new size. */
static size_t damage(File *file, size_t size, Dice *dice)
{
    const int reach = (int)(one_in(dice, 4) ? size : sizeof(Header));

    if (one_in(dice, 4))
        return one_in(dice, 4) ? size + roll(dice, 1, SPARE_BYTES) : (size_t)roll(dice, 0, reach);

    const int start = roll(dice, 0, reach - 1),
              length = one_in(dice, 4) ? roll(dice, 1, SPARE_BYTES) : 1;
    memset((uint8_t *)file + start, roll(dice, 0, UINT8_MAX), length);
    return size;
}

static bool is_sound(const File *file, size_t size, const CarveModelSpec *spec)
{
    const size_t padding = strlen(spec->name) + 1;
    Header header = sound_header(spec, file->weights);

    /* What follows the end of the name is not read. */
    memcpy(header.name + padding, file->header.name + padding, sizeof header.name - padding);
    return size == sizeof header + header.bytes && !memcmp(&header, &file->header, sizeof header);
}

/* Returns whether the file is sound. */
static bool write_model(const char *path, const CarveModelSpec *spec, Dice *dice)
{
    const int n = (int)(spec->bytes() / sizeof(float));
    size_t size = sizeof(File) + spec->bytes();
    File *file = must_allocate(size + SPARE_BYTES, 1);
    FILE *stream = fopen(path, "wb");

    make_up_weights(file->weights, n, dice);
    for (int i = roll(dice, 0, 12); i > 0; i--)
        spoil_weights(file->weights, n, dice);
    file->header = sound_header(spec, file->weights);
    if (one_in(dice, 2))
        size = damage(file, size, dice);
    CHECK(stream && fwrite(file, 1, size, stream) == size && !fclose(stream));

    const bool result = is_sound(file, size, spec);
    free(file);
    return result;
}

static Picture any_picture(CarveSize size, Dice *dice)
{
    const Picture picture = picture_new(CARVE_FORMAT_RGBA, size, 0);

    picture_paint(picture, roll(dice, 0, N_PATTERNS - 1), &(Random){1});
    return picture;
}

static void check_findings(const CarveFindings *found)
{
    CHECK_WITHIN(found->n_boxes, 0, CARVE_MAX_FOUND_BOXES);
    for (const CarveFoundBox *box = found->boxes; box < found->boxes + found->n_boxes; box++) {
        CHECK(isfinite(box->rect.left + box->rect.top + box->rect.right + box->rect.bottom));
        CHECK(box->rect.left < box->rect.right && box->rect.top < box->rect.bottom);
        CHECK_WITHIN(box->score, 0, 1);
        CHECK_WITHIN(box->gaze, -1, 1);
        CHECK_WITHIN(box->speech, 0, 1);
    }
    for (int i = 0; i < carve_area(found->map_size); i++)
        CHECK_WITHIN(found->map[i], 0, 1);
}

/* Its pictures are far smaller than an engine's, and so quick. */
static void run_detector(const CarveDetector *detector, const void *weights, Dice *dice)
{
    const int unit = detector == &carve_face_detector ? CARVE_YUNET_MULTIPLE : CARVE_PATCH;
    const int width = unit * roll(dice, 1, 2), height = unit * roll(dice, 1, 2);
    const CarveSimd limit = roll(dice, CARVE_SIMD_C, CARVE_SIMD_AVX512);
    void *self = detector->open(weights, carve_dsp_init(&(CarveDsp){0}, limit), width * height);

    CHECK(self);
    /* A detector that can refresh its findings remembers the picture before. */
    for (int i = 0; i < (detector->refresh ? 2 : 1); i++) {
        const Picture picture = any_picture((CarveSize){width, height}, dice);
        CarveFindings found = {0};

        detector->run(self, &(CarveDetectorInput){picture.plane, .starts_shot = i == 0}, &found);
        check_findings(&found);
        picture_free(picture);
    }
    detector->close(self);
}

/* Takes the findings on through the tracker and the planner. */
static void run_engine(const CarveDetector *detector, const char *folder, Dice *dice)
{
    const CarveMode mode = one_in(dice, 2) ? CARVE_MODE_REFRAME : CARVE_MODE_STEADY;
    CarveEngine *engine = video_engine((CarveParams){mode, 1, .backend = CARVE_BACKEND_CPU});
    const CarveConfig config = {CARVE_FORMAT_RGBA, {160, 90}, {roll(dice, 30, 200), 90}};
    const Picture out = picture_new(config.format, config.out, 0);

    CHECK_EQUAL(carve_set_detectors(engine, detector->flag, folder), CARVE_OK);
    CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);
    for (int i = 0; i < N_FRAMES; i++) {
        const Picture in = any_picture(config.in, dice);
        CarveFrame frame = picture_frame(in), result = picture_frame(out);

        frame.time = i * detector->interval;
        CHECK_EQUAL(carve_send(engine, &frame), CARVE_OK);
        CHECK_EQUAL(carve_receive(engine, &result), CARVE_OK);
        picture_free(in);
    }
    carve_close(engine);
    picture_free(out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Dice dice = {data, size};
    /* The subject's file is a hundred times as large. */
    const CarveDetector *detector =
        one_in(&dice, 32) ? &carve_subject_detector : &carve_face_detector;
    const bool has_engine = one_in(&dice, detector == &carve_face_detector ? 16 : 3);
    char folder[] = "/tmp/seamcarve-fuzz-XXXXXX", path[PATH_MAX];
    CarveModelFile *file;
    CarveLog log = {0};

    CHECK(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/%s.model", folder, detector->model->name);

    const bool is_taken = write_model(path, detector->model, &dice);
    CHECK_EQUAL(carve_model_open(&file, detector->model, folder, &log),
                is_taken ? CARVE_OK : CARVE_ERROR_MODEL);
    CHECK(is_taken ? file != NULL : !file && strstr(log.error, path));
    if (is_taken && has_engine)
        run_engine(detector, folder, &dice);
    else if (is_taken)
        run_detector(detector, carve_model_weights(file), &dice);
    carve_model_close(file);
    CHECK(!remove(path) && !rmdir(folder));
    return 0;
}
