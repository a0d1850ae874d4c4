/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/support/scene.h"

#include <math.h>

double disc_x(const Disc *disc, double time)
{
    const double t = disc->stops_at ? fmin(time, disc->stops_at) : time;
    return disc->x + disc->speed * t + disc->sway * sin(2 * M_PI * t);
}

static uint32_t scatter(uint32_t seed, int x, int y)
{
    uint32_t hash = (seed * 0x9e3779b1u + (uint32_t)x) * 0x85ebca6bu + (uint32_t)y * 0xc2b2ae35u;
    hash = (hash ^ hash >> 15) * 0x2c1b3c6du;
    return hash ^ hash >> 13;
}

/* From -1 to 1, and smooth over a distance of 1. */
static float hills(uint32_t seed, float x, float y)
{
    const int i = (int)(x + 4096), j = (int)(y + 4096);
    const float u = x + 4096 - (float)i, v = y + 4096 - (float)j;
    float sum = 0;

    for (int k = 0; k < 4; k++)
        sum += (k & 1 ? u : 1 - u) * (k & 2 ? v : 1 - v) *
               (float)(scatter(seed, i + (k & 1), j + k / 2) & 255);
    return sum / 128 - 1;
}

static int relief(uint32_t seed, double x, double y)
{
    return (int)(22 * hills(seed, (float)x / 19, (float)y / 19) +
                 14 * hills(seed + 1, (float)x / 4, (float)y / 4));
}

void scene_paint(Picture picture, double time, const void *data)
{
    const Scene *scene = data;
    const uint32_t ground = 0x505050 + (scatter(scene->seed, 0, 0) & 0x3f3f3f);
    const double places[] = {disc_x(&scene->discs[0], time), disc_x(&scene->discs[1], time)};
    Random noise = {(uint64_t)(time * 1000) + 1};

    for (int y = 0; y < picture.plane.height; y++)
        for (int x = 0; x < picture.plane.width; x++) {
            uint32_t colour = ground, seed = scene->seed;
            double at = x + scene->pan * time;

            for (int i = 0; i < 2; i++) {
                const Disc *disc = &scene->discs[i];
                if ((x - places[i]) * (x - places[i]) + (y - disc->y) * (y - disc->y) >=
                    disc->radius * disc->radius)
                    continue;
                colour = disc->camouflaged ? ground : i ? 0xd06030 : 0x3040d0;
                seed += 7 + i;
                at = x - places[i];
            }
            const int light =
                relief(seed, at, y) + random_between(&noise, -scene->grain, scene->grain);
            for (int i = 0; i < 3; i++)
                picture_colour(picture, x, y)[i] =
                    (uint8_t)carve_clamp((int)(colour >> 8 * i & 255) + light, 0, 255);
        }
}
