/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * In the first shot, a red ball rolls past a pole and a slanted beam, before a fixed camera. One
 * frame is lost in a flash. After two black frames, the second shot pans over another landscape,
 * between black bars.
 */

#include "tests/golden/footage.h"

#include <stdlib.h>

enum {
    WIDTH = 320, /* of the scene, whatever the size of the picture */
    HEIGHT = 180,
    BALL_RADIUS = 24,
    BAR_HEIGHT = 14,

    FLASH_FRAME = 20,
    FIRST_BLACK_FRAME = 44,
    SECOND_SHOT = 46,
};

static int hash_byte(int seed, int x, int y)
{
    uint32_t hash = ((uint32_t)seed * 7919 + (uint32_t)x) * 2654435761u + (uint32_t)y * 40503u;

    hash = (hash ^ hash >> 16) * 2246822519u;
    return (int)(hash >> 24);
}

/* Value noise, from -128 to 127, whose features are `size` pixels apart. */
static int noise(int seed, int x, int y, int size)
{
    const int u = x % size, v = y % size;
    int sum = 0;

    for (int k = 0; k < 4; k++)
        sum += (k % 2 ? u : size - u) * (k / 2 ? v : size - v) *
               hash_byte(seed, x / size + k % 2, y / size + k / 2);
    return sum / (size * size) - 128;
}

static int ball_x(int frame)
{
    return frame < SECOND_SHOT ? 40 + 5 * frame : 90 - 2 * (frame - SECOND_SHOT);
}

static int ball_y(int frame)
{
    return frame < SECOND_SHOT ? 50 + 2 * frame : 80;
}

CarveBox footage_subject(CarveSize size, int frame)
{
    return (CarveBox){(ball_x(frame) - BALL_RADIUS) * size.width / WIDTH,
                      (ball_y(frame) - BALL_RADIUS) * size.height / HEIGHT,
                      2 * BALL_RADIUS * size.width / WIDTH, 2 * BALL_RADIUS * size.height / HEIGHT};
}

static void paint_point(uint8_t *rgb, int x, int y, int frame)
{
    const bool is_second = frame >= SECOND_SHOT;
    const int dx = x - ball_x(frame), dy = y - ball_y(frame);
    const bool is_ball = dx * dx + dy * dy < BALL_RADIUS * BALL_RADIUS;
    const bool is_black =
        is_second ? y < BAR_HEIGHT || y >= HEIGHT - BAR_HEIGHT : frame >= FIRST_BLACK_FRAME;
    const bool is_line = !is_second && (abs(x - 290) < 2 || abs(2 * (x - 130) - 3 * y) < 6);
    const uint32_t colour = is_ball     ? 0x3040d0
                            : is_line   ? 0xe0e0e0
                            : is_second ? 0xa06040
                                        : 0x508060;
    const int seed = is_ball ? 10 : 20 * is_second;
    const int u = is_ball ? dx + BALL_RADIUS : x + 3 * frame * is_second,
              v = is_ball ? dy + BALL_RADIUS : y;
    const int light = noise(seed, u, v, 19) / 5 + noise(seed + 1, u, v, 4) / 8 +
                      hash_byte(frame, x, y) / 64 + (frame == FLASH_FRAME ? 90 : 0);

    for (int c = 0; c < 3; c++) {
        const int tint = noise(seed + 2 + c, u, v, 37) / 8;
        rgb[c] = (uint8_t)(is_black ? 0
                                    : carve_clamp((int)(colour >> 8 * c & 255) + light + tint, 0,
                                                  UINT8_MAX));
    }
}

void footage_paint(Picture picture, int frame)
{
    const CarveSize size = picture_size(picture);

    for (int y = 0; y < size.height; y++)
        for (int x = 0; x < size.width; x++) {
            uint8_t *rgba = picture_pixel(picture, x, y);
            paint_point(rgba, x * WIDTH / size.width, y * HEIGHT / size.height, frame);
            rgba[3] = (uint8_t)(x + 2 * y);
        }
}
