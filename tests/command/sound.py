"""Sound comes out whole, at its level, and in step with the picture."""

import numpy as np
from harness import convert, convert_cleanly, ffmpeg, main, make, probe, streams, video
from inputs import joined, noise, numbered, numbers, tone, webm_codecs
from measures import check_tone, frames, pitches, sound, sound_shift

SMALL = "96x64"
SQUARE = ("--force", "--aspect", "1:1")


def check_whole(name, n_frames, seconds, **more):
    times, _ = frames(name)
    assert len(times) == n_frames and abs(times[0]) < 0.05, (name, times)
    check_tone(name, seconds, times[0], **more)


def test_a_file_that_was_trimmed_between_key_frames_is_whole():
    """Its edit list hides the frames from the key frame up to the cut."""
    whole = numbered("whole.mp4", 125, f"{tone(5)} -g 75 -sc_threshold 0 -bf 0")
    for start, seconds in ((2, 2.4), (2.4, 0.4)):
        source = ffmpeg(f"-ss {start} -i {whole} -t {seconds} -c copy", "trimmed.mp4")
        shown = numbers(frames(source)[1])
        assert shown[0] == start * 25, shown
        for result in ("out.mp4", "out.mkv"):
            convert_cleanly(source, result, *SQUARE)
            times, pixels = frames(result)
            assert numbers(pixels) == shown, (start, result, numbers(pixels))
            check_tone(result, seconds, times[0])


def test_a_track_may_be_much_shorter_than_the_other():
    for video_seconds, sound_seconds in ((12, 1), (1, 12)):
        for source, result in (("in.mp4", "out.mp4"), ("in.mkv", "out.mov")):
            make(source, f"{tone(sound_seconds)} -c:a aac", SMALL, video_seconds, rate=5)
            convert_cleanly(source, result, *SQUARE)
            check_whole(result, 5 * video_seconds, sound_seconds)


def test_every_rate_and_sample_format_keeps_its_length_level_and_pitch():
    for source, codec, rate, result in (("a.mov", "pcm_s16le", 96000, "out.mp4"),
                                        ("b.mkv", "pcm_s16le", 96000, "out.mov"),
                                        ("c.mov", "pcm_f32le", 48000, "out.mp4"),
                                        ("d.mov", "pcm_s24be", 192000, "out.mp4"),
                                        ("e.mkv", "flac", 44100, "out.webm"),
                                        ("f.avi", "pcm_u8", 11025, "out.mp4"),
                                        ("g.avi", "pcm_mulaw", 8000, "out.webm")):
        convert(make(source, f"{tone(1, rate)} -c:a {codec}", SMALL), result, *SQUARE)
        check_whole(result, 25, 1)
        assert np.allclose(pitches(result), 500, atol=1), (source, pitches(result))


def test_each_channel_keeps_its_place():
    """Each has a pitch of its own. The fourth is for low frequencies."""
    for layout, count, result in (("7.1", 8, "out.mp4"), ("7.1", 8, "out.webm"),
                                  ("5.1(side)", 6, "out.mp4"), ("5.1(side)", 6, "out.webm")):
        wanted = [300, 400, 500, 60, 600, 700, 800, 900][:count]
        waves = "|".join(f"sin(2*PI*{pitch}*t)/8" for pitch in wanted)
        options = f"-f lavfi -i aevalsrc={waves}:c={layout}:d=0.4:s=48000 -c:a flac"
        convert(make("in.mkv", options, SMALL, 0.4), result, *SQUARE)
        found = pitches(result)
        assert len(found) == count and np.allclose(found, wanted, atol=2), (layout, result, found)


def test_a_broadcast_may_change_its_channels_or_rate():
    for codec, second, result in (("ac3", "-ac 6", "out.mp4"), ("ac3", "-ac 6", "out.webm"),
                                  ("aac", "-ac 6", "out.mp4"), ("aac", "-ac 1", "out.mkv"),
                                  ("aac", "-ac 2 -ar 32000", "out.mp4")):
        # 0.96 s is a whole number of frames of each codec.
        options = f"{tone(0.96)} -c:a {codec} -muxdelay 0"
        parts = [make(name, f"{options} {more} -output_ts_offset {start}", SMALL, 0.96)
                 for name, more, start in (("a.ts", "-ac 2", 1), ("b.ts", second, 1.96))]
        print("#", codec, second, result)
        convert(joined("in.ts", *parts), result, *SQUARE)
        check_whole(result, 48, 1.92, quieter=8, longest_gap=0.06)


def test_a_file_that_starts_late_comes_out_from_zero():
    for source, offset in (("in.mkv", 600), ("in.ts", 600), ("wraps.ts", 2**33 // 90000 - 1)):
        make(source, f"{tone(2)} -c:a aac -output_ts_offset {offset}", SMALL, 2)
        convert_cleanly(source, "out.mp4", *SQUARE)
        check_whole("out.mp4", 50, 2)
        assert abs(float(probe("out.mp4", "-show_format")["format"]["duration"]) - 2) < 0.1, source


def test_a_recording_without_an_index_can_be_cut():
    source = make("in.webm", f"{tone(4)} {webm_codecs()} -g 50 -live 1", SMALL, 4)
    convert_cleanly(source, "out.mp4", *SQUARE, "--start", 1, "--duration", 2)
    check_whole("out.mp4", 50, 2)


def test_a_track_that_starts_late_stays_in_step():
    for options in (f"-itsoffset 0.3 {noise(1)}", f"{noise(1)} -vf setpts=PTS+0.4/TB -vsync 0"):
        source = make("in.mkv", f"{options} -c:a pcm_s16le", SMALL)
        start, heard = frames(source)[0][0], sound(source)
        assert abs(start - heard[0]) > 0.25
        for result in ("out.mp4", "out.mkv", "out.webm"):
            convert_cleanly(source, result, *SQUARE)
            error = sound_shift(heard, sound(result)) - (start - frames(result)[0][0])
            assert abs(error) <= 0.005, (options, result, error)


def test_sound_is_copied_where_the_format_takes_it():
    def packets(name):
        listing = probe(name, "-select_streams a -show_packets -show_data_hash crc32")
        return [packet["data_hash"] for packet in listing["packets"]]

    for source, options, result in (("a.mp4", "-c:a aac", "out.mkv"),
                                    ("b.mkv", "-c:a aac", "out.mp4"),
                                    ("c.mkv", "-c:a flac", "out.mkv"),
                                    ("d.webm", webm_codecs(), "out.webm")):
        convert_cleanly(make(source, f"{noise(1)} {options}", SMALL), result, *SQUARE)
        before = packets(source)
        assert packets(result) in (before, before[1:]), source  # The first only primes a decoder.
        assert video(result) == (64, 64, 25) and len(streams(result, "audio")) == 1, source


main(globals())
