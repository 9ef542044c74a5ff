#pragma once

// Samples of exp(-|x - A y|^2 / (2 sigma^2)) p(y), with their running mean and deviation.

#include "engine/analysis/analysis.h"
#include "engine/restore/restorer.h"

namespace priorscope {

struct PosteriorOptions {
    std::optional<int> count{};
    std::optional<int> steps{};
    std::uint64_t seed = 0;
};

void describe(auto&& visit, PosteriorOptions& o)
{
    visit(o.count, OptionInfo{"count", "Samples to draw. Default: 24 for denoising, otherwise 16.", 2, 100'000});
    visit(o.steps, OptionInfo{"steps", "Steps of each sample's chain. Default: by the prior and the task.", 2, 1e6});
    visit(o.seed, seedInfo);
}

struct PosteriorState {
    int drawn = 0;
    int count = 0; ///< How many will be drawn.
    int steps = 0;
    double sigma = 0;
    double lambda = 0;
    Image sample;    ///< The newest.
    Image mean;      ///< Empty before the first sample.
    Image deviation; ///< Of each value. Empty before the second.
};

/// A step draws one sample. A lambda that is k times the automatic one trusts the data as if its noise had a k-th
/// of the variance.
std::unique_ptr<Analysis<PosteriorState>> startPosterior(const RestoreRequest& request, const PosteriorOptions& options,
                                                         const std::stop_token& stop = {});

/// The same with a prior that is at hand, and fits the observation's channels.
std::unique_ptr<Analysis<PosteriorState>> startPosterior(const Subject& subject, const RestoreRequest& request,
                                                         const PosteriorOptions& options,
                                                         const std::stop_token& stop = {});

} // namespace priorscope
