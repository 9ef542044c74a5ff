#pragma once

#include "engine/base/random.h"
#include "engine/formats/safetensors.h"
#include "engine/structured/architecture.h"

namespace priorscope {

/// docs/formats.md lists the tensors.
struct StructuredWeights {
    StructuredArchitecture architecture;
    NamedTensors tensors;

    static StructuredWeights random(const StructuredArchitecture& architecture, Random& random);
    /// Throws if a tensor is missing, misshapen or not finite.
    static StructuredWeights fromNamed(const NamedTensors& tensors, const StructuredArchitecture& architecture);

    /// A tensor that belongs to one step. Tied steps share theirs.
    [[nodiscard]] const at::Tensor& ofStep(int step, std::string_view name) const;
    /// W of a step as pictures, [filters, channels, size, size].
    [[nodiscard]] at::Tensor filtersOf(int step) const;

    [[nodiscard]] int channels() const { return architecture.channels; }
    [[nodiscard]] NamedTensors named() const { return tensors; }
    [[nodiscard]] std::vector<at::Tensor> parameters() const;
    [[nodiscard]] at::Tensor firstFilters() const { return filtersOf(0); }
    [[nodiscard]] std::string description() const;
    [[nodiscard]] StructuredWeights copyTo(const c10::Device& device) const;

    /// Makes every filter that reads the start blind to an offset, in place. A structured model always is.
    void project(bool zeroMean);
};

} // namespace priorscope
