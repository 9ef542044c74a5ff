#pragma once

#include "engine/pictures/picture_file.h"

namespace priorscope {

/// One channel with the numbers that the file stores, such as millimetres. Transparent, NaN and infinite values
/// become 0, which is no reading.
Picture readDepth(const Path& path);

/// Throws unless `path` can be written, and in a format that keeps the numbers of a map of this depth.
void requireDepthDestination(const Path& path, SampleDepth depth);

/// `map` is as from readDepth().
StagedFile stageDepth(const Path& path, const Picture& map);

} // namespace priorscope
