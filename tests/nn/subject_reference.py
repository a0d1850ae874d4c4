#!/usr/bin/python3
"""subject_reference.py PROGRAM CACHE: compares the int8 network with a forward pass in floats.

The reference reads the original checkpoint, which is downloaded once to the file CACHE.
"""

import hashlib
import math
import os
import subprocess
import sys
import urllib.request
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "models"))
import subject  # noqa: E402

Array = npt.NDArray[Any]

PATCH, GRID, HEADS, LAYERS = 14, 37, 6, 12
SIZES = [(224, 126), (154, 84), (70, 112)]
# The sum of the absolute errors, as a share of the sum of the map.
MAX_ERROR = 0.12


def bicubic(n: int) -> Array:
    """The matrix that resizes a side of the position grid, as PyTorch does."""
    matrix = np.zeros((n, GRID), np.float32)
    for i in range(n):
        centre = (i + 0.5) * GRID / n - 0.5
        for j in range(math.floor(centre) - 1, math.floor(centre) + 3):
            curve = [1.25, -2.25, 0, 1] if abs(centre - j) <= 1 else [-0.75, 3.75, -6, 3]
            matrix[i, min(max(j, 0), GRID - 1)] += np.polyval(curve, abs(centre - j))
    return matrix


def class_attention(checkpoint: subject.Checkpoint, rgb: Array) -> Array:
    def tensor(name: str) -> Array:
        return checkpoint.tensor(name).astype(np.float32)

    def linear(x: Array, name: str) -> Any:
        return x @ tensor(f"{name}.weight").reshape(-1, x.shape[1]).T + tensor(f"{name}.bias")

    def norm(x: Array, name: str) -> Any:
        x = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-6)
        return x * tensor(f"{name}.weight") + tensor(f"{name}.bias")

    rows, columns = rgb.shape[0] // PATCH, rgb.shape[1] // PATCH
    n = rows * columns
    x = ((rgb / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]).astype(np.float32)
    x = x.reshape(rows, PATCH, columns, PATCH, 3).transpose(0, 2, 4, 1, 3).reshape(n, -1)
    table = tensor("embeddings.position_embeddings")[0]
    grid = bicubic(rows) @ table[1:].T.reshape(-1, GRID, GRID) @ bicubic(columns).T
    x = linear(x, "embeddings.patch_embeddings.projection") + grid.reshape(-1, n).T
    x = np.vstack([tensor("embeddings.cls_token")[0] + table[0], x])
    for layer in (f"encoder.layer.{i}" for i in range(LAYERS)):
        y = norm(x, f"{layer}.norm1")
        q, k, v = (
            np.stack(np.hsplit(linear(y, f"{layer}.attention.attention.{part}"), HEADS))
            for part in ("query", "key", "value")
        )
        scores = q @ k.swapaxes(1, 2) / math.sqrt(q.shape[2])
        attention: Array = np.exp(scores - scores.max(2, keepdims=True))
        attention /= attention.sum(2, keepdims=True)
        y = (attention @ v).swapaxes(0, 1).reshape(n + 1, -1)
        x += linear(y, f"{layer}.attention.output.dense") * tensor(f"{layer}.layer_scale1.lambda1")
        y = linear(norm(x, f"{layer}.norm2"), f"{layer}.mlp.fc1")
        y *= np.vectorize(math.erfc)(-y / math.sqrt(2)) / 2
        x += linear(y, f"{layer}.mlp.fc2") * tensor(f"{layer}.layer_scale2.lambda1")
    return np.asarray(attention[:, 0, 1:].mean(0))


def picture(width: int, height: int) -> Array:
    """A striped ball on a noisy gradient, in RGBx."""
    y, x = np.indices((height, width))
    rgbx = np.dstack([60 + y // 2, 150 - y // 3, 220 - y, x])
    ball = np.hypot(x - 0.6 * width, y - 0.55 * height) < min(width, height) / 4
    rgbx[ball] = np.dstack([220 + 0 * x, 40 + (x + y) // 8 % 2 * 160, x // 4, y])[ball]
    return np.asarray(rgbx + np.random.RandomState(1).randint(0, 16, rgbx.shape), np.uint8)


def fetch(cache: Path) -> bytes:
    if cache.exists() and hashlib.sha256(cache.read_bytes()).hexdigest() == subject.SHA256:
        return cache.read_bytes()
    with urllib.request.urlopen(subject.URL, timeout=60) as response:
        source: bytes = response.read()
    if hashlib.sha256(source).hexdigest() != subject.SHA256:
        sys.exit(f"{subject.URL} has the wrong checksum.")
    cache.write_bytes(source)
    return source


def main(program: str, cache: str) -> int:
    directory = os.environ.get("SEAMCARVE_MODELS")
    if not directory or not Path(directory, "subject.model").exists():
        print("1..1\nok 1 # SKIP there is no subject.model in $SEAMCARVE_MODELS")
        return 0
    checkpoint, failed = subject.Checkpoint(fetch(Path(cache))), False
    print(f"1..{len(SIZES)}")
    for number, (width, height) in enumerate(SIZES, 1):
        rgbx = picture(width, height)
        command = [program, "--run", str(width), str(height)]
        got = np.frombuffer(subprocess.check_output(command, input=rgbx.tobytes()), np.float32)
        expected = class_attention(checkpoint, rgbx[..., :3])
        error = np.abs(got - expected).sum() / expected.sum()
        verdict = "ok" if error <= MAX_ERROR else "not ok"
        failed |= verdict != "ok"
        print(f"# The error is {error:.3f}.\n{verdict} {number} agrees at {width}x{height}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
