/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CPU's side of search.h. */

#ifndef CARVE_CPU_SEARCH_H
#define CARVE_CPU_SEARCH_H

#include "carve/context.h"
#include "carve/search.h"

/* Takes seams until the search is over, or the context is interrupted. */
void carve_cpu_search(const CarveSearch *search, const CarveContext *context);

#endif
