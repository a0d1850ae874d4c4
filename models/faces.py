"""Converts YuNet's weights to the order that carve/nn/yunet.c describes.

They come from its authors' Python package, yuface (BSD-3-Clause), as arrays of floats in an x86-64
library. That library is only read as data, and never loaded, so this works on any host.
"""

import io
import struct
import zipfile

import numpy as np
import numpy.typing as npt

NAME = "faces"
VERSION = 1
REQUIREMENT = "yuface==2023.5.1"
# These make pip choose the same wheel, whatever the host and its Python are.
WHEEL_TAGS = {
    "platform": "manylinux2014_x86_64",
    "implementation": "cp",
    "python-version": "3.11",
    "abi": "cp311",
}
SHA256 = "fd03270a672da75b89809a2c999d5728ef19c6e701408a4d0bc9c00480c864a0"
LIBRARY = "yuface/libfacedetection.so"

Floats = npt.NDArray[np.float32]

N_LEVELS = 3
N_STAGES = 6  # of the backbone
HEAD_PARTS = ("cls", "obj", "bbox", "kps")
DEPTHWISE_TAPS = 9
STEM_TAPS = 27
SHORT_BITS = 12  # as in carve/nn/conv_dsp.h

ELF_SECTION_TABLE = struct.Struct("<40xQ12xH")  # its offset, and the number of sections
ELF_SECTION = struct.Struct("<4xI8xQQQI20x")  # type, address, offset, size, linked section
ELF_SYMBOL = struct.Struct("<I2xHQQ")  # name, section, address, size
ELF_DYNAMIC_SYMBOLS = 11  # a type of section


def read_arrays(library: bytes) -> dict[str, Floats]:
    """Returns the exported weights and biases of a little-endian ELF64 library, by name."""
    table, n_sections = ELF_SECTION_TABLE.unpack_from(library)
    sections = list(ELF_SECTION.iter_unpack(library[table:][: n_sections * ELF_SECTION.size]))
    _, _, symbols, length, link = next(s for s in sections if s[0] == ELF_DYNAMIC_SYMBOLS)
    names = sections[link][2]

    arrays = {}
    for at, section, address, size in ELF_SYMBOL.iter_unpack(library[symbols:][:length]):
        name = library[names + at : library.index(0, names + at)].decode()
        if name.endswith(("_weight", "_bias")):
            _, base, offset, _, _ = sections[section]
            arrays[name] = np.frombuffer(library, "<f4", size // 4, offset + address - base)
    return arrays


def shorten(values: Floats) -> Floats:
    """Rounds to SHORT_BITS significant bits."""
    fraction, exponent = np.frexp(values)
    digits = np.rint(fraction * 2**SHORT_BITS)
    return np.asarray(np.ldexp(digits, exponent - SHORT_BITS), np.float32)


def stem(arrays: dict[str, Floats]) -> list[Floats]:
    """The source pads each filter to 32 taps, and takes blue first."""
    bias = arrays["backbone__model0_pw_bias"]
    taps = arrays["backbone__model0_pw_weight"].reshape(len(bias), -1).T[:STEM_TAPS]
    return [bias, shorten(taps).reshape(DEPTHWISE_TAPS, -1, len(bias))[:, ::-1]]


def unit(arrays: dict[str, Floats], *parts: str) -> list[Floats]:
    """Joins units that read the same map into one, which has the channels of them all."""

    def tensors(part: str) -> list[Floats]:
        bias = arrays[f"{part}_pw_bias"]
        return [
            bias,
            shorten(arrays[f"{part}_pw_weight"]).reshape(len(bias), -1).T,
            arrays[f"{part}_dw_bias"],
            arrays[f"{part}_dw_weight"].reshape(DEPTHWISE_TAPS, -1),
        ]

    return [np.hstack(alike) for alike in zip(*map(tensors, parts), strict=True)]


def convert(source: bytes) -> list[Floats]:
    """Takes the wheel."""
    arrays = read_arrays(zipfile.ZipFile(io.BytesIO(source)).read(LIBRARY))
    tensors = stem(arrays) + unit(arrays, "backbone__model0_dp")
    for stage in range(1, N_STAGES):
        tensors += unit(arrays, f"backbone__model{stage}_dp1")
        tensors += unit(arrays, f"backbone__model{stage}_dp2")
    for level in reversed(range(N_LEVELS)):
        tensors += unit(arrays, f"neck__lateral_convs__{level}")
        tensors += unit(arrays, *(f"bbox_head__multi_level_{p}__{level}" for p in HEAD_PARTS))
    return tensors
