"""Runs the command on files that ffmpeg makes, and reports in TAP."""

import json
import os
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["BUILD"])
COMMAND = BUILD / "tools/gst-seamcarve"
SOUND = "-f lavfi -i anoisesrc=d=1:r=48000:a=0.3:c=pink:seed=1"
# With this, a result does not depend on which models are installed. A later --detect overrules it.
NO_DETECTORS = ("--detect", "none")


class Skip(Exception):
    """Ends a test that cannot run here."""


def need_model(name):
    """Returns the path of an installed model, or skips the test."""
    path = Path(os.environ.get("SEAMCARVE_MODELS", "")) / f"{name}.model"
    if "SEAMCARVE_MODELS" not in os.environ or not path.exists():
        raise Skip(f"$SEAMCARVE_MODELS lacks {path.name}")
    return path


def run(*words, **more):
    return subprocess.run(list(map(str, words)), capture_output=True, timeout=100, **more)


def make(name, options="", size="160x90", seconds=1):
    picture = f"testsrc2=s={size}:d={seconds}:r=25,hue=s=0.5"
    result = run("ffmpeg", "-v", "error", "-f", "lavfi", "-i", picture, *options.split(), name)
    assert result.returncode == 0, result.stderr
    return name


def convert(*words):
    result = run(COMMAND, *NO_DETECTORS, *words, text=True, errors="replace")
    assert result.returncode == 0, (words, result.stderr)
    return result


def streams(name, kind):
    listing = run("ffprobe", "-count_frames", "-show_streams", "-of", "json", f"./{name}").stdout
    return [s for s in json.loads(listing)["streams"] if s["codec_type"] == kind]


def video(name):
    (stream,) = streams(name, "video")
    return stream["width"], stream["height"], int(stream["nb_read_frames"])


def decode(name, options):
    return run("ffmpeg", "-copyts", "-i", name, *options.split(), "-").stdout


def main(names):
    """Runs each function named test_*, in a folder of its own."""
    tests = [name for name in names if name.startswith("test_")]
    failed = False
    print(f"1..{len(tests)}")
    for number, name in enumerate(tests, 1):
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            try:
                names[name]()
                print("ok", number, name[5:])
            except Skip as reason:
                print("ok", number, name[5:], "# SKIP", reason)
            except Exception:
                failed = True
                print("not ok", number, name[5:])
                print("# " + traceback.format_exc().replace("\n", "\n# "))
            os.chdir(ROOT)
    sys.exit(failed)
