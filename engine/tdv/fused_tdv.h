#pragma once

#include "engine/base/compute.h"
#include "engine/priors/regulariser.h"
#include "engine/tdv/kernel/packing.h"
#include "engine/tdv/kernel/workspace.h"
#include "engine/tdv/weights.h"

namespace priorscope {

/// TDV's energy and gradient on the CPU, as fused, threaded and vectorised passes. All arithmetic is float32.
/// Precision::Auto keeps the activation's slopes in 16 bits, which changes the gradient by about 1e-4 of its
/// size and the energy not at all.
class FusedTdv final : public Regulariser {
public:
    FusedTdv(const TdvWeights& weights, Precision precision);

    /// Takes other weights of the same architecture, and keeps its memory.
    void load(const TdvWeights& weights);

    [[nodiscard]] Evaluation evaluate(const at::Tensor& y, const EvaluationRequest& request) const override;

    /// Of the largest square whose maps take about half a gigabyte.
    [[nodiscard]] std::int64_t tileSide() const;

private:
    /// The features on one scale.
    struct Level {
        kernel::FeatureMap current;
        kernel::FeatureMap spare; ///< A micro block reads its neighbours' pixels, so it cannot work in place.
        bool zero = true;
    };

    void apply(const TdvLayer& layer, kernel::Direction direction, const kernel::Slopes& slopes,
               std::vector<Level>& levels) const;
    [[nodiscard]] kernel::Branch branchOf(const TdvLayer& layer, kernel::Direction direction,
                                          const kernel::Slopes& slopes) const;
    [[nodiscard]] kernel::Slopes takeSlopes(const kernel::Extent& extent) const;

    TdvArchitecture m_architecture;
    std::vector<TdvLayer> m_layers;
    std::vector<kernel::PackedFilter> m_filters;
    at::Tensor m_head; ///< KN, padded to whole groups.
    Precision m_precision;
    mutable kernel::Workspace m_workspace;
};

} // namespace priorscope
