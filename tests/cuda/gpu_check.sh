#!/bin/bash
# gpu_check.sh BUILD: makes the GPU check's bundle, and runs its quick parts on the stand-in, with an
# empty environment and a few of coreutils. Scripts take the place of compute-sanitizer.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)

for element in h264parse x264enc; do
    if ! gst-inspect-1.0 --exists "$element" 2>/dev/null; then
        echo "1..0 # SKIP gst-inspect-1.0 does not find $element"
        exit
    fi
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
bundle="$work/a bundle: moved! 'here'"
number=0

ok() {
    echo "ok $((++number)) $1"
}

not_ok() {
    echo "not ok $((++number)) $1"
    sed 's/^/# /' "$work/log"
    exit 1
}

# check SANITIZER [ARGUMENT ...]
check() {
    status=0
    env -i PATH="$work/bin" TMPDIR="$work/tmp" COMPUTE_SANITIZER="$1" CUDA_VISIBLE_DEVICES= \
        "$bundle/gpu-check" "${@:2}" >"$work/log" 2>&1 || status=$?
}

# expect NAME STATUS PATTERN...
expect() {
    local pattern

    [[ $status == "$2" ]] || not_ok "$1: the status is $status"
    for pattern in "${@:3}"; do
        grep -Eq -- "$pattern" "$work/log" || not_ok "$1: nothing matches $pattern"
    done
    ! grep -q 'whole GPU check passed' "$work/log" || not_ok "$1: it claims to be complete"
    [[ -z $(ls -A "$work/tmp") ]] || not_ok "$1: it leaves files behind"
    ok "$1"
}

mkdir "$work"/{bin,tmp}
for name in cat dirname ln mkdir mktemp realpath rm sleep tail timeout; do
    ln -s "$(type -P "$name")" "$work/bin"
done
cat >"$work/bin/sanitizer" <<'END'
#!/bin/bash
case $2 in
memcheck) echo '========= Invalid read' && exit 1 ;;
racecheck) exec "${@:5}" ;;
synccheck) echo 'started' && sleep 600 ;;
esac
END
chmod +x "$work/bin/sanitizer"

name=the_bundle_is_small_enough
"$root/scripts/gpu-bundle" --from "$1" "$work/made" >"$work/log" 2>&1 || not_ok $name
mv "$work/made" "$bundle"
ok $name

name=another_folder_is_not_replaced
! "$root/scripts/gpu-bundle" --from "$1" "$work/bin" >"$work/log" 2>&1 || not_ok $name
ok $name

name=no_library_comes_from_the_host
(cd "$bundle" && for file in bin/* plugins/* standin/*; do
    lib/ld.so --library-path lib --list "$file" || exit
done) >"$work/log" 2>&1 || not_ok $name
! grep -q '=> /' "$work/log" || not_ok $name
ok $name

check sanitizer --stand-in exact stills steady benchmark racecheck
expect parts_pass_on_the_stand_in 0 '^ok 1 streams_match' '^racecheck +passed' 'proves nothing' \
    '^Not asked for: bytes units'

# Without the models the element's part is incomplete.
check '' --stand-in element
[[ -e $bundle/models/subject.model ]] && expected=0 || expected=3
expect the_element_runs_in_pipelines "$expected" '^ok '{steady,reframe,exact}' mode in system memory'

check sanitizer --stand-in memcheck stills
expect it_goes_on_after_a_failure 1 'Invalid read' '^memcheck +FAILED' '^stills +passed'

check sanitizer --stand-in --limit 2 synccheck
expect a_slow_part_is_stopped 1 '^started' 'failed: kernels: stopped at the limit of 2 s'

check missing --stand-in racecheck decoder
expect what_is_missing_leaves_it_incomplete 3 'compute-sanitizer is missing' '^decoder +not run' \
    INCOMPLETE

check '' bytes
expect it_does_not_start_without_a_gpu 2 'nothing was checked'

check '' --stand-in bites
expect an_unknown_part_is_refused 2 'no part or option bites'

echo "1..$number"
