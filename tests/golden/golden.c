/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Holds the engine's frames and maps against the checksums in the file that TEST_CHECKSUMS names,
 * so that a change can prove that it alters no output. With --print, writes that file's contents
 * instead: see scripts/renew-checksums.
 */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/golden/footage.h"
#include "tests/support/carving.h"
#include "tests/support/test.h"
#include "tests/support/video.h"

enum {
    FRAME_DURATION = 40000000, /* nanoseconds */
    MASK_WIDTH = 32,
    MASK_HEIGHT = 18,
    LINE_SIZE = 128,
    ALL_DETECTORS =
        CARVE_DETECT_FACES | CARVE_DETECT_SUBJECT | CARVE_DETECT_TEXT | CARVE_DETECT_BARS,
};

typedef enum Extra {
    PROTECT = 1 << 0,
    REMOVE_UPRIGHT = 1 << 1,
    REMOVE_FLAT = 1 << 2,
    REGIONS = 1 << 3,
    WEIGHTS = 1 << 4, /* with other controls too */
    LIVE = 1 << 5,
    INTERLACED = 1 << 6,
    ANAMORPHIC = 1 << 7,    /* and with cosited chroma */
    VARIABLE_RATE = 1 << 8, /* that is not declared */
    RESIZED = 1 << 9,       /* half way through */
    DETECT = 1 << 10,       /* with every detector, and so with the models */
    FILL_COLOR = 1 << 11,   /* in BT.709, at full range */
    POSITION = 1 << 12,
    SIDEWAYS = 1 << 13,
    PLAN = 1 << 14,   /* with panes that move, and a shot that only names a layout */
    RECORD = 1 << 15, /* the recorded plan counts towards the maps' checksum */
} Extra;

typedef struct Variant {
    const char *name;
    CarveSize percent; /* the output's size, against the input's */
    unsigned extras;
    CarveView view;
    CarveEnergy energy;
    CarveLayout layout;
} Variant;

/* The first variants of each table run in several formats, and the others each in one. */
enum {
    N_PLAIN_VARIANTS = 2,
};

static const Variant variants[] = {
    {"narrower", {45, 100}},
    {"lower", {100, 60}},
    {"wider", {170, 100}},
    {"higher", {100, 120}},
    {"narrower-lower", {50, 80}},
    {"lower-narrower", {80, 50}},
    {"narrower-higher", {80, 160}},
    {"protect", {60, 100}, PROTECT},
    {"protect-lower", {100, 70}, PROTECT},
    {"protect-overflow", {12, 20}, PROTECT},
    {"protect-larger", {160, 110}, PROTECT},
    {"remove", {100, 100}, REMOVE_UPRIGHT},
    {"remove-flat", {80, 100}, REMOVE_FLAT},
    {"remove-protect-regions", {70, 90}, REMOVE_UPRIGHT | PROTECT | REGIONS},
    {"regions", {50, 100}, REGIONS},
    {"regions-lower-live", {100, 60}, REGIONS | LIVE},
    {"weights", {60, 100}, WEIGHTS},
    {"simple", {70, 100}, .energy = CARVE_ENERGY_SIMPLE},
    {"sobel", {100, 70}, .energy = CARVE_ENERGY_SOBEL},
    {"forward", {70, 90}, .energy = CARVE_ENERGY_FORWARD},
    {"live", {35, 100}, LIVE},
    {"interlaced", {80, 60}, INTERLACED},
    {"anamorphic", {75, 100}, ANAMORPHIC},
    {"variable-rate", {35, 100}, VARIABLE_RATE},
    {"resized", {40, 100}, RESIZED},
    {"view-energy", {60, 100}, 0, CARVE_VIEW_ENERGY},
    {"view-cost", {60, 100}, 0, CARVE_VIEW_COST},
    {"view-cost-lower", {100, 60}, PROTECT, CARVE_VIEW_COST, CARVE_ENERGY_FORWARD},
    {"view-seams", {60, 90}, REGIONS | WEIGHTS, CARVE_VIEW_SEAMS},
    {"view-seams-remove", {100, 60}, REMOVE_FLAT, CARVE_VIEW_SEAMS},
    {"view-importance", {35, 100}, RESIZED, CARVE_VIEW_IMPORTANCE},
    {"view-importance-lower", {100, 50}, WEIGHTS | INTERLACED, CARVE_VIEW_IMPORTANCE},
    {"view-motion", {60, 100}, 0, CARVE_VIEW_MOTION},
    {"view-lines", {60, 100}, 0, CARVE_VIEW_LINES},
    {"view-denoised", {60, 100}, WEIGHTS, CARVE_VIEW_DENOISED},
    {"detect", {60, 100}, DETECT},
    {"view-detections", {100, 70}, DETECT | REGIONS, CARVE_VIEW_DETECTIONS},
};

/* Only reframe mode runs these. */
static const Variant composed_variants[] = {
    {"fit", {32, 100}, .layout = CARVE_LAYOUT_FIT},
    {"plan", {32, 100}, PLAN},
    {"window", {32, 100}, .layout = CARVE_LAYOUT_WINDOW},
    {"stack", {32, 100}, .layout = CARVE_LAYOUT_STACK},
    {"stack-wider", {120, 60}, LIVE, .layout = CARVE_LAYOUT_STACK},
    {"auto-detect", {32, 100}, DETECT | RECORD, .layout = CARVE_LAYOUT_AUTO},
    {"auto-wider", {150, 50}, .layout = CARVE_LAYOUT_AUTO},
    {"auto-sideways", {32, 100}, SIDEWAYS, .layout = CARVE_LAYOUT_AUTO},
    {"fit-color", {32, 100}, FILL_COLOR, .layout = CARVE_LAYOUT_FIT},
    {"fit-interlaced", {50, 120}, INTERLACED, .layout = CARVE_LAYOUT_FIT},
    {"position", {32, 100}, POSITION, .layout = CARVE_LAYOUT_WINDOW},
    {"plan-color-remove", {32, 100}, PLAN | FILL_COLOR | REMOVE_FLAT},
    {"plan-record", {32, 100}, PLAN | RECORD, .layout = CARVE_LAYOUT_WINDOW},
};

typedef struct Format {
    const char *name;
    CarveFormat id;
} Format;

/* A mode, and the clip that it is given. */
typedef struct Suite {
    const char *name;
    CarveMode mode;
    CarveSize size;
    int frame_step; /* one frame of the footage in so many is used */
    Format formats[4];
} Suite;

/* clang-format off */
#define FORMAT(name) {#name, CARVE_FORMAT_##name}
/* clang-format on */

static const Suite suites[] = {
    {"steady",
     CARVE_MODE_STEADY,
     {256, 144},
     1,
     {FORMAT(I420), FORMAT(NV12), FORMAT(P010), FORMAT(RGBA)}},
    {"exact",
     CARVE_MODE_EXACT,
     {131, 74},
     9,
     {FORMAT(RGBA), FORMAT(BGR), FORMAT(ARGB), FORMAT(RGB)}},
    {"reframe",
     CARVE_MODE_REFRAME,
     {255, 143},
     1,
     {FORMAT(P010), FORMAT(RGBA), FORMAT(I420), FORMAT(NV12)}},
};

typedef struct Clip {
    const Suite *suite;
    Format format;
    int n_frames;
    CarveFrame frames[FOOTAGE_FRAMES];
} Clip;

typedef struct Checksums {
    uint64_t frames, maps;
} Checksums;

static bool is_printing;

/* FNV-1a. */
static void add_bytes(uint64_t *hash, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        *hash = (*hash ^ ((const uint8_t *)data)[i]) * UINT64_C(0x100000001b3);
}

static void set_mask(CarveEngine *engine, CarveMaskKind kind, CarveBox box)
{
    uint8_t levels[MASK_HEIGHT][MASK_WIDTH] = {{0}};

    /* The first column is only partly marked. */
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            levels[y][x] = x > box.x ? 255 : 80;
    CHECK_EQUAL(
        carve_set_mask(engine, kind,
                       &(CarveMask){(uint8_t *)levels, MASK_WIDTH, {MASK_WIDTH, MASK_HEIGHT}}),
        CARVE_OK);
}

static void set(CarveEngine *engine, CarveOption option, double value)
{
    CHECK_EQUAL(carve_set_option(engine, option, value), CARVE_OK);
}

static void add_plan(CarveEngine *engine)
{
    const int64_t frame = FRAME_DURATION;
    const CarveKey pan[] = {{6 * frame, {0, 0.1, 0.4, 0.63}},
                            {15 * frame, {0.3, 0.2, 0.5, 0.79}},
                            {25 * frame, {0.6, 0.3, 0.3, 0.47}}},
                   whole = {0, {0, 0, 1, 1}};
    const CarveShotPane panes[] = {{{0, 0, 1, 0.5}, pan, COUNT(pan)},
                                   {{0.1, 0.6, 0.8, 0.35}, &whole, 1}};
    const CarveShot shots[] = {
        {sizeof *shots, 4 * frame, 30 * frame, CARVE_LAYOUT_STACK, panes, COUNT(panes)},
        {sizeof *shots, 50 * frame, 60 * frame, CARVE_LAYOUT_FIT},
    };

    for (int i = 0; i < COUNT(shots); i++)
        CHECK_EQUAL(carve_add_shot(engine, &shots[i]), CARVE_OK);
}

static void add_recorded_shot(void *hash, const CarveShot *shot)
{
    add_bytes(hash, (int64_t[]){shot->start, shot->end, shot->layout}, 3 * sizeof(int64_t));
    for (const CarveShotPane *pane = shot->panes; pane < shot->panes + shot->n_panes; pane++) {
        add_bytes(hash, &pane->to, sizeof pane->to);
        add_bytes(hash, pane->keys, pane->n_keys * sizeof *pane->keys);
    }
}

static void arrange(CarveEngine *engine, const Variant *variant, Checksums *sums)
{
    const CarveRecorder recorder = {sizeof recorder, add_recorded_shot, &sums->maps};

    set(engine, CARVE_OPTION_LAYOUT, variant->layout);
    if (variant->extras & FILL_COLOR) {
        set(engine, CARVE_OPTION_FILL, CARVE_FILL_COLOR);
        set(engine, CARVE_OPTION_FILL_COLOR, 0xc04080);
        set(engine, CARVE_OPTION_MATRIX, CARVE_MATRIX_BT709);
        set(engine, CARVE_OPTION_FULL_RANGE, 1);
    }
    if (variant->extras & POSITION)
        set(engine, CARVE_OPTION_POSITION, 0.7);
    if (variant->extras & SIDEWAYS)
        set(engine, CARVE_OPTION_ORIENTATION, 6);
    if (variant->extras & PLAN)
        add_plan(engine);
    if (variant->extras & RECORD)
        CHECK_EQUAL(carve_set_recorder(engine, &recorder), CARVE_OK);
}

static void steer(CarveEngine *engine, const Variant *variant)
{
    CarveControls controls = carve_default_controls();

    if (variant->extras & WEIGHTS)
        controls = (CarveControls){.strength = 0.7,
                                   .smoothing = 400000000,
                                   .motion_weight = 0.5,
                                   .saliency_weight = 2,
                                   .line_weight = 3,
                                   .denoise = 3};
    controls.energy = variant->energy;
    CHECK_EQUAL(carve_set_controls(engine, &controls), CARVE_OK);
    if (variant->extras & PROTECT)
        set_mask(engine, CARVE_MASK_PROTECT, (CarveBox){20, 3, 7, 8});
    if (variant->extras & REMOVE_UPRIGHT)
        set_mask(engine, CARVE_MASK_REMOVE, (CarveBox){9, 6, 4, 9});
    if (variant->extras & REMOVE_FLAT)
        set_mask(engine, CARVE_MASK_REMOVE, (CarveBox){4, 12, 14, 2});
}

static CarveConfig config_for(const Clip *clip, const Variant *variant)
{
    const CarveSize in = clip->suite->size;
    const bool is_anamorphic = variant->extras & ANAMORPHIC;

    return (CarveConfig){
        .format = clip->format.id,
        .in = in,
        .out = {in.width * variant->percent.width / 100, in.height * variant->percent.height / 100},
        .max_frame_delay = -1,
        .view = variant->view,
        .frame_duration =
            variant->extras & VARIABLE_RATE ? 0 : FRAME_DURATION * clip->suite->frame_step,
        .lookahead = variant->extras & LIVE ? 0 : -1,
        .pixel_stretch = is_anamorphic ? 0.75 : 1,
        .cosited_x = is_anamorphic,
        .cosited_y = is_anamorphic,
    };
}

static void receive_due_frames(CarveEngine *engine, const CarveConfig *config, Checksums *sums)
{
    while (carve_peek(engine) == CARVE_OK) {
        CarveFrame frame = video_new(config->format, config->out);
        const CarveImage image = carve_frame_image(&frame, config->format, config->out);

        CHECK_EQUAL(carve_receive(engine, &frame), CARVE_OK);
        for (const CarvePlane *p = image.planes; p < image.planes + image.n_planes; p++)
            for (int y = 0; y < p->height; y++)
                add_bytes(&sums->frames, carve_row(*p, y), (size_t)p->width * p->pixel_size);
        for (int i = 0; i < carve_last_pane_count(engine); i++) {
            CarvePaneInfo pane = {sizeof pane};

            CHECK_EQUAL(carve_last_pane(engine, i, &pane), CARVE_OK);
            add_bytes(&sums->maps, pane.map, offsetof(CarveMap, overflowed) + 1);
        }
        video_free(frame, config->format, config->out);
    }
}

static void send_frames(CarveEngine *engine, const CarveConfig *config, const Clip *clip,
                        unsigned extras, CarveSpan frames, Checksums *sums)
{
    CHECK_EQUAL(carve_configure(engine, config), CARVE_OK);
    for (int i = frames.begin; i < frames.end; i++) {
        const int at = i * clip->suite->frame_step;
        /* The detector sees the subject in most frames, and has one false alarm. */
        const CarveRegion regions[] = {
            {{config->in.width / 2, -5, config->in.width / 16, config->in.height / 3}, false},
            {footage_subject(config->in, at), true},
            {{5, config->in.height / 2, 20, 20}, true},
        };
        CarveFrame frame = clip->frames[i];

        frame.time = (int64_t)at * FRAME_DURATION +
                     (extras & VARIABLE_RATE ? i % 3 * (FRAME_DURATION / 3) : 0);
        frame.interlaced = extras & INTERLACED;
        frame.regions = regions;
        frame.n_regions = !(extras & REGIONS) ? 0 : i == 0 ? 3 : i % 7 == 5 ? 1 : 2;
        CHECK_EQUAL(carve_send(engine, &frame), CARVE_OK);
        receive_due_frames(engine, config, sums);
    }
    CHECK_EQUAL(carve_send(engine, NULL), CARVE_OK);
    receive_due_frames(engine, config, sums);
}

static Checksums run_variant(const Clip *clip, const Variant *variant)
{
    const uint64_t basis = UINT64_C(0xcbf29ce484222325);
    const int first_part = variant->extras & RESIZED ? clip->n_frames / 2 : clip->n_frames;
    CarveEngine *engine = video_engine(
        (CarveParams){.mode = clip->suite->mode, .n_threads = 2, .backend = tested_backend});
    CarveConfig config = config_for(clip, variant);
    Checksums sums = {basis, basis};

    CHECK_EQUAL(carve_set_detectors(
                    engine, variant->extras & DETECT ? ALL_DETECTORS : CARVE_DETECT_NONE, NULL),
                CARVE_OK);
    steer(engine, variant);
    arrange(engine, variant, &sums);
    send_frames(engine, &config, clip, variant->extras, (CarveSpan){0, first_part}, &sums);
    if (first_part < clip->n_frames) {
        config.out.width += config.in.width / 4;
        send_frames(engine, &config, clip, variant->extras, (CarveSpan){first_part, clip->n_frames},
                    &sums);
    }
    carve_finish_recording(engine);
    carve_close(engine);
    return sums;
}

static bool is_stored(const char *line)
{
    const char *path = getenv("TEST_CHECKSUMS");
    FILE *file = fopen(path ? path : "tests/golden/checksums.txt", "r");
    char stored[LINE_SIZE];
    bool is_found = false;

    CHECK(file);
    while (!is_found && fgets(stored, sizeof stored, file))
        is_found = !strcmp(stored, line);
    fclose(file);
    return is_found;
}

/* Returns how many of the clip's variants differ from what is stored. */
static int check_clip(const Clip *clip, int format_index, const Variant *table, int n)
{
    int n_changed = 0;

    for (int i = 0; i < n; i++) {
        char line[LINE_SIZE];

        if (i >= N_PLAIN_VARIANTS && i % COUNT(clip->suite->formats) != format_index)
            continue;
        if (table[i].extras & DETECT && !is_printing && !needs_models())
            continue;
        test_case("%s %s %s", clip->suite->name, clip->format.name, table[i].name);
        const Checksums sums = run_variant(clip, &table[i]);
        snprintf(line, sizeof line, "%-7s %-4s %-22s %016" PRIx64 " %016" PRIx64 "\n",
                 clip->suite->name, clip->format.name, table[i].name, sums.frames, sums.maps);
        if (is_printing) {
            fputs(line, stdout);
        } else if (!is_stored(line)) {
            printf("# changed: %s", line);
            n_changed++;
        }
    }
    return n_changed;
}

static void check_suite(const Suite *suite)
{
    Picture pictures[FOOTAGE_FRAMES];
    Clip clip = {suite, .n_frames = carve_div_up(FOOTAGE_FRAMES, suite->frame_step)};
    int n_changed = 0;

    for (int i = 0; i < clip.n_frames; i++) {
        pictures[i] = picture_new(CARVE_FORMAT_RGBA, suite->size, 0);
        footage_paint(pictures[i], i * suite->frame_step);
    }
    for (int f = 0; f < COUNT(suite->formats); f++) {
        clip.format = suite->formats[f];
        for (int i = 0; i < clip.n_frames; i++)
            clip.frames[i] = video_from(pictures[i], clip.format.id);
        n_changed += check_clip(&clip, f, variants, COUNT(variants));
        if (suite->mode == CARVE_MODE_REFRAME)
            n_changed += check_clip(&clip, f, composed_variants, COUNT(composed_variants));
        for (int i = 0; i < clip.n_frames; i++)
            video_free(clip.frames[i], clip.format.id, suite->size);
    }
    for (int i = 0; i < clip.n_frames; i++)
        picture_free(pictures[i]);
    test_case("if the changes are meant, run scripts/renew-checksums");
    CHECK_EQUAL(n_changed, 0);
}

static void steady_mode_gives_the_stored_checksums(void)
{
    check_suite(&suites[CARVE_MODE_STEADY]);
}

static void exact_mode_gives_the_stored_checksums(void)
{
    check_suite(&suites[CARVE_MODE_EXACT]);
}

static void reframe_mode_gives_the_stored_checksums(void)
{
    check_suite(&suites[CARVE_MODE_REFRAME]);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(steady_mode_gives_the_stored_checksums),
        TEST(exact_mode_gives_the_stored_checksums),
        TEST(reframe_mode_gives_the_stored_checksums),
    };

    take_backend_argument(&argc, &argv);
    is_printing = argc > 1 && !strcmp(argv[1], "--print");
    if (!is_printing)
        return test_main(tests, COUNT(tests), argc, argv);
    puts("# Mode, format, variant, and the FNV-1a hashes of all frames and of all maps.");
    for (int i = 0; i < COUNT(suites); i++)
        check_suite(&suites[i]);
    return 0;
}
