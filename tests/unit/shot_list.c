/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests the list of the caller's shots: their order, their bounds, and what it refuses. */

#include <string.h>

#include "carve/shots/shot_list.h"
#include "tests/support/test.h"

#define SECOND INT64_C(1000000000)
#define MILLISECOND INT64_C(1000000)

static CarveLog last_log;

static CarveStatus add_span(CarveShotList *list, int64_t start, int64_t end)
{
    return carve_shot_list_add(list, &(CarveShot){sizeof(CarveShot), start, end}, &last_log);
}

static int64_t start_at(const CarveShotList *list, int64_t time)
{
    const CarveShot *shot = carve_shot_at(list, time);
    return shot ? shot->start : -1;
}

static void shots_come_in_any_order_unless_they_overlap(void)
{
    for (int round = 0; round < test_amount(30, 3000); round++) {
        int64_t owners[120]; /* for each second, the start of its shot */
        CarveShotList list = {0};

        test_case("round %d", round);
        for (int i = 0; i < COUNT(owners); i++)
            owners[i] = -1;
        for (int n = 0; n < 80; n++) {
            const int start = test_between(0, COUNT(owners) - 6), end = start + test_between(1, 5);
            bool is_free = true;

            for (int i = start; i < end; i++)
                is_free &= owners[i] < 0;
            CHECK_EQUAL(add_span(&list, start * SECOND, end * SECOND),
                        is_free ? CARVE_OK : CARVE_ERROR_USAGE);
            for (int i = start; i < end && is_free; i++)
                owners[i] = start * SECOND;
        }
        for (int i = 0; i < COUNT(owners); i++)
            CHECK_EQUAL(start_at(&list, i * SECOND), owners[i]);
        carve_shot_list_clear(&list);
        CHECK(!carve_shot_at(&list, SECOND));
    }
}

/* A frame whose timestamp was rounded down by up to a millisecond is on time. */
static void a_shot_includes_its_start_but_not_its_end(void)
{
    CarveShotList list = {0};

    CHECK_EQUAL(add_span(&list, SECOND, 2 * SECOND), CARVE_OK);
    CHECK_EQUAL(add_span(&list, 3 * SECOND, INT64_MAX), CARVE_OK);
    CHECK_EQUAL(start_at(&list, SECOND - MILLISECOND - 1), -1);
    CHECK_EQUAL(start_at(&list, SECOND - MILLISECOND), SECOND);
    CHECK_EQUAL(start_at(&list, SECOND), SECOND);
    CHECK_EQUAL(start_at(&list, 2 * SECOND - MILLISECOND - 1), SECOND);
    CHECK_EQUAL(start_at(&list, 2 * SECOND - MILLISECOND), -1);
    CHECK_EQUAL(start_at(&list, 2 * SECOND), -1);
    CHECK_EQUAL(start_at(&list, INT64_MAX - 1), 3 * SECOND);
    carve_shot_list_clear(&list);
}

static void check_refusal(CarveShot shot, const char *reason)
{
    CarveShotList list = {0};

    CHECK_EQUAL(add_span(&list, 10 * SECOND, 20 * SECOND), CARVE_OK);
    test_case("\"%s\"", reason);
    CHECK_EQUAL(carve_shot_list_add(&list, &shot, &last_log), CARVE_ERROR_USAGE);
    test_case("\"%s\" is not in \"%s\"", reason, last_log.error);
    CHECK(strstr(last_log.error, reason));
    CHECK_EQUAL(list.count, 1);
    carve_shot_list_clear(&list);
}

static void a_wrong_shot_is_refused_with_its_cause(void)
{
    const size_t size = sizeof(CarveShot);
    const CarveShotPane panes[CARVE_MAX_PANES + 1] = {0};

    check_refusal((CarveShot){0, 0, SECOND}, "size is not set");
    check_refusal((CarveShot){size, -1, SECOND}, "starts before 0 s");
    check_refusal((CarveShot){size, SECOND, SECOND}, "ends at 1 s, which is not after its start");
    check_refusal((CarveShot){size, 0, SECOND, CARVE_N_LAYOUTS}, "no layout 5");
    check_refusal((CarveShot){size, 0, SECOND, 0, panes, COUNT(panes)}, "up to 4 panes");
    check_refusal((CarveShot){size, 0, SECOND, 0, panes, -1}, "up to 4 panes");
    check_refusal((CarveShot){size, 0, SECOND, 0, NULL, 1}, "up to 4 panes");
    check_refusal((CarveShot){size, 0, 10 * SECOND + 1}, "overlaps the one that starts at 10 s");
    check_refusal((CarveShot){size, 20 * SECOND - 1, 30 * SECOND}, "starts at 10 s");
    check_refusal((CarveShot){size, 0, 30 * SECOND}, "starts at 10 s");
}

static void check_second_pane(CarveShotPane pane, const char *reason)
{
    const CarveShotPane panes[] = {{{0, 0, 1, 0.5}, &(CarveKey){0, {0, 0, 1, 1}}, 1}, pane};
    check_refusal((CarveShot){sizeof(CarveShot), 0, SECOND, 0, panes, 2}, reason);
}

static void a_wrong_pane_is_refused_with_its_number_and_cause(void)
{
    const CarveArea lower = {0, 0.5, 1, 0.5};
    const CarveArea wrong[] = {
        {-0.01, 0.5, 0.5, 0.5}, {0, -0.01, 1, 0.1}, {0.51, 0.5, 0.5, 0.5}, {0, 0.51, 1, 0.5},
        {0, 0.5, 0, 0.5},       {0, 0.5, 1, -0.1},  {NAN, 0.5, 1, 0.5},    {0, 0.5, 1, INFINITY},
    };
    const CarveKey keys[] = {{-SECOND, lower}, {2 * SECOND, lower}, {2 * SECOND, lower}};

    for (int i = 0; i < COUNT(wrong); i++) {
        check_second_pane((CarveShotPane){wrong[i], &keys[1], 1}, "Pane 2 has \"to\" [");
        check_second_pane((CarveShotPane){lower, &(CarveKey){0, wrong[i]}, 1},
                          "Pane 2 has \"from\" [");
    }
    check_second_pane((CarveShotPane){{0, 0.49, 1, 0.5}, &keys[1], 1}, "Panes 1 and 2 overlap");
    check_second_pane((CarveShotPane){lower, keys, 0}, "Pane 2 needs from 1 to 65536 keys");
    check_second_pane((CarveShotPane){lower, NULL, 1}, "Pane 2 needs");
    check_second_pane((CarveShotPane){lower, keys, CARVE_MAX_KEYS + 1}, "Pane 2 needs");
    check_second_pane((CarveShotPane){lower, keys, 2}, "Pane 2 has a key at -1 s");
    check_second_pane((CarveShotPane){lower, &keys[1], 2}, "Pane 2 has a key at 2 s");
}

static void a_plan_has_a_greatest_length(void)
{
    CarveShotList list = {0};

    for (int i = 0; i < CARVE_MAX_SHOTS; i++)
        CHECK_EQUAL(add_span(&list, i, i + 1), CARVE_OK);
    CHECK_EQUAL(add_span(&list, SECOND, 2 * SECOND), CARVE_ERROR_USAGE);
    CHECK(strstr(last_log.error, "up to 65536 shots"));
    carve_shot_list_clear(&list);
}

/* A recorder gets the list's copies, and what it saves must load again. */
static void a_copy_lies_in_the_picture_and_is_as_valid_as_its_original(void)
{
    CarveKey keys[] = {{0, {0.684, -0.001, 0.317, 1.002}}, {1, {0.1, 0.2, 0.3, 0.7}}, {2}};
    const CarveShotPane pane = {{0, 0.667, 1, 0.334}, keys, COUNT(keys)};
    CarveShotList list = {0}, again = {0};

    for (int i = 0; i < 999; i++) {
        test_case("the smallest view, at %d thousandths", i);
        keys[2].from = (CarveArea){i / 1000.0, 0, 0.001, 1};
        CHECK_EQUAL(carve_shot_list_add(
                        &list, &(CarveShot){sizeof(CarveShot), i, i + 1, 0, &pane, 1}, &last_log),
                    CARVE_OK);
        CHECK_EQUAL(carve_shot_list_add(&again, list.shots[i], &last_log), CARVE_OK);
    }
    memset(keys, 0, sizeof keys);

    const CarveComposition shown = carve_shot_show(list.shots[0], 0);
    const CarveArea typed = list.shots[0]->panes->keys[1].from;
    CHECK(carve_bounds_distance(shown.from[0], (CarveBounds){{{0.683, 1}, {0, 1}}}) < 1e-12);
    CHECK(carve_bounds_distance(shown.to[0], (CarveBounds){{{0, 1}, {0.666, 1}}}) < 1e-12);
    CHECK(typed.x == 0.1 && typed.y == 0.2 && typed.width == 0.3 && typed.height == 0.7);
    carve_shot_list_clear(&list);
    carve_shot_list_clear(&again);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(shots_come_in_any_order_unless_they_overlap),
        TEST(a_shot_includes_its_start_but_not_its_end),
        TEST(a_wrong_shot_is_refused_with_its_cause),
        TEST(a_wrong_pane_is_refused_with_its_number_and_cause),
        TEST(a_plan_has_a_greatest_length),
        TEST(a_copy_lies_in_the_picture_and_is_as_valid_as_its_original),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}
