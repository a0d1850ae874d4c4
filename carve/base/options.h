/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The values of all options, which a frame carries with it. A new option is a value of CarveOption
 * and a row in options.c. */

#ifndef CARVE_BASE_OPTIONS_H
#define CARVE_BASE_OPTIONS_H

#include "carve/base/log.h"
#include "carve/base/orientation.h"

typedef struct CarveOptions {
    double values[CARVE_N_OPTIONS];
} CarveOptions;

CarveOptions carve_default_options(void);

/* Each of these changes nothing if a value is out of range. */
CarveStatus carve_options_set(CarveOptions *options, CarveOption option, double value,
                              CarveLog *log);
CarveStatus carve_options_set_controls(CarveOptions *options, const CarveControls *controls,
                                       CarveLog *log);

static inline CarveOrientation carve_options_orientation(const CarveOptions *options)
{
    return carve_orientation((int)options->values[CARVE_OPTION_ORIENTATION]);
}

/* The output's aspect ratio over the input's, as both are shown. */
static inline double carve_widening(const CarveConfig *config)
{
    const double stretch = config->pixel_stretch ? config->pixel_stretch : 1;
    return stretch * config->out.width / config->in.width * config->in.height / config->out.height;
}

/* Returns the mode that CARVE_MODE_AUTO stands for in a configuration, and any other as it is. */
CarveMode carve_resolve_mode(CarveMode mode, const CarveConfig *config);

/* Returns the options with each value of -1 replaced by the default that it stands for in that
 * mode. */
CarveOptions carve_resolve_options(const CarveOptions *options, CarveMode mode);

#endif
