#pragma once

// Any prior as a smooth energy R with a density exp(-R / T), which is what the analyses need of it.

#include "engine/analysis/analysis.h"
#include "engine/priors/prior.h"

namespace priorscope {

class Density {
public:
    /// Activates the subject's hardware for this thread.
    Density(Subject subject, std::stop_token stop);

    [[nodiscard]] const Prior& prior() const { return *m_subject.prior; }
    [[nodiscard]] PriorFamily family() const { return m_subject.family; }
    [[nodiscard]] const c10::Device& device() const { return m_device; }
    [[nodiscard]] const std::stop_token& stop() const { return m_stop; }

    /// 0..255. A prior without a noise scale ignores it.
    [[nodiscard]] double scale() const { return m_scale; }
    void setScale(double scale) { m_scale = scale; }

    /// The prior's R, with any corners rounded.
    [[nodiscard]] std::shared_ptr<const Regulariser> regulariser() const;
    /// Throws an Error where R or its gradient is not a number.
    [[nodiscard]] Evaluation evaluate(const at::Tensor& y, bool gradient = true) const;

    [[nodiscard]] double temperature() const;
    /// About the largest curvature of R. Where the prior does not say, it is measured near `y`.
    [[nodiscard]] double curvature(const at::Tensor& y) const;

    /// The Hessian at `y` times `direction`, from a difference of gradients that moves the values by `reach` as RMS.
    /// That takes one evaluation of any regulariser, where autograd would take several of a slower one.
    [[nodiscard]] at::Tensor hessianTimes(const at::Tensor& y, const at::Tensor& gradient, const at::Tensor& direction,
                                          double reach) const;

    /// Whether the prior describes pictures with noise of scale(), and can remove that.
    [[nodiscard]] bool describesNoisyPictures() const
    {
        return hasNoiseScale(family()) || family() == PriorFamily::Generative;
    }
    /// `gradient` is the one at `y`, if that is at hand. Any other prior returns `y`.
    [[nodiscard]] at::Tensor denoised(const at::Tensor& y, at::Tensor gradient = {}) const;

    /// What the user should know of regulariser(), or nothing.
    [[nodiscard]] std::string smoothingCaveat() const;

    /// A picture that has the prior's channels, on the device.
    [[nodiscard]] at::Tensor take(const Image& picture) const;
    /// [count, C, H, W]. `generators` gets one for each, to carry on with.
    [[nodiscard]] at::Tensor take(const Starts& starts, std::vector<Random>& generators) const;

private:
    Subject m_subject;
    c10::Device m_device;
    std::stop_token m_stop;
    double m_scale;
    std::shared_ptr<const Regulariser> m_rounded;
};

/// The values of a tensor with one axis.
std::vector<double> toNumbers(const at::Tensor& values);

} // namespace priorscope
