"""A failure gives one line and a status, and leaves nothing behind."""

import os
import resource
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from harness import COMMAND, NO_DETECTORS, SOUND, check_refuses, convert, main, make, run, video


def check_fails(cause, *words, **more):
    check_refuses(cause, "--width", 100, *words, **more)


def test_bad_inputs_are_named():
    Path("empty.mp4").touch()
    Path("text.mp4").write_text("Not a video.\n")
    os.mkfifo("pipe.mp4")
    causes = {
        "missing.mp4": "No such file",
        "empty.mp4": "empty",
        "text.mp4": "not a video",
        "pipe.mp4": "not a file",
        make("sound.m4a", f"{SOUND} -vn"): "no video",
    }
    for name, cause in causes.items():
        check_fails(cause, name, "out.mp4")

    data = Path(make("in.avi", "-c:v mpeg4")).read_bytes()
    Path("strange.avi").write_bytes(data.replace(b"FMP4", b"QQQQ"))
    check_fails("No decoder", "strange.avi", "out.mp4")


def test_a_plan_is_saved_only_if_all_goes_well():
    source, save = make("in.mkv", seconds=3), "--save-plan-location"
    Path("plan.json").write_text('{"version": 1, "shots": [{"start": 2, "layout": "grid"}]}')
    Path("half.mkv").write_bytes(Path(source).read_bytes()[:os.path.getsize(source) // 2])
    os.mkfifo("pipe")

    check_fails('"plan.json": Shot 1, at 2 s', source, "out.mp4", "--plan-location", "plan.json")
    check_fails("truncated", "half.mkv", "out.mp4", save, "plan.json", "--force")
    check_fails('"plan.json": Exact mode', source, "out.mp4", save, "plan.json", "--force",
                "--mode", "exact")
    check_fails('"no/plan.json": No such file', source, "out.mp4", save, "no/plan.json")
    check_fails("not a plain file", source, "out.mp4", save, "pipe")
    check_fails("would replace", source, "out.mp4", save, source)
    check_fails("would replace", source, "out.mp4", save, "./out.mp4")
    check_fails("one input", source, "half.mkv", "--output-dir", "out", save, "plan.json", status=2)


def test_a_plan_is_replaced_only_if_it_is_forced_or_followed():
    source, edited = make("in.mp4"), '{"version": 1, "shots": [], "note": "edited"}'
    plan, save = Path("plan.json"), ["--save-plan-location", "plan.json"]
    plan.write_text(edited)
    Path("other.json").write_text(edited)

    for words in ([], ["--plan-location", "other.json"]):
        check_fails("plan.json exists: --force", source, "out.mp4", *save, *words)
    for words in (["a.mp4", "--force"], ["b.mp4", "--plan-location", "./plan.json"]):
        plan.write_text(edited)
        convert(source, *words, "--width", 100, *save)
        assert '"start": 0' in plan.read_text(), words


def test_half_a_file_is_truncated():
    kinds = {"a.mp4": "-movflags faststart", "b.mp4": "", "c.mkv": "", "d.gif": "",
             "e.png": "-frames:v 1"}
    for name, options in kinds.items():
        path = Path(make(name, options, seconds=3))
        os.truncate(path, path.stat().st_size // 2)
        check_fails("truncated", name, "out.mp4")


def test_no_file_is_lost():
    source, other = make("in.mp4"), make("other.mp4")
    os.link(source, "link.mp4")
    check_fails("--force", source, other)
    check_fails("the input itself", source, "link.mp4", "--force")
    check_fails("No such file", source, "nowhere/out.mp4")
    check_fails("does not end in", source, "out.avi")
    check_fails("mask", source, other, "--force", "--protect-mask-location", "none.png")


def test_a_full_disk_is_named():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    convert(make("in.mp4"), "first.mp4", "--width", 100)
    for name in ("out.mp4", "out.mkv"):
        check_fails("File too large", "in.mp4", name, preexec_fn=limit)
    # GStreamer cannot write a new registry either.
    with tempfile.TemporaryDirectory() as folder:
        fresh = {**os.environ, "GST_REGISTRY_1_0": f"{folder}/registry.bin"}
        check_fails("File too large", "in.mp4", "out.mkv", preexec_fn=limit, env=fresh)


def test_a_wrong_command_line_is_explained():
    for option, value in (("--aspect", "0:1"), ("--size", "640"), ("--strength", "2"),
                          ("--mode", "fast"), ("--start", "soon"), ("--quality", "101"),
                          ("--regions", "1,2,3"), ("--regions", "<<1,2>,<3,4>>"),
                          ("--regions", "1,2,-3,4"), ("--detect", "cats"), ("--detect", "faces,"),
                          ("--detect", ""), ("--detect", "1")):
        check_fails(option, "in.mp4", "out.mp4", option, value, status=2)
    check_fails("one input and one output", "in.mp4", status=2)


def test_a_signal_leaves_no_output():
    source = make("in.mp4", "-preset ultrafast", size="640x360", seconds=30)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
        words = [COMMAND, source, "out.mp4", "--width", "300", "--mode", "exact"]
        with subprocess.Popen(words, stderr=subprocess.DEVNULL,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as p:
            while not any(path.stat().st_size for path in Path().glob(".seamcarve-*")):
                assert p.poll() is None
                time.sleep(0.02)
            p.send_signal(number)
        assert p.returncode == -number and not Path("out.mp4").exists()
        assert number == signal.SIGKILL or os.listdir() == [source]


def test_many_at_once_never_stall():
    source = Path(make("in.mp4", SOUND))
    names = [f"{i}.mp4" for i in range(32)]
    for name in names:
        os.link(source, name)
    assert "32 converted" in convert("--output-dir", "o", "--jobs", 8, "--width", 99, *names).stdout


def test_a_batch_ends_although_its_parent_ignores_children():
    result = run(COMMAND, *NO_DETECTORS, "--output-dir", "out", "--width", 100, make("a.mp4"),
                 make("b.mp4"), preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
    assert result.returncode == 0 and b"2 converted" in result.stdout, result


def test_a_batch_goes_on_past_a_bad_file_and_resumes():
    Path("bad.mp4").write_text("Not a video.\n")
    inputs = [make("a.mp4"), "bad.mp4", make("b.avi"), make("b.mp4")]
    words = [COMMAND, "--output-dir", "new/out", "--jobs", 2, "--width", 100, *inputs]
    for closing in ("2 converted, 0 skipped", "0 converted, 2 skipped"):
        result = run(*words, text=True)
        assert result.returncode == 1 and closing in result.stdout, result
        assert "bad.mp4: " in result.stderr and "earlier input" in result.stderr
    assert sorted(os.listdir("new/out")) == ["a.mp4", "b.mp4"]
    assert video("new/out/b.mp4") == (100, 90, 25)


main(globals())
