/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/detector_job.h"

#include <stdlib.h>
#include <string.h>

#include "carve/base/plane_copy.h"

enum {
    /* Nanoseconds of the stream for which a job may run beside it. No detector's interval is
     * shorter. */
    DELAY = 100000000,
    /* Timestamps are rounded, so a frame that is this many nanoseconds early counts as on time. */
    TIME_TOLERANCE = 2000000,
    CHANGE_LEVEL = 8, /* a point of the grid has changed if its luma has by more than this */
};

_Static_assert((int)CARVE_MAX_DETECTOR_SIDE <= (int)CARVE_MAX_DOWNSCALED_WIDTH,
               "pictures can be made");

static uint8_t clip_byte(int value)
{
    return (uint8_t)carve_clamp(value >> 8, 0, UINT8_MAX);
}

/* The inverse of carve_to_ycbcr(). */
static void convert_row(uint8_t *restrict rgbx, const uint8_t *luma, const uint32_t *colour, int n)
{
    for (int x = 0; x < n; x++) {
        const int y = 298 * (luma[x] - 16) + 128, cb = carve_channel(colour[x], 1) - 128,
                  cr = carve_channel(colour[x], 2) - 128;
        ((uint32_t *)rgbx)[x] =
            (uint32_t)(clip_byte(y + 409 * cr) | clip_byte(y - 100 * cb - 208 * cr) << 8 |
                       clip_byte(y + 516 * cb) << 16);
    }
}

static CarvePlane make_upright(const CarveDetectorJob *j)
{
    const bool is_rgb = j->detector->kind == CARVE_PICTURE_RGB;
    const CarveSize size =
        carve_upright_size(carve_plane_size(j->thumbnail.luma.host), j->orientation);
    const CarvePlane picture =
        carve_take_plane(&(CarveArena){.block = j->upright}, size, is_rgb ? 4 : 1);
    const CarveUprightPlane luma = carve_upright_plane(j->thumbnail.luma.host, j->orientation);
    uint8_t luma_row[CARVE_MAX_DETECTOR_SIDE];
    uint32_t colour_row[CARVE_MAX_DETECTOR_SIDE];

    for (int y = 0; y < size.height; y++) {
        uint8_t *row = is_rgb ? luma_row : carve_row(picture, y);

        if (luma.step_x == 1)
            memcpy(row, luma.data + y * luma.step_y, size.width);
        for (int x = 0; x < size.width && luma.step_x != 1; x++)
            row[x] = luma.data[x * luma.step_x + y * luma.step_y];
        if (!is_rgb)
            continue;

        const CarveUprightPlane colour =
            carve_upright_plane(j->thumbnail.colour.host, j->orientation);
        for (int x = 0; x < size.width && y % 2 == 0; x += 2)
            colour_row[x] = colour_row[x + 1] =
                *(const uint32_t *)(colour.data + x / 2 * colour.step_x + y / 2 * colour.step_y);
        convert_row(carve_row(picture, y), luma_row, colour_row, size.width);
    }
    return picture;
}

static void run(void *self)
{
    CarveDetectorJob *j = self;
    CarveDetectorInput input = {
        .probes = {j->probes[CARVE_AXIS_X].host, j->probes[CARVE_AXIS_Y].host},
        .starts_shot = j->starts_shot};

    if (j->detector->kind != CARVE_PICTURE_PROBES)
        input.picture = make_upright(j);
    if (j->is_refresh) {
        j->detector->refresh(j->state, &input, &j->findings);
        return;
    }
    j->findings = (CarveFindings){0};
    j->detector->run(j->state, &input, &j->findings);
}

bool carve_detector_job_open(CarveDetectorJob *j, const CarveDetector *detector,
                             const void *weights, CarveDevice *device, CarveSimd simd)
{
    *j = (CarveDetectorJob){.detector = detector, .device = device, .job = {run, j}};
    j->state =
        detector->open(weights, simd, carve_area(detector->picture_size(device->config->in)));
    return j->state;
}

void carve_detector_job_close(CarveDetectorJob *j)
{
    carve_detector_job_reset(j);
    if (j->state)
        j->detector->close(j->state);
    j->state = NULL;
}

void carve_detector_job_reserve(CarveDetectorJob *j, CarveWorkspace *workspace, CarveSize grid)
{
    const CarveConfig *config = j->device->config;
    const CarveSize size = j->detector->picture_size(config->in);
    const bool is_rgb = j->detector->kind == CARVE_PICTURE_RGB;

    j->reference = carve_take_plane(&workspace->host, grid, 1);
    if (j->detector->kind == CARVE_PICTURE_PROBES) {
        j->probes[CARVE_AXIS_X] =
            carve_take_mirror(workspace, (CarveSize){config->in.width, size.height}, 1);
        j->probes[CARVE_AXIS_Y] =
            carve_take_mirror(workspace, (CarveSize){config->in.height, size.width}, 1);
        return;
    }
    carve_thumbnail_reserve(&j->thumbnail, workspace, config->format, size, is_rgb);
    j->upright = carve_arena_take(&workspace->host, carve_area(size), is_rgb ? 4 : 1);
}

void carve_detector_job_reset(CarveDetectorJob *j)
{
    if (j->is_pending)
        carve_pool_wait(j->device->pool, &j->job);
    j->is_pending = j->has_run = false;
}

void carve_detector_job_move(CarveDetectorJob *j, CarveDevice *device)
{
    if (j->is_pending)
        carve_pool_wait(j->device->pool, &j->job);
    j->device = device;
}

static bool make_probes(const CarveDetectorJob *j, const CarveDeviceImage *image)
{
    const CarveFormatInfo *format = carve_format_info(j->device->config->format);
    CarveOpCall call = {.params.samples.depth = format->depth};

    for (int i = 0; i < 3; i++)
        call.src[i] =
            carve_device_component(image, format, format->model == CARVE_MODEL_RGB ? i : 0);
    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++) {
        call.dst = j->probes[axis].device;
        call.params.samples.vertical = axis == CARVE_AXIS_Y;
        j->device->ops->run_op(j->device, CARVE_OP_probe, &call);
        j->device->ops->download(j->device, j->probes[axis]);
    }
    return j->device->ops->wait(j->device);
}

static bool has_changed(const CarveDetectorJob *j, const CarveDetectorFrame *frame)
{
    const int area = carve_area(carve_plane_size(j->reference));
    int n_changed = 0;

    for (int i = 0; i < area; i++)
        n_changed += abs(frame->grid_luma.data[i] - j->reference.data[i]) > CHANGE_LEVEL;
    return (float)n_changed > j->detector->max_change * (float)area ||
           memcmp(&frame->orientation, &j->orientation, sizeof j->orientation) != 0;
}

void carve_detector_job_start(CarveDetectorJob *j, const CarveDetectorFrame *frame)
{
    const int64_t interval =
        frame->has_face ? j->detector->interval_with_face : j->detector->interval;

    if (frame->starts_shot)
        carve_detector_job_reset(j);
    if (frame->is_blank || j->is_pending ||
        (j->has_run && frame->clock - j->started < interval - TIME_TOLERANCE))
        return;

    /* If the picture is as it was, the last findings are given again, refreshed if they can be. */
    j->is_refresh = j->has_run && !has_changed(j, frame);
    if (!j->is_refresh || (j->detector->refresh && j->findings.n_boxes)) {
        if (!(j->detector->kind == CARVE_PICTURE_PROBES
                  ? make_probes(j, frame->image)
                  : carve_thumbnail_make(&j->thumbnail, j->device, frame->image)))
            return;
        if (!j->is_refresh)
            carve_copy(j->reference, frame->grid_luma, (CarveSpan){0, j->reference.height});
        j->orientation = frame->orientation;
        j->starts_shot = !j->has_run;
        carve_pool_submit(j->device->pool, &j->job);
    }
    j->has_run = j->is_pending = true;
    j->started = frame->clock;
}

bool carve_detector_job_take(CarveDetectorJob *j, const CarveDetectorFrame *frame)
{
    if (!j->is_pending ||
        (!frame->starts_shot && frame->clock - j->started < DELAY - TIME_TOLERANCE))
        return false;
    carve_pool_wait(j->device->pool, &j->job);
    j->is_pending = false;
    return true;
}
