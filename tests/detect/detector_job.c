/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests when a job runs its detector, and when it only refreshes the findings. */

#include "carve/analysis/detector_job.h"

#include "tests/detect/canvas.h"
#include "tests/support/device.h"

enum {
    SIDE = 64,
    INTERVAL = 200000000,
};

/* A detector that reports `n_boxes` boxes, and notes what it is shown. */
typedef struct Spy {
    int n_boxes, n_runs, n_refreshes;
    int level; /* of its last picture */
} Spy;

static Spy spy;

static CarveSize spy_picture_size(CarveSize frame)
{
    return frame;
}

static void *spy_open(const void *weights, CarveSimd simd, int area)
{
    (void)weights, (void)simd, (void)area;
    return &spy;
}

static void spy_close(void *self)
{
    (void)self;
}

static void spy_run(void *self, const CarveDetectorInput *input, CarveFindings *findings)
{
    (void)self;
    spy.n_runs++;
    spy.level = input->picture.data[0];
    findings->n_boxes = spy.n_boxes;
}

static void spy_refresh(void *self, const CarveDetectorInput *input, CarveFindings *findings)
{
    (void)self;
    spy.n_refreshes++;
    spy.level = input->picture.data[0];
    CHECK_EQUAL(findings->n_boxes, spy.n_boxes);
}

static const CarveDetector spy_detector = {
    .interval = INTERVAL,
    .kind = CARVE_PICTURE_LUMA,
    .picture_size = spy_picture_size,
    .open = spy_open,
    .close = spy_close,
    .run = spy_run,
    .refresh = spy_refresh,
};

static void reserve(void *job, CarveWorkspace *workspace)
{
    carve_detector_job_reserve(job, workspace, (CarveSize){SIDE, SIDE});
}

/* Shows a shot of flat frames, an interval apart. */
static void show(const int *levels, int n, int n_boxes)
{
    static uint8_t pixels[SIDE * SIDE];
    const CarvePlane luma = {pixels, SIDE, SIDE, SIDE, 1};
    const CarveConfig config = {CARVE_FORMAT_GRAY8, {SIDE, SIDE}, {SIDE, SIDE}};
    CarveWorkspace workspace = {0};
    CarveDetectorJob job;
    TestDevice test;

    spy = (Spy){n_boxes};
    device_open(&test, &carve_cpu_backend, &config);
    CHECK(carve_detector_job_open(&job, &spy_detector, NULL, test.device, CARVE_SIMD_C));
    CHECK_EQUAL(carve_workspace_allocate(&workspace, test.device, reserve, &job), CARVE_OK);

    const CarveDeviceImage image = {{test.device->ops->wrap(test.device, luma)}, 1};
    CarveDetectorFrame frame = {&image, luma, .starts_shot = true};

    for (int i = 0; i < n; i++) {
        fill_canvas(luma, levels[i], levels[i]);
        carve_detector_job_start(&job, &frame);
        frame.starts_shot = false;
        frame.clock += INTERVAL;
        CHECK(carve_detector_job_take(&job, &frame));
    }
    carve_detector_job_close(&job);
    carve_workspace_free(&workspace);
    device_close(&test);
}

static void a_small_change_refreshes_the_findings_from_the_new_picture(void)
{
    show((int[]){100, 100, 105}, 3, 1);
    CHECK(spy.n_runs == 1 && spy.n_refreshes == 2);
    CHECK_EQUAL(spy.level, 105);
}

static void small_changes_add_up_to_a_run(void)
{
    show((int[]){100, 105, 110}, 3, 1);
    CHECK(spy.n_runs == 2 && spy.n_refreshes == 1);
}

static void findings_without_boxes_are_not_refreshed(void)
{
    show((int[]){100, 105}, 2, 0);
    CHECK(spy.n_runs == 1 && spy.n_refreshes == 0);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_small_change_refreshes_the_findings_from_the_new_picture),
        TEST(small_changes_add_up_to_a_run),
        TEST(findings_without_boxes_are_not_refreshed),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}
