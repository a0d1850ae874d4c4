"""Formats and codecs, in files and through pipes."""

import os
import subprocess
from pathlib import Path

import numpy as np
from harness import (
    COMMAND,
    NO_DETECTORS,
    SOUND,
    check_refuses,
    check_warns,
    convert,
    convert_cleanly,
    ffmpeg,
    main,
    make,
    probe,
    run,
    streams,
    video,
)
from inputs import marked, numbered, numbers, save, tone
from measures import ORANGE, check_tone, frames, is_card, middle, near, picture, size, video_bytes
from PIL import Image, ImageSequence

SMALL = "96x64"
SQUARE = ("--force", "--aspect", "1:1")


def test_editing_and_raw_formats_are_read():
    kinds = {"dnxhr.mov": "-c:v dnxhd -profile:v dnxhr_lb -pix_fmt yuv422p",
             "prores.mov": "-c:v prores_ks",
             "bgr.avi": "-c:v rawvideo -pix_fmt bgr24",
             "uyvy.avi": "-c:v rawvideo -pix_fmt uyvy422",
             "planar.y4m": "",
             "mpeg2.mxf": "",
             "windows.wmv": ""}
    for source, options in kinds.items():
        ffmpeg(f"-f lavfi -i testsrc2=s=256x120:r=25:d=0.12 {options}", source)
    convert_cleanly(*kinds, "--output-dir", "out", "--format", "mp4", "--width", 160)
    for source in kinds:
        _, pixels = frames(Path("out", source).with_suffix(".mp4"))
        assert size(pixels) == (160, 120) and list(map(is_card, pixels)) == [True] * 3, source


def test_an_animated_png_keeps_its_frames():
    convert_cleanly(numbered("in.png", 6, "-f apng", rate=5), "out.mp4", *SQUARE)
    times, pixels = frames("out.mp4")
    assert numbers(pixels) == list(range(6)) and np.allclose(times, np.arange(6) / 5), times


def animation(name):
    """Returns the frames' numbers, and their durations in milliseconds."""
    with Image.open(name) as image:
        assert image.size == (64, 64), image.size
        shown = [(np.array(frame.convert("RGB")), frame.info["duration"])
                 for frame in ImageSequence.Iterator(image)]
    return numbers(np.array([pixels for pixels, _ in shown])), [time for _, time in shown]


def test_gif_and_webp_are_animated():
    silent, loud = numbered("silent.mp4", 10), numbered("loud.mp4", 25, SOUND)
    for result in ("out.gif", "out.webp"):
        convert_cleanly(silent, result, *SQUARE)
        assert animation(result) == (list(range(10)), [40] * 10), (result, animation(result))
        check_warns(["audio track 1 is dropped"], loud, result, *SQUARE)
        assert animation(result)[0] == list(range(25)), result


def test_a_gif_keeps_its_length_at_any_rate():
    """Its times are hundredths of a second, and browsers slow a frame that is shorter than two."""
    for rate, warnings, n_frames in ((30, [], 30), (50, [], 50), (60, ["50"], 30),
                                     (120, ["50"], 40)):
        check_warns(warnings, numbered("in.mp4", rate, rate=rate), "out.gif", *SQUARE)
        shown, durations = animation("out.gif")
        assert shown == sorted(set(shown)) and len(shown) == n_frames, shown
        assert min(durations) >= 20 and abs(sum(durations) - 1000) <= 20, (rate, durations)


def test_every_picture_format_is_written():
    source = save(marked(), "in.png")
    for extension, kind in (("png", "PNG"), ("jpeg", "JPEG"), ("gif", "GIF"), ("webp", "WEBP"),
                            ("tif", "TIFF"), ("TIFF", "TIFF")):
        result = f"out.{extension}"
        convert_cleanly(source, result, "--size", "101x61")
        pixels = picture(result)
        assert (Image.open(result).format, size(pixels)) == (kind, (101, 61)), result
        assert near(middle(pixels), (*ORANGE, 255)), (result, middle(pixels))


def check_codec(result, codec):
    assert streams(result, "video")[0]["codec_name"] == codec, result
    assert numbers(frames(result)[1]) == list(range(5)), (result, codec)


def test_the_codec_can_be_chosen():
    source = numbered("in.mp4", 5)
    for choice, result, codec in (("h264", "out.mkv", "h264"), ("h265", "out.mp4", "hevc"),
                                  ("hevc", "out.mov", "hevc"), ("vp9", "out.mp4", "vp9"),
                                  ("av1", "out.webm", "av1"), ("av1", "out.mp4", "av1")):
        convert_cleanly(source, result, *SQUARE, "--codec", choice)
        check_codec(result, codec)
    # Apple's players take only this tag.
    assert streams("out.mov", "video")[0]["codec_tag_string"] == "hvc1"
    for choice, result in (("h264", "new.webm"), ("h265-nvenc", "new.webm"), ("vp9", "new.png"),
                           ("h264", "new.gif"), ("mpeg2", "new.mp4")):
        check_refuses("--codec", source, result, *SQUARE, "--codec", choice, status=2)


def test_without_a_gpu_nvenc_gives_way_to_software():
    source = numbered("in.mp4", 5)
    for choice, codec in (("h264-nvenc", "h264"), ("h265-nvenc", "hevc"), ("av1-nvenc", "av1")):
        result = run(COMMAND, *NO_DETECTORS, source, "out.mkv", *SQUARE, "--codec", choice,
                     text=True, env={**os.environ, "CUDA_VISIBLE_DEVICES": ""})
        (line,) = result.stderr.splitlines()
        assert result.returncode == 0 and line.startswith("in.mp4: warning: "), result
        assert "NVIDIA" in line, line
        check_codec("out.mkv", codec)


def test_a_lower_quality_takes_far_fewer_bytes():
    source = make("in.mp4", "-crf 10", seconds=0.6)
    for result, codec in (("out.webm", "vp9"), ("out.mp4", "h264"), ("out.mp4", "av1")):
        sizes = []
        for quality in (10, 70):
            convert_cleanly(source, result, *SQUARE, "--codec", codec, "--quality", quality)
            sizes.append(video_bytes(result))
        assert sizes[0] < sizes[1] / 2, (codec, sizes)


def test_a_very_narrow_video_is_written_or_the_least_side_is_given():
    source = make("in.mp4", seconds=0.2)
    for codec in ("h264", "h265", "vp9", "av1"):
        result = run(COMMAND, *NO_DETECTORS, source, f"{codec}.mkv", "--size", "14x90",
                     "--codec", codec, text=True)
        if result.returncode:
            (line,) = result.stderr.splitlines()
            assert result.returncode in (1, 2) and "16" in line, result
            assert not Path(f"{codec}.mkv").exists()
        else:
            assert video(f"{codec}.mkv") == (14, 90, 5), codec


def test_a_playlist_is_refused():
    """It would have the command open other files."""
    ffmpeg(f"-i {make('in.ts', size=SMALL)} -c copy", "list.m3u8")
    for name in ("list.ffconcat", "disguised.mp4"):
        Path(name).write_text("ffconcat version 1.0\nfile in.ts\n")
    for source in ("list.m3u8", "list.ffconcat", "disguised.mp4"):
        check_refuses(f"{source}: ", source, "out.mp4", *SQUARE)


def test_a_name_is_never_a_protocol_or_a_pattern():
    Path(make("in.mp4", size=SMALL)).rename("concat:in.mp4")
    convert_cleanly("concat:in.mp4", "pipe:1.mkv", *SQUARE)
    assert video("pipe:1.mkv") == (64, 64, 25)
    save(Image.new("RGB", (160, 90)), "1.png")
    convert_cleanly(save(marked(), "%d.png"), "out%03d.jpg", *SQUARE)
    assert near(middle(picture("out%03d.jpg")), ORANGE)


def through_pipes(source, *words):
    return run(COMMAND, *NO_DETECTORS, "-", *words, input=Path(source).read_bytes())


def test_standard_input_is_read_in_one_pass():
    for source, options in (("in.mkv", ""), ("in.ts", ""), ("in.mp4", "-movflags faststart")):
        numbered(source, 25, f"{tone()} -c:a aac {options}")
        result = through_pipes(source, "out.mp4", "--force", "--width", 24)
        assert result.returncode == 0 and not result.stderr, result
        assert b"reframe mode" in result.stdout, result
        times, pixels = frames("out.mp4")
        assert numbers(pixels) == list(range(25)), source
        check_tone("out.mp4", 1, times[0])


def test_an_index_at_the_end_of_a_pipe_works_or_is_explained():
    source = make("in.mp4", "-qp 0 -preset ultrafast -vf noise=alls=50:allf=t")
    assert os.path.getsize(source) > 1 << 18  # more than a reader would buffer
    result = through_pipes(source, "out.mp4", *SQUARE)
    if result.returncode:
        (line,) = result.stderr.splitlines()
        assert result.returncode == 1 and b"pipe" in line and os.listdir() == [source], result
    else:
        assert video("out.mp4") == (90, 90, 25)


def test_standard_output_holds_only_the_result():
    source = numbered("in.mkv", 25, f"{tone()} -c:a aac")
    for words, mark in (([], b"matroska"), (["--format", "webm"], b"webm"),
                        (["--format", "mp4"], b"moof"), (["--format", "mov"], b"moof")):
        result = run(COMMAND, *NO_DETECTORS, source, "-", *SQUARE, *words)
        (summary,) = result.stderr.splitlines()
        assert result.returncode == 0 and b"steady mode" in summary, result.stderr
        assert mark in result.stdout and b"steady mode" not in result.stdout, words
        assert set(os.listdir()) <= {source, "piped"}
        Path("piped").write_bytes(result.stdout)
        times, pixels = frames("piped")
        assert numbers(pixels) == list(range(25)), words
        check_tone("piped", 1, times[0])
    assert "mov" in probe("piped", "-show_format")["format"]["format_name"]


def test_a_picture_keeps_its_format_through_pipes():
    for source, words, kind in (("in.jpg", [], "JPEG"), ("in.png", [], "PNG"),
                                ("in.webp", [], "WEBP"), ("in.png", ["--format", "tif"], "TIFF")):
        result = through_pipes(save(marked(), source), "-", *SQUARE, "--quiet", *words)
        assert result.returncode == 0 and not result.stderr, result.stderr
        Path("piped").write_bytes(result.stdout)
        pixels = picture("piped")
        assert (Image.open("piped").format, size(pixels)) == (kind, (90, 90)), source
        assert near(middle(pixels), ORANGE), source


def test_a_closed_pipe_is_an_error():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([COMMAND, *NO_DETECTORS, make("in.mp4"), "-", *SQUARE], stdout=writer,
                            stderr=subprocess.PIPE, text=True, timeout=100)
    os.close(writer)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1 and line.startswith("in.mp4: ") and "pipe" in line, result


def test_a_file_that_is_replaced_keeps_its_mode():
    source, mask = make("in.mp4", size=SMALL, seconds=0.2), os.umask(0o022)
    os.umask(mask)
    for result in (Path("out.mp4"), Path("out.png")):
        convert(source, result, *SQUARE)
        assert result.stat().st_mode & 0o777 == 0o666 & ~mask, result
        for mode in (0o600, 0o666):
            result.write_text("Old")
            result.chmod(mode)
            convert(source, result, *SQUARE)
            assert (result.stat().st_mode & 0o777, result.stat().st_size > 3) == (mode, True)


main(globals())
