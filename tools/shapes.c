/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/shapes.h"

#include <math.h>
#include <string.h>

#include "carve/carve.h"

#define LIMIT G_STRINGIFY(CARVE_MAX_SIDE)

static void clear_shape(gpointer shape)
{
    g_free(((Shape *)shape)->label);
}

GArray *shapes_new(void)
{
    GArray *shapes = g_array_new(FALSE, TRUE, sizeof(Shape));

    g_array_set_clear_func(shapes, clear_shape);
    return g_array_set_size(shapes, 1);
}

static gboolean is_whole(Length length)
{
    return length.is_percent ? length.value >= 0 : length.value == floor(length.value);
}

static gboolean read_side(Length *side, const gchar **text)
{
    *side = read_length(text);
    return is_whole(*side) && side->value > 0 && side->value <= CARVE_MAX_SIDE;
}

static gboolean read_width(Shape *shape, const gchar *text)
{
    return read_side(&shape->width, &text) && !*text;
}

static gboolean read_height(Shape *shape, const gchar *text)
{
    return read_side(&shape->height, &text) && !*text;
}

/* One percentage serves both sides. */
static gboolean read_size(Shape *shape, const gchar *text)
{
    if (!read_side(&shape->width, &text))
        return FALSE;
    shape->height = shape->width;
    return *text ? strchr("xX:", *text) && read_height(shape, text + 1) : shape->width.is_percent;
}

static gboolean read_aspect(Shape *shape, const gchar *text)
{
    gdouble ratio = read_number(&text);

    if (*text && strchr("xX:/", *text)) {
        text++;
        ratio /= read_number(&text);
    }
    if (*text || !(fabs(log(ratio)) <= log(CARVE_MAX_SIDE)))
        return FALSE;
    gst_util_double_to_fraction(ratio, &shape->aspect_n, &shape->aspect_d);
    return TRUE;
}

static gchar *label_for(const gchar *item)
{
    GString *label = g_string_new(item);

    g_string_replace(label, "%", "pc", 0);
    return g_strdelimit(g_string_free(label, FALSE), ":/X", 'x');
}

/* Makes a shape for each item, like the one that there is. Returns what is wrong, or NULL. */
static const gchar *multiply(GArray *shapes, gchar **items)
{
    const Shape model = g_array_index(shapes, Shape, 0);

    if (shapes->len > 1)
        return "one value, as only one option can hold a list";
    g_array_set_size(shapes, g_strv_length(items));
    for (guint i = 0; i < shapes->len; i++) {
        Shape *shape = &g_array_index(shapes, Shape, i);

        *shape = model;
        shape->label = label_for(g_strstrip(items[i]));
        for (guint j = 0; j < i; j++)
            if (g_str_equal(shape->label, g_array_index(shapes, Shape, j).label))
                return "a list without repeats";
    }
    return NULL;
}

gboolean shapes_apply(GArray *shapes, const gchar *option, const gchar *text, GError **error)
{
    static const struct {
        const gchar *prefix;
        gboolean (*read)(Shape *shape, const gchar *text);
        const gchar *wanted;
    } kinds[] = {
        {"--width", read_width, "1 to " LIMIT " pixels, or a share such as 75%"},
        {"--height", read_height, "1 to " LIMIT " pixels, or a share such as 75%"},
        {"--size", read_size, "a size such as 1080x1920 or 50%x100%, up to " LIMIT " a side"},
        {"--aspect", read_aspect, "a ratio such as 9:16"},
    };
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    const gboolean is_list = g_strv_length(items) > 1;
    const gchar *wanted = is_list ? multiply(shapes, items) : NULL;
    gsize kind = 0;

    while (!g_str_has_prefix(option, kinds[kind].prefix))
        kind++;
    for (guint i = 0; !wanted && i < shapes->len; i++)
        if (!kinds[kind].read(&g_array_index(shapes, Shape, i), is_list ? items[i] : text))
            wanted = kinds[kind].wanted;
    return !wanted || refuse(error, option, text, wanted);
}

static gint side_for(Length side, gint input)
{
    return side.value ? MAX(length_in_pixels(side, input), 1) : 0;
}

GstVideoRectangle shape_size(const Shape *shape, gint width, gint height)
{
    const GstSeamCarveSize size = {side_for(shape->width, width), side_for(shape->height, height),
                                   shape->aspect_n, shape->aspect_d};

    return gst_seam_carve_size_for(&size, width, height);
}

gchar *shape_name(const Shape *shape, const gchar *path)
{
    if (!path || !shape->label)
        return g_strdup(path);

    const gchar *dot = strrchr(path, '.');
    const gchar *extension = dot && !strchr(dot, G_DIR_SEPARATOR) ? dot : "";
    return g_strdup_printf("%.*s-%s%s", (gint)(strlen(path) - strlen(extension)), path,
                           shape->label, extension);
}

gboolean read_box(Box *box, const gchar *text)
{
    const gboolean size_is_first = strchr(text, '+') != NULL;
    const gchar *separators = size_is_first ? "x++" : ",,,";
    Length *const parts[] = {&box->x, &box->y, &box->width, &box->height};

    for (gint i = 0; i < 4; i++) {
        Length *part = parts[(i + 2 * size_is_first) % 4];

        text += strspn(text, " ");
        *part = read_length(&text);
        if (!is_whole(*part) || *text++ != separators[i])
            return FALSE;
    }
    return box->width.value > 0 && box->height.value > 0;
}

/* In per cent, the far edge is what is rounded, so that 50%,0,50%,100% stays within any picture. */
static gint extent(Length start, Length length, gint side)
{
    if (!start.is_percent || !length.is_percent)
        return length_in_pixels(length, side);
    return length_in_pixels((Length){start.value + length.value, TRUE}, side) -
           length_in_pixels(start, side);
}

GstVideoRectangle box_within(const Box *box, gint width, gint height)
{
    if (!box->width.value)
        return (GstVideoRectangle){0, 0, width, height};
    return (GstVideoRectangle){length_in_pixels(box->x, width), length_in_pixels(box->y, height),
                               extent(box->x, box->width, width),
                               extent(box->y, box->height, height)};
}
