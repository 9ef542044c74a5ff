#pragma once

#include "engine/pictures/origin.h"

namespace priorscope {

/// For a CMYK image, by its own profile or else by a usual press's.
vips::VImage inksToSrgb(const vips::VImage& inks);

/// The inks of a CMYK file, changed just so much that they print as `pixels`. That keeps the file's share of black
/// ink, and the colours that sRGB lacks.
Image inksFor(const Image& pixels, const Origin& origin);

/// Takes the bit depth and the colour chunks from the start of a PNG file. libvips passes on neither, and
/// libpng drops any profile with a flaw that other readers forgive.
void readPngHeader(std::string_view start, Origin& origin);

/// Whether those chunks say something other than sRGB's gamma.
bool hasUnusualGamma(const Origin& origin);

/// `profile` may be empty.
std::string withPngColour(std::string png, const Origin& origin, const std::string& profile);

} // namespace priorscope
