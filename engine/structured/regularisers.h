#pragma once

// A structured model of pictures as a regulariser. Both take pictures in units of their noise.

#include "engine/priors/regulariser.h"
#include "engine/structured/weights.h"

#include <memory>

namespace priorscope {

/// R(y) = the sum of h(y) |W y|, with rounded corners, of a model with tied steps.
std::shared_ptr<const Regulariser> structuredEnergy(StructuredWeights weights);

/// Lets any model serve other tasks than denoising, as in plug-and-play methods. The "gradient" is what the model
/// removes, which belongs to no energy, so no solver may compare these energies.
std::shared_ptr<const Regulariser> structuredDenoiser(StructuredWeights weights);

} // namespace priorscope
