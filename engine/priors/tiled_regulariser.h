#pragma once

#include "engine/priors/regulariser.h"

#include <memory>

namespace priorscope {

/// Bounds a regulariser's memory on large pictures. Each tile contributes the energy of its own pixels,
/// seen with a margin of their neighbours, so the gradient is still exactly that of the energy.
class TiledRegulariser final : public Regulariser {
public:
    /// Tiles start at multiples of this, which keeps the coarse scales of every network on the picture's grid.
    static constexpr std::int64_t margin = 32;

    /// Up to `side` squared pixels are evaluated at once, of one picture or of several.
    explicit TiledRegulariser(std::shared_ptr<const Regulariser> base, std::int64_t side = 768);

    [[nodiscard]] Evaluation evaluate(const at::Tensor& y, const EvaluationRequest& request) const override;

private:
    [[nodiscard]] Evaluation evaluateInTiles(const at::Tensor& y, const EvaluationRequest& request) const;

    std::shared_ptr<const Regulariser> m_base;
    std::int64_t m_side;
};

} // namespace priorscope
