/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/render/scaler.h"

enum {
    FILTER_BYTES = sizeof(int16_t) * CARVE_N_FILTERS * CARVE_FILTER_SIZE,
    /* A crop at a multiple of this many pixels falls between chroma samples, in both fields. */
    CROP_STEP = 4,
    /* With fewer lines of the source than this, a mesh would bend in visible steps. */
    MIN_MESH_LINES = 8 * CARVE_MAP_ROWS,
    /* A sample that has taps of its own costs about this many of one in a sum of whole rows. */
    OWN_TAPS_COST = 6,
};

/* The rendering of one pane. */
typedef struct Job {
    const CarveScaler *scaler;
    const CarvePane *pane;
    const CarveFormatInfo *format;
    CarveFilterKind filter;
    CarveDevicePlane filters;
    bool interlaced;
    CarveSize in, out; /* of the whole source, and of the pane */
    CarveBox reach;    /* what is read of the source */
} Job;

static CarveSize size_of(CarveBox box)
{
    return (CarveSize){box.width, box.height};
}

static int start_of(CarveBox box, CarveAxis axis)
{
    return axis == CARVE_AXIS_X ? box.x : box.y;
}

/* Returns the axis that leaves the smaller picture if it goes first. */
static CarveAxis smaller_first(CarveSize in, CarveSize out)
{
    return out.width * in.height < in.width * out.height ? CARVE_AXIS_X : CARVE_AXIS_Y;
}

static CarveSize intermediate_size(CarveSize in, CarveSize out, CarveAxis first)
{
    return first == CARVE_AXIS_X ? (CarveSize){out.width, in.height}
                                 : (CarveSize){in.width, out.height};
}

static size_t intermediate_bytes(const CarveConfig *config, bool any_panes)
{
    const CarveSize in = config->in, out = config->out;

    if (!any_panes)
        return in.width == out.width || in.height == out.height
                   ? 0
                   : carve_image_memory(config->format,
                                        intermediate_size(in, out, smaller_first(in, out)));

    const CarveSize largest = {carve_max(in.width, out.width), carve_max(in.height, out.height)};
    const size_t x_first = carve_image_memory(config->format,
                                              intermediate_size(largest, out, CARVE_AXIS_X)),
                 y_first = carve_image_memory(config->format,
                                              intermediate_size(largest, out, CARVE_AXIS_Y));
    return x_first > y_first ? x_first : y_first;
}

void carve_scaler_reserve(CarveScaler *s, CarveWorkspace *workspace, CarveDevice *device,
                          bool any_panes)
{
    s->device = device;
    s->intermediate_bytes = intermediate_bytes(device->config, any_panes);
    s->intermediate = carve_take_device_bytes(&workspace->device, s->intermediate_bytes);
    s->mesh = carve_take_mirror(workspace, (CarveSize){sizeof(CarveMesh), 1}, 1);
    for (CarveFilterKind kind = 0; kind < CARVE_N_FILTER_KINDS; kind++) {
        const int bytes = any_panes || kind == CARVE_FILTER_LANCZOS ? FILTER_BYTES : 0;

        s->filters[kind].weights =
            carve_take_device_plane(&workspace->device, (CarveSize){bytes, 1}, 1);
        s->filters[kind].is_uploaded = false;
    }
}

static CarveDevicePlane uploaded_filters(CarveScaler *s, CarveFilterKind kind)
{
    if (!s->filters[kind].is_uploaded)
        s->device->ops->upload(s->device,
                               (CarveMirror){carve_bytes_plane(carve_filters(kind), FILTER_BYTES),
                                             s->filters[kind].weights});
    s->filters[kind].is_uploaded = true;
    return s->filters[kind].weights;
}

static bool is_carved(const CarvePane *pane, CarveAxis axis)
{
    return pane->has_mesh && axis == pane->axis;
}

static bool changes(const Job *job, CarveAxis axis)
{
    return is_carved(job->pane, axis) || !carve_is_whole(job->pane->from[axis]) ||
           carve_length(job->out, axis) != carve_length(job->in, axis);
}

/* Returns how many pixels of the source the pane shows along an axis. */
static double shown_length(const Job *job, CarveAxis axis)
{
    return (job->pane->from[axis].end - job->pane->from[axis].begin) * carve_length(job->in, axis);
}

/* Returns a bound on the source pixels that one pixel of the pane covers along an axis. */
static double greatest_scale(const Job *job, CarveAxis axis)
{
    const CarvePane *pane = job->pane;
    int32_t step = (int32_t)(shown_length(job, axis) * CARVE_ONE / CARVE_KNOTS);

    for (int row = 0; row < CARVE_MAP_ROWS && is_carved(pane, axis); row++)
        for (int i = 0; i < CARVE_KNOTS; i++)
            step = carve_max(step, pane->mesh[row][i + 1] - pane->mesh[row][i]);
    /* Rounding can put two knots a little farther apart. */
    return fmin((step + 2.0) * CARVE_KNOTS / CARVE_ONE / carve_length(job->out, axis),
                CARVE_MAX_SIDE);
}

/* Returns the source pixels along an axis that hold every tap of every plane. */
static CarveSpan reach_along(const Job *job, CarveAxis axis)
{
    const CarveWindow from = job->pane->from[axis];
    const int length = carve_length(job->in, axis);
    const double scale = greatest_scale(job, axis);
    const int n_taps = carve_filter_taps(carve_filter_level((int32_t)(scale * CARVE_ONE) + 2));
    /* The last chroma sample of a field can lie up to one of its own widths outside the pane. */
    const int n_samples = n_taps / 2 + (int)scale + 2;
    int log_step = 0;

    for (int i = 0; i < job->format->n_planes; i++)
        log_step = carve_max(log_step, axis == CARVE_AXIS_X ? job->format->planes[i].log_x
                                                            : job->format->planes[i].log_y);

    const int margin = n_samples << (log_step + (axis == CARVE_AXIS_Y && job->interlaced));
    return (CarveSpan){
        carve_max((int)(from.begin * length) - margin, 0) / CROP_STEP * CROP_STEP,
        carve_min(carve_round_up((int)ceil(from.end * length) + margin, CROP_STEP), length)};
}

/* Estimates the work of making a picture of `size` by a pass along an axis. */
static double pass_cost(const Job *job, CarveAxis axis, CarveSize size)
{
    const double n_taps =
        fmax(2 * shown_length(job, axis) / carve_length(job->out, axis), CARVE_MIN_TAPS);
    const bool sums_rows = axis == CARVE_AXIS_Y && !is_carved(job->pane, axis);

    return n_taps * carve_area(size) * (sums_rows ? 1 : OWN_TAPS_COST);
}

static double cost_with_first(const Job *job, CarveAxis first)
{
    return pass_cost(job, first, intermediate_size(size_of(job->reach), job->out, first)) +
           pass_cost(job, carve_other_axis(first), job->out);
}

static CarveAxis first_axis(const Job *job)
{
    const CarvePane *pane = job->pane;
    const CarveAxis across = carve_other_axis(pane->axis);

    /* For such a pane there is room even without `any_panes`, but only in this order. */
    if (carve_same_size(job->out, job->scaler->device->config->out) &&
        carve_is_whole(pane->from[across]))
        return smaller_first(job->in, job->out);
    if (pane->has_mesh && shown_length(job, across) < MIN_MESH_LINES)
        return across;
    return cost_with_first(job, CARVE_AXIS_X) < cost_with_first(job, CARVE_AXIS_Y) ? CARVE_AXIS_X
                                                                                   : CARVE_AXIS_Y;
}

/* The mesh counts from the edge of job->reach. */
static void upload_mesh(const Job *job, CarveAxis axis)
{
    const CarveScaler *s = job->scaler;
    CarveMesh *mesh = (CarveMesh *)s->mesh.host.data;
    const int32_t start = start_of(job->reach, axis) * CARVE_ONE;

    carve_pane_mesh(*mesh, job->pane, job->in, axis);
    for (int row = 0; row < CARVE_MAP_ROWS; row++)
        for (int i = 0; i <= CARVE_KNOTS; i++)
            (*mesh)[row][i] -= start;
    s->device->ops->upload(s->device, s->mesh);
}

/* For a plane over whose `length` luma pixels the mesh takes `n_steps`. */
static CarveSiting siting(const Job *job, int plane, CarveAxis axis, int n_steps, double length)
{
    const CarveConfig *config = job->scaler->device->config;
    const bool is_x = axis == CARVE_AXIS_X, cosited = is_x ? config->cosited_x : config->cosited_y;
    const int log_step = is_x ? job->format->planes[plane].log_x : job->format->planes[plane].log_y;

    return (CarveSiting){log_step, cosited ? 1 : 1 << log_step,
                         (int64_t)(ldexp(n_steps, 31) / length)};
}

static CarveDevicePlane field_of(CarveDevicePlane plane, int parity)
{
    plane.offset += parity * plane.stride;
    plane.stride *= 2;
    plane.height = (plane.height + 1 - parity) / 2;
    return plane;
}

static CarveResampleCall call_for_field(CarveResampleCall call, int parity)
{
    call.src = field_of(call.src, parity);
    call.dst = field_of(call.dst, parity);
    call.params.along.offset += 2 * parity << call.params.along.log_step;
    call.params.along.log_step++;
    return call;
}

static void resample_axis(const Job *job, CarveAxis axis, const CarveDeviceImage *dst,
                          const CarveDeviceImage *src, bool is_last)
{
    const CarveScaler *s = job->scaler;
    const CarveAxis across = carve_other_axis(axis);
    const bool vertical = axis == CARVE_AXIS_Y, uniform = !is_carved(job->pane, axis);
    /* The rows of a mesh span the pane. Before the last pass, that is only some of the lines. */
    double first_line = 0, n_lines = carve_length(job->out, across);
    CarveResampleCall calls[CARVE_MAX_RESAMPLED];
    int n_calls = 0;

    if (!is_last && !uniform) {
        first_line = job->pane->from[across].begin * carve_length(job->in, across) -
                     start_of(job->reach, across);
        n_lines = shown_length(job, across);
    }
    upload_mesh(job, axis);
    for (int i = 0; i < job->format->n_planes; i++) {
        const CarveSiting lines = siting(job, i, across, uniform ? 0 : CARVE_MAP_ROWS - 1, n_lines);
        const CarveResampleCall call = {
            .src = src->planes[i],
            .dst = dst->planes[i],
            .mesh = s->mesh.device,
            .filters = job->filters,
            .params = {.n_channels = job->format->planes[i].n_channels,
                       .depth = job->format->depth,
                       .vertical = vertical,
                       .is_uniform = uniform,
                       .along = siting(job, i, axis, CARVE_KNOTS, carve_length(job->out, axis)),
                       .across = lines,
                       .rows_before_mesh = (int64_t)(2 * first_line * (double)lines.scale),
                       .filter = job->filter},
        };

        if (vertical && job->interlaced && call.src.height > 1)
            for (int parity = 0; parity < carve_min(2, call.dst.height); parity++)
                calls[n_calls++] = call_for_field(call, parity);
        else
            calls[n_calls++] = call;
    }
    s->device->ops->resample(s->device, calls, n_calls);
}

static CarveDeviceImage crop_image(CarveDeviceImage image, const CarveFormatInfo *format,
                                   CarveBox box)
{
    for (int i = 0; i < format->n_planes; i++)
        image.planes[i] = carve_device_crop(image.planes[i], carve_plane_box(format, i, box));
    return image;
}

static bool resample_both_axes(const Job *job, const CarveDeviceImage *dst,
                               const CarveDeviceImage *src)
{
    const CarveAxis first = first_axis(job);
    const CarveSize size = intermediate_size(size_of(job->reach), job->out, first);
    CarveDeviceArena room = job->scaler->intermediate;
    CarveDeviceImage intermediate = {.n_planes = job->format->n_planes};

    for (int i = 0; i < intermediate.n_planes; i++) {
        const CarveBox box =
            carve_plane_box(job->format, i, (CarveBox){0, 0, size.width, size.height});
        intermediate.planes[i] =
            carve_take_device_plane(&room, size_of(box), src->planes[i].pixel_size);
    }
    if (room.used - job->scaler->intermediate.used > job->scaler->intermediate_bytes)
        return false;
    resample_axis(job, first, &intermediate, src, false);
    resample_axis(job, carve_other_axis(first), dst, &intermediate, true);
    return true;
}

bool carve_scale_pane(CarveScaler *s, const CarvePane *pane, CarveScaling scaling,
                      const CarveDeviceImage *output, const CarveDeviceImage *source)
{
    Job job = {s,
               pane,
               scaling.format,
               scaling.filter,
               uploaded_filters(s, scaling.filter),
               scaling.interlaced,
               carve_device_size(source->planes[0]),
               size_of(pane->to)};
    const CarveSpan x = reach_along(&job, CARVE_AXIS_X), y = reach_along(&job, CARVE_AXIS_Y);

    job.reach = (CarveBox){x.begin, y.begin, x.end - x.begin, y.end - y.begin};

    const CarveDeviceImage src = crop_image(*source, job.format, job.reach),
                           dst = crop_image(*output, job.format, pane->to);
    if (changes(&job, CARVE_AXIS_X) && changes(&job, CARVE_AXIS_Y))
        return resample_both_axes(&job, &dst, &src);
    resample_axis(&job, changes(&job, CARVE_AXIS_Y) ? CARVE_AXIS_Y : CARVE_AXIS_X, &dst, &src,
                  true);
    return true;
}
