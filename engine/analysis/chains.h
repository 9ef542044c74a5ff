#pragma once

// Langevin chains on R(y) - (mu / 2) |y - y0|^2, where y0 is each chain's start.

#include "engine/analysis/analysis.h"

namespace priorscope {

/// What may change while the chains run.
struct ChainControls {
    std::optional<double> stepSize{};
    std::optional<double> temperature{};
    double mu = 0;
    bool metropolis = false;
    bool denoise = false;
    double stepFactor = 1;        ///< On the automatic step, which then is not tuned.
    double temperatureFactor = 1; ///< On the automatic temperature.
};

void describe(auto&& visit, ChainControls& o)
{
    visit(o.stepSize,
          OptionInfo{"step-size", "Longer steps mix faster and add bias. Default: from R's curvature.", 1e-12, 1e6});
    visit(o.temperature,
          OptionInfo{"temperature", "The chains sample exp(-R / T). Default: the prior's own.", 1e-12, 1e6});
    visit(o.mu, OptionInfo{"mu", "How hard each chain is pushed away from its start.", 0, 1e6});
    visit(o.metropolis, OptionInfo{"metropolis", "Accept or reject each step, which removes the step's bias.", 0, 1});
    visit(o.denoise,
          OptionInfo{"denoise", "Show the samples without the noise that the prior was trained with.", 0, 1});
}

struct ChainSchedule {
    int steps = 300;
    std::optional<bool> anneal{};
};

void describe(auto&& visit, ChainSchedule& o)
{
    visit(o.steps, OptionInfo{"steps", "Langevin steps.", 0, 1e7});
    visit(o.anneal, OptionInfo{"anneal",
                               "Lower the prior's noise scale from 100 to sigma, or to 5, in the first 300 steps. "
                               "Default: for chains from noise.",
                               0, 1});
}

struct ChainState {
    int step = 0;
    std::vector<Image> pictures;
    std::vector<double> energies; ///< R of each chain, without the term in mu.
    double distance = 0;          ///< From the starts, as RMS.
    double stepSize = 0;
    double temperature = 0;
    std::optional<double> scale;
    std::optional<double> acceptance; ///< With Metropolis: the share accepted in the last 50 steps or so.
};

class Chains : public Analysis<ChainState> {
public:
    virtual void adjust(const ChainControls& controls) = 0;
};

std::unique_ptr<Chains> startChains(const Subject& subject, const Starts& starts, const ChainSchedule& schedule,
                                    const ChainControls& controls, const std::stop_token& stop = {});

} // namespace priorscope
