#include "engine/priors/tiled_regulariser.h"

#include "engine/base/tiles.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>

namespace priorscope {

TiledRegulariser::TiledRegulariser(std::shared_ptr<const Regulariser> base, std::int64_t side)
    : m_base(std::move(base)), m_side(side)
{
}

Evaluation TiledRegulariser::evaluate(const at::Tensor& y, const EvaluationRequest& request) const
{
    const std::int64_t together = std::max<std::int64_t>(m_side * m_side / (y.size(2) * y.size(3)), 1);
    if (y.size(0) <= together)
        return evaluateInTiles(y, request);

    std::vector<at::Tensor> maps;
    std::vector<at::Tensor> gradients;
    for (std::int64_t first = 0; first < y.size(0); first += together) {
        const auto part = [&](const at::Tensor& all) {
            return all.defined() ? all.slice(0, first, first + together) : all;
        };
        const Evaluation result =
            evaluateInTiles(part(y), {request.gradient, part(request.pixelWeights), request.stop});
        maps.push_back(result.map);
        gradients.push_back(result.gradient);
    }
    return {at::cat(maps), request.gradient ? at::cat(gradients) : at::Tensor()};
}

Evaluation TiledRegulariser::evaluateInTiles(const at::Tensor& y, const EvaluationRequest& request) const
{
    if (y.size(2) * y.size(3) <= m_side * m_side)
        return m_base->evaluate(y, request);

    Evaluation whole{at::empty({y.size(0), 1, y.size(2), y.size(3)}, y.options()),
                     request.gradient ? at::zeros_like(y) : at::Tensor()};
    for (const Cutout& tile : tilesOf(y, m_side, margin)) {
        const at::Tensor seen = tile.seenPart(y);
        const at::Tensor weights = at::zeros({y.size(0), 1, seen.size(2), seen.size(3)}, y.options());
        if (request.pixelWeights.defined())
            tile.ownPartOfSeen(weights).copy_(tile.ownPart(request.pixelWeights));
        else
            tile.ownPartOfSeen(weights).fill_(1);

        const Evaluation part = m_base->evaluate(seen, {request.gradient, weights, request.stop});
        tile.ownPart(whole.map).copy_(tile.ownPartOfSeen(part.map));
        if (request.gradient)
            tile.seenPart(whole.gradient).add_(part.gradient);
    }
    return whole;
}

} // namespace priorscope
