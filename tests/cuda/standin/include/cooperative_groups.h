/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Takes the place of the toolkit's header. */

#ifndef TESTS_STANDIN_COOPERATIVE_GROUPS_H
#define TESTS_STANDIN_COOPERATIVE_GROUPS_H

#include "tests/cuda/standin/grid.hh"

namespace cooperative_groups
{

struct grid_group {
    void sync(int line = __builtin_LINE()) const
    {
        meet_grid({"the grid's barrier on line", line});
    }
};

inline grid_group this_grid()
{
    return {};
}

} // namespace cooperative_groups

#endif
