#pragma once

#include "engine/pictures/picture_file.h"

namespace priorscope {

/// With their dots.
std::vector<std::string> rawExtensions();

/// A camera's raw file, upright, at 16 bits. It has `sensor` if that is a Bayer mosaic.
Picture readRaw(const Path& path);

/// From the header alone. Height and width may be exchanged.
Shape readRawShape(const Path& path);

} // namespace priorscope
