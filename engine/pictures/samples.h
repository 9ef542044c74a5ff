#pragma once

#include "engine/pictures/picture_file.h"

#include <functional>

namespace priorscope {

/// A sheet has objects of this side, this far apart.
inline constexpr int sheetSide = 28;
inline constexpr int sheetPitch = 32;

struct Sample {
    std::string title;
    std::string credit;
    std::function<Picture()> load;
    /// For a sheet of small objects: the datasets whose priors it suits. Empty for a scene.
    std::vector<std::string> datasets{};
};

/// The public-domain photographs that were installed with the program, then a generated scene, then sheets of
/// small objects. Never empty.
std::vector<Sample> listSamples();

} // namespace priorscope
