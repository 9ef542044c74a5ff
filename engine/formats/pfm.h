#pragma once

// The portable float map. libvips 8.14 takes its rows in the wrong order, and writes a header that OpenCV refuses.

#include "engine/base/files.h"
#include "engine/base/image.h"

namespace priorscope {

/// Grey or colour, in either byte order. The values are kept as they are stored, whatever the header's scale.
Image readPfm(const Path& path);
std::string encodePfm(const Image& image);

} // namespace priorscope
