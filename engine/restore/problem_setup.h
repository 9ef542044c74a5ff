#pragma once

#include "engine/problem/fidelity.h"
#include "engine/restore/plan.h"

namespace priorscope {

/// An observation in the solvers' terms.
struct ProblemSetup {
    at::Tensor observed;
    /// For `observed`, or for a batch of other data from the same damage.
    std::function<std::shared_ptr<const Fidelity>(const at::Tensor&)> fidelity;
    at::Tensor start;
    /// Set where the iterate is a canvas around the picture.
    std::shared_ptr<const Blur> blur{};

    /// In intensities: the level of noise whose clipping has shifted the picture's means, or 0.
    double clippedNoise = 0;

    /// The picture that an iterate stands for.
    [[nodiscard]] at::Tensor finished(const at::Tensor& canvas) const;

    /// The part of an iterate, or of a map of it, that the user sees.
    [[nodiscard]] at::Tensor visible(const at::Tensor& canvas) const { return blur ? blur->frame(canvas) : canvas; }
};

/// Checks both. A mosaic gets three channels and their mask, and a grey picture that was saved as RGB gets one, if the
/// prior can take that.
Observation prepared(Observation observation, const RestoreOptions& options);

ProblemSetup setUpProblem(const Observation& observation, const Plan& plan, const c10::Device& device);

} // namespace priorscope
