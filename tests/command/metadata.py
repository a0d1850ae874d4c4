"""Subtitles, chapters, attachments, flags and tags are kept, or else named."""

import re
import struct
from pathlib import Path

from harness import (
    SOUND,
    check_warns,
    convert,
    convert_cleanly,
    ffmpeg,
    main,
    make,
    probe,
    streams,
    video,
)
from inputs import marked, save
from measures import chapters, check_spans, cues, tags

SMALL = "96x64"
SQUARE = ("--force", "--aspect", "1:1")
CUES = [(0.5, 1.2, "Café"), (2, 2.5, "Last")]


def subtitled(name, codec):
    Path("in.srt").write_text("1\n00:00:00,500 --> 00:00:01,200\nCafé\n\n"
                              "2\n00:00:02,000 --> 00:00:02,500\nLast\n", encoding="utf-8")
    return make(name, f"-i in.srt -c:s {codec}", SMALL, seconds=3, rate=10)


def test_text_subtitles_keep_their_times_in_every_format():
    for source, codec in (("in.mkv", "srt"), ("in.mp4", "mov_text"), ("vtt.mkv", "webvtt")):
        subtitled(source, codec)
        for result in ("out.mp4", "out.mkv", "out.webm"):
            convert_cleanly(source, result, *SQUARE)
            check_spans(cues(result), CUES)


def test_styles_are_kept_in_matroska_and_otherwise_named():
    source = subtitled("in.mkv", "ass")
    convert_cleanly(source, "out.mkv", *SQUARE)
    assert streams("out.mkv", "subtitle")[0]["codec_name"] == "ass"
    for result, codec in (("out.mov", "mov_text"), ("out.webm", "webvtt")):
        check_warns(["styles"], source, result, *SQUARE)
        assert streams(result, "subtitle")[0]["codec_name"] == codec
        check_spans(cues(result), CUES)


def test_a_part_keeps_the_cues_that_are_under_way():
    for source, result in ((subtitled("in.mkv", "srt"), "out.mkv"), ("in.mkv", "out.webm"),
                           (subtitled("in.mp4", "mov_text"), "out.mp4")):
        convert_cleanly(source, result, *SQUARE, "--start", 0.8, "--duration", 1.5)
        check_spans(cues(result), [(0, 0.4, "Café"), (1.2, 1.5, "Last")])


def write_bitmap_subtitle(name):
    """One white pixel from 0.2 s on, in Blu-ray's Presentation Graphic Stream."""
    segments = {
        0x16: struct.pack(">HHBHBBBBHBBHH", 96, 64, 0x10, 0, 0x80, 0, 0, 1, 0, 0, 0, 8, 8),
        0x17: struct.pack(">BB4H", 1, 0, 8, 8, 1, 1),  # its window
        0x14: bytes((0, 0, 1, 235, 128, 128, 255)),  # palette
        0x15: struct.pack(">HBBBHHH3B", 0, 0, 0xC0, 0, 7, 1, 1, 1, 0, 0),  # bitmap
        0x80: b"",
    }
    Path(name).write_bytes(b"".join(struct.pack(">2sIIBH", b"PG", 18000, 0, kind, len(data)) + data
                                    for kind, data in segments.items()))
    return name


def test_bitmap_subtitles_are_kept_in_matroska_and_otherwise_named():
    source = make("in.mkv", f"-i {write_bitmap_subtitle('in.sup')} -map 0 -map 1 -c:s copy", SMALL)
    convert_cleanly(source, "out.mkv", *SQUARE)
    (stream,) = streams("out.mkv", "subtitle")
    assert (stream["codec_name"], stream["nb_read_frames"]) == ("hdmv_pgs_subtitle", "1"), stream
    for result in ("out.mp4", "out.webm"):
        check_warns(["subtitle track 1 is dropped"], source, result, *SQUARE)
        assert not streams(result, "subtitle")


def test_captions_stay_in_h264_and_are_otherwise_named():
    header = b"\xb5\x00\x31GA94\x03\x41\xff\xfc"  # ATSC A/53, with one pair of characters
    letters = iter(b"ABCDEFGHIJ")

    def add_caption(match):
        return b"\0\0\1\x06\x04\x0e" + header + bytes([next(letters)] * 2) + b"\xff\x80" + match[0]

    plain = Path(make("plain.h264", "-bf 0", SMALL, seconds=0.4)).read_bytes()
    Path("in.h264").write_bytes(re.sub(b"\0\0\1[\x65\x41]", add_caption, plain))
    source = ffmpeg("-r 25 -i in.h264 -c copy", "in.mp4")
    for result in ("out.mp4", "out.mkv"):
        convert_cleanly(source, result, *SQUARE)
        found = re.findall(b"GA94\x03..\xfc(.)", Path(result).read_bytes(), re.DOTALL)
        assert b"".join(sorted(found)) == b"ABCDEFGHIJ", (result, found)
    check_warns(["captions"], source, "out.webm", *SQUARE)


def test_each_track_keeps_its_flags_language_and_title():
    def described(name):
        return [(s["codec_type"], tags(s).get("language", "und"), tags(s).get("title"),
                 [flag for flag, value in s["disposition"].items() if value])
                for s in probe(name, "-show_streams")["streams"]]

    subtitled("plain.mkv", "srt")
    source = ffmpeg(f"-i plain.mkv {SOUND} -map 0:v -map 1 -map 1 -map 0:s -map 0:s -c copy "
                    "-c:a aac -default_mode passthrough -disposition:v default "
                    "-disposition:a:0 0 -disposition:a:1 default -disposition:s:0 0 "
                    "-disposition:s:1 forced -metadata:s:a:0 language=fra "
                    "-metadata:s:a:1 language=jpn -metadata:s:s:1 language=deu "
                    "-metadata:s:v title=Wide -metadata:s:a:0 title=Commentary", "in.mkv")
    expected = [("video", "und", "Wide", ["default"]), ("audio", "fra", "Commentary", []),
                ("audio", "jpn", None, ["default"]), ("subtitle", "und", None, []),
                ("subtitle", "deu", None, ["forced"])]
    convert_cleanly(source, "out.mkv", *SQUARE)
    assert described("out.mkv") == expected, described("out.mkv")
    convert(source, "out.webm", *SQUARE)
    assert described("out.webm")[:3] == expected[:3], described("out.webm")
    convert(source, "out.mp4", *SQUARE)
    found = described("out.mp4")
    assert [track[:2] for track in found] == [track[:2] for track in expected], found
    assert [track[3] for track in found[1:3]] == [[], ["default"]], found


def test_the_date_and_tags_are_kept_and_no_language_is_made_up():
    expected = {"creation_time": "2023-05-06T07:08:09.000000Z", "title": "Été", "artist": "Ada",
                "comment": "Unedited"}
    options = " ".join(f"-metadata {key}={value}" for key, value in expected.items())
    for source, result in (("in.mp4", "out.mkv"), ("in.mp4", "out.webm"), ("in.mkv", "out.mp4")):
        convert_cleanly(make(source, options, SMALL, seconds=0.2), result, *SQUARE)
        listing = probe(result, "-show_format -show_streams")
        found = tags(listing["format"])
        assert {key: found.get(key) for key in expected} == expected, (result, found)
        assert tags(listing["streams"][0]).get("language", "und") == "und", result


def with_chapters(name):
    Path("chapters.txt").write_text(";FFMETADATA1\n" + "".join(
        f"[CHAPTER]\nTIMEBASE=1/10\nSTART={start}\nEND={start + 15}\ntitle={title}\n"
        for start, title in ((0, "One"), (15, "Two"))))
    return make(name, "-i chapters.txt -map_chapters 1", SMALL, seconds=3, rate=10)


def test_chapters_are_kept():
    """In MP4 they are also a track, which is not lost."""
    for source, result in ((with_chapters("in.mp4"), "out.mp4"), ("in.mp4", "out.mkv"),
                           (with_chapters("in.mkv"), "out.mov"), ("in.mkv", "out.webm")):
        convert_cleanly(source, result, *SQUARE)
        check_spans(chapters(result), [(0, 1.5, "One"), (1.5, 3, "Two")])


def test_a_part_has_only_its_own_chapters():
    source = with_chapters("in.mkv")
    for result, words, expected in (
            ("out.mkv", ["--start", 1.6], [(0, 1.4, "Two")]),
            ("out.mkv", ["--duration", 1], [(0, 1, "One")]),
            ("out.mp4", ["--start", 1, "--duration", 1], [(0, 0.5, "One"), (0.5, 1, "Two")])):
        convert_cleanly(source, result, *SQUARE, *words)
        check_spans(chapters(result), expected)


def test_an_attachment_is_kept_in_matroska_and_otherwise_named():
    Path("serif.ttf").write_bytes(bytes(range(256)))
    source = make("in.mkv", "-attach serif.ttf -metadata:s:t mimetype=font/ttf", SMALL, 0.2)
    convert_cleanly(source, "out.mkv", *SQUARE)
    (stream,) = streams("out.mkv", "attachment")
    assert tags(stream) == {"filename": "serif.ttf", "mimetype": "font/ttf"}, stream
    assert bytes(range(256)) in Path("out.mkv").read_bytes()
    for result in ("out.mp4", "out.webm"):
        check_warns(["dropped"], source, result, *SQUARE)


def test_cover_art_is_kept_and_is_not_a_video_track():
    cover = Path(save(marked(), "cover.png")).read_bytes()
    make("in.mp4", "-i cover.png -map 0 -map 1 -c:v:1 copy -disposition:v:1 attached_pic", SMALL)
    make("in.mkv", "-attach cover.png -metadata:s:t mimetype=image/png", SMALL)
    for source in ("in.mp4", "in.mkv"):
        for result in ("out.mp4", "out.mkv"):
            convert_cleanly(source, result, *SQUARE)
            found = [(s["width"], s["disposition"]["attached_pic"])
                     for s in streams(result, "video")]
            assert found == [(64, 0), (160, 1)], (source, result, found)
            assert cover in Path(result).read_bytes(), (source, result)
    check_warns(["dropped"], "in.mp4", "out.webm", *SQUARE)
    assert video("out.webm") == (64, 64, 25)


def test_a_data_track_is_named():
    Path("data.bin").write_bytes(b"telemetry" * 10)
    source = make("in.ts", "-f data -i data.bin -map 0 -map 1 -c:d copy", SMALL)
    check_warns(["data track"], source, "out.mp4", *SQUARE)
    assert video("out.mp4") == (64, 64, 25)


def test_a_timecode_is_kept_and_follows_the_start():
    source = make("in.mov", "-timecode 01:00:59:20", SMALL)
    for result, start, expected in (("out.mov", 0, "01:00:59:20"), ("out.mp4", 0.4, "01:01:00:05"),
                                    ("out.mkv", 0.4, "01:01:00:05")):
        convert_cleanly(source, result, *SQUARE, "--start", start)
        listing = probe(result, "-show_format -show_streams")
        found = {tags(entry).get("timecode") for entry in (listing["format"], *listing["streams"])}
        assert found - {None} == {expected}, (result, found)


main(globals())
