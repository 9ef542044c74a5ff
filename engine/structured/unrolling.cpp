#include "engine/structured/unrolling.h"

#include "engine/base/tiles.h"
#include "engine/problem/data_term.h"

#include <ATen/ops/conv2d.h>
#include <ATen/ops/conv_transpose2d.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/upsample_nearest2d.h>
#include <torch/csrc/autograd/custom_function.h>

#include <numbers>

namespace priorscope {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// clamp(v, -h, h). Autograd's own derivative of that takes longer than the step's convolutions.
struct Bounded : torch::autograd::Function<Bounded> {
    static at::Tensor forward(AutogradContext* context, const at::Tensor& v, const at::Tensor& h,
                              const at::Tensor& minusH)
    {
        at::Tensor bounded = v.clamp(minusH, h);
        context->save_for_backward({v.sub(bounded).sign_(), h});
        return bounded;
    }

    static variable_list backward(AutogradContext* context, const variable_list& pull)
    {
        const variable_list saved = context->get_saved_variables();
        const at::Tensor byBound = pull[0].mul(saved[0]);
        return {pull[0].addcmul(byBound, saved[0], -1), byBound.sum_to_size(saved[1].sizes()), {}};
    }
};

/// A step's sizes. Zero weights give ones at which the untrained solver is stable.
struct Rates {
    Rates(const StructuredWeights& weights, int step)
    {
        constexpr double pace = 2; // lets them change as quickly as the filters do
        const StructuredArchitecture& architecture = weights.architecture;
        const double redundancy =
            std::max(1.0, 1.0 * architecture.structure.filters / (cellSide * cellSide * architecture.channels));
        const at::Tensor rates = weights.ofStep(step, "rates")[0].mul(pace);
        gains = weights.ofStep(step, "gains").mul(pace).exp().mul(0.5).unsqueeze(2).unsqueeze(3);
        primal = rates[0].exp().mul(0.5 / redundancy);
        data = rates[1].exp().mul(architecture.structure.distance == Distance::L2 ? 0.2 : 0.005);
        extrapolation = rates[2].add(0.5);
    }

    at::Tensor gains;         ///< [1, filters, 1, 1]: sigma_rho. Diffusion has two rows.
    at::Tensor primal;        ///< sigma_tau
    at::Tensor data;          ///< sigma_tau times the data term's weight
    at::Tensor extrapolation; ///< sigma_ex
};

} // namespace

Unrolling::Unrolling(const StructuredWeights& weights, const at::Tensor& evidence)
    : Unrolling(weights, predict(weights, evidence))
{
}

Unrolling::Unrolling(const StructuredWeights& weights, Prediction prediction)
    : m_weights(&weights), m_prediction(std::move(prediction)),
      m_lowerBounds(m_prediction.weights.defined() ? m_prediction.weights.detach().neg() : at::Tensor()),
      m_unary(toCells(m_prediction.unary, weights.architecture)), m_primal(m_unary), m_extrapolated(m_unary)
{
}

void Unrolling::advance()
{
    const StructuredArchitecture& architecture = m_weights->architecture;
    const at::Tensor& filters = m_weights->ofStep(m_steps, "W");
    const Rates rates(*m_weights, m_steps++);
    const DataTerm term = architecture.structure.distance == Distance::L2 ? DataTerm::Squared : DataTerm::Absolute;
    const auto descend = [&] {
        m_primal = pointwiseProx(term, m_primal.sub(at::conv_transpose2d(m_dual, filters).mul(rates.primal)), m_unary,
                                 rates.data);
    };

    if (architecture.diffuses()) {
        // Each filter's influence is a learned mix of one that falls again and one that levels off.
        const at::Tensor response = at::conv2d(m_primal, filters);
        m_dual = response.div(response.square().add(1)).mul(rates.gains[0]).addcmul(response.tanh(), rates.gains[1]);
        descend();
        return;
    }
    const at::Tensor previous = m_primal;
    const at::Tensor dual = at::conv2d(m_extrapolated, filters.mul(rates.gains.transpose(0, 1)));
    if (m_dual.defined())
        dual.add_(m_dual);
    const at::Tensor& h = m_prediction.weights;
    m_dual = dual.requires_grad() ? Bounded::apply(dual, h, m_lowerBounds) : dual.clamp_(m_lowerBounds, h);
    descend();
    m_extrapolated = m_primal.addcmul(m_primal.sub(previous), rates.extrapolation);
}

at::Tensor Unrolling::finish(const std::stop_token& stop)
{
    while (!finished()) {
        throwIfStopped(stop);
        advance();
    }
    return primal();
}

at::Tensor Unrolling::primal() const
{
    return fromCells(m_primal, m_weights->architecture, m_prediction.unary);
}

at::Tensor Unrolling::energyMap(const at::Tensor& y, double rounding) const
{
    const int step = std::max(m_steps - 1, 0);
    const Rates rates(*m_weights, step);
    const at::Tensor response = at::conv2d(toCells(y, m_weights->architecture), m_weights->ofStep(step, "W"));
    at::Tensor shares;
    if (m_weights->architecture.diffuses())
        shares = response.square()
                     .log1p()
                     .mul(rates.gains[0].div(2))
                     .addcmul(response.logaddexp(response.neg()).sub(std::numbers::ln2), rates.gains[1]);
    else if (rounding > 0)
        shares = response.square().add(rounding * rounding).sqrt().sub(rounding).mul(m_prediction.weights);
    else
        shares = response.abs_().mul_(m_prediction.weights);
    return atEachPixel(shares.sum(1, true).mul(rates.primal.div(rates.data).div(cellSide * cellSide)));
}

at::Tensor Unrolling::atEachPixel(const at::Tensor& map) const
{
    const std::int64_t height = m_prediction.unary.size(2);
    const std::int64_t width = m_prediction.unary.size(3);
    return at::upsample_nearest2d(map.contiguous(), {height + (height % cellSide), width + (width % cellSide)})
        .narrow(2, 0, height)
        .narrow(3, 0, width);
}

std::vector<at::Tensor> unrollInTiles(const StructuredWeights& weights, const at::Tensor& evidence,
                                      const std::function<at::Tensor(const Unrolling&)>& record,
                                      const std::stop_token& stop, std::int64_t side)
{
    constexpr std::int64_t margin = 64;
    constexpr std::int64_t mostKeptPixels = 40'000'000;
    const at::NoGradGuard noGradient;
    std::vector<at::Tensor> records(static_cast<std::size_t>(weights.architecture.structure.steps) + 1);
    const bool keepsAll = evidence.size(2) * evidence.size(3) * std::ssize(records) <= mostKeptPixels;
    for (const Cutout& tile : tilesOf(evidence, side, margin)) {
        Unrolling unrolling(weights, tile.seenPart(evidence));
        for (at::Tensor& whole : records) {
            throwIfStopped(stop);
            if (&whole != &records.front())
                unrolling.advance();
            if (!keepsAll && unrolling.stepsTaken() > 0 && !unrolling.finished())
                continue;
            const at::Tensor part = record(unrolling);
            if (!whole.defined())
                whole = at::empty({1, part.size(1), evidence.size(2), evidence.size(3)}, part.options());
            tile.ownPart(whole).copy_(tile.ownPartOfSeen(part));
        }
    }
    return records;
}

} // namespace priorscope
