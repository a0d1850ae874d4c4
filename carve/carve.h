/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * libcarve resizes video frames without distorting their subjects.
 *
 * An engine is a queue. Frames leave in the order in which they came, but up to carve_frame_delay()
 * frames later, because the engine looks ahead:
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
 * Threads. Engines are independent of each other, unless they share their analysis. Calls on one
 * engine may come from any thread, but only one at a time; carve_interrupt() is the exception. The
 * library prints nothing and never aborts.
 *
 * Compatibility. A program keeps working with every later libcarve.so.0, without being rebuilt. So
 * a struct that has no `size` member will never change. New settings are added as values of
 * CarveOption. A struct that starts with `size` may gain members at its end: set `size` to its
 * sizeof, and zero the members that you do not use. Enumerations may gain values, so their
 * CARVE_N_ counts describe this header, and not the library that is loaded.
 */

#ifndef CARVE_CARVE_H
#define CARVE_CARVE_H

/* The library's OpenCL kernels include this header too, for its constants and plain types. */
#ifndef __OPENCL_VERSION__
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define CARVE_API __attribute__((visibility("default")))

/* The version of this header. The minor version rises whenever the interface gains something. */
#define CARVE_VERSION_MAJOR 0
#define CARVE_VERSION_MINOR 4
#define CARVE_VERSION_MICRO 0
#define CARVE_MAKE_VERSION(major, minor, micro) ((major) << 16 | (minor) << 8 | (micro))
#define CARVE_VERSION                                                                              \
    CARVE_MAKE_VERSION(CARVE_VERSION_MAJOR, CARVE_VERSION_MINOR, CARVE_VERSION_MICRO)

#define CARVE_MAX_SIDE 16384 /* the greatest width or height of a frame, in pixels */
#define CARVE_MAX_THREADS 256
#define CARVE_MAX_PLANES 4
#define CARVE_MAX_REGIONS 64  /* in one frame */
#define CARVE_MAX_PANES 4     /* in one frame */
#define CARVE_MAX_SHOTS 65536 /* in a plan */
#define CARVE_MAX_KEYS 65536  /* of one pane in one shot */
#define CARVE_MAX_WEIGHT 100  /* of a cue, where 1 is the usual weight */
#define CARVE_MAX_DENOISE 100 /* steps */

#define CARVE_LOOKAHEAD INT64_C(800000000) /* the default look-ahead, in nanoseconds */
#define CARVE_LOOKAHEAD_MEMORY (1 << 30)   /* a look-ahead is cut short to hold this many bytes */
#define CARVE_NO_TIME INT64_C(-1)          /* the time of a frame that has no timestamp */
#define CARVE_DEFAULT_FRAME_RATE 25        /* frames a second, assumed where a stream states none */

#define CARVE_MASK_LOW 32   /* a mask marks nothing up to this level, which hides JPEG ringing */
#define CARVE_MASK_HIGH 128 /* a mask marks in full from this level */

/* Errors are negative, and carve_error() explains them. */
typedef enum CarveStatus {
    CARVE_OK = 0,
    CARVE_NEED_MORE = 1,     /* No frame is due: send one, or NULL. */
    CARVE_FULL = 2,          /* A frame is due: receive it, and then send this one again. */
    CARVE_END = 3,           /* NULL was sent, and every frame has been received. */
    CARVE_INTERRUPTED = 4,   /* carve_interrupt() was called: call carve_flush(). */
    CARVE_ERROR_USAGE = -1,  /* An argument is wrong, or the call is out of turn. */
    CARVE_ERROR_SIZE = -2,   /* A frame's size is empty or too large. */
    CARVE_ERROR_MEMORY = -3, /* The host or the GPU has too little memory. */
    /* There is no usable GPU, or it has failed. Frames fail until the next carve_configure(). */
    CARVE_ERROR_DEVICE = -4,
    CARVE_ERROR_MODEL = -5, /* A detector's model file is missing, wrong or damaged. */
} CarveStatus;

typedef enum CarveMode {
    /* Squeezes or stretches the least important parts, smoothly in space and time. */
    CARVE_MODE_STEADY = 0,
    /* Classic seam carving: removes or doubles the cheapest seams of each frame, on its own. It
     * shimmers on video. */
    CARVE_MODE_EXACT = 1,
    /* Shows only what matters in each shot, in a CarveLayout. It suits large changes of shape. */
    CARVE_MODE_REFRAME = 2,
    /* Steady mode for a mild change of shape, and else reframe mode. It is chosen anew by each
     * carve_configure(): see carve_active_mode(). */
    CARVE_MODE_AUTO = 3,
    CARVE_N_MODES,
} CarveMode;

/* How reframe mode arranges the output in panes, each of which shows a rectangle of the input.
 * Except with CARVE_LAYOUT_SINGLE, captions may get panes of their own. docs/reframe.md has the
 * details. */
typedef enum CarveLayout {
    /* One pane that fills the output, so that carve_last_map() describes the whole frame. It
     * follows the subjects, and is carved only if they need more room than a crop has. */
    CARVE_LAYOUT_SINGLE,
    CARVE_LAYOUT_AUTO,   /* whichever of the next three suits the shot */
    CARVE_LAYOUT_WINDOW, /* a window on the leading face or subject */
    CARVE_LAYOUT_STACK,  /* a pane each for two people, or for a face and a screen */
    CARVE_LAYOUT_FIT,    /* all that matters, over the fill */
    CARVE_N_LAYOUTS,
} CarveLayout;

/* What is shown where there is no pane. It is always opaque. */
typedef enum CarveFill {
    CARVE_FILL_BLUR, /* a blurred copy of the picture */
    CARVE_FILL_COLOR,
    CARVE_N_FILLS,
} CarveFill;

/* The standard by which a stream's Y, Cb and Cr are made from R, G and B. */
typedef enum CarveColorMatrix {
    CARVE_MATRIX_BT601,
    CARVE_MATRIX_BT709,
    CARVE_MATRIX_BT2020,
    CARVE_N_MATRICES,
} CarveColorMatrix;

/* Where the work on pixels is done. Every back end gives the same bytes. */
typedef enum CarveBackend {
    /* CUDA if it works, else the CPU; chosen on opening and on configuring. Once
     * carve_set_frame_memory() has put both inputs and results in host memory, CUDA must also be
     * clearly the faster, by the estimate in docs/cuda.md. In exact mode, that takes account of the
     * options, masks and detectors that are set when carve_configure() is called. */
    CARVE_BACKEND_AUTO,
    CARVE_BACKEND_CPU,
    CARVE_BACKEND_CUDA,
    CARVE_BACKEND_OPENCL, /* any device with OpenCL 1.2; it is never chosen automatically */
} CarveBackend;

/* The CPU's vector instructions. Every level gives the same bytes. */
typedef enum CarveSimd {
    CARVE_SIMD_AUTO, /* the CPU's best, unless CARVE_SIMD=c|avx2|avx512 is in the environment */
    CARVE_SIMD_C,
    CARVE_SIMD_AVX2,
    CARVE_SIMD_AVX512,
} CarveSimd;

/* Pixel formats are named and laid out as in GStreamer. Alpha, or padding in its place, is resized
 * with the colours, and has no influence on them. */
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
    /* These two have four bytes for each pair of pixels. If the width is odd, the last Y of a row
     * is spare: it is ignored in an input, and repeats the one before it in a result. */
    CARVE_FORMAT_YUY2,
    CARVE_FORMAT_UYVY,
    CARVE_FORMAT_I422_10, /* these three have 16-bit samples too */
    CARVE_FORMAT_Y444_10,
    CARVE_FORMAT_RGBA64,
    CARVE_N_FORMATS,
} CarveFormat;

/* What the engine outputs: the result, or a picture of one of its steps, for debugging. Those are
 * painted on the host, and scaled uniformly to the output's size. */
typedef enum CarveView {
    CARVE_VIEW_RESULT,
    CARVE_VIEW_ENERGY,     /* the strength of edges */
    CARVE_VIEW_COST,       /* the least sum of energies from the top to each point */
    CARVE_VIEW_SEAMS,      /* the seams that are taken, in red over the picture */
    CARVE_VIEW_IMPORTANCE, /* all cues together */
    CARVE_VIEW_MOTION,     /* what moves, other than with the camera */
    CARVE_VIEW_LINES,      /* long straight lines */
    CARVE_VIEW_DENOISED,   /* the picture from which the energy is taken, in grey */
    CARVE_VIEW_DETECTIONS, /* boxes, the subject map and the panes, over the picture */
    CARVE_N_VIEWS,
} CarveView;

/* How the detail at a pixel is measured. docs/steering.md gives the formulas. */
typedef enum CarveEnergy {
    CARVE_ENERGY_DUAL_GRADIENT,
    CARVE_ENERGY_SIMPLE,
    CARVE_ENERGY_SOBEL,
    CARVE_ENERGY_FORWARD,
    CARVE_N_ENERGIES,
} CarveEnergy;

/* Settings that may change from one frame to the next. See carve_set_option(). */
typedef enum CarveOption {
    /* How much of the change in shape is made by carving, from 0 to 1, which is the default.
     * Uniform scaling makes the rest or, in reframe mode, cropping does. */
    CARVE_OPTION_STRENGTH,
    /* The nanoseconds in which the picture makes nine tenths of a change. The default, -1, chooses
     * a time that suits the look-ahead. */
    CARVE_OPTION_SMOOTHING,
    /* How much a cue counts, up to CARVE_MAX_WEIGHT. 0 turns it off, and 1 is usual. The default,
     * -1, means 0 in exact mode and 1 in the others, as does any value below 0. */
    CARVE_OPTION_MOTION_WEIGHT,
    CARVE_OPTION_SALIENCY_WEIGHT,
    CARVE_OPTION_LINE_WEIGHT,
    /* Steps of edge-preserving smoothing before the picture is analysed, up to CARVE_MAX_DENOISE.
     * The output is not smoothed. The default, -1, means 0 in exact mode and 2 in the others. */
    CARVE_OPTION_DENOISE,
    /* A CarveEnergy. The default is CARVE_ENERGY_DUAL_GRADIENT. */
    CARVE_OPTION_ENERGY,
    /* How the stored picture must be turned to be upright, which detectors need to know. It takes
     * the numbers of EXIF's orientation, from 1 to 8. The default, 1, is upright. The output is not
     * turned. */
    CARVE_OPTION_ORIENTATION,
    /* A CarveLayout, for reframe mode. The default is CARVE_LAYOUT_SINGLE. */
    CARVE_OPTION_LAYOUT,
    /* A CarveFill. The default is CARVE_FILL_BLUR. */
    CARVE_OPTION_FILL,
    /* The colour of CARVE_FILL_COLOR, as 0xAARRGGBB, whose alpha is ignored. The default is black.
     */
    CARVE_OPTION_FILL_COLOR,
    /* How that colour is stored in a YUV format: by a CarveColorMatrix, and with 1 in the full
     * range rather than the limited one. The defaults are CARVE_MATRIX_BT601 and 0. */
    CARVE_OPTION_MATRIX,
    CARVE_OPTION_FULL_RANGE,
    /* In reframe mode, puts the window's middle at this share of the upright input's width, or of
     * its height if the window moves up and down. Any value below 0, such as the default, leaves
     * that to the engine. Unlike the other options, it applies to the next frame that is received.
     */
    CARVE_OPTION_POSITION,
    CARVE_N_OPTIONS,
} CarveOption;

/* What the engine looks for in the picture. These are flags. See carve_set_detectors(). */
typedef enum CarveDetect {
    CARVE_DETECT_NONE = 0,
    CARVE_DETECT_FACES = 1 << 0,   /* needs a model */
    CARVE_DETECT_SUBJECT = 1 << 1, /* needs a model */
    CARVE_DETECT_TEXT = 1 << 2,    /* subtitles, headlines and slides */
    CARVE_DETECT_BARS = 1 << 3,    /* letterbox and pillarbox */
    CARVE_DETECT_AUTO = 1 << 15,   /* all whose models are installed; in exact mode, none */
} CarveDetect;

/* What a detected box holds. */
typedef enum CarveClass {
    CARVE_CLASS_OBJECT, /* anything else; it keeps its shape */
    CARVE_CLASS_FACE,   /* the head keeps its shape, and the body below it counts too */
    CARVE_CLASS_TEXT,   /* a line, which is scaled evenly along its length */
    CARVE_N_CLASSES,
} CarveClass;

typedef enum CarveMaskKind {
    CARVE_MASK_PROTECT, /* what it marks keeps its shape */
    CARVE_MASK_REMOVE,  /* what it marks is taken out of the picture */
    CARVE_N_MASKS,
} CarveMaskKind;

/* Where a frame's pixels are. */
typedef enum CarveMemory {
    CARVE_MEMORY_HOST,
    /* Device addresses in the engine's CUDA context, with positive strides. They need the CUDA back
     * end. All other work on a frame must have finished when the engine gets it, or be awaited with
     * carve_await_stream(). A result is complete when carve_receive() returns. */
    CARVE_MEMORY_CUDA,
} CarveMemory;

typedef enum CarveLogLevel {
    CARVE_LOG_WARNING, /* the engine does less than it was asked to */
    CARVE_LOG_INFO,    /* it has decided something, such as that there is a cut, or to pan */
} CarveLogLevel;

/* In pixels. */
typedef struct CarveSize {
    int width, height;
} CarveSize;

/* In pixels, from the top left corner. */
typedef struct CarveBox {
    int x, y, width, height;
} CarveBox;

/* For CarvePlaces. */
enum {
    CARVE_MAP_ROWS = 15,
    CARVE_KNOTS = 256,
    CARVE_PLACE_UNIT = 16, /* units in a pixel */
};

#ifndef __OPENCL_VERSION__

/* A part of a frame that must keep its shape. It may reach outside the frame. */
typedef struct CarveRegion {
    CarveBox box;
    /* Set this for a box from a detector, which may err. It then takes effect once it has been seen
     * twice, or at once in the first frame of a shot, and outlasts short gaps in the detection. */
    bool is_detected;
} CarveRegion;

/* A grey picture of any size, which is stretched over the frame. It has a byte for each pixel: see
 * CARVE_MASK_LOW and CARVE_MASK_HIGH. */
typedef struct CarveMask {
    const uint8_t *data;
    ptrdiff_t stride; /* bytes from one row to the next */
    CarveSize size;
} CarveMask;

/* Settings that last as long as the engine. Zero is the default for each. */
typedef struct CarveParams {
    CarveMode mode;
    int n_threads;      /* 0: OMP_NUM_THREADS, or else one for each CPU that may be used */
    CarveSimd max_simd; /* an upper bound: the CPU may offer less */
    CarveBackend backend;
    /* The GPU's number, plus one; 0: the first that is usable. In spite of its name, this also
     * chooses the OpenCL back end's device. */
    int cuda_device;
    void *cuda_context; /* a CUcontext that outlives the engine; NULL: the GPU's primary context */
} CarveParams;

/* Describes a stream. Times are in nanoseconds. */
typedef struct CarveConfig {
    CarveFormat format; /* of both the input and the output */
    CarveSize in, out;
    /* How many frames exact mode may hold back, so as to carve several at once; -1: as many as make
     * it faster. This never changes the output. */
    int max_frame_delay;
    CarveView view;

    /* Exact mode's seams depend on none of these. */
    int64_t frame_duration; /* 0: unknown, or variable */
    int64_t lookahead;      /* how far ahead the engine sees; 0: not at all; -1: CARVE_LOOKAHEAD */
    double pixel_stretch;   /* the output's pixel aspect ratio over the input's; 0 counts as 1 */
    /* Whether a chroma sample lies on the first of its luma samples, rather than between them. */
    bool cosited_x, cosited_y;
} CarveConfig;

/* The first seven values of CarveOption, as one struct. Start from carve_default_controls(). */
typedef struct CarveControls {
    double strength;
    int64_t smoothing;
    double motion_weight, saliency_weight, line_weight;
    int denoise;
    CarveEnergy energy;
} CarveControls;

/* Pixels of the configured format and size. Packed formats use only plane 0. */
typedef struct CarveFrame {
    void *data[CARVE_MAX_PLANES];       /* the top row; 8-bit formats need no alignment */
    ptrdiff_t stride[CARVE_MAX_PLANES]; /* bytes from one row to the next; may be negative */
    void *opaque; /* for the caller's use: it is copied from an input to its result */
    /* An input's timestamp in nanoseconds, or CARVE_NO_TIME. Except for plans, only the time
     * between frames matters. Where that is unknown or zero, it is the configured frame_duration.
     */
    int64_t time;
    const CarveRegion *regions; /* an input's regions, which the engine copies */
    int n_regions;
    CarveMemory memory;
    bool interlaced; /* keeps an input's odd and even rows apart, except where seams take rows */
} CarveFrame;

/* Where points of the input lie in the output, along one axis. For the horizontal axis, these are
 * the output x, in 1/16 pixel, of 257 evenly spaced input columns, on each of 15 evenly spaced
 * rows. The first and last of each are the frame's edges. What is cropped lies outside the output.
 */
typedef int32_t CarvePlaces[CARVE_MAP_ROWS][CARVE_KNOTS + 1];

/* How a frame was resized. A map may be copied, and read from any thread. carve_map_box() and
 * carve_map_back() interpolate in it. */
typedef struct CarveMap {
    CarveSize in, out;
    /* Points move first horizontally, along the input's rows, and then vertically, along the
     * output's columns. */
    CarvePlaces across, down;
    bool overflowed; /* what is protected did not fit, so it was scaled uniformly or cropped */
} CarveMap;

/* A box from the caller's own detector. See carve_add_detection(). */
typedef struct CarveDetection {
    size_t size;
    CarveBox box; /* in the stored picture; it may reach outside */
    CarveClass kind;
    float score; /* the detector's confidence, from 0 to 1; below 0.5 it protects in part */
} CarveDetection;

/* A rectangle of a stored picture, as shares of its width and height, from the top left corner. */
typedef struct CarveArea {
    double x, y, width, height;
} CarveArea;

/* Describes a pane of a result. See carve_last_pane(). */
typedef struct CarvePaneInfo {
    size_t size;
    CarveArea from; /* of the input */
    CarveBox to;    /* in the output */
    /* Where points of the input lie in the output, as far as they fall inside `to`. It is valid
     * until the next frame is received, or the engine is closed. */
    const CarveMap *map;
    CarveLayout layout; /* of the whole frame; CARVE_LAYOUT_AUTO only if a CarveShot left it so */
} CarvePaneInfo;

/* What a pane shows at a time, which is in nanoseconds as in CarveFrame. */
typedef struct CarveKey {
    int64_t time;
    CarveArea from;
} CarveKey;

/* A pane of a shot. Its view eases from key to key, and rests before the first and after the last.
 * A view that does not have the pane's shape is carved to fit or, with no strength, widened or
 * cropped. */
typedef struct CarveShotPane {
    CarveArea to;
    const CarveKey *keys; /* at least one, in order of time */
    int n_keys;
} CarveShotPane;

/* One entry of a plan: how the frames from `start` up to, but not including, `end` are shown. */
typedef struct CarveShot {
    size_t size;
    int64_t start, end;
    /* A shot without panes is planned as usual, in this layout. CARVE_LAYOUT_SINGLE, which is zero,
     * leaves that to the mode and the options. In a shot with panes, it is only a label. */
    CarveLayout layout;
    const CarveShotPane *panes; /* they must not overlap */
    int n_panes;
} CarveShot;

/* Receives a plan, shot by shot. See carve_set_recorder(). */
typedef struct CarveRecorder {
    size_t size;
    /* Gets a shot, which is valid during the call, and starts no earlier than the last one ended.
     * It runs on the thread that has called the engine, and must not call that engine itself. */
    void (*write)(void *opaque, const CarveShot *shot);
    void *opaque;
    /* Set this for a quick first pass. The plan is the same, but no frame is rendered:
     * carve_receive() sets only its result's `opaque`, and needs no planes. The calls that describe
     * the last frame then say nothing of it. */
    bool is_planning_only;
} CarveRecorder;

/* Where the frames of a stream are. See carve_set_frame_memory(). */
typedef struct CarveFrameMemory {
    size_t size;
    CarveMemory in, out;
    /* A CUcontext that takes the place of the engine's, and must last until the engine is closed or
     * given another. NULL keeps the present one. */
    void *cuda_context;
} CarveFrameMemory;

/* Describes an option. See carve_option_info(). */
typedef struct CarveOptionInfo {
    size_t size;
    const char *name; /* in static memory, such as "motion-weight" */
    double minimum, maximum, default_value;
    bool is_integer;
} CarveOptionInfo;

/* Receives an engine's log. Errors are not logged, as carve_error() has them. */
typedef struct CarveLogger {
    size_t size;
    /* Gets one sentence, which is valid during the call. It runs on the thread that has called the
     * engine, and must not call that engine itself. */
    void (*write)(void *opaque, CarveLogLevel level, const char *message);
    void *opaque;
} CarveLogger;

typedef struct CarveEngine CarveEngine;

/* The version of the library that is loaded, in the form of CARVE_VERSION. */
CARVE_API unsigned carve_version(void);

/* Finds the GPUs that a back end can use, without starting any. Writes up to `max` of their numbers
 * to `ids`, and returns how many it wrote. Add one to such a number for CarveParams.cuda_device. */
CARVE_API int carve_list_devices(CarveBackend backend, int *ids, int max);

/* Returns how many CPUs the calling thread and those that it starts can keep busy: as many as it
 * may run on, or fewer if its cgroup has a quota of CPU time. */
CARVE_API int carve_count_cpus(void);

/* With OMP_PROC_BIND or OMP_PLACES set, GCC's OpenMP runtime binds the thread that loads it to one
 * place, and later threads inherit that. This lets the calling thread run on all places again. The
 * library does so as it is loaded, unless the program or another library also links the runtime. A
 * program that has no use for the binding may then call this before it starts any thread. */
CARVE_API void carve_unbind_thread(void);

/* Makes an engine, and starts its threads or its GPU. Even on failure *engine is set, so that
 * carve_error() can explain it, and must be closed. */
CARVE_API CarveStatus carve_open(CarveEngine **engine, const CarveParams *params);

/* Drops the frames that are held, and frees everything. `engine` may be NULL. */
CARVE_API void carve_close(CarveEngine *engine);

/* Sends the engine's log to a copy of `logger`. NULL turns the log off, as it is at first. */
CARVE_API CarveStatus carve_set_logger(CarveEngine *engine, const CarveLogger *logger);

/* Chooses the detectors, as flags of CarveDetect, and loads their models, which engines share. They
 * are looked for in `model_directory`. If that is NULL, it is $SEAMCARVE_MODELS, or else
 * seamcarve/models in the XDG data folders. A model that is damaged is CARVE_ERROR_MODEL, and so is
 * one that is missing for a detector that is named. After an error, no detector is on.
 *
 * This releases the configuration, as carve_release() does. Unless the detectors have been chosen,
 * the first carve_configure() chooses CARVE_DETECT_AUTO. */
CARVE_API CarveStatus carve_set_detectors(CarveEngine *engine, unsigned detectors,
                                          const char *model_directory);

/* The detectors that CARVE_DETECT_AUTO had to leave out, since their models are not installed. */
CARVE_API unsigned carve_missing_detectors(const CarveEngine *engine);

/* Makes partners of two engines, and of the partners that they have, so that they analyse each
 * frame once between them. Join them before their first frame. Send each frame to all of them, in
 * any order, before the next goes to any, and flush or configure all of them between the same two
 * frames. Each then gives the results that it would alone. Any may drop out, or be closed.
 *
 * Frames with the same timestamp are taken to have the same pixels. An engine analyses for itself
 * if its input's format or size, its detectors, boxes, back end or options for analysis differ, and
 * also in exact mode, or with a view. If it comes to differ in mid-stream, a new shot starts there.
 *
 * For threads, partners count as one engine. */
CARVE_API void carve_share_analysis(CarveEngine *engine, CarveEngine *other);

/* Copies a shot into the plan that the engine follows. Shots may come in any order, but must not
 * overlap. Frames that no shot covers are planned as usual. A wrong shot is CARVE_ERROR_USAGE and
 * changes nothing, and so is any shot in exact mode. NULL empties the plan.
 *
 * Frames whose panes are only scaled are not analysed, but for the two seconds before any others.
 *
 * This releases the configuration, as carve_release() does. */
CARVE_API CarveStatus carve_add_shot(CarveEngine *engine, const CarveShot *shot);

/* Has the frames that are received from now on planned a second time, with up to a minute of their
 * shot in sight, and gives that plan to a copy of `recorder`. The results, if any, do not change.
 * The panes of carve_add_shot() are passed on. Frames from before the latest so far are left out,
 * as after a seek back. NULL stops recording. Exact mode has no plans, so there a recorder is
 * CARVE_ERROR_USAGE.
 *
 * This first does what carve_finish_recording() and carve_release() do. */
CARVE_API CarveStatus carve_set_recorder(CarveEngine *engine, const CarveRecorder *recorder);

/* Gives the recorder the rest of the plan. Call it when the last frame has been received. */
CARVE_API void carve_finish_recording(CarveEngine *engine);

/* Says where all inputs and results will be, from the next carve_configure() on. The engine then
 * makes no room for copies that it will not need, and refuses frames that are elsewhere. Without
 * this call, each frame may be in any memory that the back end has, so CARVE_BACKEND_AUTO takes
 * CUDA even where the CPU would be faster.
 *
 * No frame may be held, and the engine takes none until it is configured again. A new context also
 * releases the configuration, as carve_release() does. */
CARVE_API CarveStatus carve_set_frame_memory(CarveEngine *engine, const CarveFrameMemory *memory);

/* Sets the stream's format and sizes, and allocates the memory that its frames need. (A remove
 * mask, or anything that steers exact mode, allocates once more, at the first frame that it
 * affects.) No frame may be held: drain or flush first. If the input's format and size stay the
 * same, the output goes on smoothly from the frames before. After a failure, the engine takes no
 * frame until this call succeeds. */
CARVE_API CarveStatus carve_configure(CarveEngine *engine, const CarveConfig *config);

/* Drops the frames that are held, and frees the memory that carve_configure() allocated. Options
 * and masks stay. The engine takes no frame until it is configured again. */
CARVE_API void carve_release(CarveEngine *engine);

/* The mode of the last configuration. It differs from the engine's only if that is automatic. */
CARVE_API CarveMode carve_active_mode(const CarveEngine *engine);

/* How many frames are held back before the first is due. At a variable frame rate, fewer may be. */
CARVE_API int carve_frame_delay(const CarveEngine *engine);

/* The longest that a frame is held back, in nanoseconds of the stream. With an unknown frame rate,
 * this assumes at least 10 frames a second. */
CARVE_API int64_t carve_latency(const CarveEngine *engine);

/* Sets an option for the frames that are sent from now on. A value outside the option's range is
 * CARVE_ERROR_USAGE and changes nothing, and so is an option that this library does not know. */
CARVE_API CarveStatus carve_set_option(CarveEngine *engine, CarveOption option, double value);

/* Returns an option's value as it was set, or NaN if this library does not know the option. */
CARVE_API double carve_get_option(const CarveEngine *engine, CarveOption option);

/* Fills `info`, whose `size` must be set. Returns CARVE_ERROR_USAGE if it is not, or if this
 * library does not know the option. */
CARVE_API CarveStatus carve_option_info(CarveOption option, CarveOptionInfo *info);

CARVE_API CarveControls carve_default_controls(void);

/* Sets seven options at once or, if one of them is out of range, none. */
CARVE_API CarveStatus carve_set_controls(CarveEngine *engine, const CarveControls *controls);

/* Copies a mask, or with NULL drops it. It applies to the frames that are held too, except those
 * that exact mode has begun to carve. */
CARVE_API CarveStatus carve_set_mask(CarveEngine *engine, CarveMaskKind kind,
                                     const CarveMask *mask);

/* Adds a box to the next frame that is sent. It is followed from frame to frame, as a detected
 * CarveRegion is. A frame takes up to CARVE_MAX_REGIONS of these, and then those with the best
 * scores. */
CARVE_API CarveStatus carve_add_detection(CarveEngine *engine, const CarveDetection *detection);

/* Makes the engine's later work wait on the GPU for all that is now queued on a CUstream of its
 * context, where NULL is the default stream. It does not block. Call it before carve_send() with
 * the stream that writes the input, and before carve_receive() with any that may still use the
 * result's planes. It needs a configured engine with the CUDA back end. */
CARVE_API CarveStatus carve_await_stream(CarveEngine *engine, void *cuda_stream);

/* Queues a frame. The struct is copied, but the pixels are only borrowed: they must stay as they
 * are until the frame is received, skipped or flushed. NULL drains the queue: every frame that is
 * held becomes due, and once they are received the engine takes frames again. */
CARVE_API CarveStatus carve_send(CarveEngine *engine, const CarveFrame *frame);

/* Returns CARVE_OK if a frame is due, and else what carve_receive() would. It never blocks. */
CARVE_API CarveStatus carve_peek(const CarveEngine *engine);

/* Waits for the frame that is due, writes it to the caller's planes, and sets result->opaque. The
 * planes must not overlap an input that is held. */
CARVE_API CarveStatus carve_receive(CarveEngine *engine, CarveFrame *result);

/* Takes the frame that is due without rendering it, as a player does with one that is late, and
 * sets *opaque unless that is NULL. It returns what carve_receive() would. The frame is still
 * planned and recorded, so later results do not change. The calls that describe the last frame go
 * on describing the one that was last received.
 *
 * Exact mode saves the carving too, unless that has begun. It begins as soon as an unsteered frame
 * is sent, if frames are held or the back end is a GPU, and this call then waits for it. */
CARVE_API CarveStatus carve_skip(CarveEngine *engine, void **opaque);

/* The map of the frame that was last received, or of its first pane if it has several. It is valid
 * until the next call on the engine. */
CARVE_API const CarveMap *carve_last_map(const CarveEngine *engine);

/* How many panes the frame that was last received has, from 1 to CARVE_MAX_PANES; 0 before any. */
CARVE_API int carve_last_pane_count(const CarveEngine *engine);

/* Describes one of those in `info`, whose `size` must be set. Returns CARVE_ERROR_USAGE if it is
 * not, or if there is no such pane. */
CARVE_API CarveStatus carve_last_pane(const CarveEngine *engine, int index, CarvePaneInfo *info);

/* Returns the box of the output that holds a box of the input, with its edges rounded to the
 * nearest pixel. It is all zeros if less than a pixel of that box is left. */
CARVE_API CarveBox carve_map_box(const CarveMap *map, CarveBox box);

/* Turns a point of the output into the point of the input that it shows, both in pixels. */
CARVE_API void carve_map_back(const CarveMap *map, double *x, double *y);

/* Drops the frames that are held, and forgets the earlier ones, as is needed after a seek. On
 * return, the engine no longer reads their pixels. */
CARVE_API void carve_flush(CarveEngine *engine);

/* Makes a call that is carving on the CPU, or queueing seams for OpenCL, return soon. Sending and
 * receiving then return CARVE_INTERRUPTED until carve_flush(). This may be called from another
 * thread, during any call but carve_close(). */
CARVE_API void carve_interrupt(CarveEngine *engine);

/* The cause of the last error, as a sentence. It is valid until the next call on the engine. */
CARVE_API const char *carve_error(const CarveEngine *engine);

/* The back end that was last chosen, which is CARVE_BACKEND_AUTO only if opening failed. */
CARVE_API CarveBackend carve_active_backend(const CarveEngine *engine);

/* Describes that back end, as in "CPU (avx2, 8 threads)", and says why CUDA was passed over if it
 * was. The text is valid until the next call on the engine. */
CARVE_API const char *carve_describe(const CarveEngine *engine);

/* Tells whether CARVE_BACKEND_AUTO had to do without a GPU that the machine has, which users may
 * want to know. Returns CARVE_ERROR_MEMORY if the GPU had too little memory, and CARVE_ERROR_DEVICE
 * if it or its driver is too old or has failed. Otherwise it returns CARVE_OK, also if there is no
 * driver or no GPU, or if the CPU is merely faster.
 *
 * Unless `text` is NULL, *text is set to the cause as a sentence, or to "". It is valid until the
 * next call on the engine. */
CARVE_API CarveStatus carve_fallback_cause(const CarveEngine *engine, const char **text);

#endif /* __OPENCL_VERSION__ */

#ifdef __cplusplus
}
#endif

#endif
