#pragma once

#include "engine/base/compute.h"
#include "engine/restore/observation.h"

namespace priorscope {

/// The observation with all that it left open estimated: the kind of noise, its numbers, and a blur's kernel. A level
/// that is given alone is that of Gaussian noise. A picture that is found to be sharp gets the task denoise.
/// Throws an Error if the picture is too flat or too small to tell.
/// `estimatedKernel` is what an earlier call found for this blur, or empty.
Observation diagnosed(Observation observation, const ComputeOptions& compute = {}, const std::stop_token& stop = {},
                      const Image& estimatedKernel = {});

inline bool needsKernel(const Observation& observation)
{
    return observation.task == Task::Deblur && observation.kernel.empty();
}

/// Whether a solver sees this diagnosed observation through the transform that makes photon noise Gaussian.
bool isStabilised(const Observation& observation);

/// The level of white Gaussian noise, 0..255, that stands in for a diagnosed observation's noise.
double whiteLevelOf(const Observation& observation);

/// "camera noise with sigma 4.2", for a diagnosed observation.
std::string noiseText(const Observation& observation);

} // namespace priorscope
