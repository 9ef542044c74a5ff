#pragma once

// The user's own regulariser: a TorchScript module that maps [N, C, H, W] to N energies.

#include "engine/base/files.h"
#include "engine/priors/regulariser.h"

#include <memory>
#include <optional>

namespace priorscope {

struct Script {
    /// It has no energy for each pixel, so its map spreads R evenly, and it takes no pixel weights.
    std::shared_ptr<const Regulariser> regulariser;
    double temperature = 1;        ///< Its attribute of that name: -log p = R / temperature.
    std::optional<int> channels{}; ///< Likewise.
    at::Tensor firstFilters{};     ///< Its first parameter with four axes, if it has one.
};

/// Whether the file is a TorchScript archive. This runs none of it.
bool isScript(const Path& path);

/// Loading alone can run the file's code, so the user must have said that they trust it.
Script loadScript(const Path& path, bool trusted, const c10::Device& device);

} // namespace priorscope
