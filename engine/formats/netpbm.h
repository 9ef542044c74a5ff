#pragma once

// PBM, PGM and PPM. libvips 8.14 reads those that are cut short without a word, and ignores what they say is white.

#include "engine/base/files.h"
#include "engine/base/image.h"

namespace priorscope {

struct Netpbm {
    Image image;     ///< From 0 to 1.
    int white = 255; ///< The number that stands for 1. At 1 a grey picture is written as a bitmap.
};

/// As text or as bytes.
Netpbm readNetpbm(const Path& path);
std::string encodeNetpbm(const Netpbm& picture);

} // namespace priorscope
