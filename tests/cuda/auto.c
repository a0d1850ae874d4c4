/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests what the automatic back end chooses, on cards that the stand-in pretends to be. */

#include <string.h>

#include "carve/backends.h"
#include "tests/cuda/standin/standin.h"
#include "tests/support/test.h"
#include "tests/support/video.h"

typedef struct Card {
    int n_multiprocessors, megahertz;
} Card;

typedef struct Job {
    CarveMode mode;
    CarveConfig config;
    CarveEnergy energy;
} Job;

static const Card h200 = {132, 1980}, t4 = {40, 1590}, orin = {16, 1300};
static const Job steady_hd = {CARVE_MODE_STEADY, {CARVE_FORMAT_NV12, {1920, 1080}, {1440, 1080}}},
                 steady_4k = {CARVE_MODE_STEADY, {CARVE_FORMAT_NV12, {3840, 2160}, {2880, 2160}}},
                 reframe_4k = {CARVE_MODE_REFRAME, {CARVE_FORMAT_NV12, {3840, 2160}, {1216, 2160}}},
                 in_flight = {CARVE_MODE_EXACT,
                              {CARVE_FORMAT_RGBA, {1920, 1080}, {1440, 1080}, -1}},
                 one_frame = {CARVE_MODE_EXACT, {CARVE_FORMAT_RGBA, {1920, 1080}, {1440, 1080}}},
                 forward = {CARVE_MODE_EXACT,
                            {CARVE_FORMAT_RGBA, {1920, 1080}, {1440, 1080}, -1},
                            CARVE_ENERGY_FORWARD},
                 still = {CARVE_MODE_EXACT, {CARVE_FORMAT_RGBA, {6144, 6144}, {6044, 6144}}},
                 tiny = {CARVE_MODE_EXACT, {CARVE_FORMAT_RGBA, {64, 48}, {60, 48}, -1}};
static const Job *const jobs[] = {&steady_hd, &steady_4k, &reframe_4k, &in_flight,
                                  &one_frame, &forward,   &still};

static void fit_card(Card card, size_t memory)
{
    StandinMachine machine = standin_default_machine();

    machine.n_multiprocessors = card.n_multiprocessors;
    machine.kilohertz = 1000 * card.megahertz;
    machine.memory = memory;
    standin_reset(machine);
}

static void place_frames(CarveEngine *engine, CarveMemory in, CarveMemory out)
{
    const CarveFrameMemory memory = {sizeof memory, in, out};
    CHECK_EQUAL(carve_set_frame_memory(engine, &memory), CARVE_OK);
}

static CarveStatus accept_any(void *context, const CarveBackendOps *ops, void *backend)
{
    (void)context, (void)ops, (void)backend;
    return CARVE_OK;
}

/* This makes the choice without an engine, which would allocate for the frames. */
static bool prefers_gpu(Job job, Card card, int n_threads, CarveSimd simd)
{
    test_case("mode %d, %dx%d to %dx%d, delay %d, %d multiprocessors, %d threads, SIMD %d",
              job.mode, job.config.in.width, job.config.in.height, job.config.out.width,
              job.config.out.height, job.config.max_frame_delay, card.n_multiprocessors, n_threads,
              simd);
    CarveLog log = {0};
    CarveDsp dsp;
    CarveBackends backends = {0};
    CarveOptions options = carve_default_options();
    const CarveStream stream = {
        {{job.mode, n_threads}, &dsp, &log, .frames.size = sizeof(CarveFrameMemory)}, job.config};

    fit_card(card, 1 << 30);
    carve_dsp_init(&dsp, simd);
    options.values[CARVE_OPTION_ENERGY] = job.energy;
    const CarveWork work = carve_measure_work(&stream, &options);
    CHECK_EQUAL(carve_backends_choose(&backends, &stream.host, &work, accept_any, NULL), CARVE_OK);

    const bool prefers = backends.active == CARVE_BACKEND_CUDA;
    CHECK(prefers || strstr(backends.description, "(stand-in 0) would not be clearly faster"));
    carve_backends_close(&backends);
    CHECK_EQUAL(standin_counts().live + standin_counts().misuses, 0);
    return prefers;
}

/* This is the table in docs/cuda.md. */
static void typical_machines_choose_as_documented(void)
{
    enum {
        ANY = 64
    };
    /* The most threads with which the GPU is taken, on each of the machines below. */
    static const struct {
        const Job *job;
        int most[4];
    } rows[] = {
        {&steady_hd, {1, 0, 4, 2}},   {&steady_4k, {2, 1, 21, 4}},  {&reframe_4k, {0, 0, 2, 1}},
        {&in_flight, {5, 0, ANY, 0}}, {&one_frame, {0, 0, ANY, 0}}, {&forward, {0, 0, 0, 0}},
        {&still, {ANY, 8, ANY, 13}},  {&tiny, {0, 0, 0, 0}},
    };
    const struct {
        Card card;
        CarveSimd simd;
    } machines[] = {
        {h200, CARVE_SIMD_AVX2}, {t4, CARVE_SIMD_AVX2}, {h200, CARVE_SIMD_C}, {orin, CARVE_SIMD_C}};

    for (int m = 0; m < COUNT(machines); m++) {
        const CarveSimd simd = machines[m].simd;

        if (carve_dsp_init(&(CarveDsp){0}, simd) != simd)
            continue;
        for (int i = 0; i < COUNT(rows); i++) {
            const int most = rows[i].most[m];

            CHECK(!most || prefers_gpu(*rows[i].job, machines[m].card, most, simd));
            CHECK(most == ANY || !prefers_gpu(*rows[i].job, machines[m].card, most + 1, simd));
        }
    }
}

static Card random_card(void)
{
    return (Card){test_between(1, 200), test_between(600, 2600)};
}

static CarveSimd random_simd(void)
{
    return test_between(CARVE_SIMD_C, CARVE_SIMD_AVX2);
}

static void a_better_card_or_a_worse_cpu_never_loses_the_gpu(void)
{
    int n_taken = 0;

    for (int i = 0; i < test_amount(700, 7000); i++) {
        const Job job = *jobs[i % COUNT(jobs)];
        const Card card = random_card();
        const Card wider = {card.n_multiprocessors + test_between(1, 50), card.megahertz},
                   quicker = {card.n_multiprocessors, card.megahertz + test_between(1, 500)};
        const int n_threads = test_between(1, 8);
        const CarveSimd simd = random_simd();

        if (!prefers_gpu(job, card, n_threads, simd))
            continue;
        n_taken++;
        CHECK(prefers_gpu(job, wider, n_threads, simd));
        CHECK(prefers_gpu(job, quicker, n_threads, simd));
        CHECK(prefers_gpu(job, card, test_between(1, n_threads), simd));
        CHECK(prefers_gpu(job, card, n_threads, CARVE_SIMD_C));
    }
    CHECK(n_taken);
}

/* In exact mode a larger frame never loses the GPU. In the others it may, on a card that is quicker
 * at the analysis but not for each byte. With frames in flight none of this holds, since fewer
 * large ones fit. */
static void the_choice_changes_once_at_most_as_frames_grow(void)
{
    for (int i = 0; i < test_amount(90, 900); i++) {
        const Card card = random_card();
        const int n_threads = test_between(1, 4);
        const CarveSimd simd = random_simd();
        bool was_taken = false;
        int n_changes = 0;

        for (int side = 256; side <= CARVE_MAX_SIDE; side *= 2) {
            const Job job = {i % 3, {CARVE_FORMAT_RGBA, {side, side}, {side / 4 * 3, side}}};
            const bool is_taken = prefers_gpu(job, card, n_threads, simd);

            n_changes += side > 256 && is_taken != was_taken;
            CHECK(n_changes <= 1);
            CHECK(is_taken || !was_taken || i % 3 != CARVE_MODE_EXACT);
            was_taken = is_taken;
        }
    }
}

static void only_exact_mode_heeds_the_size_of_the_output(void)
{
    static const CarveMode modes[] = {CARVE_MODE_STEADY, CARVE_MODE_REFRAME, CARVE_MODE_AUTO};

    for (int i = 0; i < test_amount(150, 1500); i++) {
        Job job = {modes[i % COUNT(modes)], steady_4k.config};
        const Card card = random_card();
        const int n_threads = test_between(1, 4);
        const CarveSimd simd = random_simd();
        const bool is_taken = prefers_gpu(job, card, n_threads, simd);

        job.config.out = (CarveSize){test_between(16, 4000), test_between(16, 4000)};
        CHECK_EQUAL(prefers_gpu(job, card, n_threads, simd), is_taken);
    }
}

static void frames_that_are_or_may_be_on_the_gpu_keep_it(void)
{
    fit_card(t4, 1 << 30);
    CarveEngine *engine = video_engine((CarveParams){CARVE_MODE_EXACT, 1});

    CHECK_EQUAL(carve_configure(engine, &tiny.config), CARVE_OK);
    CHECK_EQUAL(carve_active_backend(engine), CARVE_BACKEND_CUDA);
    for (int i = 0; i < 8; i++) {
        place_frames(engine, i & 1, i >> 1 & 1);
        CHECK_EQUAL(carve_configure(engine, &tiny.config), CARVE_OK);
        CHECK_EQUAL(carve_active_backend(engine), i % 4 ? CARVE_BACKEND_CUDA : CARVE_BACKEND_CPU);
        CHECK_EQUAL(carve_fallback_cause(engine, NULL), CARVE_OK);
    }
    carve_close(engine);
    CHECK_EQUAL(standin_counts().live + standin_counts().misuses, 0);
}

static void options_that_are_set_before_configuring_count(void)
{
    fit_card(h200, 1 << 30);
    CarveEngine *engine = video_engine((CarveParams){CARVE_MODE_EXACT, 1});

    place_frames(engine, CARVE_MEMORY_HOST, CARVE_MEMORY_HOST);
    CHECK_EQUAL(carve_configure(engine, &in_flight.config), CARVE_OK);
    CHECK_EQUAL(carve_active_backend(engine), CARVE_BACKEND_CUDA);
    CHECK_EQUAL(carve_set_option(engine, CARVE_OPTION_ENERGY, CARVE_ENERGY_FORWARD), CARVE_OK);
    CHECK_EQUAL(carve_configure(engine, &in_flight.config), CARVE_OK);
    CHECK_EQUAL(carve_active_backend(engine), CARVE_BACKEND_CPU);
    CHECK(strstr(carve_describe(engine), "would not be clearly faster"));
    carve_close(engine);
}

/* Even trying the card again would lose the analysis's history. */
static void a_stream_stays_on_its_back_end_until_its_input_changes(void)
{
    CarveConfig config = steady_4k.config;

    fit_card(h200, 0);
    CarveEngine *engine = video_engine((CarveParams){CARVE_MODE_STEADY, 1});
    for (int i = 0; i < 3; i++) {
        const long n_calls = standin_counts().calls;

        config.out.width -= 16;
        config.in.height -= i == 2 ? 16 : 0;
        place_frames(engine, CARVE_MEMORY_HOST, CARVE_MEMORY_HOST);
        CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);
        CHECK_EQUAL(carve_fallback_cause(engine, NULL), CARVE_ERROR_MEMORY);
        CHECK_EQUAL(standin_counts().calls == n_calls, i == 1);
    }
    carve_close(engine);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(typical_machines_choose_as_documented),
        TEST(a_better_card_or_a_worse_cpu_never_loses_the_gpu),
        TEST(the_choice_changes_once_at_most_as_frames_grow),
        TEST(only_exact_mode_heeds_the_size_of_the_output),
        TEST(frames_that_are_or_may_be_on_the_gpu_keep_it),
        TEST(options_that_are_set_before_configuring_count),
        TEST(a_stream_stays_on_its_back_end_until_its_input_changes),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}
