/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* libcarve alone: library WIDTH HEIGHT NEW_WIDTH <in.rgb >out.rgb, for raw RGB at 25 frames a
 * second. */

#include <carve/carve.h>
#include <stdio.h>
#include <stdlib.h>

/* The engine borrows each input until its result has been received. */
static CarveStatus pump(CarveEngine *engine, CarveConfig config, char *inputs, char *output)
{
    const size_t row = 3 * (size_t)config.in.width, new_row = 3 * (size_t)config.out.width;
    CarveFrame result = {.data = {output}, .stride = {(ptrdiff_t)new_row}};
    CarveStatus status = CARVE_NEED_MORE;

    for (long i = 0; status == CARVE_NEED_MORE; i++) {
        char *pixels = inputs + i % (carve_frame_delay(engine) + 1) * row * config.in.height;
        const CarveFrame frame = {
            .data = {pixels}, .stride = {(ptrdiff_t)row}, .time = CARVE_NO_TIME};

        status =
            carve_send(engine, fread(pixels, row * config.in.height, 1, stdin) ? &frame : NULL);
        while (status == CARVE_OK && (status = carve_receive(engine, &result)) == CARVE_OK)
            fwrite(output, new_row, config.out.height, stdout);
    }
    return status;
}

int main(int argc, char **argv)
{
    int sides[3] = {0};
    for (int i = 0; i < 3 && argc == 4; i++)
        sides[i] = (int)strtol(argv[i + 1], NULL, 10);

    const CarveConfig config = {CARVE_FORMAT_RGB,
                                {sides[0], sides[1]},
                                {sides[2], sides[1]},
                                .frame_duration = 40000000,
                                .lookahead = -1};
    CarveEngine *engine;
    CarveStatus status = carve_open(&engine, &(CarveParams){.mode = CARVE_MODE_STEADY});

    if (status == CARVE_OK)
        status = carve_configure(engine, &config);
    char *inputs =
        calloc(carve_frame_delay(engine) + 1, status ? 1 : (size_t)3 * sides[0] * sides[1] + 1);
    char *output = malloc(status ? 1 : (size_t)3 * sides[2] * sides[1] + 1);
    if (status == CARVE_OK && inputs && output)
        status = pump(engine, config, inputs, output);
    if (status != CARVE_END)
        fprintf(stderr, "%s\n", status ? carve_error(engine) : "Out of memory.");
    carve_close(engine);
    free(inputs);
    free(output);
    return status != CARVE_END;
}
