#include "engine/problem/fidelity.h"

#include "engine/base/fourier.h"
#include "engine/base/tensor_image.h"

namespace priorscope {
namespace {

/// The part of a canvas that `y` has, which may be only the scene.
at::Tensor partLike(const at::Tensor& y, const at::Tensor& canvas)
{
    return canvas.narrow(2, 0, y.size(2)).narrow(3, 0, y.size(3));
}

} // namespace

MaskedFidelity::MaskedFidelity(std::shared_ptr<const Mask> mask, DataTerm term, at::Tensor observed)
    : m_mask(std::move(mask)), m_term(term), m_observed(std::move(observed))
{
}

double MaskedFidelity::value(const at::Tensor& y) const
{
    if (m_term == DataTerm::Squared && m_mask->isIdentity())
        return squaredDistance(y, m_observed) / 2;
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
    : m_blur(std::move(blur)), m_observed(std::move(observed)), m_limits(limits), m_trust(std::move(trust))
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

at::Tensor BlurFidelity::weightsFor(const at::Tensor& residual) const
{
    return m_trust.weights.defined() ? m_trust.weights.mul(counted(residual)) : counted(residual);
}

double BlurFidelity::valueOfBlurred(const at::Tensor& blurred) const
{
    const at::Tensor residual = m_observed.sub(blurred);
    return innerProduct(residual, residual.mul(weightsFor(residual))) / 2;
}

double BlurFidelity::value(const at::Tensor& y) const
{
    return valueOfBlurred(m_blur->apply(y));
}

// One round of ADMM on u = a * y over the whole canvas, with the scaled multiplier d. D then acts on each value of u
// alone, and the step in y is one filter.
Splitting BlurFidelity::split(const at::Tensor& start, double lambda, Metric metric) const
{
    constexpr double coupling = 0.2; // as a share of lambda: more holds the margin back, and less the frame
    const at::Tensor& spectrum = m_blur->spectrum();
    const at::Tensor canvas = m_blur->completed(start);
    const std::int64_t width = canvas.size(3);
    const at::Tensor compliance = roughnessSpectrum(canvas)
                                      .mul(metric.rough)
                                      .add(powerOf(spectrum), coupling * lambda)
                                      .add_(metric.plain)
                                      .reciprocal_();
    const at::Tensor byPull = spectrum.conj().mul(compliance).mul_(coupling * lambda);
    const at::Tensor byDescent = compliance.to(spectrum.dtype());
    const at::Tensor blurred = m_blur->filter(canvas, spectrum);
    return [=, this, y = start, multiplier = m_observed.mul(0)](const at::Tensor& descent) mutable -> SplitStep {
        const at::Tensor residual = m_observed.sub(m_blur->frame(blurred)).sub_(multiplier);
        const at::Tensor weights = weightsFor(residual);
        const at::Tensor moved =
            residual.mul_(weights.div(weights.add(coupling))); // u - a * y - d, and minus the next d
        const at::Tensor pull = m_blur->embed(std::exchange(multiplier, moved.neg()).add_(moved, 2));
        const at::Tensor change =
            toSpectrum(pull).mul_(byPull).add_(toSpectrum(m_blur->completed(descent)).mul_(byDescent));
        y = y.add(partLike(y, fromSpectrum(change, width)));
        blurred.add_(fromSpectrum(change.mul_(spectrum), width));
        return {y, valueOfBlurred(m_blur->frame(blurred))};
    };
}

// With the residual r = x - a * v known on the whole canvas, the prox is v + tau conj(a) r / (1 + tau |a|^2)
// in the Fourier domain. Where r is not observed, the prox is that of the r which costs least, and the cost
// is <r, r / (1 + tau |a|^2)>. So conjugate gradients solve for those places only, and v is their warm start.
at::Tensor BlurFidelity::prox(const at::Tensor& v, double tau, const std::stop_token& stop) const
{
    const at::Tensor stiffness = powerOf(m_blur->spectrum()).mul_(tau).add_(1);
    const at::Tensor compliance = stiffness.reciprocal();
    const at::Tensor misfit = m_observed.sub(m_blur->apply(v));
    if (m_trust.weights.defined()) {
        const at::Tensor weights = weightsFor(misfit).mul_(tau);
        const LinearMap normal = [&](const at::Tensor& y) {
            return m_blur->adjoint(m_blur->apply(y).mul(weights)).add_(y);
        };
        const LinearMap evenly = [&](const at::Tensor& y) { return m_blur->filter(y, compliance); };
        return v.add(
            partLike(v, conjugateGradients(normal, evenly, m_blur->adjoint(misfit.mul(weights)), m_limits, stop)));
    }

    const at::Tensor counts = counted(misfit);
    at::Tensor residual = m_blur->embed(misfit.mul(counts));
    if (m_blur->hasMargin() || m_trust.known.defined() || m_trust.saturated.defined()) {
        const at::Tensor unobserved = m_blur->embed(counts).neg_().add_(1);
        const auto there = [&](const at::Tensor& response) -> LinearMap {
            return [&](const at::Tensor& canvas) { return m_blur->filter(canvas, response).mul_(unobserved); };
        };
        const LinearMap cost = there(compliance);
        residual.sub_(conjugateGradients(cost, there(stiffness), cost(residual), m_limits, stop));
    }
    return v.add(partLike(v, m_blur->filter(residual, m_blur->spectrum().conj().mul(compliance))), tau);
}

} // namespace priorscope
