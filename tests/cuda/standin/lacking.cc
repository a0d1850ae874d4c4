/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Functions that GStreamer's CUDA library insists on finding, but that no test may need. They are
 * named by their symbols, since cuda.h declares only some of them, and under other names. */

#include "state.hh"

#define LACKING(symbol)                                                                            \
    CUresult lacking_##symbol() EXPORTED_AS(#symbol);                                              \
    CUresult lacking_##symbol()                                                                    \
    {                                                                                              \
        return call(#symbol, NEEDS_NOTHING, [] {                                                   \
            return complain(CUDA_ERROR_NOT_SUPPORTED, "the stand-in lacks this function");         \
        });                                                                                        \
    }

LACKING(cuCtxDisablePeerAccess)
LACKING(cuCtxEnablePeerAccess)
LACKING(cuCtxSetLimit)
LACKING(cuDeviceGetUuid)
LACKING(cuGLGetDevices_v2)
LACKING(cuGraphicsGLRegisterBuffer)
LACKING(cuGraphicsGLRegisterImage)
LACKING(cuGraphicsMapResources)
LACKING(cuGraphicsResourceGetMappedPointer_v2)
LACKING(cuGraphicsResourceSetMapFlags_v2)
LACKING(cuGraphicsSubResourceGetMappedArray)
LACKING(cuGraphicsUnmapResources)
LACKING(cuGraphicsUnregisterResource)
LACKING(cuIpcCloseMemHandle)
LACKING(cuIpcGetEventHandle)
LACKING(cuIpcGetMemHandle)
LACKING(cuIpcOpenEventHandle)
LACKING(cuIpcOpenMemHandle)
LACKING(cuMemcpyDtoDAsync_v2)
LACKING(cuMemcpyDtoD_v2)
LACKING(cuMemcpyDtoHAsync_v2)
LACKING(cuMemcpyDtoH_v2)
LACKING(cuMemcpyHtoDAsync_v2)
LACKING(cuMemcpyHtoD_v2)
LACKING(cuMemsetD2D16Async)
LACKING(cuMemsetD2D16_v2)
LACKING(cuMemsetD2D32Async)
LACKING(cuMemsetD2D32_v2)
LACKING(cuMemsetD2D8Async)
LACKING(cuMemsetD2D8_v2)
LACKING(cuTexObjectCreate)
LACKING(cuTexObjectDestroy)
