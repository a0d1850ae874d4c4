/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarveplanreader.h"

#include <math.h>
#include <sys/stat.h>

#include "gstseamcarvejson.h"
#include "gstseamcarveplanformat.h"

#define FAIL gst_seam_carve_plan_fail

enum {
    LONGEST_QUOTE = 40, /* characters of a wrong value that an error repeats */
    MAX_WARNINGS = 10,  /* so that a program's mistake in every shot does not flood the bus */
};

/* An escape in a JSON string can give invalid UTF-8. */
static gchar *quote_of(const gchar *text)
{
    g_autofree gchar *valid = g_utf8_make_valid(text, -1);

    return g_utf8_substring(valid, 0, MIN(g_utf8_strlen(valid, -1), LONGEST_QUOTE));
}

/* This and as_array() take NULL for a field that is absent. */
static gboolean is_number(JsonNode *node)
{
    const GType type = node ? json_node_get_value_type(node) : G_TYPE_INVALID;
    return type == G_TYPE_INT64 || type == G_TYPE_DOUBLE;
}

static JsonArray *as_array(JsonNode *node)
{
    return node && JSON_NODE_HOLDS_ARRAY(node) ? json_node_get_array(node) : NULL;
}

static JsonObject *object_at(JsonArray *array, guint index, GError **error)
{
    JsonNode *node = json_array_get_element(array, index);

    if (JSON_NODE_HOLDS_OBJECT(node))
        return json_node_get_object(node);
    FAIL(error, "It must be an object, in curly brackets.");
    return NULL;
}

static gboolean read_time(gint64 *time, JsonObject *object, const gchar *field, GError **error)
{
    JsonNode *node = json_object_get_member(object, field);
    const gdouble seconds = is_number(node) ? json_node_get_double(node) : NAN;

    if (!(seconds >= 0 && seconds <= GST_SEAM_CARVE_PLAN_MAX_SECONDS))
        return FAIL(error, "\"%s\" must be a number of seconds, from 0 to %d.", field,
                    GST_SEAM_CARVE_PLAN_MAX_SECONDS);

    /* The nearest tick is taken if it is what was written, although the double may lie just below.
     */
    const gdouble per_second = (gdouble)GST_SECOND / GST_SEAM_CARVE_PLAN_TICK,
                  nearest = round(seconds * per_second);
    *time = ((gint64)nearest - (nearest / per_second > seconds)) * GST_SEAM_CARVE_PLAN_TICK;
    return TRUE;
}

static gboolean read_area(CarveArea *area, JsonObject *object, const gchar *field, GError **error)
{
    gdouble *const shares[] = {&area->x, &area->y, &area->width, &area->height};
    JsonArray *array = as_array(json_object_get_member(object, field));
    gboolean is_read = array && json_array_get_length(array) == G_N_ELEMENTS(shares);

    for (guint i = 0; i < G_N_ELEMENTS(shares) && is_read; i++) {
        JsonNode *node = json_array_get_element(array, i);

        is_read = is_number(node);
        *shares[i] = is_read ? json_node_get_double(node) : 0;
    }
    return is_read || FAIL(error, "\"%s\" must be four numbers, as [x, y, width, height].", field);
}

static gboolean read_layout(CarveLayout *layout, JsonObject *shot, GError **error)
{
    JsonNode *node = json_object_get_member(shot, "layout");

    if (!node)
        return TRUE;
    if (json_node_get_value_type(node) != G_TYPE_STRING)
        return FAIL(error, "\"layout\" must be \"auto\", \"window\", \"stack\" or \"fit\".");

    const gchar *name = json_node_get_string(node);
    *layout = gst_seam_carve_layout_named(name);
    if (*layout != CARVE_LAYOUT_SINGLE)
        return TRUE;
    g_autofree gchar *quote = quote_of(name);
    return FAIL(error, "\"layout\" must be \"auto\", \"window\", \"stack\" or \"fit\", not \"%s\".",
                quote);
}

/* Sets the pane's keys, which `memory` then owns. */
static gboolean read_keys(CarveShotPane *pane, JsonArray *array, GPtrArray *memory, GError **error)
{
    const guint n = array ? json_array_get_length(array) : 0;

    if (n < 1 || n > CARVE_MAX_KEYS)
        return FAIL(error, "\"keys\" must be an array of 1 to %d keys.", CARVE_MAX_KEYS);

    CarveKey *keys = g_new(CarveKey, n);
    g_ptr_array_add(memory, keys);
    pane->keys = keys;
    pane->n_keys = (gint)n;
    for (guint i = 0; i < n; i++) {
        JsonObject *key = object_at(array, i, error);

        if (!key || !read_time(&keys[i].time, key, "time", error) ||
            !read_area(&keys[i].from, key, "from", error)) {
            g_prefix_error(error, "Key %u: ", i + 1);
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean read_pane(CarveShotPane *pane, JsonObject *object, const CarveShot *shot,
                          GPtrArray *memory, GError **error)
{
    JsonNode *keys = json_object_get_member(object, "keys");

    pane->to = (CarveArea){0, 0, 1, 1};
    if ((shot->n_panes > 1 || json_object_has_member(object, "to")) &&
        !read_area(&pane->to, object, "to", error))
        return FALSE;
    if (json_object_has_member(object, "from") == (keys != NULL))
        return FAIL(error, "It must have either \"from\" or \"keys\".");
    if (keys)
        return read_keys(pane, as_array(keys), memory, error);

    CarveKey *key = g_new(CarveKey, 1);
    g_ptr_array_add(memory, key);
    pane->keys = key;
    pane->n_keys = 1;
    key->time = shot->start;
    return read_area(&key->from, object, "from", error);
}

/* Sets the shot's panes, which `memory` then owns. */
static gboolean read_panes(CarveShot *shot, JsonObject *object, GPtrArray *memory, GError **error)
{
    JsonNode *node = json_object_get_member(object, "panes");
    JsonArray *array = as_array(node);

    /* As unknown fields, these would be ignored, and the shot would do nothing. */
    if (!node && (json_object_has_member(object, "from") || json_object_has_member(object, "keys")))
        return FAIL(error,
                    "\"from\" and \"keys\" belong to a pane, as in \"panes\": [{\"from\": ...}].");
    if (!node)
        return TRUE;
    if (!array || json_array_get_length(array) > CARVE_MAX_PANES)
        return FAIL(error, "\"panes\" must be an array of up to %d panes.", CARVE_MAX_PANES);

    CarveShotPane *panes = g_new0(CarveShotPane, CARVE_MAX_PANES);
    g_ptr_array_add(memory, panes);
    shot->panes = panes;
    shot->n_panes = (gint)json_array_get_length(array);
    for (gint i = 0; i < shot->n_panes; i++) {
        JsonObject *pane = object_at(array, i, error);

        if (!pane || !read_pane(&panes[i], pane, shot, memory, error)) {
            g_prefix_error(error, "Pane %d: ", i + 1);
            return FALSE;
        }
    }
    return TRUE;
}

/* Returns the first of the sorted `starts` that is later than `time`. */
static gint64 next_start(const GArray *starts, gint64 time)
{
    guint low = 0, high = starts->len;

    while (low < high) {
        const guint middle = (low + high) / 2;

        if (g_array_index(starts, gint64, middle) > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low < starts->len ? g_array_index(starts, gint64, low) : GST_SEAM_CARVE_PLAN_FOR_EVER;
}

static gboolean read_start(gint64 *start, JsonObject *shot, GError **error)
{
    *start = 0;
    return !json_object_has_member(shot, "start") || read_time(start, shot, "start", error);
}

static gboolean add_shot(CarveEngine *engine, JsonObject *object, const GArray *starts,
                         GstSeamCarvePlanSummary *summary, GError **error)
{
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    CarveShot shot = {sizeof shot};

    if (!read_start(&shot.start, object, error))
        return FALSE;
    shot.end = next_start(starts, shot.start);
    if ((json_object_has_member(object, "end") && !read_time(&shot.end, object, "end", error)) ||
        !read_layout(&shot.layout, object, error) || !read_panes(&shot, object, memory, error))
        return FALSE;
    summary->has_panes |= shot.n_panes > 0;
    summary->has_layouts |= !shot.n_panes && shot.layout != CARVE_LAYOUT_SINGLE;
    return carve_add_shot(engine, &shot) == CARVE_OK || FAIL(error, "%s", carve_error(engine));
}

/* Puts the shot's number, and its start if that is known, before the cause. Returns FALSE. */
static gboolean name_shot(JsonArray *shots, guint index, GError **error)
{
    JsonObject *shot = object_at(shots, index, NULL);
    JsonNode *start = shot ? json_object_get_member(shot, "start") : NULL;
    gchar seconds[G_ASCII_DTOSTR_BUF_SIZE];

    if (is_number(start))
        g_prefix_error(
            error, "Shot %u, at %s s: ", index + 1,
            g_ascii_formatd(seconds, sizeof seconds, "%.12g", json_node_get_double(start)));
    else
        g_prefix_error(error, "Shot %u: ", index + 1);
    return FALSE;
}

/* Returns the first unknown field of a shot that has neither a layout nor panes, or NULL. Such a
 * shot does nothing, so the field is probably misspelt. */
static const gchar *find_misspelt_field(JsonObject *shot)
{
    static const gchar *const known[] = {"start", "end", "panes", "note", NULL};
    JsonArray *panes = as_array(json_object_get_member(shot, "panes"));

    if (json_object_has_member(shot, "layout") || (panes && json_array_get_length(panes)))
        return NULL;

    g_autoptr(GList) fields = json_object_get_members(shot);
    for (const GList *field = fields; field; field = field->next)
        if (!g_strv_contains(known, field->data))
            return field->data;
    return NULL;
}

static void check_spelling(JsonArray *shots, guint index, GstSeamCarvePlanSummary *summary)
{
    const gchar *field = find_misspelt_field(json_array_get_object_element(shots, index));

    if (!field || (summary->warnings && summary->warnings->len == MAX_WARNINGS))
        return;

    g_autofree gchar *quote = quote_of(field);
    g_autoptr(GError) warning = NULL;
    FAIL(&warning, "\"%s\" is not a known field, and the shot has no \"layout\" or \"panes\".",
         quote);
    name_shot(shots, index, &warning);
    if (!summary->warnings)
        summary->warnings = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(summary->warnings, g_strdup(warning->message));
}

static gint compare_times(gconstpointer a, gconstpointer b)
{
    const gint64 *first = a, *second = b;
    return (*first > *second) - (*first < *second);
}

static gboolean add_shots(CarveEngine *engine, JsonArray *shots, GstSeamCarvePlanSummary *summary,
                          GError **error)
{
    const guint n = json_array_get_length(shots);
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(gint64));

    for (guint i = 0; i < n; i++) {
        JsonObject *shot = object_at(shots, i, error);
        gint64 start;

        if (!shot || !read_start(&start, shot, error))
            return name_shot(shots, i, error);
        g_array_append_val(starts, start);
    }
    g_array_sort(starts, compare_times);
    for (guint i = 0; i < n; i++) {
        if (!add_shot(engine, json_array_get_object_element(shots, i), starts, summary, error))
            return name_shot(shots, i, error);
        check_spelling(shots, i, summary);
    }
    return TRUE;
}

static gboolean check_version(JsonObject *plan, GError **error)
{
    JsonNode *node = json_object_get_member(plan, "version");
    const gdouble version = is_number(node) ? json_node_get_double(node) : 0;

    if (version > GST_SEAM_CARVE_PLAN_VERSION)
        return FAIL(error, "Its version is later than %d, so it needs a newer seamcarve.",
                    GST_SEAM_CARVE_PLAN_VERSION);
    return version == GST_SEAM_CARVE_PLAN_VERSION ||
           FAIL(error, "It must have \"version\": %d.", GST_SEAM_CARVE_PLAN_VERSION);
}

static gboolean read_aspect(gdouble *aspect, JsonObject *plan, GError **error)
{
    JsonNode *node = json_object_get_member(plan, "aspect");

    *aspect = is_number(node) ? json_node_get_double(node) : 0;
    return !node || (*aspect > 0 && isfinite(*aspect)) ||
           FAIL(error, "\"aspect\" must be a number above 0, such as 0.5625 for 9:16.");
}

static gboolean read_plan(CarveEngine *engine, const gchar *text, gsize length,
                          GstSeamCarvePlanSummary *summary, GError **error)
{
    g_autoptr(JsonObject) plan = gst_seam_carve_json_parse(text, length, error);

    if (!plan || !check_version(plan, error) || !read_aspect(&summary->aspect, plan, error))
        return FALSE;

    JsonArray *shots = as_array(json_object_get_member(plan, "shots"));
    if (!shots)
        return FAIL(error, "It must have an array named \"shots\".");
    return gst_seam_carve_plan_check_size(length, 0, json_array_get_length(shots), error) &&
           add_shots(engine, shots, summary, error);
}

void gst_seam_carve_plan_summary_clear(GstSeamCarvePlanSummary *summary)
{
    g_clear_pointer(&summary->warnings, g_ptr_array_unref);
}

gboolean gst_seam_carve_plan_read_text(CarveEngine *engine, const gchar *text, gsize length,
                                       GError **error)
{
    GstSeamCarvePlanSummary summary = {0};
    const gboolean is_read = read_plan(engine, text, length, &summary, error);

    gst_seam_carve_plan_summary_clear(&summary);
    return is_read;
}

gboolean gst_seam_carve_plan_read_file(CarveEngine *engine, const gchar *location,
                                       GstSeamCarvePlanSummary *summary, GError **error)
{
    g_autofree gchar *text = NULL;
    struct stat status;
    gsize length;

    /* This comes first, as opening a FIFO would block, and a device may have no end. */
    if (stat(location, &status))
        return gst_seam_carve_plan_fail_with_errno(error);
    if (!S_ISREG(status.st_mode))
        return FAIL(error, "It is not a file.");
    /* Files in /proc claim to be empty, and may have no end either. */
    if (!status.st_size)
        return FAIL(error, "It is empty.");
    return gst_seam_carve_plan_check_size(status.st_size, 0, 0, error) &&
           g_file_get_contents(location, &text, &length, error) &&
           read_plan(engine, text, length, summary, error);
}
