/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/detect/detector_set.h"

/* The slowest comes first, so that its job starts first. */
static const CarveDetector *const detectors[CARVE_N_DETECTORS] = {
    &carve_subject_detector,
    &carve_face_detector,
    &carve_text_detector,
    &carve_bar_detector,
};

static CarveStatus add(CarveDetectorSet *set, const CarveDetector *detector, bool is_named,
                       const char *directory, CarveLog *log)
{
    CarveModelFile *file = NULL;
    const CarveStatus status =
        detector->model ? carve_model_open(&file, detector->model, directory, log) : CARVE_OK;

    if (status != CARVE_OK)
        return status;
    if (file || !detector->model) {
        set->detectors[set->count] = detector;
        set->files[set->count++] = file;
    } else if (is_named) {
        return carve_fail(log, CARVE_ERROR_MODEL,
                          "The %s detector needs %s.model, which is not %s%.100s%s. Run "
                          "seamcarve-install-models to get it.",
                          detector->name, detector->model->name, directory ? "in \"" : "installed",
                          directory ? directory : "", directory ? "\"" : "");
    } else {
        set->missing |= detector->flag;
        carve_log(log, CARVE_LOG_WARNING,
                  "The %s detector is off, since its model is not installed. Run "
                  "seamcarve-install-models to get it.",
                  detector->name);
    }
    return CARVE_OK;
}

CarveStatus carve_detector_set_open(CarveDetectorSet *set, unsigned flags, CarveMode mode,
                                    const char *directory, CarveLog *log)
{
    const bool takes_all = flags & CARVE_DETECT_AUTO && mode != CARVE_MODE_EXACT;
    unsigned unknown = flags & ~(unsigned)CARVE_DETECT_AUTO;
    CarveStatus status = CARVE_OK;

    for (int i = 0; i < CARVE_N_DETECTORS; i++)
        unknown &= ~(unsigned)detectors[i]->flag;
    if (unknown)
        return carve_fail(log, CARVE_ERROR_USAGE, "There are no detectors with the flags %#x.",
                          unknown);

    for (int i = 0; i < CARVE_N_DETECTORS && status == CARVE_OK; i++)
        if (takes_all || flags & detectors[i]->flag)
            status = add(set, detectors[i], flags & detectors[i]->flag,
                         directory && *directory ? directory : NULL, log);
    if (status != CARVE_OK)
        carve_detector_set_close(set);
    return status;
}

void carve_detector_set_close(CarveDetectorSet *set)
{
    for (int i = 0; i < set->count; i++)
        carve_model_close(set->files[i]);
    *set = (CarveDetectorSet){0};
}

CarveSize carve_fit_area(CarveSize frame, int area, int unit, int min_side)
{
    const int longer = carve_max(frame.width, frame.height),
              shorter = carve_min(frame.width, frame.height);
    const int units = area / (unit * unit), min_units = carve_div_up(min_side, unit);
    const int n_short = carve_max((int)lrint(sqrt((double)units * shorter / longer)), min_units);
    const int n_long =
        carve_clamp(carve_min(units / n_short, (int)lrint((double)n_short * longer / shorter)),
                    min_units, CARVE_MAX_DETECTOR_SIDE / unit);
    const CarveSize size = {unit * n_long, unit * n_short};

    return frame.width >= frame.height ? size : carve_transposed(size);
}

bool carve_same_detectors(const CarveDetectorSet *a, const CarveDetectorSet *b)
{
    bool are_same = a->count == b->count;

    for (int i = 0; i < a->count && are_same; i++)
        are_same = a->detectors[i] == b->detectors[i] && a->files[i] == b->files[i];
    return are_same;
}
