#pragma once

#include "engine/base/files.h"
#include "engine/base/image.h"

namespace priorscope {

/// 1 where a value is missing. In a picture, anything bright and opaque marks the whole pixel; an .npy file
/// may mark each channel on its own.
Image readMask(const Path& path);

/// One channel that sums to 1, from a picture or a table of numbers.
Image readKernel(const Path& path);

/// Of the files that are read as such tables.
std::vector<std::string> tableExtensions();

/// Throws unless a kernel can be written to `path`.
void requireKernelDestination(const Path& path);

StagedFile stageMask(const Path& path, const Image& mask);

/// As it is to .npy or a table; to a picture with its peak as white, at 16 bits where the format has them.
StagedFile stageKernel(const Path& path, const Image& kernel);

} // namespace priorscope
