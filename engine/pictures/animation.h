#pragma once

#include "engine/pictures/rendering.h"

namespace priorscope {

/// Longer runs are thinned to about this many frames.
inline constexpr int mostAnimationFrames = 100;

/// Throws unless an animation can be written to `path`, which must end in .gif or .webp.
void requireAnimationDestination(const Path& path);

/// Frames of one size. The animation loops, with a rest on its last frame.
StagedFile stageAnimation(const Path& path, const std::vector<Bitmap>& frames);

} // namespace priorscope
