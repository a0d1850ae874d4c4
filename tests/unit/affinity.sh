#!/bin/bash
# affinity.sh LIBRARY LINKED OPENMP LOADING: runs three builds of host.c under OpenMP's variables,
# and checks on which CPUs their threads may run. Reports in TAP.
set -euo pipefail

library=$1 linked=$2 openmp=$3 loading=$4
unset "${!OMP_@}" "${!GOMP_@}" "${!KMP_@}"
all=$(awk '$1 == "Cpus_allowed_list:" { print $2 }' /proc/self/status)
last=${all##*[,-]}
if [[ $last == "$all" ]]; then
    echo "1..0 # SKIP there is only one CPU"
    exit
fi

# cpus N_THREADS COMMAND...: prints a line for each thread, the main one first.
cpus() {
    env "${@:2}" "$library" "$1" || echo failed
}

# result NAME GOT EXPECTED
result() {
    if [[ $2 == "$3" ]]; then echo "ok - $1"; else echo "not ok - $1: ${2//$'\n'/ }, not $3"; fi
}

echo 1..22
for host in "$linked" "$loading"; do
    name=${host##*/}
    for setting in OMP_PROC_BIND=true OMP_PLACES=threads "GOMP_CPU_AFFINITY=$all"; do
        result "$name binds no thread with $setting" \
            "$({ cpus 0 "$setting" "$host" && cpus 3 "$setting" "$host"; } | sort -u)" "$all"
    done
    result "$name keeps its threads with OMP_PROC_BIND" \
        "$(($(cpus 5 OMP_PROC_BIND=true "$host" | wc -l) > 5))" 1
    result "$name stays within taskset" \
        "$(cpus 3 OMP_PROC_BIND=true taskset -c "$last" "$host" | sort -u)" "$last"
    for setting in OMP_STACKSIZE=900000G "OMP_STACKSIZE= 900000 g " GOMP_STACKSIZE=900000000000; do
        result "$name survives $setting" "$(cpus 3 "$setting" "$host" | sort -u)" "$all"
    done
    result "$name keeps its threads with a stack that fits" \
        "$(($(cpus 5 OMP_STACKSIZE=16M "$host" | wc -l) > 5))" 1
done

for places in "{$last},{${all%%[,-]*}}" "{${all%%[,-]*}},{$last}"; do
    first_place=${places%%\}*}
    lines=$(cpus 3 OMP_PROC_BIND=true OMP_PLACES="$places" "$openmp")
    result "a host that uses OpenMP stays bound to the first of $places" \
        "$(head -n 1 <<<"$lines")" "${first_place#\{}"
    result "the engine of that host is not bound" "$(tail -n 3 <<<"$lines" | grep -c '[,-]')" 3
done
