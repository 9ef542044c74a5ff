#pragma once

// Runs a structured model and shows its inside, for callers that know no LibTorch type.

#include "engine/base/compute.h"
#include "engine/base/image.h"
#include "engine/structured/architecture.h"

#include <stop_token>

namespace priorscope {

/// The start, or the state after a step. All but `primal` are empty unless a filter is watched.
struct StructuredStep {
    int index = 0;
    Image primal;
    Image dual{};     ///< z of the watched filter.
    Image meanDual{}; ///< The mean of |z| over the filters.
    std::vector<Image> filters{};
};

struct StructuredRun {
    std::vector<StructuredStep> steps; ///< The first is the unary term. A very large input keeps that and the last.
    Image weights{};                   ///< h of the watched filter. Diffusion has none.
    Image meanWeights{};
    int watched = 0; ///< The filter, which is the last one if a later one was asked for.
};

/// `evidence` has the planes of layoutOf(use). Throws an Error if the prior is no structured model for that use.
StructuredRun runStructured(const std::string& prior, Use use, const Image& evidence, const ComputeOptions& compute,
                            std::optional<int> watchedFilter = {}, const std::stop_token& stop = {});

/// The same for a picture with noise of `sigma` grey levels. The primal variable is in intensities.
StructuredRun watchDenoising(const std::string& prior, const Image& noisy, double sigma, const ComputeOptions& compute,
                             int watchedFilter, const std::stop_token& stop = {});

} // namespace priorscope
