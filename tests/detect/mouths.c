/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests gaze and speech on drawn faces. */

#include "carve/detect/mouths.h"

#include <stdlib.h>

#include "tests/support/test.h"

enum {
    WIDTH = 192,
    HEIGHT = 128,
    N_PICTURES = 12,
    SUBSAMPLES = 3,
};

/* The place and size are in pixels, and the tilt in radians. The rest is in heights of the face. */
typedef struct Head {
    float x, y, size, tilt;
    float nose;    /* to the right of the middle */
    float opening; /* half the height of the mouth */
    bool blinks;
} Head;

static const float face_width = 0.75f, eye_x = 0.17f, eye_y = -0.12f, mouth_y = 0.27f;

static float random_around(float reach)
{
    return reach * (float)test_between(-100, 100) / 100;
}

static bool is_in_oval(float u, float v, float half_width, float half_height)
{
    return carve_square(u / half_width) + carve_square(v / half_height) < 1;
}

/* Returns 0 outside the head. */
static int shade(const Head *head, float x, float y)
{
    const float dx = (x - head->x) / head->size, dy = (y - head->y) / head->size;

    if (!is_in_oval(dx, dy, 0.5f, 0.5f))
        return 0;

    const float u = dx * cosf(head->tilt) + dy * sinf(head->tilt),
                v = dy * cosf(head->tilt) - dx * sinf(head->tilt);

    if (is_in_oval(fabsf(u) - eye_x, v - eye_y, 0.07f, head->blinks ? 0.01f : 0.04f) ||
        is_in_oval(u, v - mouth_y, 0.12f, 0.02f + head->opening))
        return 60;
    if (is_in_oval(u - head->nose, v, 0.04f, 0.12f))
        return 190;
    return is_in_oval(u, v, face_width / 2, 0.5f) ? 150 : 0;
}

/* A pixel is the mean of several points, as in a camera. */
static int pixel_of(const Head *head, int x, int y)
{
    int sum = 0;

    for (int j = 0; j < SUBSAMPLES; j++)
        for (int i = 0; i < SUBSAMPLES; i++)
            sum += shade(head, (float)x + ((float)i + 0.5f) / SUBSAMPLES,
                         (float)y + ((float)j + 0.5f) / SUBSAMPLES);
    return sum / (SUBSAMPLES * SUBSAMPLES);
}

/* The landmarks are off by up to `jitter` heights of the face. */
static CarveFacePose pose_of(const Head *head, float jitter)
{
    const float marks[][2] = {
        {-eye_x, eye_y}, {eye_x, eye_y}, {head->nose, 0.1f}, {-0.12f, mouth_y}, {0.12f, mouth_y}};
    const float width = face_width * head->size;
    CarveFace face = {head->x - width / 2, head->y - head->size / 2, width, head->size};

    for (int i = 0; i < COUNT(marks); i++) {
        const float u = marks[i][0] + random_around(jitter),
                    v = marks[i][1] + random_around(jitter);

        face.landmarks[i][0] = head->x + head->size * (u * cosf(head->tilt) - v * sinf(head->tilt));
        face.landmarks[i][1] = head->y + head->size * (u * sinf(head->tilt) + v * cosf(head->tilt));
    }
    return carve_face_pose(&face);
}

/* Draws up to two heads, with noise, and watches them. */
static void watch(CarveMouths *mouths, const Head *heads, int n, int light, float *speech)
{
    const CarvePlane rgbx = {calloc((size_t)WIDTH * HEIGHT, 4), (ptrdiff_t)WIDTH * 4, WIDTH, HEIGHT,
                             4};
    CarveFacePose poses[2];

    CHECK(rgbx.data);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            int level = light + test_between(0, 8);

            for (int i = 0; i < n; i++)
                level += pixel_of(&heads[i], x, y);
            carve_row(rgbx, y)[4 * x + 1] = (uint8_t)level;
        }
    for (int i = 0; i < n; i++)
        poses[i] = pose_of(&heads[i], 0.03f);
    carve_watch_mouths(mouths, rgbx, poses, n, speech);
    free(rgbx.data);
}

static Head restless_head(float x, float size)
{
    Head head = {.size = size};

    head.x = x + random_around(size / 10);
    head.y = HEIGHT / 2.0f + random_around(size / 10);
    head.tilt = random_around(0.1f);
    head.blinks = test_between(0, 1);
    return head;
}

static void a_talker_stands_out_from_a_restless_listener(void)
{
    for (int size = 30; size <= 90; size += 30) {
        CarveMouths mouths = {0};
        float talker = 0, listener = 0;

        test_case("faces of %d pixels", size);
        for (int i = 0; i <= N_PICTURES; i++) {
            const int first = i % 2; /* the detector gives faces in any order */
            Head heads[2];
            float speech[2];

            heads[first] = restless_head(48, (float)size);
            heads[first].opening = 0.03f * (float)(i % 3);
            heads[!first] = restless_head(144, (float)size);
            watch(&mouths, heads, 2, test_between(0, 40), speech);
            talker += speech[first] / N_PICTURES;
            listener += speech[!first] / N_PICTURES;
        }
        CHECK_WITHIN(talker, 0.7, 1.001);
        CHECK_WITHIN(listener, 0, 0.2);
    }
}

static void a_new_face_is_not_compared_with_another(void)
{
    CarveMouths mouths = {0};
    float speech;

    watch(&mouths, &(Head){48, 64, 80}, 1, 0, &speech);
    watch(&mouths, &(Head){144, 64, 80, .opening = 0.06f}, 1, 0, &speech);
    CHECK(speech == 0);
}

static void a_mouth_that_is_out_of_sight_is_silent(void)
{
    for (int corner = 0; corner < 4; corner++) {
        Head head = {corner & 1 ? WIDTH : 0, corner & 2 ? HEIGHT : 0, 200};
        CarveMouths mouths = {0};
        float speech;

        test_case("corner %d", corner);
        for (int i = 0; i < 3; i++) {
            head.opening = 0.03f * (float)i;
            watch(&mouths, &head, 1, 0, &speech);
            CHECK(speech == 0);
        }
    }
}

static void gaze_follows_the_nose_and_not_the_tilt(void)
{
    for (int tilt = -1; tilt <= 1; tilt++)
        for (int side = -1; side <= 1; side++) {
            const Head head = {90, 60, 80, 0.5f * (float)tilt, 0.36f * (float)side};

            test_case("tilted %d and turned %d", tilt, side);
            CHECK_WITHIN(pose_of(&head, 0).gaze, side - 0.01, side + 0.01);
        }
}

static void landmarks_that_coincide_give_an_upright_pose(void)
{
    const CarveFacePose pose = carve_face_pose(&(CarveFace){-10, -15, 20, 30});

    CHECK(pose.across.x == 30 && pose.across.y == 0 && pose.gaze == 0);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_talker_stands_out_from_a_restless_listener),
        TEST(a_new_face_is_not_compared_with_another),
        TEST(a_mouth_that_is_out_of_sight_is_silent),
        TEST(gaze_follows_the_nose_and_not_the_tilt),
        TEST(landmarks_that_coincide_give_an_upright_pose),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}
