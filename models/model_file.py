"""Writes the model files that carve/nn/model.h describes."""

import struct
from collections.abc import Iterable
from typing import Any

import numpy as np
import numpy.typing as npt

ALIGNMENT = 64


def pack(name: str, version: int, tensors: Iterable[npt.NDArray[Any]]) -> bytes:
    """Returns a whole file. Each tensor keeps its type, and is stored in C order."""
    parts = [t.astype(t.dtype.newbyteorder("<")).tobytes() for t in tensors]
    weights = b"".join(part + bytes(-len(part) % ALIGNMENT) for part in parts)
    words = np.frombuffer(weights, "<u8")
    checksum = int((words * np.arange(1, 2 * len(words), 2, dtype=np.uint64)).sum())
    header = struct.pack("<8sII32sQQ", b"SEAMCARV", 1, version, name.encode(), len(weights), checksum)
    return header + weights
