#pragma once

#include "engine/priors/prior.h"
#include "engine/restore/problem_setup.h"
#include "engine/solvers/solver.h"

namespace priorscope {

/// Where a run ended, for the next one to start from.
struct WarmStart {
    at::Tensor iterate;
    double progress = 0; ///< The share of its stages that the run went through.

    /// What tells one R from another.
    struct Energy {
        const Prior* prior = nullptr;
        double scale = 0;
        Quality quality = Quality::Normal;

        bool operator==(const Energy&) const = default;
    };
    Energy energy{};
    Evaluation evaluation{}; ///< Of that energy, at the iterate.
};

/// A plan with its prior, which solves any number of problems.
class Method {
public:
    struct Step {
        Iteration record;
        int mostSteps = 0;
        double lambda = 0;
        /// The result, were the run to end here. It is made only if someone looks, while the problem lives.
        std::function<at::Tensor()> picture;
        at::Tensor map;
        bool proposed = false; ///< The first step, before R is known there. Its picture can be made only at once.
    };
    using Observer = std::function<void(const Step&)>;

    /// The priors must outlive it. `forCameras` may be null, and otherwise removes the observation's camera noise.
    Method(const Prior& prior, const Prior* forCameras, const Observation& observation, const RestoreOptions& options);

    [[nodiscard]] const Plan& plan() const { return m_plan; }

    /// Whether `warm` spares it the first evaluation of R.
    [[nodiscard]] bool knowsGradient(const WarmStart& warm) const;

    /// Starts from `warm` if that has an iterate that suits, and leaves its own there.
    Termination solve(const ProblemSetup& problem, WarmStart& warm, const Observer& observer,
                      const std::stop_token& stop) const;

private:
    const Prior* m_prior;
    double m_sigma;
    Plan m_plan;
    std::vector<Stage> m_stages;
    WarmStart::Energy m_energy; ///< With no prior if it changes from stage to stage.
};

} // namespace priorscope
