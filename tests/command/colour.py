"""Colours, HDR and transparency come out as they were shown."""

from fractions import Fraction
from pathlib import Path

import numpy as np
from harness import check_warns, convert, convert_cleanly, ffmpeg, main, make, streams
from inputs import X265, encode, hdr_tags, marked, save
from measures import ORANGE, first_frame, frames, hdr_metadata, laid_on, middle, near, picture, size
from PIL import Image, ImageDraw

SQUARE = ("--force", "--aspect", "1:1")


def test_grey_stays_grey():
    for source, options in (("a.mp4", f"{X265} -pix_fmt gray"),
                            ("b.mkv", "-c:v ffv1 -pix_fmt gray16le")):
        convert_cleanly(make(source, options, seconds=0.2), "out.mp4", "-f", "--width", 160)
        before, after = (frames(name)[1][..., :3] for name in (source, "out.mp4"))
        assert np.ptp(after, axis=-1).max() <= 6, source
        assert np.abs(after - before).mean() < 3, (source, np.abs(after - before).mean())


def test_every_pixel_format_gives_the_same_colour_in_8_bit_420():
    bt709 = "-vf scale=out_color_matrix=bt709 -colorspace bt709"
    for source, options, result in (("rgb.mp4", "-c:v libx264rgb", "out.mp4"),
                                    ("rgb.mkv", "-c:v ffv1 -pix_fmt gbrp12le", "out.webm"),
                                    ("rgb.mov", "-c:v qtrle", "out.mkv"),
                                    ("444.mp4", f"-pix_fmt yuv444p10le {bt709}", "out.mp4"),
                                    ("422.avi", "-c:v mjpeg -pix_fmt yuvj422p", "out.mp4"),
                                    ("410.mkv", "-c:v ffv1 -pix_fmt yuv410p", "out.mp4")):
        convert_cleanly(encode(source, [np.array(marked())] * 2, options), result, *SQUARE)
        found = middle(first_frame(result))
        assert near(found, ORANGE), (source, found)
        assert streams(result, "video")[0]["pix_fmt"] in ("yuv420p", "yuvj420p"), source


def with_411_sampling(name):
    """Writes an orange JPEG whose chroma has a quarter of the width, which Pillow cannot.

    4:2:0 also has four luma blocks for each pair of chroma blocks, so a flat picture needs only
    another header.
    """
    save(Image.new("RGB", (160, 96), ORANGE), name, subsampling="4:2:0")
    data = bytearray(Path(name).read_bytes())
    data[data.index(b"\xff\xc0") + 11] = 0x41
    Path(name).write_bytes(data)
    return name


def test_every_kind_of_jpeg_keeps_its_colour():
    for source in (with_411_sampling("411.jpg"), save(marked(), "422.jpg", subsampling="4:2:2"),
                   save(marked(), "progressive.jpg", progressive=True),
                   save(marked().convert("CMYK"), "cmyk.jpg")):
        convert_cleanly(source, "out.png", *SQUARE)
        assert near(middle(picture("out.png")), (*ORANGE, 255)), source


def test_a_jpeg_is_coded_as_ycbcr():
    for source in (save(marked(), "in.jpg"), save(marked(), "in.png")):
        convert_cleanly(source, "out.jpg", *SQUARE)
        with Image.open("out.jpg") as image:
            assert [layer[0] for layer in image.layer] == [1, 2, 3], image.layer
            assert image.info.get("adobe_transform", 1) == 1
        assert near(middle(picture("out.jpg")), ORANGE), source


def test_hdr10_keeps_its_metadata():
    display = "G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50)"
    options = f"{hdr_tags()} {X265}:master-display={display}:max-cll=1000,400"
    source = make("in.mkv", options, seconds=0.2)
    for result in ("out.mkv", "out.webm", "out.mp4"):
        convert_cleanly(source, result, *SQUARE)
        stream, side_data = hdr_metadata(result)
        found = [stream.get(key) for key in
                 ("pix_fmt", "color_transfer", "color_space", "color_primaries")]
        assert found == ["yuv420p10le", "smpte2084", "bt2020nc", "bt2020"], (result, found)
        for key, value in (("max_luminance", 1000), ("min_luminance", 0.005), ("red_x", 0.68),
                           ("green_y", 0.69), ("max_content", 1000), ("max_average", 400)):
            stated = [float(Fraction(data[key])) for data in side_data if key in data]
            assert stated and np.allclose(stated, value, rtol=0.01), (result, key, stated)


def test_hlg_stays_hlg_in_a_video_and_is_named_in_a_picture():
    source = make("in.mp4", f"{hdr_tags('arib-std-b67')} {X265}", seconds=0.2)
    convert_cleanly(source, "out.mov", *SQUARE)
    (stream,) = streams("out.mov", "video")
    assert (stream["pix_fmt"], stream["color_transfer"]) == ("yuv420p10le", "arib-std-b67")
    check_warns(["HDR", "first frame"], source, "out.png", *SQUARE)
    check_warns(["HDR"], source, "out.gif", *SQUARE)


def disc():
    """A white disc on a clear ground, whose hidden colour is black."""
    image = Image.new("RGBA", (160, 90), (0, 0, 0, 0))
    ImageDraw.Draw(image).ellipse((50, 15, 110, 75), "white")
    return image


def test_hidden_colours_leave_no_halo():
    for source, result, mode in ((save(disc(), "in.png"), "out.png", "steady"),
                                 ("in.png", "out.png", "reframe"),
                                 ("in.png", "out.png", "exact"),
                                 ("in.png", "out.webp", "steady"),
                                 ("in.png", "out.gif", "steady"),
                                 (save(disc(), "in.tif"), "out.tiff", "steady"),
                                 (save(disc().convert("LA"), "grey.png"), "out.png", "steady")):
        convert_cleanly(source, result, "-f", "--size", "70x50", "--mode", mode)
        pixels = picture(result)
        darkest = laid_on(pixels, 255).min()
        assert size(pixels) == (70, 50) and darkest >= 247, (source, result, mode, darkest)
        assert (pixels[0, 0, 3], middle(pixels)[3]) == (0, 255), (source, result, mode)


def test_a_half_clear_colour_keeps_its_colour():
    source = save(Image.new("RGBA", (160, 90), (*ORANGE, 100)), "in.png")
    convert_cleanly(source, "out.png", "--size", "70x50")
    assert near(picture("out.png"), (*ORANGE, 100), 3)


def write_deep(name, samples, layout):
    height, width = samples.shape[:2]
    return ffmpeg(f"-f rawvideo -pix_fmt {layout}le -s {width}x{height} -i -", name,
                  input=samples.astype("<u2").tobytes())


def read_deep(name, layout, height):
    assert streams(name, "video")[0]["pix_fmt"].startswith(layout), name
    data = Path(ffmpeg(f"-i {name} -f rawvideo -pix_fmt {layout}le", "samples.raw")).read_bytes()
    return np.frombuffer(data, "<u2").reshape(height, -1).astype(int)


def test_a_picture_keeps_its_16_bits():
    """Every row is of one colour, so no change of the width may alter a sample."""
    rows = np.random.default_rng(1).integers(0, 65536, (48, 1, 4))
    rows[..., 3] = 65535
    for layout, depth, source, result, mode in (("rgb48", 3, "a.png", "out.png", "steady"),
                                                ("rgb48", 3, "b.tif", "out.png", "exact"),
                                                ("rgba64", 4, "c.png", "out.tiff", "exact"),
                                                ("gray16", 1, "d.png", "out.png", "exact"),
                                                ("gray16", 1, "e.tif", "out.tiff", "steady")):
        write_deep(source, np.repeat(rows[..., :depth], 64, axis=1), layout)
        convert_cleanly(source, result, "-f", "--width", 50, "--mode", mode)
        error = read_deep(result, layout, 48) - np.tile(rows[:, 0, :depth], 50)
        # swscale does not turn grey into RGB and back exactly. With 8 bits, this would be 128.
        assert np.abs(error).max() <= (8 if depth == 1 else 0), (source, np.abs(error).max())
    check_warns(["16 bits a channel become 8"], "a.png", "out.jpg", *SQUARE)


def test_hidden_colours_leave_no_halo_in_16_bits():
    source = write_deep("in.png", 257 * np.array(disc(), int), "rgba64")
    convert_cleanly(source, "out.png", "--size", "70x50")
    pixels = read_deep("out.png", "rgba64", 50).reshape(50, 70, 4)
    alpha = pixels[..., 3]
    assert alpha[0, 0] == 0 and ((alpha > 0) & (alpha < 65535)).any()
    assert (pixels[alpha > 0, :3] == 65535).all()


def test_exact_mode_keeps_colours_that_rgb_cannot_hold():
    for bits, tags in ((8, ""), (10, "-color_trc smpte2084 -color_primaries bt2020")):
        layout, kind = ("yuv420p", "u1") if bits == 8 else ("yuv420p10le", "<u2")
        levels = np.array([40, 220, 30]) << bits - 8
        frame = np.repeat(levels, [96 * 64, 48 * 32, 48 * 32]).astype(kind).tobytes()
        source = ffmpeg(f"-f rawvideo -pix_fmt {layout} -s 96x64 {tags} -i - -c:v ffv1", "in.mkv",
                        input=frame * 2)
        convert_cleanly(source, "out.mkv", "-f", "--width", 80, "--mode", "exact")
        data = Path(ffmpeg(f"-i out.mkv -f rawvideo -pix_fmt {layout}", "out.raw")).read_bytes()
        found = np.frombuffer(data, kind)[[0, 80 * 64, 80 * 64 + 40 * 32]]
        assert np.abs(found - levels).max() <= 2, (bits, found)


def test_a_colour_that_stands_for_clear_is_clear():
    palette = marked().convert("P", palette=Image.Palette.ADAPTIVE)
    for source in (save(marked(), "rgb.png", transparency=(0, 0, 255)),
                   save(palette, "palette.png", transparency=palette.getpixel((0, 0))),
                   save(palette, "in.gif", transparency=palette.getpixel((0, 0)))):
        convert(source, "out.png", *SQUARE)
        pixels = picture("out.png")
        assert pixels[0, 0, 3] == 0 and near(middle(pixels), (*ORANGE, 255)), source


def test_vp9_keeps_alpha():
    source = encode("in.webm", [np.array(disc())] * 5, "-c:v libvpx-vp9 -pix_fmt yuva420p")
    for result, words in (("out.webm", []), ("out.mkv", ["--codec", "vp9"])):
        convert_cleanly(source, result, *SQUARE, *words)
        alpha = frames(result, "libvpx-vp9")[1][..., 3]
        assert len(alpha) == 5 and alpha[:, 0, 0].max() < 5 and alpha[:, 45, 45].min() > 250, result


def test_alpha_that_is_lost_is_named_and_laid_on_a_ground():
    image = Image.new("RGBA", (160, 90), (0, 255, 0, 0))
    image.paste((*ORANGE, 255), (40, 30, 120, 60))
    check_warns(["alpha"], save(image, "in.png"), "out.jpg", *SQUARE)
    # Only the later frames are transparent.
    opaque = marked().convert("RGBA")
    source = encode("in.mov", [np.array(opaque)] * 2 + [np.array(image)] * 2, "-c:v png")
    check_warns(["alpha"], source, "out.mp4", *SQUARE)
    for pixels, level in ((picture("out.jpg"), 255), (frames("out.mp4")[1][-1], 0)):
        assert near(pixels[0, 0], [level] * 3) and near(middle(pixels), ORANGE), pixels[0, 0]

    for result in ("out.jpg", "out.mp4"):
        convert_cleanly(save(opaque, "opaque.png"), result, *SQUARE)


main(globals())
