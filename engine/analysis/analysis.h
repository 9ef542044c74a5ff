#pragma once

// What the analyses share. Like restoration, they show no LibTorch type.

#include "engine/base/compute.h"
#include "engine/base/image.h"
#include "engine/priors/prior_info.h"

#include <memory>

namespace priorscope {

class Prior;

/// The prior that is looked at.
struct Subject {
    std::shared_ptr<const Prior> prior;
    PriorFamily family = PriorFamily::ScoreMatched;
    int channels = 1;
    ComputeOptions compute{};
    std::optional<double> scale{}; ///< 0..255, for a prior that has a noise scale. Default: its training's.

    /// Throws if the prior is not for pictures with `channels`. Without them it takes the prior's own.
    static Subject open(const PriorChoice& choice, std::optional<int> channels, const ComputeOptions& compute,
                        std::optional<double> scale = {});
    /// With other channels if it must. The analyses then turn their pictures grey or colour.
    static Subject openNearest(const PriorChoice& choice, int preferred, const ComputeOptions& compute,
                               std::optional<double> scale = {});
    static Subject of(Prior prior, const ComputeOptions& compute = {}, std::optional<double> scale = {});
};

inline constexpr OptionInfo scaleInfo{
    "sigma", "The prior's noise scale, if it has one, on the 0..255 scale. Default: 25.", 0.01, 1e9};

/// An analysis goes a step at a time, so that several priors can run side by side. Use it from the thread that
/// started it. A stop throws Stopped, and a failure an Error; either ends it.
template <class State> class Analysis {
public:
    Analysis() = default;
    Analysis(const Analysis&) = delete;
    Analysis& operator=(const Analysis&) = delete;
    virtual ~Analysis() = default;

    /// Takes a step, or returns false if there is none left.
    virtual bool advance() = 0;

    [[nodiscard]] const State& state() const { return m_state; }
    /// How the analysis was adapted to this prior, in sentences for the user, or nothing.
    [[nodiscard]] const std::string& caveat() const { return m_caveat; }

protected:
    State& edit() { return m_state; }
    void setCaveat(std::string caveat) { m_caveat = std::move(caveat); }

private:
    State m_state{};
    std::string m_caveat;
};

/// Where a set of chains or descents begins.
struct Starts {
    Image picture{}; ///< If it is empty, each starts from its own uniform noise of `height` x `width`.
    int height = 64;
    int width = 64;
    int count = 4;
    std::uint64_t seed = 0;
};

inline constexpr OptionInfo countInfo{"count", "How many to run.", 1, 4096};
inline constexpr OptionInfo seedInfo{"seed", "The same seed gives the same noise, for every prior.", 0};

} // namespace priorscope
