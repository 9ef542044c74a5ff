#pragma once

#include "engine/base/image.h"

#include <vips/vips8>

#include <array>
#include <map>
#include <optional>

namespace priorscope {

/// What a page of a TIFF file says of itself, beyond what libvips passes on.
struct TiffTags {
    Shape shape;
    int bits = 0;
    bool grey = false; ///< Its first sample is a brightness, and not red.
    bool inks = false;
    bool alpha = false;
    bool bare = false; ///< It does not say what its samples mean, as some instruments' files do not.
    bool bigEndian = false;
    std::uint32_t subfileType = 0;
    std::uint16_t resolutionUnit = 0;
    std::array<float, 2> resolution{}; ///< Across and down, or 0.
    std::map<std::uint32_t, std::string> texts{};
    std::vector<std::uint32_t> imageJCounts{}; ///< With the next: ImageJ's labels, colour tables and regions.
    std::string imageJData{};
    std::map<std::uint32_t, std::vector<float>> chromaticities{}; ///< Of the white point and the primaries, by tag.

    [[nodiscard]] std::string description() const;
};

/// What a picture's file had beside the pixels, and a restored copy should have too.
struct Origin {
    Shape shape;
    /// One pixel, which carries the colour profile, EXIF, XMP, resolution and a frame's delay.
    std::optional<vips::VImage> fields{};
    std::shared_ptr<const std::string> profile{}; ///< Of grey or RGB pixels.
    VipsBandFormat format = VIPS_FORMAT_NOTSET;
    std::string arrayType{}; ///< Of an .npy file.
    int lowBits = 0;         ///< Of a grey file with fewer than 8.
    int white = 0;           ///< Of a Netpbm file, which says what it is.
    bool independent = false;
    Image inks{};            ///< Of a CMYK file, whose pixels are in sRGB.
    std::string pngColour{}; ///< The chunks that give its gamma and primaries.
    std::optional<TiffTags> tiff{};
    std::string tiffExif{}; ///< libvips reads none from a TIFF file.
};

} // namespace priorscope
