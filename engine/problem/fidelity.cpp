#include "engine/problem/fidelity.h"

#include "engine/base/tensor_image.h"

namespace priorscope {

MaskedFidelity::MaskedFidelity(std::shared_ptr<const Mask> mask, DataTerm term, at::Tensor observed)
    : m_mask(std::move(mask)), m_term(term), m_observed(std::move(observed))
{
}

double MaskedFidelity::value(const at::Tensor& y) const
{
    return penalty(m_term, m_mask->apply(y.sub(m_observed)));
}

at::Tensor MaskedFidelity::prox(const at::Tensor& v, double tau, const std::stop_token& /*stop*/) const
{
    return m_mask->choose(pointwiseProx(m_term, v, m_observed, tau), v);
}

double MaskedFidelity::convexity() const
{
    return m_term == DataTerm::Squared && m_mask->isIdentity() ? 1 : 0;
}

BlurFidelity::BlurFidelity(std::shared_ptr<const Blur> blur, at::Tensor observed, ConjugateGradientLimits limits,
                           Trust trust)
    : m_blur(std::move(blur)), m_observed(std::move(observed)), m_power(m_blur->spectrum().abs().square()),
      m_limits(limits), m_trust(std::move(trust))
{
}

at::Tensor BlurFidelity::counted(const at::Tensor& residual) const
{
    at::Tensor counts = m_trust.known.defined() ? m_trust.known.to(at::kFloat)
                                                : residual.new_ones({1, 1, residual.size(2), residual.size(3)});
    if (m_trust.saturated.defined())
        counts = counts.mul(m_trust.saturated.logical_and(residual.lt(0)).logical_not_());
    return counts;
}

double BlurFidelity::value(const at::Tensor& y) const
{
    const at::Tensor residual = m_observed.sub(m_blur->apply(y));
    const at::Tensor weighed = residual.mul(counted(residual));
    return innerProduct(residual, m_trust.weights.defined() ? weighed.mul(m_trust.weights) : weighed) / 2;
}

// With the residual r = x - a * v known on the whole canvas, the prox is v + tau conj(a) r / (1 + tau |a|^2)
// in the Fourier domain. Where r is not observed, the prox is that of the r which costs least, and the cost
// is <r, r / (1 + tau |a|^2)>. So conjugate gradients solve for those places only, and v is their warm start.
at::Tensor BlurFidelity::prox(const at::Tensor& v, double tau, const std::stop_token& stop) const
{
    const at::Tensor stiffness = m_power.mul(tau).add_(1);
    const at::Tensor compliance = stiffness.reciprocal();
    const at::Tensor misfit = m_observed.sub(m_blur->apply(v));
    const at::Tensor counts = counted(misfit);
    if (m_trust.weights.defined()) {
        const at::Tensor weights = m_trust.weights.mul(counts).mul_(tau);
        const LinearMap normal = [&](const at::Tensor& y) {
            return m_blur->adjoint(m_blur->apply(y).mul(weights)).add_(y);
        };
        const LinearMap evenly = [&](const at::Tensor& y) { return m_blur->filter(y, compliance); };
        return v.add(conjugateGradients(normal, evenly, m_blur->adjoint(misfit.mul(weights)), m_limits, stop));
    }

    at::Tensor residual = m_blur->embed(misfit.mul(counts));
    if (m_blur->hasMargin() || m_trust.known.defined() || m_trust.saturated.defined()) {
        const at::Tensor unobserved = m_blur->embed(counts).neg_().add_(1);
        const auto there = [&](const at::Tensor& response) -> LinearMap {
            return [&](const at::Tensor& canvas) { return m_blur->filter(canvas, response).mul_(unobserved); };
        };
        const LinearMap cost = there(compliance);
        residual.sub_(conjugateGradients(cost, there(stiffness), cost(residual), m_limits, stop));
    }
    return v.add(m_blur->filter(residual, m_blur->spectrum().conj().mul(compliance)), tau);
}

} // namespace priorscope
