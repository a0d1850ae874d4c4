"""Inputs that several scripts make."""

import struct
from pathlib import Path

import numpy as np
from harness import ffmpeg, has_encoder
from measures import BLUE, ORANGE
from PIL import Image, ImageCms

GREEN = (0, 255, 0)
ORIENTATION = 0x0112  # the EXIF tag
X265 = "-c:v libx265 -preset ultrafast -x265-params log-level=none"


def tone(seconds=1, rate=48000):
    return f"-f lavfi -i sine=f=500:d={seconds}:r={rate}"


def noise(seconds):
    """A sound that matches itself at only one offset."""
    return f"-f lavfi -i anoisesrc=d={seconds}:r=48000:a=0.5:seed=1,lowpass=2000"


def webm_codecs():
    sound = "libopus" if has_encoder("libopus") else "opus -strict experimental"
    return f"-c:v libvpx -deadline realtime -c:a {sound}"


def encode(name, pixels, options="-pix_fmt yuv420p", rate=25):
    """Writes a video of pixels given as [frame, y, x, RGB or RGBA]."""
    _, height, width, depth = np.shape(pixels)
    layout = f"-pix_fmt {'rgba' if depth == 4 else 'rgb24'} -s {width}x{height} -r {rate}"
    return ffmpeg(f"-f rawvideo {layout} -i - {options}", name, input=np.uint8(pixels).tobytes())


def numbered(name, n_frames, options="", rate=25):
    """Writes a video of 96x64 whose frames show their numbers, as a stripe for each bit."""
    bits = np.arange(n_frames)[:, None] >> np.arange(64) // 8 & 1
    pixels = np.broadcast_to(255 * bits[..., None, None], (n_frames, 64, 96, 3))
    return encode(name, pixels, f"{options} -pix_fmt yuv420p", rate)


def numbers(pixels):
    """Reads the numbers back, from frames that have kept their height."""
    return ((pixels[:, 4::8, pixels.shape[2] // 2, 1] > 128) @ (1 << np.arange(8))).tolist()


def marked():
    """An orange picture of 160x90, with blue at the top left and green at the top right."""
    image = Image.new("RGB", (160, 90), ORANGE)
    image.paste(BLUE, (0, 0, 48, 24))
    image.paste(GREEN, (112, 0, 160, 24))
    return image


def save(image, name, **options):
    """Saves with little loss, and returns the name."""
    if name.endswith((".jpg", ".webp")):
        options.setdefault("quality", 95)
    image.save(name, **options)
    return name


def exif(entries):
    result = Image.Exif()
    result.update(entries)
    return result.tobytes()


def display_p3():
    """An ICC profile: sRGB's, with the primaries of Display P3."""
    data = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    primaries = {b"rXYZ": (0.5151, 0.2412, -0.0011), b"gXYZ": (0.2920, 0.6922, 0.0419),
                 b"bXYZ": (0.1571, 0.0666, 0.7841)}
    for tag, xyz in primaries.items():
        (offset,) = struct.unpack_from(">I", data, data.index(tag) + 4)
        struct.pack_into(">3i", data, offset + 8, *(round(value * 65536) for value in xyz))
    return bytes(data)


def turned(source, name, matrix):
    """Copies an MP4 or MOV file, with a display matrix (a, b, c, d) on its first track.

    A player shows the pixel at (x, y) from the middle at (ax + cy, bx + dy). No option of ffmpeg
    sets this in every version.
    """
    data = bytearray(Path(source).read_bytes())
    a, b, c, d = (value << 16 for value in matrix)
    struct.pack_into(">5i", data, data.index(b"tkhd") + 44, a, b, 0, c, d)
    Path(name).write_bytes(data)
    return name


def hdr_tags(transfer="smpte2084"):
    """FFmpeg 7 takes the tags from the frames, and older versions from the options."""
    return (f"-vf scale=out_color_matrix=bt2020,format=yuv420p10le,setparams=color_trc={transfer}"
            ":color_primaries=bt2020:colorspace=bt2020nc "
            f"-color_trc {transfer} -color_primaries bt2020 -colorspace bt2020nc")


def joined(name, *parts):
    Path(name).write_bytes(b"".join(Path(part).read_bytes() for part in parts))
    return name
