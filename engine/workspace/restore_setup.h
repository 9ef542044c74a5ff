#pragma once

#include "engine/pictures/batch.h"

#include "engine/restore/degrade.h"
#include "engine/workspace/input.h"

namespace priorscope {

/// Where a kernel comes from. The first four are the BlurShapes. A picture that is damaged already has its shake
/// estimated.
enum class KernelOrigin : std::uint8_t { Shake, Gaussian, Disc, Motion, File, Drawn, Bead };

constexpr auto enumNames(KernelOrigin /*tag*/)
{
    return std::to_array<std::string_view>({"shake", "gaussian", "disc", "motion", "file", "drawn", "bead"});
}

/// What is wrong with a picture, or what to do to it.
struct DamageSetup {
    /// The input is the ground truth, and is damaged first.
    bool simulate = true;
    Observation kind{}; ///< Without its image.
    DamageOptions options{};
    KernelOrigin kernelOrigin = KernelOrigin::Shake;
    bool fillsTransparency = false;
};

/// The flags of `restore` and `degrade` that hold an observation's numbers.
void describe(auto&& visit, Observation& o)
{
    visit(o.task, OptionInfo{"task", "The kind of damage."});
    visit(o.sigma, sigmaInfo);
    visit(o.noise, OptionInfo{"noise", "The kind of noise."});
    visit(o.peak, peakInfo);
    visit(o.black, blackInfo);
    visit(o.boundary, OptionInfo{"boundary", "What a blur saw beyond the borders."});
    visit(o.factor, factorInfo);
    visit(o.pattern, OptionInfo{"pattern", "The colours of a mosaic's top left four pixels."});
}

/// Everything that decides a restoration.
struct RestoreSetup {
    Input input;
    DamageSetup damage;
    RestoreOptions options;

    /// Under "restore".
    void storeIn(Workspace& workspace) const;
    /// Throws if a setting is out of range. Results are suggested in `folder`.
    static RestoreSetup load(const Workspace& workspace, const Path& folder);

    /// For the input's plane, which it damages first if it simulates.
    [[nodiscard]] RestoreRequest request() const;
    /// Every plane of a picture that is damaged already, and otherwise the input's. Throws Stopped on a stop.
    [[nodiscard]] RestoredFile run(const ComputeOptions& compute, const std::function<void(double)>& progressed,
                                   const std::stop_token& stop) const;

    /// The line for a POSIX shell that gives the same result. The files that it needs, and that exist nowhere else,
    /// are written into a new folder within `folder`.
    [[nodiscard]] std::string command(const Path& folder) const;
};

/// As one word of a POSIX shell, whatever it holds.
std::string shellWord(std::string_view text);

} // namespace priorscope
