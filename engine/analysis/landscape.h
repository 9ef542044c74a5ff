#pragma once

// R and its squared gradient along y + e (n - y), from pictures y at e = 0 to noise n at e = 1.

#include "engine/analysis/analysis.h"

namespace priorscope {

enum class NoiseKind : std::uint8_t { Uniform, Gaussian };

constexpr auto enumNames(NoiseKind /*tag*/)
{
    return std::to_array<std::string_view>({"uniform", "gaussian"});
}

struct LandscapeOptions {
    NoiseKind noise = NoiseKind::Uniform;
    int points = 21;
    std::uint64_t seed = 0;
};

void describe(auto&& visit, LandscapeOptions& o)
{
    visit(o.noise,
          OptionInfo{"noise", "Where the path ends: uniform on 0..1, or Gaussian of mean 0.5 and variance 1."});
    visit(o.points, OptionInfo{"points", "Evenly spaced points on the path.", 2, 10'000});
    visit(o.seed, seedInfo);
}

/// One point of the path, with a value for each picture.
struct LandscapeState {
    int point = 0;
    double epsilon = 0;
    std::vector<Image> pictures;
    std::vector<double> energies;
    std::vector<double> squaredGradients;
};

std::unique_ptr<Analysis<LandscapeState>> startLandscape(const Subject& subject, const std::vector<Image>& pictures,
                                                         const LandscapeOptions& options,
                                                         const std::stop_token& stop = {});

} // namespace priorscope
