/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The program of all kernels. The build preprocesses it, and the driver compiles what that gives.
 */

#include "opencl/kernels/pixels.cl"
#include "opencl/kernels/seams.cl"
