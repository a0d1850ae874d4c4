"""The command on OpenCL."""

import shutil

from harness import convert_cleanly, decode, main, make

SHAPES = ("--aspect", "9:16,1:1")


def test_several_shapes_are_the_cpus():
    source = make("in.mkv", size="96x54", seconds=0.2)
    for backend in ("cpu", "opencl"):
        result = convert_cleanly(source, f"{backend}.mkv", *SHAPES, "--backend", backend)
        assert result.stdout.count(f"mode on {backend}") == 2, result.stdout
    for shape in ("9x16", "1x1"):
        frames = [decode(f"{name}-{shape}.mkv", "-f rawvideo") for name in ("opencl", "cpu")]
        assert frames[0] == frames[1]


def test_every_job_of_a_batch_keeps_the_back_end():
    first = make("0.mkv", size="32x24", seconds=0.08)
    sources = [first, shutil.copy(first, "1.mkv")]
    words = ("--output-dir", "out", "--jobs", 2, "--width", 30, "--backend", "opencl")
    assert convert_cleanly(*words, *sources).stdout.count("mode on opencl") == 2


main(globals())
