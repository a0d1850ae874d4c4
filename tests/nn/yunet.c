/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The face network gives the same bytes everywhere, and survives any weights. That those bytes are
 * right is for yunet_reference.py to show. */

#include "carve/nn/yunet.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/checkdsp.h"
#include "tests/support/picture.h"

enum {
    MAX_FACES = 200,
    TILE = 12, /* pixels a side, of a patch of one colour */
    GRAIN = 16,
    /* Made-up weights are multiples of 1 / WEIGHT_UNIT, and so short floats. At this size, signals
     * neither fade nor explode. */
    WEIGHT_UNIT = 1024,
    MAX_WEIGHT = 340,
};

typedef struct Found {
    int n;
    CarveFace faces[MAX_FACES];
} Found;

static const CarveSize usual = {512, 288}, small = {160, 96};
static const CarveSize sizes[] = {{32, 32}, {96, 160}, {288, 64}, {1024, 32}, {32, 1024}};

static const TestVariant levels[] = {
    {"c", CARVE_SIMD_C}, {"avx2", CARVE_SIMD_AVX2}, {"avx512", CARVE_SIMD_AVX512}, {NULL}};

static bool has_level(void)
{
    const CarveSimd simd = test_variant.value;

    if (carve_dsp_init(&(CarveDsp){0}, simd) == simd)
        return true;
    test_skip("the CPU lacks this level");
    return false;
}

/* Grainy tiles, from integers alone. The unused byte of each pixel differs from call to call. */
static Picture tiles(CarveSize size, int padding, int seed)
{
    const Picture picture = picture_new(CARVE_FORMAT_RGBA, size, padding);
    Random grain = {seed};

    for (int y = 0; y < size.height; y++)
        for (int x = 0; x < size.width; x++) {
            Random tile = {(uint64_t)(y / TILE * size.width + x / TILE + seed) << 32};
            uint8_t *pixel = picture_pixel(picture, x, y);
            for (int colour = 0; colour < 3; colour++) {
                pixel[colour] = random_between(&tile, 0, UINT8_MAX - GRAIN);
                pixel[colour] += random_between(&grain, 0, GRAIN);
            }
            pixel[3] = test_between(0, UINT8_MAX);
        }
    return picture;
}

static int n_weights(void)
{
    return (int)(carve_yunet_model.bytes() / sizeof(float));
}

static float *made_up_weights(int seed)
{
    float *weights = aligned_alloc(64, carve_yunet_model.bytes());
    Random random = {seed};

    CHECK(weights);
    for (int i = 0; i < n_weights(); i++)
        weights[i] = (float)random_between(&random, -MAX_WEIGHT, MAX_WEIGHT) / WEIGHT_UNIT;
    return weights;
}

static Found run(CarveYunet *net, Picture picture, float min_score, int max_faces)
{
    Found found = {0};

    CHECK(net);
    found.n = carve_yunet_run(net, picture.plane, min_score, found.faces, max_faces);
    CHECK_WITHIN(found.n, 0, max_faces);
    return found;
}

/* With a network that has no room to spare. */
static Found find_all(const void *weights, CarveSimd simd, Picture picture)
{
    CarveYunet *net = carve_yunet_new(weights, simd, carve_area(picture_size(picture)));
    const Found found = run(net, picture, 0, MAX_FACES);

    carve_yunet_free(net);
    return found;
}

static uint64_t digest_of(Found found)
{
    return digest(found.n, found.faces, sizeof found.faces);
}

static void check_digest(const void *weights, uint64_t expected)
{
    const Picture picture = tiles(usual, 0, 1);
    const Found found = find_all(weights, test_variant.value, picture);

    test_case("the digest is %#llx", (unsigned long long)digest_of(found));
    CHECK_EQUAL(found.n, MAX_FACES);
    CHECK(digest_of(found) == expected);
    picture_free(picture);
}

static void made_up_weights_give_the_stored_digest(void)
{
    float *weights = made_up_weights(1);

    if (has_level())
        check_digest(weights, UINT64_C(0x29e4a2e2e42e3cb6));
    free(weights);
}

static void real_weights_give_the_stored_digest(void)
{
    CarveModelFile *file = NULL;
    CarveLog log = {0};

    if (getenv("SEAMCARVE_MODELS"))
        CHECK_EQUAL(carve_model_open(&file, &carve_yunet_model, NULL, &log), CARVE_OK);
    if (!file)
        test_skip("there is no faces.model in $SEAMCARVE_MODELS");
    else if (has_level())
        check_digest(carve_model_weights(file), UINT64_C(0x1efbad98c5f571fd));
    carve_model_close(file);
}

/* One network takes all the sizes in turn, with gaps between rows and other unused bytes. */
static void any_size_matches_a_new_network_in_plain_c(void)
{
    if (!has_level())
        return;

    float *weights = made_up_weights(test_between(1, INT16_MAX));
    CarveYunet *net = carve_yunet_new(weights, test_variant.value, carve_area(usual));

    for (int i = 0; i < 2 * COUNT(sizes); i++) {
        const CarveSize size = sizes[i % COUNT(sizes)];
        const Picture plain = tiles(size, 0, i), padded = tiles(size, test_between(1, 9), i);
        const Found expected = find_all(weights, CARVE_SIMD_C, plain);

        test_case("%dx%d", size.width, size.height);
        CHECK(expected.n > 0);
        CHECK(digest_of(run(net, padded, 0, MAX_FACES)) == digest_of(expected));
        picture_free(plain);
        picture_free(padded);
    }
    carve_yunet_free(net);
    free(weights);
}

static void check_bounds(const Found *found)
{
    const float limit = 8 * CARVE_YUNET_MAX_SIDE;

    for (const CarveFace *face = found->faces; face < found->faces + found->n; face++) {
        CHECK_WITHIN(face->score, 0, face == found->faces ? 1 : face[-1].score);
        CHECK_WITHIN(face->x, -limit, limit);
        CHECK_WITHIN(face->y, -limit, limit);
        CHECK_WITHIN(face->width, 1, limit);
        CHECK_WITHIN(face->height, 1, limit);
        for (int i = 0; i < 2 * COUNT(face->landmarks); i++)
            CHECK_WITHIN(face->landmarks[i / 2][i % 2], -limit, limit);
    }
}

/* Spoils from one weight to nearly all. Most lie near the end, where ReLU cannot hide them. */
static void spoil(float *weights)
{
    static const float odd[] = {NAN, INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, FLT_MIN, 100, -100};
    const int reach = n_weights() >> test_between(0, 8);

    for (int n = 1 << test_between(0, 16); n > 0; n--) {
        float *weight = &weights[n_weights() - test_between(1, reach)];
        const uint32_t bits = random_bits(&test_random);
        if (test_between(0, 1))
            *weight = odd[test_between(0, COUNT(odd) - 1)];
        else
            memcpy(weight, &bits, sizeof bits);
    }
}

static void any_weights_give_bounded_faces(void)
{
    if (!has_level())
        return;

    const Picture picture = tiles(small, 0, 1);
    for (int round = 0; round < test_amount(30, 1000); round++) {
        float *weights = made_up_weights(round);

        test_case("round %d", round);
        spoil(weights);
        const Found found = find_all(weights, test_variant.value, picture);
        check_bounds(&found);
        free(weights);
    }
    picture_free(picture);
}

static void limits_keep_the_best_faces(void)
{
    enum {
        FEW = 3
    };
    float *weights = made_up_weights(1);
    const Picture picture = tiles(small, 0, 1);
    CarveYunet *net = carve_yunet_new(weights, CARVE_SIMD_C, carve_area(small));
    Found best = run(net, picture, 0, MAX_FACES);

    CHECK(best.n > FEW && best.faces[FEW].score < best.faces[FEW - 1].score);
    memset(best.faces + FEW, 0, (MAX_FACES - FEW) * sizeof *best.faces);
    best.n = FEW;
    CHECK(digest_of(run(net, picture, 0, FEW)) == digest_of(best));
    CHECK(digest_of(run(net, picture, best.faces[FEW - 1].score, MAX_FACES)) == digest_of(best));
    CHECK_EQUAL(carve_yunet_run(net, picture.plane, 0, NULL, 0), 0);
    carve_yunet_free(net);
    carve_yunet_free(NULL);
    picture_free(picture);
    free(weights);
}

int main(int argc, char **argv)
{
    static const Test at_each_level[] = {
        TEST(made_up_weights_give_the_stored_digest),
        TEST(real_weights_give_the_stored_digest),
        TEST(any_size_matches_a_new_network_in_plain_c),
        TEST(any_weights_give_bounded_faces),
    };
    static const Test once[] = {TEST(limits_keep_the_best_faces)};
    static const TestGroup groups[] = {
        {at_each_level, COUNT(at_each_level), levels},
        {once, COUNT(once), NULL},
    };

    return test_main_groups(groups, COUNT(groups), argc, argv);
}
