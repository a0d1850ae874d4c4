"""The command on the CUDA stand-in: its warning of a GPU that cannot be used, and its batches."""

import os
import shutil

from harness import BUILD, check_warns, convert, convert_cleanly, main, make

os.environ["LD_LIBRARY_PATH"] = str(BUILD / "tests/cuda/standin")
UNUSABLE = ("--cuda-device-id", 3)
WARNING = "There is no CUDA device 3: the driver finds 1. The CPU is used instead."
NARROWER = ("--mode", "exact", "--width", 30)


def clips(count):
    first = make("0.mkv", size="32x24", seconds=0.08)
    return [first, *(shutil.copy(first, f"{number}.mkv") for number in range(1, count))]


def test_a_gpu_that_cannot_be_used_is_named_once():
    (source,) = clips(1)
    check_warns([WARNING], source, "out.mkv", *UNUSABLE, *NARROWER)
    check_warns([WARNING], source, "two-passes.mkv", *UNUSABLE, "--aspect", "9:16")
    convert_cleanly(source, "cpu.mkv", *UNUSABLE, *NARROWER, "--backend", "cpu")


def test_a_batch_names_it_once_for_all_its_files():
    sources = clips(3)
    for number, words in enumerate([(), ("--jobs", 2), ("--backend", "auto", "--")]):
        result = convert("--output-dir", f"out{number}", *UNUSABLE, *NARROWER, *words, *sources)
        assert result.stderr == f"gst-seamcarve: warning: {WARNING}\n", (words, result.stderr)


def test_a_faster_cpu_is_taken_without_a_warning():
    assert "exact mode on cpu" in convert_cleanly(*clips(1), "out.mkv", *NARROWER).stdout


def test_only_one_job_is_offered_each_gpu_unless_cuda_is_asked_for():
    words = ("--jobs", 3, *NARROWER, *clips(3))
    result = convert_cleanly("--output-dir", "cuda", "--backend", "cuda", *words)
    assert result.stdout.count("exact mode on cuda") == 3, result.stdout

    os.environ.update(GST_DEBUG="seamcarve:4", GST_DEBUG_NO_COLOR="1")
    try:
        log = convert("--output-dir", "auto", *words).stderr.splitlines()
    finally:
        del os.environ["GST_DEBUG"]
    processes = {line.split()[1] for line in log if "would not be clearly faster" in line}
    assert len(processes) == 1, log


main(globals())
