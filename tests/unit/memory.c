/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes each allocation and each start of a thread fail in turn. The linker's --wrap option sends
 * those calls here. */

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "tests/support/test.h"
#include "tests/support/video.h"

#define SECOND INT64_C(1000000000)

enum {
    N_SHOTS = 17,
};

static atomic_long n_calls, failing = -1, n_live;
static bool is_watching;

static bool fails(void)
{
    return is_watching && n_calls++ == failing;
}

static void *counted(void *block)
{
    n_live += is_watching && block;
    return block;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define WRAP(type, name, ...)                                                                      \
    type __real_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__)

WRAP(void *, malloc, size_t size)
{
    return fails() ? NULL : counted(__real_malloc(size));
}

WRAP(void *, calloc, size_t count, size_t size)
{
    return fails() ? NULL : counted(__real_calloc(count, size));
}

WRAP(void *, realloc, void *block, size_t size)
{
    if (fails())
        return NULL;
    return block ? __real_realloc(block, size) : counted(__real_realloc(NULL, size));
}

WRAP(void *, aligned_alloc, size_t alignment, size_t size)
{
    return fails() ? NULL : counted(__real_aligned_alloc(alignment, size));
}

WRAP(int, posix_memalign, void **block, size_t alignment, size_t size)
{
    return fails() || __real_posix_memalign(block, alignment, size) || !counted(*block) ? ENOMEM
                                                                                        : 0;
}

WRAP(void, free, void *block)
{
    n_live -= is_watching && block;
    __real_free(block);
}

WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
     void *argument)
{
    return fails() ? EAGAIN : __real_pthread_create(thread, attributes, run, argument);
}
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct Life {
    CarveMode mode;
    CarveView view;
    bool removes;
    unsigned detectors;
    CarveFrame input, output;
    bool has_plan; /* it follows one, and records one */
    CarveEngine *engine;
    int n_errors, n_shots;
} Life;

static const CarveConfig config = {CARVE_FORMAT_RGBA, {40, 30}, {31, 33}, -1};

/* An error must name its cause, and the call must then work if it is made again. */
static bool must_repeat(Life *life, CarveStatus status)
{
    if (status >= 0)
        return false;
    CHECK_EQUAL(status, CARVE_ERROR_MEMORY);
    CHECK(strstr(carve_error(life->engine), "Out of memory"));
    CHECK_EQUAL(++life->n_errors, 1);
    return true;
}

#define INSIST(life, call)                                                                         \
    while (must_repeat(life, call))                                                                \
    continue

static void count_shot(void *opaque, const CarveShot *shot)
{
    *(int *)opaque += shot->n_panes > 0;
}

/* There are enough shots for their list to grow. */
static void set_plans(Life *life)
{
    const CarveShotPane pane = {{0, 0, 1, 0.5}, &(CarveKey){0, {0.2, 0, 0.5, 1}}, 1};
    const CarveRecorder recorder = {sizeof recorder, count_shot, &life->n_shots};

    life->n_shots = 0;
    INSIST(life, carve_set_recorder(life->engine, &recorder));
    for (int64_t i = 0; i < N_SHOTS; i++) {
        const CarveShot shot = {sizeof shot, i * SECOND, (i + 1) * SECOND, 0, &pane, 1};
        INSIST(life, carve_add_shot(life->engine, &shot));
    }
}

static void live(Life *life)
{
    static const uint8_t levels[9] = {[4] = 255};
    const CarveParams params = {life->mode, 3, .backend = CARVE_BACKEND_CPU};
    CarveConfig shape = config;

    n_calls = life->n_errors = 0;
    is_watching = true;
    while (must_repeat(life, carve_open(&life->engine, &params)))
        carve_close(life->engine);
    INSIST(life, carve_set_detectors(life->engine, life->detectors, NULL));
    INSIST(life, carve_set_mask(life->engine, CARVE_MASK_REMOVE,
                                life->removes ? &(CarveMask){levels, 3, {3, 3}} : NULL));
    if (life->has_plan)
        set_plans(life);
    for (int round = 0; round < 2; round++) {
        shape.view = round ? life->view : CARVE_VIEW_RESULT;
        INSIST(life, carve_configure(life->engine, &shape));
        INSIST(life, carve_send(life->engine, &life->input));
        CHECK_EQUAL(carve_send(life->engine, NULL), CARVE_OK);
        INSIST(life, carve_receive(life->engine, &life->output));
        CHECK_EQUAL(carve_peek(life->engine), CARVE_END);
    }
    carve_finish_recording(life->engine);
    CHECK_EQUAL(life->n_shots, life->has_plan ? N_SHOTS : 0);
    carve_close(life->engine);
    is_watching = false;
    CHECK_EQUAL(n_live, 0);
}

static void check_every_failure(Life life)
{
    const CarveFrame expected = life.output = video_new(config.format, config.out);
    int n_errors = 0;

    failing = -1;
    live(&life);
    for (long n = n_calls; ++failing < n; n_errors += life.n_errors) {
        test_case("mode %d, view %d, removal %d, call %ld", life.mode, life.view, life.removes,
                  (long)failing);
        life.output = video_new(config.format, config.out);
        live(&life);
        CHECK(videos_equal(&life.output, &expected, config.format, config.out));
        video_free(life.output, config.format, config.out);
    }
    CHECK(n_errors > 5);
    video_free(expected, config.format, config.out);
}

static void a_failed_allocation_is_named_and_loses_nothing(void)
{
    const Picture picture = picture_new(config.format, config.in, 0);

    picture_paint(picture, PATTERN_SCENE, &test_random);
    for (CarveMode mode = 0; mode < CARVE_N_MODES; mode++)
        for (int variant = 0; variant < 4; variant++)
            check_every_failure(
                (Life){mode, variant & 1 ? CARVE_VIEW_SEAMS : CARVE_VIEW_RESULT, variant & 2,
                       variant == 1 ? CARVE_DETECT_TEXT | CARVE_DETECT_BARS : CARVE_DETECT_NONE,
                       picture_frame(picture)});
    picture_free(picture);
}

static void plans_survive_a_failed_allocation(void)
{
    const Picture picture = picture_new(config.format, config.in, 0);

    picture_paint(picture, PATTERN_SCENE, &test_random);
    check_every_failure((Life){.input = picture_frame(picture), .has_plan = true});
    picture_free(picture);
}

/* The frames are 80 ms apart, so that each is analysed. The first few lie in a shot that is
 * given, and the rest make one long shot. */
static void check_frames_allocate_nothing(CarveLayout layout, int n_frames)
{
    const CarveConfig shape = {CARVE_FORMAT_RGBA, {32, 18}, {48, 84}};
    const Picture in = picture_new(shape.format, shape.in, 0),
                  out = picture_new(shape.format, shape.out, 0);
    const CarveShotPane pane = {{0, 0, 1, 0.5}, &(CarveKey){0, {0.2, 0, 0.5, 1}}, 1};
    CarveEngine *engine =
        video_engine((CarveParams){CARVE_MODE_REFRAME, 1, .backend = CARVE_BACKEND_CPU});
    CarveFrame input = picture_frame(in), output = picture_frame(out);
    int n_shots = 0;

    test_case("layout %d", layout);
    picture_paint(in, PATTERN_SCENE, &test_random);
    CHECK_EQUAL(carve_set_option(engine, CARVE_OPTION_LAYOUT, layout), CARVE_OK);
    CHECK_EQUAL(carve_add_shot(engine, &(CarveShot){sizeof(CarveShot), 0, SECOND / 4, 0, &pane, 1}),
                CARVE_OK);
    CHECK_EQUAL(
        carve_set_recorder(engine, &(CarveRecorder){sizeof(CarveRecorder), count_shot, &n_shots}),
        CARVE_OK);
    CHECK_EQUAL(carve_configure(engine, &shape), CARVE_OK);
    failing = -1;
    n_calls = 0;
    is_watching = true;
    for (int i = 0; i < n_frames; i++) {
        input.time = i * SECOND * 2 / 25;
        CHECK_EQUAL(carve_send(engine, &input), CARVE_OK);
        CHECK_EQUAL(carve_receive(engine, &output), CARVE_OK);
    }
    carve_finish_recording(engine);
    is_watching = false;
    CHECK_EQUAL(n_calls, 0);
    CHECK(n_shots >= 2);
    carve_close(engine);
    picture_free(in);
    picture_free(out);
}

/* In the long form, the shot in the automatic layout lasts an hour. */
static void no_frame_allocates_in_any_layout_however_long_its_shot(void)
{
    for (CarveLayout layout = 0; layout < CARVE_N_LAYOUTS; layout++)
        check_frames_allocate_nothing(layout,
                                      layout == CARVE_LAYOUT_AUTO ? test_amount(60, 45000) : 20);
}

static void the_networks_survive_a_failed_allocation(void)
{
    if (!needs_models())
        return;

    const Picture picture = picture_new(config.format, config.in, 0);
    picture_paint(picture, PATTERN_SCENE, &test_random);
    check_every_failure((Life){.detectors = CARVE_DETECT_AUTO, .input = picture_frame(picture)});
    picture_free(picture);
}

static void releasing_or_failing_to_configure_frees_what_was_allocated(void)
{
    const Picture picture = picture_new(config.format, config.in, 0);
    const CarveFrame input = picture_frame(picture);

    for (CarveMode mode = 0; mode < CARVE_N_MODES; mode++) {
        failing = -1;
        is_watching = true;
        CarveEngine *engine = video_engine((CarveParams){mode, 1, .backend = CARVE_BACKEND_CPU});
        const long when_opened = n_live;

        for (long call = 0;; call++) {
            failing = n_calls + call;
            if (carve_configure(engine, &config) == CARVE_OK)
                break;
            CHECK_EQUAL(n_live, when_opened);
        }
        failing = -1;
        CHECK_EQUAL(carve_send(engine, &input), CARVE_OK);
        CHECK(n_live > when_opened);
        carve_release(engine);
        CHECK_EQUAL(n_live, when_opened);
        CHECK_EQUAL(carve_send(engine, &input), CARVE_ERROR_USAGE);
        CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);
        carve_close(engine);
        is_watching = false;
    }
    picture_free(picture);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_failed_allocation_is_named_and_loses_nothing),
        TEST(plans_survive_a_failed_allocation),
        TEST(no_frame_allocates_in_any_layout_however_long_its_shot),
        TEST(the_networks_survive_a_failed_allocation),
        TEST(releasing_or_failing_to_configure_frees_what_was_allocated),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}
