#pragma once

#include "engine/priors/prior_info.h"
#include "engine/restore/observation.h"

namespace priorscope {

enum class Solver : std::uint8_t { ProximalGradient, OneStep, Unrolled, PrimalDual, Accelerated, ClosedForm };
constexpr auto enumNames(Solver /*tag*/)
{
    return std::to_array<std::string_view>(
        {"proximal-gradient", "one-step", "unrolled", "primal-dual", "accelerated", "closed-form"});
}

enum class Quality : std::uint8_t { Normal, Best };

constexpr auto enumNames(Quality /*tag*/)
{
    return std::to_array<std::string_view>({"normal", "best"});
}

enum class Protocol : std::uint8_t { Default, Thesis };
constexpr auto enumNames(Protocol /*tag*/)
{
    return std::to_array<std::string_view>({"default", "thesis"});
}

struct RestoreOptions {
    PriorChoice prior{};
    std::optional<Solver> solver{};
    std::optional<double> lambda{};
    std::optional<int> iterations{};
    Quality quality = Quality::Normal;
    Protocol protocol = Protocol::Default;
    std::optional<int> tile{};
};

void describe(auto&& visit, RestoreOptions& o)
{
    describe(visit, o.prior);
    visit(o.solver, OptionInfo{"solver", "Default: the one that best suits the prior and the task."});
    visit(o.lambda,
          OptionInfo{"lambda", "Larger trusts the data more, smaller the prior. Default: automatic.", 1e-6, 1e9});
    visit(o.iterations, OptionInfo{"iterations", "The most steps to take. Default: automatic.", 1, 100'000});
    visit(o.quality,
          OptionInfo{"quality", "Best averages a photographic prior over flips and turns, in eight times the time."});
    visit(o.protocol, OptionInfo{"protocol", "Thesis takes the conditions of Zach's tables: holes start from noise, "
                                             "plain L1, periodic borders, and Algorithm 3 on one fixed energy."});
    visit(o.tile, OptionInfo{"tile",
                             "The side of the tiles that a larger picture is restored in. Smaller ones take less "
                             "memory. Default: 768, or more for a blur.",
                             128, 1e6});
}

/// The solvers that suit a prior and a task, the default first. There may be none.
std::vector<Solver> solversFor(PriorFamily family, Task task);

inline constexpr int largestWholeSide = 1536;

/// Whether a picture is small enough to be restored in one piece. `tile` is as in RestoreOptions.
bool fitsWhole(const Shape& restored, std::optional<int> tile);

/// The other solvers are defined by starting at the observation.
constexpr bool resumesEarlierRuns(Solver solver)
{
    return solver == Solver::ProximalGradient || solver == Solver::PrimalDual || solver == Solver::Accelerated;
}

} // namespace priorscope
