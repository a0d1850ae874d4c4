"""Compares the face network with a forward pass in NumPy's doubles, and finds a real face."""

import os
import sys
from pathlib import Path

import harness
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

MODEL = Path(os.environ.get("SEAMCARVE_MODELS") or "/nonexistent", "faces.model")
PHOTOGRAPH = "/usr/share/matplotlib/mpl-data/sample_data/grace_hopper.jpg"
# The face's box, eyes, nose and corners of the mouth in that 512x600 photograph (model-labelled).
EDGES = np.array([[180, 120], [352, 332]])
LANDMARKS = np.array([[227, 193], [306, 194], [266, 238], [229, 268], [302, 269]])

# The network rounds to 12 bits after each ReLU, and the reference does not.
MAX_PIXEL_ERROR = 0.25
MAX_SCORE_ERROR = 5e-4
SCORE = 4  # its column in a list of faces


def photograph(filters, width, height):
    pixels = harness.decode(PHOTOGRAPH, f"-vf format=rgb24,{filters} -f rawvideo -pix_fmt rgb0")
    return np.frombuffer(pixels, np.uint8).reshape(height, width, 4)


def find_faces(rgbx, min_score):
    height, width, _ = rgbx.shape
    program = harness.BUILD / "tests/nn/find-faces"
    result = harness.run(program, width, height, min_score, input=rgbx.tobytes())
    assert result.returncode == 0, result.stderr
    return np.array(result.stdout.split(), float).reshape(-1, 15)


class Reference:
    """Takes the weights from the file in the order in which it needs them."""

    def __init__(self):
        self.rest = np.fromfile(MODEL, "<f4", offset=64).astype(float)

    def take(self, *shape):
        tensor, self.rest = np.split(self.rest, [np.prod(shape)])
        return tensor.reshape(shape)

    @staticmethod
    def windows(x):
        return sliding_window_view(np.pad(x, ((1, 1), (1, 1), (0, 0))), (3, 3), axis=(0, 1))

    @staticmethod
    def pool(x):
        return x.reshape(len(x) // 2, 2, -1, 2, x.shape[2]).max(axis=(1, 3))

    def linear_unit(self, x, n):
        x = self.take(n) + x @ self.take(x.shape[2], n)
        return self.take(n) + np.einsum("yxcij,ijc->yxc", self.windows(x), self.take(3, 3, n))

    def units(self, x, *channels):
        for n in channels:
            x = self.linear_unit(x, n).clip(0)
        return x

    def cells(self, rgbx):
        """Returns the face that each cell of each level proposes."""
        patches = self.windows(rgbx[..., :3].astype(float))[::2, ::2]
        x = self.take(16) + np.einsum("yxcij,ijco->yxo", patches, self.take(3, 3, 3, 16))
        x = self.units(self.pool(self.units(x.clip(0), 16)), 16, 32, 32, 64)
        pyramid = {}
        for stride in (8, 16, 32):
            x = pyramid[stride] = self.units(self.pool(x), 64, 64)

        faces, above = [], 0
        for stride in (32, 16, 8):
            x = self.units(pyramid[stride] + above, 64)
            above = x.repeat(2, axis=0).repeat(2, axis=1)
            logits, centre, log_size, marks = np.split(self.linear_unit(x, 16), [2, 4, 6], axis=2)
            corner = np.dstack(np.indices(x.shape[:2])[::-1])
            size = np.exp(log_size) * stride
            score = np.sqrt((1 / (1 + np.exp(-logits))).prod(axis=2))
            marks = (marks + np.tile(corner, 5)) * stride
            faces.append(np.dstack([(corner + centre) * stride - size / 2, size, score, marks]))
        assert not self.rest.size
        return np.concatenate([level.reshape(-1, 15) for level in faces])


def suppress(faces):
    kept = []
    for face in faces[np.argsort(-faces[:, SCORE])]:
        others = np.reshape(kept, (-1, 15))
        ends = np.minimum(others[:, :2] + others[:, 2:4], face[:2] + face[2:4])
        both = (ends - np.maximum(others[:, :2], face[:2])).clip(0).prod(axis=1)
        if (both / (others[:, 2:4].prod(axis=1) + face[2:4].prod() - both) <= 0.3).all():
            kept.append(face)
    return np.reshape(kept, (-1, 15))


def check_error(found, expected):
    assert found.shape == expected.shape, (found.shape, expected.shape)
    error = np.abs(found - expected)
    print(f"# {len(found)} faces: {error.max():.1e} pixels, {error[:, SCORE].max():.1e} of score")
    assert error.max() <= MAX_PIXEL_ERROR and error[:, SCORE].max() <= MAX_SCORE_ERROR


def faces_of_all_sizes():
    picture = photograph("crop=512:288:0:80", 512, 288).copy()
    picture[:150, :128] = photograph("scale=128:150", 128, 150)
    picture[200:275, 440:504] = photograph("scale=64:75", 64, 75)
    return picture


def test_faces_match_the_reference():
    picture = faces_of_all_sizes()
    cells = Reference().cells(picture)
    expected = suppress(cells[cells[:, SCORE] >= 0.5])
    assert len(expected) == 3
    check_error(find_faces(picture, 0.5), expected)


def test_weak_candidates_match_the_reference():
    """Their scores nearly tie, so each is compared with the nearest cell's, in any order."""
    noise = np.random.default_rng(1).integers(0, 256, (160, 96, 4), np.uint8)
    for picture in (faces_of_all_sizes(), photograph("scale=288:512", 288, 512), noise):
        cells, found = Reference().cells(picture), find_faces(picture, 0)
        assert len(found) > len(cells) / 20
        check_error(found, cells[[np.abs(cells - face).max(axis=1).argmin() for face in found]])


def test_a_real_face_is_found_with_its_landmarks():
    for width, height in ((512, 608), (256, 288), (128, 160), (864, 1024)):
        (face,) = find_faces(photograph(f"scale={width}:{height}", width, height), 0.5)
        scale = np.array([512 / width, 600 / height])
        edges = np.array([face[:2], face[:2] + face[2:4]])
        assert face[SCORE] > 0.85, face
        assert np.abs(edges * scale - EDGES).max() < 25, edges * scale
        assert np.abs(face[5:].reshape(5, 2) * scale - LANDMARKS).max() < 12, face


def test_the_rest_of_the_photograph_has_no_face():
    assert not len(find_faces(photograph("crop=512:224:0:376", 512, 224), 0.5))


if not MODEL.exists():
    print("1..1\nok 1 yunet_reference # SKIP there is no faces.model in $SEAMCARVE_MODELS")
    sys.exit()
harness.main(globals())
