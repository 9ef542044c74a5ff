#pragma once

// The classical restorations that take no iterations: wavelet shrinkage, and filters in the Fourier domain.

#include "engine/restore/problem_setup.h"

#include <stop_token>

namespace priorscope {

struct ClosedForm {
    struct State {
        at::Tensor picture; ///< A whole canvas, if there is a blur.
        double misfit = 0;  ///< The D that the method minimises.
    };

    State start;
    State result;
    double lambda = 0; ///< The plan's, unless the method finds its own.
};

/// The filters assume periodic borders. Where those are unknown, the picture is first continued into its margin.
ClosedForm solveInClosedForm(PriorFamily family, const ProblemSetup& problem, const Plan& plan, double sigma,
                             const std::stop_token& stop);

} // namespace priorscope
