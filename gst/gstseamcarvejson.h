/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Parses the JSON of a plan file with json-glib, after refusing what that cannot be trusted with.
 */

#ifndef GST_SEAM_CARVE_JSON_H
#define GST_SEAM_CARVE_JSON_H

#include <json-glib/json-glib.h>

/* Returns the object that the text holds, or NULL with `error` set. The text needs no terminator.
 * Escapes in its strings are not decoded, as no name or value in a plan needs one. */
JsonObject *gst_seam_carve_json_parse(const gchar *text, gsize length, GError **error);

#endif
