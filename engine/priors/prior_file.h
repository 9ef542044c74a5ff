#pragma once

// A learned prior as a safetensors file. docs/formats.md lists the metadata.

#include "engine/formats/safetensors.h"
#include "engine/priors/energy_frame.h"
#include "engine/priors/prior_info.h"
#include "engine/priors/weights.h"

namespace priorscope {

/// `steps` times: y <- (y - (T / steps) grad R(y) + (lambda / steps) x) / (1 + lambda / steps).
struct UnrolledScheme {
    int steps = 10;
    double stoppingTime = 0; ///< T
    double lambda = 0;
};

/// What turns a network into a prior.
struct PriorTraits {
    PriorFamily family = PriorFamily::ScoreMatched;
    EnergyFrame frame{};     ///< At the noise level `sigma`.
    double sigma = 25;       ///< The noise level of its training data, 0..255.
    double strength = 1;     ///< The L at which one gradient step removes that noise.
    double temperature = 1;  ///< Where it is not fixed by the strength: -log p = R / temperature.
    UnrolledScheme scheme{}; ///< Of a discriminative prior.

    static PriorTraits scoreMatched(int features);
    static PriorTraits structured();
    static PriorTraits discriminative(const EnergyFrame& frame, double sigma, const UnrolledScheme& scheme);

    [[nodiscard]] EnergyFrame frameAt(double scale) const
    {
        return followsNoise(family) ? frame.stretched(scale / sigma) : frame;
    }
};

/// The metadata that makes a prior file a checkpoint or a snapshot. It is no part of the prior.
inline constexpr const char* runKey = "run";

struct PriorFile {
    Weights weights;
    PriorTraits traits{};
    /// How it was made: objective, dataset, recipe and so on.
    std::map<std::string, std::string> provenance{};

    [[nodiscard]] TensorFile encode() const;
    /// Accepts Priorscope's own files and the TDV authors' checkpoints in safetensors form. `path` is for messages.
    static PriorFile decode(const TensorFile& file, const Path& path);
};

/// Also the authors' .pth files.
PriorFile readPrior(const Path& path);

} // namespace priorscope
