/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Chooses how a source's pictures are carved and written, and names what that loses. */

#ifndef TOOLS_RECIPE_H
#define TOOLS_RECIPE_H

#include "tools/source.h"

/* It is the same for every shape. */
typedef struct Recipe {
    const Container *container;
    const Codec *codec;
    Pixels carved, encoded;
    gint ground;     /* as in Source */
    GBytes *profile; /* the ICC profile to write, or NULL */
} Recipe;

/* `container` is NULL if no file is written. */
Recipe recipe_choose(Job *job, const Source *source, const Container *container);
void recipe_clear(Recipe *recipe);

/* Whether every frame is wanted, rather than only the first. */
gboolean recipe_holds_motion(const Recipe *recipe);

#endif
