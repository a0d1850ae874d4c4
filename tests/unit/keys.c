/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests the path that keys describe, and the picking of keys from samples. */

#include "carve/shots/keys.h"
#include "tests/support/test.h"

enum {
    MAX_KEYS = 8,
    N_SAMPLES = 400,
    MILLISECOND = 1000000,
    SAMPLE_STEP = 80 * MILLISECOND,
};

static const double rounding = 1e-12;
static const double picking_tolerance = 0.004;

typedef struct Keys {
    CarveKey items[MAX_KEYS];
    int count;
} Keys;

static double random_share(double low, double high)
{
    return low + (high - low) * test_between(0, 1000) / 1000;
}

/* Any size fits around any middle, so that no view has to be pushed back into the picture. */
static CarveArea random_view(void)
{
    CarveArea view;

    view.width = random_share(0.1, 0.4);
    view.height = random_share(0.1, 0.4);
    view.x = random_share(0.2, 0.8) - view.width / 2;
    view.y = random_share(0.2, 0.8) - view.height / 2;
    return view;
}

/* The keys are unevenly spaced, and some repeat the view before. */
static Keys random_keys(int round)
{
    Keys keys = {.count = test_between(1, MAX_KEYS)};
    int64_t time = 0;

    test_case("round %d, %d keys", round, keys.count);
    for (int k = 0; k < keys.count; k++) {
        time += (int64_t)test_between(40, test_between(0, 1) ? 200 : 9000) * MILLISECOND;
        keys.items[k] =
            (CarveKey){time, k && !test_between(0, 3) ? keys.items[k - 1].from : random_view()};
    }
    return keys;
}

static CarveBounds view_at(const Keys *keys, int64_t time)
{
    return carve_view_at(keys->items, keys->count, time);
}

static double miss(CarveBounds view, const CarveKey *key)
{
    return carve_bounds_distance(view, carve_area_bounds(key->from));
}

/* The middle and then the size, across and then down. */
static double number_of(CarveBounds view, int i)
{
    return i % 2 ? carve_extent(view.on[i / 2]) : carve_middle(view.on[i / 2]);
}

static void a_view_is_exact_at_its_keys_and_rests_outside_them(void)
{
    for (int round = 0; round < test_amount(300, 30000); round++) {
        const Keys keys = random_keys(round);
        const CarveKey *first = keys.items, *last = &keys.items[keys.count - 1];

        for (const CarveKey *key = first; key <= last; key++)
            CHECK(miss(view_at(&keys, key->time), key) == 0);
        CHECK(miss(view_at(&keys, 0), first) == 0);
        CHECK(miss(view_at(&keys, first->time - 1), first) == 0);
        CHECK(miss(view_at(&keys, last->time + 1), last) == 0);
        CHECK(miss(view_at(&keys, INT64_MAX), last) == 0);
    }
}

static void check_span(const Keys *keys, const CarveKey *key)
{
    const CarveBounds goal = carve_area_bounds(key[1].from);
    CarveBounds before = carve_area_bounds(key->from);

    for (int step = 1; step <= 40; step++) {
        const CarveBounds view = view_at(keys, key->time + (key[1].time - key->time) * step / 40);

        CHECK(miss(goal, key) > 0 || miss(view, key) == 0);
        for (int i = 0; i < 4; i++)
            CHECK_WITHIN(number_of(view, i),
                         fmin(number_of(before, i), number_of(goal, i)) - rounding,
                         fmax(number_of(before, i), number_of(goal, i)) + rounding);
        before = view;
    }
}

static void a_view_never_overshoots_and_rests_between_equal_keys(void)
{
    for (int round = 0; round < test_amount(300, 30000); round++) {
        const Keys keys = random_keys(round);

        for (int k = 0; k < keys.count - 1; k++)
            check_span(&keys, &keys.items[k]);
    }
}

/* In shares of the source a second, over the 100 ns from `time` on. */
static double speed_at(const Keys *keys, int64_t time, int i)
{
    return (number_of(view_at(keys, time + 100), i) - number_of(view_at(keys, time), i)) * 1e7;
}

static void the_speed_is_continuous_at_every_key(void)
{
    for (int round = 0; round < test_amount(300, 30000); round++) {
        const Keys keys = random_keys(round);

        for (const CarveKey *key = keys.items; key < keys.items + keys.count; key++)
            for (int i = 0; i < 4; i++)
                CHECK_WITHIN(speed_at(&keys, key->time, i) - speed_at(&keys, key->time - 100, i),
                             -0.001, 0.001);
    }
}

static void a_view_runs_on_through_a_key_on_its_way(void)
{
    const int64_t second = 1000000000;
    const Keys keys = {
        {{0, {0, 0, 0.2, 1}}, {second, {0.2, 0, 0.2, 1}}, {3 * second, {0.6, 0, 0.2, 1}}}, 3};

    CHECK_WITHIN(speed_at(&keys, second, 0), 0.1999, 0.2001);
}

static void a_view_that_zooms_at_an_edge_stays_in_the_picture(void)
{
    for (int round = 0; round < test_amount(300, 30000); round++) {
        Keys keys = random_keys(round);

        for (CarveKey *key = keys.items; key < keys.items + keys.count; key++) {
            key->from.x = test_between(0, 3) ? 0 : key->from.x;
            key->from.y = test_between(0, 3) ? 1 - key->from.height : key->from.y;
        }
        for (int step = 0; step < 100; step++) {
            const CarveBounds view = view_at(&keys, keys.items[keys.count - 1].time * step / 100);

            CHECK(view.on[0].begin >= 0 && view.on[1].end <= 1 && !carve_is_empty(view));
        }
    }
}

/* Picks keys, checks them against the samples, and returns how many there are. */
static int check_picking(const CarveKey *samples, int n)
{
    CarveKey keys[N_SAMPLES];
    const int n_keys = carve_pick_keys(keys, samples, n);

    CHECK_WITHIN(n_keys, 1, n);
    for (int k = 1; k < n_keys; k++)
        CHECK(keys[k].time > keys[k - 1].time);
    for (const CarveKey *s = samples; s < samples + n; s++) {
        CHECK_WITHIN(miss(carve_view_at(keys, n_keys, s->time), s), 0, picking_tolerance);
        if (s > samples && miss(carve_area_bounds(s->from), s - 1) == 0)
            CHECK(miss(carve_view_at(keys, n_keys, s->time - SAMPLE_STEP / 2), s) == 0);
    }
    return n_keys;
}

static void picked_keys_pass_near_any_samples(void)
{
    CarveKey samples[N_SAMPLES] = {0};

    for (int round = 0; round < test_amount(100, 10000); round++) {
        const int n = test_between(1, 60);

        test_case("round %d, %d samples", round, n);
        for (int i = 0; i < n; i++)
            samples[i] = (CarveKey){(int64_t)i * SAMPLE_STEP,
                                    i && test_between(0, 1) ? samples[i - 1].from : random_view()};
        check_picking(samples, n);
    }
}

/* Each pan follows half a cosine, which is not the curve of the keys. */
static void a_rest_takes_one_key_and_a_pan_at_most_six(void)
{
    CarveKey samples[N_SAMPLES] = {0};

    for (int round = 0; round < test_amount(60, 6000); round++) {
        const int n_pans = round % 5;
        double x = 0.3;

        test_case("round %d, %d pans", round, n_pans);
        for (int i = 0; i < N_SAMPLES; i++)
            samples[i] = (CarveKey){(int64_t)i * SAMPLE_STEP, {x, 0, 0.3, 1}};
        for (int pan = 0; pan < n_pans; pan++) {
            const int start = 80 * pan + test_between(1, 10), length = test_between(5, 60);
            const double goal = random_share(0, 0.7);

            for (int i = start; i < N_SAMPLES; i++)
                samples[i].from.x =
                    goal + (x - goal) * (1 + cos(acos(-1) * fmin(i - start, length) / length)) / 2;
            x = goal;
        }
        CHECK_WITHIN(check_picking(samples, N_SAMPLES), 1, carve_max(6 * n_pans, 1));
    }
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_view_is_exact_at_its_keys_and_rests_outside_them),
        TEST(a_view_never_overshoots_and_rests_between_equal_keys),
        TEST(the_speed_is_continuous_at_every_key),
        TEST(a_view_runs_on_through_a_key_on_its_way),
        TEST(a_view_that_zooms_at_an_edge_stays_in_the_picture),
        TEST(picked_keys_pass_near_any_samples),
        TEST(a_rest_takes_one_key_and_a_pan_at_most_six),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}
