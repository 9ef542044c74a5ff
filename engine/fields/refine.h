#pragma once

// The one entry to refining depth maps and flows, for the window and the command line.

#include "engine/structured/run.h"

namespace priorscope {

struct RefineOptions {
    std::optional<std::string> prior{};
    std::optional<double> lambda{};
    ComputeOptions compute{};
    std::optional<int> watchedFilter{}; ///< To see a structured model's inside.
};

void describe(auto&& visit, RefineOptions& o)
{
    visit(o.prior,
          OptionInfo{"prior", "A structured model's name or file, or a baseline. Default: the shipped model."});
    visit(o.lambda,
          OptionInfo{"lambda", "Above 1 trusts the input more, below 1 smooths more. Default: 1.", 1e-3, 1e3});
    describe(visit, o.compute);
}

/// The name of the shipped model.
std::string defaultModel(Use use);
/// The methods that have no weights.
std::vector<std::string> baselinesFor(Use use);

struct Refinement {
    Image initial;     ///< The depth map as it came, or the flow that was refined.
    StructuredRun run; ///< In the same units. A baseline has its start and its result.
    double sigma = 0;  ///< A depth map's noise at its middle depth, in its units.
    double seconds = 0;

    [[nodiscard]] const Image& result() const { return run.steps.back().primal; }
};

struct DepthRequest {
    Image depth;   ///< In any units. 0 is no reading.
    Image guide{}; ///< A picture of the same view, if there is one.
    std::optional<double> sigma{};
};

inline constexpr OptionInfo depthSigmaInfo{
    "sigma", "The noise's standard deviation, in the map's units. Default: estimated.", 0, 1e30};

/// Removes the noise and fills the holes.
Refinement refineDepth(const DepthRequest& request, const RefineOptions& options, const std::stop_token& stop = {});

struct FlowRequest {
    Image first;
    Image second;
    Image initial{}; ///< Where it is absent, or a vector is unknown, OpenCV's DIS gives the start.
};

Refinement refineFlow(const FlowRequest& request, const RefineOptions& options, const std::stop_token& stop = {});

/// The mean end-point error, over the vectors that `truth` knows.
double endPointError(const Image& flow, const Image& truth);

/// The root of the mean squared error, over the pixels where `truth` has a reading.
double depthError(const Image& depth, const Image& truth);
/// `truth` with no reading wherever `depth` has none.
Image withHolesOf(const Image& truth, const Image& depth);

} // namespace priorscope
