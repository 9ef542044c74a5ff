#include "engine/analysis/eigenimage.h"

#include "engine/analysis/density.h"
#include "engine/base/tensor_image.h"

#include <cmath>
#include <deque>

namespace priorscope {
namespace {

/// The inverse Hessian of limited-memory BFGS.
class QuasiNewton {
public:
    [[nodiscard]] bool empty() const { return m_pairs.empty(); }
    void forget() { m_pairs.clear(); }

    void learn(const at::Tensor& step, const at::Tensor& change)
    {
        constexpr std::size_t mostPairs = 8;
        if (const double product = innerProduct(step, change); product > 0)
            m_pairs.push_front({step, change, product});
        if (m_pairs.size() > mostPairs)
            m_pairs.pop_back();
    }

    [[nodiscard]] at::Tensor times(const at::Tensor& gradient) const
    {
        at::Tensor result = gradient.clone();
        std::vector<double> shares;
        for (const Pair& pair : m_pairs) {
            shares.push_back(innerProduct(pair.step, result) / pair.product);
            result.sub_(pair.change, shares.back());
        }
        result.mul_(m_pairs.front().product / innerProduct(m_pairs.front().change, m_pairs.front().change));
        for (std::size_t i = m_pairs.size(); i-- > 0;)
            result.add_(m_pairs[i].step, shares[i] - (innerProduct(m_pairs[i].change, result) / m_pairs[i].product));
        return result;
    }

private:
    struct Pair {
        at::Tensor step;
        at::Tensor change;
        double product;
    };
    std::deque<Pair> m_pairs; ///< The newest first.
};

/// Projected quasi-Newton steps. Each takes two evaluations of R: one for the residual, one for its gradient.
class Eigenimage final : public Analysis<EigenState> {
public:
    Eigenimage(const Subject& subject, const Image& start, const EigenOptions& options, const std::stop_token& stop)
        : m_density(subject, stop), m_options(options), m_start(m_density.take(start).clamp(0, 1))
    {
        validate(options);
        edit().centred = isBlindToOffset();
        const std::optional<Point> first = pointAt(m_start);
        if (!first)
            throw Error("A flat picture has no eigenvalue. Start from one with some contrast within 0..1.");
        m_point = *first;
        setCaveat(m_density.smoothingCaveat());
        publish();
    }

    bool advance() override
    {
        constexpr int patience = 8;
        constexpr double leastProgress = 0.9;
        if (state().iteration >= m_options.iterations || m_point.loss == 0)
            return false;
        bool stuck = !descend();
        if (++edit().iteration % patience == 0)
            stuck = stuck || m_point.loss > leastProgress * std::exchange(m_earlierLoss, m_point.loss);
        publish();
        // So near to zero, a slow descent is in no false minimum.
        constexpr double nearlyDone = 0.01;
        if (stuck && state().residual > nearlyDone * state().initialResidual)
            flow();
        return true;
    }

private:
    struct Point {
        at::Tensor y;
        at::Tensor gradient;
        at::Tensor residual;
        double eigenvalue = 0;
        double squaredSize = 0;
        double loss = 0;
    };

    [[nodiscard]] bool isBlindToOffset() const
    {
        const at::Tensor y = Random(0, 0, m_density.device()).uniform(m_start.sizes()).mul(0.25);
        const at::Tensor gradients = m_density.evaluate(y).gradient;
        const at::Tensor shifted = m_density.evaluate(y.add(0.5)).gradient;
        const auto size = gradients.abs().mean().item<double>();
        return shifted.sub(gradients).abs().mean().item<double>() <= 1e-3 * size
               && std::abs(gradients.mean().item<double>()) <= 1e-3 * size;
    }

    [[nodiscard]] at::Tensor centred(const at::Tensor& y) const { return state().centred ? y.sub(y.mean()) : y; }

    /// Nothing for a flat picture.
    [[nodiscard]] std::optional<Point> pointAt(const at::Tensor& y) const
    {
        constexpr double leastMeanSquare = 1e-10;
        const at::Tensor u = centred(y);
        Point point{y, m_density.evaluate(y).gradient, {}, 0, innerProduct(u, u)};
        if (point.squaredSize < leastMeanSquare * static_cast<double>(y.numel()))
            return std::nullopt;
        point.eigenvalue = innerProduct(point.gradient, u) / point.squaredSize;
        point.residual = point.gradient.sub(u, point.eigenvalue);
        point.loss = innerProduct(point.residual, point.residual) / 2;
        return point;
    }

    /// The residual is at right angles to y, so the eigenvalue's own change drops out.
    [[nodiscard]] at::Tensor slopeAt(const Point& point) const
    {
        constexpr double reach = 5e-4;
        return m_density.hessianTimes(point.y, point.gradient, point.residual, reach)
            .sub(point.residual, point.eigenvalue);
    }

    /// One step on the loss, if there is one.
    bool descend()
    {
        const at::Tensor slope = slopeAt(m_point);
        if (m_lastStep.defined())
            m_memory.learn(m_lastStep, slope.sub(m_lastSlope));
        m_lastSlope = slope;
        // A value that presses against a bound takes no part in the step.
        const at::Tensor free =
            m_point.y.gt(0).logical_or(slope.lt(0)).logical_and(m_point.y.lt(1).logical_or(slope.gt(0)));
        const at::Tensor downhill = slope.mul(free).neg_();
        if (!m_memory.empty() && search(m_memory.times(downhill).mul_(free), slope))
            return true;
        m_memory.forget();
        m_lastStep.reset();
        const double steepness = innerProduct(downhill, downhill);
        return steepness > 0 && search(downhill.mul(m_point.loss / steepness), slope);
    }

    /// The loss has false minima where R inflects. Descending on R itself, at a fixed |y|, passes through them.
    void flow()
    {
        constexpr int steps = 16;
        constexpr double momentum = 0.8;
        const double stepSize = 0.5 / m_density.curvature(m_point.y);
        at::Tensor velocity = m_point.y.mul(0);
        for (int step = 0; step < steps; ++step) {
            const at::Tensor y = m_point.y.add(velocity, momentum).sub_(m_point.residual, stepSize).clamp_(0, 1);
            velocity = y.sub(m_point.y);
            m_point = pointAt(y).value_or(m_point);
        }
        m_memory.forget();
        m_lastStep.reset();
        m_earlierLoss = std::numeric_limits<double>::infinity();
    }

    /// Moves to the first point along the projected direction that lowers the loss enough.
    bool search(const at::Tensor& direction, const at::Tensor& slope)
    {
        constexpr int mostTrials = 8;
        constexpr double enough = 1e-4;
        for (int trial = 0; trial < mostTrials; ++trial) {
            const at::Tensor y = m_point.y.add(direction, std::pow(0.3, trial)).clamp_(0, 1);
            const at::Tensor step = y.sub(m_point.y);
            const std::optional<Point> next = pointAt(y);
            if (next && next->loss < m_point.loss + (enough * std::min(innerProduct(step, slope), 0.0))) {
                m_point = *next;
                m_lastStep = step;
                return true;
            }
        }
        return false;
    }

    /// The state keeps the best picture so far.
    void publish()
    {
        EigenState& state = edit();
        const double residual = std::sqrt(2 * m_point.loss / m_point.squaredSize);
        if (state.picture.empty())
            state.initialResidual = residual;
        else if (residual >= state.residual)
            return;
        state.picture = toImage(m_point.y);
        state.change = toImage(m_point.y.sub(m_start));
        state.eigenvalue = m_point.eigenvalue;
        state.residual = residual;
    }

    Density m_density;
    EigenOptions m_options;
    at::Tensor m_start;
    Point m_point;
    at::Tensor m_lastStep;
    at::Tensor m_lastSlope;
    double m_earlierLoss = std::numeric_limits<double>::infinity();
    QuasiNewton m_memory;
};

} // namespace

std::unique_ptr<Analysis<EigenState>> startEigenimage(const Subject& subject, const Image& start,
                                                      const EigenOptions& options, const std::stop_token& stop)
{
    return std::make_unique<Eigenimage>(subject, start, options, stop);
}

} // namespace priorscope
