#include "engine/structured/regularisers.h"

#include "engine/structured/unrolling.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/cat.h>
#include <torch/csrc/autograd/autograd.h>

namespace priorscope {
namespace {

class Energy final : public Regulariser {
public:
    explicit Energy(StructuredWeights weights) : m_weights(std::move(weights)) {}

    [[nodiscard]] Evaluation evaluate(const at::Tensor& y, const EvaluationRequest& request) const override
    {
        constexpr double rounding = 0.15;
        const at::AutoGradMode mode(request.gradient);
        const at::Tensor leaf = y.detach().requires_grad_(request.gradient);
        at::Tensor map = Unrolling(m_weights, leaf).energyMap(leaf, rounding);
        if (request.pixelWeights.defined())
            map = map.mul(request.pixelWeights);
        return {map.detach(), request.gradient ? torch::autograd::grad({map.sum()}, {leaf})[0] : at::Tensor()};
    }

private:
    StructuredWeights m_weights;
};

class Denoiser final : public Regulariser {
public:
    explicit Denoiser(StructuredWeights weights) : m_weights(std::move(weights)) {}

    [[nodiscard]] Evaluation evaluate(const at::Tensor& y, const EvaluationRequest& request) const override
    {
        const auto primal = [](const Unrolling& unrolling) { return unrolling.primal(); };
        std::vector<at::Tensor> denoised;
        for (const at::Tensor& picture : y.split(1))
            denoised.push_back(unrollInTiles(m_weights, picture, primal, request.stop).back());
        const at::Tensor removed = y.sub(at::cat(denoised));
        return {removed.square().sum(1, true).div_(2), removed};
    }

private:
    StructuredWeights m_weights;
};

} // namespace

std::shared_ptr<const Regulariser> structuredEnergy(StructuredWeights weights)
{
    return std::make_shared<Energy>(std::move(weights));
}

std::shared_ptr<const Regulariser> structuredDenoiser(StructuredWeights weights)
{
    return std::make_shared<Denoiser>(std::move(weights));
}

} // namespace priorscope
