#pragma once

#include "engine/problem/fidelity.h"
#include "engine/restore/photon_noise.h"
#include "engine/restore/plan.h"
#include "engine/restore/survey.h"

namespace priorscope {

/// An observation in the solvers' terms.
struct ProblemSetup {
    at::Tensor observed;
    /// For `observed`, or for a batch of other data from the same damage.
    std::function<std::shared_ptr<const Fidelity>(const at::Tensor&)> fidelity;
    at::Tensor start;
    /// Set where the iterate is a canvas around the picture.
    std::shared_ptr<const Blur> blur{};

    at::Tensor noiseShape{}; ///< Each value's noise as a multiple of the plan's, where that is uneven.

    /// In intensities: the level of noise whose clipping has shifted the picture's means, or 0.
    double clippedNoise = 0;
    bool saturated = false; ///< Whether an iterate may go beyond a white that the picture cannot.
    std::optional<PhotonNoise> stabiliser{};
    std::optional<Development> development{};

    /// The picture that an iterate stands for.
    [[nodiscard]] at::Tensor finished(const at::Tensor& canvas) const;

    /// The part of an iterate, or of a map of it, that the user sees.
    [[nodiscard]] at::Tensor visible(const at::Tensor& canvas) const { return blur ? blur->frame(canvas) : canvas; }
};

/// A grey picture that was saved as RGB gets one channel, if the prior can take that.
Observation withNeededChannels(Observation observation, const Survey& survey, const PriorChoice& prior);

/// For a diagnosed observation, or a part of one. `survey` is of the whole.
ProblemSetup setUpProblem(const Observation& observation, const Plan& plan, const Survey& survey,
                          const c10::Device& device);

} // namespace priorscope
