/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/global_motion.h"

enum {
    SIDE = 20, /* the fit uses a lattice of SIDE x SIDE blocks */
    N_VOTES = SIDE * SIDE,
    N_HYPOTHESES = 32,
    N_REFINEMENTS = 4,
};

/* A block whose match is this sharp, in SAD a pixel, gets half the weight. */
static const float half_sharpness = 100;
/* The weight of a block in the middle, where the subject tends to be. At the border it is 1 more.
 */
static const float middle_weight = 0.5f;
/* A block that is off the fit by this many pixels supports it half, by Cauchy's weight function. */
static const float tolerance = 0.8f;
/* Ridge regularisation, which makes the fit a plain shift if its blocks lie in a line. */
static const float ridge = 1e-3f;

/* Each block's position, its flow and its weight. */
typedef struct Votes {
    float u[N_VOTES], v[N_VOTES], x[N_VOTES], y[N_VOTES], weight[N_VOTES];
} Votes;

static void gather(Votes *votes, const CarveFlow *flow)
{
    for (int i = 0; i < N_VOTES; i++) {
        const int x = (2 * (i % SIDE) + 1) * flow->width / (2 * SIDE),
                  y = (2 * (i / SIDE) + 1) * flow->height / (2 * SIDE);
        const CarveMatch *match = &flow->matches[y * flow->width + x];
        const float sharpness = (float)carve_max(match->sharpness, 0);
        const float u = carve_centred(x, flow->width), v = carve_centred(y, flow->height);

        votes->u[i] = u;
        votes->v[i] = v;
        votes->x[i] = match->x;
        votes->y[i] = match->y;
        votes->weight[i] =
            sharpness / (sharpness + half_sharpness) * (middle_weight + carve_maxf(u * u, v * v));
    }
}

/* Sets how far each vote supports a motion, and returns the sum. */
static float support(float *restrict weights, const Votes *votes, CarveGlobalMotion motion)
{
    float sums[SIDE] = {0}, sum = 0;

    for (int i = 0; i < N_VOTES; i++) {
        const float error =
            carve_square(votes->x[i] - carve_affine_at(motion.x, votes->u[i], votes->v[i])) +
            carve_square(votes->y[i] - carve_affine_at(motion.y, votes->u[i], votes->v[i]));
        weights[i] = votes->weight[i] / (1 + error / carve_square(tolerance));
    }
    for (int i = 0; i < N_VOTES; i += SIDE)
        for (int x = 0; x < SIDE; x++)
            sums[x] += weights[i + x];
    for (int x = 0; x < SIDE; x++)
        sum += sums[x];
    return sum;
}

/* Weighted sums of 1, u, v and their products; and of each component times 1, u and v. */
typedef struct Moments {
    float n, u, v, uu, uv, vv, x[3], y[3];
} Moments;

CARVE_INLINE void add_vote(Moments *m, const Votes *votes, int i, float weight)
{
    const float u = votes->u[i], v = votes->v[i], terms[] = {weight, weight * u, weight * v};

    m->n += terms[0];
    m->u += terms[1];
    m->v += terms[2];
    m->uu += terms[1] * u;
    m->uv += terms[1] * v;
    m->vv += terms[2] * v;
    for (int k = 0; k < 3; k++) {
        m->x[k] += terms[k] * votes->x[i];
        m->y[k] += terms[k] * votes->y[i];
    }
}

/* Solves the weighted least squares for one component. */
static void solve(float c[3], const Moments *m, const float sums[3])
{
    const float n = m->n + 1e-9f;
    const float u = m->u / n, v = m->v / n, mean = sums[0] / n;
    const float uu = m->uu / n - u * u + ridge, vv = m->vv / n - v * v + ridge,
                uv = m->uv / n - u * v;
    const float by_u = sums[1] / n - u * mean, by_v = sums[2] / n - v * mean;

    c[1] = (by_u * vv - by_v * uv) / (uu * vv - uv * uv);
    c[2] = (by_v * uu - by_u * uv) / (uu * vv - uv * uv);
    c[0] = mean - c[1] * u - c[2] * v;
}

static CarveGlobalMotion fit(const Moments *moments)
{
    CarveGlobalMotion motion;
    solve(motion.x, moments, moments->x);
    solve(motion.y, moments, moments->y);
    return motion;
}

/* Fits one vote or three. The multipliers are arbitrary, and only scatter the choice. */
static CarveGlobalMotion hypothesis(const Votes *votes, int index)
{
    Moments moments = {0};
    for (int i = 0; i < (index % 2 ? 3 : 1); i++)
        add_vote(&moments, votes, (index * (37 + 52 * i) + 149 * i) % N_VOTES, 1);
    return fit(&moments);
}

CarveGlobalMotion carve_fit_global_motion(const CarveFlow *flow)
{
    CarveGlobalMotion best = {{0}, {0}};
    Votes votes;
    float weights[N_VOTES];

    gather(&votes, flow);
    float most = support(weights, &votes, best);
    for (int i = 0; i < N_HYPOTHESES; i++) {
        const CarveGlobalMotion motion = hypothesis(&votes, i);
        const float sum = support(weights, &votes, motion);
        if (sum > most) {
            most = sum;
            best = motion;
        }
    }

    for (int round = 0; round < N_REFINEMENTS; round++) {
        Moments moments = {0};
        support(weights, &votes, best);
        for (int i = 0; i < N_VOTES; i++)
            add_vote(&moments, &votes, i, carve_square(weights[i]));
        best = fit(&moments);
    }
    return best;
}
