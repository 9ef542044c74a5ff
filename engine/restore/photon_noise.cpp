#include "engine/restore/photon_noise.h"

#include <cmath>

namespace priorscope {
namespace {

constexpr double anscombeShift = 3.0 / 8;

/// In photons, what is under the transform's root at the intensity 0.
double pedestalOf(const PhotonNoise& noise)
{
    return anscombeShift + std::pow(noise.readNoise / noise.gain, 2) - (noise.black / noise.gain);
}

double transformed(const PhotonNoise& noise, double intensity)
{
    return 2 * std::sqrt(std::max((intensity / noise.gain) + pedestalOf(noise), 0.0));
}

} // namespace

PhotonNoise PhotonNoise::of(const Observation& observation)
{
    return {1 / observation.peak.value_or(1), observation.sigma.value_or(0) / greyLevels, observation.black};
}

at::Tensor PhotonNoise::varianceAt(const at::Tensor& y) const
{
    return y.sub(black).clamp_min_(0).mul_(gain).add_(readNoise * readNoise);
}

double PhotonNoise::stabilisedLevel() const
{
    const double white = std::max(1.0, 2 * black); // data in larger units may have their black beyond 1
    return 1 / (transformed(*this, white) - transformed(*this, 0));
}

at::Tensor PhotonNoise::stabilised(const at::Tensor& x) const
{
    // In double precision, since a large read noise puts a large number under the root.
    const at::Tensor roots = x.to(at::kDouble).div_(gain).add_(pedestalOf(*this)).clamp_min_(0).sqrt_();
    return roots.mul_(2).sub_(transformed(*this, 0)).mul_(stabilisedLevel()).to(at::kFloat);
}

at::Tensor PhotonNoise::unstabilised(const at::Tensor& means) const
{
    const double root = std::sqrt(1.5);
    const at::Tensor d = means.to(at::kDouble).div_(stabilisedLevel()).add_(transformed(*this, 0)).clamp_min_(root);
    const at::Tensor inverse = d.reciprocal();
    const at::Tensor correction = inverse.mul(5 * root / 8).sub_(11.0 / 8).mul_(inverse).add_(root / 4).mul_(inverse);
    const at::Tensor photons = d.square_().div_(4).add_(correction).sub_((1.0 / 8) + std::pow(readNoise / gain, 2));
    return photons.mul_(gain).add_(black).to(at::kFloat);
}

} // namespace priorscope
