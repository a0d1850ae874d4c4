/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The pixel ops of the background model: an adaptive Gaussian mixture model (GMM) for each pixel of
 * the colour thumbnail (Stauffer and Grimson, 1999). Each Gaussian is called a component. */

#ifndef CARVE_OPS_GMM_H
#define CARVE_OPS_GMM_H

#include "carve/ops/op.h"

enum {
    CARVE_FOREGROUND = 1 << 24, /* a flag above the three colours of a result */
    CARVE_N_GAUSSIANS = 3,
    CARVE_MAX_WEIGHT_RATE = 2047, /* in 65536ths; its product with a weight must fit 32 bits */
    CARVE_MAX_MATCH_RATE = 128,   /* in 256ths */
    /* A pixel matches a component if its squared Mahalanobis distance is less than this. */
    CARVE_MATCH_DISTANCE = 14,
    CARVE_FULL_WEIGHT = 1 << 20, /* a mixing weight of 1 */
    /* A component is background unless the heavier ones have this much between them. */
    CARVE_BACKGROUND_WEIGHT = CARVE_FULL_WEIGHT / 5 * 4,
    /* Variances are in 16ths of a squared 8-bit level. Cb and Cr share one. */
    CARVE_LEAST_LUMA_VARIANCE = 12 * 16,
    CARVE_FIRST_LUMA_VARIANCE = 24 * 16,
    CARVE_MOST_LUMA_VARIANCE = 120 * 16,
    /* The chroma variance's three values are those of luma, divided by this. */
    CARVE_CHROMA_SHARE = 3,
};

/* The numbers that describe a component. For each row of pixels, the state has a row of 32-bit
 * values for each member of each component. */
typedef enum CarveMember {
    CARVE_MEAN_Y, /* The three means are in 256ths of a level. */
    CARVE_MEAN_CB,
    CARVE_MEAN_CR,
    CARVE_LUMA_VARIANCE,
    CARVE_CHROMA_VARIANCE,
    CARVE_MIXING_WEIGHT,
    CARVE_N_MEMBERS,
} CarveMember;

CARVE_INLINE CARVE_GLOBAL int32_t *carve_member(CarvePlane state, int y, int component, int member)
{
    return (CARVE_GLOBAL int32_t *)carve_row(
        state, (y * CARVE_N_GAUSSIANS + component) * CARVE_N_MEMBERS + member);
}

/* Returns a member of a new component, which is centred on `pixel`. */
CARVE_INLINE int carve_new_member(uint32_t pixel, int member, int weight)
{
    return member <= CARVE_MEAN_CR ? carve_channel(pixel, member) << 8
           : member == CARVE_MIXING_WEIGHT
               ? weight
               : CARVE_FIRST_LUMA_VARIANCE /
                     (member == CARVE_LUMA_VARIANCE ? 1 : CARVE_CHROMA_SHARE);
}

/* Starts a model in which all of the picture is background. src[0] is the picture, and src[1] is
 * the state, which this writes. */
CARVE_OP(gmm_start)
{
    CARVE_UNROLL
    for (int k = 0; k < CARVE_N_GAUSSIANS; k++) {
        CARVE_UNROLL
        for (int member = 0; member < CARVE_N_MEMBERS; member++)
            carve_member(a->src[1], y, k, member)[x] =
                carve_new_member(carve_pixels(a->src[0], y)[x], member, k ? 0 : CARVE_FULL_WEIGHT);
    }
    carve_pixels(a->dst, y)[x] = carve_pixels(a->src[0], y)[x];
}

/* Returns whether a pixel matches a component. Sets `goals` to the means and variances that the
 * component would have if it knew only this pixel. */
CARVE_INLINE bool carve_gaussian_matches(int *goals, const int *members, uint32_t pixel)
{
    int squares[3];

    CARVE_UNROLL
    for (int c = 0; c < 3; c++) {
        const int difference = carve_channel(pixel, c) - ((members[c] + 128) >> 8);
        goals[c] = carve_channel(pixel, c) << 8;
        squares[c] = difference * difference;
    }
    const int luma = members[CARVE_LUMA_VARIANCE], chroma = members[CARVE_CHROMA_VARIANCE];
    goals[CARVE_LUMA_VARIANCE] =
        carve_clamp(16 * squares[0], CARVE_LEAST_LUMA_VARIANCE, CARVE_MOST_LUMA_VARIANCE);
    goals[CARVE_CHROMA_VARIANCE] =
        carve_clamp(8 * (squares[1] + squares[2]), CARVE_LEAST_LUMA_VARIANCE / CARVE_CHROMA_SHARE,
                    CARVE_MOST_LUMA_VARIANCE / CARVE_CHROMA_SHARE);
    return squares[0] * chroma + (squares[1] + squares[2]) * luma <
           CARVE_MATCH_DISTANCE * luma * chroma / 16;
}

/* Updates the model. It takes the same planes as gmm_start, and uses params.gmm. The result is the
 * mean colour of the heaviest component, with CARVE_FOREGROUND set if the pixel is not
 * background. */
CARVE_OP(gmm_update)
{
    const uint32_t pixel = carve_pixels(a->src[0], y)[x];
    int members[CARVE_N_GAUSSIANS][CARVE_N_MEMBERS], goals[CARVE_N_GAUSSIANS][CARVE_N_MEMBERS];
    /* A rank is a weight with the component's index in its low bits, so that no two are equal. */
    int match = -1, lightest = INT32_MAX, heaviest = 0, heavier = 0;
    uint32_t usual = 0;

    CARVE_UNROLL
    for (int k = 0; k < CARVE_N_GAUSSIANS; k++) {
        CARVE_UNROLL
        for (int member = 0; member < CARVE_N_MEMBERS; member++)
            members[k][member] = carve_member(a->src[1], y, k, member)[x];
        const int rank = members[k][CARVE_MIXING_WEIGHT] * 8 + k;
        match = carve_max(match, carve_gaussian_matches(goals[k], members[k], pixel) ? rank : -1);
        lightest = carve_min(lightest, rank);
        heaviest = carve_max(heaviest, rank);
    }
    const int replaced = match < 0 ? lightest : -1;

    CARVE_UNROLL
    for (int k = 0; k < CARVE_N_GAUSSIANS; k++) {
        const int weight = members[k][CARVE_MIXING_WEIGHT], rank = weight * 8 + k;
        const int pace = rank == match ? a->params.gmm.match_rate : 0,
                  goal = rank == match ? CARVE_FULL_WEIGHT : 0;

        heavier += rank > match ? weight : 0;
        usual |= (uint32_t)(members[k][0] >> 8 | (members[k][1] & 0xff00) |
                            (members[k][2] & 0xff00) << 8) &
                 (0 - (uint32_t)(rank == heaviest));
        CARVE_UNROLL
        for (int member = 0; member < CARVE_N_MEMBERS; member++) {
            const int old = members[k][member];
            const int moved = old + (member == CARVE_MIXING_WEIGHT
                                         ? (goal - old) * a->params.gmm.weight_rate >> 16
                                         : ((goals[k][member] - old) * pace + 128) >> 8);
            carve_member(a->src[1], y, k, member)[x] =
                rank == replaced ? carve_new_member(pixel, member, a->params.gmm.weight_rate << 4)
                                 : moved;
        }
    }
    carve_pixels(a->dst, y)[x] =
        usual | (uint32_t)((match < 0) | (heavier >= CARVE_BACKGROUND_WEIGHT)) * CARVE_FOREGROUND;
}

#endif
