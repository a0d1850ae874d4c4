/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * libcarve: content-aware resizing of video frames.
 *
 * The engine is a queue. Frames leave in the order they came, carve_frame_delay() frames later:
 *
 *     CarveEngine *engine;
 *     carve_open(&engine, &(CarveParams){.mode = CARVE_MODE_STEADY});
 *     carve_configure(engine, &(CarveConfig){.format = CARVE_FORMAT_RGBA, .in = {1280, 720},
 *                                            .out = {960, 720}, .lookahead = -1});
 *     for (each frame, and then NULL) {
 *         carve_send(engine, frame);
 *         while (carve_peek(engine) == CARVE_OK)
 *             carve_receive(engine, &result);
 *     }
 *     carve_close(engine);
 *
 * Engines are independent. Calls on one engine may come from any thread, but one at a time;
 * carve_interrupt() is the exception. The library prints nothing and never aborts.
 */

#ifndef CARVE_CARVE_H
#define CARVE_CARVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CARVE_API __attribute__((visibility("default")))

#define CARVE_MAX_SIDE 16384 /* pixels, of a frame's width or height */
#define CARVE_MAX_THREADS 256
#define CARVE_MAX_PLANES 4
#define CARVE_MAX_REGIONS 64 /* in a frame */
#define CARVE_MAX_WEIGHT 100
#define CARVE_MAX_DENOISE 100
#define CARVE_LOOKAHEAD INT64_C(800000000) /* nanoseconds */
#define CARVE_LOOKAHEAD_MEMORY (1 << 30)   /* bytes of frames; a look-ahead is cut short to fit */
#define CARVE_NO_TIME INT64_C(-1)
#define CARVE_DEFAULT_FRAME_RATE 25 /* frames a second, assumed where a stream states none */
#define CARVE_MASK_LOW 32           /* a mask marks nothing up to this level */
#define CARVE_MASK_HIGH 128         /* and marks in full from this level */

/* Errors are negative, and carve_error() explains them. */
typedef enum CarveStatus {
    CARVE_OK = 0,
    CARVE_NEED_MORE = 1,     /* no frame is due: send one, or NULL */
    CARVE_FULL = 2,          /* a frame is due: receive it, then send this one again */
    CARVE_END = 3,           /* NULL was sent, and every frame has been received */
    CARVE_INTERRUPTED = 4,   /* by carve_interrupt(): call carve_flush() */
    CARVE_ERROR_USAGE = -1,  /* a bad argument, or a call out of turn */
    CARVE_ERROR_SIZE = -2,   /* the engine cannot make this size from that one */
    CARVE_ERROR_MEMORY = -3, /* too little memory, on the host or the device */
    CARVE_ERROR_DEVICE = -4, /* no usable GPU, or it failed: frames fail until the next configure */
} CarveStatus;

typedef enum CarveMode {
    CARVE_MODE_STEADY = 0, /* seams of a small plane, smoothed in space and time; any format */
    CARVE_MODE_EXACT = 1, /* the cheapest seam, one at a time, in each frame on its own; RGB only */
    CARVE_MODE_REFRAME = 2, /* as steady, inside a window that follows what matters */
    CARVE_N_MODES,
} CarveMode;

/* The result is the same on each. */
typedef enum CarveBackend {
    CARVE_BACKEND_AUTO, /* CUDA if it works, else the CPU; chosen on opening and on configuring */
    CARVE_BACKEND_CPU,
    CARVE_BACKEND_CUDA,
} CarveBackend;

/* The result is the same at every level. */
typedef enum CarveSimd {
    CARVE_SIMD_AUTO, /* the CPU's best, unless CARVE_SIMD=c|avx2|avx512 is in the environment */
    CARVE_SIMD_C,
    CARVE_SIMD_AVX2,
    CARVE_SIMD_AVX512,
} CarveSimd;

/* Named and laid out as in GStreamer. Alpha, or padding in its place, moves with its pixel and
 * never steers. */
typedef enum CarveFormat {
    CARVE_FORMAT_RGB,
    CARVE_FORMAT_RGBA,
    CARVE_FORMAT_ARGB,
    CARVE_FORMAT_BGR,
    CARVE_FORMAT_BGRA,
    CARVE_FORMAT_ABGR,
    CARVE_FORMAT_GRAY8,
    CARVE_FORMAT_I420,
    CARVE_FORMAT_YV12,
    CARVE_FORMAT_A420,
    CARVE_FORMAT_Y42B,
    CARVE_FORMAT_Y444,
    CARVE_FORMAT_NV12,
    CARVE_FORMAT_NV21,
    CARVE_FORMAT_I420_10, /* these two have 16-bit samples, aligned, in the machine's byte order */
    CARVE_FORMAT_P010,
    CARVE_N_FORMATS,
} CarveFormat;

/* What comes out. All but the result are scaled evenly, and need frames in host memory. */
typedef enum CarveView {
    CARVE_VIEW_RESULT,
    CARVE_VIEW_ENERGY,
    CARVE_VIEW_COST,  /* of the cheapest seam from the top to each point */
    CARVE_VIEW_SEAMS, /* in red, over the picture */
    CARVE_VIEW_IMPORTANCE,
    CARVE_VIEW_MOTION,
    CARVE_VIEW_LINES,
    CARVE_VIEW_DENOISED, /* in grey */
    CARVE_N_VIEWS,
} CarveView;

/* docs/steering.md defines them. */
typedef enum CarveEnergy {
    CARVE_ENERGY_DUAL_GRADIENT,
    CARVE_ENERGY_SIMPLE,
    CARVE_ENERGY_SOBEL,
    CARVE_ENERGY_FORWARD,
    CARVE_N_ENERGIES,
} CarveEnergy;

typedef enum CarveMaskKind {
    CARVE_MASK_PROTECT,
    CARVE_MASK_REMOVE,
    CARVE_N_MASKS,
} CarveMaskKind;

typedef enum CarveMemory {
    CARVE_MEMORY_HOST,
    /* Device addresses in the engine's context, with positive strides, for the CUDA back end. An
     * input must be complete when it is sent, and a result is when it has been received. */
    CARVE_MEMORY_CUDA,
} CarveMemory;

typedef struct CarveSize {
    int width, height;
} CarveSize;

typedef struct CarveBox {
    int x, y, width, height;
} CarveBox;

/* A part of a frame that keeps its shape. It may stick out of the frame. */
typedef struct CarveRegion {
    CarveBox box;
    bool is_detected; /* so it counts once it is seen again, and is held through gaps */
} CarveRegion;

/* Of any size: it is stretched over the frame. Bytes from 128 up are marked in full. */
typedef struct CarveMask {
    const uint8_t *data;
    ptrdiff_t stride;
    CarveSize size;
} CarveMask;

/* What lasts as long as the engine. Zero is the default for each. */
typedef struct CarveParams {
    CarveMode mode;
    int n_threads;      /* 0: as many as OpenMP suggests */
    CarveSimd max_simd; /* an upper bound: the CPU may offer less */
    CarveBackend backend;
    int cuda_device;    /* CUDA's number for it, plus one; 0: the first that will do */
    void *cuda_context; /* a CUcontext that outlives the engine; NULL: the device's primary one */
} CarveParams;

/* What lasts as long as a stream keeps its shape. Times are in nanoseconds. */
typedef struct CarveConfig {
    CarveFormat format;
    CarveSize in, out;
    int max_frame_delay; /* frames that may be held for speed; -1: as many as help */
    CarveView view;

    /* Exact mode uses none of these. */
    int64_t frame_duration;    /* 0: not known, or variable */
    int64_t lookahead;         /* how much of the future smoothing sees; -1: CARVE_LOOKAHEAD */
    double pixel_stretch;      /* the output's pixel aspect ratio over the input's; 0 counts as 1 */
    bool cosited_x, cosited_y; /* chroma lies on the first of its luma samples, not between them */
} CarveConfig;

/* What may change from frame to frame. Start from carve_default_controls(). */
typedef struct CarveControls {
    double strength;   /* 0 to 1: how much carving does; even scaling, or in reframe mode cropping,
                          does the rest */
    int64_t smoothing; /* nanoseconds over which maps settle; -1: automatic */
    /* 0: off; 1: the usual weight; -1: the mode's own, which in exact mode is off. */
    double motion_weight, saliency_weight, line_weight;
    int denoise; /* steps of diffusion before the energy; -1: the mode's own */
    CarveEnergy energy;
} CarveControls;

/* Pixels of the configured format and size. Packed formats use plane 0 alone. */
typedef struct CarveFrame {
    void *data[CARVE_MAX_PLANES];       /* the top row; needs no alignment */
    ptrdiff_t stride[CARVE_MAX_PLANES]; /* bytes from one row to the next; may be negative */
    void *opaque;                       /* the caller's; goes from an input to its result */
    /* Of an input, in nanoseconds. Only the steps count; without one, a frame_duration passes. */
    int64_t time;
    const CarveRegion *regions; /* of an input; they are copied */
    int n_regions;
    CarveMemory memory;
    bool interlaced; /* its odd and even rows are not to be mixed; unknown to exact mode */
} CarveFrame;

enum {
    CARVE_MAP_ROWS = 15,
    CARVE_KNOTS = 256,
    CARVE_PLACE_UNIT = 16, /* to a pixel */
};

/* Where evenly spread points of evenly spread lines have gone, along those lines. */
typedef int32_t CarvePlaces[CARVE_MAP_ROWS][CARVE_KNOTS + 1];

/* What became of a frame. It may be copied, and read with the functions below from any thread. */
typedef struct CarveMap {
    CarveSize in, out;
    CarvePlaces across, down; /* the input's rows, and then the output's columns */
    bool overflowed;          /* what is protected did not fit, and was scaled evenly */
} CarveMap;

typedef struct CarveEngine CarveEngine;

/* Makes an engine and starts its threads or its GPU. Even on failure *engine is set, for
 * carve_error(), and must be closed. */
CARVE_API CarveStatus carve_open(CarveEngine **engine, const CarveParams *params);

/* Drops the frames held, and frees everything. Takes NULL. */
CARVE_API void carve_close(CarveEngine *engine);

/* Sets the stream's shape and allocates all the memory that its frames will need, but for guided
 * carving (docs/steering.md), which does so at its first frame. No frame may be
 * held: drain or flush first. While the input stays as it was, so does what smoothing remembers.
 * After a failure the engine takes no frame until this succeeds. */
CARVE_API CarveStatus carve_configure(CarveEngine *engine, const CarveConfig *config);

/* How many frames are held back before one is due, as configured. At a variable rate, at most. */
CARVE_API int carve_frame_delay(const CarveEngine *engine);

/* For how many nanoseconds a frame is held back at most. If the rate is not known, that is as long
 * as ten frames come in a second. */
CARVE_API int64_t carve_latency(const CarveEngine *engine);

CARVE_API CarveControls carve_default_controls(void);

/* For the frames sent from now on. */
CARVE_API CarveStatus carve_set_controls(CarveEngine *engine, const CarveControls *controls);

/* Copies a mask, or with NULL drops it. It also applies to frames of the look-ahead. */
CARVE_API CarveStatus carve_set_mask(CarveEngine *engine, CarveMaskKind kind,
                                     const CarveMask *mask);

/* Queues a frame. The struct is copied, but the pixels are only borrowed: they must stay as they
 * are until the frame is received or flushed. NULL drains: every frame held becomes due, and once
 * they are received the engine takes frames again. */
CARVE_API CarveStatus carve_send(CarveEngine *engine, const CarveFrame *frame);

/* CARVE_OK if a frame is due, else the status that carve_receive() would return. Never blocks. */
CARVE_API CarveStatus carve_peek(const CarveEngine *engine);

/* Waits for the frame that is due, writes it to the caller's planes, which must not overlap an
 * input that is held, and sets result->opaque. */
CARVE_API CarveStatus carve_receive(CarveEngine *engine, CarveFrame *result);

/* Of the frame last received. The engine owns it, until the next call. */
CARVE_API const CarveMap *carve_last_map(const CarveEngine *engine);

/* The box of the output that holds a box of the input. It is empty if none of that is left. */
CARVE_API CarveBox carve_map_box(const CarveMap *map, CarveBox box);

/* Turns a point of the output into the point of the input that it shows. */
CARVE_API void carve_map_back(const CarveMap *map, double *x, double *y);

/* Drops the frames held, and forgets those before. On return the engine no longer reads their
 * pixels. */
CARVE_API void carve_flush(CarveEngine *engine);

/* Gives up the frames held, so that a call that is waiting for the CPU returns soon. Sending and
 * receiving say CARVE_INTERRUPTED until carve_flush(). May be called during any call but
 * carve_close(). */
CARVE_API void carve_interrupt(CarveEngine *engine);

/* The cause of the last error, as a sentence. The engine owns it, until the next call. */
CARVE_API const char *carve_error(const CarveEngine *engine);

/* CARVE_BACKEND_CPU or CARVE_BACKEND_CUDA: the one last chosen. */
CARVE_API CarveBackend carve_active_backend(const CarveEngine *engine);

/* What does the work, for a log: "CPU (avx2, 8 threads)", and why not CUDA if that was tried. The
 * engine owns it, until the next call. */
CARVE_API const char *carve_describe(const CarveEngine *engine);

#ifdef __cplusplus
}
#endif

#endif
