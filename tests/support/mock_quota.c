/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Linked with --wrap=carve_cpu_quota, this has the quota read from the folder $MOCK_ROOT. */

#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier) */
int __real_carve_cpu_quota(const char *root);
int __wrap_carve_cpu_quota(const char *root);

int __wrap_carve_cpu_quota(const char *root)
{
    const char *mock = getenv("MOCK_ROOT");
    return __real_carve_cpu_quota(mock ? mock : root);
}
/* NOLINTEND(bugprone-reserved-identifier) */
