/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Reads a model file, which scripts/install-models writes. All of it is little-endian:
 *
 *     bytes  0 to  7   "SEAMCARV"
 *            8 to 11   the version of this header, which is 1
 *           12 to 15   the version of the network's weights
 *           16 to 47   the network's name, padded with zeros
 *           48 to 55   the size of the weights in bytes, a multiple of 64
 *           56 to 63   their checksum: the sum of each 64-bit word i times 2 i + 1, modulo 2^64
 *           64 on      the weights: tensors in the network's order, each padded to 64 bytes
 */

#ifndef CARVE_NN_MODEL_H
#define CARVE_NN_MODEL_H

#include "carve/base/log.h"

/* What a network expects of its file. */
typedef struct CarveModelSpec {
    const char *name; /* the file is NAME.model */
    uint32_t version; /* changes whenever the order or the meaning of the weights does */
    size_t (*bytes)(void);
} CarveModelSpec;

typedef struct CarveModelFile CarveModelFile;

/* Loads a model from `directory`. If that is NULL or empty, it is $SEAMCARVE_MODELS, or else the
 * first seamcarve/models in the XDG data folders that has the file. Those who open the same file
 * share its weights, from any thread. If there is no such file, this sets *file to NULL and returns
 * CARVE_OK. */
CarveStatus carve_model_open(CarveModelFile **file, const CarveModelSpec *spec,
                             const char *directory, CarveLog *log);

/* Takes NULL. */
void carve_model_close(CarveModelFile *file);

/* They are aligned to 64 bytes, and must not be written. Their checksum is right, but they may
 * still hold any values. */
const void *carve_model_weights(const CarveModelFile *file);

#endif
