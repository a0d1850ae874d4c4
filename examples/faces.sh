#!/bin/bash
# faces.sh VIDEO [SINK]: plays a video at 9:16, framed on the leading faces.
# The element looks for faces by default if it has their model. Naming the detector makes a missing
# model an error. seamcarve-install-models, or scripts/install-models, downloads it.
set -euo pipefail

# The file goes in as a descriptor, so that its name is never read as part of the pipeline.
gst-launch-1.0 --quiet filesrc location=/dev/fd/3 ! decodebin ! videoconvert \
    ! seamcarve mode=reframe aspect-ratio=9/16 detect=auto+faces \
    ! videoconvert ! "${2:-autovideosink}" 3<"${1:?usage: faces.sh VIDEO [SINK]}"
