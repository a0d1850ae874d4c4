"""The examples run, and the manual matches the product."""

import os
import re
from pathlib import Path

from rig import BUILD, COMMAND, ROOT, main, make, run, video

os.environ["GST_PLUGIN_PATH"] = str(BUILD / "gst")
os.environ["PATH"] = f"{COMMAND.parent}:{os.environ['PATH']}"


def output_of(*words, **more):
    result = run(*words, **more)
    assert result.returncode == 0, (words, result.stderr)
    return result.stdout


def test_the_players_reach_the_end():
    source = make("a ! b.mp4", "-pix_fmt yuv420p")
    for player in (BUILD / "examples/player", BUILD / "examples/effect",
                   ROOT / "examples/square.py", ROOT / "examples/faces.sh"):
        output_of(player, source, "fakesink")
        assert run(player, "missing.mp4", "fakesink").returncode != 0


def test_the_camera_reports_its_times():
    report = output_of(BUILD / "examples/camera", "videotestsrc", "fakesink", text=True)
    assert int(report.split()[0]) > 45 and "ms each to carve" in report


def test_appsink_gets_the_region():
    assert output_of(BUILD / "examples/appsrc").count(b"is 120x160") == 5


def test_the_library_works_alone():
    frames = bytes(i * i % 251 for i in range(3 * 64 * 48)) * 30
    assert len(output_of(BUILD / "examples/library", 64, 48, 40, input=frames)) == 3 * 40 * 48 * 30


def test_gnu_parallel_converts_a_list():
    Path("list").write_text(make("a b.mp4") + "\n" + make("it's.mkv") + "\n")
    output_of(ROOT / "examples/parallel.sh", "list", "out")
    assert video("out/a b.mp4") == video("out/it's.mkv") == (50, 90, 25)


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
        shown = re.search(r'Default: *(?:\d+, )?"?([^"\s]*)', found[name])
        assert shown[1] == default.strip("`").replace("none", "null").replace("<>", "<"), name
        assert ("PLAYING" in found[name]) == (playing == "yes"), name
        for value in re.findall(r"\(\d+\): (\S+)", found[name]):
            assert f"`{value}`" in row, (name, value)


def test_the_man_page_has_every_option():
    page = (ROOT / "tools/gst-seamcarve.1").read_text().replace("\\-", "-")
    reference = (ROOT / "docs/element.md").read_text()
    for option in re.findall(r"--([a-z-]+)", output_of(COMMAND, "--help", text=True)):
        assert f"--{option}" in page or f"`{option}`" in reference, option


main(globals())
