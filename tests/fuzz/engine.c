/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Any calls of carve.h, in any order, with arguments that are mostly sound. Two engines get the
 * same calls, one in plain C on one thread and one with SIMD and threads, and must give the same.
 */

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "carve/shots/shot_list.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/video.h"

enum {
    MAX_SENT = 12,
    MAX_PIXELS = 40000,
};

const int fuzz_rounds = 150;

typedef struct Input {
    CarveFrame frame;
    CarveConfig config;
} Input;

typedef struct Trial {
    Dice dice;
    CarveEngine *engines[2];
    CarveConfig config; /* the last that was taken */
    Input inputs[MAX_SENT];
    int n_sent, n_gone;
    CarveShotList recorded[2];
} Trial;

/* Makes a call on both engines. */
#define BOTH(t, function, ...)                                                                     \
    agreed(t, function((t)->engines[0], __VA_ARGS__), function((t)->engines[1], __VA_ARGS__))

static CarveStatus agreed(const Trial *t, CarveStatus status, CarveStatus other)
{
    CHECK_EQUAL(status, other);
    CHECK(status >= 0 || *carve_error(t->engines[0]));
    return status;
}

static int any_int(Dice *dice, int low, int high)
{
    static const int odd[] = {INT32_MIN, -2, -1, 0, CARVE_MAX_SIDE + 1, INT32_MAX};
    return one_in(dice, 50) ? PICK(dice, odd) : roll(dice, low, high);
}

static double any_double(Dice *dice, double low, double high)
{
    static const double odd[] = {NAN, INFINITY,         -1,     -0.5, 0, DBL_MIN, 1e-30,
                                 1,   CARVE_MAX_WEIGHT, DBL_MAX};
    return one_in(dice, 8) ? PICK(dice, odd) : low + (high - low) * roll(dice, 0, 20) / 20;
}

static int64_t any_time(Dice *dice, int most_ms)
{
    static const int64_t odd[] = {INT64_MIN, -1, 0, 1, 2, INT64_MAX / 2, INT64_MAX - 1, INT64_MAX};
    return one_in(dice, 5) ? PICK(dice, odd) : roll(dice, 0, most_ms) * INT64_C(1000000);
}

/* Some sizes have one side of the greatest length. The other is then 1 or 2, to keep them quick. */
static CarveSize any_size(Dice *dice)
{
    const int side = one_in(dice, 4)    ? roll(dice, 1, 3)
                     : one_in(dice, 10) ? CARVE_MAX_SIDE
                                        : any_int(dice, 1, 100);
    const int other = any_int(dice, 1, side > 100 ? 2 : 100);
    return one_in(dice, 2) ? (CarveSize){other, side} : (CarveSize){side, other};
}

/* Guided seams take a time of about the pixels times the seams. */
static bool is_quick(CarveSize in, CarveSize out, CarveMode mode)
{
    const double width = fmax(in.width, out.width), height = fmax(in.height, out.height);
    const double n_seams =
        fabs((double)in.width - out.width) + fabs((double)in.height - out.height);
    if (fmax(width, height) > CARVE_MAX_SIDE)
        return true;
    return mode == CARVE_MODE_EXACT ? width * height <= MAX_PIXELS && width * height * n_seams < 2e6
                                    : (double)out.width * out.height <= MAX_PIXELS;
}

static void configure(Trial *t, CarveMode mode)
{
    Dice *dice = &t->dice;
    CarveConfig config = {0};

    config.format = any_int(dice, 0, CARVE_N_FORMATS - 1);
    config.in = one_in(dice, 3) && t->config.in.width ? t->config.in : any_size(dice);
    config.out = any_size(dice);
    /* Only an output of some size is divided into panes. */
    if (mode != CARVE_MODE_EXACT && one_in(dice, 2)) {
        config.out.width = roll(dice, 48, 150);
        config.out.height = roll(dice, 48, 150);
    } else if (one_in(dice, 3))
        config.out.width = config.in.width;
    else if (one_in(dice, 2))
        config.out.height = config.in.height;
    if (!is_quick(config.in, config.out, mode))
        config.out = config.in;
    config.view = one_in(dice, 4) ? any_int(dice, 0, CARVE_N_VIEWS - 1) : CARVE_VIEW_RESULT;
    config.frame_duration = any_time(dice, 100);
    config.lookahead = any_time(dice, 200);
    config.pixel_stretch = one_in(dice, 4) ? any_double(dice, 0, 4) : 1;
    config.cosited_x = one_in(dice, 2);
    config.cosited_y = one_in(dice, 2);

    if (BOTH(t, carve_configure, &config) != CARVE_OK)
        return;
    t->config = config;
    CHECK_EQUAL(t->n_gone, t->n_sent);
    CHECK(carve_frame_delay(t->engines[0]) >= 0 && carve_latency(t->engines[0]) >= 0);
}

static void arrange(Trial *t)
{
    for (CarveOption option = CARVE_OPTION_ORIENTATION; option < CARVE_N_OPTIONS; option++) {
        CarveOptionInfo info = {sizeof info};

        CHECK_EQUAL(carve_option_info(option, &info), CARVE_OK);
        const double value = option == CARVE_OPTION_FILL_COLOR ? roll(&t->dice, 0, 0xffffff)
                             : info.is_integer
                                 ? any_int(&t->dice, (int)info.minimum, (int)info.maximum)
                                 : any_double(&t->dice, info.minimum, info.maximum);
        if (!one_in(&t->dice, 3))
            BOTH(t, carve_set_option, option, value);
    }
}

/* From `begin` to `end`, a part that is often the whole, and at times as small as is allowed. */
static CarveWindow any_part(Dice *dice, double begin, double end)
{
    const double extent = one_in(dice, 3)   ? end - begin
                          : one_in(dice, 8) ? 0.001
                                            : (end - begin) * roll(dice, 1, 20) / 20;
    const double at = begin + (end - begin - extent) * roll(dice, 0, 4) / 4;

    return (CarveWindow){one_in(dice, 60) ? any_double(dice, 0, 1) : at, at + extent * 1.0001};
}

static CarveArea any_area(Dice *dice, CarveArea room)
{
    const CarveWindow across = any_part(dice, room.x, room.x + room.width),
                      down = any_part(dice, room.y, room.y + room.height);
    return carve_bounds_area((CarveBounds){{across, down}});
}

static void add_shot(Trial *t)
{
    Dice *dice = &t->dice;
    CarveKey keys[CARVE_MAX_PANES][3];
    CarveShotPane panes[CARVE_MAX_PANES];
    CarveShot shot = {sizeof shot, .panes = panes};
    const double cut = roll(dice, 1, 9) / 10.0;

    shot.start = one_in(dice, 2) ? any_time(dice, 600) : 0;
    shot.end = any_time(dice, 1200);
    shot.layout = any_int(dice, 0, CARVE_N_LAYOUTS - 1);
    shot.n_panes = roll(dice, 0, CARVE_MAX_PANES);
    for (int i = 0; i < shot.n_panes; i++) {
        const CarveArea room = {i & 1 ? cut : 0, i & 2 ? cut : 0, i & 1 ? 1 - cut : cut,
                                i & 2 ? 1 - cut : cut};

        panes[i] = (CarveShotPane){any_area(dice, room), keys[i]};
        panes[i].n_keys = roll(dice, 1, COUNT(keys[i]));
        for (int k = 0; k < panes[i].n_keys; k++) {
            keys[i][k].time = one_in(dice, 10) ? any_time(dice, 900) : k * INT64_C(300000000);
            keys[i][k].from = any_area(dice, (CarveArea){0, 0, 1, 1});
        }
    }

    const CarveShot *chosen = one_in(dice, 10) ? NULL : &shot;
    if (BOTH(t, carve_add_shot, chosen) == CARVE_OK)
        t->n_gone = t->n_sent;
}

/* Whatever is recorded must load again. */
static void keep_shot(void *opaque, const CarveShot *shot)
{
    CarveShotList *list = opaque;
    CarveLog log = {0};

    CHECK(!list->count || shot->start >= list->shots[list->count - 1]->end);
    if (carve_shot_list_add(list, shot, &log) != CARVE_OK)
        test_fail(__FILE__, __LINE__, log.error);
}

/* Ends a recording, and may start the next. */
static void record(Trial *t, bool goes_on)
{
    CarveStatus statuses[2];

    for (int i = 0; i < 2; i++) {
        const CarveRecorder recorder = {sizeof recorder, keep_shot, &t->recorded[i]};
        statuses[i] = carve_set_recorder(t->engines[i], goes_on ? &recorder : NULL);
    }
    if (agreed(t, statuses[0], statuses[1]) == CARVE_OK)
        t->n_gone = t->n_sent;
    CHECK_EQUAL(t->recorded[0].count, t->recorded[1].count);
    for (int i = 0; i < 2; i++)
        carve_shot_list_clear(&t->recorded[i]);
}

static void steer(Trial *t)
{
    Dice *dice = &t->dice;
    CarveControls controls;

    controls.strength = one_in(dice, 2) ? any_double(dice, 0, 1) : 1;
    controls.smoothing = any_time(dice, 2000);
    controls.motion_weight = any_double(dice, -1, 3);
    controls.saliency_weight = any_double(dice, -1, 3);
    controls.line_weight = any_double(dice, -1, 3);
    controls.denoise = any_int(dice, -1, 3);
    controls.energy = any_int(dice, 0, CARVE_N_ENERGIES - 1);
    BOTH(t, carve_set_controls, &controls);
}

static void mask(Trial *t)
{
    Dice *dice = &t->dice;
    const CarveMaskKind kind = any_int(dice, 0, CARVE_N_MASKS - 1);
    const int width = roll(dice, 1, 12), height = roll(dice, 1, 12), share = roll(dice, 0, 8);
    uint8_t *levels = must_allocate(width, height);
    const CarveMask upright = {levels, width, {width, height}},
                    upside_down = {levels + width * (height - 1), -width, {width, height}};
    const CarveMask *masks[] = {&upright, &upside_down, NULL}, *chosen = PICK(dice, masks);

    for (int i = 0; i < width * height; i++)
        levels[i] = (uint8_t)(test_between(0, 7) < share ? test_between(100, 255) : 0);
    /* Removal would take too long in a frame that is thin. */
    if (kind != CARVE_MASK_REMOVE || carve_max(t->config.in.width, t->config.in.height) <= 100)
        BOTH(t, carve_set_mask, kind, chosen);
    free(levels);
}

static CarveBox any_box(Dice *dice)
{
    CarveBox box;

    box.x = any_int(dice, -10, 100);
    box.y = any_int(dice, -10, 100);
    box.width = any_int(dice, 0, 120);
    box.height = any_int(dice, 0, 120);
    return box;
}

static void send(Trial *t)
{
    Dice *dice = &t->dice;
    CarveRegion regions[CARVE_MAX_REGIONS];

    if (t->n_sent == MAX_SENT || !t->config.in.width)
        return;
    const Picture picture = picture_new(CARVE_FORMAT_RGBA, t->config.in, 0);
    const Pattern pattern = roll(dice, 0, N_PATTERNS - 1);
    picture_paint(picture, pattern, &(Random){roll(dice, 0, 1)});
    CarveFrame frame = video_from(picture, t->config.format);
    picture_free(picture);

    frame.opaque = &t->inputs[t->n_sent];
    frame.time = one_in(dice, 4) ? any_time(dice, 500) : t->n_sent * INT64_C(70000000);
    frame.interlaced = one_in(dice, 4);
    frame.regions = regions;
    frame.n_regions = one_in(dice, 4) ? roll(dice, 1, one_in(dice, 8) ? COUNT(regions) : 2) : 0;
    for (int i = 0; i < frame.n_regions; i++) {
        regions[i].box = any_box(dice);
        regions[i].is_detected = one_in(dice, 2);
    }
    for (int n = one_in(dice, 3) ? roll(dice, 1, one_in(dice, 8) ? 2 * CARVE_MAX_REGIONS : 3) : 0;
         n > 0; n--) {
        CarveDetection detection = {sizeof detection, any_box(dice)};

        detection.kind = any_int(dice, 0, CARVE_N_CLASSES - 1);
        detection.score = (float)fmin(any_double(dice, 0, 1), FLT_MAX);
        BOTH(t, carve_add_detection, &detection);
    }
    if (BOTH(t, carve_send, &frame) == CARVE_OK)
        t->inputs[t->n_sent++] = (Input){frame, t->config};
    else
        video_free(frame, t->config.format, t->config.in);
}

static void check_points(Trial *t, const CarveMap *map)
{
    const CarveBox box = carve_map_box(map, any_box(&t->dice));
    double x = any_double(&t->dice, -10, 110), y = any_double(&t->dice, -10, 110);

    CHECK(carve_same_size(map->in, t->config.in) && carve_same_size(map->out, t->config.out));
    CHECK(box.x >= 0 && box.width >= 0 && box.x + box.width <= map->out.width);
    CHECK(box.y >= 0 && box.height >= 0 && box.y + box.height <= map->out.height);
    carve_map_back(map, &x, &y);
    CHECK_WITHIN(x, 0, map->in.width);
    CHECK_WITHIN(y, 0, map->in.height);
}

static bool do_overlap(CarveBox a, CarveBox b)
{
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

static void check_panes(Trial *t)
{
    const int n = carve_last_pane_count(t->engines[0]);
    const double end = 1 + 1e-9;
    CarveBox boxes[CARVE_MAX_PANES];

    CHECK_WITHIN(n, 1, CARVE_MAX_PANES);
    CHECK_EQUAL(carve_last_pane_count(t->engines[1]), n);
    for (int i = 0; i < n; i++) {
        CarvePaneInfo pane = {sizeof pane}, same = {sizeof same};

        CHECK_EQUAL(carve_last_pane(t->engines[0], i, &pane), CARVE_OK);
        CHECK_EQUAL(carve_last_pane(t->engines[1], i, &same), CARVE_OK);
        CHECK_WITHIN(pane.layout, 0, CARVE_N_LAYOUTS - 1);
        CHECK(pane.from.x >= 0 && pane.from.width > 0 && pane.from.x + pane.from.width <= end);
        CHECK(pane.from.y >= 0 && pane.from.height > 0 && pane.from.y + pane.from.height <= end);
        CHECK(pane.to.x >= 0 && pane.to.y >= 0);
        CHECK_WITHIN(pane.to.width, 1, t->config.out.width - pane.to.x);
        CHECK_WITHIN(pane.to.height, 1, t->config.out.height - pane.to.y);
        boxes[i] = pane.to;
        for (int k = 0; k < i; k++)
            CHECK(!do_overlap(boxes[i], boxes[k]));
        check_maps_agree(pane.map, same.map);
        check_points(t, pane.map);
    }
}

static void receive(Trial *t)
{
    const CarveConfig config = t->config;
    const CarveStatus expected = carve_peek(t->engines[0]);
    CarveFrame results[2];

    if (!config.in.width)
        return;
    for (int i = 0; i < 2; i++) {
        results[i] = video_new(config.format, config.out);
        CHECK_EQUAL(carve_receive(t->engines[i], &results[i]), expected);
    }
    if (expected == CARVE_OK) {
        CHECK(results[0].opaque == &t->inputs[t->n_gone++]);
        CHECK(videos_equal(&results[0], &results[1], config.format, config.out));
        check_panes(t);
    }
    for (int i = 0; i < 2; i++)
        video_free(results[i], config.format, config.out);
}

static void take_step(Trial *t, CarveMode mode)
{
    const int step = roll(&t->dice, 0, 27);

    if (step < 12)
        send(t);
    if (step < 15)
        receive(t);
    if (step == 15 || step == 16)
        steer(t);
    if (step == 17 || step == 18)
        mask(t);
    if (step == 19)
        BOTH(t, carve_send, NULL);
    for (int i = 0; i < 2 && step == 20; i++)
        carve_interrupt(t->engines[i]);
    for (int i = 0; i < 2 && (step == 21 || step == 22); i++) {
        carve_flush(t->engines[i]);
        t->n_gone = t->n_sent;
    }
    if (step == 24)
        add_shot(t);
    if (step == 25)
        record(t, !one_in(&t->dice, 4));
    if (step >= 26)
        arrange(t);
    if (step >= 22 && step <= 25)
        configure(t, mode);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Trial t = {{data, size}};
    const CarveMode mode = roll(&t.dice, 0, CARVE_N_MODES - 1);

    test_random = (Random){1};
    t.engines[0] = video_engine((CarveParams){mode, 1, CARVE_SIMD_C, CARVE_BACKEND_CPU});
    t.engines[1] = video_engine((CarveParams){
        mode, 2, roll(&t.dice, CARVE_SIMD_AVX2, CARVE_SIMD_AVX512), CARVE_BACKEND_CPU});
    const unsigned detectors = one_in(&t.dice, 40)  ? CARVE_DETECT_AUTO
                               : one_in(&t.dice, 2) ? CARVE_DETECT_TEXT | CARVE_DETECT_BARS
                                                    : CARVE_DETECT_NONE;
    BOTH(&t, carve_set_detectors, detectors, NULL);
    arrange(&t);
    if (one_in(&t.dice, 3))
        add_shot(&t);
    record(&t, one_in(&t.dice, 2));
    configure(&t, mode);
    for (int i = 0; i < 4 * MAX_SENT && t.dice.size; i++)
        take_step(&t, mode);
    BOTH(&t, carve_send, NULL);
    while (carve_peek(t.engines[0]) == CARVE_OK)
        receive(&t);
    record(&t, false);

    for (int i = 0; i < 2; i++)
        carve_close(t.engines[i]);
    for (int i = 0; i < t.n_sent; i++)
        video_free(t.inputs[i].frame, t.inputs[i].config.format, t.inputs[i].config.in);
    return 0;
}
