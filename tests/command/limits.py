"""With too little address space, a pipeline or the command works or says it is out of memory."""

import bisect
import os
import resource

from harness import BUILD, COMMAND, main, make, run

SOAK = "TEST_SOAK" in os.environ
LAUNCH = BUILD / "tests/command/launch"
ENVIRONMENT = {**os.environ, "GST_PLUGIN_PATH": str(BUILD / "gst"), "MALLOC_ARENA_MAX": "1"}


def run_within(mebibytes, *words):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20, mebibytes << 20))

    return run(*words, text=True, env=ENVIRONMENT, preexec_fn=limit)


def launch_within(mebibytes, size, n_frames, properties, source="videotestsrc pattern=black"):
    caps = f"video/x-raw,format=RGBA,{size},framerate=30/1,pixel-aspect-ratio=1/1"
    carver = f"seamcarve backend=cpu n-threads=1 detect=none {properties}"
    words = f"{source} num-buffers={n_frames} ! {caps} ! {carver} ! fakesink".split()
    return run_within(mebibytes, LAUNCH, *words)


def check_refused(result):
    """The error must be posted, and no error may be posted twice."""
    assert result.returncode == 1 and "Out of memory" in result.stderr, result
    errors = result.stderr.splitlines()
    assert len(set(errors)) == len(errors), result


def test_an_oversized_frame_is_refused():
    # videotestsrc allocates two frames whatever follows it, and aborts if it cannot. This source
    # allocates one.
    lean_source = f"fakesrc format=time sizetype=fixed sizemax={8000 * 8000 * 4}"
    for mode in ("steady", "exact", "reframe"):
        check_refused(launch_within(500, "width=64,height=64", 1,
                                    f"mode={mode} width=16000 height=16000"))
        check_refused(launch_within(500, "width=8000,height=8000", 1, f"mode={mode} width=64",
                                    lean_source))
        check_refused(launch_within(600, "width=6000,height=6000", 1,
                                    f"mode={mode} width=5999 height=5999"))
    check_refused(launch_within(500, "width=5000,height=5000", 1,
                                "mode=exact energy=sobel width=4999"))


def test_an_oversized_look_ahead_is_refused():
    size = "width=1920,height=1080"
    check_refused(launch_within(500, size, 90, "width=960 lookahead=3000000000"))
    assert launch_within(500, size, 10, "width=960 lookahead=100000000").returncode == 0


def test_no_limit_between_the_two_crashes():
    def works(mebibytes):
        result = launch_within(mebibytes, "width=2000,height=2000", 10,
                               "width=1900 lookahead=200000000")
        if result.returncode:
            check_refused(result)
        return not result.returncode

    outcomes = [works(mebibytes) for mebibytes in range(100, 341, 10 if SOAK else 40)]
    assert not outcomes[0] and outcomes[-1]
    # A crash is likeliest just below the least limit that works, and bisection ends there.
    assert 100 < bisect.bisect_left(range(341), True, lo=100, key=works) < 341


def test_a_change_of_size_does_not_crash():
    source = "videotestsrc pattern=black num-buffers={} ! video/x-raw,format=RGBA,{} ! both."
    words = " ".join([
        "concat name=both ! seamcarve backend=cpu n-threads=1 width=960 lookahead=400000000",
        "detect=none ! fakesink",
        source.format(2, "width=1920,height=1080"),
        source.format(20, "width=2560,height=1440"),
    ]).split()
    results = [run_within(mebibytes, LAUNCH, *words) for mebibytes in (340, 380, 700)]
    for result in results[:-1]:
        if result.returncode:
            check_refused(result)
    assert results[-1].returncode == 0, results[-1]


def test_the_command_leaves_no_file():
    source = make("in.mp4")
    words = ["--size", "16000x16000", "--mode", "exact", "--backend", "cpu", "--n-threads", 1]
    check_refused(run_within(1500, COMMAND, source, "out.mp4", *words))
    assert os.listdir() == [source]


# Updates the plugin registry, which needs more memory than the limits allow.
assert run("gst-inspect-1.0", "seamcarve", env=ENVIRONMENT).returncode == 0
main(globals())
