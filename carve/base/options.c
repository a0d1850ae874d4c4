/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/base/options.h"

#include "carve/base/sized.h"

typedef struct Row {
    const char *name;
    double minimum, maximum, default_value;
    bool is_integer;
    double usual, in_exact_mode; /* what a negative value stands for */
} Row;

/* clang-format off */
static const Row rows[CARVE_N_OPTIONS] = {
    [CARVE_OPTION_STRENGTH]        = {"strength",         0, 1,                     1},
    [CARVE_OPTION_SMOOTHING]       = {"smoothing",       -1, (double)INT64_MAX,    -1, true, -1, -1},
    [CARVE_OPTION_MOTION_WEIGHT]   = {"motion-weight",   -1, CARVE_MAX_WEIGHT,     -1, false, 1,  0},
    [CARVE_OPTION_SALIENCY_WEIGHT] = {"saliency-weight", -1, CARVE_MAX_WEIGHT,     -1, false, 1,  0},
    [CARVE_OPTION_LINE_WEIGHT]     = {"line-weight",     -1, CARVE_MAX_WEIGHT,     -1, false, 1,  0},
    [CARVE_OPTION_DENOISE]         = {"denoise",         -1, CARVE_MAX_DENOISE,    -1, true,  2,  0},
    [CARVE_OPTION_ENERGY]          = {"energy",           0, CARVE_N_ENERGIES - 1,  0, true},
    [CARVE_OPTION_ORIENTATION]     = {"orientation",      1, 8,                     1, true},
    [CARVE_OPTION_LAYOUT]          = {"layout",           0, CARVE_N_LAYOUTS - 1,   0, true},
    [CARVE_OPTION_FILL]            = {"fill",             0, CARVE_N_FILLS - 1,     0, true},
    [CARVE_OPTION_FILL_COLOR]      = {"fill-color",       0, UINT32_MAX,   0xff000000, true},
    [CARVE_OPTION_MATRIX]          = {"matrix",           0, CARVE_N_MATRICES - 1,  0, true},
    [CARVE_OPTION_FULL_RANGE]      = {"full-range",       0, 1,                     0, true},
    [CARVE_OPTION_POSITION]        = {"position",        -1, 1,                    -1, false, -1, -1},
};
/* clang-format on */

CarveOptions carve_default_options(void)
{
    CarveOptions options;

    for (int i = 0; i < CARVE_N_OPTIONS; i++)
        options.values[i] = rows[i].default_value;
    return options;
}

CarveStatus carve_option_info(CarveOption option, CarveOptionInfo *info)
{
    if ((unsigned)option >= CARVE_N_OPTIONS || !info ||
        info->size < CARVE_SIZE_THROUGH(CarveOptionInfo, is_integer))
        return CARVE_ERROR_USAGE;

    const Row *row = &rows[option];
    const CarveOptionInfo own = {sizeof own,   row->name,          row->minimum,
                                 row->maximum, row->default_value, row->is_integer};
    carve_copy_sized(info, &own);
    return CARVE_OK;
}

CarveStatus carve_options_set(CarveOptions *options, CarveOption option, double value,
                              CarveLog *log)
{
    if ((unsigned)option >= CARVE_N_OPTIONS)
        return carve_fail(log, CARVE_ERROR_USAGE, "There is no option %d.", option);

    const Row *row = &rows[option];
    if (!(value >= row->minimum && value <= row->maximum) ||
        (row->is_integer && value != floor(value)))
        return carve_fail(log, CARVE_ERROR_USAGE, "The option %s takes %s from %g to %g, not %g.",
                          row->name, row->is_integer ? "whole numbers" : "numbers", row->minimum,
                          row->maximum, value);
    options->values[option] = value;
    return CARVE_OK;
}

CarveControls carve_default_controls(void)
{
    const CarveOptions options = carve_default_options();

    return (CarveControls){
        .strength = options.values[CARVE_OPTION_STRENGTH],
        .smoothing = (int64_t)options.values[CARVE_OPTION_SMOOTHING],
        .motion_weight = options.values[CARVE_OPTION_MOTION_WEIGHT],
        .saliency_weight = options.values[CARVE_OPTION_SALIENCY_WEIGHT],
        .line_weight = options.values[CARVE_OPTION_LINE_WEIGHT],
        .denoise = (int)options.values[CARVE_OPTION_DENOISE],
        .energy = (CarveEnergy)options.values[CARVE_OPTION_ENERGY],
    };
}

CarveStatus carve_options_set_controls(CarveOptions *options, const CarveControls *controls,
                                       CarveLog *log)
{
    if (!controls)
        return carve_fail(log, CARVE_ERROR_USAGE, "There are no controls.");

    const double values[] = {
        [CARVE_OPTION_STRENGTH] = controls->strength,
        [CARVE_OPTION_SMOOTHING] = (double)controls->smoothing,
        [CARVE_OPTION_MOTION_WEIGHT] = controls->motion_weight,
        [CARVE_OPTION_SALIENCY_WEIGHT] = controls->saliency_weight,
        [CARVE_OPTION_LINE_WEIGHT] = controls->line_weight,
        [CARVE_OPTION_DENOISE] = controls->denoise,
        [CARVE_OPTION_ENERGY] = (int)controls->energy,
    };
    CarveOptions changed = *options;

    for (CarveOption i = 0; i < sizeof values / sizeof *values; i++) {
        const CarveStatus status = carve_options_set(&changed, i, values[i], log);
        if (status != CARVE_OK)
            return status;
    }
    *options = changed;
    return CARVE_OK;
}

CarveMode carve_resolve_mode(CarveMode mode, const CarveConfig *config)
{
    /* Half the width still counts as mild, also if it has been rounded. */
    const double largest_mild_change = 2.01, widening = carve_widening(config);

    if (mode != CARVE_MODE_AUTO)
        return mode;
    return fmax(widening, 1 / widening) > largest_mild_change ? CARVE_MODE_REFRAME
                                                              : CARVE_MODE_STEADY;
}

CarveOptions carve_resolve_options(const CarveOptions *options, CarveMode mode)
{
    CarveOptions resolved = *options;

    for (int i = 0; i < CARVE_N_OPTIONS; i++)
        if (resolved.values[i] < 0)
            resolved.values[i] = mode == CARVE_MODE_EXACT ? rows[i].in_exact_mode : rows[i].usual;
    return resolved;
}
