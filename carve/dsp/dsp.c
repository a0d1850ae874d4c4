/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/dsp/dsp.h"

CarveSimd carve_dsp_init(CarveDsp *dsp, CarveSimd limit)
{
    *dsp = (CarveDsp){.name = "c", .level = CARVE_SIMD_C};
    carve_seam_dsp_init(dsp);
    carve_image_dsp_init(dsp);
    carve_resample_dsp_init(&dsp->resample);
    carve_carver_dsp_init(dsp);
#ifdef __x86_64__
    /* These also ask whether the operating system saves the registers. */
    if (limit < CARVE_SIMD_AVX2 || !__builtin_cpu_supports("avx2") ||
        !__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("bmi2"))
        return CARVE_SIMD_C;
    dsp->name = "avx2";
    dsp->level = CARVE_SIMD_AVX2;
    carve_seam_dsp_init_avx2(dsp);
    carve_image_dsp_init_avx2(dsp);
    carve_resample_dsp_init_avx2(&dsp->resample);
    carve_carver_dsp_init_avx2(dsp);
    if (limit < CARVE_SIMD_AVX512 || !__builtin_cpu_supports("avx512bw") ||
        !__builtin_cpu_supports("avx512vl"))
        return CARVE_SIMD_AVX2;
    dsp->name = "avx512";
    dsp->level = CARVE_SIMD_AVX512;
    carve_seam_dsp_init_avx512(dsp);
    carve_image_dsp_init_avx512(dsp);
    carve_resample_dsp_init_avx512(&dsp->resample);
    return CARVE_SIMD_AVX512;
#else
    (void)limit;
    return CARVE_SIMD_C;
#endif
}
