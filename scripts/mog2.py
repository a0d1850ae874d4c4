#!/usr/bin/python3
"""Compare the background model with OpenCV's MOG2: scripts/mog2.py BUILD_FOLDER [VIDEO].

Needs Debian's python3-opencv, and opencv-doc for the default video.
"""

import subprocess
import sys
import time

import cv2
import numpy as np

SIZE = (128, 96)  # the cells of a 768x576 frame
WARM_UP = 100  # frames
VTEST = "/usr/share/doc/opencv-doc/examples/data/vtest.avi"


def main(build: str, path: str = VTEST) -> None:
    """Print the agreement, and the time of each on one thread."""
    cv2.setNumThreads(1)
    video = cv2.VideoCapture(path)
    frames = []
    while (frame := video.read()[1]) is not None:
        frames.append(cv2.resize(frame, SIZE, interpolation=cv2.INTER_AREA))
    if len(frames) <= WARM_UP:
        sys.exit(f"{path} does not have over {WARM_UP} frames.")

    mog2 = cv2.createBackgroundSubtractorMOG2(detectShadows=False)
    start = time.perf_counter()
    masks = [mog2.apply(frame) for frame in frames]
    their_ms = 1e3 * (time.perf_counter() - start) / len(frames)

    cells = np.zeros((len(frames), SIZE[1], SIZE[0], 4), np.uint8)
    full_range = np.array([cv2.cvtColor(frame, cv2.COLOR_BGR2YCrCb) for frame in frames])
    cells[..., :3] = full_range[..., [0, 2, 1]] * (219 / 255) + 16.5
    step = 1 / video.get(cv2.CAP_PROP_FPS)
    command = [f"{build}/tests/bench/bench-background", *map(str, SIZE), str(step)]
    result = subprocess.run(command, input=cells.tobytes(), capture_output=True, check=True)

    ours = np.frombuffer(result.stdout, np.uint8).reshape(cells.shape[:3])[WARM_UP:] > 0
    theirs = np.array(masks)[WARM_UP:] > 0
    f1 = 2 * (ours & theirs).sum() / (ours.sum() + theirs.sum())
    print(f"F1 {f1:.3f}; {float(result.stderr):.3f} ms a frame, and MOG2 {their_ms:.3f} ms")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
