/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The loops of the general carver's ops, in plain C. */

#include "carve/dsp/carver_tmpl.h"

void carve_carver_dsp_init(CarveDsp *dsp)
{
    init_carver_loops(dsp);
}
