#!/bin/bash
# faces.sh VIDEO [SINK]: plays a video at 9:16, with every face kept whole.
# Needs Debian's gstreamer1.0-opencv and opencv-data. Without the data, facedetect finds nothing.
set -euo pipefail

# The file goes in as a descriptor, so that its name is never read as part of the pipeline.
gst-launch-1.0 --quiet filesrc location=/dev/fd/3 ! decodebin ! videoconvert \
    ! facedetect display=false ! seamcarve mode=reframe aspect-ratio=9/16 roi-types=face \
    ! videoconvert ! "${2:-autovideosink}" 3<"${1:?usage: faces.sh VIDEO [SINK]}"
