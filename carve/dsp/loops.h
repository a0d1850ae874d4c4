/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What helps compilers to vectorise the kernels' loops. */

#ifndef CARVE_DSP_LOOPS_H
#define CARVE_DSP_LOOPS_H

#include "carve/base/format.h"

/* Put this before a loop whose iterations do not depend on each other. */
#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

/* Runs `statement` with a `depth` whose `bytes` is a constant, so that it vectorises. */
#define WITH_DEPTH(any_depth, statement)                                                           \
    do {                                                                                           \
        if ((any_depth).bytes == 1) {                                                              \
            const CarveDepth depth = {1, 0, 8, 255};                                               \
            statement;                                                                             \
        } else {                                                                                   \
            const CarveDepth depth = {2, (any_depth).shift, (any_depth).bits, (any_depth).max};    \
            statement;                                                                             \
        }                                                                                          \
    } while (0)

#endif
