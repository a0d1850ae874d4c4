"""Sizes, crops, the two passes, and several shapes from one run."""

import json
import os
from pathlib import Path

import numpy as np
from harness import check_refuses, convert, convert_cleanly, main, make, seeded, video
from inputs import GREEN, ORIENTATION, encode, exif, marked, save, tone, turned
from measures import BLUE, ORANGE, check_tone, corners, first_frame, frames, near, picture, size
from PIL import Image


def same_frames(a, b):
    return all(map(np.array_equal, frames(a), frames(b)))


def wandering(name="in.mp4", options=""):
    """Writes 160x90, in which a chequered square of 24 pixels rests, crosses over and rests."""
    pixels = np.full((40, 90, 160, 3), 90)
    chequer = np.add.outer(np.arange(24) // 4, np.arange(24) // 4) % 2
    for frame, x in zip(pixels, np.interp(range(40), (14, 26), (10, 126)).astype(int), strict=True):
        frame[33:57, x:x + 24] = np.array([(255, 0, 0), (255, 230, 0)])[chequer]
    return encode(name, pixels, f"{options} -pix_fmt yuv420p", rate=10)


def test_reframing_follows_the_plan_of_a_first_pass():
    source, portrait = wandering(), ["--aspect", "9:16"]
    convert_cleanly(source, *portrait, "--save-plan", "alone.json")
    assert sorted(os.listdir()) == ["alone.json", source]
    convert_cleanly(source, "saved.mp4", *portrait, "--save-plan", "plan.json")
    assert Path("plan.json").read_text() == Path("alone.json").read_text()
    convert_cleanly(source, "followed.mp4", *portrait, "--plan", "plan.json")
    convert_cleanly(source, "default.mp4", *portrait)
    convert_cleanly(source, "single.mp4", *portrait, "--one-pass")

    assert same_frames("default.mp4", "followed.mp4") and same_frames("saved.mp4", "followed.mp4")
    assert video("single.mp4") == (50, 90, 40) and not same_frames("single.mp4", "default.mp4")
    assert not list(Path().glob(".*"))


def test_a_part_is_planned_on_the_times_of_the_input():
    words = [wandering(), "--aspect", "9:16", "--start", 1, "--duration", 2]
    convert_cleanly(*words, "default.mp4")
    convert_cleanly(*words, "--save-plan", "plan.json")
    shots = json.loads(Path("plan.json").read_text())["shots"]
    assert (shots[0]["start"], shots[-1]["end"]) == (1, 3), shots
    convert_cleanly(*words, "followed.mp4", "--plan", "plan.json")
    assert same_frames("default.mp4", "followed.mp4")


def test_the_short_options_for_plans_have_the_same_rules():
    words = [make("in.mp4", seconds=0.2), "--aspect", "9:16"]
    Path("plan.json").write_text('{"version": 1, "shots": []}')
    check_refuses("plan.json exists: --force", *words, "--save-plan", "plan.json")
    check_refuses("would replace", *words, "--save-plan", "in.mp4", "--force")
    check_refuses("none.json", *words, "out.mp4", "--plan", "none.json")
    check_refuses("output", *words, "--plan", "plan.json", status=2)
    convert_cleanly(*words, "--plan", "plan.json", "--save-plan", "plan.json")
    assert json.loads(Path("plan.json").read_text())["shots"]


# For each option, some items with their labels and the sizes that they make of 160x90.
SHAPES = {
    "--aspect": [("9:16", "9x16", (50, 90)), ("1/1", "1x1", (90, 90)), ("4X5", "4x5", (72, 90)),
                 ("4:1", "4x1", (160, 40))],
    "--size": [("64x64", "64x64", (64, 64)), ("40X90", "40x90", (40, 90)),
               ("50%x100%", "50pcx100pc", (80, 90)), ("40%", "40pc", (64, 36))],
    "--width": [("48", "48", (48, 90)), ("75%", "75pc", (120, 90)), ("200", "200", (200, 90))],
    "--height": [("60", "60", (160, 60)), ("40%", "40pc", (160, 36)), ("90", "90", (160, 90))],
}


def test_each_of_several_shapes_is_as_if_made_alone():
    source = wandering(options=f"{tone(4)} -c:a aac")
    for i, random in enumerate(seeded(len(SHAPES))):
        option = list(SHAPES)[i % len(SHAPES)]
        shapes = random.sample(SHAPES[option], random.randint(2, 3))
        more = random.choice([[], ["--one-pass"], ["--start", 1]])
        words = [option, ",".join(item for item, _, _ in shapes), *more]
        os.mkdir(f"{i}.d")
        result = convert_cleanly(source, f"{i}.d/a.b.mp4", *words)
        assert len(result.stdout.splitlines()) == len(os.listdir(f"{i}.d")) == len(shapes), words
        for item, label, expected in shapes:
            name = f"{i}.d/a.b-{label}.mp4"
            convert_cleanly(source, "alone.mp4", "--force", option, item, *more)
            (times, pixels), alone = frames(name), frames("alone.mp4")
            assert size(pixels) == expected and name in result.stdout, (words, item)
            assert np.array_equal(times, alone[0]) and np.array_equal(pixels, alone[1]), words
        check_tone(name, 3 if "--start" in more else 4)


def test_each_shape_has_a_plan_of_its_own():
    words = [wandering(), "--aspect", "9:16,1:2"]
    convert_cleanly(*words, "first.mp4", "--save-plan", "plan.json")
    for label, aspect in (("9x16", 9 / 16), ("1x2", 1 / 2)):
        plan = json.loads(Path(f"plan-{label}.json").read_text())
        assert abs(plan["aspect"] - aspect) < 0.02, (label, plan["aspect"])
    Path("plan-1x2.json").write_text(json.dumps(
        {"version": 1, "shots": [{"panes": [{"from": [0.3, 0, 0.2875, 1]}]}]}))
    convert_cleanly(*words, "second.mp4", "--plan", "plan.json")
    assert same_frames("first-9x16.mp4", "second-9x16.mp4")
    assert not same_frames("first-1x2.mp4", "second-1x2.mp4")


def test_several_shapes_are_written_all_or_none():
    source = make("in.mp4", seconds=0.2)
    Path("out-1x1.mp4").write_text("Old")
    check_refuses("out-1x1.mp4", source, "out.mp4", "--aspect", "9:16,1:1")
    Path("plan-9x16.json").write_text('{"version": 1, "shots": []}')
    check_refuses("plan-1x1.json", source, "out.mp4", "--aspect", "9:16,1:1", "--force",
                  "--plan", "plan.json")


def test_a_batch_makes_only_the_shapes_that_are_missing():
    sources = [make("a.mp4", seconds=0.2), save(marked(), "b.png")]
    os.mkdir("out")
    Path("out/a-1x1.mp4").write_text("Old")
    convert(*sources, "--output-dir", "out", "--aspect", "1:1,4:5")
    assert sorted(os.listdir("out")) == ["a-1x1.mp4", "a-4x5.mp4", "b-1x1.png", "b-4x5.png"]
    assert Path("out/a-1x1.mp4").read_text() == "Old" and video("out/a-4x5.mp4") == (72, 90, 5)
    assert size(picture("out/b-4x5.png")) == (72, 90)


def test_a_wrong_list_or_share_is_explained():
    source = make("in.mp4", seconds=0.2)
    for words in (["--width", "40,50", "--height", "40,50"], ["--aspect", "1:1,1:1"],
                  ["--aspect", "1:1,1/1"], ["--aspect", "1:1,"], ["--size", "64x64,64"],
                  ["--width", "0%"], ["--height", "-5%"], ["--size", "%"]):
        check_refuses(words[-2], source, "out.mp4", *words, status=2)
    check_refuses("", source, "-", "--aspect", "1:1,4:5", status=2)


def test_a_share_is_of_the_picture_as_shown():
    upright = turned(make("stored.mp4", seconds=0.08), "upright.mp4", (0, 1, -1, 0))
    wide = make("wide.mp4", "-vf setsar=2", seconds=0.08)
    for source, words, expected in ((upright, ["--height", "50%"], (90, 80)),
                                    (wide, ["--width", "75%"], (240, 90)),
                                    (wide, ["--size", "25%x100%"], (80, 90)),
                                    (save(marked(), "in.png"), ["--size", "50%"], (80, 45)),
                                    ("in.png", ["--width", "150%"], (240, 90)),
                                    ("in.png", ["--width", "25%", "--aspect", "1:2"], (40, 80))):
        convert(source, "out.png", "--force", *words)
        assert size(picture("out.png")) == expected, (source, words)


def test_a_crop_takes_exactly_its_box_of_the_picture_as_shown():
    shown = np.random.default_rng(1).integers(0, 256, (100, 60, 3), np.uint8)
    source = save(Image.fromarray(np.rot90(shown)), "in.png", exif=exif({ORIENTATION: 6}))
    boxes = {"50%,10%,25%,90%": (30, 10, 15, 90), "0,0,60,100": (0, 0, 60, 100)}
    for random in seeded(4):
        x, y = random.randrange(44), random.randrange(84)
        box = x, y, random.randint(16, 60 - x), random.randint(16, 100 - y)
        boxes[",".join(map(str, box))] = box
    for text, (x, y, width, height) in boxes.items():
        convert_cleanly(source, "out.png", "--force", "--crop", text)
        assert np.array_equal(picture("out.png")[..., :3], shown[y:y + height, x:x + width]), text


def test_sizes_refer_to_the_cropped_part():
    source = encode("in.mp4", [np.array(marked())] * 2)
    convert_cleanly(source, "a.mp4", "--crop=80,0,80,60", "--width", "75%")
    pixels = first_frame("a.mp4")
    assert size(pixels) == (60, 60), size(pixels)
    assert (corners(pixels, GREEN), corners(pixels, BLUE)) == (["top right"], [])

    wide = encode("wide.mp4", [np.array(marked())] * 2, "-vf setsar=2 -pix_fmt yuv420p")
    convert_cleanly(wide, "b.mp4", "--crop", "104,0,112,90")
    assert size(first_frame("b.mp4")) == (112, 90) and near(first_frame("b.mp4"), ORANGE, 12)


def test_a_wrong_crop_is_explained():
    source = make("in.mp4", seconds=0.2)
    for box in ("100,0,61,90", "0,1,160,90", "160,0,16,16"):
        check_refuses("--crop", source, "out.mp4", "--crop", box)
    for box in ("1,2,3", "0,0,0,50", "-1,0,50,50", "wide"):
        check_refuses("--crop", source, "out.mp4", "--width", 50, f"--crop={box}", status=2)


def test_a_crop_without_a_box_never_squeezes():
    """Stripes of 8 pixels keep their width, though the flat half could be taken instead."""
    pixels = np.full((3, 90, 160, 3), 128)
    pixels[:, :, :40] = pixels[:, :, 120:] = (np.arange(40) // 8 % 2 * 255)[:, None]
    source = encode("in.mp4", pixels, "-qp 0 -pix_fmt yuv420p")

    def distance_from_any_window(*words):
        convert_cleanly("--force", "--aspect", "4:3", *words)
        found = first_frame("out.mp4")[45, :, 1]
        # The window may lie between pixels.
        return min(np.abs(found - np.interp(np.arange(120) + x, range(160), pixels[0, 45, :, 1]))
                   .mean() for x in np.arange(0, 40.1, 0.25))

    assert distance_from_any_window(source, "out.mp4") > 10
    for words in (["--crop", source, "out.mp4"], [source, "out.mp4", "--crop"],
                  [source, "--crop=auto", "out.mp4"]):
        assert distance_from_any_window(*words) < 4, words


main(globals())
