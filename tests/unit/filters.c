/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Compares the integer diffusion and line filters with the same filters in real numbers. */

#include <math.h>
#include <stdlib.h>

#include "carve/analysis/cues/line_bank.h"
#include "tests/support/device.h"
#include "tests/support/picture.h"
#include "tests/support/test.h"

static const CarveConfig config = {.in = {1, 1}, .out = {1, 1}};

static CarveDevicePlane wrap(const TestDevice *cpu, Picture picture)
{
    return cpu->device->ops->wrap(cpu->device, picture.plane);
}

static int channel_at(Picture p, int x, int y, int channel)
{
    return picture_pixel(p, carve_clamp(x, 0, p.plane.width - 1),
                         carve_clamp(y, 0, p.plane.height - 1))[channel];
}

static void diffusion_is_within_rounding_of_real_numbers(void)
{
    const Picture in = picture_new(CARVE_FORMAT_RGBA, (CarveSize){97, 60}, 0),
                  out = picture_new(in.format, picture_size(in), 0);
    TestDevice cpu;

    for (int i = 0; i < 97 * 60 * 4; i++)
        in.plane.data[i] = (uint8_t)test_between(0, 255 >> i % 4);
    device_open(&cpu, &carve_cpu_backend, &config);
    carve_diffuse(cpu.device, wrap(&cpu, in),
                  (CarveDevicePlane[]){wrap(&cpu, out), wrap(&cpu, out)}, 1);
    device_close(&cpu);
    for (int i = 0; i < 97 * 60 * 4; i++) {
        const int x = i / 4 % 97, y = i / 4 / 97;
        double expected = in.plane.data[i];

        for (int k = 1; k < 9; k += 2) {
            const double d = channel_at(in, x + k % 3 - 1, y + k / 3 - 1, i % 4) - in.plane.data[i];
            expected += d * exp(-d * d / (CARVE_EDGE_CONTRAST * CARVE_EDGE_CONTRAST)) / 5;
        }
        CHECK_WITHIN(out.plane.data[i], expected - 0.8, expected + 0.8);
    }
    picture_free(in);
    picture_free(out);
}

/* Tap `i` along an angle, and its distance along it. */
static double place_tap(int *x, int *y, double angle, int i)
{
    const double step = i / fmax(fabs(cos(angle)), fabs(sin(angle)));

    *x = (int)lrint(step * cos(angle));
    *y = (int)lrint(step * sin(angle));
    return *x * cos(angle) + *y * sin(angle);
}

static double smooth_along(Picture p, int x, int y, double angle)
{
    double sum = 0, total = 0;

    for (int i = -CARVE_ALONG_TAPS / 2, u, v; i <= CARVE_ALONG_TAPS / 2; i++) {
        const double weight = exp(-pow(place_tap(&u, &v, angle, i) / CARVE_LINE_LENGTH, 2) / 2);
        sum += weight * channel_at(p, x + u, y + v, 0);
        total += weight;
    }
    return sum / total;
}

static double line_contrast(Picture p, int x, int y, double angle, double sigma, int n_taps)
{
    double moments[2] = {0}, sum = 0, lobe = 0;

    for (int pass = 0; pass < 2; pass++)
        for (int i = -n_taps / 2, u, v; i <= n_taps / 2; i++) {
            const double square = pow(place_tap(&u, &v, angle + M_PI_2, i) / sigma, 2),
                         bell = exp(-square / 2);
            const double weight = pass ? bell * (moments[1] / moments[0] - square) : 0;
            moments[0] += pass ? 0 : bell;
            moments[1] += pass ? 0 : bell * square;
            sum += weight * smooth_along(p, x + u, y + v, angle);
            lobe += fmax(weight, 0);
        }
    return fabs(sum / lobe);
}

static void reserve_bank(void *bank, CarveWorkspace *workspace)
{
    carve_line_bank_reserve(bank, workspace, (CarveSize){50, 40});
}

static void line_filters_are_within_rounding_of_real_numbers(void)
{
    const Picture colour = picture_new(CARVE_FORMAT_RGBA, (CarveSize){50, 40}, 0);
    CarveLineBank bank;
    CarveWorkspace workspace = {0};
    TestDevice cpu;

    picture_paint(colour, PATTERN_SCENE, &test_random);
    device_open(&cpu, &carve_cpu_backend, &config);
    CHECK_EQUAL(carve_workspace_allocate(&workspace, cpu.device, reserve_bank, &bank), CARVE_OK);
    CHECK(carve_line_bank_run(&bank, cpu.device, wrap(&cpu, colour)));
    for (int i = 0; i < 50 * 40; i += 13) {
        const int response = carve_words(bank.responses.host, 0)[i];
        double most = 0, at_its_angle = 0;

        for (int k = 0; k < CARVE_N_ANGLES; k++) {
            const double angle = M_PI * k / CARVE_N_ANGLES;
            const double contrast = fmax(
                line_contrast(colour, i % 50, i / 50, angle, CARVE_LINE_FINE, CARVE_FINE_TAPS),
                line_contrast(colour, i % 50, i / 50, angle, CARVE_LINE_COARSE, CARVE_COARSE_TAPS));
            most = fmax(most, contrast);
            at_its_angle = k == response % (1 << CARVE_ANGLE_BITS) ? contrast : at_its_angle;
        }
        CHECK_WITHIN((double)(response >> CARVE_ANGLE_BITS) / CARVE_LINE_UNIT, most - 0.5,
                     most + 0.5);
        CHECK_WITHIN(at_its_angle, most - 1, most);
    }
    carve_workspace_free(&workspace);
    device_close(&cpu);
    picture_free(colour);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(diffusion_is_within_rounding_of_real_numbers),
        TEST(line_filters_are_within_rounding_of_real_numbers),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}
