#include "engine/restore/diagnosis.h"

#include "engine/base/tensor_image.h"
#include "engine/restore/blind_kernel.h"
#include "engine/restore/camera_level.h"
#include "engine/restore/camera_noise.h"
#include "engine/restore/noise_level.h"
#include "engine/restore/plan.h"
#include "engine/restore/smooth_fill.h"
#include "engine/restore/survey.h"

#include <ATen/ops/pixel_unshuffle.h>

#include <cmath>

namespace priorscope {
namespace {

/// A camera's noise has its power at low frequencies, where white noise needs a higher level to match it.
constexpr double whiteForCamera = 2.4;

/// What the estimates look at: NaN where a value is missing, and a mosaic as its four planes.
Image evidenceOf(const Observation& observation)
{
    constexpr std::size_t fewestPixels = 64;
    const Image& image = observation.image;
    if (image.shape().pixels() < fewestPixels)
        throw Error("A picture of {} is too small to estimate its noise. Give the noise level, sigma.",
                    sizeText(image.shape()));
    at::Tensor x = toTensor(image);
    if (x.amin({2, 3}).equal(x.amax({2, 3})))
        throw Error("The picture is flat, so it has no noise to estimate. Give the noise level, sigma.");
    if (observation.task == Task::Demosaic)
        x = toTensor(spreadMosaic(observation)).sum(1, true);
    if (!observation.mask.empty())
        x = x.masked_fill(toTensor(observation.mask).amax(1, true).gt(0), NAN);
    if (observation.task == Task::Demosaic)
        x = at::pixel_unshuffle(x.slice(2, 0, x.size(2) / 2 * 2).slice(3, 0, x.size(3) / 2 * 2), 2);
    return toImage(x);
}

/// As much of an observation as it takes to tell its noise.
Observation sampleOf(Observation observation)
{
    observation.image = excerptOf(observation.image);
    observation.mask = excerptOf(observation.mask);
    if (observation.task != Task::Demosaic && isGreyInColour(observation.image) && observation.mask.channels() <= 1)
        observation.image = observation.image.channelRange(0, 1);
    return observation;
}

Image withoutHoles(const Observation& observation)
{
    if (observation.mask.empty())
        return observation.image;
    return toImage(smoothFill(toTensor(observation.image), toTensor(observation.mask).eq(0)));
}

/// Whether the finest noise is clearly stronger in the brightness than in the colours.
bool isMostlyGrey(const Image& evidence)
{
    constexpr double clearly = 1.35;
    if (evidence.channels() != 3)
        return false;
    const Image opponent = toImage(toOpponent(toTensor(evidence)));
    return estimateNoiseLevel(opponent.channelRange(0, 1)) > clearly * estimateNoiseLevel(opponent.channelRange(1, 2));
}

/// A camera that records colours has noise in them too, while gravel or grass varies mostly in brightness.
double mostCameraNoiseIn(const Image& evidence)
{
    constexpr double mostBeyondColour = 4;
    constexpr double leastColour = 0.02; // a toned print has its grain in the brightness alone
    if (evidence.channels() != 3)
        return std::numeric_limits<double>::infinity();
    const at::Tensor colours = toOpponent(toTensor(evidence)).narrow(1, 1, 2);
    const auto variety = colours.sub(colours.nanmean({2, 3}, true)).square().nanmean().sqrt().item<double>();
    return variety < leastColour ? std::numeric_limits<double>::infinity()
                                 : mostBeyondColour * estimateCorrelatedNoise(toImage(colours));
}

void takePhotons(Observation& observation, const PhotonNoise& noise)
{
    observation.noise = NoiseModel::Poisson;
    observation.peak = std::clamp(1 / noise.gain, peakInfo.minimum, peakInfo.maximum);
    observation.sigma = observation.sigma.value_or(noise.readNoise * greyLevels);
    observation.black = noise.black;
}

/// A blurred scene looks like correlated noise at coarse scales, so the noise there is extrapolated from the finest.
void estimateNoiseUnderBlur(Observation& observation, const Image& evidence, double white)
{
    constexpr double clearlyRising = 1.9;
    const double middle = std::max(estimateMiddleNoise(evidence), white);
    if (!observation.noise && middle <= clearlyRising * white) {
        observation.sigma = std::sqrt(white * middle);
        return;
    }
    const double coarse = middle * std::pow(middle / std::max(white, leastSigma), 0.75);
    observation.noise = NoiseModel::Camera;
    observation.sigma = std::min(coarse / whiteForCamera, estimateCorrelatedNoise(evidence));
}

void estimateNoise(Observation& observation, const ComputeOptions& compute, const std::stop_token& stop)
{
    constexpr double clearlyCorrelated = 1.4;
    const Observation sample = sampleOf(observation);
    const Image evidence = evidenceOf(sample);
    if (observation.noise == NoiseModel::Poisson) {
        takePhotons(observation, estimatePhotonNoise(evidence).noise);
        return;
    }
    const double white = estimateNoiseLevel(evidence);
    const bool open = !observation.noise;
    if (const PhotonFit fit = open ? estimatePhotonNoise(evidence) : PhotonFit(); fit.convincing) {
        // Photon noise is white: at coarse scales it is no stronger than at the finest.
        const Image even = toImage(fit.noise.stabilised(toTensor(evidence)));
        if (estimateCorrelatedNoise(even) < clearlyCorrelated * estimateNoiseLevel(even)) {
            takePhotons(observation, fit.noise);
            return;
        }
    }
    if (observation.task == Task::Deblur && observation.noise != NoiseModel::Gaussian) {
        estimateNoiseUnderBlur(observation, evidence, white);
        return;
    }
    if (open || observation.noise == NoiseModel::Camera) {
        // Noise that the channels share is a camera's too, however fine it is.
        constexpr double comparable = 0.7;
        const double least = open ? white * (isMostlyGrey(evidence) ? comparable : clearlyCorrelated) : 0;
        double level = std::min(estimateCorrelatedNoise(evidence), mostCameraNoiseIn(evidence));
        if (observation.task != Task::Demosaic && level > least)
            level = confirmCameraLevel(withoutHoles(sample), level, compute, stop);
        if (!open || level > least) {
            observation.noise = NoiseModel::Camera;
            observation.sigma = level;
            return;
        }
    }
    observation.sigma = white;
}

} // namespace

Observation diagnosed(Observation observation, const ComputeOptions& compute, const std::stop_token& stop,
                      const Image& estimatedKernel)
{
    requireFitting(observation);
    activate(compute);
    const bool blind = needsKernel(observation);
    if (blind) {
        observation.kernel = estimatedKernel.empty() ? estimateKernel(observation.image, observation.mask,
                                                                      observation.longestBlur, compute, stop)
                                                     : estimatedKernel;
        if (observation.kernel.values().size() == 1)
            observation.task = Task::Denoise;
    }
    if (observation.peak && !observation.noise)
        observation.noise = NoiseModel::Poisson;
    const bool open = observation.noise == NoiseModel::Poisson
                          ? !observation.peak
                          : !observation.sigma && (observation.noise || canEstimateNoise(observation.task));
    if (open)
        estimateNoise(observation, compute, stop);
    observation.noise = observation.noise.value_or(NoiseModel::Gaussian);
    observation.sigma = observation.sigma.value_or(0);
    if (blind && open && observation.task == Task::Deblur) {
        // An estimated kernel's error acts as noise that grows with the contrast, and would ring if it were ignored.
        constexpr double errorPerContrast = 0.04;
        const double error =
            errorPerContrast * greyLevels * toTensor(excerptOf(observation.image)).std().item<double>();
        observation.sigma = std::hypot(observation.sigma.value_or(0),
                                       error / (observation.noise == NoiseModel::Camera ? whiteForCamera : 1));
    }
    return observation;
}

bool isStabilised(const Observation& observation)
{
    const Task task = observation.task;
    return observation.noise == NoiseModel::Poisson
           && (task == Task::Denoise || task == Task::Inpaint || task == Task::Demosaic);
}

double whiteLevelOf(const Observation& observation)
{
    const double sigma = observation.sigma.value_or(0);
    if (observation.noise == NoiseModel::Camera)
        return whiteForCamera * sigma;
    if (observation.noise != NoiseModel::Poisson)
        return sigma;
    const PhotonNoise photons = PhotonNoise::of(observation);
    if (isStabilised(observation))
        return greyLevels * photons.stabilisedLevel();
    return greyLevels * std::sqrt(photons.varianceAt(toTensor(observation.image).mean()).item<double>());
}

std::string noiseText(const Observation& observation)
{
    const double sigma = observation.sigma.value_or(0);
    if (observation.noise == NoiseModel::Poisson)
        return fmt::format("poisson noise with peak {:.4g} and sigma {:.3g}", observation.peak.value_or(0), sigma);
    return fmt::format("{} noise with sigma {:.3g}", nameOf(observation.noise.value_or(NoiseModel::Gaussian)), sigma);
}

} // namespace priorscope
