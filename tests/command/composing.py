"""The command's options for layouts and plans."""

import json
import os
import re
from pathlib import Path

from harness import convert, decode, main, make


def views(*words):
    """Returns the stream time in seconds and the first pane's left edge, for each message."""
    lines = convert(*words, "--aspect", "9:16", "--quiet", "--post-messages").stdout.splitlines()
    found = [re.fullmatch(r"in\.\w+: (\S+) s: \w+: \[(\S+), 0, \S+, 1\] -> \[0, 0, 1, 1\]", line)
             for line in lines]
    return [(float(match[1]), round(float(match[2]), 2)) for match in found]


def test_a_plan_counts_from_the_start_of_the_input():
    shots = [{"start": start, "panes": [{"from": [x, 0, 0.3125, 1]}]}
             for start, x in ((0, 0.1), (1, 0.3), (1.6, 0.6))]
    Path("a plan!.json").write_text(json.dumps({"version": 1, "shots": shots}))
    for source in (make("in.mp4", seconds=2), make("in.gif", seconds=2)):
        words = [source, "out.mp4", "--force", "--plan-location", "a plan!.json"]
        assert views(*words) == [(0, 0.1), (1, 0.3), (1.6, 0.6)], source
        assert views(*words, "--start", 1.2) == [(1.2, 0.3), (1.6, 0.6)], source


def test_a_saved_plan_covers_the_input_and_can_be_followed():
    source = make("in.mp4")
    convert(source, "--output-dir", "out", "--aspect", "9:16", "--layout", "window",
            "--save-plan-location", "plan.json")
    assert sorted(os.listdir()) == ["in.mp4", "out", "plan.json"]
    shots = json.loads(Path("plan.json").read_text())["shots"]
    assert (shots[0]["start"], shots[-1]["end"], shots[0]["layout"]) == (0, 1, "window"), shots

    for key in shots[0]["panes"][0]["keys"]:
        key["from"][0] = 0.02
    Path("plan.json").write_text(json.dumps({"version": 1, "shots": shots}))
    both = ["--plan-location", "plan.json", "--save-plan-location", "plan.json"]
    assert views(source, "again.mp4", *both)[0] == (0, 0.02)
    assert json.loads(Path("plan.json").read_text())["shots"] == shots


def test_the_mistakes_of_a_plan_are_printed_as_warnings():
    shots = [{"panes": [{"from": [0, 0, 0.3125, 1]}]}, {"start": 0.5, "layuot": "fit"}]
    Path("plan.json").write_text(json.dumps({"version": 1, "shots": shots, "aspect": 0.5625}))
    result = convert(make("in.mp4"), "out.mp4", "--aspect", "1:1", "--plan-location", "plan.json")
    misspelt, misshapen = result.stderr.splitlines()
    assert 'warning: In the plan "plan.json": Shot 2, at 0.5 s: "layuot"' in misspelt, misspelt
    assert "0.5625:1, but the output is 1:1" in misshapen, misshapen


def test_a_position_holds_the_window():
    assert views(make("in.mp4"), "out.mp4", "--position", 0.25625) == [(0, 0.1)]


def test_a_layout_or_a_position_implies_reframe_mode():
    words = [make("in.mp4"), "out.mp4", "--force", "--aspect", "1:1"]
    assert "steady mode" in convert(*words).stdout
    for option in (["--layout", "fit"], ["--position", 0.3]):
        result = convert(*words, *option)
        assert "reframe mode" in result.stdout and not result.stderr, result
        result = convert(*words, "--mode", "auto", *option)
        assert "steady mode" in result.stdout, result
        assert result.stderr.count(f"Steady mode ignores the {option[0][2:]}") == 1, result


def test_the_fill_has_its_colour():
    source = make("in.png", "-frames:v 1")
    for colour in ("#20c0Fa", "0xff20c0fa"):
        convert(source, "out.png", "--force", "--aspect", "9:16", "--layout", "fit",
                "--fill", "color", "--fill-color", colour)
        assert decode("out.png", "-f rawvideo -pix_fmt rgb24")[:3] == b"\x20\xc0\xfa", colour


main(globals())
