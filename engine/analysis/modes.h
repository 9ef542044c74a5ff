#pragma once

// Algorithm 3 with lambda = 0: the descent from a picture to the nearest minimum of R.

#include "engine/analysis/analysis.h"

namespace priorscope {

struct ModeOptions {
    int iterations = 80;
};

void describe(auto&& visit, ModeOptions& o)
{
    visit(o.iterations, OptionInfo{"iterations", "The most steps of descent.", 0, 1e6});
}

struct ModeState {
    int iteration = 0;
    std::vector<Image> pictures;
    std::vector<double> energies;
    std::vector<double> contrasts; ///< Each picture's standard deviation.
};

std::unique_ptr<Analysis<ModeState>> startModes(const Subject& subject, const Starts& starts,
                                                const ModeOptions& options, const std::stop_token& stop = {});

} // namespace priorscope
