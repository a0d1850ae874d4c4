/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/support/picture.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    N_SHAPES = 12,
};

typedef struct Shape {
    int x, y, radius, grain;
    uint32_t colour;
} Shape;

void *must_allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory) {
        perror("calloc");
        abort();
    }
    return memory;
}

Picture picture_new(CarveFormat format, CarveSize size, int padding)
{
    const int pixel_size = carve_format_info(format)->planes[0].n_channels;
    const int stride = size.width * pixel_size + padding;
    uint8_t *data = must_allocate((size_t)stride * size.height - padding, 1);
    return (Picture){format,
                     {data, stride, size.width, size.height, pixel_size, CARVE_MEMORY_HOST}};
}

void picture_free(Picture picture)
{
    free(picture.plane.data);
}

static uint32_t scene_colour(const Shape *shapes, int x, int y, uint32_t noise)
{
    for (const Shape *s = shapes; s < shapes + N_SHAPES; s++)
        if ((x - s->x) * (x - s->x) + (y - s->y) * (y - s->y) < s->radius * s->radius)
            return s->colour ^ (noise & 0x010101u * s->grain);
    return (uint32_t)(abs(x / 8 % 256 - 128) << 16 | abs(y / 4 % 256 - 128) << 8 | 90) ^
           (noise & 0x030303);
}

void picture_paint(Picture picture, Pattern pattern, Random *random)
{
    const int width = picture.plane.width, height = picture.plane.height;
    const int cliff = random_between(random, 0, width - 1), slope = random_between(random, -1, 1);
    Shape shapes[N_SHAPES];

    for (Shape *s = shapes; s < shapes + N_SHAPES; s++) {
        s->x = random_between(random, 0, width);
        s->y = random_between(random, 0, height);
        s->radius = random_between(random, 1, 1 + (width + height) / 16);
        s->grain = (1 << random_between(random, 0, 6)) - 1;
        s->colour = random_bits(random);
    }
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            const uint32_t noise = random_bits(random);
            const bool calm = abs(x - cliff - slope * y) < 12;
            uint32_t colour = shapes[0].colour;

            if (pattern == PATTERN_SCENE)
                colour = scene_colour(shapes, x, y, noise);
            else if (pattern == PATTERN_TIES)
                colour ^= noise % 5 == 0;
            else if (pattern == PATTERN_NOISE)
                colour = (noise & 0x010101) * 0xff;
            else if (pattern == PATTERN_CLIFFS && !calm)
                colour = (x ^ y) & 2 ? 0xffffff : noise & 0x010101;

            memset(picture_pixel(picture, x, y), (int)(noise >> 24), picture.plane.pixel_size);
            for (int i = 0; i < 3; i++)
                picture_colour(picture, x, y)[i] = (uint8_t)(colour >> 8 * i);
        }
    }
}

long picture_differences(Picture a, Picture b)
{
    long count = 0;
    for (int y = 0; y < a.plane.height; y++)
        for (int x = 0; x < a.plane.width; x++)
            count +=
                memcmp(picture_pixel(a, x, y), picture_pixel(b, x, y), a.plane.pixel_size) != 0;
    return count;
}
