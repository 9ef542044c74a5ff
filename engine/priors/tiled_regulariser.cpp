#include "engine/priors/tiled_regulariser.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>

namespace priorscope {
namespace {

struct Interval {
    std::int64_t begin;
    std::int64_t end;
};

/// One tile along one axis.
struct Cut {
    Interval own;
    Interval seen;

    [[nodiscard]] Interval ownWithinSeen() const { return {own.begin - seen.begin, own.end - seen.begin}; }
};

std::vector<Cut> cutsAlong(std::int64_t size, std::int64_t side)
{
    constexpr std::int64_t margin = TiledRegulariser::margin;
    const std::int64_t count = (size + side - 1) / side;
    const std::int64_t length = (((size + count - 1) / count) + margin - 1) / margin * margin;
    std::vector<Cut> cuts;
    for (std::int64_t begin = 0; begin < size; begin += length)
        cuts.push_back({{begin, std::min(begin + length, size)},
                        {std::max<std::int64_t>(begin - margin, 0), std::min(begin + length + margin, size)}});
    return cuts;
}

at::Tensor window(const at::Tensor& tensor, Interval rows, Interval columns)
{
    return tensor.slice(2, rows.begin, rows.end).slice(3, columns.begin, columns.end);
}

} // namespace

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
    for (const Cut& rows : cutsAlong(y.size(2), m_side)) {
        for (const Cut& columns : cutsAlong(y.size(3), m_side)) {
            const at::Tensor tile = window(y, rows.seen, columns.seen);
            const at::Tensor weights = at::zeros({y.size(0), 1, tile.size(2), tile.size(3)}, y.options());
            const at::Tensor ownWeights = window(weights, rows.ownWithinSeen(), columns.ownWithinSeen());
            if (request.pixelWeights.defined())
                ownWeights.copy_(window(request.pixelWeights, rows.own, columns.own));
            else
                ownWeights.fill_(1);

            const Evaluation part = m_base->evaluate(tile, {request.gradient, weights, request.stop});
            window(whole.map, rows.own, columns.own)
                .copy_(window(part.map, rows.ownWithinSeen(), columns.ownWithinSeen()));
            if (request.gradient)
                window(whole.gradient, rows.seen, columns.seen).add_(part.gradient);
        }
    }
    return whole;
}

} // namespace priorscope
