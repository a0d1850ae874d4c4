/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/support/scene.h"

#include <math.h>

enum {
    CACHE_SIDE = 320, /* pixels */
};

double disc_x(const Disc *disc, double time)
{
    const double t = disc->stops_at ? fmin(time, disc->stops_at) : time;
    return disc->x + disc->speed * t + disc->sway * sin(2 * M_PI * t);
}

static uint32_t hash_point(uint32_t seed, int x, int y)
{
    uint32_t hash = (seed * 0x9e3779b1u + (uint32_t)x) * 0x85ebca6bu + (uint32_t)y * 0xc2b2ae35u;
    hash = (hash ^ hash >> 15) * 0x2c1b3c6du;
    return hash ^ hash >> 13;
}

/* Interpolates between random values at whole coordinates. The result runs from -1 to 1. */
static float value_noise(uint32_t seed, float x, float y)
{
    const int i = (int)(x + 4096), j = (int)(y + 4096);
    const float u = x + 4096 - (float)i, v = y + 4096 - (float)j;
    float sum = 0;

    for (int k = 0; k < 4; k++)
        sum += (k & 1 ? u : 1 - u) * (k & 2 ? v : 1 - v) *
               (float)(hash_point(seed, i + (k & 1), j + k / 2) & 255);
    return sum / 128 - 1;
}

/* Returns how many levels lighter a point is than its surface's colour, from -36 to 36. */
static int texture(uint32_t seed, double x, double y)
{
    return (int)(22 * value_noise(seed, (float)x / 19, (float)y / 19) +
                 14 * value_noise(seed + 1, (float)x / 4, (float)y / 4));
}

/* Returns the top left of the background's texture, in rows of CACHE_SIDE, or NULL if the
 * background moves. Computing it for every frame would take longer than carving the frame. */
static const int8_t *still_background(const Scene *scene)
{
    static int8_t cache[CACHE_SIDE * CACHE_SIDE];
    static int64_t cached_seed = -1;

    if (scene->pan)
        return NULL;
    for (int i = 0; cached_seed != scene->seed && i < CACHE_SIDE * CACHE_SIDE; i++) {
        const int x = i % CACHE_SIDE, y = i / CACHE_SIDE;
        cache[i] = (int8_t)texture(scene->seed, x, y);
    }
    cached_seed = scene->seed;
    return cache;
}

static bool is_inside(const Disc *disc, double centre_x, int x, int y)
{
    return (x - centre_x) * (x - centre_x) + (y - disc->y) * (y - disc->y) <
           disc->radius * disc->radius;
}

void scene_paint(Picture picture, double time, const void *data)
{
    static const uint32_t disc_colours[] = {0x3040d0, 0xd06030}; /* Red is the lowest byte. */
    const Scene scene = *(const Scene *)data;
    const uint32_t ground = 0x505050 + (hash_point(scene.seed, 0, 0) & 0x3f3f3f);
    const double centres[] = {disc_x(&scene.discs[0], time), disc_x(&scene.discs[1], time)};
    const int8_t *background = still_background(&scene);
    Random noise = {(uint64_t)(time * 1000) + 1};

    for (int y = 0; y < picture.plane.height; y++) {
        const bool crosses_disc =
            is_inside(&scene.discs[0], 0, 0, y) || is_inside(&scene.discs[1], 0, 0, y);
        uint8_t *pixel = picture_colour(picture, 0, y);

        for (int x = 0; x < picture.plane.width; x++, pixel += picture.plane.pixel_size) {
            uint32_t colour = ground, seed = scene.seed;
            double texture_x = x + scene.pan * time;

            for (int i = 0; crosses_disc && i < 2; i++)
                if (is_inside(&scene.discs[i], centres[i], x, y)) {
                    colour = scene.discs[i].camouflaged ? ground : disc_colours[i];
                    seed += 7 + i;
                    texture_x = x - centres[i];
                }
            const bool is_cached =
                background && seed == scene.seed && x < CACHE_SIDE && y < CACHE_SIDE;
            const int light =
                (is_cached ? background[y * CACHE_SIDE + x] : texture(seed, texture_x, y)) +
                (scene.grain ? random_between(&noise, -scene.grain, scene.grain) : 0);
            for (int i = 0; i < 3; i++)
                pixel[i] = (uint8_t)carve_clamp((int)(colour >> 8 * i & 255) + light, 0, 255);
        }
    }
}
