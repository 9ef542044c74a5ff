#pragma once

#include "engine/restore/blur_kernels.h"
#include "engine/restore/restore_options.h"

#include <CLI/CLI.hpp>

namespace priorscope::cli {

/// The flags that say what kind of damage a picture has, or is to get.
class DamageFlags {
public:
    static constexpr std::string_view addedNoiseDefault =
        "25 for denoise, or 8 of camera noise; 2.55 for deblur; otherwise 0";

    void addTo(CLI::App& command, std::string_view sigmaDefault);

    /// An Observation that lacks only its image. Reads the mask and the kernel. `blurred` says that other flags
    /// describe a blur.
    [[nodiscard]] Observation read(Protocol protocol = Protocol::Default, bool blurred = false) const;

private:
    [[nodiscard]] Task task(bool blurred) const;

    std::optional<Task> m_task;
    std::optional<double> m_sigma;
    std::string m_mask;
    std::string m_kernel;
    std::optional<Boundary> m_boundary;
    std::optional<int> m_factor;
    std::optional<BayerPattern> m_pattern;
    std::optional<NoiseModel> m_noise;
    std::optional<double> m_peak;
    double m_black = 0;
};

/// The flags of a command that restores a picture which is damaged already.
class FoundDamageFlags {
public:
    void addTo(CLI::App& command);

    /// An Observation that lacks only its image. A bead is looked for in `picture`, which a folder does not have.
    [[nodiscard]] Observation read(Protocol protocol, const Image& picture) const;

private:
    DamageFlags m_kind;
    std::optional<BlurShape> m_blur;
    std::optional<double> m_blurSize;
    std::optional<double> m_blurAngle;
    std::vector<int> m_bead;
};

} // namespace priorscope::cli
