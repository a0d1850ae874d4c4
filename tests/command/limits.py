"""With too little address space, a job works or says that it is out of memory."""

import os
import resource

from rig import BUILD, COMMAND, main, make, run

ENVIRONMENT = {**os.environ, "GST_PLUGIN_PATH": str(BUILD / "gst"), "MALLOC_ARENA_MAX": "1"}


def run_within(mebibytes, *words):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20, mebibytes << 20))

    return run(*words, text=True, env=ENVIRONMENT, preexec_fn=limit)


def launch_within(mebibytes, size, n_frames, properties):
    source = f"videotestsrc pattern=black num-buffers={n_frames} ! video/x-raw,format=RGBA,{size}"
    carver = f"seamcarve backend=cpu n-threads=1 {properties}"
    return run_within(mebibytes, "gst-launch-1.0", *f"{source} ! {carver} ! fakesink".split())


def check_refused(result):
    assert result.returncode == 1 and "Out of memory" in result.stderr, result


def test_an_oversized_frame_is_refused():
    assert run("gst-inspect-1.0", "seamcarve", env=ENVIRONMENT).returncode == 0
    for mode in ("steady", "exact", "reframe"):
        check_refused(launch_within(500, "width=64,height=64", 1,
                                    f"mode={mode} width=16000 height=16000"))
        # The source needs room for two frames of its own, whatever follows it.
        check_refused(launch_within(600, "width=6000,height=6000", 1,
                                    f"mode={mode} width=5999 height=5999"))
    check_refused(launch_within(700, "width=5000,height=5000", 1,
                                "mode=exact energy=sobel width=4999"))


def test_an_oversized_look_ahead_is_refused():
    size = "width=1920,height=1080"
    check_refused(launch_within(500, size, 90, "width=960 lookahead=3000000000"))
    assert launch_within(500, size, 10, "width=960 lookahead=100000000").returncode == 0


def test_no_limit_between_the_two_crashes():
    size, step = "width=2000,height=2000", 10 if "TEST_SOAK" in os.environ else 40
    results = [launch_within(mebibytes, size, 10, "width=1900 lookahead=200000000")
               for mebibytes in range(140, 341, step)]
    for result in results:
        if result.returncode:
            check_refused(result)
    assert results[0].returncode and not results[-1].returncode


def test_a_change_of_size_does_not_crash():
    source = "videotestsrc pattern=black num-buffers={} ! video/x-raw,format=RGBA,{} ! both."
    words = " ".join([
        "concat name=both ! seamcarve backend=cpu n-threads=1 width=960 lookahead=400000000",
        "! fakesink",
        source.format(2, "width=1920,height=1080"),
        source.format(20, "width=2560,height=1440"),
    ]).split()
    results = [run_within(mebibytes, "gst-launch-1.0", *words) for mebibytes in (340, 380, 700)]
    for result in results[:-1]:
        if result.returncode:
            check_refused(result)
    assert results[-1].returncode == 0, results[-1]


def test_the_command_leaves_no_file():
    source = make("in.mp4")
    words = ["--size", "16000x16000", "--mode", "exact", "--backend", "cpu", "--n-threads", 1]
    check_refused(run_within(1500, COMMAND, source, "out.mp4", *words))
    assert os.listdir() == [source]


main(globals())
