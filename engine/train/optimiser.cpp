#include "engine/train/optimiser.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/linalg_eigh.h>
#include <ATen/ops/zeros.h>

#include <bit>
#include <cmath>

namespace priorscope {
namespace {

constexpr double epsilon = 1e-8;

/// Often at first, while the covariances still change quickly, and then rarely enough to cost little.
bool refreshesBases(int step)
{
    constexpr int interval = 64;
    return step % interval == 0 || std::has_single_bit(static_cast<unsigned>(step));
}

} // namespace

Optimiser::Optimiser(OptimiserKind kind, double varianceDecay, std::vector<at::Tensor> parameters)
    : m_kind(kind), m_varianceDecay(varianceDecay)
{
    for (at::Tensor& parameter : parameters) {
        const at::TensorOptions options = parameter.options();
        const std::int64_t rows = parameter.size(0);
        const std::int64_t columns = parameter.numel() / rows;
        Slot slot{std::move(parameter), at::zeros({rows, columns}, options), at::zeros({rows, columns}, options)};
        if (kind == OptimiserKind::Soap) {
            slot.left = {at::zeros({rows, rows}, options), at::eye(rows, options)};
            slot.right = {at::zeros({columns, columns}, options), at::eye(columns, options)};
        }
        m_slots.push_back(std::move(slot));
    }
}

at::Tensor Optimiser::Basis::refresh()
{
    // Matrices this small are quicker on the CPU.
    const at::Tensor fresh = std::get<1>(at::linalg_eigh(covariance.to(at::kCPU, at::kDouble))).to(vectors.options());
    at::Tensor transfer = fresh.t().mm(vectors).square();
    vectors.copy_(fresh);
    return transfer;
}

void Optimiser::trackBases(Slot& slot, const at::Tensor& gradient, int step) const
{
    slot.left.covariance.addmm_(gradient, gradient.t(), m_varianceDecay, 1 - m_varianceDecay);
    slot.right.covariance.addmm_(gradient.t(), gradient, m_varianceDecay, 1 - m_varianceDecay);
    if (refreshesBases(step))
        slot.variance.copy_(slot.left.refresh().mm(slot.variance).mm(slot.right.refresh().t()));
}

void Optimiser::update(const std::vector<at::Tensor>& gradients, int step, double learningRate)
{
    const at::NoGradGuard noGradient;
    const bool soap = m_kind == OptimiserKind::Soap;
    const double meanDecay = soap ? 0.95 : 0.9;
    const double meanBias = 1 - std::pow(meanDecay, step);
    const double varianceBias = 1 - std::pow(m_varianceDecay, step);

    for (std::size_t i = 0; i < m_slots.size(); ++i) {
        Slot& slot = m_slots[i];
        const auto intoBases = [&](const at::Tensor& matrix) {
            return soap ? slot.left.vectors.t().mm(matrix).mm(slot.right.vectors) : matrix;
        };
        const at::Tensor gradient = gradients[i].reshape(slot.mean.sizes());
        slot.mean.lerp_(gradient, 1 - meanDecay);
        slot.variance.lerp_(intoBases(gradient).square(), 1 - m_varianceDecay);
        at::Tensor direction = intoBases(slot.mean).div(slot.variance.div(varianceBias).sqrt_().add_(epsilon));
        if (soap) {
            direction = slot.left.vectors.mm(direction).mm(slot.right.vectors.t());
            trackBases(slot, gradient, step);
        }
        slot.parameter.sub_(direction.view(slot.parameter.sizes()), learningRate / meanBias);
    }
}

std::map<std::string, at::Tensor> Optimiser::state() const
{
    std::map<std::string, at::Tensor> tensors;
    for (std::size_t i = 0; i < m_slots.size(); ++i) {
        const Slot& slot = m_slots[i];
        for (const auto& [name, tensor] : {std::pair{"mean", slot.mean},
                                           {"variance", slot.variance},
                                           {"left.covariance", slot.left.covariance},
                                           {"left.vectors", slot.left.vectors},
                                           {"right.covariance", slot.right.covariance},
                                           {"right.vectors", slot.right.vectors}}) {
            if (tensor.defined())
                tensors[fmt::format("optimiser.{}.{}", i, name)] = tensor;
        }
    }
    return tensors;
}

} // namespace priorscope
