"""Runs the command on files that ffmpeg makes, and reports in TAP."""

import functools
import json
import os
import random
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


def ffmpeg(options, name, **more):
    """Writes the file `name`, and returns that name."""
    result = run("ffmpeg", "-v", "error", "-y", *options.split(), name, **more)
    assert result.returncode == 0, result.stderr
    return name


@functools.cache
def _ffmpeg_listing(*words):
    return run("ffmpeg", "-v", "quiet", *words, text=True).stdout.split()


def has_encoder(name):
    return name in _ffmpeg_listing("-encoders")


def need_muxer(name):
    if name not in _ffmpeg_listing("-muxers"):
        raise Skip(f"this ffmpeg cannot write {name}")


def make(name, options="", size="160x90", seconds=1, rate=25):
    picture = f"testsrc2=s={size}:d={seconds}:r={rate},hue=s=0.5"
    return ffmpeg(f"-f lavfi -i {picture} {options}", name)


def convert(*words):
    result = run(COMMAND, *NO_DETECTORS, *words, text=True, errors="replace")
    assert result.returncode == 0, (words, result.stderr)
    return result


def convert_cleanly(*words):
    """Converts, and allows no warning."""
    result = convert(*words)
    assert not result.stderr, (words, result.stderr)
    return result


def check_warns(texts, source, *words):
    """Converts, and requires one warning for each of the texts, and no other."""
    lines = convert(source, *words).stderr.splitlines()
    prefix = f"{source}: warning: "
    assert len(lines) == len(texts), (source, words, lines)
    assert all(line.startswith(prefix) for line in lines), (source, words, lines)
    for text in texts:
        assert any(text in line.removeprefix(prefix) for line in lines), (source, words, lines)


def check_refuses(cause, *words, status=1, **more):
    """Requires the status and one line that gives the cause, and that no file changes."""
    before = {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}
    result = run(COMMAND, *NO_DETECTORS, *words, text=True, errors="replace", **more)
    assert result.returncode == status, (words, result.returncode, result.stderr)
    assert cause in result.stderr and result.stderr.count("\n") == 1, (words, result.stderr)
    assert before == {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def probe(name, options):
    result = run("ffprobe", "-v", "error", *options.split(), "-of", "json", f"file:{name}")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def streams(name, kind):
    listing = probe(name, "-count_frames -show_streams")
    return [s for s in listing["streams"] if s["codec_type"] == kind]


def video(name):
    (stream,) = streams(name, "video")
    return stream["width"], stream["height"], int(stream["nb_read_frames"])


def decode(name, options):
    result = run("ffmpeg", "-v", "error", "-copyts", "-i", name, *options.split(), "-")
    assert result.returncode == 0, result.stderr
    return result.stdout


def seeded(count, label="case"):
    """Yields random generators, and prints each one's seed. TEST_SOAK makes ten times as many."""
    for seed in range(count * 10 if "TEST_SOAK" in os.environ else count):
        print(f"# seed: {label} {seed}")
        yield random.Random(f"{label} {seed}")


def main(names):
    """Runs each function named test_*, in a folder of its own.

    An argument to the script picks the tests whose names hold it.
    """
    wanted = sys.argv[1] if len(sys.argv) > 1 else ""
    tests = [name for name in names if name.startswith("test_") and wanted in name]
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
