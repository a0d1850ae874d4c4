/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes an option of each property of the element. */

#ifndef TOOLS_PROPERTIES_H
#define TOOLS_PROPERTIES_H

#include <gst/gst.h>

/* Adds the options, each of which calls `parse`. The strings that they point to are added to
 * `texts`, which must outlive the group. */
void properties_add_options(GOptionGroup *group, GOptionArgFunc parse, GPtrArray *texts);

/* Reads a property's value from an option, and keeps it in `values`. Regions add up. */
gboolean properties_parse(GstStructure *values, const gchar *property, const gchar *option,
                          const gchar *text, GError **error);

/* Whether `text`, which was just parsed, is a bare number of nanoseconds that is too small to be
 * meant, as in --lookahead 2. */
gboolean properties_is_tiny_time(const GstStructure *values, const gchar *property,
                                 const gchar *text);

/* Returns the value of a string property, or NULL if there is none or it is empty. */
const gchar *properties_text(const GstStructure *values, const gchar *property);

void properties_apply(const GstStructure *values, GstElement *element);

#endif
