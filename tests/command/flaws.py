"""A flaw in a file is named, and an unusual file is not taken for a flawed one."""

import os
from pathlib import Path

import numpy as np
from harness import (
    COMMAND,
    NO_DETECTORS,
    check_refuses,
    check_warns,
    convert,
    convert_cleanly,
    decode,
    ffmpeg,
    main,
    make,
    probe,
    run,
    seeded,
    video,
)
from inputs import joined, marked, noise, save
from measures import check_spans, cues, sound, sound_shift
from PIL import Image, ImageSequence, PngImagePlugin

SQUARE = ("--force", "--aspect", "1:1", "--mode", "steady")


def length(name):
    return float(probe(name, "-show_format")["format"]["duration"])


def through_pipe(data, result):
    outcome = run(COMMAND, *NO_DETECTORS, "-", result, *SQUARE, input=data)
    assert (outcome.returncode, outcome.stderr) == (0, b""), outcome
    return video(result)[2]


def test_a_broadcast_survives_lost_packets():
    data = Path(make("whole.ts", f"{noise(2)} -c:a aac", seconds=2)).read_bytes()
    for random in seeded(8):
        start = 188 * random.randrange(len(data) // 188 // 3, len(data) // 188 - 40)
        Path("in.ts").write_bytes(data[:start] + data[start + 188 * 20:])
        convert("in.ts", "out.mp4", *SQUARE)
        assert abs(length("out.mp4") - 2) < 0.2 and video("out.mp4")[2] > 35, start


def test_joined_broadcasts_may_number_their_tracks_differently():
    parts = [make(f"{pid}.ts", f"{noise(1)} -c:a mp2 -mpegts_start_pid {pid}")
             for pid in (256, 300)]
    convert(joined("in.ts", *parts), "out.mkv", *SQUARE)
    assert video("out.mkv")[2] == 50 and abs(length("out.mkv") - 2) < 0.1


def animation(**options):
    stills = [Image.new("RGB", (64, 36), (30 * i, 90, 0)) for i in range(8)]
    stills[0].save("in.gif", save_all=True, append_images=stills[1:],
                   duration=[100] * 7 + [3000], **options)
    return "in.gif"


def test_a_last_frame_that_is_held_keeps_its_duration():
    for result in ("out.mp4", "out.mkv", "out.webm"):
        convert_cleanly(animation(), result, *SQUARE)
        convert_cleanly(result, "again.mp4", *SQUARE)
        assert np.allclose([length(result), length("again.mp4")], 3.7, atol=0.01), result
    convert_cleanly("in.gif", "out.webp", *SQUARE)
    shown = ImageSequence.Iterator(Image.open("out.webp"))
    assert sum(frame.copy().info["duration"] for frame in shown) == 3700


def test_an_animation_is_played_as_often_as_before():
    for options, webp_count in (({}, 1), ({"loop": 0}, 0), ({"loop": 2}, 3)):
        for result, expected in (("out.gif", options.get("loop")), ("out.webp", webp_count)):
            convert_cleanly(animation(**options), result, *SQUARE)
            assert Image.open(result).info.get("loop") == expected, (options, result)


def test_packets_under_a_millisecond_stay_in_step():
    source = make("in.mkv", f"{noise(2)} -ac 2 -c:a truehd -strict -2", seconds=2)
    convert_cleanly(source, "out.mkv", *SQUARE)
    assert abs(sound_shift(sound(source), sound("out.mkv"))) <= 0.005
    assert abs(length("out.mkv") - 2) < 0.01


def test_cues_that_overlap_do_not_push_later_ones():
    Path("in.srt").write_text("1\n00:00:00,200 --> 00:00:01,000\nA\n\n"
                              "2\n00:00:00,500 --> 00:00:01,400\nB\n\n"
                              "3\n00:00:01,500 --> 00:00:01,900\nC\n")
    check_warns(["overlap"], make("in.mkv", "-i in.srt -c:s srt", seconds=2), "out.mp4", *SQUARE)
    check_spans(cues("out.mp4"), [(0.2, 0.5, "A"), (0.5, 1.4, "B"), (1.5, 1.9, "C")])


def test_an_unknown_or_rough_length_is_no_truncation():
    Path("piped.avi").write_bytes(decode(make("in.mp4"), "-c:v mpeg4 -f avi"))
    for source, n_frames in (("piped.avi", 25), (make("slides.wmv", seconds=20, rate="1/5"), 4)):
        convert_cleanly(source, "out.mp4", *SQUARE)
        assert video("out.mp4")[2] == n_frames, source


def test_a_small_loss_from_a_long_matroska_file_is_named():
    data = Path(make("in.mkv", "-c:v mjpeg", size="32x18", seconds=200, rate=2)).read_bytes()
    last_cluster = data.rindex(bytes.fromhex("1f43b675"))
    os.truncate("in.mkv", (last_cluster + data.rindex(bytes.fromhex("1c53bb6b"))) // 2)
    check_refuses("truncated", "in.mkv", "out.mp4", *SQUARE)

    middle = len(data) // 2
    Path("in.mkv").write_bytes(data[:middle] + bytes(5000) + data[middle + 5000:])
    assert "may be missing" in convert("in.mkv", "out.mp4", *SQUARE).stderr


def test_pictures_in_a_row_through_a_pipe_are_a_video():
    for codec in ("png", "mjpeg"):
        assert through_pipe(decode(make("in.mp4"), f"-c:v {codec} -f image2pipe"), "out.mp4") == 25
    photo = save(marked(), "in.mpo", save_all=True, append_images=[marked()])
    assert through_pipe(Path(photo).read_bytes(), "out.mp4") == 1


def test_a_tiff_file_that_cannot_be_read_whole_is_named():
    check_refuses("not supported", save(marked(), "a.tif", compression="jpeg"), "out.png", *SQUARE)
    pages = save(marked(), "b.tif", save_all=True, append_images=[marked()])
    check_warns(["first page"], pages, "out.tif", *SQUARE)


def test_densities_do_not_change_a_pictures_shape():
    convert_cleanly(save(marked(), "in.jpg", dpi=(72, 300)), "out.png", "--size", "100%")
    assert Image.open("out.png").size == marked().size


def test_a_copyright_in_png_text_is_kept():
    text = PngImagePlugin.PngInfo()
    text.add_text("Copyright", "Public domain")
    convert_cleanly(save(marked(), "in.png", pnginfo=text), "out.jpg", *SQUARE)
    assert Image.open("out.jpg").getexif()[0x8298] == "Public domain"


def test_a_video_keeps_its_xmp():
    xmp = '<x:xmpmeta xmlns:x="adobe:ns:meta/"/>'
    box = b"uuid" + bytes.fromhex("be7acfcb97a942e89c71999491e3afac") + xmp.encode()
    with open(ffmpeg(f"-i {make('plain.mp4')} -c copy", "in.mp4"), "ab") as file:
        file.write((len(box) + 4).to_bytes(4, "big") + box)
    convert_cleanly("in.mp4", "out.mp4", *SQUARE)
    assert probe("out.mp4", "-export_xmp 1 -show_format")["format"]["tags"]["xmp"] == xmp
    assert video("out.mp4") == (90, 90, 25)


main(globals())
