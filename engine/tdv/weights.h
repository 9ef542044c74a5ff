#pragma once

#include "engine/base/random.h"
#include "engine/tdv/architecture.h"

#include <map>

namespace priorscope {

struct TdvWeights {
    TdvArchitecture architecture;
    std::vector<at::Tensor> filters; ///< In the order of architecture.filters().

    static TdvWeights random(const TdvArchitecture& architecture, Random& random);

    /// Reads the architecture from the tensors' names and shapes. Throws if one is missing, misshapen or not finite.
    static TdvWeights fromNamed(const std::map<std::string, at::Tensor>& tensors, Potential potential);
    [[nodiscard]] std::map<std::string, at::Tensor> named() const;

    [[nodiscard]] int channels() const { return architecture.channels; }
    [[nodiscard]] std::vector<at::Tensor> parameters() const { return filters; }
    [[nodiscard]] at::Tensor firstFilters() const { return filters[TdvArchitecture::firstFilter]; }
    [[nodiscard]] std::string description() const;

    /// A detached copy on `device`.
    [[nodiscard]] TdvWeights copyTo(const c10::Device& device) const;

    /// Grey weights from colour ones or the reverse, with the same response to a grey picture.
    [[nodiscard]] TdvWeights withChannels(int channels) const;

    /// Projects each filter of K1, in place, to norm at most 1 and optionally to zero mean.
    void project(bool zeroMean);
};

} // namespace priorscope
