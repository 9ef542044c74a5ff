#pragma once

#include "engine/base/compute.h"
#include "engine/priors/prior_file.h"
#include "engine/priors/regulariser.h"

#include <memory>

namespace priorscope {

/// A prior that is ready to evaluate: a family of regularisers, one for each noise scale.
class Prior {
public:
    /// Throws if the prior is not for pictures with `channels`.
    static Prior load(const PriorChoice& choice, int channels, const ComputeOptions& compute);
    /// For `preferred` channels if it can be. Without them, a network takes colour if it can, and any other prior grey.
    static Prior loadNearest(const PriorChoice& choice, std::optional<int> preferred, const ComputeOptions& compute);

    /// Takes the fused kernel on a CPU, and LibTorch on a GPU.
    Prior(const PriorFile& file, const ComputeOptions& compute);
    /// Any regulariser, as the network in the traits' frame.
    Prior(std::shared_ptr<const Regulariser> network, const PriorTraits& traits, int channels);

    [[nodiscard]] const PriorTraits& traits() const { return m_traits; }
    [[nodiscard]] int channels() const { return m_channels; }
    /// Whether R is known to fall without end, as that of the published checkpoints does.
    [[nodiscard]] bool isUnbounded() const { return m_unbounded; }
    /// [count, C, rows, columns], or undefined.
    [[nodiscard]] const at::Tensor& firstFilters() const { return m_firstFilters; }

    /// Backtracking compares nearly equal energies, which a GPU's bfloat16 features would round too coarsely.
    enum class Energies : std::uint8_t { Compared, OnlyReported };

    /// R at a noise scale on the 0..255 scale, which a prior without one ignores. All share one network, so
    /// use them from one thread at a time. Throws an Error for a structured model that has no energy.
    [[nodiscard]] std::shared_ptr<const Regulariser> at(double scale, Energies energies = Energies::Compared) const;

    /// What a continuation steps on: R, or the denoiser of a structured model.
    [[nodiscard]] std::shared_ptr<const Regulariser> stepperAt(double scale, Energies energies) const;
    /// Null for any other kind of prior.
    [[nodiscard]] const StructuredWeights* structured() const { return m_structured ? &*m_structured : nullptr; }

private:
    void loadTdv(const TdvWeights& weights, const c10::Device& device, Precision precision);

    std::optional<StructuredWeights> m_structured;
    PriorTraits m_traits;
    int m_channels;
    bool m_unbounded = false;
    at::Tensor m_firstFilters;
    std::shared_ptr<const Regulariser> m_network;
    std::shared_ptr<const Regulariser> m_roughNetwork;
};

} // namespace priorscope
