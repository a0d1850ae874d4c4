/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/steady/exact_view.h"

#include "carve/copy.h"
#include "carve/rounds.h"
#include "carve/steady/view.h"

static bool is_vertical(const CarveConfig *config)
{
    return config->out.width == config->in.width && config->out.height != config->in.height;
}

void carve_exact_view_layout(CarveExactView *view, CarveArena *arena, const CarveConfig *config)
{
    const CarveSize size =
        is_vertical(config) ? (CarveSize){config->in.height, config->in.width} : config->in;

    view->pixels = carve_take_plane(arena, size, sizeof(CarvePixel));
    view->cost = carve_arena_take(arena, size.width, sizeof *view->cost);
    view->energy = carve_arena_take(arena, size.width, sizeof *view->energy);
    view->room = (CarveArena){.block = carve_arena_take(arena, 1, carve_narrow_memory(size))};
}

/* An overlay's rows, or its columns. */
typedef struct Lines {
    uint8_t *data;
    ptrdiff_t along, across;
} Lines;

static void show_energy(const CarveExactView *view, const CarveContext *context, Lines lines)
{
    const int n = view->pixels.width;

    for (int x = 0; x < n; x++)
        view->cost[x] = 0;
    for (int y = 0; y < view->pixels.height; y++) {
        uint8_t *line = lines.data + y * lines.across;
        carve_energy_row(context->kernels, view->energy, view->pixels, y,
                         carve_colour_mask(context->config.format));
        if (context->config.view == CARVE_VIEW_COST)
            carve_view_cost_row(line, lines.along, view->cost, view->energy, n);
        else
            for (int x = 0; x < n; x++)
                line[x * lines.along] = (uint8_t)carve_min(view->energy[x], UINT8_MAX);
    }
}

static void show_seams(const CarveExactView *view, const CarveContext *context, Lines lines)
{
    const CarveConfig *config = &context->config;
    const CarveCrew crew = {context->kernels, carve_team_loop(view->team, 0), 1,
                            &context->interrupted, NULL};
    const int n = view->pixels.width,
              target = is_vertical(config) ? config->out.height : config->out.width;
    CarveArena room = view->room;
    CarveNarrow narrow;

    carve_narrow_layout(&narrow, &room, carve_plane_size(view->pixels));
    carve_narrow(&narrow, &crew, view->pixels, carve_colour_mask(config->format),
                 carve_round_survivors(n, target));
    for (int y = 0; y < view->pixels.height; y++)
        for (int x = 0; x < n; x++)
            lines.data[y * lines.across + x * lines.along] =
                carve_is_alive(&narrow.columns, x, y) ? 0 : UINT8_MAX;
}

void carve_exact_view(const CarveExactView *view, const CarveContext *context, CarvePlane overlay,
                      CarvePlane frame)
{
    const bool vertical = is_vertical(&context->config);
    const Lines lines = {overlay.data, vertical ? overlay.stride : 1,
                         vertical ? 1 : overlay.stride};

    (vertical ? carve_transpose : carve_copy)(view->pixels, frame,
                                              (CarveSpan){0, view->pixels.height});
    (context->config.view == CARVE_VIEW_SEAMS ? show_seams : show_energy)(view, context, lines);
}
