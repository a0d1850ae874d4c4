"""OpenMP's variables bind no thread of a pipeline or of the command, which heeds a CPU quota."""

import os
import re
import subprocess
from pathlib import Path

from harness import BUILD, COMMAND, NO_DETECTORS, Skip, has_encoder, main, make, run, video

CPUS = os.sched_getaffinity(0)
CLEAN = {name: value for name, value in os.environ.items() if "OMP_" not in name}


def need_cpus():
    if len(CPUS) < 2:
        raise Skip("there is only one CPU")


def cpus_of_threads(words, variables, cpus=CPUS):
    """Lists each thread's CPUs, once the program has begun to write to a pipe that then fills."""
    environment = {**CLEAN, "GST_PLUGIN_PATH": str(BUILD / "gst"), **variables}
    with subprocess.Popen(list(map(str, words)), stdout=subprocess.PIPE, env=environment,
                          preexec_fn=lambda: os.sched_setaffinity(0, cpus)) as process:
        try:
            assert process.stdout.read(1), words
            threads = Path(f"/proc/{process.pid}/task").iterdir()
            return [os.sched_getaffinity(int(thread.name)) for thread in threads]
        finally:
            process.kill()


def check_unbound(*words):
    need_cpus()
    for variables in ({"OMP_PROC_BIND": "true"}, {"OMP_PLACES": "threads"}):
        for cpus in (CPUS, {max(CPUS)}):
            threads = cpus_of_threads(words, variables, cpus)
            assert len(threads) > 3 and all(t == cpus for t in threads), (variables, threads)
    most = len(cpus_of_threads(words, {}))
    for size in ("900000G", "16"):
        assert 0 < len(cpus_of_threads(words, {"OMP_STACKSIZE": size})) < most, size


def test_no_thread_of_a_pipeline_is_bound():
    pipeline = "videotestsrc ! queue ! seamcarve width=300 n-threads=3 detect=none ! queue ! fdsink"
    check_unbound(BUILD / "tests/command/launch", *pipeline.split())


def test_no_thread_of_the_command_is_bound():
    source = make("in.mkv", "-vf noise=alls=99:allf=t -c:v mpeg4 -q:v 2", "320x180", seconds=20)
    check_unbound(COMMAND, *NO_DETECTORS, "--n-threads", 3, "--width", 300, source, "-")


def convert_within(quota, *words):
    """Converts in a mock cgroup whose cpu.max holds `quota`."""
    Path("proc/self").mkdir(parents=True, exist_ok=True)
    Path("proc/self/mountinfo").write_text("30 23 0:26 / /proc rw - cgroup2 cgroup2 rw\n")
    Path("proc/self/cgroup").write_text("0::/\n")
    Path("proc/cpu.max").write_text(quota)
    result = run(BUILD / "tests/command/mock-quota-command", *NO_DETECTORS, "--width", 300, *words,
                 env={**CLEAN, "MOCK_ROOT": os.getcwd()})
    assert result.returncode == 0, result.stderr
    assert video(words[-1]) == (300, 180, 25)
    return Path(words[-1]).read_bytes()


def test_encoders_heed_a_quota():
    need_cpus()
    if not has_encoder("libx264") or not has_encoder("libx265"):
        raise Skip("this ffmpeg lacks x264 or x265")
    source = make("in.mkv", size="320x180")

    # Both encoders write their settings into the stream.
    def threads(quota, name):
        return int(re.search(rb" threads=(\d+)", convert_within(quota, source, name))[1])

    assert threads("max 100000", "free.mkv") > 1
    assert threads("100000 100000", "held.mkv") == 1
    assert b" numa-pools=1 " in convert_within("1 1", "--codec", "h265", source, "h265.mkv")


main(globals())
