/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Every pixel format, in the order in which the element prefers them. */

#ifndef CARVE_BASE_FORMAT_TABLE_H
#define CARVE_BASE_FORMAT_TABLE_H

/*
 * FORMAT(its CarveFormat, its GstVideoFormat, model, depth, planes, colours), with the last three
 * as in CarveFormatInfo; NATIVE adds the machine's byte order to a name. ALIAS(its CarveFormat,
 * another GstVideoFormat) is carved in the same way.
 */
/* clang-format off */
#define CARVE_FORMATS(FORMAT, ALIAS) \
    FORMAT(I420,    I420,            YCBCR, (1, 0, 255),  ({1, 0, 0}, {1, 1, 1}, {1, 1, 1}),            ({0, 0}, {1, 0}, {2, 0})) \
    FORMAT(YV12,    YV12,            YCBCR, (1, 0, 255),  ({1, 0, 0}, {1, 1, 1}, {1, 1, 1}),            ({0, 0}, {2, 0}, {1, 0})) \
    FORMAT(NV12,    NV12,            YCBCR, (1, 0, 255),  ({1, 0, 0}, {2, 1, 1}),                       ({0, 0}, {1, 0}, {1, 1})) \
    FORMAT(NV21,    NV21,            YCBCR, (1, 0, 255),  ({1, 0, 0}, {2, 1, 1}),                       ({0, 0}, {1, 1}, {1, 0})) \
    FORMAT(A420,    A420,            YCBCR, (1, 0, 255),  ({1, 0, 0}, {1, 1, 1}, {1, 1, 1}, {1, 0, 0}), ({0, 0}, {1, 0}, {2, 0})) \
    FORMAT(Y42B,    Y42B,            YCBCR, (1, 0, 255),  ({1, 0, 0}, {1, 1, 0}, {1, 1, 0}),            ({0, 0}, {1, 0}, {2, 0})) \
    FORMAT(Y444,    Y444,            YCBCR, (1, 0, 255),  ({1, 0, 0}, {1, 0, 0}, {1, 0, 0}),            ({0, 0}, {1, 0}, {2, 0})) \
    FORMAT(GRAY8,   GRAY8,           GREY,  (1, 0, 255),  ({1, 0, 0}),                                  ({0, 0}))                 \
    FORMAT(I420_10, NATIVE(I420_10), YCBCR, (2, 0, 1023), ({1, 0, 0}, {1, 1, 1}, {1, 1, 1}),            ({0, 0}, {1, 0}, {2, 0})) \
    FORMAT(P010,    NATIVE(P010_10), YCBCR, (2, 6, 1023), ({1, 0, 0}, {2, 1, 1}),                       ({0, 0}, {1, 0}, {1, 1})) \
    FORMAT(RGBA,    RGBA,            RGB,   (1, 0, 255),  ({4, 0, 0}),                                  ({0, 0}, {0, 1}, {0, 2})) \
    FORMAT(BGRA,    BGRA,            RGB,   (1, 0, 255),  ({4, 0, 0}),                                  ({0, 2}, {0, 1}, {0, 0})) \
    FORMAT(ARGB,    ARGB,            RGB,   (1, 0, 255),  ({4, 0, 0}),                                  ({0, 1}, {0, 2}, {0, 3})) \
    FORMAT(ABGR,    ABGR,            RGB,   (1, 0, 255),  ({4, 0, 0}),                                  ({0, 3}, {0, 2}, {0, 1})) \
    ALIAS(RGBA, RGBx) ALIAS(BGRA, BGRx) ALIAS(ARGB, xRGB) ALIAS(ABGR, xBGR)                                                       \
    FORMAT(RGB,     RGB,             RGB,   (1, 0, 255),  ({3, 0, 0}),                                  ({0, 0}, {0, 1}, {0, 2})) \
    FORMAT(BGR,     BGR,             RGB,   (1, 0, 255),  ({3, 0, 0}),                                  ({0, 2}, {0, 1}, {0, 0}))
/* clang-format on */

#endif
