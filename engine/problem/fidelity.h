#pragma once

#include "engine/problem/conjugate_gradients.h"
#include "engine/problem/data_term.h"
#include "engine/problem/metric.h"
#include "engine/problem/operators.h"

#include <memory>

namespace priorscope {

struct SplitStep {
    at::Tensor iterate;
    double value; ///< D there.
};
/// Steps on from its last iterate, against D and along `descent`: minus the slope of whatever else is minimised.
using Splitting = std::function<SplitStep(const at::Tensor& descent)>;

/// D(y) = penalty(A y - x). The prox depends on both the operator and the data term, so it belongs to their pair.
class Fidelity {
public:
    Fidelity() = default;
    Fidelity(const Fidelity&) = delete;
    Fidelity& operator=(const Fidelity&) = delete;
    virtual ~Fidelity() = default;

    [[nodiscard]] virtual double value(const at::Tensor& y) const = 0;
    /// argmin over y of |y - v|^2 / 2 + tau D(y)
    [[nodiscard]] virtual at::Tensor prox(const at::Tensor& v, double tau, const std::stop_token& stop) const = 0;
    /// A lower bound on D's curvature, which lets a solver accelerate.
    [[nodiscard]] virtual double convexity() const { return 0; }
    /// Where the prox is slow, cheap steps on lambda D that a primal-dual method can take in its place. `metric` is
    /// their inverse size. They need this object. Elsewhere it is empty.
    [[nodiscard]] virtual Splitting split(const at::Tensor& /*start*/, double /*lambda*/, Metric /*metric*/) const
    {
        return {};
    }
};

/// D is zero on a convex set and infinite elsewhere, so its prox is the projection onto that set.
class Constraint final : public Fidelity {
public:
    using Projection = std::function<at::Tensor(const at::Tensor&)>;

    explicit Constraint(Projection projection) : m_projection(std::move(projection)) {}

    /// For a point of the set.
    [[nodiscard]] double value(const at::Tensor& /*y*/) const override { return 0; }
    [[nodiscard]] at::Tensor prox(const at::Tensor& v, double /*tau*/, const std::stop_token& /*stop*/) const override
    {
        return m_projection(v);
    }

private:
    Projection m_projection;
};

/// Any data term on any set of known values.
class MaskedFidelity final : public Fidelity {
public:
    MaskedFidelity(std::shared_ptr<const Mask> mask, DataTerm term, at::Tensor observed);

    [[nodiscard]] double value(const at::Tensor& y) const override;
    [[nodiscard]] at::Tensor prox(const at::Tensor& v, double tau, const std::stop_token& stop) const override;
    [[nodiscard]] double convexity() const override;

private:
    std::shared_ptr<const Mask> m_mask;
    DataTerm m_term;
    at::Tensor m_observed;
};

/// How far each value of a blurred picture can be trusted. Any part may be undefined.
struct Trust {
    at::Tensor known{};     ///< Boolean.
    at::Tensor saturated{}; ///< Boolean: the true value is at least the observed one.
    at::Tensor weights{};   ///< Of the squared errors, around 1.
};

/// The squared data term after a blur. Its prox is exact if the whole canvas is observed and trusted alike, and
/// otherwise as exact as `limits` make it.
class BlurFidelity final : public Fidelity {
public:
    BlurFidelity(std::shared_ptr<const Blur> blur, at::Tensor observed, ConjugateGradientLimits limits,
                 Trust trust = {});

    [[nodiscard]] double value(const at::Tensor& y) const override;
    [[nodiscard]] at::Tensor prox(const at::Tensor& v, double tau, const std::stop_token& stop) const override;
    [[nodiscard]] Splitting split(const at::Tensor& start, double lambda, Metric metric) const override;

private:
    /// The weight of each value's squared residual.
    [[nodiscard]] at::Tensor weightsFor(const at::Tensor& residual) const;
    [[nodiscard]] double valueOfBlurred(const at::Tensor& blurred) const;
    /// 1 on the values whose residual x - A y counts, and 0 on the others.
    [[nodiscard]] at::Tensor counted(const at::Tensor& residual) const;

    std::shared_ptr<const Blur> m_blur;
    at::Tensor m_observed;
    ConjugateGradientLimits m_limits;
    Trust m_trust;
};

} // namespace priorscope
