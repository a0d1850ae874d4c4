/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The quota of CPU time that Linux's control groups (cgroups) give a container or a service. */

#ifndef CARVE_BASE_CPU_QUOTA_H
#define CARVE_BASE_CPU_QUOTA_H

/* Returns the least quota of this process's cgroups and their ancestors, of version 1 or 2, rounded
 * up to whole CPUs. It is INT_MAX if there is none, or none can be read. `root` is put before every
 * path, and is empty except in tests. */
int carve_cpu_quota(const char *root);

#endif
