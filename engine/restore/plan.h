#pragma once

// Every default of a restoration: the solver, lambda, and the schedule of noise scales.
// The constants were tuned on the BSDS500 training pictures.

#include "engine/priors/prior_file.h"
#include "engine/problem/data_term.h"
#include "engine/restore/restore_options.h"

namespace priorscope {

/// No picture is free of rounding, and a noise level of zero would make lambda infinite.
inline constexpr double leastSigma = 0.25;

struct Plan {
    struct Level {
        double scale;
        double lambda;
        int steps;
    };

    /// What missing values start from.
    enum class Fill : std::uint8_t { Smooth, Noise, Zero };

    double sigma = 0; ///< The level of white noise that it is made for, 0..255.
    Fill fill = Fill::Smooth;
    bool findsImpulses = false;   ///< And treats them as missing.
    bool divisible = true;        ///< Whether a pixel depends only on those near it, so that parts can be solved alone.
    bool freesHighlights = false; ///< Whether a blurred picture's white stands for anything brighter too.
    bool needsCpu = false;        ///< As the classical priors do.
    Solver solver = Solver::ProximalGradient;
    DataTerm dataTerm = DataTerm::Squared;
    double lambda = 1; ///< As the user sets it. The levels' own lambdas and scales follow from it.
    double automaticLambda = 1;
    bool lambdaActs = true; ///< Total variation under exact constraints has no weight to set.
    std::vector<Level> levels;
    double lipschitz = 1;
    double tolerance = 0;
    double momentum = 0;
    double unclippedNoise = 0; ///< In intensities. If it is not 0, the result makes up for any clipping of that noise.
    /// A prior that describes noisy pictures keeps its iterate noisy, and the result is y - grad R(y) / lipschitz.
    bool endsOnGradientStep = false;
};

/// `sigma` is the noise level, 0..255. Throws a UsageError if the solver does not suit the prior or the task.
Plan makePlan(const PriorTraits& prior, const Observation& observation, double sigma, const RestoreOptions& options);

} // namespace priorscope
