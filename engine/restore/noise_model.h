#pragma once

#include "engine/base/options.h"

#include <cstdint>

namespace priorscope {

enum class NoiseModel : std::uint8_t {
    Gaussian, ///< White, and alike everywhere.
    Camera,   ///< Correlated and uneven, as in a finished photograph. Its level is its root mean square.
    Poisson,  ///< Counted photons, with Gaussian noise from reading them out.
};
constexpr auto enumNames(NoiseModel /*tag*/)
{
    return std::to_array<std::string_view>({"gaussian", "camera", "poisson"});
}

} // namespace priorscope
