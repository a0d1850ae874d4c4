"""Pictures come out upright and once, with their tags, and masks mark what they show."""

import io
import struct
from pathlib import Path

import numpy as np
from harness import (
    SOUND,
    check_refuses,
    check_warns,
    convert,
    convert_cleanly,
    ffmpeg,
    main,
    need_muxer,
    streams,
)
from inputs import GREEN, ORIENTATION, display_p3, encode, exif, marked, save, turned
from measures import BLUE, ORANGE, block_widths, corners, first_frame, middle, near, picture, size
from PIL import Image, PngImagePlugin

SQUARE = ("--force", "--aspect", "1:1")
ARTIST, XMP_TAG = 0x013B, 700
# For each EXIF orientation: the same as a display matrix, and where the top left and top right
# corners of the stored picture are shown.
ORIENTATIONS = {
    1: ((1, 0, 0, 1), "top left", "top right"),
    2: ((-1, 0, 0, 1), "top right", "top left"),
    3: ((-1, 0, 0, -1), "bottom right", "bottom left"),
    4: ((1, 0, 0, -1), "bottom left", "bottom right"),
    5: ((0, 1, 1, 0), "top left", "bottom left"),
    6: ((0, 1, -1, 0), "top right", "bottom right"),
    7: ((0, -1, -1, 0), "bottom right", "top right"),
    8: ((0, -1, 1, 0), "bottom left", "top left"),
}


def check_upright(pixels, orientation, name):
    _, blue, green = ORIENTATIONS[orientation]
    found = corners(pixels, BLUE), corners(pixels, GREEN), size(pixels)
    assert found == ([blue], [green], (80, 90 if orientation < 5 else 160)), (name, found)


def test_every_orientation_of_a_picture_is_applied():
    sources = {save(marked(), f"{n}-{kind}.{kind}", exif=exif({ORIENTATION: n})): n
               for n in ORIENTATIONS for kind in ("jpg", "png", "webp", "tif")}
    convert_cleanly(*sources, "--output-dir", "out", "--format", "png", "--width", 80,
                    "--mode", "steady")
    for source, orientation in sources.items():
        result = Path("out", source).with_suffix(".png")
        check_upright(picture(result), orientation, source)
        assert Image.open(result).getexif().get(ORIENTATION, 1) == 1, source


def test_every_orientation_of_a_video_is_applied():
    stored = encode("stored.mp4", [np.array(marked())] * 2)
    sources = {turned(stored, f"{n}.mp4", row[0]): n for n, row in ORIENTATIONS.items()}
    convert_cleanly(*sources, "--output-dir", "out", "--width", 80, "--mode", "steady")
    for source, orientation in sources.items():
        check_upright(first_frame(f"out/{source}"), orientation, source)
    assert "side_data_list" not in streams("out/7.mp4", "video")[0]


def test_only_the_first_picture_of_a_jpeg_is_taken():
    """Phones add a preview, a gain map or a short video after it."""
    small = io.BytesIO()
    Image.new("RGB", (40, 30), "white").save(small, "JPEG")
    marked().save("mpf.jpg", "MPO", save_all=True, append_images=[Image.open(small)])
    first = Path(save(marked(), "first.jpg")).read_bytes()
    clip = Path(encode("clip.mp4", np.zeros((2, 32, 32, 3)))).read_bytes()
    Path("two.jpg").write_bytes(first + small.getvalue())
    Path("motion.jpg").write_bytes(first + clip)
    for source in ("mpf.jpg", "two.jpg", "motion.jpg"):
        assert "damaged" not in convert(source, "out.jpg", "-f", "--width", 80).stderr
        pixels = picture("out.jpg")
        assert size(pixels) == (80, 90) and near(middle(pixels), ORANGE), source
        assert corners(pixels, BLUE) == ["top left"], source


def test_a_picture_of_a_video_is_its_first_frame():
    Path("in.srt").write_text("1\n00:00:00,500 --> 00:00:00,800\nLate\n")
    pixels = [np.array(marked())] * 2 + [np.zeros((90, 160, 3))] * 23
    encode("subtitled.mkv", pixels, f"{SOUND} -i in.srt -c:a aac -c:s srt")
    encode("interlaced.ts", pixels, "-flags +ildct+ilme -vf setfield=tff -q:v 2")
    for source, result, aspect in (("subtitled.mkv", "out.png", "16:9"),
                                   ("subtitled.mkv", "out.tif", "1:1"),
                                   ("interlaced.ts", "out.png", "1:1"),
                                   ("interlaced.ts", "out.jpeg", "16:9")):
        check_warns(["first frame"], source, result, "--force", "--aspect", aspect)
        assert near(middle(picture(result)), ORANGE), (source, result)
    convert("subtitled.mkv", "late.png", *SQUARE, "--start", 0.5)
    assert near(picture("late.png"), (0, 0, 0))


def test_every_picture_format_is_read():
    sources = [save(marked(), "a.bmp"), save(marked(), "b.tif", compression="tiff_lzw"),
               save(marked(), "c.webp", lossless=True), save(marked(), "d.ppm"),
               save(marked(), "e.tga"), save(marked().convert("CMYK"), "f.tif"),
               ffmpeg("-i a.bmp -pix_fmt yuv420p", "g.tif"),
               ffmpeg("-i a.bmp -pix_fmt rgb48be", "h.png"),
               ffmpeg("-i a.bmp -c:v png -f image2", "a png named.jpg")]
    result = convert(*sources, "--output-dir", "out", "--format", "png", "--width", 80,
                     "--mode", "steady")
    assert not result.stderr, result.stderr
    for source in sources:
        pixels = picture(Path("out", source).with_suffix(".png"))
        check_upright(pixels, 1, source)
        assert near(middle(pixels), (*ORANGE, 255)), (source, middle(pixels))


def test_avif_is_read():
    need_muxer("avif")
    source = ffmpeg(f"-i {save(marked(), 'in.png')} -pix_fmt yuv420p -cpu-used 8", "in.avif")
    convert_cleanly(source, "out.png", "--width", 80, "--mode", "steady")
    check_upright(picture("out.png"), 1, source)
    assert near(middle(picture("out.png")), ORANGE)


def test_heic_and_animated_webp_are_refused_as_not_supported():
    def box(kind, content):
        return struct.pack(">I4s", 8 + len(content), kind) + content

    handler = box(b"hdlr", bytes(8) + b"pict" + bytes(13))
    Path("in.heic").write_bytes(box(b"ftyp", b"heic\0\0\0\0mif1heic")
                                + box(b"meta", bytes(4) + handler) + box(b"mdat", bytes(99)))
    save(marked(), "in.webp", save_all=True, append_images=[marked().rotate(180)])
    for source in ("in.heic", "in.webp"):
        check_refuses("not supported", source, "out.mp4", *SQUARE)


def xmp_packet(orientation):
    return ('<x:xmpmeta xmlns:x="adobe:ns:meta/">'
            '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
            '<rdf:Description xmlns:tiff="http://ns.adobe.com/tiff/1.0/" '
            f'tiff:Model="Box Brownie" tiff:Orientation="{orientation}"/>'
            '</rdf:RDF></x:xmpmeta>').encode()


def tagged(name, profile):
    """Writes a picture that lies on its side, with EXIF, XMP and an ICC profile."""
    entries, xmp = {ORIENTATION: 6, ARTIST: "Ada"}, xmp_packet(6)
    if name.endswith(".tif"):
        return save(marked(), name, icc_profile=profile, tiffinfo={**entries, XMP_TAG: xmp})
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", xmp.decode())
    more = {".png": {"pnginfo": text}, ".webp": {"xmp": xmp}}.get(Path(name).suffix, {})
    save(marked(), name, icc_profile=profile, exif=exif(entries), **more)
    if name.endswith(".jpg"):
        data, segment = Path(name).read_bytes(), b"http://ns.adobe.com/xap/1.0/\0" + xmp
        at = data.index(b"\xff\xdb")
        Path(name).write_bytes(data[:at] + struct.pack(">HH", 0xFFE1, 2 + len(segment)) + segment
                               + data[at:])
    return name


def read_xmp(image):
    if image.format == "JPEG":
        return b"".join(data for _, data in image.applist if data.startswith(b"http://ns.adobe"))
    if image.format == "TIFF":
        return bytes(image.tag_v2.get(XMP_TAG, b""))
    return image.info.get("xmp") or image.info.get("XML:com.adobe.xmp", "").encode()


def test_exif_xmp_and_icc_are_kept_across_formats_without_the_orientation():
    kinds, profile = ("jpg", "png", "webp", "tif"), display_p3()
    sources = [tagged(f"from-{kind}.{kind}", profile) for kind in kinds]
    for kind in kinds:
        convert_cleanly(*sources, "--output-dir", "out", "--format", kind, "--width", 80,
                        "--mode", "steady")
        for source in sources:
            result = Path("out", source).with_suffix(f".{kind}")
            check_upright(picture(result), 6, result)
            assert near(middle(picture(result)), ORANGE), result
            with Image.open(result) as image:
                entries, xmp = image.getexif(), read_xmp(image)
                assert image.info.get("icc_profile") == profile, result
                assert (entries.get(ARTIST), entries.get(ORIENTATION, 1)) == ("Ada", 1), result
                assert b"Box Brownie" in xmp and b'Orientation="6"' not in xmp, (result, xmp)


def test_a_profile_that_spans_several_jpeg_segments_is_kept():
    profile = display_p3() + np.random.default_rng(1).bytes(150000)
    profile = struct.pack(">I", len(profile)) + profile[4:]
    convert_cleanly(save(marked(), "in.jpg", icc_profile=profile), "out.jpg", *SQUARE)
    assert Image.open("out.jpg").info.get("icc_profile") == profile


def test_a_cmyk_profile_does_not_label_rgb_pixels():
    profile = display_p3().replace(b"RGB ", b"CMYK", 1)
    result = convert(save(marked().convert("CMYK"), "in.jpg", icc_profile=profile), "out.png",
                     *SQUARE)
    assert "icc_profile" not in Image.open("out.png").info and "ICC" in result.stderr, result


def test_tags_that_a_video_cannot_hold_are_named():
    profile = display_p3()
    source = tagged("in.jpg", profile)
    for result, keeps_profile in (("out.mp4", True), ("out.mov", True), ("out.mkv", False),
                                  ("out.gif", False)):
        warnings = convert(source, result, *SQUARE).stderr
        assert "EXIF" in warnings and "XMP" in warnings, (result, warnings)
        assert (profile in Path(result).read_bytes()) == keeps_profile, result
        assert ("ICC" in warnings) != keeps_profile, (result, warnings)
    convert_cleanly("out.mp4", "again.mp4", "--width", 80)
    assert profile in Path("again.mp4").read_bytes()


def blocks(*spans):
    """Writes flat reddish blocks on a busy grey ground, from which carving would take them."""
    ground = np.random.default_rng(1).integers(0, 256, (22, 40), np.uint8)
    image = Image.fromarray(ground).resize((320, 180), Image.Resampling.BICUBIC).convert("RGB")
    for left, right in spans:
        image.paste((150, 110, 110), (left, 0, right, 180))
    return save(image, "blocks.png")


def mask(mode, ground, mark):
    image = Image.new(mode, (320, 180), ground)
    image.paste(Image.new(mode, (80, 180), mark), (40, 0))
    return image


def widths_after(*words):
    convert_cleanly("blocks.png", "out.png", "--force", *words)
    return block_widths(picture("out.png"))


def test_a_mask_marks_what_a_viewer_shows():
    blocks((40, 120))
    assert sum(widths_after("--width", 200)) < 60
    plain = mask("L", 0, 255)
    for name in (save(plain.rotate(180), "180.jpg", exif=exif({ORIENTATION: 3})),
                 save(plain.rotate(90, expand=True), "90.png", exif=exif({ORIENTATION: 6})),
                 save(mask("I", 0, 65535), "16-bit.png"),
                 save(mask("RGBA", (0, 0, 0, 0), (255, 0, 0, 100)), "faint.png")):
        (width,) = widths_after("--width", 200, "--protect-mask-location", name)
        assert abs(width - 80) <= 1, (name, width)
    assert widths_after("--width", 320, "--remove-mask-location", "faint.png") == []


def test_a_mask_of_labels_marks_them_or_is_called_empty():
    words = [blocks((40, 120)), "out.png", "--force", "--width", 200, "--protect-mask-location"]
    result = convert(*words, save(mask("I", 0, 1), "labels.png"))
    assert "empty" in result.stderr or abs(sum(block_widths(picture("out.png"))) - 80) <= 1, result
    check_warns(["empty"], *words, save(mask("L", 0, 0), "black.png"))


def test_repeated_regions_add_up():
    blocks((20, 70), (240, 290))
    found = widths_after("--width", 200, "--regions", "20,0,50,180", "--regions", "240,0,50,180")
    assert len(found) == 2 and np.allclose(found, 50, atol=1), found


def test_regions_and_masks_refer_to_the_cropped_part():
    blocks((100, 180))
    save(mask("L", 0, 255).crop((0, 0, 260, 180)), "mask.png")
    for words in (["--regions", "40,0,80,180"], ["--protect-mask-location", "mask.png"]):
        (width,) = widths_after("--crop", "60,0,260,180", "--width", 170, *words)
        assert abs(width - 80) <= 1, (words, width)


main(globals())
