#pragma once

#include "engine/pictures/rendering.h"

namespace priorscope {

/// Longer runs are thinned to about this many frames.
inline constexpr int mostAnimationFrames = 100;

/// Throws unless an animation can be written to `path`, which must end in .gif, .webp or .mp4.
void requireAnimationDestination(const Path& path);

/// Frames of one size. It rests on its last frame, and all but a video loop. A video needs the program ffmpeg.
StagedFile stageAnimation(const Path& path, const std::vector<Bitmap>& frames);

} // namespace priorscope
