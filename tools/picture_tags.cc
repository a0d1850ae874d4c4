/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* This file is C++ because Exiv2's C binding can neither set a profile nor write to memory. */

#include "tools/picture_tags.h"

#include <exiv2/exiv2.hpp>

#include <algorithm>
#include <mutex>

#include "tools/picture_chunks.h"

struct PictureTags {
    Exiv2::ExifData exif;
    Exiv2::XmpData xmp;
    Exiv2::IptcData iptc;
    GBytes *profile = nullptr;
    gint orientation = 1;
    bool is_jpeg_in_tiff = false, has_pages = false;
};

namespace
{

/* Glob patterns for the keys that describe the old file's structure or its pixels. */
const char *const STALE_KEYS[] = {
    /* Geometry. XMP repeats TIFF's and EXIF's tags under the same names. */
    "*.Orientation",
    "*.ImageWidth",
    "*.ImageLength",
    "*.Pixel?Dimension",
    "*.RelatedImageWidth",
    "*.RelatedImageLength",
    "*.SubjectArea",
    "*.SubjectLocation",
    "Exif.*.Rotation",
    "Xmp.mwg-rs.Regions*",
    "Xmp.MP.RegionInfo*",
    /* Other pictures in the file. */
    "*Thumb*",
    "*Preview*",
    "Exif.Image?.*",
    "Exif.SubImage*",
    "Exif.MpfInfo.*",
    /* How the samples are stored. */
    "*SubfileType",
    "*.BitsPerSample",
    "*.Compression",
    "*.PhotometricInterpretation",
    "*.SamplesPerPixel",
    "*.PlanarConfiguration",
    "*.YCbCr*",
    "*.ReferenceBlackWhite",
    "*.ComponentsConfiguration",
    "*.CompressedBitsPerPixel",
    "*.NativeDigest",
    "Xmp.dc.format",
    "Exif.Image.Strip*",
    "Exif.Image.RowsPerStrip",
    "Exif.Image.Tile*",
    "Exif.Image.JPEG*",
    "Exif.Image.FillOrder",
    "Exif.Image.Predictor",
    "Exif.Image.ColorMap",
    "Exif.Image.Indexed",
    "Exif.Image.ExtraSamples",
    "Exif.Image.SampleFormat",
    "Exif.Image.*SampleValue",
    "Exif.Image.T?Options",
    "Exif.Image.Ink*",
    "Exif.Image.NumberOfInks",
    "Exif.Image.PageNumber",
    "Exif.Image.Thresholding",
    /* Offsets, and the tags in which TIFF wraps the other kinds of data. */
    "Exif.Image.SubIFDs",
    "Exif.Image.ExifTag",
    "Exif.Image.GPSTag",
    "Exif.Photo.InteroperabilityTag",
    "Exif.Image.XMLPacket",
    "Exif.Image.IPTCNAA",
    "Exif.Image.ImageResources",
    "Exif.Image.InterColorProfile",
    "Exif.Image.0x935c" /* layers */,
};

/* XMP about gain maps, depth maps, motion photos and other data that followed the old picture. A
 * file chooses its own prefixes for these, so they go by their namespaces. */
const char *const STALE_NAMESPACES[] = {
    "http://ns.adobe.com/hdr-gain-map/*", "http://ns.adobe.com/xmp/note/*",
    "http://ns.apple.com/HDRGainMap/*",   "http://ns.apple.com/pixeldatainfo/*",
    "http://ns.google.com/photos/*",
};

/* What encoders write unasked. These are kept only beside tags that say more. */
const char *const ROUTINE_KEYS[] = {
    "*.?Resolution",
    "*.ResolutionUnit",
    "*.Software",
    "*.ColorSpace",
    "*.ExifVersion",
    "*.FlashpixVersion",
    "*.GPSVersionID",
    "*.WhitePoint",
    "*.PrimaryChromaticities",
    "Exif.Iop.*",
    "Iptc.Envelope.CharacterSet",
    "Iptc.Envelope.ModelVersion",
    "*.RecordVersion",
};

template <size_t N> bool matches(const char *const (&patterns)[N], const std::string &text)
{
    return std::any_of(patterns, patterns + N, [&](const char *pattern) {
        return g_pattern_match_simple(pattern, text.c_str());
    });
}

bool is_stale(const Exiv2::Metadatum &tag)
{
    return matches(STALE_KEYS, tag.key()) ||
           (g_str_equal(tag.familyName(), "Xmp") &&
            matches(STALE_NAMESPACES, Exiv2::XmpProperties::ns(tag.groupName())));
}

/* Returns the tags that still hold once the picture is resized, or none if all are routine. */
template <typename Data> Data lasting_tags(const Data &all)
{
    Data kept;
    bool informative = false;

    for (const auto &tag : all) {
        if (is_stale(tag))
            continue;
        kept.add(tag);
        informative |= !matches(ROUTINE_KEYS, tag.key());
    }
    return informative ? kept : Data();
}

/* Returns 0 unless `key` holds a number from 1 to `limit`. */
template <typename Data> gint find_number(const Data &all, const char *key, gint limit)
{
    for (const auto &tag : all) {
        const gint64 number =
            tag.key() == key ? g_ascii_strtoll(tag.toString().c_str(), nullptr, 10) : 0;
        if (number >= 1 && number <= limit)
            return number;
    }
    return 0;
}

/* Exiv2 calls a TIFF file's second directory its thumbnail. The lowest bit of its type says whether
 * it is one. */
void note_tiff_structure(PictureTags *tags, const Exiv2::ExifData &exif)
{
    const gint old_jpeg = 6, new_jpeg = 7;

    tags->is_jpeg_in_tiff = find_number(exif, "Exif.Image.Compression", new_jpeg) >= old_jpeg;
    tags->has_pages = find_number(exif, "Exif.Thumbnail.ImageWidth", G_MAXINT) &&
                      !(find_number(exif, "Exif.Thumbnail.NewSubfileType", G_MAXINT) & 1);
}

#if EXIV2_TEST_VERSION(0, 28, 0)
GBytes *get_profile(Exiv2::Image &image)
{
    return g_bytes_new(image.iccProfile().c_data(), image.iccProfile().size());
}

void set_profile(Exiv2::Image &image, Exiv2::DataBuf &&profile)
{
    image.setIccProfile(std::move(profile), false);
}
#else
GBytes *get_profile(Exiv2::Image &image)
{
    return g_bytes_new(image.iccProfile()->pData_, image.iccProfile()->size_);
}

void set_profile(Exiv2::Image &image, Exiv2::DataBuf &&profile)
{
    image.setIccProfile(profile, false);
}
#endif

/* Exiv2 keeps its XMP namespaces in global tables. */
std::mutex exiv2_lock;

const Exiv2::byte *bytes_of(GBytes *bytes)
{
    return static_cast<const Exiv2::byte *>(g_bytes_get_data(bytes, nullptr));
}

/* The bytes must outlive the image, which copies them only when it writes. */
auto open_image(GBytes *file)
{
    Exiv2::LogMsg::setLevel(Exiv2::LogMsg::mute);
#if defined(EXV_ENABLE_BMFF) && !EXIV2_TEST_VERSION(0, 28, 3)
    Exiv2::enableBMFF();
#endif
    return Exiv2::ImageFactory::open(bytes_of(file), g_bytes_get_size(file));
}

void take_tags(PictureTags *tags, Exiv2::Image &image)
{
    if (const gint exif = find_number(image.exifData(), "Exif.Image.Orientation", 8))
        tags->orientation = exif;
    else if (const gint xmp = find_number(image.xmpData(), "Xmp.tiff.Orientation", 8))
        tags->orientation = xmp;
    if (image.mimeType() == "image/tiff")
        note_tiff_structure(tags, image.exifData());
    if (image.iccProfileDefined())
        tags->profile = get_profile(image);
    tags->exif = lasting_tags(image.exifData());
    tags->iptc = lasting_tags(image.iptcData());
    tags->xmp = lasting_tags(image.xmpData());
}

bool has_tags(const PictureTags *tags)
{
    return tags && !(tags->exif.empty() && tags->xmp.empty() && tags->iptc.empty());
}

void give_tags(Exiv2::Image &image, const PictureTags *tags, guint32 width, guint32 height)
{
    /* A TIFF file's own structure is among its EXIF tags, so these are added to. */
    Exiv2::ExifData &exif = image.exifData();

    for (const auto &tag : tags->exif)
        exif[tag.key()] = tag;
    if (!tags->exif.empty() && image.mimeType() != "image/tiff") {
        exif["Exif.Photo.PixelXDimension"] = width;
        exif["Exif.Photo.PixelYDimension"] = height;
    }

    Exiv2::XmpData xmp = tags->xmp;
    if (image.checkMode(Exiv2::mdIptc) & Exiv2::amWrite) {
        image.setIptcData(tags->iptc);
    } else {
        /* WebP has no place for IPTC but its counterparts in XMP. */
        Exiv2::XmpData converted;
        Exiv2::copyIptcToXmp(tags->iptc, converted);
        for (const auto &tag : converted)
            if (xmp.findKey(Exiv2::XmpKey(tag.key())) == xmp.end())
                xmp.add(tag);
    }
    image.setXmpData(xmp);
}

/* Takes the EXIF tags out of an image, and returns them encoded, or NULL if there are none. */
GBytes *extract_exif(Exiv2::Image &image)
{
    Exiv2::Blob blob;

    if (image.exifData().empty())
        return nullptr;
    Exiv2::ExifParser::encode(blob, Exiv2::littleEndian, image.exifData());
    image.clearExifData();
    return g_bytes_new(blob.data(), blob.size());
}

GBytes *write_tags(Exiv2::Image &image)
{
    image.writeMetadata();
    return g_bytes_new(image.io().mmap(), image.io().size());
}

GBytes *write_tags_and_profile(Exiv2::Image &image, GBytes *profile)
{
    if (image.mimeType() == "image/png") {
        g_autoptr(GBytes) exif = extract_exif(image);
        g_autoptr(GBytes) png = write_tags(image);
        return picture_chunks_add_to_png(png, exif, profile);
    }
    if (profile && image.mimeType() == "image/webp") {
        g_autoptr(GBytes) webp = write_tags(image);
        GBytes *result = picture_chunks_add_to_webp(webp, profile);
        return result ? result : throw std::runtime_error("The WebP data are not valid");
    }
    if (profile)
        set_profile(image, Exiv2::DataBuf(bytes_of(profile), g_bytes_get_size(profile)));
    return write_tags(image);
}

} // namespace

PictureTags *picture_tags_read(GBytes *file)
{
    const std::lock_guard<std::mutex> guard(exiv2_lock);
    auto *tags = new PictureTags;

    try {
        const auto image = open_image(file);
        try {
            image->readMetadata();
        } catch (const std::exception &failure) {
            g_debug("Some tags cannot be read: %s", failure.what());
        }
        take_tags(tags, *image);
    } catch (const std::exception &failure) {
        g_debug("No tags can be read: %s", failure.what());
    }
    return tags;
}

void picture_tags_free(PictureTags *tags)
{
    if (tags)
        g_bytes_unref(tags->profile);
    delete tags;
}

gint picture_tags_orientation(const PictureTags *tags)
{
    return tags->orientation;
}

void picture_tags_add_text(PictureTags *tags, const gchar *keyword, const gchar *text)
{
    static const char *const keys[][2] = {{"Title", "Exif.Image.DocumentName"},
                                          {"Author", "Exif.Image.Artist"},
                                          {"Description", "Exif.Image.ImageDescription"},
                                          {"Copyright", "Exif.Image.Copyright"}};

    for (const auto *key : keys)
        if (g_str_equal(keyword, key[0]) &&
            tags->exif.findKey(Exiv2::ExifKey(key[1])) == tags->exif.end())
            tags->exif[key[1]] = text;
}

gboolean picture_tags_is_jpeg_in_tiff(const PictureTags *tags)
{
    return tags->is_jpeg_in_tiff;
}

gboolean picture_tags_has_pages(const PictureTags *tags)
{
    return tags->has_pages;
}

GBytes *picture_tags_profile(const PictureTags *tags)
{
    return tags->profile;
}

gchar *picture_tags_describe(const PictureTags *tags)
{
    const char *kinds[3];
    gint count = 0;

    if (!tags->exif.empty())
        kinds[count++] = "EXIF";
    if (!tags->xmp.empty())
        kinds[count++] = "XMP";
    if (!tags->iptc.empty())
        kinds[count++] = "IPTC";
    if (count == 3)
        return g_strdup_printf("%s, %s and %s", kinds[0], kinds[1], kinds[2]);
    if (count == 2)
        return g_strdup_printf("%s and %s", kinds[0], kinds[1]);
    return count ? g_strdup(kinds[0]) : nullptr;
}

GBytes *picture_tags_attach(GBytes *file, gint width, gint height, const PictureTags *tags,
                            GBytes *profile, GError **error)
{
    if (!has_tags(tags) && !profile)
        return g_bytes_ref(file);

    const std::lock_guard<std::mutex> guard(exiv2_lock);
    try {
        const auto image = open_image(file);

        image->readMetadata();
        if (has_tags(tags))
            give_tags(*image, tags, width, height);
        return write_tags_and_profile(*image, profile);
    } catch (const std::exception &failure) {
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, failure.what());
        return nullptr;
    }
}
