/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Landmarks jitter by more than lips move, so they only say where to start. A patch of the last
 * picture is then matched in this one by a diamond search over place and tilt, and the mean
 * absolute difference that remains is its change. Noise, light and a turn of the head also change
 * the bridge of the nose, which neither talks nor blinks, so that is taken off the mouth's change.
 */

#include "carve/detect/mouths.h"

enum {
    PATCH_AREA = CARVE_PATCH_SIDE * CARVE_PATCH_SIDE,
    GREEN = 1, /* the byte of a pixel that stands for its luma */
    BLUR = 3,  /* pixels of the box filter, which hides the aliasing of the scaled picture */
    N_STEP_SIZES = 4,
    MOVES_PER_SIZE = 2,
};

/* These lengths are in heights of the face. The search's step is halved from size to size. */
static const float patch_side = 0.22f, first_step = 0.04f;
static const float max_travel = 0.5f; /* of a mouth from one picture to the next */
/* The radians that the search turns a patch for a step of one such height. */
static const float turn_per_step = 3;
/* The bridge of the nose is this share of the way from the eyes to the mouth. */
static const float bridge_place = 0.35f;
/* The share of the bridge's change that is taken off the mouth's. A talker's whole face moves. */
static const float bridge_weight = 0.5f;
/* Levels that are added to a mouth's contrast, so that noise on a dim face is not speech. */
static const float contrast_floor = 8;
/* A mouth goes from silent to talking between these changes, as shares of its contrast. */
static const float speech_ramp[] = {0.08f, 0.18f};

/* Where a patch is. `across` is as in CarveFacePose. */
typedef struct Place {
    CarveVector middle, across;
} Place;

/* Moves a point by `u` along `across`, and by `v` along that turned a quarter clockwise. */
static CarveVector moved(CarveVector point, CarveVector across, float u, float v)
{
    return (CarveVector){point.x + u * across.x - v * across.y,
                         point.y + u * across.y + v * across.x};
}

static CarveVector bridge_of(const CarveFacePose *pose)
{
    return (CarveVector){pose->eyes.x + bridge_place * (pose->mouth.x - pose->eyes.x),
                         pose->eyes.y + bridge_place * (pose->mouth.y - pose->eyes.y)};
}

/* The mean of a box of BLUR pixels a side around a point, which is first moved inside the picture.
 */
static float level_at(CarvePlane rgbx, CarveVector point)
{
    const float left = carve_clampf(point.x - BLUR / 2.0f, 0, (float)(rgbx.width - BLUR - 1)),
                top = carve_clampf(point.y - BLUR / 2.0f, 0, (float)(rgbx.height - BLUR - 1));
    const int x = (int)left, y = (int)top;
    const float fx = left - (float)x, fy = top - (float)y;
    float sum = 0;

    CARVE_UNROLL
    for (int j = 0; j <= BLUR; j++) {
        const uint8_t *green = carve_row(rgbx, y + j) + x * sizeof(CarvePixel) + GREEN;
        int whole = 0;

        for (int i = 0; i < BLUR; i++)
            whole += green[i * sizeof(CarvePixel)];

        const float row = (float)whole + fx * (float)(green[BLUR * sizeof(CarvePixel)] - green[0]);
        sum += j == 0 ? (1 - fy) * row : j == BLUR ? fy * row : row;
    }
    return sum / (BLUR * BLUR);
}

static CarveFacePatch patch_at(CarvePlane rgbx, Place place)
{
    CarveFacePatch patch;
    float sum = 0;

    for (int i = 0; i < PATCH_AREA; i++) {
        const float u = carve_centred(i % CARVE_PATCH_SIDE, CARVE_PATCH_SIDE) * patch_side / 2,
                    v = carve_centred(i / CARVE_PATCH_SIDE, CARVE_PATCH_SIDE) * patch_side / 2;

        patch.levels[i] = level_at(rgbx, moved(place.middle, place.across, u, v));
        sum += patch.levels[i];
    }
    for (int i = 0; i < PATCH_AREA; i++)
        patch.levels[i] -= sum / PATCH_AREA;
    return patch;
}

static float mean_difference(const CarveFacePatch *a, CarveFacePatch b)
{
    float sum = 0;

    for (int i = 0; i < PATCH_AREA; i++)
        sum += fabsf(a->levels[i] - b.levels[i]);
    return sum / PATCH_AREA;
}

/* The least difference between a patch and the picture near a place. */
static float change_of(const CarveFacePatch *patch, CarvePlane rgbx, Place place)
{
    static const struct {
        float u, v, turn;
    } moves[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    float least = mean_difference(patch, patch_at(rgbx, place));

    for (int size = 0; size < N_STEP_SIZES; size++) {
        const float step = first_step / (float)(1 << size);
        bool has_moved = true;

        for (int n = 0; n < MOVES_PER_SIZE && has_moved; n++) {
            has_moved = false;
            for (size_t i = 0; i < sizeof moves / sizeof *moves; i++) {
                const Place next = {
                    moved(place.middle, place.across, moves[i].u * step, moves[i].v * step),
                    moved(place.across, place.across, 0, moves[i].turn * step * turn_per_step)};
                const float difference = mean_difference(patch, patch_at(rgbx, next));

                if (difference < least) {
                    least = difference;
                    place = next;
                    has_moved = true;
                }
            }
        }
    }
    return least;
}

static float height_of(const CarveFacePose *pose)
{
    return sqrtf(carve_square(pose->across.x) + carve_square(pose->across.y));
}

static bool is_mouth_in_sight(const CarveFacePose *pose, CarvePlane rgbx)
{
    const float reach = height_of(pose) * patch_side / 2;

    return pose->mouth.x >= reach && pose->mouth.x <= (float)rgbx.width - reach &&
           pose->mouth.y >= reach && pose->mouth.y <= (float)rgbx.height - reach;
}

/* Returns the face of the last picture whose mouth was nearest, or NULL if none was near. */
static const CarveSeenFace *find_face(const CarveMouths *mouths, const CarveFacePose *pose)
{
    const CarveSeenFace *nearest = NULL;
    float least = carve_square(max_travel * height_of(pose));

    for (const CarveSeenFace *f = mouths->faces; f < mouths->faces + mouths->count; f++) {
        const float distance = carve_square(f->pose.mouth.x - pose->mouth.x) +
                               carve_square(f->pose.mouth.y - pose->mouth.y);

        if (distance < least) {
            least = distance;
            nearest = f;
        }
    }
    return nearest;
}

/* The search starts from the old size and tilt, as a head changes those less than landmarks do. */
static float speech_of(const CarveSeenFace *last, CarvePlane rgbx, const CarveFacePose *pose)
{
    const float mouth = change_of(&last->mouth, rgbx, (Place){pose->mouth, last->pose.across}),
                bridge =
                    change_of(&last->bridge, rgbx, (Place){bridge_of(pose), last->pose.across}),
                contrast = mean_difference(&last->mouth, (CarveFacePatch){0});

    return carve_ramp((mouth - bridge_weight * bridge) / (contrast + contrast_floor), speech_ramp);
}

void carve_watch_mouths(CarveMouths *mouths, CarvePlane rgbx, const CarveFacePose *poses, int n,
                        float *speech)
{
    for (int i = 0; i < n; i++) {
        const CarveSeenFace *last = find_face(mouths, &poses[i]);
        speech[i] =
            last && is_mouth_in_sight(&poses[i], rgbx) ? speech_of(last, rgbx, &poses[i]) : 0;
    }
    mouths->count = n;
    for (int i = 0; i < n; i++)
        mouths->faces[i] =
            (CarveSeenFace){poses[i], patch_at(rgbx, (Place){poses[i].mouth, poses[i].across}),
                            patch_at(rgbx, (Place){bridge_of(&poses[i]), poses[i].across})};
}
