#pragma once

// Each estimate picks the patches that are quietest at some frequencies, and measures others. Noise is independent
// between the two, so the choice avoids texture and does not bias the measurement (Ponomarenko et al., 2007).
// Patches that hold a NaN are left out, so that is how to mark missing values. If none is left, each throws an Error.

#include "engine/restore/photon_noise.h"

namespace priorscope {

/// The standard deviation of a picture's white noise, 0..255.
double estimateNoiseLevel(const Image& image);

/// The same from the frequencies just below those that it measures. For white noise the two agree.
double estimateMiddleNoise(const Image& image);

/// The root mean square of noise of any spectrum, 0..255, added up over three octaves, at a typical
/// brightness. A picture with few smooth parts reads too high.
double estimateCorrelatedNoise(const Image& image);

struct PhotonFit {
    PhotonNoise noise;
    bool convincing = false; ///< Whether the variance clearly grows in line with the brightness.
};

/// Fits a line to the variance against the brightness. The line cannot tell a black level from read noise, so one of
/// the two is zero.
PhotonFit estimatePhotonNoise(const Image& image);

} // namespace priorscope
