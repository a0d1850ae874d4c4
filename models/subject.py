"""Converts DINOv2-small (Meta AI, Apache-2.0) to the int8 weights that carve/nn/dinov2.c reads.

The result is the same on every machine: it takes only arithmetic that IEEE 754 defines exactly,
and adds in a fixed order.
"""

import json
import struct
from typing import Any

import numpy as np
import numpy.typing as npt

NAME = "subject"
VERSION = 1
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
URL = f"https://huggingface.co/facebook/dinov2-small/resolve/{REVISION}/model.safetensors"
SHA256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"

LAYERS = 12
# The layout of a CarveMatrix, from carve/nn/transformer_dsp.h.
PANEL = 32
QUAD = 4
MAX_WEIGHT = 127
# The network was trained on colours from 0 to 1, less ImageNet's mean, over its deviation.
MEAN = np.array([0.485, 0.456, 0.406])
DEVIATION = np.array([0.229, 0.224, 0.225])
MID_GREY = 128
# This is log2(e) over the root of a head's 64 channels, so that softmax can take powers of two.
QUERY_GAIN = 1.4426950408889634 / 8
# These keep a channel that is all zeros from being divided by.
MIN_SPREAD = 1e-3
MIN_MAGNITUDE = 1e-12

Floats = npt.NDArray[np.float64]
Tensors = list[npt.NDArray[Any]]


class Checkpoint:
    """The tensors in a safetensors file, which must all be float32."""

    def __init__(self, source: bytes) -> None:
        (length,) = struct.unpack_from("<Q", source)
        self.index = json.loads(source[8 : 8 + length])
        self.data = memoryview(source)[8 + length :]

    def tensor(self, name: str) -> Floats:
        begin, end = self.index[name]["data_offsets"]
        values = np.frombuffer(self.data[begin:end], "<f4")
        return values.reshape(self.index[name]["shape"]).astype(np.float64)

    def affine(self, name: str, gain: Floats | float = 1.0) -> tuple[Floats, Floats]:
        """Returns a layer's weight and bias, with each output multiplied by its gain."""
        return (self.tensor(f"{name}.weight").T * gain).T, self.tensor(f"{name}.bias") * gain


def sum_rows(values: Floats) -> Floats:
    """Adds one row after another. The order of NumPy's own sum depends on its build."""
    total = np.zeros(values.shape[1:])
    for row in values:
        total += row
    return total


def matrix(weight: Floats, bias: Floats) -> Tensors:
    """Quantises a linear layer, which has a row of `weight` for each output, to a CarveMatrix."""
    pairs = weight[:, 0::2] + weight[:, 1::2]
    peak = np.maximum(np.abs(weight).max(axis=1), np.abs(pairs).max(axis=1))
    scale = np.maximum(peak, MIN_MAGNITUDE) / MAX_WEIGHT
    codes = np.rint(weight / scale[:, None]).astype(np.int8)
    panels = codes.reshape(len(codes) // PANEL, PANEL, -1, QUAD).transpose(0, 2, 1, 3)
    total = scale * codes.sum(axis=1, dtype=np.int64)
    return [panels, *(values.astype(np.float32) for values in (scale, total, bias))]


def normalised(norm: tuple[Floats, Floats], *linears: tuple[Floats, Floats]) -> Tensors:
    """Converts a layer norm and the linear layers that read it.

    A few channels are far larger than the rest, and would leave those few of the 256 levels. As in
    SmoothQuant, each channel is scaled until it is as large as the weights that it meets. Its size
    is judged from the norm's gain and bias, so that no pictures are needed.
    """
    gain, bias = norm
    weights = np.concatenate([weight for weight, _ in linears])
    spread = np.sqrt(gain * gain + bias * bias) + MIN_SPREAD
    magnitude = np.sqrt(sum_rows(weights * weights) / len(weights)) + MIN_MAGNITUDE
    shift = np.sqrt(spread / magnitude)
    tensors: Tensors = [(gain / shift).astype(np.float32), (bias / shift).astype(np.float32)]
    for weight, offset in linears:
        tensors += matrix(weight * shift, offset)
    return tensors


def embedding(checkpoint: Checkpoint) -> Tensors:
    """Converts the patch embedding so that it takes RGBx bytes, less MID_GREY, as they are."""
    weight, bias = checkpoint.affine("embeddings.patch_embeddings.projection")
    weight = weight.transpose(0, 2, 3, 1) / DEVIATION
    bias = bias + sum_rows((weight * (MID_GREY / 255 - MEAN)).reshape(len(bias), -1).T)
    rgbx = np.pad(weight / 255, ((0, 0), (0, 0), (0, 0), (0, 1)))
    positions = checkpoint.tensor("embeddings.position_embeddings")[0]
    class_token = checkpoint.tensor("embeddings.cls_token")[0, 0] + positions[0]
    return [
        class_token.astype(np.float32),
        positions[1:].astype(np.float32),
        *matrix(rgbx.reshape(len(bias), -1), bias),
    ]


def layer(checkpoint: Checkpoint, index: int) -> Tensors:
    """Converts a layer. Of the last one, only the queries and keys are needed."""

    def affine(name: str, gain: Floats | float = 1.0) -> tuple[Floats, Floats]:
        return checkpoint.affine(f"encoder.layer.{index}.{name}", gain)

    def layer_scale(number: int) -> Floats:
        return checkpoint.tensor(f"encoder.layer.{index}.layer_scale{number}.lambda1")

    query, key = affine("attention.attention.query", QUERY_GAIN), affine("attention.attention.key")
    if index == LAYERS - 1:
        return normalised(affine("norm1"), query, key)
    return [
        *normalised(affine("norm1"), query, key, affine("attention.attention.value")),
        *matrix(*affine("attention.output.dense", layer_scale(1))),
        *normalised(affine("norm2"), affine("mlp.fc1")),
        *matrix(*affine("mlp.fc2", layer_scale(2))),
    ]


def convert(source: bytes) -> list[npt.NDArray[Any]]:
    """Returns the tensors for model_file.pack(), from the file at URL."""
    checkpoint = Checkpoint(source)
    return embedding(checkpoint) + [t for i in range(LAYERS) for t in layer(checkpoint, i)]
