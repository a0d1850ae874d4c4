"""Sets the project up with made-up CUDA toolkits, and checks what Meson makes of each."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import harness

MESON = shutil.which("meson")
CODES_12_0 = "50 52 53 60 61 62 70 72 75 80 86 87 89 90"
CODES_12_9 = CODES_12_0 + " 100 101 103 120 121"
CODES_13_0 = "75 80 86 87 88 89 90 100 110 103 120 121"
GLIBC_CLASH = "bits/mathcalls.h(79): error: exception specification is incompatible"

NVCC = """#!/bin/sh
case " $* " in
*" --version "*) echo "Cuda compilation tools, release {version}, V{version}.1" && exit ;;
*" --list-gpu-code "*) for code in {codes}; do echo "sm_$code"; done && exit ;;
*" --dryrun "*) printf '#$ %s\\n' '_HERE_={top}/bin' 'INCLUDES="-I{top}/include" ' >&2 && exit ;;
esac
{compiling}
while [ "$1" != -o ]; do shift; done
echo "$NVCC_CCBIN" >"$2"
"""


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)
    Path(path).chmod(0o755)


def toolkit(version="12.0", codes=CODES_12_0, compiling=""):
    """Makes a toolkit, and a script in path/ that runs its nvcc, as Debian has.

    `compiling` is shell code that runs whenever nvcc is asked to compile.
    """
    top = Path("the toolkit").resolve()
    major = version.split(".")[0]
    write(top / "bin/nvcc", NVCC.format(version=version, codes=codes, compiling=compiling, top=top))
    write(top / "bin/bin2c", '#!/bin/sh\necho "$@"\n')
    write(top / "include/cuda.h", f"#define CUDA_VERSION {major}000\n")
    write("path/nvcc", f'#!/bin/sh\nexec "{top}/bin/nvcc" "$@"\n')
    return top


def run(*command, **variables):
    """Returns the exit status and the output. PATH has path/, and no bin2c of the machine's."""
    if not Path("machine").exists():
        Path("machine").mkdir()
        for name in "ar as cc env ld ninja nm printenv rm".split():
            program = shutil.which(name, path=os.defpath) or shutil.which(name)
            Path("machine", name).symlink_to(program)
    path = f"{Path('path').resolve()}:{Path('machine').resolve()}"
    result = subprocess.run(
        command,
        env={"PATH": path, "LC_ALL": "C.UTF-8"} | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    return result.returncode, result.stdout


def set_up(cuda, *options, **variables):
    again = ["--reconfigure"] if Path("build/build.ninja").exists() else []
    options = (f"-Dcuda={cuda}", "-Dgstreamer=disabled", "-Dtests=false", *options)
    return run(MESON, "setup", *again, *options, "build", harness.ROOT, **variables)


def summary(cuda, *options, **variables):
    status, output = set_up(cuda, *options, **variables)
    assert status == 0, output
    return re.search("CUDA back end *: (.*)", output)[1]


def host_commands():
    """Returns the command that compiles each C file of cuda/, by the file's name."""
    entries = json.loads(Path("build/compile_commands.json").read_text())
    files = {Path("build", entry["file"]).resolve(): entry["command"] for entry in entries}
    return {file.name: files[file] for file in files if file.parent == harness.ROOT / "cuda"}


def kernel_command():
    status, output = run("ninja", "-C", "build", "-t", "commands", "cuda/kernels.fatbin")
    assert status == 0, output
    return output


def check_refused(reason, *options, **variables):
    line = summary("auto", *options, **variables)
    assert line.startswith("no, CPU only (") and line.endswith(f"{reason})"), line
    assert list(host_commands()) == ["stub.c"]
    status, output = set_up("enabled", *options, **variables)
    error = f"ERROR: .*The CUDA back end cannot be built: .*{re.escape(reason)}$"
    assert status != 0 and re.search(error, output, re.MULTILINE), output


def test_each_family_and_each_jetson_has_code_and_later_cards_have_ptx():
    for version, listed, expected, newest in (
        ("12.0", CODES_12_0, "60 70 72 80 87 90", 90),
        ("12.9", CODES_12_9, "60 70 72 80 87 90 100 101 120", 120),
        ("13.0", CODES_13_0, "75 80 87 90 100 110 120", 120),
        ("15.1", "143 86 90a 141 87 90 100f", "86 87 90 141", 141),
    ):
        toolkit(version, listed)
        codes = [f"sm_{code}" for code in expected.split()]
        line = summary("auto")
        assert line == f"yes (nvcc {version}: {' '.join(codes)})", line
        made = re.findall(r",code=(\w+)", kernel_command())
        assert sorted(made) == sorted([*codes, f"compute_{newest}"]), made
        assert f"-DCARVE_CUDA_OLDEST={expected.split()[0]}" in host_commands()["gpu.c"]


def test_an_nvcc_that_does_not_run_is_refused():
    for script, reason in (
        ("#!/bin/sh\nkill -KILL $$\n", "does not run: exit status -9"),
        ("#!/bin/sh\nexec ./missing\n", "does not run: exit status 127"),
        ("#!/missing/shell\n", "does not run: exit status 127"),
        ("#!/bin/sh\n", "does not give its version"),
    ):
        write("path/nvcc", script)
        check_refused(f"path/nvcc {reason}")


def test_an_old_nvcc_is_refused():
    for version in ("9.2", "11.8"):
        toolkit(version)
        check_refused(f"nvcc {version} is older than 12.0")


def test_an_nvcc_without_a_fit_architecture_is_refused():
    for codes in ("", "50 53"):
        toolkit(codes=codes)
        check_refused("nvcc 12.0 lists no architecture from sm_60 on")


def test_an_nvcc_that_cannot_compile_is_refused_with_its_first_error():
    too_new = "host_config.h:132:2: error: unsupported GNU version"
    for lines, complaint in (
        (["In file included from a.h:", too_new, "1 error detected"], too_new),
        (["gcc: No such file", "nvcc fatal: no host compiler"], "gcc: No such file"),
        ([GLIBC_CLASH], GLIBC_CLASH),
        ([], "exit status 3"),
    ):
        toolkit(compiling="".join(f"echo '{line}' >&2\n" for line in lines) + "exit 3")
        check_refused(f"nvcc 12.0 cannot compile a kernel: {complaint}")


def test_the_fatbin_of_an_earlier_probe_does_not_count():
    toolkit()
    assert summary("enabled").startswith("yes")
    toolkit(compiling="exit")
    check_refused("nvcc 12.0 writes no fatbin")


def test_a_toolkit_with_a_bad_part_is_refused():
    write(toolkit() / "include/cuda.h", "#define CUDA_VERSION 11080\n")
    check_refused("no usable cuda.h of CUDA 12")
    shutil.rmtree("build")  # Meson remembers what the C compiler said
    write(toolkit() / "bin/bin2c", "#!/bin/sh\nexit 1\n")
    check_refused("bin2c does not work")
    (toolkit() / "bin/bin2c").unlink()
    check_refused("nvcc 12.0 has no bin2c")


def test_the_tests_need_a_cpp_compiler():
    toolkit()
    check_refused("its tests need a C++ compiler", "-Dtests=true")  # PATH has none


def test_a_clash_with_glibc_is_avoided():
    toolkit(compiling=f"case $* in *-U_GNU_SOURCE*) ;; *) echo '{GLIBC_CLASH}' >&2; exit 1; esac")
    assert summary("auto").startswith("yes")
    assert "-U_GNU_SOURCE" in kernel_command()


def test_the_kernels_are_built_as_the_probe_was():
    toolkit(compiling=f'echo "$@" >"{Path("arguments").resolve()}"')

    def flags():
        words = re.sub(r"arch=\w+,|-o \S+|-MD -MF \S+", "", Path("arguments").read_text()).split()
        return {word for word in words if not word.endswith(".cu")}

    summary("enabled", "--werror", NVCC_CCBIN="g++-11")
    probed = flags()
    status, output = run("ninja", "-C", "build", "cuda/kernels.fatbin")
    assert status == 0, output
    assert flags() == probed, flags() ^ probed
    assert Path("build/cuda/kernels.fatbin").read_text() == "g++-11\n"
    assert "-Werror" in probed and not any("spill" in flag for flag in probed), probed


def system_headers(name):
    text = (harness.ROOT / name).read_text()
    nested = (system_headers(header) for header in re.findall('# *include "(.*)"', text))
    return set(re.findall("# *include <(.*)>", text)).union(*nested)


def test_the_probe_has_the_system_headers_of_the_kernels():
    missing = system_headers("cuda/kernels/kernels.cu") - system_headers("cuda/probe.cu")
    assert not missing, missing


harness.main(globals())
