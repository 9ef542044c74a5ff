#pragma once

// The priors and their schedules are made for pictures that span 0..1. A 12-bit frame in a 16-bit file, or floats in
// physical units, are restored at that scale and given back in their own.

#include "engine/restore/observation.h"

namespace priorscope {

/// What is black and white in one or more pictures. It is 0..1 unless their values lie well outside that, or use
/// only a small part of it and have more than 8 bits. What `mask` marks does not count.
ValueRange naturalRange(const std::vector<Image>& pictures, const Image& mask = {});

/// With `from` moved to `to`.
Image rescaled(const Image& image, ValueRange from, ValueRange to);

/// With the numbers of its noise converted likewise. The image stays.
Observation withRescaledNoise(Observation observation, ValueRange from, ValueRange to);

/// The observation's own range, if it has one, and otherwise its natural one. A raw mosaic has known levels, and a
/// TorchScript prior its own idea of the units.
ValueRange rangeFor(const Observation& observation, const std::string& prior);

} // namespace priorscope
