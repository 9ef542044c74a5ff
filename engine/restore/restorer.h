#pragma once

// The one entry to restoration, for the window and the command line. It shows no LibTorch type.

#include "engine/base/compute.h"
#include "engine/restore/restore_options.h"
#include "engine/solvers/iteration.h"

#include <functional>
#include <memory>

namespace priorscope {

class Prior;

struct RestoreRequest {
    Observation observation;
    RestoreOptions options{};
    ComputeOptions compute{};
    Image reference{}; ///< The clean picture, if there is one. It is used only for scores.
    /// Start from where this Restorer's last run ended, if that was on a picture of the same size.
    bool warmStart = false;
    /// Where in the restored picture someone is looking. Work starts there, and on a large picture with a preview.
    std::optional<Place> focus{};
    /// Told the share that is done, on the solver's thread.
    std::function<void(double)> progressed{};
    /// A program's own, in place of the one that the options name.
    std::shared_ptr<const Prior> prior{};
};

/// The values that a run uses, given or automatic.
struct RunSettings {
    Solver solver = Solver::ProximalGradient;
    double sigma = 0; ///< As given or estimated.
    double lambda = 0;
    double automaticLambda = 0;
    bool lambdaActs = true;
    int mostIterations = 0;
    Observation observation{}; ///< As it was diagnosed.
};

struct Frame {
    /// A run in parts is followed in the first of them, and ends with a frame of the whole.
    enum class Role : std::uint8_t {
        Followed,
        Glimpse, ///< Ahead of what is followed: a preview of a run on the whole, or the next step of a warm start.
        Part,
    };

    Iteration record;
    RunSettings settings;
    Image picture;   ///< The result, were the run to end here.
    Image energyMap; ///< Each pixel's share of R.
    Area area{};     ///< Of the restored picture, that those two show.
    Role role = Role::Followed;
    double done = 0; ///< The share of the whole run.
};

struct RestoreSummary {
    Image picture; ///< Empty if a run in parts was stopped. What it finished is in its frames.
    RunSettings settings;
    Termination termination = Termination::Completed;
    std::vector<Iteration> history; ///< Of the first part.
    double seconds = 0;
    int parts = 1;

    [[nodiscard]] int iterations() const { return history.empty() ? 0 : history.back().index; }
};

/// Runs on the solver's thread. It may block, which pauses the run.
using FrameObserver = std::function<void(const Frame&)>;

/// Keeps the prior, what it found out about the picture, and the last iterate, from one run to the next.
/// Use it from one thread at a time.
class Restorer {
public:
    Restorer();
    Restorer(const Restorer&) = delete;
    Restorer& operator=(const Restorer&) = delete;
    ~Restorer();

    /// Blocks until the run ends. A stop returns the work done so far; bad input and divergence throw an Error.
    RestoreSummary restore(const RestoreRequest& request, const FrameObserver& observer = {},
                           const std::stop_token& stop = {});

private:
    struct Memory;
    std::unique_ptr<Memory> m_memory;
};

} // namespace priorscope
