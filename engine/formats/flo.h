#pragma once

// Middlebury's .flo: a flow in pixels, as two channels, to the right and downwards.

#include "engine/base/files.h"
#include "engine/base/image.h"

namespace priorscope {

/// Unknown vectors stay as they are stored: NaN, or beyond 1e9.
Image readFlo(const Path& path);
std::string encodeFlo(const Image& flow);

/// Throws unless `path` ends in .flo and can be written.
void requireFloDestination(const Path& path);

} // namespace priorscope
