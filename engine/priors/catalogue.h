#pragma once

#include "engine/priors/prior_file.h"

namespace priorscope {

/// The weights behind a shipped name or a path. Of a name's variants it takes the one with `channels`,
/// or else the one with the fewest channels.
PriorFile findPriorFile(const std::string& nameOrPath, int channels);

} // namespace priorscope
