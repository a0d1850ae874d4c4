/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/outlook.h"

/* The share of its importance that a point loses at the left or right border, and at the top or
 * bottom. When the height is carved it loses less there, or people would lose their heads. */
static const float side_loss = 0.4f, top_loss = 0.6f, carved_top_loss = 0.15f;

/* A frame's weight in the mean is (first_weight + t) (1 - far_loss t^2), where t runs from 0 to 1
 * over the look-ahead. That later frames count for more makes up for the temporal filter's delay.
 */
static const float first_weight = 0.3f, far_loss = 0.3f;
/* With a map of the subject the importance has less noise, so the mean may lean further ahead. */
static const float first_weight_with_subject = 0.05f;

float carve_bias_along(float u, CarveAxis axis)
{
    return 1 - (axis == CARVE_AXIS_X ? side_loss : carved_top_loss) * carve_square(u);
}

CarveFloatPlane carve_centre_bias(float *room, CarveFloatPlane importance, CarveAxis axis)
{
    const CarveFloatPlane biased = {room, importance.width, importance.height};
    const float loss = axis == CARVE_AXIS_Y ? carved_top_loss : top_loss;
    float column_shares[CARVE_MAX_GRID_SIDE];

    for (int x = 0; x < biased.width; x++)
        column_shares[x] = carve_bias_along(carve_centred(x, biased.width), CARVE_AXIS_X);
    for (int y = 0; y < biased.height; y++) {
        const float row_share = 1 - loss * carve_square(carve_centred(y, biased.height));
        const float *from = carve_floats_row(importance, y);
        float *restrict to = carve_floats_row(biased, y);

        for (int x = 0; x < biased.width; x++)
            to[x] = from[x] * row_share * column_shares[x];
    }
    return biased;
}

static float weight_of(CarveAhead ahead, int index)
{
    const int64_t distance = ahead.frames[index]->time.clock - ahead.frames[0]->time.clock;
    const float t = index ? (float)distance / (float)ahead.lookahead : 0;

    return ((ahead.frames[0]->has_subject ? first_weight_with_subject : first_weight) + t) *
           (1 - far_loss * t * t);
}

static CarveFloatPlane read_layer(float *room, const CarveFeatures *frame, CarveLayer layer,
                                  CarveAxis axis)
{
    const CarveFloatPlane plane = carve_layer(&frame->grid, layer);
    return layer == CARVE_LAYER_IMPORTANCE ? carve_centre_bias(room, plane, axis) : plane;
}

/* The mean is summed as differences from the first sampled frame, so that equal frames give exactly
 * that one, and a still picture gives a plan that does not move. */
static void average_layer(CarveOutlook *o, CarveAhead ahead, int first_index, CarveLayer layer,
                          CarveAxis axis)
{
    const CarveFloatPlane first = read_layer(o->first, ahead.frames[first_index], layer, axis),
                          mean = {o->mean, first.width, first.height};
    const int n = carve_floats_count(mean);
    float *restrict sums = mean.data;
    float total = weight_of(ahead, first_index);

    carve_floats_fill(mean, 0);
    for (int index = first_index + 1; index < ahead.count; index++) {
        if (!ahead.frames[index]->is_sampled)
            continue;

        const float *next = read_layer(o->next, ahead.frames[index], layer, axis).data;
        const float weight = weight_of(ahead, index);
        for (int i = 0; i < n; i++)
            sums[i] += weight * (next[i] - first.data[i]);
        total += weight;
    }
    for (int i = 0; i < n; i++)
        sums[i] = carve_maxf(first.data[i] + sums[i] / total, 0);
    carve_cells_from_layer(&o->layers[layer], mean, axis);
}

/* A shot's first frame has no motion, and is left out. */
static void average_speeds(CarveOutlook *o, CarveAhead ahead)
{
    float camera = 0, own = 0;
    int n = 0;

    for (int i = 0; i < ahead.count; i++)
        if (ahead.frames[i]->is_sampled && !ahead.frames[i]->starts_shot) {
            camera += ahead.frames[i]->grid.camera_speed;
            own += ahead.frames[i]->grid.own_speed;
            n++;
        }
    o->camera_speed = camera / (float)carve_max(n, 1);
    o->speed = (camera + own) / (float)carve_max(n, 1);
}

bool carve_outlook_average(CarveOutlook *outlook, CarveAhead ahead, CarveAxis axis)
{
    const int first = carve_first_sampled(ahead);

    if (first == ahead.count)
        return false;
    for (CarveLayer layer = 0; layer < CARVE_N_LAYERS; layer++)
        average_layer(outlook, ahead, first, layer, axis);
    average_speeds(outlook, ahead);
    return true;
}
