#pragma once

#include "engine/base/files.h"
#include "engine/base/image.h"

#include <cstdint>

namespace priorscope {

/// 8-bit pixels for a screen, with no gap between rows.
struct Bitmap {
    int width = 0;
    int height = 0;
    int channels = 0; ///< 1 for grey, 3 for RGB.
    std::vector<std::uint8_t> bytes;
};

Image toImage(const Bitmap& bitmap);

/// Grey or RGB. Of any other number of channels it shows the first.
Bitmap renderPicture(const Image& image, ValueRange range = {});

/// From the colours of an ICC profile to the screen's.
Bitmap inSrgb(const Bitmap& bitmap, const std::string& profile);

/// In RGB, with a magenta veil where the first channel of `mask` is set.
Bitmap withMarks(const Bitmap& bitmap, const Image& mask);

/// The first channel on a perceptually uniform scale from black through red to yellow.
Bitmap renderFalseColour(const Image& image, ValueRange range);

/// From the 1st to the 99th percentile, so that a few outliers do not flatten the rest. Never empty.
ValueRange robustRange(const Image& image);

/// As far to each side of zero as robustRange() reaches to either.
ValueRange signedRange(const Image& image);

/// The root mean square over the channels.
Image magnitude(const Image& image);

/// The root mean square over the channels of a - b.
Image errorMap(const Image& a, const Image& b);

/// Bicubic, with the outer pixels of both on the same spots.
Image magnified(const Image& image, int factor);

/// Bilinear.
Image resized(const Image& image, int height, int width);

/// A Gaussian blur of `sigma` pixels.
Image blurred(const Image& image, double sigma);

/// Stages values that are not intensities. A float format gets them as they are; any other would clip them,
/// so it gets their `rendering`.
StagedFile stageValues(const Path& path, const Image& values, const Bitmap& rendering);

/// Two images of one shape, with a white gap between them.
Image sideBySide(const Image& left, const Image& right);

} // namespace priorscope
