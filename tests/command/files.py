"""Files as people have them come out whole."""

import array
import statistics
from pathlib import Path

from harness import SOUND, convert, decode, main, make, probe, run, streams, video
from inputs import hdr_tags, turned


def pixels(name):
    flags = "scale=flags=accurate_rnd+full_chroma_int,format=rgb24,scale=32:18:flags=area"
    return decode(name, f"-vsync 0 -vf {flags} -f rawvideo")


def frame_times(name):
    listing = probe(name, "-select_streams v -show_frames")
    return [float(frame["best_effort_timestamp_time"]) for frame in listing["frames"]]


def test_every_kind_keeps_its_frames():
    kinds = {
        "a.mp4": "-pix_fmt yuv420p10le",
        "b.webm": "-pix_fmt yuva420p -deadline realtime",
        "c.ts": "-flags +ildct+ilme -top 1",
        "d.gif": "",
        "e.h264": "",
        "f.avi": "-c:v mjpeg",
    }
    for name, options in kinds.items():
        convert(make(name, options), "out.mp4", "--force", "--width", 100)
        (stream,) = streams("out.mp4", "video")
        assert video("out.mp4") == (100, 90, 25), name
        order = stream.get("field_order", "progressive")  # FFmpeg 4 states it only if interlaced.
        assert (stream["pix_fmt"][-4:], order) == ("420p", "progressive"), name
        assert not any(f["interlaced_frame"] for f in probe("out.mp4", "-show_frames")["frames"])
        assert abs(float(stream["duration"]) - 1) <= 0.041, name
    data = Path("out.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


def test_sizes_mean_the_picture_as_shown():
    turned(make("plain.mov"), "turned.mov", (0, -1, 1, 0))
    convert("turned.mov", "a.mp4", "--size", "90X160")
    assert max(abs(a - b) for a, b in zip(pixels("a.mp4"), pixels("turned.mov"), strict=True)) < 20
    assert "side_data_list" not in streams("a.mp4", "video")[0]

    convert(make("wide.mp4", "-vf setsar=2"), "b.mp4", "--height", 80)
    assert video("b.mp4") == (320, 80, 25)
    assert "even" in convert(make("odd.webm", "-s 161x91"), "c.mp4", "--width", 101).stderr
    assert video("c.mp4") == (100, 90, 25)


def test_the_first_frame_fixes_the_size():
    parts = [Path(make("a.h264")), Path(make("b.h264", size="120x120"))]
    Path("both.h264").write_bytes(b"".join(part.read_bytes() for part in parts))
    convert("both.h264", "out.mkv", "--width", 100)
    assert video("out.mkv") == (100, 90, 50)


def test_a_variable_rate_keeps_its_times():
    source = make("in.mp4", "-vf setpts=PTS*N/12 -vsync vfr")
    for name in ("out.mp4", "out.mkv", "out.webm"):
        convert(source, name, "--aspect", "4/3")
        pairs = zip(frame_times(source), frame_times(name), strict=True)
        assert max(abs(a - b) for a, b in pairs) < 0.002, name


def test_colours_do_not_shift():
    sources = [
        make("full.mp4", "-pix_fmt yuvj420p -colorspace bt709 -color_primaries bt709"),
        make("full.mkv", "-pix_fmt yuvj420p"),
        make("untagged.mp4", size="160x720"),
    ]
    for source in sources:
        for name in ("out.mp4", "out.webm"):
            convert(source, name, "-f", "--width", 160)
            before, after = pixels(source), pixels(name)
            for measure in (statistics.fmean, statistics.pstdev):
                for c in range(3):
                    assert abs(measure(after[c::3]) / measure(before[c::3]) - 1) < 0.01, source


def test_hdr_stays_hdr():
    convert(make("in.mkv", hdr_tags()), "out.mp4", "--width", 128)
    (stream,) = streams("out.mp4", "video")
    assert (stream["pix_fmt"], stream["color_transfer"]) == ("yuv420p10le", "smpte2084")


def sound_lag(source, result):
    """In milliseconds."""
    options = "-map 0:a:0 -af aresample=2000:async=1:min_hard_comp=0.001:first_pts=0 -ac 1 -f s16le"
    a, b = (array.array("h", decode(name, options)) for name in (source, result))
    return max(range(-90, 90), key=lambda n: sum(a[i] * b[i + n] for i in range(400, 1400))) / 2


def test_sound_keeps_its_tracks_channels_and_time():
    for name, codec in (("aac.mp4", "aac"), ("pcm.mov", "pcm_s16le")):
        source = make(name, f"{SOUND} -map 0 -map 1 -map 1 -c:a {codec} -ac:a:0 2 -ac:a:1 6")
        for result in ("out.mp4", "out.mkv", "out.webm"):
            convert(source, result, "-f", "--width", 100)
            assert [s["channels"] for s in streams(result, "audio")] == [2, 6], (name, result)
            assert abs(sound_lag(source, result)) <= 5, (name, result)


def test_subtitles_and_tags_are_kept_or_named():
    Path("in.srt").write_text("1\n00:00:00,200 --> 00:00:00,800\nFish & chips\n")
    source = make("in.mkv", "-i in.srt -map 0 -map 0 -map 1 -s:v:1 64x48 -c:s srt "
                  "-metadata title=Lunch")
    for result in ("out.mp4", "out.mkv"):
        assert "video track 2 is dropped" in convert(source, result, "--width", 100).stderr
        assert b"Fish & chips" in decode(result, "-f srt")
        assert b"Lunch" in run("ffprobe", result).stderr
    convert(source, "early.mp4", "--width", 100, "--duration", 0.12)
    assert video("early.mp4") == (100, 90, 3)
    styled = convert(make("styled.mkv", "-i in.srt"), "styled.mp4", "--width", 100)
    assert "styles" in styled.stderr and video("styled.mp4") == (100, 90, 25)
    assert b"Fish & chips" in decode("styled.mp4", "-f srt")
    result = convert(source, "out.webm", "--width", 40, "--video-track", 2)
    assert "video track 1 is dropped" in result.stderr and "subtitle" not in result.stderr
    assert b"Fish & chips" in decode("out.webm", "-f srt")
    assert video("out.webm") == (40, 48, 25)


def test_a_part_can_be_taken():
    for source in (make("in.mp4", SOUND), make("in.gif")):
        convert(source, "out.mp4", "-f", "--width", 100, "--start", 0.4, "--duration", "200ms")
        assert video("out.mp4") == (100, 90, 5), source


def test_stills_go_in_and_out():
    convert(make("in.png", "-frames:v 1 -pix_fmt rgba"), "a.png", "--width", 101)
    assert streams("a.png", "video")[0]["pix_fmt"] == "rgba"
    convert("a.png", "b.JPG", "--height", 61)
    convert("b.JPG", "c.mp4", "--width", 80)
    convert(make("in.mp4", SOUND), "d.jpg", "--width", 50)
    assert [video(name) for name in ("b.JPG", "c.mp4", "d.jpg")] == [
        (101, 61, 1), (80, 60, 1), (50, 90, 1)]


def test_any_name_works_and_the_mode_suits_the_change():
    name = "é \"it's\" ! 100%d.MP4"
    Path(make("in.mp4")).rename(name)
    assert "reframe mode on" in convert(name, "a " + name, "--aspect", "9x16").stdout
    assert "steady mode on" in convert(name, "b " + name, "--aspect", "1:1").stdout
    result = convert(name, "c.mp4", "--aspect", "9/16", "--mode", "exact", "--regions", "0,0,9,9",
                     "--regions", "<<(int)0,0,9,9>, <-1,2,3.5,4>>")
    assert "exact mode on" in result.stdout and not result.stderr
    assert video("a " + name) == (50, 90, 25)


main(globals())
