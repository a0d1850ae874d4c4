/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * bench-opencl [DEVICE]
 *
 * Times the OpenCL back end and the CPU on generated frames, copies included. DEVICE is as the
 * element's opencl-device-id.
 */

#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/cases.h"
#include "tests/support/test.h"

int main(int argc, char **argv)
{
    static const Case cases[] = {
        {"steady", CARVE_MODE_STEADY, {1920, 1080}, 1440, 30, .is_described = true},
        {"steady, detectors",
         CARVE_MODE_STEADY,
         {1920, 1080},
         1440,
         30,
         .detectors = CARVE_DETECT_AUTO},
        {"reframe", CARVE_MODE_REFRAME, {1920, 1080}, 608, 30},
        {"exact, one frame at a time", CARVE_MODE_EXACT, {1280, 720}, 960, 1},
        {"exact, frames in flight", CARVE_MODE_EXACT, {1280, 720}, 960, 4, -1},
        {"exact, forward energy", CARVE_MODE_EXACT, {1280, 720}, 960, 1, 0, CARVE_ENERGY_FORWARD},
    };

    setvbuf(stdout, NULL, _IOLBF, 0);
    puts("| ms a frame | CPU | OpenCL | OpenCL's frames a second |\n|---|---|---|---|");
    for (int i = 0; i < COUNT(cases); i++) {
        Case c = cases[i];
        Timing timings[2];

        c.device = argc > 1 ? (int)strtol(argv[1], NULL, 10) + 1 : 0;
        case_compare(c, CARVE_BACKEND_OPENCL, timings);
        puts("|");
    }
    return 0;
}
