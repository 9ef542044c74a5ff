#pragma once

#include "engine/base/files.h"

#include <vips/vips8>

#include <string>

namespace priorscope {

/// Starts libvips, once.
void startVips();

/// The first line of libvips's message. Clears its error buffer, so that the next failure stands alone.
std::string causeOf(const vips::VError& error);

/// `saver` is a libvips suffix with its options.
StagedFile stageEncoded(const Path& path, const vips::VImage& image, const char* saver);

/// Copies the colour profile, EXIF, XMP, IPTC and text fields, and none that describe the pixels' layout.
void copyMetadata(const vips::VImage& from, vips::VImage& to);

} // namespace priorscope
