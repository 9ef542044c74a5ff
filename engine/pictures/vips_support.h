#pragma once

#include "engine/base/files.h"
#include "engine/base/image.h"

#include <vips/vips8>

#include <string>

namespace priorscope {

/// Starts libvips, once.
void startVips();

/// The first line of libvips's message. Clears its error buffer, so that the next failure stands alone.
std::string causeOf(const vips::VError& error);

/// `saver` is a libvips suffix with its options.
std::string encoded(const vips::VImage& image, const std::string& saver);

/// Planar values from a decoded image, whose `white` becomes 1.
Image toPlanar(const vips::VImage& image, double white);

/// The reverse, rounded and clamped for an integer `format`.
vips::VImage interleaved(const std::vector<Image>& parts, VipsBandFormat format, double white);

/// A field of bytes, or nothing.
std::string blobOf(const vips::VImage& image, const char* name);
void setBlob(vips::VImage& image, const char* name, std::string_view bytes);

/// Copies the colour profile, EXIF, XMP, IPTC and text fields, and none that describe the pixels' layout.
void copyMetadata(const vips::VImage& from, vips::VImage& to);

} // namespace priorscope
