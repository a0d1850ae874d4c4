"""The command finds faces, and explains what is wrong with its models."""

import os
import statistics
from pathlib import Path

from harness import COMMAND, convert, decode, main, make, need_model, run, video
from inputs import turned

# A photograph of Grace Hopper, from Debian's python-matplotlib-data.
PORTRAIT = "/usr/share/matplotlib/mpl-data/sample_data/grace_hopper.jpg"
INSTALLER = "seamcarve-install-models"


def face_mismatch(name, width, face):
    """How far the last frame is from showing `face` undistorted, at the column where it fits best.

    The result is the mean absolute difference of luma, from 0 to 255.
    """
    frame = decode(name, "-pix_fmt gray -f rawvideo")[-width * 240:]
    return min(
        statistics.fmean(abs(level - frame[y * width + left + x])
                         for y, row in face.items() for x, level in enumerate(row))
        for left in range(width - len(face[100]) + 1))


def make_scene(background="null"):
    """Writes in.mp4, whose background has passed a filter, and returns some rows of its face."""
    need_model("faces")
    # A grey portrait near the edge of a colourful picture, where the cues rate it low.
    layout = (f"[0]{background}[back];[1]crop=320:400:100:40,scale=128:160,hue=s=0[face];"
              "[back][face]overlay=500:40")
    result = run("ffmpeg", "-f", "lavfi", "-i", "testsrc2=s=640x240:d=0.6:r=25", "-i", PORTRAIT,
                 "-filter_complex", layout, "-pix_fmt", "yuv420p", "in.mp4")
    assert result.returncode == 0, result.stderr
    frame = decode("in.mp4", "-pix_fmt gray -f rawvideo")[-640 * 240:]
    return {y: frame[y * 640 + 536:y * 640 + 592] for y in range(100, 160, 4)}


def test_a_face_is_kept_unless_the_detectors_are_off():
    face = make_scene()
    for width, mode in ((320, "steady"), (240, "reframe")):
        assert f"{mode} mode on" in convert("in.mp4", "plain.mp4", "-f", "--width", width).stdout
        convert("in.mp4", "faces.mp4", "-f", "--width", width, "--faces")
        assert run(COMMAND, "in.mp4", "default.mp4", "-f", "--width", width).returncode == 0
        plain, kept, default = (face_mismatch(f"{name}.mp4", width, face)
                                for name in ("plain", "faces", "default"))
        assert kept < 10 and default < 10 and plain > 20, (mode, kept, default, plain)


def test_exact_mode_keeps_a_face_only_if_asked_to():
    face = make_scene("noise=alls=100")  # Exact mode would take flat areas first.
    words = ["--width", 160, "--mode", "exact", "--duration", 0.12]
    assert not run(COMMAND, "in.mp4", "plain.mp4", *words).stderr
    assert run(COMMAND, "in.mp4", "faces.mp4", *words, "--faces").returncode == 0
    plain, kept = (face_mismatch(name, 160, face) for name in ("plain.mp4", "faces.mp4"))
    assert kept < 10 and plain > 20, (kept, plain)


def test_a_turned_video_is_turned_only_once():
    """It must come out as the same pixels do when they are stored upright."""
    face = make_scene()
    # Without the tags, the colours would be guessed from the stored height.
    lossless = "-qp 0 -colorspace bt709 -color_primaries bt709 -color_trc bt709".split()
    run("ffmpeg", "-i", "in.mp4", *lossless, "upright.mov")
    words = ["--force", "--width", 320, "--faces", "--lookahead", 0]
    convert("upright.mov", "expected.mp4", *words)
    assert face_mismatch("expected.mp4", 320, face) < 10
    for matrix, turn in (((0, -1, 1, 0), "transpose=clock"), ((-1, 0, 0, -1), "hflip,vflip")):
        run("ffmpeg", "-y", "-i", "in.mp4", "-vf", turn, *lossless, "stored.mov")
        convert(turned("stored.mov", "turned.mov", matrix), "out.mp4", *words)
        assert video("out.mp4") == (320, 240, 15)
        assert decode("out.mp4", "-f framecrc") == decode("expected.mp4", "-f framecrc"), turn


def test_a_still_gets_real_seams_where_they_suit_it():
    need_model("faces")
    need_model("subject")
    os.mkdir("empty")
    for mode, words in (("exact", ["--aspect", "1:1"]), ("exact", ["--width", "50%"]),
                        ("reframe", ["--width", "40%"]), ("steady", ["--size", "50%"]),
                        ("steady", ["--width", "110%"]),
                        ("steady", ["--aspect", "1:1", "--strength", 0.5]),
                        ("steady", ["--aspect", "1:1", "--detect", "none"]),
                        ("steady", ["--aspect", "1:1", "--model-directory", "empty"])):
        result = run(COMMAND, PORTRAIT, "out.png", "--force", *words, text=True)
        assert f"{mode} mode on" in result.stdout, (words, result)


def without_models(*words):
    os.makedirs("models", exist_ok=True)
    return run(COMMAND, "--width", 100, "--model-directory", "models", *words, text=True)


def test_missing_models_are_named_once():
    inputs = [make("a.mp4"), make("b.mp4"), make("c.mp4")]
    for words in (["a.mp4", "out.mp4", "--quiet"], ["--output-dir", "out", "--jobs", 2, *inputs]):
        result = without_models(*words)
        (line,) = result.stderr.splitlines()
        assert result.returncode == 0 and '"faces" or "subject"' in line and INSTALLER in line
    assert video("out.mp4") == video("out/c.mp4") == (100, 90, 25)

    for words in (["--detect", "text,bars"], ["--detect=bars+text"], ["--mode", "exact"]):
        result = without_models("a.mp4", "out.mp4", "-f", *words)
        assert (result.returncode, result.stderr) == (0, ""), words


def check_refused(cause, *words):
    result = without_models("in.mp4", "out.mp4", *words)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1 and cause in line and INSTALLER in line, (words, line)
    assert sorted(os.listdir()) == ["in.mp4", "models"]


def test_a_detector_that_is_named_needs_its_model():
    make("in.mp4")
    check_refused("face", "--faces")
    check_refused("face", "--faces", "--mode", "exact")
    check_refused("face", "--faces", "--detect", "bars")
    check_refused("face", "--detect", "faces,text")
    check_refused("subject", "--detect", "text+subject")
    Path("models/faces.model").write_text("Not a model.\n" * 10)
    check_refused("is not a seamcarve model")


main(globals())
