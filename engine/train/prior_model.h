#pragma once

#include "engine/base/compute.h"
#include "engine/priors/prior_file.h"
#include "engine/train/model.h"
#include "engine/train/train_options.h"

namespace priorscope {

class FusedTdv;

/// The weights that a run starts from, random or its parent's, in the units that its objective needs.
PriorFile startingPrior(const TrainOptions& options);

/// A prior in training. TDV's quick route is the fused kernel on a CPU.
class PriorModel final : public Model {
public:
    PriorModel(const Weights& start, bool zeroMean, const c10::Device& device, Precision precision);

    [[nodiscard]] const Weights& weights() const { return m_weights; }

    [[nodiscard]] std::vector<at::Tensor> parameters() const override { return m_weights.parameters(); }
    /// Null for a structured model, whose objective unrolls the weights itself.
    [[nodiscard]] std::shared_ptr<const Regulariser> differentiable() const override { return m_network; }
    [[nodiscard]] std::shared_ptr<const Regulariser> quick() override;
    void project() override;
    void changed() override { m_kernelIsStale = true; }

private:
    Weights m_weights;
    bool m_zeroMean;
    std::shared_ptr<const Regulariser> m_network;
    std::shared_ptr<FusedTdv> m_kernel;
    bool m_kernelIsStale = false;
};

} // namespace priorscope
