#pragma once

#include "engine/priors/prior.h"
#include "engine/restore/problem_setup.h"
#include "engine/solvers/solver.h"

namespace priorscope {

/// Where a run ended, for the next one to start from.
struct WarmStart {
    at::Tensor iterate;
    double progress = 0; ///< The share of its stages that the run went through.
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
    };
    using Observer = std::function<void(const Step&)>;

    /// The priors must outlive it. `forCameras` may be null, and otherwise removes the observation's camera noise.
    Method(const Prior& prior, const Prior* forCameras, const Observation& observation, const RestoreOptions& options);

    [[nodiscard]] const Plan& plan() const { return m_plan; }

    /// Starts from `warm` if that has an iterate that suits, and leaves its own there.
    Termination solve(const ProblemSetup& problem, WarmStart& warm, const Observer& observer,
                      const std::stop_token& stop) const;

private:
    const Prior* m_prior;
    double m_sigma;
    Plan m_plan;
    std::vector<Stage> m_stages;
};

} // namespace priorscope
