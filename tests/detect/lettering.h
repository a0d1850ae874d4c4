/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Draws lines of made-up text on a canvas. */

#ifndef TESTS_DETECT_LETTERING_H
#define TESTS_DETECT_LETTERING_H

#include "tests/detect/canvas.h"

typedef struct Style {
    int size; /* the height of a letter, in pixels */
    int ink;
    bool has_outline;
} Style;

/* The letters A, C, E, H, K, L, N, O, P, S, T and U, as paths over the keys of a telephone. */
static const char *const font[] = {"729",  "3179",  "3146479", "174639", "174349", "179",
                                   "7193", "13971", "71364",   "314697", "1328",   "1793"};

static inline void draw_letter(CarvePlane canvas, const char *path, CarveBox box, int pen,
                               int level)
{
    for (; path[1]; path++) {
        const int from = path[0] - '1', to = path[1] - '1', n = box.height;
        for (int i = 0; i <= n; i++) {
            const int x = box.x + (from % 3 * (n - i) + to % 3 * i) * box.width / (2 * n),
                      y = box.y + (from / 3 * (n - i) + to / 3 * i) / 2;
            fill_box(canvas, (CarveBox){x - pen / 2, y - pen / 2, pen, pen}, level, level);
        }
    }
}

/* Draws random words from a point, up to the given width. Returns the box that they fill. */
static inline CarveBox draw_line(CarvePlane canvas, int x, int y, int width, Style style)
{
    const int pen = 1 + style.size / 8;
    CarveBox letter = {x, y, style.size / 2, style.size}, line = letter;

    for (int left = test_between(2, 7); letter.x + letter.width <= x + width; left--) {
        if (left) {
            const char *path = font[test_between(0, COUNT(font) - 1)];
            if (style.has_outline)
                draw_letter(canvas, path, letter, pen + 2, BLACK);
            draw_letter(canvas, path, letter, pen, style.ink);
            line.width = letter.x + letter.width - x;
        } else {
            left = test_between(3, 8);
        }
        letter.x += letter.width + pen + 2;
    }
    return line;
}

#endif
