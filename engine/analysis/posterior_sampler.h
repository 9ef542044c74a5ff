#pragma once

// Two ways to draw from the posterior of a restoration.
//
// Denoising with a prior that has a noise scale is a reverse diffusion from the observation, with the second-order
// correction of Lu et al. (DPM-Solver++, 2022). Without that, a few levels lose a fifth of the variance.
//
// Everything else is a Langevin chain whose data term is taken by its prox, on data with fresh noise. Each step's
// noise is the sum of a new and the previous draw (Leimkuhler and Matthews, 2013), which makes the chain exact for a
// Gaussian at any stable step. A prior with a noise scale is annealed meanwhile.

#include "engine/analysis/density.h"
#include "engine/analysis/posterior.h"
#include "engine/restore/problem_setup.h"

namespace priorscope {

class PosteriorSampler {
public:
    /// For a diagnosed observation.
    PosteriorSampler(Density density, const Observation& observation, const RestoreOptions& restoration,
                     const PosteriorOptions& options);

    [[nodiscard]] int steps() const { return m_steps; }
    [[nodiscard]] double lambda() const { return m_lambda; }
    [[nodiscard]] std::string caveat() const;

    /// [2 pairs, C, H, W]. The second half has the first half's noise with the other sign, so much of the noise
    /// cancels in the mean. A pair depends only on the seed and its number.
    at::Tensor draw(int firstPair, int pairs);

private:
    class OpposedNoise;

    [[nodiscard]] bool diffuses() const { return m_task == Task::Denoise && hasNoiseScale(m_density.family()); }
    [[nodiscard]] double levelAt(int step, double first, double last) const;
    at::Tensor diffuse(OpposedNoise& noise);
    at::Tensor runChains(OpposedNoise& noise);

    Density m_density;
    Task m_task;
    std::uint64_t m_seed;
    double m_noise = 0; ///< In intensities, with lambda taken into account.
    double m_lambda = 1;
    int m_steps = 0;
    ProblemSetup m_problem;
    at::Tensor m_firstEstimate; ///< Of a diffusion, which is the same for every sample.
};

} // namespace priorscope
