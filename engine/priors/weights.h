#pragma once

#include "engine/priors/foe.h"
#include "engine/structured/weights.h"
#include "engine/tdv/weights.h"

#include <variant>

namespace priorscope {

/// The weights of any learned prior.
struct Weights : std::variant<TdvWeights, FoeWeights, StructuredWeights> {
    using variant::variant;

    [[nodiscard]] int channels() const;
    [[nodiscard]] Use use() const;
    /// F, which an energy is the mean over.
    [[nodiscard]] int features() const;
    [[nodiscard]] NamedTensors named() const;
    /// They share their storage with these weights.
    [[nodiscard]] std::vector<at::Tensor> parameters() const;
    /// [count, C, rows, columns]
    [[nodiscard]] at::Tensor firstFilters() const;
    [[nodiscard]] std::string description() const;

    /// A detached copy on `device`.
    [[nodiscard]] Weights copyTo(const c10::Device& device) const;
    /// Restores the constraints, in place.
    void project(bool zeroMean);
};

} // namespace priorscope
