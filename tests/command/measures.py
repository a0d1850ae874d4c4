"""What a player would show and play of a file, as FFmpeg and Pillow read it."""

import re
from pathlib import Path

import numpy as np
from harness import decode, probe, run
from PIL import Image

ORANGE, BLUE = (192, 96, 48), (0, 0, 255)
CORNERS = {"top left": (0, 0), "top right": (0, -1), "bottom left": (-1, 0),
           "bottom right": (-1, -1)}
SAMPLE_RATE = 48000
TONE_LEVEL = -21  # dB, the RMS level of FFmpeg's sine source


def _decode_with_log(name, options, input_options=""):
    result = run("ffmpeg", "-nostats", "-copyts", *input_options.split(), "-i", f"file:{name}",
                 *options.split(), "-")
    log = result.stderr.decode(errors="replace")
    assert result.returncode == 0 and result.stdout, (name, log[-500:])
    return result.stdout, log


def frames(name, decoder=None):
    """Returns the frames' times in seconds, and their pixels as [frame, y, x, RGBA]."""
    filters = "scale=flags=accurate_rnd+full_chroma_int,format=rgba,showinfo"
    data, log = _decode_with_log(name, f"-map 0:V:0 -vsync 0 -vf {filters} -f rawvideo",
                                 f"-c:v {decoder}" if decoder else "")
    found = re.findall(r"pts_time:(\S+) .* s:(\d+)x(\d+)", log)
    shape = len(found), int(found[0][2]), int(found[0][1]), 4
    pixels = np.frombuffer(data, np.uint8).reshape(shape).astype(np.int16)
    return np.array([float(time) for time, _, _ in found]), pixels


def first_frame(name):
    return frames(name)[1][0]


def picture(name):
    """Returns the pixels, as [y, x, RGBA], of a file that must hold just one picture."""
    data = Path(name).read_bytes()
    with Image.open(name) as image:
        assert getattr(image, "n_frames", 1) == 1, name
        if image.format == "PNG":
            assert data.index(b"IEND") == len(data) - 8, f"{name} goes on after its picture"
        elif image.format == "JPEG":
            assert data.count(b"\xff\xd8\xff") == 1, f"{name} holds several pictures"
        return np.array(image.convert("RGBA")).astype(np.int16)


def size(pixels):
    return pixels.shape[-2], pixels.shape[-3]


def middle(pixels):
    return pixels[pixels.shape[0] // 2, pixels.shape[1] // 2]


def near(pixel, colour, within=5):
    return np.abs(pixel[..., :len(colour)] - colour).max() <= within


def corners(pixels, colour):
    """Names the corners that have about this colour."""
    return [name for name, place in CORNERS.items() if near(pixels[place], colour, 50)]


def is_card(pixels):
    """Whether this is FFmpeg's testsrc2: red at the bottom left, and cyan at the bottom right."""
    return (corners(pixels, (255, 0, 0))[-1:] == ["bottom left"]
            and corners(pixels, (0, 255, 255))[-1:] == ["bottom right"])


def laid_on(pixels, level):
    alpha = pixels[..., 3:] / 255
    return pixels[..., :3] * alpha + level * (1 - alpha)


def block_widths(pixels):
    """The widths of the reddish blocks that stand on a grey ground, along the middle row."""
    row = pixels[pixels.shape[0] // 2]
    edges = np.flatnonzero(np.diff(row[:, 0] - row[:, 1] > 20, prepend=False, append=False))
    return (edges[1::2] - edges[::2]).tolist()


def sound(name, track=0):
    """Returns the first sample's time, and the samples as [sample, channel]. A gap is silence."""
    filters = f"aresample={SAMPLE_RATE}:async=1:min_hard_comp=0.003,ashowinfo"
    data, log = _decode_with_log(name, f"-map 0:a:{track} -af {filters} -f f32le")
    start, channels = re.search(r"pts_time:(\S+) .* channels:(\d+)", log).groups()
    return float(start), np.frombuffer(data, "<f4").reshape(-1, int(channels))


def check_tone(name, seconds, video_start=0, quieter=0, longest_gap=0):
    """Requires a steady tone from the video's start on. It may be `quieter` by so many dB."""
    start, samples = sound(name)
    step = 0.02
    n = int(step * SAMPLE_RATE)
    power = (samples[:len(samples) // n * n] ** 2).sum(axis=1).reshape(-1, n).mean(axis=1)
    excess = 10 * np.log10(power + 1e-12) - TONE_LEVEL
    audible = np.flatnonzero(excess > -4 - quieter)  # A lossy codec dips by a few dB.
    heard = start - video_start + step * audible
    assert len(heard), f"{name} has no tone: its loudest is {excess.max() + TONE_LEVEL:.0f} dB"
    level = np.median(excess[audible])
    assert -1.5 - quieter < level < 1.5, f"{name} has its tone off by {level:.1f} dB"
    report = f"{name} has tone from {heard[0]:.2f} to {heard[-1] + step:.2f} s"
    assert abs(heard[0]) <= 0.07 and abs(heard[-1] + step - heard[0] - seconds) <= 0.2, report
    gap = np.diff(heard).max() - step
    assert gap < longest_gap + step / 2, f"{report}, with a gap of {gap:.2f} s"


def pitches(name):
    """The strongest frequency of each channel's first second, in Hz."""
    return np.abs(np.fft.rfft(sound(name)[1], SAMPLE_RATE, axis=0)).argmax(axis=0)


def sound_shift(source, result):
    """How many seconds later a sound comes in `source` than in `result`, by cross-correlation.

    Each is a value of sound().
    """
    a, b = source[1].sum(axis=1), result[1].sum(axis=1)
    n = 1 << (len(a) + len(b)).bit_length()
    correlation = np.fft.irfft(np.fft.rfft(a, n) * np.fft.rfft(b, n).conj())
    lag = int(correlation.argmax())
    lag -= n * (lag >= len(a))
    shared = a[max(lag, 0):lag + len(b)]
    likeness = correlation[lag] / (np.linalg.norm(shared) * np.linalg.norm(b) + 1e-12)
    assert likeness > 0.5, f"it is not the same sound: the correlation is {likeness:.2f}"
    return source[0] - result[0] + lag / SAMPLE_RATE


def cues(name, track=0):
    """Returns the start, end and text of each subtitle."""
    text = decode(name, f"-map 0:s:{track} -f srt").decode().replace("\r", "")
    found = re.findall(r"00:00:(\S+) --> 00:00:(\S+)\n(.+)", text)
    return [(float(start.replace(",", ".")), float(end.replace(",", ".")),
             re.sub("</?font.*?>", "", words)) for start, end, words in found]


def chapters(name):
    """Returns the start, end and title of each chapter."""
    return [(float(c["start_time"]), float(c["end_time"]), tags(c).get("title"))
            for c in probe(name, "-show_chapters")["chapters"]]


def check_spans(found, expected, within=0.03):
    """Compares values of cues() or chapters()."""
    assert [span[2] for span in found] == [span[2] for span in expected], found
    assert np.allclose([s[:2] for s in found], [s[:2] for s in expected], atol=within), found


def tags(entry):
    """The tags of a stream, chapter or format that ffprobe lists, with names in lower case."""
    return {key.lower(): value for key, value in entry.get("tags", {}).items()}


def hdr_metadata(name):
    """Returns the video stream, and the side data of both the container and the first frame."""
    listing = probe(name, "-select_streams v -show_streams -show_frames")
    (stream,) = listing["streams"]
    holders = stream, listing["frames"][0]
    return stream, [data for holder in holders for data in holder.get("side_data_list", [])]


def video_bytes(name):
    packets = probe(name, "-select_streams v -show_entries packet=size")["packets"]
    return sum(int(packet["size"]) for packet in packets)
