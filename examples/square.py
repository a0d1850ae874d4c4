#!/usr/bin/python3
"""Play a video as a square, through PyGObject: square.py VIDEO [SINK]."""

import sys

import gi

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402


def main(path: str, sink: str = "autovideosink") -> None:
    """Play to the end, or exit with the error."""
    Gst.init(None)
    carver = Gst.ElementFactory.make("seamcarve")
    # This way of setting takes fractions, enums and arrays as gst-launch does.
    Gst.util_set_object_arg(carver, "aspect-ratio", "1/1")
    Gst.util_set_object_arg(carver, "regions", "<<0,0,64,64>>")

    player = Gst.ElementFactory.make("playbin")
    player.set_property("uri", Gst.filename_to_uri(path))
    player.set_property("video-filter", carver)
    player.set_property("video-sink", Gst.ElementFactory.make(sink))
    player.set_state(Gst.State.PLAYING)
    ends = Gst.MessageType.EOS | Gst.MessageType.ERROR
    end = player.get_bus().timed_pop_filtered(Gst.CLOCK_TIME_NONE, ends)
    player.set_state(Gst.State.NULL)
    if end.type == Gst.MessageType.ERROR:
        sys.exit(end.parse_error()[0].message)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
