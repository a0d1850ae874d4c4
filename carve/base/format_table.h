/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The table of pixel formats. A new format is a value of CarveFormat, a row here, and a row in
 * gst/gstseamcarvecaps.c. */

#ifndef CARVE_BASE_FORMAT_TABLE_H
#define CARVE_BASE_FORMAT_TABLE_H

/* X(name, model, (bytes, shift, bits), planes, colours), as in CarveFormatInfo. */
/* clang-format off */
#define CARVE_FORMATS(X) \
    X(I420,    YCBCR, (1, 0, 8),  ({1, 0, 0}, {1, 1, 1}, {1, 1, 1}),            ({0, 0}, {1, 0}, {2, 0})) \
    X(YV12,    YCBCR, (1, 0, 8),  ({1, 0, 0}, {1, 1, 1}, {1, 1, 1}),            ({0, 0}, {2, 0}, {1, 0})) \
    X(NV12,    YCBCR, (1, 0, 8),  ({1, 0, 0}, {2, 1, 1}),                       ({0, 0}, {1, 0}, {1, 1})) \
    X(NV21,    YCBCR, (1, 0, 8),  ({1, 0, 0}, {2, 1, 1}),                       ({0, 0}, {1, 1}, {1, 0})) \
    X(A420,    YCBCR, (1, 0, 8),  ({1, 0, 0}, {1, 1, 1}, {1, 1, 1}, {1, 0, 0}), ({0, 0}, {1, 0}, {2, 0})) \
    X(Y42B,    YCBCR, (1, 0, 8),  ({1, 0, 0}, {1, 1, 0}, {1, 1, 0}),            ({0, 0}, {1, 0}, {2, 0})) \
    X(Y444,    YCBCR, (1, 0, 8),  ({1, 0, 0}, {1, 0, 0}, {1, 0, 0}),            ({0, 0}, {1, 0}, {2, 0})) \
    X(GRAY8,   GREY,  (1, 0, 8),  ({1, 0, 0}),                                  ({0, 0}))                 \
    X(I420_10, YCBCR, (2, 0, 10), ({1, 0, 0}, {1, 1, 1}, {1, 1, 1}),            ({0, 0}, {1, 0}, {2, 0})) \
    X(P010,    YCBCR, (2, 6, 10), ({1, 0, 0}, {2, 1, 1}),                       ({0, 0}, {1, 0}, {1, 1})) \
    X(RGBA,    RGB,   (1, 0, 8),  ({4, 0, 0}),                                  ({0, 0}, {0, 1}, {0, 2})) \
    X(BGRA,    RGB,   (1, 0, 8),  ({4, 0, 0}),                                  ({0, 2}, {0, 1}, {0, 0})) \
    X(ARGB,    RGB,   (1, 0, 8),  ({4, 0, 0}),                                  ({0, 1}, {0, 2}, {0, 3})) \
    X(ABGR,    RGB,   (1, 0, 8),  ({4, 0, 0}),                                  ({0, 3}, {0, 2}, {0, 1})) \
    X(RGB,     RGB,   (1, 0, 8),  ({3, 0, 0}),                                  ({0, 0}, {0, 1}, {0, 2})) \
    X(BGR,     RGB,   (1, 0, 8),  ({3, 0, 0}),                                  ({0, 2}, {0, 1}, {0, 0}))
/* clang-format on */

#endif
