#!/bin/bash
# exports.sh LIBRARY HEADER: the shared library has its released name, and exports exactly the
# functions that the header declares, which include all that were released. Reports in TAP.
set -euo pipefail

released=(active_backend close configure default_controls describe error flush frame_delay interrupt
    last_map latency map_back map_box open peek receive send set_controls set_mask)
exported=$(nm --dynamic --defined-only "$1" | awk '$2 == "T" { print $3 }' | sort)
declared=$(grep '^CARVE_API' "$2" | grep -o 'carve_[a-z_]*(' | tr -d '(' | sort)

# result NAME PROBLEMS: passes if there are none.
result() {
    if [[ -z $2 ]]; then echo "ok - $1"; else echo "not ok - $1: ${2//$'\n'/ }"; fi
}

echo 1..3
result the_soname_stays "$(objdump -p "$1" | awk '$1 == "SONAME" { name = $2 } END { if (name != "libcarve.so.0") print "is " name }')"
result exactly_the_declared_functions_are_exported "$(comm -3 <(echo "$exported") <(echo "$declared"))"
result released_functions_stay "$(printf 'carve_%s\n' "${released[@]}" | sort | comm -23 - <(echo "$exported"))"
