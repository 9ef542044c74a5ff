#pragma once

#include "engine/restore/restore_options.h"

#include <CLI/CLI.hpp>

namespace priorscope::cli {

/// The flags that say what kind of damage a picture has, or is to get.
class DamageFlags {
public:
    static constexpr std::string_view addedNoiseDefault = "25 for denoise, 2.55 for deblur, otherwise 0";

    void addTo(CLI::App& command, std::string_view sigmaDefault);

    /// An Observation that lacks only its image. Reads the mask and the kernel.
    [[nodiscard]] Observation read(Protocol protocol = Protocol::Default) const;

private:
    [[nodiscard]] Task task() const;

    std::optional<Task> m_task;
    std::optional<double> m_sigma;
    std::string m_mask;
    std::string m_kernel;
    std::optional<Boundary> m_boundary;
    std::optional<int> m_factor;
    std::optional<BayerPattern> m_pattern;
};

} // namespace priorscope::cli
