/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvejson.h"

#include <string.h>

#include "gstseamcarveplanformat.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define WHITE_SPACE " \t\r\n"
/* json-glib starts its messages with this, and then gives the line and the column. */
#define PLACE_PREFIX "<data>:"

static gboolean fail_at(const gchar *text, const gchar *place, const gchar *cause, GError **error)
{
    guint line = 1;

    for (; text < place; text++)
        line += *text == '\n';
    return gst_seam_carve_plan_fail(error, "Line %u: %s", line, cause);
}

/* Returns the quote that closes a string, or NULL if its line has none. Escapes are overwritten,
 * because json-glib 1.6 aborts on some, and reads past the closing quote after others. */
static gchar *skip_string(gchar *quote)
{
    for (gchar *c = quote + 1; *c && *c != '\n'; c++) {
        if (*c == '"')
            return c;
        if (*c == '\\') {
            *c = '?';
            if (c[1] == '"' || c[1] == '\\')
                *++c = '?';
        }
    }
    return NULL;
}

/* Returns why a character outside strings is wrong, or NULL. Some versions of json-glib take these
 * forms. Comments and single quotes could hide brackets from screen(), and 010 would be 8. */
static const gchar *find_extension(const gchar *c)
{
    if (*c == '/' || *c == '#')
        return "JSON has no comments or fractions.";
    if (*c == '\'')
        return "JSON needs double quotes.";
    if (*c == '0' && g_ascii_isdigit(c[1]) && strchr(WHITE_SPACE ":,[-", c[-1]) &&
        !(c[-1] == '-' && g_ascii_tolower(c[-2]) == 'e'))
        return "A number in JSON cannot have a leading zero.";
    return NULL;
}

/* Checks that the text is one object within the limits, so that json-glib neither overflows the
 * stack nor runs out of memory. The rest of the syntax is left to json-glib. */
static gboolean screen(gchar *text, GError **error)
{
    gchar *c = text + strspn(text, WHITE_SPACE);
    guint depth = 0, n_values = 0;

    if (*c != '{')
        return gst_seam_carve_plan_fail(error, *c ? "It is not a JSON object, which starts with {."
                                                  : "It is empty.");
    do {
        const gchar *place = c, *cause = find_extension(c);

        if (!*c)
            cause = "The file ends before all brackets are closed.";
        else if (*c == '"' && !(c = skip_string(c)))
            cause = "A string has no closing quote.";
        else if ((*c == '{' || *c == '[') && ++depth > GST_SEAM_CARVE_PLAN_MAX_DEPTH)
            cause = "Brackets are nested too deeply.";
        if (cause)
            return fail_at(text, place, cause, error);
        depth -= *c == '}' || *c == ']';
        n_values += *c == '{' || *c == '[' || *c == ',';
        c++;
    } while (depth);

    c += strspn(c, WHITE_SPACE);
    return *c ? fail_at(text, c, "There is more text after the plan's closing bracket.", error)
              : gst_seam_carve_plan_check_size(0, n_values, 0, error);
}

/* json-glib keeps the last of two fields that have the same name. So if the brackets between two
 * shots were forgotten, the first would vanish. An object that does not grow with a field shows
 * that. */
typedef struct Repeats {
    guint sizes[GST_SEAM_CARVE_PLAN_MAX_DEPTH]; /* of the objects that are open */
    guint depth;
    guint line; /* of the first field that is repeated, or 0 */
} Repeats;

static void on_object_start(JsonParser *parser, Repeats *repeats)
{
    repeats->sizes[repeats->depth++] = 0;
}

static void on_object_member(JsonParser *parser, JsonObject *object, const gchar *name,
                             Repeats *repeats)
{
    if (++repeats->sizes[repeats->depth - 1] != json_object_get_size(object) && !repeats->line)
        repeats->line = json_parser_get_current_line(parser);
}

static void on_object_end(JsonParser *parser, JsonObject *object, Repeats *repeats)
{
    repeats->depth--;
}

JsonObject *gst_seam_carve_json_parse(const gchar *text, gsize length, GError **error)
{
    if (!g_utf8_validate_len(text, length, NULL)) {
        gst_seam_carve_plan_fail(error, "It is not text in UTF-8.");
        return NULL;
    }

    g_autofree gchar *copy = g_strndup(length ? text : "", length);
    gchar *json = copy + (g_str_has_prefix(copy, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
    g_autoptr(JsonParser) parser = json_parser_new();
    g_autoptr(GError) cause = NULL;
    Repeats repeats = {0};

    g_object_connect(parser, "signal::object-start", on_object_start, &repeats,
                     "signal::object-member", on_object_member, &repeats, "signal::object-end",
                     on_object_end, &repeats, NULL);
    if (!screen(json, error))
        return NULL;
    if (!json_parser_load_from_data(parser, json, -1, &cause)) {
        /* The message may quote a single byte of a character. */
        g_autofree gchar *message = g_utf8_make_valid(cause->message, -1);
        const gboolean has_place = g_str_has_prefix(message, PLACE_PREFIX);

        gst_seam_carve_plan_fail(error, "%s%s.", has_place ? "Line " : "",
                                 message + (has_place ? strlen(PLACE_PREFIX) : 0));
        return NULL;
    }
    if (repeats.line) {
        gst_seam_carve_plan_fail(error, "Line %u: An object has the same field twice.",
                                 repeats.line);
        return NULL;
    }
    return json_node_dup_object(json_parser_get_root(parser));
}
