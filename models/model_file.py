"""Writes and checks the model files that carve/nn/model.h describes."""

import struct
from collections.abc import Iterable
from typing import Any

import numpy as np
import numpy.typing as npt

ALIGNMENT = 64
HEADER = struct.Struct("<8sII32sQQ")


def header(name: str, version: int, weights: bytes) -> bytes:
    words = np.frombuffer(weights, "<u8")
    checksum = int((words * np.arange(1, 2 * len(words), 2, dtype=np.uint64)).sum())
    return HEADER.pack(b"SEAMCARV", 1, version, name.encode(), len(weights), checksum)


def pack(name: str, version: int, tensors: Iterable[npt.NDArray[Any]]) -> bytes:
    """Returns a whole file. Each tensor keeps its type, and is stored in C order."""
    parts = [t.astype(t.dtype.newbyteorder("<")).tobytes() for t in tensors]
    weights = b"".join(part + bytes(-len(part) % ALIGNMENT) for part in parts)
    return header(name, version, weights) + weights


def is_intact(name: str, version: int, file: bytes) -> bool:
    """Says whether a file is whole and undamaged, and holds this version of this network."""
    weights = file[HEADER.size :]
    if not weights or len(weights) % ALIGNMENT:
        return False
    return file.startswith(header(name, version, weights))
