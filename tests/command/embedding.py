"""The examples run, and the manual matches the product."""

import os
import re
import shlex
from pathlib import Path

from harness import BUILD, COMMAND, ROOT, main, make, need_model, run, video
from inputs import noise
from measures import SAMPLE_RATE, frames, size, sound, sound_shift

os.environ["GST_PLUGIN_PATH"] = str(BUILD / "gst")
if "SANITIZER_RUNTIME" in os.environ:
    # A program that was built without AddressSanitizer needs it first to load the plugin.
    os.environ["LD_PRELOAD"] = os.environ["SANITIZER_RUNTIME"]
os.environ["PATH"] = f"{COMMAND.parent}:{os.environ['PATH']}"


def output_of(*words, **more):
    result = run(*words, **more)
    assert result.returncode == 0, (words, result.stderr)
    return result.stdout


def test_the_players_reach_the_end():
    source = make("a ! b.mp4", "-pix_fmt yuv420p")
    for player in (BUILD / "examples/player", BUILD / "examples/effect",
                   ROOT / "examples/square.py"):
        output_of(player, source, "fakesink")
        assert run(player, "missing.mp4", "fakesink").returncode != 0


def test_the_faces_example_needs_its_model_and_reaches_the_end():
    words = [ROOT / "examples/faces.sh", make("a ! b.mp4", "-pix_fmt yuv420p"), "fakesink"]
    result = run(*words, env={**os.environ, "SEAMCARVE_MODELS": os.getcwd()})
    assert result.returncode != 0 and b"seamcarve-install-models" in result.stderr, result
    need_model("faces")
    output_of(*words)
    assert run(words[0], "missing.mp4", "fakesink").returncode != 0


def test_the_camera_reports_its_times():
    report = output_of(BUILD / "examples/camera", "videotestsrc", "fakesink", text=True)
    assert int(report.split()[0]) > 45 and "ms each to carve" in report


def test_appsink_gets_the_region():
    assert output_of(BUILD / "examples/appsrc").count(b"is 120x160") == 5


def test_the_library_alone_keeps_a_subject_in_every_frame():
    """The subject is 16 pixels square, and its colour tells the frames apart."""
    ground, n_frames = bytes((20, 40, 60)), 30
    colours = [bytes((250, 200 - 2 * i, 100 + i)) for i in range(n_frames)]
    frames = b"".join(ground * 64 * 16 + (ground * 24 + colour * 16 + ground * 24) * 16
                      + ground * 64 * 16 for colour in colours)
    output = output_of(BUILD / "examples/library", 64, 48, 40, input=frames)

    pixels = [output[i:i + 3] for i in range(0, len(output), 3)]
    assert len(pixels) == 40 * 48 * n_frames
    for i, colour in enumerate(colours):
        rows = [pixels[40 * y:40 * (y + 1)] for y in range(48 * i, 48 * (i + 1))]
        assert rows[0] == rows[47] == [ground] * 40, i
        assert (rows[24][0], rows[24][20], rows[24][39]) == (ground, colour, ground), i
        # Plain scaling would leave it 10 pixels wide.
        assert 15 <= sum(red > 135 for red, _, _ in rows[24]) <= 17, i
        assert sum(row[20][0] > 135 for row in rows) == 16, i


def test_gnu_parallel_converts_a_list():
    Path("list").write_text(make("a b.mp4") + "\n" + make("it's.mkv") + "\n")
    output_of(ROOT / "examples/parallel.sh", "list", "out")
    assert video("out/a b.mp4") == video("out/it's.mkv") == (50, 90, 25)


def test_the_recipe_for_gst_launch_keeps_the_frames_and_the_sound():
    page = (ROOT / "docs/examples.md").read_text()
    section = page.split("## Converting a file with gst-launch\n")[1].split("\n## ")[0]
    recipe = re.search(r"^ +(gst-launch-1\.0 .*)", section.replace("\\\n", ""), re.M)[1]
    # This is longer than the element and the encoder hold back, so a short queue would stall.
    source = make("in.mp4", f"{noise(8)} -pix_fmt yuv420p", size="640x48", seconds=8, rate=10)
    output_of(*shlex.split(recipe))

    times, pixels = frames("out.mp4")
    assert (size(pixels), len(times)) == ((480, 48), 80)
    heard = sound("out.mp4")
    assert abs(len(heard[1]) / SAMPLE_RATE - 8) < 0.05, len(heard[1])
    error = sound_shift(sound(source), heard) + times[0]
    assert abs(error) <= 0.005, error


def test_the_reference_has_every_property_and_default():
    listing = output_of("gst-inspect-1.0", "--no-colors", "seamcarve", text=True)
    parts = re.split(r"^  ([a-z-]+) *: ", listing.split("Element Properties:")[1], flags=re.M)
    found = dict(zip(parts[1::2], parts[2::2], strict=True))
    table = (ROOT / "docs/element.md").read_text().split("## Properties")[1].split("\n## ")[0]
    rows = {name: row for row in re.findall(r"^\| (`.*) \|$", table, re.M)
            for name in re.findall(r"`(.*?)`", row.split(" | ")[0])}

    assert set(rows) == set(found) - {"name", "parent", "qos", "active-backend"}
    for name, row in rows.items():
        _, default, _, playing = row.split(" | ")
        shown = re.search(r'Default: *(?:\w+, )?"?([^"\s]*)', found[name])
        default = default.strip("`").replace("none", "null").replace("<>", "<")
        assert shown[1] == (str(int(default, 16)) if default.startswith("0x") else default), name
        assert ("PLAYING" in found[name]) == (playing == "yes"), name
        for value in re.findall(r"\(\w+\): (\S+)", found[name]):
            assert f"`{value}`" in row, (name, value)


def test_the_man_page_has_every_option():
    page = (ROOT / "tools/gst-seamcarve.1").read_text().replace("\\-", "-")
    reference = (ROOT / "docs/element.md").read_text()
    for option in re.findall(r"--([a-z-]+)", output_of(COMMAND, "--help", text=True)):
        assert f"--{option}" in page or f"`{option}`" in reference, option


main(globals())
