#!/bin/bash
# parallel.sh LIST FOLDER [GNU PARALLEL OPTION ...]: converts the files in LIST, one to a line.
# With --sshlogin host1,host2 it uses machines that see the same paths. A second run does what is left.
set -euo pipefail

parallel "${@:3}" --arg-file "${1:?usage: parallel.sh LIST FOLDER}" --quote \
    gst-seamcarve --aspect 9:16 --output-dir "${2:?}" -- {}
