"""--start and --duration are exact, and a time means the same in every option."""

import numpy as np
from harness import check_refuses, convert, convert_cleanly, main, make, seeded
from inputs import noise, numbered, numbers, webm_codecs
from measures import SAMPLE_RATE, frames, sound, sound_shift

SQUARE = ("--force", "--aspect", "1:1")


def check_random_parts(source, options):
    """At ten frames a second, the parts begin and end well inside a frame.

    So the answer is the same whether time counts from the first frame, or from sound that starts
    a packet earlier.
    """
    numbered(source, 40, f"{noise(4)} -g 12 -sc_threshold 0 {options}", rate=10)
    source_times, heard = frames(source)[0], sound(source)
    results = ("out.mp4", "out.mkv", "out.webm")
    for i, random in enumerate(seeded(3, source)):
        first = random.randrange(34)
        last = random.randrange(first + 4, 39)
        start, end = (round(n / 10 + random.uniform(0.05, 0.07), 3) for n in (first, last))
        result = results[i % 3]
        words = [source, result, "--start", start, "--duration", round(end - start, 3)]
        convert_cleanly(*words, *SQUARE)

        times, pixels = frames(result)
        assert numbers(pixels) == list(range(first, last + 1)), (words, numbers(pixels))
        assert abs(times[0]) < 0.05, (words, times)
        assert np.allclose(np.diff(times[1:]), 0.1, atol=0.002), (words, times)
        part = sound(result)
        error = sound_shift(heard, part) - (source_times[last] - times[-1])
        assert abs(error) <= 0.005, (words, error)
        span = np.array([part[0], part[0] + len(part[1]) / SAMPLE_RATE]) - times[0]
        assert np.allclose(span, (0, end - start), atol=0.1), (words, span)


def test_any_part_of_an_mp4_file():
    check_random_parts("in.mp4", "-c:a aac")


def test_any_part_of_a_matroska_file():
    check_random_parts("in.mkv", "-c:a flac")


def test_any_part_of_a_webm_file():
    check_random_parts("in.webm", webm_codecs())


def test_any_part_of_a_transport_stream():
    check_random_parts("in.ts", "-c:v libx264 -c:a aac")


def test_any_part_of_a_program_stream():
    check_random_parts("in.vob", "-c:v mpeg2video -c:a mp2")


def test_any_part_of_an_avi_file():
    check_random_parts("in.avi", "-c:v mpeg4 -c:a pcm_s16le")


def part(source, *words):
    convert_cleanly(source, "out.mp4", *SQUARE, *words)
    return numbers(frames("out.mp4")[1])


def test_a_part_begins_and_ends_at_the_nearest_frames():
    source = numbered("in.mp4", 25)
    assert part(source, "--start", 0.4, "--duration", 0.08) == [10, 11]
    assert part(source, "--start", 0.399, "--duration", 0.082) == [10, 11]
    assert part(source, "--start", 0.379, "--duration", 0.122) == [9, 10, 11, 12]
    assert part(source, "--start", 0.41, "--duration", 0.01) == [10]
    assert part(source, "--start", 0.9, "--duration", 60) == [22, 23, 24]
    check_refuses("in.mp4: ", source, "late.mp4", *SQUARE, "--start", 2)

    slides = numbered("slides.mkv", 3, rate="1/5")
    assert part(slides, "--start", 7, "--duration", 1) == [1]


def test_every_unit_names_the_same_part():
    source = numbered("in.mp4", 100)
    for start, duration in (("1800000000ns", "0.0001h"), ("1800000us", "0.006min"),
                            ("1800ms", "0:0:0.36"), ("0.03min", "360000us"),
                            ("0.0005h", "0.36s"), ("0:00:01.8", "360000000ns")):
        found = part(source, "--start", start, "--duration", duration)
        assert found == list(range(45, 54)), (start, duration, found)


def test_every_unit_names_the_same_look_ahead_and_smoothing():
    source = make("in.mp4", size="96x64")

    def result(option, time):
        convert_cleanly(source, "out.mp4", *SQUARE, "--mode", "steady", option, time)
        return frames("out.mp4")[1]

    for option, times in (("--lookahead", ("360ms", "0.006min", "0:0:0.36")),
                          ("--smoothing", ("0.36s", "360000us", "0.0001h"))):
        expected = result(option, 360000000)
        assert not np.array_equal(result(option, 0), expected), option
        for time in times:
            assert np.array_equal(result(option, time), expected), (option, time)


def test_a_few_bare_nanoseconds_are_probably_a_mistake():
    words = [make("in.mp4", size="96x64", seconds=0.2), "out.mp4", *SQUARE]
    for option, time in (("--lookahead", 1), ("--smoothing", 999999)):
        (line,) = convert(*words, option, time).stderr.splitlines()
        assert "warning: " in line and "nanoseconds" in line, line
    for option, time in (("--lookahead", "2ns"), ("--smoothing", 1000000), ("--lookahead", -1)):
        convert_cleanly(*words, option, time)
    for option, time in (("--start", "1 day"), ("--duration", "5m5"), ("--start", "-1s"),
                         ("--lookahead", "ms"), ("--smoothing", "1:2:3:4"), ("--start", "nan"),
                         ("--duration", "1e30h")):
        check_refuses(option, *words, option, time, status=2)


main(globals())
